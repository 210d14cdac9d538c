package secret

import (
	"testing"

	"github.com/pawl/pawl/internal/finding"
)

func TestToolsLogins(t *testing.T) {
	login := encode("ann:sun")
	check(t, credentialFile, finding.Error,
		`ci/config.json {"auths": {"r.example.com": {"auth": "«`+login+`»"}}}`,
		".git-credentials https://ann:«sunshine»¦@gitserver",
		".htpasswd ann:«sunshine»\nbob:*\ncat:«$apr1$<alnum:8>$<alnum:22>»",
		"postfix/sasl_passwd [smtp.example.com]:587 ann:«sunshine»",
		"ppp/chap-secrets # client server secret\nann * \"«sun shine»\" *",
		`pgbouncer/userlist.txt "ann" "«sunshine»"`,
		`ipsec.secrets 192.0.2.1 : PSK "«sunshine»"`,
		`logins.json {"logins":[{"encryptedPassword":"«<base64:60>»"},{"encryptedPassword":"«<base64:60>»"}]}`,
		`kaggle.json {"username": "ann", "key": "«<hex:32>»"}`,
		".curlrc user = \"ann:«sunshine»\"\nuser-agent = \"a:b\"",
		".odbc.ini [orders]\nPWD=«sunshine»",
		".ldaprc BINDPW «sunshine»",
		".gitconfig [sendemail]\n  smtpPass = «hunter2»\n[credential]\n  helper = store\n[user]\n  signingkey = <hex:16>",
		`tomcat-users.xml <user username="admin" password="«sunshine»"/>`,
		`.mongorc.js db.auth("admin", "«sunshine»")`,
		"db/dump.sql INSERT INTO users VALUES (1, '«$2y$12$<alnum:53>»');",
	)
	check(t, authHeader, finding.Error,
		".bash_history mysql -u root -p«sunshine»\nmysql -u root -p app\ncurl -u ann:«sunshine» example.com\ncurl -u ann:$PW example.com",
	)
	check(t, credentialFile, finding.Warning, "cloud-init.yaml users:\n- passwd: «$6$rounds=4096$<alnum:12>$<alnum:86>»")
	quiet(t,
		`README.md {"auths": {"r.example.com": {"auth": "`+login+`"}}}`,
		".zshrc alias pass=gopass\nalias token='gh auth token'\nexport API_KEY=`cat key`",
		".bashrc mysql app && mkdir -p logs\ndocker login r.example.com && docker run -p 80:80 app",
		".env MAX_TOKEN=4096\nAPI_KEY=changeme\nURL=postgres://postgres:postgres@localhost/app",
	)
}

func TestLikelyCredentialFiles(t *testing.T) {
	check(t, credentialFile, finding.Error,
		"secrets.yml db_password: «hunter2»",
		`auth.json {"http-basic": {"r.example.com": {"username": "ann", "password": "«hunter2»"}}}`,
		"ci/settings.xml <servers><server><password>«admin»</password></server></servers>",
		"inventory/hosts web ansible_user=root ansible_ssh_pass=«hunter2»",
		".env.development API_SECRET=«<alnum:32>»\nDB_PASSWORD=postgres",
	)
	quiet(t,
		`locales/credentials.json {"password": "Passwort", "newPassword": "8 Zeichen"}`,
		"secrets.yaml kind: ExternalSecret\nspec:\n  secretKey: db2\n  password: prod/db2\n  existingSecret: db2",
		".env.development DB_PASSWORD=dev123",
		".env.dist DB_PASSWORD=hunter2",
		"example.env DB_PASSWORD=hunter2",
		"tests/secrets.yml db_password: hunter2",
	)
}

func TestKeysWithoutPEM(t *testing.T) {
	const label = " OpenVPN Static key V1-----"
	check(t, privateKey, finding.Error,
		"a.ovpn <tls-auth>\n«-----BEGIN"+label+"\n<hex:32>\n<hex:32>\n<hex:32>\n-----END"+label+"»\n</tls-auth>",
		"a.xml <RSAKeyValue><Modulus><base64:171>=</Modulus><D>«<base64:171>=»</D></RSAKeyValue>",
		"wg0.conf PrivateKey = «<base64:43>=»\nPublicKey = <base64:43>=",
	)
	quiet(t,
		"a.md -----BEGIN"+label+"\n...\n-----END"+label,
		"a.xml <RSAKeyValue><Modulus><base64:171>=</Modulus></RSAKeyValue><D><base64:171>=</D>",
	)
}

func TestTablesOfDigests(t *testing.T) {
	quiet(t, "Podfile.lock SPEC CHECKSUMS:\n  FirebaseAuth: <hex:40>\n  Kit: <hex:40>\n  OnePassword: <hex:40>")
	check(t, generic, finding.Warning, "a.yaml checksums:\n  auth: <hex:40>\nservice:\n  auth: «<hex:40>»")
}

func TestDisguisedPasswords(t *testing.T) {
	check(t, generic, finding.Warning, `a.py db_password = ¦"«S3cur3P@ssw0rd!9x»"`)
	quiet(t, `README.md password = ¦"S3cur3P@ssw0rd!9x"`, `a.py password = ¦"MyP@ssw0rd123!"`)
}

func TestWrappedRegistryAndAITokens(t *testing.T) {
	check(t, providerToken, finding.Error, "a.txt «"+encode("rubygems_<hex:48>")+"»", "a.txt «"+encode("pplx-<alnum:48>")+"»")
}
