package secret

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
)

func TestSettingsThatGuardNothing(t *testing.T) {
	const dump, row = "-- PostgreSQL database dump\n", "INSERT INTO users VALUES ('«$2b$12$<alnum:53>»');\n"
	check(t, credentialFile, finding.Warning,
		"tests/.env FLASK_SECRET_KEY=«<alnum:32>»", "example/.env AUTH_TOKEN_SECRET=«<hex:48>»",
		"lib/Configuration.php fail('login', 'password', '«Must be a valid string»');",
		"app/schema/postgres.sql "+dump+row,
		"k8s/a.yaml kind: Secret\nstringData:\n  api-key: «test-api-key»",
	)
	check(t, credentialFile, finding.Error,
		".env FLASK_SECRET_KEY=«<alnum:32>»", "tests/.env AUTH_TOKEN=«<alnum:32>»", "tests/.env SHOP_SECRET_KEY=«<alnum:32>»", "tests/.env ACCESS_TOKEN_SECRET=«<alnum:32>»",
		"lib/Configuration.php set('login', 'password', '«the horse is a battery»');",
		"app/schema/postgres.sql "+dump+row+row, "migrations/backup.sql "+dump+row, "db/postgres.sql "+dump+row,
	)
	quiet(t, `a.go open("postgres://yugabyte:¦yugabyte@db:5433/a")`, `a.py url = "chat://{}:¦{}@{}?to=@all".format(a, b, c)`)
}

// keyPair returns a new key and its certificate, each as one line of a program.
func keyPair(t *testing.T, host string) (key, certificate string) {
	t.Helper()
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{DNSNames: []string{host}}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	if err != nil {
		t.Fatal(err)
	}
	der, err := x509.MarshalPKCS8PrivateKey(private)
	if err != nil {
		t.Fatal(err)
	}
	line := func(label string, der []byte) string {
		return strings.ReplaceAll(strings.TrimSpace(string(pem.EncodeToMemory(&pem.Block{Type: label, Bytes: der}))), "\n", `\n`)
	}
	return "key = \"«" + line("PRIVATE KEY", der) + "»\"\n", "cert = \"" + line("CERTIFICATE", signed) + "\"\n"
}

func TestKeyAndCertificateInAProgram(t *testing.T) {
	localKey, localCertificate := keyPair(t, "localhost")
	key, certificate := keyPair(t, "db")
	check(t, privateKey, finding.Warning, "a.py "+localCertificate+localKey)
	check(t, privateKey, finding.Error, "a.py "+certificate+key, "a.py "+localCertificate+key, "a.toml "+localCertificate+key, "a.py "+localCertificate+localKey+key)
}
