package secret

import (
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
		"README.md The token looks\nlike this:\n\n    "+slackToken, "man/tool.1 A token of the form `«glpat-<alnum:20>»`",
		"a.html <p>It looks like the following:</p>\n<pre><code>"+slackToken, "a.spec.ts // This is not real.\nconst t =\n  '"+slackToken+"'",
		"main.go const usage = `\n  $ tool-keygen\n  # created today\n«<pem>»`",
		`filter.rs ("a[a-z]{9}", "b[0-9]{9}"), ("glpat-[a-zA-Z0-9_]{20}", "«glpat-<alnum:20>»")`,
		"docs/a.md key: «whsec_"+encode("asdfkjhasdfLKJHasdfkjhqwe"+"rt")+"»",
		"docs/s3.md secret_access_key = «<alnum:40>»\nendpoint = http://192.168.1.9:9000",
		"a_test.go s := httptest.NewServer(h)\nsend(s.URL, \""+slackToken+"\")", `spec/a_spec.rb expect(a.token).to eq "`+slackToken+`"`,
		"tests/a.rs // A revoked token\nlet t = \"«sk_live_<alnum:24>»\";",
		"docs/api.md See https://app.northwind.io/doc\n\nhttp GET http://localhost:8000/a \"Authorization: Bearer «<alnum:32>»\"",
		"README.md «xoxb-1234567<digits:5>-<digits:13>-<alnum:24>»", "tests/a.py k = '«sk-proj-<alnum:40>test<alnum:4>»'",
		"a.test.ts import '@secretlint/core'\nrun('«sk_live_<alnum:24>»')", "testdata/a.txt DATADOG_API_KEY: «<hex:40>»",
		"spec/env.test DROPBOX_OAUTH_KEY=«dropbox¦oauthkey»", `testdata/config.json {"auths": {"https://index.docker.io/v1/": {"auth": "«`+encode("username:password\n")+`»"}}}`,
		`a_test.go assert.Equal(t, parse(a).Token(), "`+slackToken+`")`,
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
	check(t, privateKey, finding.Warning, "tests/signing.key "+encrypted, "dex.yaml # Do not use in production.\nkey: |\n«<pem>»")
	check(t, privateKey, finding.Error, "ci/signing.key "+encrypted)
}

// A renewed certificate often has the same key.
func TestKeyOfAnOldCertificate(t *testing.T) {
	files := map[string]string{"nginx/web.key": "«<pem>»\n", "nginx/web.crt": certificate(t, "www.northwind.io", 2020)}
	scantest.Run(t, Scanners, []scantest.Case{{Name: "expired", Files: files, Severity: finding.Error}})
}

// Each of these has words or neighbours that a made-up secret has too.
func TestLeaksThatResembleSamples(t *testing.T) {
	check(t, nil, finding.Error,
		"README.md Your .env should look like this:\n\n    TOKEN="+slackToken, "README.md Run something like:\n\n    tool --token "+slackToken,
		"README.md Use a token, e.g. "+slackToken, "README.md A key looks like «sk_live_<alnum:24>»",
		`docs/oauth.md {"access_token":"«glpat-<alnum:20>»","expires_in":3600}`,
		"README.md APP=http://localhost:3000\nAWS_SECRET_ACCESS_KEY=«<alnum:40>»",
		"docs/a.md curl -H 'Authorization: Bearer «<alnum:32>»' https://api.northwind.org/a",
		"docs/run.rst   $ ssh-keygen -t ed25519\n\nOur deploy key\n\n«<pem>»",
		"tests/a.py from unittest import mock\nt = '"+slackToken+"'", "tests/a.py import respx\nt = os.getenv('T', '"+slackToken+"')",
		"tests/a.py # Move to secrets later, and get it revoked\nt = '"+slackToken+"'", "tests/test_validate.py Client('"+slackToken+"')",
		"a.test.js it('should log in', () => login('"+slackToken+"'))", "tests/a.py assertEqual(login('"+slackToken+"'), 200)",
		"tests/a.py DATADOG_API_KEY = '«<hex:40>»'",
		"a.py k = '«sk_live_<alnum:24>»'\nassert re.match('sk_live_[a-zA-Z0-9]{24}', k)",
		`a.py get("https://www.googleapis.com/youtube/v3/search?key=`+googleKey+`")`,
		"a.py # The list is public, but needs a login\nh = 'Authorization: Bearer «<alnum:40>»'",
		"a.js // This key is public\nconst anon = env.A\nconst service = '«"+jwt(`{"role":"service_role"}`)+"»'",
		"a.yaml db: postgres://sentry:«<hex:32>»@sentry-db.northwind.io/sentry",
		"settings.py DEBUG = True  # development only\nKEY = '«<pem>»'",
		"config/secrets.yml development:\n  mail_api_key: «<alnum:32>»\nproduction:\n  a: <%= ENV['A'] %>",
		"ci/deploy/.env JWT_SECRET=«<alnum:32>»", ".env.development URL=https://dev.northwind.io/\nJWT_SECRET=«<alnum:32>»",
		".env DB_PASSWORD=«purple-walrus-compass»",
	)
}

func TestDevelopmentDefaults(t *testing.T) {
	const fromEnvironment = "\nproduction:\n  secret_key_base: <%= ENV['KEY'] %>"
	check(t, credentialFile, finding.Warning,
		".env DB_USER=shop\nDB_PASSWORD=«shop»", ".env DB_NAME=shop\nDB_PASSWORD=«shopadmin»", ".env APP_SECRET=«please-change-this-soon»",
		".env.development SESSION_SECRET=«<alnum:32>»", "e2e/.env APP_KEY=«<alnum:32>»",
		"config/database.yml default:\n  password: «postgres»", "config/secrets.yml test:\n  secret_key_base: «<hex:64>»"+fromEnvironment,
	)
	check(t, credentialFile, finding.Error,
		".env DB_USER=shop\nDB_PASSWORD=«swordfish»", ".env DB_PASSWORD=«Shop4admin»", "config/secrets.yml test:\n  secret_key_base: «<hex:64>»",
		".env.development MAIL_API_KEY=«<alnum:32>»", ".env SESSION_SECRET=«<alnum:32>»",
		"config/secrets.yml staging:\n  secret_key_base: «<hex:64>»"+fromEnvironment,
	)
}

func TestOtherPeoplesPublishedKeys(t *testing.T) {
	const token, spec = "«glpat-<alnum:20>»", "vendor/acme/swagger.yaml swagger: '2.0'\ntoken:\n"
	check(t, providerToken, finding.Warning,
		spec+"  example: "+token, spec+"  example:\n    other: 1\n\n    value: "+token,
		"vendor/acme/openapi.json {\n  \"openapi\": \"3.0.0\",\n  \"examples\": [\n    \""+token+"\"\n  ]\n}",
		`static/vendor/chart/a.js get("/v4?key=«AIza<alnum:35>»")`,
	)
	check(t, providerToken, finding.Error,
		spec+"  default: "+token, spec+"  example: a\n  default: "+token, spec+"  example: «<ghp>»", spec+"  example: «sk_live_<alnum:24>»",
		"api/swagger.yaml swagger: '2.0'\ntoken:\n  example: "+token, "vendor/acme/settings.yaml example: "+token,
		"api/vendor/swagger.yaml swagger: '2.0'\ntoken:\n  example: "+token, `static/vendor/chart/a.js f("`+token+`")`,
		`static/chart.js get("/v4?key=«AIza<alnum:35>»")`, `static/vendor/chat/a.js gemini("«AIza<alnum:35>»")`,
	)
	check(t, urlCredentials, finding.Error, spec+"  example: postgres://app:«<alnum:20>»@db.northwind.io/app")
}

func TestRefreshTokenOfAnotherLength(t *testing.T) {
	check(t, providerToken, finding.Warning, `tests/a.py f("«ghr_<alnum:36>»")`)
	check(t, providerToken, finding.Error, `tests/a.py f("«ghr_<alnum:76>»")`)
}

func TestPatternOfALogin(t *testing.T) {
	quiet(t, `a.php match('{^https?://([^:/]+):([^@/]+)@([^/]+)}i')`)
}

func TestPasswordInATest(t *testing.T) {
	// The server may be named anywhere, or nowhere.
	check(t, generic, finding.Warning, "tests/a.py from settings import SITE\npassword = \"«<alnum:20>»\"")
}
