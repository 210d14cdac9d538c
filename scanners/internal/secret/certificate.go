package secret

import (
	"crypto/x509"
	"encoding/pem"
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
	if s.keyFile == unchecked {
		s.keyFile = forNoHost
		if s.fileIsForRealHost() {
			s.keyFile = forRealHost
		}
	}
	return s.keyFile == forRealHost
}

// keyFile is what a file's name and certificates say about all the keys in it.
type keyFile uint8

const (
	unchecked keyFile = iota
	forNoHost
	forRealHost
)

func (s *search) fileIsForRealHost() bool {
	if s.isCode() {
		return false
	}
	subject := subjectOf(s.file.Name())
	if isPublicHost(subject) || subject == "" && isPublicHost(path.Base(s.file.Dir())) || certifiesRealHost(s.text) {
		return true
	}
	if s.tree == nil {
		return false
	}
	type certifiedIn string
	dir := s.file.Dir()
	return scan.Shared(s.tree, certifiedIn(dir), func() map[string]bool { return realSubjects(s.tree, dir) })[subject]
}

// realSubjects returns the subjects of the certificates in a folder that are for real hosts.
func realSubjects(tree *scan.Tree, dir string) map[string]bool {
	subjects := map[string]bool{}
	for _, name := range filesIn(tree, dir) {
		if !isCertificateName(name) {
			continue
		}
		if file, err := tree.Open(name); err == nil && certifiesRealHost(file.Text) {
			subjects[subjectOf(file.Name())] = true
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

// certifiesRealHost reports whether the first certificate in the text names a real host and has not long expired.
func certifiesRealHost(text string) bool {
	start := strings.Index(text, "-----BEGIN CERTIFICATE")
	if start < 0 {
		return false
	}
	block, _ := pem.Decode([]byte(text[start:min(len(text), start+maxKeySize)]))
	if block == nil {
		return false
	}
	certificate, err := x509.ParseCertificate(block.Bytes)
	if err != nil || certificate.NotAfter.Unix() < longExpired || slices.Contains(certificate.DNSNames, "localhost") {
		return false
	}
	return slices.ContainsFunc(append(certificate.DNSNames, certificate.Subject.CommonName), func(name string) bool {
		return isPublicHost(strings.TrimPrefix(name, "*."))
	})
}
