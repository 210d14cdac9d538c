package secret

import (
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// bareKeyMark is base64 that every key of one form has at the same offset.
type bareKeyMark struct {
	literal string
	offset  int
}

// bareKeyMarks cover RSA in PKCS #8 and PKCS #1, elliptic curves in PKCS #8 and SEC 1, and Ed25519.
var bareKeyMarks = [...]bareKeyMark{
	{"IBADANBgkqhkiG9w0BAQEFAAS", 6}, {"IBAAKC", 6}, {"IBAAKBg", 6}, {"IBAAJBA", 6},
	{"MIGHAgEAMBMG", 0}, {"MIGTAgEAMBMG", 0}, {"MEECAQAwEwYH", 0}, {"MHcCAQEEI", 0}, {"MIGkAgEBBD", 0}, {"MC4CAQAwBQYDK2V", 0},
}

// checkBareKey reports the base64 of a whole key that has no armour, as settings and Java's constants hold it.
func (s *search) checkBareKey(mark bareKeyMark, hit scan.Hit) {
	const shortestHeader = 8
	start := hit.Start - mark.offset
	if start < s.done.key || s.text[hit.Start:hit.End] != mark.literal {
		return
	}
	header, _ := decodeBase64(s.after(start, shortestHeader))
	size, length := sequenceHeader(header)
	var digits strings.Builder
	end := start
	for limit := min(len(s.text), start+maxKeySize); end < limit && digits.Len()*3/4 < size+length; end++ {
		if value.IsBase64(s.text[end]) {
			digits.WriteByte(s.text[end])
		} else if !ascii.IsSpace(s.text[end]) {
			break
		}
	}
	s.done.key = end
	if der, _ := decodeBase64(digits.String()); isDERKey(der) && !value.Sample(digits.String()[digits.Len()/2:]) {
		end += value.Span(s.after(end, len("==")), 0, func(c byte) bool { return c == '=' })
		s.add(match{Span: scan.Span{Start: start, End: end}, rule: privateKey, what: "private key", id: idPrivateKey, newer: true})
	}
}

// sequenceHeader returns the size of the ASN.1 sequence that starts der, and the length of its header. Both are 0 if there is none.
func sequenceHeader(der string) (size, length int) {
	switch {
	case len(der) < 4 || der[0] != 0x30:
		return 0, 0
	case der[1] == 0x81:
		return int(der[2]), 3
	case der[1] == 0x82:
		return int(der[2])<<8 | int(der[3]), 4
	}
	return int(der[1]), 2
}

func isKeyStore(file *scan.File) bool {
	// Each format starts with an ASN.1 sequence, or with Java's magic number.
	return file.Binary && !file.Chunk && (strings.HasPrefix(file.Text, "\x30") || strings.HasPrefix(file.Text, "\xfe\xed\xfe\xed"))
}

// checkKeyStore reports binary files that hold a private key, and leaves stores of certificates alone.
func (s *search) checkKeyStore() {
	const (
		pkcs12KeyBag = "\x06\x0b\x2a\x86\x48\x86\xf7\x0d\x01\x0c\x0a\x01\x02"
		javaKey      = "\x06\x0a\x2b\x06\x01\x04\x01\x2a\x02\x11\x01\x01"
	)
	if !isKeyStore(s.file) {
		return
	}
	m := match{Span: scan.Span{End: len(s.text)}, rule: privateKey, what: "private key", id: idPrivateKey}
	if strings.Contains(s.text, pkcs12KeyBag) || strings.Contains(s.text, javaKey) {
		m.what, m.id = "key store with a private key", idKeyStore
	} else if !isDERKey(s.text) {
		return
	}
	s.add(m)
}

// isDERKey recognises PKCS #1, PKCS #8 and SEC 1: one sequence that starts with a version.
func isDERKey(der string) bool {
	const shortest = 48
	size, header := sequenceHeader(der)
	if len(der) < shortest || header == 0 {
		return false
	}
	body := der[header:]
	rsa := strings.HasPrefix(body, "\x02\x01\x00\x02") && body[4] > 0x40
	pkcs8 := strings.HasPrefix(body, "\x02\x01\x00\x30") && body[5] == 0x06
	return size == len(body) && (rsa || pkcs8 || strings.HasPrefix(body, "\x02\x01\x01\x04"))
}
