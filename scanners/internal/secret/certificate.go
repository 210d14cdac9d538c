package secret

import (
	"bytes"
	"cmp"
	"crypto/x509"
	"encoding/base64"
	"net"
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/scanners/internal/scan"
)

// isKeyOfRealHost looks for a real server in the key's path, beside the key, and in the certificate that goes with it.
func (s *search) isKeyOfRealHost(key scan.Span) bool {
	const serviceAccountReach = 600
	if s.file.Binary {
		key = scan.Span{}
	} else if s.realHostNear(key, false) {
		return true
	}
	if head, _, ok := strings.Cut(s.after(key.End, serviceAccountReach), ".iam.gserviceaccount.com"); ok {
		account := head[strings.LastIndexAny(head, `"' `)+1:]
		return isRealHost(strings.ReplaceAll(account, "@", ".")) && !mentions(account, "project", "account")
	}
	return s.hostsOfFile() == forRealHost
}

// isKeyOfLocalhost goes by the file's name, and by the certificate that goes with it.
func (s *search) isKeyOfLocalhost() bool {
	return mentions(s.file.Name(), "localhost") || s.hostsOfFile() == forLocalhost
}

// keyFile is what a file's name and certificates say about all the keys in it. Of two answers, the later holds.
type keyFile uint8

const (
	unchecked keyFile = iota
	forLocalhost
	forUnknownHost
	forRealHost
)

func (s *search) hostsOfFile() keyFile {
	if s.keyFile == unchecked {
		s.keyFile = cmp.Or(s.readHostsOfFile(), forUnknownHost)
	}
	return s.keyFile
}

func (s *search) readHostsOfFile() keyFile {
	hosts := hostsOfCertificate(s.text)
	// Programs and settings hold the certificates of their peers too, so there only the key's own counts.
	if hosts != unchecked && (s.isCode() || !strings.Contains("\n"+s.text, "\n-----BEGIN CERTIFICATE")) && !s.hasOwnCertificate() {
		hosts = unchecked
	}
	if s.isCode() {
		return hosts
	}
	subject := subjectOf(s.file.Name())
	if isPublicHost(subject) || subject == "" && isPublicHost(path.Base(s.file.Dir())) {
		return forRealHost
	}
	if strings.Count(s.text, "PRIVATE KEY-----") > 2 {
		// A certificate speaks for one key only.
		hosts = max(hosts, forUnknownHost)
	}
	if s.tree == nil {
		return hosts
	}
	type certifiedIn string
	dir := s.file.Dir()
	return max(hosts, scan.Shared(s.tree, certifiedIn(dir), func() map[string]keyFile { return hostsBySubject(s.tree, dir) })[subject])
}

// hostsBySubject reads the certificates in a folder.
func hostsBySubject(tree *scan.Tree, dir string) map[string]keyFile {
	subjects := map[string]keyFile{}
	for _, name := range filesIn(tree, dir) {
		if !isCertificateName(name) {
			continue
		}
		if file, err := tree.Open(name); err == nil {
			subject := subjectOf(file.Name())
			subjects[subject] = max(subjects[subject], hostsOfCertificate(file.Text))
		}
	}
	return subjects
}

// filesIn lists a folder. One that cannot be read is reported by the engine.
func filesIn(tree *scan.Tree, dir string) (names []string) {
	entries, _ := tree.ReadDir(dir)
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, path.Join(dir, entry.Name()))
		}
	}
	return names
}

func isCertificateName(name string) bool {
	return slices.Contains([]string{".crt", ".cert", ".cer", ".pem"}, path.Ext(name))
}

// subjectOf returns what the names of a key and its certificate share: "api" for api-key.pem and api.crt.
func subjectOf(name string) string {
	name = strings.ToLower(strings.TrimSuffix(name, path.Ext(name)))
	for _, role := range [...]string{"privkey", "key", "private", "certificate", "cert", "crt", "fullchain"} {
		name = strings.TrimRight(strings.TrimSuffix(name, role), "-_.")
	}
	return strings.TrimLeft(name, "*_.")
}

// hostsOfCertificate reads the first certificate in the text. One for a real host has not long expired, and says where
// its authority can be asked about it: anyone can write a host's name into a certificate that nobody trusts.
func hostsOfCertificate(text string) keyFile {
	der := armoured(text, "BEGIN CERTIFICATE-----")
	if der == nil {
		return unchecked
	}
	c, err := x509.ParseCertificate(der)
	if err != nil {
		return forUnknownHost
	}
	names := c.DNSNames
	if len(names)+len(c.IPAddresses) == 0 {
		names = []string{c.Subject.CommonName}
	}
	switch issued := len(c.IssuingCertificateURL)+len(c.OCSPServer)+len(c.CRLDistributionPoints) > 0; {
	case issued && c.NotAfter.Unix() >= longExpired && slices.ContainsFunc(names, func(name string) bool { return isPublicHost(strings.TrimPrefix(name, "*.")) }):
		return forRealHost
	case !slices.ContainsFunc(names, func(name string) bool { return !isReservedName(name) }) &&
		!slices.ContainsFunc(c.IPAddresses, func(address net.IP) bool { return !address.IsLoopback() && !address.IsUnspecified() }):
		return forLocalhost
	}
	return forUnknownHost
}

// armoured decodes the first block whose opening line ends so. It may be indented, or written as a program's strings.
func armoured(text, opening string) []byte {
	_, body, _ := strings.Cut(text, opening)
	body, _, closed := strings.Cut(body[:min(len(body), maxKeySize)], "-----END")
	body = strings.NewReplacer(`\n`, "", `\r`, "", `" +`, "", "\"+\n", "", "\"+\r", "", `+ "`, "", "' +", "", `"`, "", "'", "", ",", "").Replace(body)
	der, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(body), ""))
	if !closed || err != nil {
		return nil
	}
	return der
}

// hasOwnCertificate reports whether the file holds one key, and its first certificate is for that key.
func (s *search) hasOwnCertificate() bool {
	// The end of a public key is the end of its modulus or point, which the private key repeats.
	const tail, exponent = 24, 5
	c, err := x509.ParseCertificate(armoured(s.text, "BEGIN CERTIFICATE-----"))
	if err != nil || strings.Count(s.text, "PRIVATE KEY-----") != 2 || len(c.RawSubjectPublicKeyInfo) < tail+exponent {
		return false
	}
	public := c.RawSubjectPublicKeyInfo[:len(c.RawSubjectPublicKeyInfo)-exponent]
	return bytes.Contains(armoured(s.text, "PRIVATE KEY-----"), public[len(public)-tail:])
}

// isReservedName recognises the names that no server on a network can have.
func isReservedName(name string) bool {
	return name == "127.0.0.1" || slices.ContainsFunc([]string{".localhost", ".localhost.localdomain", ".test", ".example", ".example.com", ".example.org"},
		func(zone string) bool { return strings.HasSuffix("."+name, zone) })
}
