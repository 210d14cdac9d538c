package secret

import (
	"testing"

	"github.com/pawl/pawl/internal/finding"
)

func TestURLCredentials(t *testing.T) {
	check(t, urlCredentials, finding.Error,
		"a.yaml url: postgres://orders:«<alnum:22>»@db.acme.invalid:5432/orders",
		"a.yaml url: postgres://orders:«sunshine42»¦@db.acme.invalid/orders",
		"a.txt redis://:«<hex:32>»@cache:6379/0",
		"a.txt mongodb+srv://ann@example.com:«<alnum:8>#<alnum:4>@<alnum:6>»@cluster.example.com/app?x=a@b",
		"a.txt postgres://app:«<digits:4>#<alnum:12>»@db.example.com/app",
		"a.txt amqps://app:«<alnum:8>%2F<alnum:8>»@mq.example.com",
		"a.txt https://app:«<alnum:12>/<alnum:12>»@s3.example.com",
		`a.json "https:\/\/ci:«<alnum:20>»@git.example.com\/a"`,
		"a.txt https://«<hex:40>»@git.example.com/a.git https://«<hex:40>»:x-oauth-basic@git.example.com/a.git",
		`a.go dsn := "app:«<alnum:20>»@tcp(db:3306)/app"`,
		"a.txt jdbc:oracle:thin:app/«<alnum:20>»@//db:1521/app",
		"a.properties url=jdbc:mysql://db/app?user=app&password=«<alnum:20>»&ssl=true",
		`a.json {"Orders": "Server=sql.acme.invalid;User Id=svc;Password=«<alnum:24>»;Encrypt=True"}`,
		`a.cs var s = "Driver={SQL};Server=db;UID=sa;PWD=«<alnum:8>!<alnum:8>»;";`,
		`a.py connect("host=db user=app password=«<alnum:20>» sslmode=require")`,
		"a.txt DefaultEndpointsProtocol=https;AccountName=a;AccountKey=«<base64:86>==»;BlobEndpoint=https://a.example.com",
		"a.txt DefaultEndpointsProtocol=https;AccountName=a;AccountKey=«<base64:86>==»;EndpointSuffix=example.com",
	)
	check(t, urlCredentials, finding.Warning,
		"README.md postgres://orders:«sunshine42»¦@db.acme.invalid/orders",
		"a.yaml url: postgres://orders:«sunshine»¦@db.acme.invalid/orders",
		"a.yaml url: postgres://orders:«Summer2024!»¦@db/orders",
	)
	quiet(t,
		"a.md postgres://app:${DB_PASSWORD}@db.acme.invalid mysql://<user>:<password>@db.acme.invalid a://u:$PASS@db.acme.invalid",
		"a.md ssh://git@git.example.com:2222/a.git https://cdn.example.com:8443/npm/@scope/a@1.2.3/i.js http://[::1]:80/@me",
		`a.go fmt.Sprintf("postgres://%s:%s@%s/app", user, password, host)`,
		`a.py f"postgres://{user}:{password}@db.acme.invalid/app"`,
		"compose.yaml a: postgres://postgres:postgres@db:5432/app\nb: amqp://guest:guest@localhost\nc: mysql://app:sunshine@127.0.0.1",
		"a.md https://user:password@proxy.acme.invalid https://oauth2:old_gitlab_token@git.acme.invalid https://u:****@db.acme.invalid",
		`url_test.go "http://ann:pa%3Fsword¦@acme.invalid"`,
		"a.js dsn: 'https://<hex:32>@o1.ingest.example.com/2'",
		"a.txt docker://registry.example.com/app:v1.2@sha256:<hex:64> docker://alpine:3.19@sha256:<hex:64> docker://node:lts-slim@sha256:<hex:64>",
		"a.py Provider(endpoint='https://a.example.com/v1/', api_key=azure_api_key)",
		`a.cs var s = "Server=db.acme.invalid;Password=" + password + ";";`,
		"a.txt DefaultEndpointsProtocol=http;AccountKey=Eby8vdM02xNO<base64:74>==;BlobEndpoint=http://127.0.0.1",
	)
}

func TestAuthorization(t *testing.T) {
	check(t, authHeader, finding.Error,
		`a.sh curl -H 'Authorization: Bearer «<alnum:40>»' https://example.com`,
		`a.py headers = {"Authorization": "Token «<hex:40>»"}`,
		`a.go req.Header.Set("Authorization", "SSWS «<alnum:42>»")`,
		"a.http Authorization: «<alnum:32>»",
		"a.http Proxy-Authorization: Basic «"+encode("svc:<alnum:20>")+"»",
		"a.sh curl -s \\\n  -u deploy:«<alnum:20>» https://example.com",
		`a.sh curl --user "«<alnum:32>»:" https://example.com`,
		"a.sh mysql -u root -p«<alnum:16>» app\nsshpass -p '«<alnum:16>»' ssh host",
		"a.sql CREATE USER app IDENTIFIED BY '«<alnum:16>»';",
	)
	quiet(t,
		`a.sh curl -H "Authorization: Bearer $TOKEN" -u "$USER:$PASSWORD" -u admin:admin`,
		"a.md Authorization: Bearer YOUR_ACCESS_TOKEN_HERE\nAuthorization: Bearer <alnum:20>...\nA bearer authentication/authorization scheme",
		"a.md Authorization: Basic "+encode("Aladdin:open sesame")+"\nAuthorization: Basic "+encode("user:password"),
		"a.md Authorization: Bearer "+encode("such a token\n")+"\nAuthorization: Basic "+encode("s6BhdRkqt3:gX1fBat3bV"),
		"a.sh mysql -u root -p <alnum:16>\ndocker run -u 1000:1000 app",
	)
}

func TestPasswordsInCommands(t *testing.T) {
	check(t, authHeader, finding.Error,
		"a.sh redis-cli -h cache -a «<alnum:24>» ping",
		`a.sh echo -n "«<alnum:24>»" | helm registry login r.example.com --password-stdin`,
		"Dockerfile RUN echo 'root:«<alnum:16>»' | chpasswd",
		`a.ps1 $p = ConvertTo-SecureString -String "«<alnum:20>»" -AsPlainText -Force`,
	)
	quiet(t,
		`a.sh redis-cli -a "$PASSWORD" ping; redis-cli ping && ls -a <alnum:24>`,
		`a.sh echo "$TOKEN" | docker login --password-stdin; echo <alnum:24> && docker login --password-stdin`,
		`a.sh echo "$NAME:$PASSWORD" | chpasswd`,
		`a.ps1 ConvertTo-SecureString $env:PASSWORD -AsPlainText; ConvertTo-SecureString "<hex:64>"`,
	)
}

func TestCredentialFiles(t *testing.T) {
	check(t, credentialFile, finding.Error,
		".netrc machine a.example.com login ann password «abc»\nmachine b\n  login password\n  password\n  «password»\ndefault password \"«two words»\"",
		`home/.pgpass # comment`+"\n"+`db\:1:5432:*:app:«p\:w»`,
		".npmrc //packages.example.com/:_authToken=«letmein»\n_auth = «"+encode("admin:admin")+"»\nalways-auth=true",
		".pypirc [pypi]\nusername = ann\npassword = «correct horse»  # mine",
		".git-credentials https://ann:«password»¦@git.example.com",
		`.docker/config.json {"auths": {"r.example.com": {"auth": "«`+encode("ann:pw")+`»"}}, "credsStore": "desktop"}`,
		`ci/pull.json {"auths": {"r.example.com": {"auth": "«`+encode("ann:<alnum:20>")+`»"}}}`,
		".aws/credentials [default]\naws_session_token = «<base64:200>»\nregion = eu-west-1",
		".my.cnf [client]\npassword=«root»",
		"config/database.yml production:\n  password: «sunshine»\ntest:\n  password: <%= ENV['DB'] %>",
		`.vscode/sftp.json {"password": "«abc»", "privateKeyPath": "~/.ssh/id", "passphrase": null, "promptForPass": false}`,
		`recentservers.xml <Server><Pass encoding="base64">«c3Vu»</Pass></Server>`,
		`.idea/webServers.xml <fileTransfer host="a" password="«dff9dfdf»" />`,
		`NuGet.Config <add key="ClearTextPassword" value="«sunshine»" />`,
		".m2/settings.xml <server><password>«sunshine»</password></server>",
		"wp-config.php define( 'DB_PASSWORD', '«admin»' );\ndefine('AUTH_SALT', '«<alnum:30> |(<alnum:30>»');\ndefine('NONCE_KEY', 'put your unique phrase here');",
		"config.php $dbpasswd = '«pass123»';",
		".bashrc export MAIL_PASSWORD=«sunshine»\nexport PATH=$PWD:/bin\n# works without a password or key",
		".env DB_PASSWORD=«a;b&c»\nREDIS_PASSWORD=null\nCACHE_KEY=users\nPASSWORD_MIN_LENGTH=12",
		".msmtprc user ann\npassword «sunshine»\npasswordeval gpg -d a.gpg",
		".htpasswd ann:«$apr1$<alnum:8>$<alnum:22>»\nbob:«{SHA}<base64:27>=»\ncat:«<alnum:13>»\ndan:realm:«<hex:32>»",
		"etc/shadow root:!«$6$<alnum:16>$<alnum:86>»:19000:0:::\nbin:*:19000:0:::",
		"codecov.yml codecov:\n  token: «<hex:8>-<hex:4>-<hex:4>-<hex:4>-<hex:12>»",
		"config/master.key «<hex:32>»",
	)
	check(t, credentialFile, finding.Warning,
		"seed.sql INSERT INTO users VALUES (1, '«$2y$12$<alnum:53>»');",
		"users.txt ann:«$6$<alnum:16>$<alnum:86>»",
		"testdata/netrc machine a login b password «pass»",
	)
	quiet(t,
		".netrc machine a login ann password ${TOKEN}\nmachine b login anonymous password ann@example.com\n# machine c password old",
		".pgpass hostname:port:database:username:password",
		".npmrc //packages.example.com/:_authToken=${NODE_AUTH_TOKEN}",
		".pypirc password = <your token>\npassword =\nrepository = https://example.com",
		".env A_PASSWORD=CHANGE_ME\nB_TOKEN=your-token-here\nC_PASSWORD=$(pass show db)\n# D_PASSWORD=secret\nUSE_PASSWORD=12",
		".env.example DB_PASSWORD=sunshine",
		"wp-config.php define('DB_PASSWORD', getenv('DB_PASSWORD')); define('DB_PASSWORD', 'password_here');",
		"etc/passwd root:x:0:0:Administrator:/root:/bin/bash",
		"a.py hashed = '$2b$12$<alnum:53>'",
		"a.yaml password_hash: $2b$12$<alnum:53>",
	)
}

func TestKubernetesSecrets(t *testing.T) {
	weak := encode("sunshine")
	check(t, credentialFile, finding.Error,
		"a.yaml kind: Secret\nmetadata:\n  name: db\ndata:\n  username: "+encode("app")+"\n  password: «"+weak+"»\n---\nkind: ConfigMap\ndata:\n  password: abc",
		"a.yaml data:\n  session: \"«"+encode("<alnum:32>")+"»\"\nkind: Secret",
		"a.yaml items:\n- kind: ConfigMap\n  data:\n    token: abc\n- stringData:\n    token: «abc»\n  kind: Secret\n- stringData:\n    token: abc",
		"a.json {\n  \"kind\": \"Secret\",\n  \"data\": {\n    \"password\": \"«"+weak+"»\"\n  }\n}",
		`a.json {"kind":"Secret","metadata":{"name":"a","token":"abc"},"data":{"user":"`+encode("app")+`","password":"«`+weak+`»"}}`,
		`a.json [{"stringData":{"token":"«abc»"},"metadata":{},"kind":"Secret"},{"kind":"ConfigMap","data":{"token":"abc"}}]`,
		"a.yaml kind: Secret\nstringData: {user: app, password: «sunshine»}",
		"a.txt ```yaml\nkind: Secret\ndata:\n  password: «"+encode("<alnum:20>")+"»\n```",
	)
	quiet(t,
		"a.yaml kind: Secret\ndata:\n  password: {{ .Values.password | b64enc }}\n  token: "+encode("<your token>")+"\n  secret: \"\"",
		"a.yaml kind: Secret\nstringData:\n  password: changeme-use-sealed-secrets\n  host: db.example.com\n  secret: value",
		"a.yaml kind: SealedSecret\nspec:\n  encryptedData:\n    password: Ag<base64:700>",
		"a.yaml kind: SealedSecret\nspec:\n  encryptedData:\n    password: AQ<base64:370>\n    api_key: AQ<base64:370>",
		`a.json {"ref":{"kind":"Secret","name":"a"},"data":{"password":"abc"}}`,
		"a.yaml kind: SecretStore\nstringData:\n  password: abc",
		"a.md ```yaml\nkind: Secret\ndata:\n  password: "+encode("password-1234")+"\n```",
	)
}
