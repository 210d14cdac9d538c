package secret

import (
	"encoding/base64"
	"testing"

	"github.com/pawl/pawl/internal/finding"
)

func TestPasswordBesideItsServer(t *testing.T) {
	const password, host = "«<alnum:20>»", "db.northwind-traders.io"
	check(t, generic, finding.Error,
		"app.properties db.url=jdbc:mysql://"+host+"/a\ndb.user=app\ndb.password="+password,
		"app.yml mail:\n  host: "+host+"\n  password: "+password,
		"a.js connect({host: '"+host+"', user: 'app', pass: '"+password+"'})",
		"a.py connect(host='"+host+"',\n        password='"+password+"')",
		"a.php new PDO('mysql:host="+host+";dbname=a', 'app', '"+password+"');",
		"a.php new mysqli('"+host+"', 'app', '"+password+"', 'shop');",
		"a.py EMAIL_HOST = '"+host+"'\nEMAIL_HOST_PASSWORD = '«qzvk "+"xjwp "+"hgfq "+"zmxb»'",
	)
	check(t, generic, finding.Warning,
		"app.yml SMTP_HOST: "+host+"\nDB_PASSWORD: "+password,
		"app.yml host: "+host+"\n\npassword: "+password,
		"app.yml a:\n  host: "+host+"\nb:\n  host: localhost\n  password: "+password,
		"app.yml # host: "+host+"\npassword: "+password,
		"app.yml smtp:\n  host: "+host+"\ndb:\n  password: "+password,
		"app.yml db:\n  password: "+password+"\nsmtp:\n  host: "+host,
		"app.ini [smtp]\nhost="+host+"\n[keystore]\npassword="+password,
		"app.yml image: mcr.microsoft.com/mssql/server\npassword: "+password,
		"app.yml url: https://ghost.org\npassword: "+password,
		"app.yml host: db # or "+host+"\npassword: "+password,
		"app.example.yml host: "+host+"\npassword: "+password,
		"a.js connect({host: this.config.app, pass: '"+password+"'})",
	)
	const login = "mongodb+srv://ann:«" + "Marigold123»@"
	check(t, urlCredentials, finding.Error, "a.js '"+login+"cluster0.k4tqz.mongodb.net/a'")
	check(t, urlCredentials, finding.Warning, "README.md "+login+"cluster0.k4tqz.mongodb.net/a", "a.js '"+login+"db.abcde.mongodb.net/a'")
}

func TestMorePlacesForSecrets(t *testing.T) {
	check(t, authHeader, finding.Error,
		"a.sh echo '«<alnum:20>»' | sudo -S make", "a.bat signtool sign /f a.pfx /p «<alnum:20>» a.exe", "a.sh ngrok config add-authtoken «<alnum:40>»",
		"a.sh echo <alnum:20> | sudo -s cat",
	)
	check(t, generic, finding.Warning,
		`web.config <machineKey validationKey="«<hex:64>»"/>`, `a.js new Wallet("«0x<hex:64>»", p)`, `a.js accounts: ["«0x<hex:64>»"]`, `a.js accounts: ["0x<hex:40>"]`,
	)
}

func TestLookalikesOfLeaks(t *testing.T) {
	openSSH := func(body string) string {
		return "-----BEGIN OPENSSH PRIVATE" + " KEY-----\n" + base64.StdEncoding.EncodeToString([]byte("openssh-key-v1\x00")) + body + "\n-----END OPENSSH PRIVATE" + " KEY-----"
	}
	check(t, privateKey, finding.Error, "help.js "+openSSH("<alnum:50>"), "help.js «"+openSSH("<alnum:300>")+"»")
	armour := func(body string) string {
		return "-----BEGIN PRIVATE" + " KEY-----\n" + body + "\n-----END PRIVATE" + " KEY-----"
	}
	check(t, privateKey, finding.Error, "a.js "+armour("MIIE<alnum:130>"), "a.js «"+armour("MIIE<alnum:900>")+"»", "a.js «"+armour("MIIBUQIBAQQg<alnum:90>")+"»")
	const id = "«AKIA" + "Q7ZK4XWJ3NVB6TYD»"
	check(t, providerToken, finding.Warning, `a.py {"credential": "`+id+`/20200225/eu-west-1/s3/aws4_request"}`)
	check(t, providerToken, finding.Error, `a.py {"credential": "`+id+`"}`)
	check(t, urlCredentials, finding.Warning, "a.py 'http://<hex:32>:«<hex:32>»@localhost:9000/2'")
	check(t, urlCredentials, finding.Warning, "a.py DSN = 'https://<hex:32>:«<hex:32>»@errors.northwind.io/2'")
	check(t, urlCredentials, finding.Error, "a.py 'https://<hex:32>:«<hex:32>»@api.northwind.io/1'")
	check(t, urlCredentials, finding.Error, "a.py 'https://<hex:32>:«<hex:32>»@api.northwind.io/v3'", "a.py 'redis://<hex:32>:«<hex:32>»@cache.northwind.io/2'")
	const key = "«AIza<alnum:35>»"
	check(t, providerToken, finding.Warning, "a.html map('"+key+"')\n<alnum:400> a_gemini_trial")
	check(t, providerToken, finding.Error, "a.html gemini('"+key+"')", "a.html k = '"+key+"'\n<alnum:400> model = 'gemini-pro'")
}
