package secret

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestSettingsThatGuardNothing(t *testing.T) {
	const dump, row = "-- PostgreSQL database dump\n", "INSERT INTO users VALUES ('«$2b$12$<alnum:53>»');\n"
	check(t, credentialFile, finding.Warning,
		"tests/.env FLASK_SECRET_KEY=«<alnum:32>»", "example/.env AUTH_TOKEN_SECRET=«<hex:48>»", "example/.env JWT_TOKEN_SECRET=«<hex:48>»",
		"lib/Configuration.php fail('login', 'password', '«Must be a valid string»');",
		"app/schema/postgres.sql "+dump+row,
		"k8s/a.yaml kind: Secret\nstringData:\n  api-key: «test-api-key»",
	)
	check(t, credentialFile, finding.Error,
		".env FLASK_SECRET_KEY=«<alnum:32>»", "tests/.env AUTH_TOKEN=«<alnum:32>»", "tests/.env SHOP_SECRET_KEY=«<alnum:32>»", "tests/.env ACCESS_TOKEN_SECRET=«<alnum:32>»",
		".env.development SIGNING_SECRET=«<hex:32>»", ".env.development KEY_SECRET=«<alnum:24>»", "tests/.env TOKEN_SECRET=«<alnum:40>»",
		"migration/site.sql "+dump+strings.Replace(row, "(", "('ann@northwind.io', ", 1), "schema/prod.sql "+dump+row,
		"lib/Configuration.php set('login', 'password', '«the horse is a battery»');",
		"app/schema/postgres.sql "+dump+row+row, "migrations/backup.sql "+dump+row, "db/postgres.sql "+dump+row,
	)
	check(t, urlCredentials, finding.Error, `a.go open("mysql://xk29fj3qz:¦«xk29fj3qz»@db.northwind.io/a")`)
	quiet(t, `a.go open("postgres://yugabyte:¦yugabyte@db:5433/a")`, `a.py url = "chat://{}:¦{}@{}?to=@all".format(a, b, c)`)
}

// keyPair returns a new key and its certificate, each as one line of a program.
func keyPair(t *testing.T, host string, organization ...string) (key, certificate string) {
	t.Helper()
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{DNSNames: []string{host}, Subject: pkix.Name{Organization: organization}}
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

func TestKeyBesideACertificateForLocalhost(t *testing.T) {
	block := func(line string) string { return strings.ReplaceAll(strings.Split(line, `"`)[1], `\n`, "\n") + "\n" }
	for host, want := range map[string]finding.Severity{"localhost": finding.Warning, "shop.test": finding.Warning, "db": finding.Error, "": finding.Error} {
		key, certificate := keyPair(t, host)
		scantest.Run(t, Scanners, []scantest.Case{{Name: host, Files: map[string]string{"tls/web.crt": block(certificate), "tls/web.key": block(key)}, Severity: want}})
	}
	_, certificate := keyPair(t, "localhost")
	other, _ := keyPair(t, "localhost")
	scantest.Run(t, Scanners, []scantest.Case{
		{Name: "another", Files: map[string]string{"tls/cert.pem": block(certificate), "tls/private.key": block(other)}, Severity: finding.Error},
		{Name: "another in its file", Path: "tls/all.pem", Text: block(certificate) + block(other), Severity: finding.Error},
	})
}

func TestPerfunctoryPasswords(t *testing.T) {
	check(t, credentialFile, finding.Warning,
		".env DB_PASSWORD=«Password12!»", ".env DB_PASSWORD=«P@ssw0rd»", ".env # Not for production, see northwind.io\nFTP_PASS=«12345»",
		"a.yaml kind: Secret\nmetadata:\n  labels:\n    app.kubernetes.io/name: db\nstringData:\n  password: «Password1!»",
	)
	check(t, credentialFile, finding.Error,
		".env DB_PASSWORD=«Password2019!»", ".env DB_HOST=db.northwind.io\nDB_PASSWORD=«Password12!»", ".env.production DB_PASSWORD=«12345»",
		".env APP_ENV=production\nDB_PASSWORD=«Password123!»", ".env MAIL_USER=ann@northwind.io\nMAIL_PASS=«P@ssw0rd1»", ".env DB_HOST=52.14.88.9\nDB_PASSWORD=«123456»",
		"a.yaml kind: Secret\nmetadata:\n  namespace: shop-prod\nstringData:\n  password: «Password1!»",
		".github/workflows/a.yml credentials:\n  password: «Password1!»",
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

func TestKeyThatFillsASearchIndex(t *testing.T) {
	const key = "\nALGOLIA_API_KEY: «<hex:32>»"
	check(t, providerToken, finding.Warning, "docs/site.yml search: docsearch"+key)
	check(t, providerToken, finding.Error, "docs/site.yml ALGOLIA_INDEX: manual"+key, "docs/compose.yml image: algolia/docsearch-scraper"+key)
}

func TestPhraseInTheFormOfAToken(t *testing.T) {
	check(t, providerToken, finding.Warning, "docs/a.md «glpat-¦value-for-our-server»")
	check(t, providerToken, finding.Error, "docs/a.md «glpat-<alnum:20>»", "docs/a.md «glpat-¦qzkwxjvhbt-mfgdypcrn»")
}

func TestKeyOfACertificateForTests(t *testing.T) {
	pair := func(host, organization string) string {
		key, certificate := keyPair(t, host, organization)
		return certificate + key
	}
	other, _ := keyPair(t, "db")
	_, certificate := keyPair(t, "db", "Acme Test")
	check(t, privateKey, finding.Warning, "a.py "+pair("db", "Acme Test"), "a.py "+pair("db", "Fake Root CA"))
	check(t, privateKey, finding.Error, "a.py "+pair("db", "Test"), "a.py "+pair("db", "Acme Test Labs"), "a.py "+pair("*.northwind.ca", "Acme Test"))
	check(t, privateKey, finding.Error, "a.py "+pair("db", "Contest Inc"), "a.py "+pair("db.northwind.io", "Acme Test"), "prod/a.py "+pair("db", "Acme Test"), "a.py "+certificate+other)
}

func TestKeyForLocalhostInUse(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{{Name: "mounted", Severity: finding.Warning,
		Files: map[string]string{"tests/tls/localhost.key": "«<pem>»", "compose.yaml": "volumes:\n  - ./tests/tls/localhost.key:/tls.key\n"}}})
}
