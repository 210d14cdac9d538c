package secret

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

func jwt(claims string) string {
	part := func(json string) string { return base64.RawURLEncoding.EncodeToString([]byte(json)) }
	return part(`{"alg":"HS256","typ":"JWT"}`) + "." + part(claims) + ".<alnum:43>"
}

func TestProviderTokens(t *testing.T) {
	check(t, providerToken, finding.Error,
		".env.production A=«sk_live_<alnum:24>»\nB=«xoxb-<digits:12>-<digits:13>-<alnum:24>»\nC=«glpat-<alnum:20>»\nNPM_TOKEN=«npm_<alnum:36>»",
		`docs/api.md curl -H "Authorization: Bearer «<ghp>»" https://api.example.com # example`,
		`a.js const token = process.env.GITHUB_TOKEN || "«ghp_<alnum:36>»";`,
		"Gemfile.lock   remote: https://x-access-token:«ghp_<alnum:36>»@git.example.com/a.git\n  revision: <hex:40>",
		`vendor/github.com/a/logo.svg <a href="/x?key=«AIza<alnum:35>»&z=1"/>`,
		`node_modules/@octokit/auth-token/README.md «<ghp>»`,
		`app.min.js var a="<base64:6000>",b={h:"«ghp_<alnum:36>»"}`,
		"a.txt («sk_live_<alnum:24>»), [«npm_<alnum:36>»], <k>«hf_<alnum:34>»</k>, use «dop_v1_<hex:64>».",
		`a.json "first\n«AKIA<upper32:16>»\n«sk_live_<alnum:24>»"`,
		"a.txt next=%3Fkey%3D«AIza<alnum:35>»%26",
		"a.txt «ghp_<alnum:36>»«ghp_<alnum:36>»«ghp_<alnum:36>»",
		"a.txt «ghp_<alnum:40>» «glpat-<alnum:10>_<alnum:20>.01.<hex:9>»",
		"a.txt «sk-ant-api03-<urlsafe:93>AA» «sk-ant-oat01-<urlsafe:95>» «sk-proj-<urlsafe:156>» «sk-<alnum:48>»",
		"a.txt https://api.example.com/accounts/settings/keys/«AIza<alnum:35>»",
		"a.txt «https://hooks.slack.com/services/T<upper32:8>/B<upper32:10>/<alnum:24>»",
		`a.py DATADOG_API_KEY = "«<hex:40>»"`,
		"a.csv Access key ID,Secret access key\n«AKIA<upper32:16>»,«<base64:40>»",
		`a.js {secretAccessKey: "«<base64:40>»"}`,
		`a.py Bot("«<digits:10>:AA<alnum:33>»")`,
		"a.txt HEROKU_API_KEY=«<hex:8>-<hex:4>-<hex:4>-<hex:4>-<hex:12>»",
		"a.txt «"+jwt(`{"sub":"billing-service"}`)+"»",
		`a.json "Bearer «`+jwt(`{"sub":"billing-service"}`)+`»\n\n# next"`,
	)
	check(t, providerToken, finding.Warning,
		"a.txt «"+jwt(`{"sub":"ann","exp":1700000000}`)+"»",
		"auth_test.go // «"+jwt(`{"sub":"billing-service"}`)+"»",
		"a.txt https://a.example.com/b?sv=2024-11-04&sp=rw&sig=«<alnum:20>%2B<alnum:22>%3D»&sr=b",
		"a.yaml datadog: «<hex:40>»",
	)
}

func TestProviderLookalikes(t *testing.T) {
	quiet(t,
		"a.md aws_access_key_id = AKIA¦IOSFODNN7EXAMPLE\naws_secret_access_key = <alnum:13>/<alnum:16>EXAMPLEKEY",
		".env.example A=ghp_"+strings.Repeat("x", 36)+"\nB=sk_live_...\nC=sk_live_¦abc123xyz789\nD=sk_test_¦yourSecretKeyGoesHere",
		"a.md ghp_¦0123456789abcdefghijklmnopqrstuvwxyz xoxb-¦1234567890-1234567890123-AbCdEfGhIjKlMnOpQrStUvWx",
		"a.md sk-xyz123def456ghi789jkl012mno345pqr678stu901vwx234 sk_test_4eC39HqLyj<alnum:14>",
		"a.md sk-ant-api03-¦put-your-own-anthropic-key-in-this-place-please",
		"a.yaml sourcegraph_commit: <hex:40>\ndatadog_sha: <hex:40>\ncloudflare_zone_id: <hex:40>\nsentry_checksum: <hex:64>",
		"a.yaml adobe_client_id: <hex:32>\ndiscord_client_id: <digits:18>",
		"a.go x := s.maxConcurrentStreamsIn64 + s.handshakeCompletedAtTLS13;",
		"a.js const twitter = createAuthenticatedClient; const dropbox = defaultProvider;",
		"a.txt ASIA¦PACIFICREGIONALS TASK<hex:32>",
		"a.txt <base64:40>+AKIA<upper32:16>/<base64:40>",
		"a.yaml data: <urlsafe:60>ghp_<alnum:36>-<urlsafe:60>",
		"a.txt EAAAAAAAgAAAAAAAAQ<alnum:46>",
		"a.txt "+jwt(`{"sub":"1234567890","name":"A"}`)+" "+jwt(`{"role":"anon","iss":"supabase"}`),
		"a.txt token: "+strings.TrimSuffix(jwt(`{"sub":"billing-service"}`), "<alnum:43>"),
	)
}

func TestPrivateKeys(t *testing.T) {
	const begin, end, line = "-----BEGIN RSA PRIVATE KEY-----", "-----END RSA PRIVATE KEY-----", "<base64:64>"
	block := func(label, body string) string {
		return "«-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----»"
	}
	check(t, privateKey, finding.Error,
		"id_deploy «<pem>»",
		"a.go const signing = `«<pem>»`",
		"a.pem «<pem>»\n«<pem>»",
		`a.json {"private_key": "«`+begin+`\n`+line+`\n`+line+`\nAb==\n`+end+`»\n"}`,
		`a.json "{\"k\": \"«`+begin+`\\n`+line+`\\n`+line+`\\n`+end+`»\"}"`,
		`A.java "«`+begin+"\\n\" +\n    \""+line+"\\n\" +\n    \""+line+"\\n\" +\n    \""+end+`»";`,
		"a.yaml key: |\n  «"+begin+"\n  "+line+"\n  "+line+"\n  "+end+"»",
		"a.sh # «"+begin+"\n# "+line+"\n# "+line+"\n# "+end+"»",
		".env KEY=«"+begin+" "+line+" "+line+" "+end+"»",
		"a.pem «"+begin+"\n"+line+"\n"+line+"\n"+line+"»",
		"a.pem "+block("RSA PRIVATE KEY", "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,<hex:32>\n\n"+line),
		"id "+block("OPENSSH PRIVATE KEY", "b3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQAAAAAAAAABAAAAMwAAAAtzc2gtZW\n<base64:70>"),
		"a.asc "+block("PGP PRIVATE KEY BLOCK", "Version: GnuPG v2\nComment: https://example.com\n\n"+line+"\n"+line+"\n=Ab3d"),
		"id «---- BEGIN SSH2 ENCRYPTED PRIVATE KEY ----\nComment: \"me\"\n"+line+"\n---- END SSH2 ENCRYPTED PRIVATE KEY ----»",
		"a.ppk «PuTTY-User-Key-File-3: ssh-ed25519\nEncryption: none\nPublic-Lines: 1\n"+line+"\nPrivate-Lines: 1\n<base64:48>\nPrivate-MAC: <hex:64>»",
		`a.json {"d": "«<urlsafe:43>»", "kty": "EC", "x": "<urlsafe:43>"}`,
	)
	quiet(t,
		"a.go const (\n\tbegin = \""+begin+"\"\n\tend = \""+end+"\"\n)",
		"a.py if text.startswith(\""+begin+"\"):\n    loadPrivateKeyFromPemEncodedString(text, PasswordCallbackImplementation, serializationOptionsForKeys)\nEND = \""+end+"\"",
		"a.md "+begin+"\n...\n"+end,
		"a.md "+begin+"\n"+line+"\n...\n"+end,
		"a.md "+begin+"\n"+strings.Repeat("X", 64)+"\n"+strings.Repeat("X", 64)+"\n"+end,
		"a.yaml key: |\n  "+begin+"\n  {{ .Values.key }}\n  "+end+"\ncert: |\n  -----BEGIN CERTIFICATE-----\n"+line+"\n"+line+"\n-----END CERTIFICATE-----",
		"a.pem -----BEGIN PUBLIC KEY-----\n"+line+"\n-----END PUBLIC KEY-----",
		"authorized_keys ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI<alnum:43> deploy@example.com",
		`a.json {"keys": [{"kty": "EC", "x": "<urlsafe:43>"}, {"d": "<urlsafe:43>"}]}`,
	)
}

func TestWrapped(t *testing.T) {
	fold := func(text string) string { return text[:64] + "\n  " + text[64:128] + "\n  " + text[128:] }
	check(t, nil, finding.Error,
		"a.txt x «"+encode("ghp_<alnum:36>")+"» y",
		"a.txt «"+encode("a ghp_<alnum:36>")+"» «"+encode(" ghp_<alnum:36>\n")+"»",
		"a.txt «"+encode(encode("ghp_<alnum:36>"))+"»",
		"a.yaml api_token: «"+encode(encode(encode("gsk_<alnum:52>")))+"»",
		"a.txt «"+encode("hf_<alnum:34>")+"»",
		"a.yaml tls: «"+encode("<pem>\n")+"»",
		"a.yaml tls: |\n  «"+fold(encode("<pem>\n"))+"»\nnext: 1",
		"a.txt «"+encode(jwt(`{"sub":"billing-service"}`))+"»",
		"a.txt /files/a"+encode("postgres://app:")+"«"+encode("<alnum:24>")+"»"+encode("@db.example.com/app"),
		"a.txt "+encode("first ")+"«"+encode("ghp_<alnum:36>  ")+"»«"+encode("ghp_<alnum:35>a ")+"»",
	)
	quiet(t,
		"a.txt "+encode("the password is kept in the team's secret store"),
		"a.txt "+encode("token: ghp_"+strings.Repeat("x", 36)),
		"a.yaml ca: "+encode("-----BEGIN CERTIFICATE-----\n<base64:64>\n-----END CERTIFICATE-----"),
		"a.txt <base64:20000>",
	)
}

func TestEveryAlignmentIsFound(t *testing.T) {
	for lead := range 6 {
		for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
			text := encoding.EncodeToString([]byte(strings.Repeat("?", lead) + scantest.Expand(" AKIA<upper32:16> ???")))
			if found := distinct(searchText("a.txt", text).matches); len(found) != 1 || found[0].id != "aws-access-token" {
				t.Errorf("%s: got %v", text, found)
			}
		}
	}
}
