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

func TestLocalDefaults(t *testing.T) {
	check(t, credentialFile, finding.Warning, ".env DB_PASSWORD=«Password12!»", ".env DB_PASSWORD=«P@ssw0rd»", ".env FTP_PASS=«12345»", ".env #DB_URL=mysql://root:¦«shoproot»@db/a")
	check(t, credentialFile, finding.Error,
		".env DB_PASSWORD=«Password2019!»", ".env DB_HOST=db.northwind.io\nDB_PASSWORD=«Password12!»", ".env.production DB_PASSWORD=«12345»",
		".env DB_URL=mysql://root:¦«shoproot»@db/a", ".env #DB_URL=mysql://root:¦«shoproot»@db.northwind.io/a", ".env #DB_URL=mysql://root:«<alnum:16>»@db/a",
	)
}

func TestRequestsInAManual(t *testing.T) {
	const header = " \\\n'Authorization: Bearer «<alnum:32>»' \\\n"
	check(t, authHeader, finding.Warning, "docs/a.md http POST http://localhost:8000/a"+header+"url=https://news.northwind.io/a")
	check(t, authHeader, finding.Error,
		"docs/a.md http POST https://api.northwind.io/a"+header+"url=http://localhost/a",
		"docs/a.md curl -X POST -e http://localhost/"+header+"https://api.northwind.io/a",
		"docs/a.md http GET http://localhost/\ncurl"+header+"https://api.northwind.io/a",
	)
}

func TestSearchKeyOfASite(t *testing.T) {
	const settings = "<algolia-index>manual</algolia-index>\n<algolia-api-key>«<hex:32>»</algolia-api-key>"
	check(t, providerToken, finding.Warning, "docs/site.xml "+settings)
	check(t, providerToken, finding.Error, "conf/shop.xml "+settings, "docs/crawler.xml "+settings, "docs/site.xml "+strings.ReplaceAll(settings, "api", "admin"))
}

func TestPhraseInTheFormOfAToken(t *testing.T) {
	check(t, providerToken, finding.Warning, "docs/a.md «glpat-¦value-for-our-server»")
	check(t, providerToken, finding.Error, "docs/a.md «glpat-<alnum:20>»", "docs/a.md «glpat-¦qzkwxjvhbt-mfgdypcrn»")
}
