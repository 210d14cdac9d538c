package secret

import "strings"

// client says where a program's command line has a password, besides after --password.
type client struct {
	// options, parted by spaces, take a password.
	options string
	// separator is set when their value is a user's name, this, and the password.
	separator string
	// prompts is set when an option with a space after it makes the program ask for the password.
	prompts bool
	// runsCommand is set when the options after the password are another program's.
	runsCommand bool
	// verb lists words that the password follows, distance words later.
	verb     string
	distance int
	// oracle is set when an argument is user/password@service.
	oracle bool
	// bare is set when the password is the only argument that is not a switch, a drive, a share or an account.
	bare bool
}

// clientLiterals returns the starts of the names that clientNamed knows.
func clientLiterals() []string {
	return []string{
		"mysql", "mariadb", "mongo", "ldap", "sqlcmd", "invoke-sqlcmd", "osql ", "bcp ", "isql ", "tsql ", "sqlplus", "sqlldr", "expdp", "impdp", "rman ",
		"redis-cli", "valkey-cli", "keydb-cli", "cqlsh", "cypher-shell", "influx ", "clickhouse", "beeline", "vsql ", "hdbsql", "db2 ", "couchbase-cli",
		"rabbitmq", "mosquitto_", "etcdctl", "smbclient", "rpcclient", "kinit ", "dsconf", "sshpass", "plink", "pscp ", "psexec", "ipmitool", "lftp ",
		"wget ", "svn ", "twine ", "htpasswd ", "az sql ", "az vm ", "az postgres ", "az mysql ", "aws rds ", "aws redshift ", "aws docdb ", "gcloud sql ",
		"kubectl create ", "helm repo ", "mc alias ", "openstack ", "ossutil", "net use ", "vault login ", "cf auth ", "doctl ", "dsquery", "dsadd", "dsmod",
		"mssql-cli", "xfreerdp", "wlfreerdp", "net user ", "ldifde", "csvde", "sql -s ", "sqlcl ", "signtool", "ngrok ",
	}
}

func clientNamed(name string) (client, bool) {
	switch name {
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlcheck", "mysqlshow", "mysqlpump", "mysqlbinlog", "mysqlslap", "mysqlsh",
		"mariadb", "mariadb-dump", "mariadb-admin", "mariadb-import", "mariadb-check", "mariadb-backup":
		return client{options: "-p", prompts: true}, true
	case "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "mongostat", "mongotop", "mongofiles", "cqlsh", "cypher-shell",
		"beeline", "hdbsql", "couchbase-cli", "rabbitmqadmin", "psexec", "psexec64", "twine", "influx", "az", "dsquery":
		return client{options: "-p"}, true
	case "sshpass":
		return client{options: "-p", runsCommand: true}, true
	case "sqlcmd", "mssql-cli", "osql", "bcp", "isql", "tsql", "mosquitto_pub", "mosquitto_sub", "ipmitool":
		return client{options: "-P"}, true
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami", "ldapcompare", "ldapmodrdn", "dsconf", "vsql":
		return client{options: "-w"}, true
	case "ldappasswd":
		return client{options: "-w -s -a"}, true
	case "redis-cli", "valkey-cli", "keydb-cli":
		return client{options: "-a"}, true
	case "plink", "pscp":
		return client{options: "-pw"}, true
	case "ossutil", "ossutil64":
		return client{options: "-k --access-key-secret"}, true
	case "smbclient", "rpcclient":
		return client{options: "-U --user", separator: "%"}, true
	case "lftp":
		return client{options: "-u", separator: ","}, true
	case "etcdctl":
		return client{options: "--user", separator: ":"}, true
	case "sqlplus", "sqlldr", "expdp", "impdp", "rman", "sql", "sqlcl":
		return client{oracle: true}, true
	case "db2":
		return client{verb: "using USING", distance: 1}, true
	case "rabbitmqctl":
		return client{verb: "add_user change_password", distance: 2}, true
	case "htpasswd":
		return client{verb: "-b -bc -cb -bB -Bb -bcB -Bbc -cbB", distance: 3}, true
	case "dsadd", "dsmod":
		return client{options: "-p -pwd"}, true
	case "ldifde", "csvde":
		return client{verb: "-b", distance: 3}, true
	case "xfreerdp", "xfreerdp3", "wlfreerdp":
		return client{options: "/p:"}, true
	case "signtool":
		return client{options: "/p -p"}, true
	case "ngrok":
		return client{verb: "authtoken add-authtoken", distance: 1}, true
	case "doctl":
		return client{options: "-t --access-token"}, true
	case "vault":
		return client{verb: "login", distance: 1}, true
	case "cf":
		return client{verb: "auth", distance: 2}, true
	case "net":
		return client{bare: true}, true
	case "mc":
		return client{verb: "set", distance: 4}, true
	case "invoke-sqlcmd", "clickhouse", "clickhouse-client", "kinit", "wget", "svn", "aws", "gcloud", "kubectl", "helm", "openstack":
		return client{}, true
	}
	return client{}, false
}

// logsIn reports whether the word before "login" is a program, or its subcommand, that takes -p.
func logsIn(word string) bool {
	switch word {
	case "docker", "podman", "buildah", "skopeo", "nerdctl", "oras", "registry", "auth", "cosign", "az", "acr", "oc", "cf", "ibmcloud", "argocd":
		return true
	}
	return false
}

// isPasswordOption recognises --password, -Password, --admin-password and --pass.
func isPasswordOption(option string) bool {
	option = strings.ToLower(option)
	return strings.HasPrefix(option, "-") && (option == "--pass" || strings.HasSuffix(option, "-password") &&
		!strings.HasPrefix(option, "--no-") && !strings.HasPrefix(option, "--ask-") && !strings.HasPrefix(option, "--manage-"))
}
