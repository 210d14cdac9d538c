package secret

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestWhatNobodyIssued(t *testing.T) {
	public, private, _ := ed25519.GenerateKey(nil)
	der, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, public, private)
	if err != nil {
		t.Fatal(err)
	}
	asKey := func(der []byte) string {
		return "«" + strings.TrimSpace(string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))) + "»"
	}
	account := func(id, address string) string {
		return `a.json {"private_key_id": "` + id + `", "private_key": "«<pem>»", "client_email": "` + address + `"}`
	}
	const bot = "«6170493825:AA<alnum:33>»"
	check(t, nil, finding.Warning,
		"a.js k = '«gsk_<alnum:42>lkjhgfds»'", "a.pem "+asKey(der),
		account("abc", "123-abc@developer.gserviceaccount.com"),
		"a.yaml kind: Secret\ndata:\n  SECRET_KEY: «"+encode("AVerySecretKey-NotThisOne")+"»",
		".env #DATABASE_URL=mysql://root:«shoproot»@mariadb/shop", ".env.ci DB_HOST=db\nDB_PASSWORD=«<alnum:20>»",
		"a.py aws_secret_access_key = '«zuf+tfteSlsw<alnum:28>»'",
	)
	check(t, nil, finding.Error,
		"a.js k = '«gsk_<alnum:50>»'", ".env DB_PASSWORD=«qwertyuiop7»", "a.pem "+asKey(der[1:]),
		account("<hex:40>", "123-abc@developer.gserviceaccount.com"), account("abc", "617049382511-compute@developer.gserviceaccount.com"),
		account("abc", "ci@northwind-4711.iam.gserviceaccount.com"),
		account("xxx", "ann@example.com"), account("xxx", "xxx@developer.gserviceaccount.com"), `a.tsx <Input placeholder="`+bot+`" />`,
		"test/etherscan.test.js it('gets a block with an API key', () => {\n  run('«AIza<alnum:35>»')",
		"a.yaml kind: Secret\ndata:\n  SECRET_KEY: «"+encode("AVeryTallHorse-NotThisOne")+"»",
		".env DATABASE_URL=mysql://root:«shoproot»@mariadb/shop", ".env #DATABASE_URL=mysql://root:«<alnum:20>»@mariadb/shop",
		".env #DATABASE_URL=mysql://root:«shoproot»@db.northwind.io/shop",
		".env DB_HOST=db\nDB_PASSWORD=«<alnum:20>»", ".env.ci DB_HOST=db\nMAIL_PASSWORD=«<alnum:20>»", ".env.ci DB_HOST=db.corp.internal\nDB_PASSWORD=«<alnum:20>»",
	)
}

func TestCosignKey(t *testing.T) {
	key := func(label string) string {
		return "«-----BEGIN " + label + " PRIVATE KEY-----\n<alnum:64>\n<alnum:64>\n<alnum:64>\n-----END " + label + " PRIVATE KEY-----»\n"
	}
	workflow := func(password string) map[string]string {
		return map[string]string{".github/workflows/a.yml": "env:\n  COSIGN_PASSWORD: " + password + "\n"}
	}
	scantest.Run(t, Scanners, []scantest.Case{
		{Name: "password from a secret", Path: "cosign.key", Text: key("ENCRYPTED SIGSTORE"), Files: workflow("${{ secrets.A }}"), Severity: finding.Warning},
		{Name: "empty password", Path: "cosign.key", Text: key("ENCRYPTED SIGSTORE"), Files: workflow(`""`), Severity: finding.Error},
		{Name: "secret that is commented out", Path: "cosign.key", Text: key("ENCRYPTED SIGSTORE"), Files: workflow("''\n  # COSIGN_PASSWORD: ${{ secrets.A }}"), Severity: finding.Error},
		{Name: "plain key", Path: "cosign.key", Text: key("EC"), Files: workflow("${{ secrets.A }}"), Severity: finding.Error},
	})
}

func TestKeysInAddressesAndProxies(t *testing.T) {
	check(t, providerToken, finding.Warning,
		`a.js f("https://mainnet.«infura.io/v3/<hex:32>»")`, `a.js f("wss://eth-mainnet.g.«alchemy.com/v2/<alnum:32>»")`,
		".env.production VITE_RPC=https://mainnet.«infura.io/v3/<hex:32>»", "docs/hardhat.md https://mainnet.«infura.io/v3/<hex:32>»")
	check(t, providerToken, finding.Error,
		`hardhat.config.js url: "https://mainnet.«infura.io/v3/<hex:32>»"`, ".env RPC=https://eth-mainnet.g.«alchemy.com/v2/<alnum:21>»")
	check(t, authHeader, finding.Error,
		`nginx.conf proxy_set_header X-Api-Key "«<alnum:32>»";`, "site.conf proxy_set_header\tX-Auth-Token  «<hex:32>»;",
		"Caddyfile header_up X-Api-Key «<alnum:32>»", `a.conf RequestHeader set X-Api-Key "«<alnum:32>»"`)
	quiet(t,
		"a.js f(`https://mainnet.infura.io/v3/${key}`)", `a.js f("https://eth-mainnet.g.alchemy.com/v2/your-alchemy-api-key-here")`,
		"nginx.conf proxy_set_header X-Api-Key $http_x_api_key;", "nginx.conf proxy_set_header X-Request-Id <hex:32>;",
		"Caddyfile header_up X-Api-Key {env.UPSTREAM_API_KEY}")
}

func TestDotenvVaultKey(t *testing.T) {
	for lead, want := range map[string]string{"dotenv://:": "key of a dotenv vault", "": "Cursor API key"} {
		text := scantest.Expand(lead + "key_<hex:64> ")
		s := search{file: &scan.File{Path: "a.txt", Text: text}, text: text}
		s.run(builtIn().find(text))
		if found := distinct(s.matches); len(found) != 1 || found[0].what != want {
			t.Errorf("after %q: got %v, want one %s", lead, found, want)
		}
	}
}
