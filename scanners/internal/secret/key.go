package secret

import (
	_ "embed"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/assign"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

//go:embed doc/private-key.md
var privateKeyDoc string

var privateKey = &finding.Rule{
	ID:       "secret/private-key",
	Severity: finding.Error,
	Message:  "private key; replace the key pair, and keep the new key outside the repository",
	Doc:      privateKeyDoc,
	CWE:      321,
}

const (
	// maxKeySize is the longest block that is followed to its last line.
	maxKeySize = 48 << 10
	// shortestKeyBody is a little under the base64 of the smallest key, an Ed25519 one in PKCS #8.
	shortestKeyBody = 60
)

// checkArmour leaves alone the armour lines that parsers and manuals hold without a key between them.
func (s *search) checkArmour(hit scan.Hit) {
	const longestLabel = 48
	label := s.before(hit.Start, longestLabel)
	begin := max(strings.LastIndex(label, "BEGIN "), strings.LastIndex(label, "begin "))
	if hit.Start < s.done.key || begin < 0 || strings.Contains(label[begin:], "--") {
		return
	}
	start := len(strings.TrimRight(s.text[:hit.Start-len(label)+begin], " "))
	for dashes := 0; dashes < 5 && start > 0 && s.text[start-1] == '-'; dashes++ {
		start--
	}
	body := s.keyBody(hit.End)
	s.done.key = body.end
	end, closed := s.closingArmour(body.end)
	// A manual shows a key's first line or two, and then dots or nothing.
	const longestExcerpt = 200
	excerpt := body.elided && body.size < longestExcerpt || !closed && body.size < 2*shortestKeyBody
	excerpt = excerpt || body.size < publicLead(s.text[hit.End:body.end])
	if body.size < shortestKeyBody || !body.random || excerpt {
		return
	}
	s.add(match{Span: scan.Span{Start: start, End: end}, rule: privateKey, what: "private key", id: idPrivateKey})
}

// publicLead returns how much of a key's base64 is sure to hold no secret: OpenSSH's fixed fields,
// or the modulus of an RSA key of 1,024 bits or more. The keys that start with MIIB are smaller, or of another kind.
func publicLead(body string) int {
	const fields, modulus = 120, 180
	switch body = strings.TrimLeft(body, "-\\nr \t\n"); {
	case strings.HasPrefix(body, "b3BlbnNzaC1rZXktdjE"):
		return fields
	case strings.HasPrefix(body, "MII") && !strings.HasPrefix(body, "MIIB"):
		return modulus
	default:
		return 0
	}
}

// keyBody describes the lines of base64 in an armoured block.
type keyBody struct {
	size, end      int
	random, elided bool
}

// keyBody reads lines of base64, and passes over what code puts between them: quotes, escapes,
// operators, comment marks. Headers and comments may come first.
func (s *search) keyBody(at int) keyBody {
	const shortestLine, longestHeaders, longestGlue = 16, 400, 80
	text := s.text[:min(len(s.text), at+maxKeySize)]
	at = value.Span(text, at, func(c byte) bool { return c == '-' })
	body, gap := keyBody{end: at}, longestHeaders
	for at < len(text) && at-body.end < gap && !strings.HasPrefix(text[at:], "----") {
		end := value.Span(text, at, func(c byte) bool { return value.IsBase64(c) || c == '=' })
		line := text[at:end]
		switch {
		case strings.HasPrefix(text[at:], "..."), strings.HasPrefix(text[at:], "\u2026"):
			body.elided = true
		case line == "" && text[at] == '\\' && !strings.HasPrefix(text[at:], `\\`) && !strings.HasPrefix(text[at:], `\/`):
			end = at + 2
		case len(line) >= shortestLine && !value.Hex(line) && !value.Wordy(line):
			body.size, body.end, gap = body.size+len(line), end, longestGlue
			body.random = body.random || value.Random(line)
		}
		at = max(end, at+1)
	}
	return body
}

// closingArmour returns the end of the END line that follows the body, or else of the body.
func (s *search) closingArmour(bodyEnd int) (end int, closed bool) {
	const reach = 200
	tail := s.after(bodyEnd, reach)
	at := strings.Index(tail, "----")
	if at < 0 {
		return bodyEnd, false
	}
	label := value.Span(tail, at, func(c byte) bool { return c == '-' || c == ' ' })
	dashes := value.Span(tail, label, func(c byte) bool { return ascii.IsAlnum(c) || c == ' ' })
	if !strings.HasPrefix(strings.ToUpper(tail[label:dashes]), "END") {
		return bodyEnd, false
	}
	return bodyEnd + value.Span(tail[:min(len(tail), dashes+5)], dashes, func(c byte) bool { return c == '-' }), true
}

func (s *search) checkPuTTY(hit scan.Hit) {
	const longestPublicPart, shortestBody = 4 << 10, 40
	if !strings.HasPrefix(s.text[hit.Start:], "Private-") {
		return
	}
	block := s.after(hit.End, maxKeySize)
	next := strings.Index(block, "Private-")
	if next < 0 || !strings.HasPrefix(block[next:], "Private-MAC:") && !strings.HasPrefix(block[next:], "Private-Hash:") {
		return
	}
	lines := search{text: block[:next]}
	if body := lines.keyBody(0); body.size < shortestBody || !body.random {
		return
	}
	digest := next + strings.IndexByte(block[next:], ':') + 1
	span := scan.Span{Start: hit.Start, End: hit.End + value.Span(block, min(digest+1, len(block)), ascii.IsAlnum)}
	head := s.before(hit.Start, longestPublicPart)
	if i := strings.LastIndex(head, "PuTTY-User-Key-File-"); i >= 0 {
		span.Start -= len(head) - i
	}
	s.add(match{Span: span, rule: privateKey, what: "PuTTY private key", id: idPrivateKey})
}

// checkWebKey reports the private member of a JSON Web Key.
func (s *search) checkWebKey(hit scan.Hit) {
	const reach, shortest = 8 << 10, 40
	if hit.Start < s.done.webKey {
		return
	}
	head := s.text[max(s.done.webKey, hit.Start-reach):hit.Start]
	start := hit.Start - len(head) + strings.LastIndexByte(head, '{') + 1
	tail, _, _ := strings.Cut(s.after(hit.End, reach), "}")
	s.done.webKey = hit.End + len(tail)
	i := strings.Index(s.text[start:s.done.webKey], `"d"`)
	if i < 0 {
		return
	}
	v, ok := assign.ValueOf(s.text, scan.Span{Start: start + i + 1, End: start + i + 2})
	if ok && v.End-v.Start >= shortest && value.Random(s.slice(v.Span)) && !value.Sample(s.slice(v.Span)) {
		s.add(match{Span: v.Span, rule: privateKey, what: "private JSON Web Key"})
	}
}

// checkStaticKey reads the hexadecimal block of OpenVPN's shared key.
func (s *search) checkStaticKey(hit scan.Hit) {
	const opening, longest, shortest = "-----BEGIN ", 1 << 10, 64
	_, block, _ := strings.Cut(s.after(hit.End, longest), "-----")
	body, _, closed := strings.Cut(block, "-----END")
	digits := strings.Join(strings.Fields(strings.ReplaceAll(body, `\n`, "")), "")
	if s.before(hit.Start, len(opening)) == opening && closed && len(digits) >= shortest && value.Hex(digits) && value.Random(digits) {
		end, _ := s.closingArmour(hit.End + len(s.after(hit.End, longest)) - len(block) + len(body) - 1)
		s.add(match{Span: scan.Span{Start: hit.Start - len(opening), End: end}, rule: privateKey, what: "OpenVPN static key"})
	}
}

// checkXMLKey reports the private exponent of a key in the XML form of .NET.
func (s *search) checkXMLKey(hit scan.Hit) {
	const reach, shortest = 8 << 10, 80
	if hit.Start < s.done.key {
		return
	}
	key, _, _ := strings.Cut(s.after(hit.End, reach), "</RSAKeyValue>")
	s.done.key = hit.End + len(key)
	head, rest, _ := strings.Cut(key, "<D>")
	if exponent, _, closed := strings.Cut(rest, "</D>"); closed && len(exponent) >= shortest && value.Random(exponent) && !value.Sample(exponent) {
		start := hit.End + len(head) + len("<D>")
		s.add(match{Span: scan.Span{Start: start, End: start + len(exponent)}, rule: privateKey, what: "private RSA key in XML"})
	}
}

// checkWireGuard reports the keys of a tunnel, which are 32 bytes with no armour.
func (s *search) checkWireGuard(a assignment) bool {
	const length = 44
	name, key := s.slice(a.name), s.slice(a.Span)
	if name != "PrivateKey" && name != "PresharedKey" || a.Form != assign.Setting || len(key) != length || key[length-1] != '=' ||
		!value.Random(key) || value.Sample(key) {
		return false
	}
	s.add(s.matchOf(a, privateKey, "WireGuard key"))
	return true
}
