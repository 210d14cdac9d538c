package secret

import (
	"cmp"
	"crypto/x509"
	"encoding/pem"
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
	if s.isCode() {
		return unchecked
	}
	subject := subjectOf(s.file.Name())
	if isPublicHost(subject) || subject == "" && isPublicHost(path.Base(s.file.Dir())) {
		return forRealHost
	}
	hosts := hostsOfCertificate(s.text)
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
	start := strings.Index(text, "-----BEGIN CERTIFICATE")
	if start < 0 {
		return unchecked
	}
	block, _ := pem.Decode([]byte(text[start:min(len(text), start+maxKeySize)]))
	if block == nil {
		return unchecked
	}
	c, err := x509.ParseCertificate(block.Bytes)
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

// isReservedName recognises the names that no server on a network can have.
func isReservedName(name string) bool {
	return name == "127.0.0.1" || slices.ContainsFunc([]string{".localhost", ".localhost.localdomain", ".test", ".example", ".example.com", ".example.org"},
		func(zone string) bool { return strings.HasSuffix("."+name, zone) })
}
