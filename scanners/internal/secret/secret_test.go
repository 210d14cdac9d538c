package secret

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/rulepage"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

// check runs texts, each of which starts with its path and a space. A "¦" is dropped:
// it keeps this package's own tests from holding anything that the scanner would report.
func check(t *testing.T, rule *finding.Rule, severity finding.Severity, texts ...string) {
	t.Helper()
	var cases []scantest.Case
	for i, text := range texts {
		path, text, _ := strings.Cut(strings.ReplaceAll(text, "¦", ""), " ")
		c := scantest.Case{Name: fmt.Sprintf("%d %.50q", i, text), Path: path, Text: text + "\n", Severity: severity}
		if rule != nil {
			c.Rule = rule.ID
		}
		cases = append(cases, c)
	}
	scantest.Run(t, Scanners, cases)
}

func quiet(t *testing.T, texts ...string) {
	t.Helper()
	check(t, nil, 0, texts...)
}

func encode(text string) string {
	return base64.StdEncoding.EncodeToString([]byte(scantest.Expand(text)))
}

func TestPages(t *testing.T) {
	scantest.Pages(t, Scanners, scan.Settings{Gitleaks: rulepage.Parse(customDoc)[1].Text})
}

func TestMessages(t *testing.T) {
	for text, want := range map[string]string{
		"ghp_<alnum:36>":                  "GitHub personal access token; revoke it",
		"gsk_<alnum:52>":                  "Groq API key; revoke it",
		encode("ghp_<alnum:36>"):          "GitHub personal access token, wrapped in base64; revoke it",
		`db_password = "<alnum:20>"`:      `possible secret under the name "db_password"; if it is real`,
		`<alnum:30>_token = "<alnum:20>"`: "possible secret; if it is real",
	} {
		found := scantest.Scan(t, Scanners, scantest.Case{Path: "a.txt", Text: text})
		if len(found) != 1 || !strings.HasPrefix(found[0].Message, want) {
			t.Errorf("%s: got %v, want one message that starts %q", text, found, want)
		}
	}
}

func TestManyTokensOnOneLine(t *testing.T) {
	const count = 20_000
	text := strings.Repeat(`"ghp_<alnum:36>",`+strings.Repeat(" ", 20), count)
	if found := scantest.Scan(t, Scanners, scantest.Case{Path: "a.js", Text: text}); len(found) != count {
		t.Errorf("found %d tokens, want %d", len(found), count)
	}
}

func TestBinaryFiles(t *testing.T) {
	const head = "\x7fELF\x02\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"
	keyBag := "\x06\x0b\x2a\x86\x48\x86\xf7\x0d\x01\x0c\x0a\x01\x02"
	for name, c := range map[string]struct {
		text string
		want *finding.Rule
	}{
		"token":               {head + "ghp_<alnum:36>\x00", providerToken},
		"token among strings": {head + "usageghp_<alnum:36>invalid\x00", providerToken},
		"key":                 {head + "<pem>\x00", privateKey},
		"assignment":          {head + `password = "<alnum:20>"` + "\x00", nil},
		"URL":                 {head + "postgres://app:<alnum:20>@db.example.com\x00", nil},
		"PKCS 12":             {"\x30\x82\x09\x00\x02\x01\x03\x00\x00\x00\x01" + keyBag + "<alnum:60>", privateKey},
		"trust store":         {"\x30\x82\x09\x00\x02\x01\x03\x00\x00\x00\x01<alnum:60>", nil},
		"DER":                 {"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20\x00\x00\x00\xff<alnum:28>", privateKey},
	} {
		found := scantest.Scan(t, Scanners, scantest.Case{Path: "data.bin", Text: c.text})
		if c.want == nil && len(found) != 0 || c.want != nil && (len(found) != 1 || found[0].Rule != c.want) {
			t.Errorf("%s: got %v", name, found)
		}
	}
}

// FuzzScan holds that no text makes the scanner fail, and that spans are sound and apart.
func FuzzScan(f *testing.F) {
	for _, seed := range []string{
		`a: 1` + "\n" + `  [{"data":{"a":"b\"","c":[1]},"kind":"Secret"}] <RSAKeyValue><D>a</D> -----BEGIN OpenVPN Static key V1-----`,
		"api_keys:\n- a\n- 'b'\nsecrets = [\"a\", 'b'] jwt.sign(a, 'b') echo -n a:b | chpasswd; redis-cli -a b; x-securestring 'a' -asplaintext",
		"ghp_<alnum:36> AKIA<upper32:16>", "<pem>", "a://u:<alnum:20>@h u:p@tcp(h) jdbc:oracle:thin:u/p@h", `{"kty":"EC","d":"<alnum:43>"}`,
		"kind: Secret\ndata:\n  token: " + encode("<alnum:20>"), "curl -u a:b; mysql -pabc; Authorization: Basic " + encode("a:<alnum:20>"),
		encode("password=<alnum:20> ghp_<alnum:36>"), `<password>a</password> ${TOKEN:-a} key: |` + "\n a\n", "machine a password \"b\\", "Private-Lines: 1\n<base64:64>\nPrivate-MAC:",
		"sqlplus a/\"b\"@c; ['mongo', '-p', x]; smbclient -U a%b; PGPASSWORD=a b; a%3A%2F%2Fb%3Ac%40d \x1b[1m \\/ host=a;pwd={{a}}b} f.connect(a(\"b\"), 'c')",
		"a|password\n-|-\n`b`|\"c\"\nCREATE USER a PASSWORD N'b''c' IDENTIFIED WITH 'a' BY b CURLOPT_USERPWD, 'a:b'\n- value: a\n  name: PWD\nkey: {\"value\": \"\"\"\n",
	} {
		for i := range uint8(8) {
			f.Add(i, scantest.Expand(seed))
		}
	}
	paths := []string{"a.yaml", "a.go", ".env", ".netrc", ".pgpass", ".htpasswd", "master.key", "a.csv"}
	f.Fuzz(func(t *testing.T, path uint8, text string) {
		end := 0
		for _, m := range distinct(searchText(paths[int(path)%len(paths)], text).matches) {
			if m.Start < end || m.End <= m.Start || m.End > len(text) {
				t.Fatalf("%s at %v, after one that ends at %d", m.rule.ID, m.Span, end)
			}
			end = m.End
		}
	})
}
