package secret

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

const pw = "«Zq8<alnum:18>»"

func TestValuesInStructure(t *testing.T) {
	check(t, generic, finding.Warning,
		"a.yaml password:\n  "+pw+"\nuser: a",
		"a.yaml db:\n  - password:\n      "+pw,
		"a.yaml password: !!str "+pw, "a.yaml password: # note\n  "+pw, "a.yaml \"password\":\n  "+pw, "a.yaml password: |+\n  "+pw,
		"a.csv # export\nservice,token\nci,"+pw, "a.md | a | Passwords (live) |\n|-|-|\n| b | "+pw+" |",
		"a.yaml password: &a !!str '"+pw+"'",
		"a.yaml api_key:\n  value: "+pw,
		"a.yaml env:\n- value: "+pw+"\n  name: DB_PASSWORD\n- name: A",
		`a.json [{"value": "`+pw+`", "name": "DB_PASSWORD"}]`,
		`a.json [{"ParameterKey": "DBPassword", "ParameterValue": "`+pw+`"}]`,
		`a.config <add value="`+pw+`" key="SmtpPassword"/>`,
		`a.json {"adminPassword": {"type": "securestring", "defaultValue": "`+pw+`"}}`,
		"a.toml password = \"\"\"\n"+pw+"\"\"\"",
		"a.toml password = '''\n  "+pw+"\n'''",
		"a.csv id;note;Password\n1;\"a;\nb\";"+pw+"\n2;;\""+pw+"\"",
		"a.csv Logins of March\n\nAccount,,\nid,user,password\n1,ann,"+pw, "a.csv user,password\rann,"+pw,
		"a.tsv name\tAPI key\nci\t"+pw,
		"a.csv setting,value\ndb_password,"+pw,
		"a.md | Host | **Password** |\n| --- | :-: |\n| a \\| b | `"+pw+"` |\n| c | ask Ann |",
		"a.md Host | Password\n--- | ---\na | "+pw, "a.md Host | **Password**\n--- | ---\na | "+pw,
		"a.md | Item | Value |\n|--|--|\n| Client secret | "+pw+" |",
	)
	check(t, credentialFile, finding.Error,
		"a.yaml kind: Secret\ndata:\n  password:\n    «"+encode("<alnum:21>")+"»",
		"a.yaml kind: Secret\ndata:\n  password: !!binary «"+encode("<alnum:21>")+"»",
		"a.tfstate {\"outputs\": {\"db_password\": {\n\"value\": \"«harbour7»\",\n\"type\": \"string\"}}}",
		`a.tfstate {"outputs": {"a": {"value": "eu", "type": "string"}, "b": {"value": "`+pw+`", "type": "string", "sensitive": true}}}`,
		`a.tfstate {"attributes": {"tags": {}, "type": "SecureString", "value": "`+pw+`", "version": 1}}`,
		`state.json [{"type":"random_password","instances":[{"attributes":{"result":"`+pw+`"}}]},{"mode":"managed","result":"<alnum:20>"}]`,
		"a.csv name,url,username,password\nmail,https://mail.acme.io,ann,«harbour lantern»\nshop,https://shop.acme.io,ann,",
		".github/workflows/a.yml container:\n  credentials:\n    username: a\n    password: «lantern»",
		".github/workflows/a.yml container:\n  credentials: {username: a, password: «lantern»}",
		".github/workflows/a.yml steps:\n  - uses: docker/login-action@v3\n    with:\n      password: «lantern»",
	)
	quiet(t,
		"a.yaml password:\n  secretKeyRef:\n    name: <alnum:20>",
		"a.yaml password:\n<alnum:20>",
		"a.yaml env:\n- name: BUILD\n  value: <alnum:20>\n- name: DB_PASSWORD",
		`a.json [{"value": "<alnum:20>"}, {"name": "DB_PASSWORD"}]`,
		`a.json {"password": {"type": "string"}, "value": "<alnum:20>"}`,
		"a.csv id,password_hash,token,price\n<alnum:20>,<hex:40>,<alnum:40>,1",
		"a.md | Name | Default |\n|--|--|\n| `password` | The account's password |\n| build | <alnum:20> |",
		".github/workflows/a.yml container:\n  credentials:\n    password: ${{ secrets.A }}\n  env:\n    password: postgres",
	)
}

func TestEnvironmentFileNames(t *testing.T) {
	for _, name := range []string{".env-prod", ".env_old", ".env2", ".flaskenv", ".Renviron", "env.production", ".env.docker", "api.env", ".env.prod.2024"} {
		check(t, credentialFile, finding.Error, name+" DB_PASSWORD=«hunter22»")
	}
	for _, name := range []string{".env-example", ".env_sample", ".environment", "env.py", "env.yaml", "env.d.ts"} {
		quiet(t, name+" DB_PASSWORD=hunter22")
	}
}

func TestPassphraseIsCoveredWhole(t *testing.T) {
	check(t, nil, 0,
		".env DB_PASSWORD=«correct horse battery staple» # mine",
		"a.yaml password: «<alnum:16> and more words»",
		"a.properties db.password=«<alnum:16> and more»",
		"a.yaml kind: Secret\nstringData:\n  password: «harbour lantern staple»",
		"a.sh DB_PASSWORD=«<alnum:16>» ./migrate",
		"a.yaml run: |\n  DB_PASSWORD=«<alnum:16>» ./migrate",
	)
}

func TestEscapes(t *testing.T) {
	check(t, nil, finding.Error,
		"a.log as <U+001B>[1;33m«AKIA<upper32:16>»<U+001B>[0m",
		"a.log as <U+001B>[m<U+001B>(B«AKIA<upper32:16>»", "a.log as <U+001B>[38:5:3m«AKIA<upper32:16>»", "a.log as #033[32m«AKIA<upper32:16>»",
		"a.log as [1;32m«AKIA<upper32:16>»[0m", "a.log as ESC[32m«AKIA<upper32:16>»", "a.log as <U+241B>[32m«AKIA<upper32:16>»", "a.log ?as=%1B%5B32m«AKIA<upper32:16>»",
		`a.json "\u001b[36m«gsk_<alnum:52>»\u001b[0m"`,
		`a.sh printf '\033[1m«sk_live_<alnum:24>»\033[m'`,
		`a.json "«https:\/\/hooks.slack.com\/services\/T<upper32:10>\/B<upper32:10>\/<alnum:24>»"`,
		`a.json {"aws_secret_access_key":"«<alnum:20>\/<alnum:19>»"}`,
		"a.log /import?from=postgres%3A%2F%2Freports%3A"+pw+"%40db.acme.io%2Fshop",
		"a.log /a?b=redis%253A%252F%252Fu%253A"+pw+"%2540db.acme.io",
		"a.log /a?h=Bearer%20«<alnum:40>»&k=«glpat%2D<alnum:20>»",
		`a.json "a\u003d«sk_live_<alnum:24>»\u0026b"`,
	)
	check(t, nil, finding.Error, "a.sh mysql -p«Xk29<U+200B>fjQ8zy»", "a.txt «sk_live_<alnum:8><U+E0041><U+00AD><alnum:16>»")
	check(t, generic, finding.Warning, "a.ini db_password<U+00A0>= "+pw, `a.py password = "«kT9x<U+200B>Qw2Lp7»"`, "a.log password: <U+001B>[32m"+pw+"<U+001B>[0m", "a.log /a?next=%2Fb%3Fapi_key%3D"+pw+"%26c")
	quiet(t,
		"a.log /a?b=postgres%3A%2F%2Fuser%3A%24%7BPASSWORD%7D%40db",
		`a.go fmt.Printf("%2d%20s%3d", a, b, c) // \e[`,
		"a.txt http://%3D%5B%5D%3A%3B%22~%7C%3F%23%40%5E%2F$%25*@host/",
	)
}

func TestSQL(t *testing.T) {
	check(t, authHeader, finding.Error,
		"a.sql ALTER USER 'a'@'%' IDENTIFIED WITH caching_sha2_password BY '"+pw+"';",
		"a.sql create user a\n  identified via ed25519 using password('"+pw+"');",
		"a.sql CREATE USER a IDENTIFIED BY "+pw+";",
		"a.sql CREATE LOGIN a WITH PASSWORD = N'"+pw+"', CHECK_POLICY = ON;",
		"a.sql ALTER ROLE a\n  WITH LOGIN ENCRYPTED PASSWORD '«<alnum:10>''<alnum:10>»';",
		"a.sql SET PASSWORD FOR 'a'@'b' = '"+pw+"';",
		"a.sql EXEC sp_addlogin 'a', '"+pw+"';", "a.sql CREATE ROLE a PASSWORD $$"+pw+"$$;",
		"a.sql SET PASSWORD = PASSWORD('"+pw+"');",
		"a.sql CHANGE MASTER TO MASTER_USER='a', MASTER_PASSWORD='"+pw+"';",
		"a.sql CREATE MASTER KEY ENCRYPTION BY PASSWORD = '"+pw+"';",
		"a.sql EXEC('CREATE LOGIN a WITH PASSWORD = ''"+pw+"''');",
		`a.js db.query('CREATE USER a PASSWORD \'`+pw+`\'')`,
	)
	check(t, authHeader, finding.Warning, "a.sql CREATE ROLE a PASSWORD '«md5<hex:32>»';")
	check(t, generic, finding.Warning, "a.py # create user first\npassword = '"+pw+"'")
	quiet(t,
		"a.sql CREATE USER a PASSWORD :'pw'; CREATE LOGIN b WITH PASSWORD = N'$(Pw)'; CREATE USER c PASSWORD 'postgres';",
		"redis.conf # Every class is identified by a letter. It needs no password: it is open.",
		"a.md The commit is identified by <hex:40>.",
	)
}

func TestConnectCalls(t *testing.T) {
	check(t, generic, finding.Warning,
		`a.py pymysql.connect(env("H", "a,b"), "loader", "`+pw+`", "stock")`,
		"a.php mysqli_connect(\n  $host,\n  $c['user'],\n  '"+pw+"',\n  'stock'\n);",
		`a.php new PDO($dsn, 'a', '`+pw+`', [PDO::ATTR_PERSISTENT => true]);`,
		`a.pl DBI->connect($dsn, "a", "`+pw+`", { RaiseError => 1 });`,
		`a.py ssh.connect(host, 22, "a", "`+pw+`")`,
		`a.c PQsetdbLogin(host, "5432", NULL, NULL, "stock", "a", "`+pw+`");`,
		`a.go smtp.PlainAuth("", user, "`+pw+`", host)`,
	)
	check(t, generic, finding.Error,
		`a.py cx_Oracle.connect("loader", "`+pw+`", "db1.eu.acme.io:1521/PROD")`,
		`a.php new mysqli('db.acme.io', 'site', '«harbourlantern7»', 'stock');`,
	)
	check(t, authHeader, finding.Error, `a.py cx_Oracle.connect("loader/`+pw+`@db.acme.io/PROD")`)
	quiet(t,
		`a.py connect("rooms/<alnum:20>"); connect("./run/<alnum:20>@1"); connect("wss://a.acme.io/<alnum:20>@trade"); connect("ws/btcusdt@trade")`,
		`a.py pymysql.connect("localhost", "root", "root", "stock2024"); connect("<alnum:20>"); c.connect(a, "ec2-3-91-7-20.eu1.compute.acme.io")`,
		`a.js client.connect(url, "<hex:8>-<hex:4>-<hex:4>-<hex:4>-<hex:12>")`,
	)
}

func TestCurlOptions(t *testing.T) {
	check(t, authHeader, finding.Error,
		"a.php curl_setopt($h, CURLOPT_USERPWD, 'feeder:"+pw+"');",
		`a.php [CURLOPT_PROXYUSERPWD => "a:`+pw+`"]`,
		"a.c curl_easy_setopt(h, CURLOPT_XOAUTH2_BEARER,\n  \""+pw+"\");",
		`a.c curl_easy_setopt(h, CURLOPT_KEYPASSWD, "`+pw+`");`,
		`a.py c.setopt(c.USERPWD, "a:`+pw+`")`,
	)
	quiet(t, `a.php curl_setopt($h, CURLOPT_USERPWD, "$user:$pass"); $o[CURLOPT_USERPWD] = "$value[0]:$value[1]"; $o[CURLOPT_USERPWD] = "$c->user:$c->pass1"; curl_setopt($h, CURLOPT_USERPWD, 'user:password'); curl_setopt($h, CURLOPT_USERPWD, 'api:' . $key);`)
}

func TestBracedPasswords(t *testing.T) {
	check(t, urlCredentials, finding.Error,
		`a.cs "Driver={ODBC Driver 18};Server=db.acme.io;Pwd={«r7;<alnum:16>»};"`,
		`a.cs "DSN=orders;PWD={«<alnum:8>}};<alnum:8>»}"`,
		"a.properties url=jdbc:sqlserver://db.acme.io;user=a;password={"+pw+"};encrypt=true",
		"a.ini PWD={«a b;<alnum:20>»}",
		`a.py f"SERVER={host};PWD={{«r7;<alnum:16>»}}"`,
	)
	quiet(t, `a.py f"Server=db.acme.io;Pwd={password};", f"Server=db.acme.io;Pwd={cfg.pw2}", "Server=db.acme.io;Pwd={0}", f"Server=db.acme.io;Pwd={{{pw}}}"`)
}

func TestClients(t *testing.T) {
	for _, command := range []string{
		"sqlplus -s billing/PW@db.acme.io:1521/PROD @close.sql", "expdp userid=system/PW directory=d", `sqlplus 'a/"PW"@db'`, "connect billing/PW@prod",
		"sqlcmd -S db -U a -P PW -i a.sql", `"C:\bin\SQLCMD.EXE" -P"PW"`, "bcp t out t.dat -U a -P PW", "Invoke-Sqlcmd -Username a `\n  -Password 'PW'",
		"/usr/bin/mysqladmin -uroot -pPW ping", "mariadb-dump \\\n  -u a \\\n  --password=PW", "mongosh --host db -u a -p PW", "mongodump --password PW",
		"cqlsh db -u a -p PW", "clickhouse-client --password PW", "redis-cli --pass PW", "db2 connect to d user a using PW", "PGPASSWORD=PW psql",
		`ldapsearch -x -D "cn=a b,dc=c" -w PW -b dc=c`, "smbclient //s/d -U 'a%PW'", "lftp -u a,PW s", "rabbitmqctl add_user a PW", "htpasswd -b f a PW",
		"az login --service-principal -u a -p PW", "az sql server create --admin-password PW", "oc login -u a -p PW", "helm registry login r -u a -p PW",
		"aws rds create-db-instance --master-user-password PW", "mc alias set s3 https://s a PW", "sshpass -p PW ssh -p 2222 s", "ipmitool -U a -P PW",
		`net use Z: \\s\d /user:a PW`, "cf auth a PW", "curl -su a:PW s", "docker exec mysql mysql -pPW",
		"net user ann PW /add", "ldifde -i -f a.ldf -b ann CORP PW", "xfreerdp /u:a /p:PW /v:s", "mssql-cli -U a -P PW", "sql -S a/PW@db",
		`run(["mongodump", "-u", user, "-p", "PW"])`,
	} {
		check(t, authHeader, finding.Error, "a.sh "+strings.Replace(command, "PW", pw, 1))
	}
	check(t, authHeader, finding.Error, "a.sh sqlcmd -S db.acme.io -U a -P «harbour77»")
	quiet(t,
		`a.sh sqlcmd -P "$PW" -i <alnum:20>; mysql -p <alnum:20>; sqlplus / as sysdba @<alnum:20>; sqlplus scott/tiger@orcl; ldapsearch -W -b <alnum:20>`,
		"a.sh mongosh -p && echo -p <alnum:20>\nsqlcmd -p <alnum:20>\nmongosh --eval 'a -p <alnum:20>'",
		".bash_history net user ann7smith /delete\nnet user ann * /add\nmysql -s stock/dump1\nnet users ann7smith",
		"a.md The net user growth was 20%, and the net use case2 is gone.",
		".bash_history docker run --name mongo -p 27017:27017 mongo",
	)
}

func TestPublicKeysStayQuiet(t *testing.T) {
	quiet(t,
		`a.js ({licenseKey: "NRJS-<hex:19>", apiKey: "phc_<alnum:43>", clientKey: "dvc_client_<alnum:24>", appToken: "AA<hex:40>-NRMA"})`,
		`a.js ({apiKey: "rzp_live_<alnum:14>", secret_name: "key-<alnum:8>"})`,
	)
}

func TestPlainPasswords(t *testing.T) {
	check(t, nil, finding.Warning,
		`a.gradle password = "«cack¦le!»"`, `a.json {"dbPassword": "«dka¦jco1»"}`, "a.sql CREATE USER a PASS¦WORD '«Harbour77»';", `a.toml weather_api = "`+pw+`"`,
	)
	quiet(t,
		`a_test.go pass¦word = "dkajco1"`, `a.json {"password": "Passwort!", "newPassword": "Try again!", "oldPassword": "form.label2"}`,
		`a.js pass = "render2d"; api = "v2/<alnum:24>"; api = "<hex:40>"`,
	)
}

func TestBareKeys(t *testing.T) {
	body := strings.Split(scantest.Expand("<pem>"), "\n")[1]
	check(t, privateKey, finding.Error, `A.java String k = "«`+body+`»";`, "a.xml <data>\n  «"+body[:32]+"\n  "+body[32:]+"»\n</data>")
	quiet(t, "a.txt "+body[:40]+"...", "a.txt "+body[:40]+" and more")
}
