package secret

import (
	"cmp"
	"crypto"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"net"
	"path"
	"slices"
	"strings"
	"sync"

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
	return mentions(s.file.Name(), "localhost") && s.hostsOfFile() != forRealHost || s.hostsOfFile() == forLocalhost
}

// keyFile is what a file's name and certificates say about all the keys in it. Of two answers, the later holds.
type keyFile uint8

const (
	unchecked keyFile = iota
	forLocalhost
	forTests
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
	var certificates []*x509.Certificate
	// Programs and settings hold the certificates of their peers too, so there only the key's own counts.
	own := sync.OnceValue(s.publicKey)
	isBundle := !s.isCode() && strings.Contains("\n"+s.text, "\n-----BEGIN CERTIFICATE")
	if c := firstCertificate(s.text); c != nil && (isBundle || own() != nil && own().Equal(c.PublicKey)) {
		certificates = append(certificates, c)
	}
	if !s.isCode() {
		subject, dir := subjectOf(s.file.Name()), s.file.Dir()
		if isPublicHost(subject) || subject == "" && isPublicHost(path.Base(dir)) {
			return forRealHost
		}
		if s.tree != nil {
			type certifiedIn string
			beside := scan.Shared(s.tree, certifiedIn(dir), func() map[string][]*x509.Certificate { return certificatesBySubject(s.tree, dir) })
			certificates = append(certificates, beside[subject]...)
		}
	}
	hosts := unchecked
	for _, c := range certificates {
		// A certificate for localhost or for tests excuses one key, and not one that is known to be another's.
		if named := hostsOf(c); named > forTests || s.hasOneKey() && (own() == nil || own().Equal(c.PublicKey)) {
			hosts = max(hosts, named)
		}
	}
	return hosts
}

// certificatesBySubject reads the first certificate of each file in a folder.
func certificatesBySubject(tree *scan.Tree, dir string) map[string][]*x509.Certificate {
	subjects := map[string][]*x509.Certificate{}
	for _, name := range filesIn(tree, dir) {
		if !isCertificateName(name) {
			continue
		}
		if file, err := tree.Open(name); err == nil {
			if c, subject := firstCertificate(file.Text), subjectOf(file.Name()); c != nil {
				subjects[subject] = append(subjects[subject], c)
			}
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

// firstCertificate returns one with no names for a certificate that does not parse, and nil if there is none.
func firstCertificate(text string) *x509.Certificate {
	der := armoured(text, "BEGIN CERTIFICATE-----")
	if der == nil {
		return nil
	}
	if c, err := x509.ParseCertificate(der); err == nil {
		return c
	}
	return &x509.Certificate{}
}

// hostsOf says whom a certificate is for. One for a real host has not long expired, and says where its authority
// can be asked about it: anyone can write a host's name into a certificate that nobody trusts.
func hostsOf(c *x509.Certificate) keyFile {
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
	case !issued && isTestSubject(c.Subject) && len(c.IPAddresses) == 0 && !strings.Contains(strings.Join(names, " "), "."):
		return forTests
	}
	return forUnknownHost
}

// isTestSubject recognises an owner that was named for the purpose, as "Acme Test" and "Fake Root CA" are.
// The word alone is what people type to get past a prompt, and within a longer name it may be a company's.
func isTestSubject(subject pkix.Name) bool {
	return slices.ContainsFunc(append([]string{subject.CommonName}, subject.Organization...), func(name string) bool {
		words := strings.Fields(strings.ToLower(name))
		at := slices.IndexFunc(words, func(word string) bool {
			return slices.Contains([]string{"test", "tests", "dummy", "fake", "snakeoil"}, word)
		})
		return at >= 0 && len(words) > 1 && (at == len(words)-1 || slices.Contains([]string{"ca", "root", "cert", "certificate"}, words[at+1]))
	})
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

func (s *search) hasOneKey() bool { return strings.Count(s.text, "PRIVATE KEY-----") <= 2 }

type publicKey interface {
	Equal(other crypto.PublicKey) bool
}

// publicKey returns the public half of the file's only key, or nil if that cannot be read.
func (s *search) publicKey() publicKey {
	// This holds RSA of 8,192 bits. Larger numbers are slow to check.
	const largest = 5 << 10
	der := armoured(s.text, "PRIVATE KEY-----")
	if len(der) > largest || !s.hasOneKey() {
		return nil
	}
	key, err := x509.ParsePKCS8PrivateKey(der)
	if err != nil {
		key, err = x509.ParsePKCS1PrivateKey(der)
	}
	if err != nil {
		key, err = x509.ParseECPrivateKey(der)
	}
	signer, ok := key.(crypto.Signer)
	if err != nil || !ok {
		return nil
	}
	public, _ := signer.Public().(publicKey)
	return public
}

// isReservedName recognises the names that no server on a network can have.
func isReservedName(name string) bool {
	return name == "127.0.0.1" || slices.ContainsFunc([]string{".localhost", ".localhost.localdomain", ".test", ".example", ".example.com", ".example.org"},
		func(zone string) bool { return strings.HasSuffix("."+name, zone) })
}
