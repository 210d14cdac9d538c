package secret

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestChecksums(t *testing.T) {
	// The sum is that of zlib.
	if token := "ghp_" + strings.Repeat("0", 30) + "2C8GjS"; proofOf(token) != genuine {
		t.Errorf("%s does not pass", token)
	}
	check(t, providerToken, finding.Warning,
		`test/a.js f("«ghp_<alnum:36>»")`, "README.md «npm_<alnum:36>»", "a_test.go // «glsa_<alnum:32>_<hex:8>»",
		"src/a.rs #[cfg(test)]\nmod tests {\n    const A: &str = \"«ghp_<alnum:36>»\";\n}",
	)
	check(t, providerToken, finding.Error,
		`test/redact.test.js const fake = redact("«<ghp>»")`, "README.md «<ghp>»", `src/a.js f("«ghp_<alnum:36>»")`,
		"src/a.rs #[cfg(test)]\nmod tests {\n}\nconst A: &str = \"«ghp_<alnum:36>»\";",
	)
}

func TestSamplesAreWarnings(t *testing.T) {
	const hash = "«$2b$12$<alnum:53>»"
	check(t, nil, finding.Warning,
		"test/certs/key.pem «<pem>»", "tests/certs/snitest.com.key «<pem>»", "pkg/tls_test.go const key = `«<pem>»`", "examples/tls/server.key «<pem>»",
		"certs/localhost-key.pem «<pem>»", "e2e/a.sh «AGE-SECRET-KEY-1"+strings.NewReplacer("1", "Q", "B", "Z").Replace(strings.ToUpper(scantest.Expand("<hex:58>")))+"»",
		"README.md ```yaml\nkey: |\n«<pem>»\n```",
		"demo/token.txt «"+jwt(`{"sub":"billing-service"}`)+"»",
		"tests/.htpasswd ann:"+hash, "db/seeds/dump.sql INSERT INTO users VALUES ('"+hash+"');",
		`tests/a.py get("http://localhost/a", headers={"Authorization": "Bearer «<alnum:32>»"})`,
		"docs/a.md Authorization: Bearer «<alnum:32>»",
		"tests/a.py connect('postgres://a:«<alnum:20>»@localhost/a')",
		"testdata/a.yaml kind: Secret\nstringData:\n  token: «<alnum:20>»",
		"k8s/db.yaml kind: Secret\nstringData:\n  password: «changeme»", ".env DB_PASSWORD=«postgres»",
		`tests/a.py stripe.api_key = "«sk_test_<alnum:24>»"`, `tests/a.py assert redact("«sk_live_<alnum:24>»") == ""`,
		`tests/page.html <script>k="«AIza<alnum:35>»"</script>`, `app/google-services.json {"current_key": "«AIza<alnum:35>»"}`,
	)
	check(t, nil, finding.Error,
		"certs/key.pem «<pem>»", "test/certs/production/key.pem «<pem>»", "tests/certs/api.northwind.io.key «<pem>»", "tests/northwind.io/privkey.pem «<pem>»",
		"tests/sftp.yaml host: files.northwind.io\nkey: |\n«<pem>»",
		`tests/sa.json {"private_key": "«<pem>»", "client_email": "ci@northwind-4711.iam.gserviceaccount.com"}`,
		"docs/handover.md The deploy key:\n```\n«<pem>»\n```",
		"tests/token.txt «"+jwt(`{"sub":"ann","iss":"https://login.northwind.io"}`)+"»",
		"db/dump.sql INSERT INTO users VALUES ('"+hash+"');",
		`tests/a.py get("https://api.northwind.io/a", headers={"Authorization": "Bearer «<alnum:32>»"})`,
		"tests/cassettes/a.yaml Authorization: Bearer «<alnum:32>»",
		"tests/a.py connect('postgres://a:«<alnum:20>»@db.northwind.io/a')",
		"tests/.env API_KEY=«<alnum:32>»", ".env.production DB_PASSWORD=«postgres»", ".env DB_HOST=db.northwind.io\nDB_PASSWORD=«postgres»",
		`tests/a.py stripe.api_key = "«sk_live_<alnum:24>»"`,
	)
}

func certificate(t *testing.T, host string, expiry int) string {
	t.Helper()
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	template := &x509.Certificate{DNSNames: []string{host}, NotAfter: time.Date(expiry, 1, 1, 0, 0, 0, 0, time.UTC)}
	if !strings.HasPrefix(host, "own.") {
		template.IssuingCertificateURL = []string{"http://ca.example.com/"}
	}
	der, err := x509.CreateCertificate(strings.NewReader(strings.Repeat("a", 100)), template, template, key.Public(), key)
	if err != nil {
		t.Fatal(err)
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
}

// Each file decides the level of one key, and so a change to either must bring the other into the scan.
func TestOtherFilesDecideLevel(t *testing.T) {
	const key = "test/certs/web-key.pem"
	for _, c := range []struct {
		path, text string
		want       finding.Severity
	}{
		{"Dockerfile", "COPY test/certs/web-key.pem /etc/tls/", finding.Error},
		{"deploy/compose.yaml", "volumes:\n  - ../test/certs:/certs:ro", finding.Error},
		{"conf/nginx.conf", "ssl_certificate_key /srv/app/test/certs/web-key.pem;", finding.Error},
		{"src/server.js", `read(join(root, "..", "test", "certs", "web-key.pem"))`, finding.Error},
		{".github/workflows/ship.yml", "run: scp -i test/certs/web-key.pem a b:", finding.Error},
		{"test/certs/web.crt", certificate(t, "*.northwind.io", 2040), finding.Error},
		{"test/certs/web.crt", certificate(t, "www.northwind.io", 2020), finding.Warning},
		{"test/certs/web.crt", certificate(t, "www.example.com", 2040), finding.Warning},
		{"test/certs/web.crt", certificate(t, "own.northwind.io", 2040), finding.Warning},
		{"test/certs/other.crt", certificate(t, "www.northwind.io", 2040), finding.Warning},
		{"test/tls.js", `read("test/certs/web-key.pem")`, finding.Warning},
		{"README.md", "See test/certs/web-key.pem", finding.Warning},
		{"libs/a-1.0.dist-info/RECORD", "test/certs/web-key.pem,sha256=a,1", finding.Warning},
		{".gitignore", "!test/certs/web-key.pem", finding.Warning},
		{"src/server.js", `// like test/certs/web-key.pem` + "\n" + `read("certs/web-key.pem")`, finding.Warning},
		{"compose.yaml", "# Use compose.dev.yaml for development.\nvolumes:\n  - ./test/certs:/certs", finding.Error},
		{"config/prod.exs", `key: File.read!("test/certs/web-key.pem")`, finding.Error},
		{"config/dev.exs", `key: File.read!("test/certs/web-key.pem")`, finding.Warning},
		{"appveyor.sh", "docker build test/certs", finding.Warning},
		{"renew.sh", "openssl genrsa -out test/certs/web-key.pem", finding.Warning},
		{".github/workflows/ci.yml", "run: redis-server --tls-key-file test/certs/web-key.pem", finding.Warning},
	} {
		files := map[string]string{key: "«<pem>»\n", c.path: c.text + "\n"}
		scantest.Run(t, Scanners, []scantest.Case{{Name: c.path, Files: files, Severity: c.want}})
		files[key] = scantest.Expand("<pem>")
		tree := scan.NewTree(treefs.Texts(files))
		if c.want == finding.Error && !slices.Contains(dependents(tree, []string{c.path}), key) {
			t.Errorf("a change to %s does not scan the key", c.path)
		}
		if c.want == finding.Error && !isCertificateName(c.path) && !slices.Contains(dependents(tree, []string{key}), c.path) {
			t.Errorf("a change to the key does not scan %s", c.path)
		}
	}
}

func TestAllowedSecretIsMasked(t *testing.T) {
	file := &scan.File{Path: "a.py", Text: scantest.Expand("run('mysql -p<alnum:24>')")}
	pass := passOver(file, builtIn().find(file.Text), func(scan.Diagnostic) { t.Error("a finding") })
	pass.Settings.Gitleaks = "[allowlist]\npaths = ['a.py']\n"
	var masked []scan.Span
	pass.Mask = func(span scan.Span) { masked = append(masked, span) }
	if err := run(pass); err != nil || !slices.Equal(masked, []scan.Span{{Start: 13, End: 37}}) {
		t.Errorf("masked %v, with error %v", masked, err)
	}
}

func TestChangedSpansKeepTheirV1Key(t *testing.T) {
	for text, want := range map[string]string{
		"password: <alnum:16> and more":         "password: ",
		"api_key: x-cfat_<alnum:48>":            "api_key: ",
		"x: Server=db.acme.io;Pwd={<alnum:20>}": "x: Server=db.acme.io;Pwd=",
	} {
		file := &scan.File{Path: "a.yaml", Text: scantest.Expand(text)}
		want = strings.TrimSuffix(strings.Fields(strings.TrimPrefix(file.Text, want))[0], "}")
		var got []string
		if err := run(passOver(file, builtIn().find(file.Text), func(d scan.Diagnostic) { got = append(got, d.KeyV1) })); err != nil || !slices.Equal(got, []string{want}) {
			t.Errorf("%s: got %q, want %q, with error %v", text, got, want, err)
		}
	}
}
