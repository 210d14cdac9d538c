package secret

import (
	"strconv"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

const (
	slackToken = "«xoxb-<digits:12>-<digits:13>-<alnum:24>»"
	googleKey  = "«AIza<alnum:35>»"
)

func TestSpecimens(t *testing.T) {
	check(t, nil, finding.Warning,
		"README.md The token looks\nlike this:\n\n    "+slackToken, "man/tool.1 A key, e.g. «sk_live_<alnum:24>»",
		"main.go const usage = `\n  $ tool-keygen\n  # created today\n«<pem>»`",
		`filter.rs ("glpat-[a-zA-Z0-9_]{20}", "«glpat-<alnum:20>»")`,
		"docs/a.md key: «whsec_"+encode("asdfkjhasdfLKJHasdfkjhqwe"+"rt")+"»",
		"docs/s3.md secret_access_key = «<alnum:40>»\nendpoint = http://192.168.1.9:9000",
		"a_test.go s := httptest.NewServer(h)\nsend(s.URL, \""+slackToken+"\")", `spec/a_spec.rb expect(a.token).to eq "`+slackToken+`"`,
		"tests/a.rs // A revoked token\nlet t = \"«sk_live_<alnum:24>»\";",
		"docs/api.md See https://app.northwind.io/doc\n\nhttp GET http://localhost:8000/a \"Authorization: Bearer «<alnum:32>»\"",
		"README.md «xoxb-1234567<digits:5>-<digits:13>-<alnum:24>»", "tests/a.py k = '«sk-proj-<alnum:40>test<alnum:4>»'",
		"a.test.ts import '@secretlint/core'\nrun('«sk_live_<alnum:24>»')", "testdata/a.txt # add refuses secrets in files\n"+slackToken,
		"openapi.yaml example: Bearer «<alnum:32>»",
	)
	check(t, nil, finding.Error,
		"README.md For example:\n\n    export SLACK="+slackToken, "README.md It looks like «<ghp>»", "a.py # It looks like this\nt = '"+slackToken+"'",
		"docs/s3.md secret_access_key = «<alnum:40>»\nendpoint = https://s3.northwind.io/",
		"a_test.go send(\""+slackToken+"\")", "tests/a.py import mock\nkey = '«sk-proj-<alnum:48>»'", "a.py import mock\nt = '"+slackToken+"'",
		"README.md Your .env should look like this:\n\nOPENAI_API_KEY=«sk-proj-<alnum:48>»",
		"README.md It should look like this:\n\nmongodb+srv://app:«<alnum:16>»@cluster0.mongodb.net/a",
		"main.go // $ openssl genrsa\nconst key = `«<pem>»`", "docs/s3.md secret_access_key = «<alnum:40>»\nendpoint = s3.northwind.io",
		"notes.txt $ tool-keygen\n«<pem>»", "README.md $ cat key\n«<pem>»",
	)
}

func TestCopySentToAnExampleHost(t *testing.T) {
	token := scantest.Expand("<alnum:32>")
	request := func(host string) string {
		return "curl -H 'Authorization: Bearer " + token + "' https://" + host + "/a\n\n"
	}
	for host, want := range map[string]finding.Severity{"api.example.com": finding.Warning, "localhost": 0} {
		s := search{file: &scan.File{Path: "docs/a.md"}, text: request(host) + request("api.northwind.io")}
		s.run(builtIn().find(s.text))
		found, _ := s.conclude(passOver(s.file, nil, nil))
		if len(found) != 2 || found[1].severity != want {
			t.Errorf("after a request to %s, found %v", host, found)
		}
	}
}

func TestShortLivedTokens(t *testing.T) {
	token := scantest.Expand("<alnum:40>")
	recording := func(seconds string) string {
		return `tests/cassettes/a.yaml body: '{"access_token":"«` + token + `»","expires_in":` + seconds + `}'` + "\nAuthorization: Bearer «" + token + "»"
	}
	check(t, nil, finding.Warning, "tests/cassettes/a.yaml - Bearer «BQ<alnum:120>»", "capture.har «ya29.<alnum:80>»")
	check(t, nil, finding.Error, "src/a.py h = 'Bearer «BQ<alnum:120>»'", "tests/cassettes/a.yaml - Bearer «BQ<alnum:40>»")
	for seconds, want := range map[string]finding.Severity{"3600": finding.Warning, "31536000": 0} {
		_, text, _ := strings.Cut(strings.NewReplacer("«", "", "»", "").Replace(recording(seconds)), " ")
		s := search{file: &scan.File{Path: "tests/cassettes/a.yaml"}, text: text}
		s.run(builtIn().find(text))
		if found, _ := s.conclude(passOver(s.file, nil, nil)); found[len(found)-1].severity != want {
			t.Errorf("with %s seconds to live, found %v", seconds, found)
		}
	}
}

func TestPublicByDesign(t *testing.T) {
	check(t, nil, finding.Warning,
		`a.py get("https://www.youtube.com/youtubei/v1/search?key=`+googleKey+`")`, `spec/fixtures/feed.json {"map": "`+googleKey+`"}`,
		"a.ts // This is an installed application.\nconst s = '«GOCSPX-<alnum:28>»'", "a.js dsn('https://<hex:32>:«<hex:32>»@app.getsentry.com/1')",
	)
	check(t, nil, finding.Error,
		`a.py key = "`+googleKey+`"`, "a.py import genai\nget('youtube/v3', '"+googleKey+"')", ".env API=youtube/v3\nKEY="+googleKey,
		"a.ts const s = '«GOCSPX-<alnum:28>»'", "a.ts // This is not a secret.\nconst s = '"+slackToken+"'",
	)
}

func TestKeysThatGuardNothing(t *testing.T) {
	const encrypted = "«-----BEGIN ENCRYPTED PRI¦VATE KEY-----\n<base64:64>\n<base64:64>\n-----END ENCRYPTED PRI¦VATE KEY-----»"
	check(t, privateKey, finding.Warning, "ci/signing.key "+encrypted, "dex.yaml # Do not use in production.\nkey: |\n«<pem>»")
	check(t, privateKey, finding.Error, ".ssh/id_rsa "+encrypted, "a.yaml passphrase: abc\nkey: |\n"+encrypted, "prod/signing.key "+encrypted)
	for host, want := range map[string]finding.Severity{"localhost": finding.Warning, "shop.test": finding.Warning, "db": finding.Error} {
		files := map[string]string{"nginx/web.key": "«<pem>»\n", "nginx/web.crt": certificate(t, host, 2040)}
		scantest.Run(t, Scanners, []scantest.Case{{Name: host, Files: files, Severity: want}})
	}
}

func TestKeyOfAnOldCertificate(t *testing.T) {
	for expiry, want := range map[int]finding.Severity{2020: finding.Warning, 2040: finding.Error} {
		files := map[string]string{"nginx/web.key": "«<pem>»\n", "nginx/web.crt": certificate(t, "www.northwind.io", expiry)}
		scantest.Run(t, Scanners, []scantest.Case{{Name: strconv.Itoa(expiry), Files: files, Severity: want}})
	}
}

func TestDevelopmentDefaults(t *testing.T) {
	const fromEnvironment = "\nproduction:\n  secret_key_base: <%= ENV['KEY'] %>"
	check(t, credentialFile, finding.Warning,
		".env DB_USER=shop\nDB_PASSWORD=«shop»", ".env DB_PASSWORD=«shopadmin»", ".env APP_SECRET=«please-change-this-soon»",
		".env.development SESSION_SECRET=«<alnum:32>»", "e2e/.env APP_KEY=«<alnum:32>»",
		"config/database.yml default:\n  password: «postgres»", "config/secrets.yml test:\n  secret_key_base: «<hex:64>»"+fromEnvironment,
	)
	check(t, credentialFile, finding.Error,
		".env DB_USER=shop\nDB_PASSWORD=«swordfish»", ".env DB_PASSWORD=«Shop4admin»", "config/secrets.yml test:\n  secret_key_base: «<hex:64>»",
		".env.development MAIL_API_KEY=«<alnum:32>»", ".env SESSION_SECRET=«<alnum:32>»",
		"config/secrets.yml staging:\n  secret_key_base: «<hex:64>»"+fromEnvironment,
	)
}
