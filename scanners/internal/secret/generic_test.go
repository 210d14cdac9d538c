package secret

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
)

func TestAssignmentSyntaxes(t *testing.T) {
	texts := []string{
		`a.py PAYMENT_API_KEY = "@"`, `a.py api_key: Optional[str] = b'@'`, `a.py connect(password="@")`, `a.py os.environ["APP_SECRET"] = "@"`,
		`a.py os.getenv("APP_SECRET", "@")`, `a.py os.getenv("APP_SECRET") or "@"`, "a.py SECRET_KEY = (\n    \"@\"\n)", `a.py token = """@"""`,
		`a.go apiToken := "@"`, "a.go var secret string = `@`", `a.go Password: []byte("@"),`, `a.go if token == "@" {`,
		`a.rs const API_KEY: &str = "@";`, `a.c static char password[] = "@";`, `a.h #define WIFI_PASSWORD "@"`, `A.java source.setPassword("@");`,
		`a.js const s = process.env.JWT_SECRET ?? '@'`, "a.ts const apiKey =\n  '@';", `a.js fetch("/a?access_token=@&b=1")`,
		`a.php 'client_secret' => '@',`, `a.php define('API_KEY', '@');`, `a.r api_key <- "@"`, `a.ps1 $env:ApiKey = "@"`,
		`a.json {"client_secret": "@"}`, `a.json "{\"password\":\"@\"}"`, `a.json {"name": "DB_PASSWORD", "value": "@"}`,
		"a.ini sasl_password = @", "a.properties db.password:@", "a.properties db.password=${DB_PASSWORD:@}", "Makefile API_TOKEN ?= @",
		"a.yaml token: @ # ci", "a.yaml - API_KEY=@", "a.yaml - name: DB_PASSWORD\n  value: @", "a.yaml secret: >-\n  @\nnext: 1", "a.yaml password: &pw @",
		"a.yaml {password: @, user: a}", "a.yaml secret_key_base: @", "a.sh export STRIPE_KEY=@", "a.sh export TOKEN_FOR_CI=@", "a.sh DB_PASSWORD=@ migrate",
		`a.sh t="${API_TOKEN:-@}"`, "a.sh deploy --password @ --force", "a.sh deploy --api-key=@", `a.sh curl -H "X-Api-Key: @"`, "Dockerfile ENV API_KEY @",
		"a.conf requirepass @", "a.xml <password>@</password>", "a.xml <ApiKey><![CDATA[@]]></ApiKey>",
		`a.xml <add key="ApiKey" value="@"/>`, `a.xml <string name="maps_api_key">@</string>`, "a.plist <key>API_KEY</key>\n<string>@</string>",
		"a.tf variable \"db_password\" {\n  type = string\n  default = \"@\"\n}", "a.md Set `API_KEY=@` first.", `a_test.go apiKey := "@"`,
		`a.cs string Secret { get; set; } = "@";`, `a.gradle release { keyPassword '@' }`, "a.xml <name>db.password</name><value>@</value>",
		`a.js const KEY = '@'`, `a.py get(url, auth=("admin", "@"))`, `a.js conn.login(user, '@')`, `a.php new PDO($dsn, "root", "@");`,
	}
	for i, text := range texts {
		texts[i] = strings.ReplaceAll(text, "@", "«<alnum:24>»")
	}
	check(t, generic, finding.Warning, texts...)
}

func TestGenericValues(t *testing.T) {
	check(t, generic, finding.Warning,
		`a.yaml password: "«<alnum:6>#<alnum:5>*@<alnum:5>%!<alnum:6>»"`,
		"a.yaml password: «<alnum:6>&;<alnum:5>(,<alnum:5>»",
		`a.py SECRET_KEY = '«django-insecure-<alnum:10>(^$<alnum:10>)=*<alnum:24>»'`,
		`a.py password = "«$<alnum:16>»"`,
		`a.py password = "«Wint¦er2024!»"`,
		"a.ini sasl_password = «<alnum:12>/+<alnum:14>»",
		"a.ini SigningKey = «<base64:43>=»",
		`a.py api_key = "«<hex:32>»"`,
		`a.py api_key = "«acme_production_<hex:32>»"`,
		`a.py client_secret = "«<hex:8>-<hex:4>-4<hex:3>-a<hex:3>-<hex:12>»"`,
	)
}

func TestGenericLookalikes(t *testing.T) {
	const uuid = `"<hex:8>-<hex:4>-4<hex:3>-a<hex:3>-<hex:12>"`
	quiet(t,
		// references
		"a.yaml PASSWORD: ${POSTGRES_PASSWORD:?must be set}\nPASSWORD_FILE: /run/secrets/db\npassword: \"{{ vault_db_password }}\"",
		"a.yaml token: ${{ secrets.GH_PAT_2024 }}\npassword: ENC[AES256_GCM,data:<base64:30>]\nsecret: arn:aws:secretsmanager:eu:1:secret:db-<alnum:6>",
		`a.py KEY = os.environ["DJANGO_SECRET_KEY"]; token = os.getenv("PAYMENTS_API_TOKEN_V2"); key = vault.getSecret("<alnum:20>")`,
		"a.tf password = random_password.main_db_2024.result",
		`Makefile echo "api_key=\"$$llm_api_key\""`,
		"a.md Provider(api_key=ctx.deps.openai_api_key)\nOPIK_API_KEY: COPILOT_MCP_OPIK_API_KEY\nconst jwtSecret = config.tokens.jwt;",
		`a.js url = "/a?token=" + encodeURIComponent(tok3n) + "&b=1"`,
		// placeholders and words
		".env.example API_KEY=your-api-key-here\nCLIENT_SECRET=<client-secret>\nDB_PASSWORD=\nSMTP_PASSWORD=REDACTED",
		"a.md `password: \"********\"`, `token: \"YOUR_TOKEN_HERE\"`, api_key=<alnum:20>..., token=123456:ABC-DEF<alnum:20> and secret=a1b2c3d4e5f6g7h8",
		`a.py api_key = "test-api-key"; token = "mock-jwt-token"; STORAGE_KEY = "vue-todo-list"; password = "P@ssw0rd123!"`,
		`a.json {"password": "Mot de passe", "token": "Zugriffsschluessel", "passwordPattern": "^(?=.*[A-Z])[a-z0-9]{8,}$"}`,
		`a.js getShortcutKey("CtrlOrCmd+Shift+Down")`,
		// prose and commands
		"a.md For that, pass `local='duckduckgo'`. Images pass vulnerability scans. Needs HF_TOKEN or JUDGE_API_KEY.",
		"a.sh docker run -v $PWD:/openrlhf a; grep $PWD blah.prof; cd $OLDPWD\nrun_pass \"grpcproxy_e2e\"",
		// identifiers, digests and public keys
		`a.json {"tenantId": `+uuid+`, "kms_key_id": `+uuid+`, "idempotencyKey": `+uuid+`, "token": `+uuid+`}`,
		"a.yaml auth_service_image: r.example.com/auth@sha256:<hex:64>\ntokenizer_sha256: <hex:64>\nsecret_hash: <hex:64>\nkey: <hex:40>",
		"a.yaml public_key: <alnum:42>A=\nsiteKey: <alnum:40>\nnextPageToken: <alnum:40>\napi_key: pk_live_<alnum:24>\ninchikey: <upper32:27>",
		`a.xml <assemblyIdentity publicKeyToken="<hex:16>" />`,
		`a.js const token = "0x<hex:40>"; const data = {key: "<alnum:24>"}`,
		`a.json "token-types": "sha512-<base64:86>=="`,
		`a.json {"src/auth/token.ts": "<hex:64>", "lib/password": "<hex:64>"}`,
		"a.yaml signingkey: F94EA5B1¦E56AA547\ntoken: sa-token-9qzxk",
		`a.html <div data-key="<alnum:30>"><style>.password:not(.x1y2z3){}</style>`,
		`a.py login("<alnum:20>"); login(user, "sunshine")`,
		`a.txt a=ice-pwd:<alnum:22>`,
		`aes_test.go secret := "<hex:64>"; password := "krem¦vax1"; assert(md5("password") == "<hex:32>")`,
	)
}

func TestListsAndArguments(t *testing.T) {
	check(t, generic, finding.Warning,
		`a.py API_KEYS = ["dev", "«<alnum:32>»",`+"\n"+`  '«<alnum:32>»']`,
		`a.go clientSecrets := []string{"«<alnum:32>»", other}`,
		"a.yaml access_tokens:\n  - «<alnum:32>»\n  - \"«<alnum:32>»\"\nids:\n  - <alnum:32>",
		`a.json {"args": ["--api-key", "«<alnum:32>»", "--verbose"]}`,
		`a.go flag.StringVar(&key, "api-key", "«<alnum:32>»", "the key")`,
		"a.sh npm config set //r.example.com/:_authToken «<alnum:36>»",
		`a.js jwt.sign({ id: f(a, b), role }, "«<alnum:32>»", options)`,
	)
	quiet(t,
		`a.py keys = ["<alnum:32>"]; public_keys = ["<alnum:32>"]; tokens = ["<alnum:32>"]`,
		"a.yaml secrets:\n  - database-password-file\n  - name: <alnum:32>",
		`a.json ["--token-file", "<alnum:32>", "--password", "--no-input"]`,
		`a.js jwt.decode(text); f(a, "<alnum:32>"); jwt.sign(a, "key-for-the-test")`,
	)
}
