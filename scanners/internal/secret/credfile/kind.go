// Package credfile knows the files that exist to hold credentials, and reads those of their formats that
// are not made of assignments. It imports only scan, value and ascii.
package credfile

import (
	"path"
	"slices"
	"strings"
)

// Kind is a kind of credential file. The zero value is any other file.
type Kind struct {
	// Label completes "a password in ...".
	Label string
	// Find returns the secrets that stand in the text without a name. It may be nil.
	Find func(text string) []Secret
	// Directives is set when settings are written "name value".
	Directives bool
	// Shell is set when the file holds shell commands.
	Shell bool
	// Likely is set, and Label is not, when the name suggests credentials but is also given to other files.
	Likely bool
}

// Application is the label of the files in which Rails and Streamlit keep secrets.
const Application = "an application's credentials"

// Of returns the kind of the file at the path. A template, such as .env.example, is of no kind.
func Of(filePath string) Kind {
	dir, name := path.Split(strings.ToLower(filePath))
	for _, backup := range [...]string{"~", ".bak", ".backup", ".old", ".orig", ".save"} {
		name = strings.TrimSuffix(name, backup)
	}
	if kind := byName(name); kind.Label != "" {
		return kind
	}
	if kind := environmentFile(name); kind.Label != "" || kind.Likely {
		return kind
	}
	dir = strings.TrimSuffix(dir, "/")
	dir = strings.TrimPrefix(dir[strings.LastIndexByte(dir, '/')+1:], ".")
	if kind := byFolder(dir, name); kind.Label != "" {
		return kind
	}
	if kind := byAffix(name); kind.Label != "" {
		return kind
	}
	return Kind{Likely: suggestsCredentials(dir, name)}
}

// Confirm returns the kind of a likely file whose text shows which tool it belongs to.
func (k Kind) Confirm(text string) Kind {
	if k.Likely && (strings.Contains(text, "<servers>") || strings.Contains(text, `"http-basic"`)) {
		return Kind{Label: "a package manager's configuration"}
	}
	return k
}

func byName(name string) Kind {
	switch strings.TrimPrefix(name, ".") {
	case "netrc", "_netrc", "authinfo":
		return Kind{Label: "a netrc file", Find: netrc}
	case "pgpass", "pgpass.conf":
		return Kind{Label: "a PostgreSQL password file", Find: pgpass}
	case "htpasswd":
		return Kind{Label: "a password file", Find: htpasswd}
	case "rsyncd.secrets", "sasl_passwd", "passwd.client":
		return Kind{Label: "a password file", Find: logins}
	case "chap-secrets", "pap-secrets":
		return Kind{Label: "a password file", Find: column(3)}
	case "ipsec.secrets":
		return Kind{Label: "a password file", Find: quotedAfter("PSK")}
	case "logins.json":
		return Kind{Label: "a browser's saved logins", Find: quotedAfter(`"encryptedPassword"`)}
	case "kaggle.json":
		return Kind{Label: "a cloud tool's credentials", Find: quotedAfter(`"key"`)}
	case "curlrc", "_curlrc":
		return Kind{Label: "a tool's configuration", Find: curlrc}
	case "htdigest", "shadow", "shadow-", "gshadow", "passwd", "master.passwd", "proftpdpasswd", "ftpd.passwd", "pureftpd.passwd", "smbpasswd":
		return Kind{Label: "a password file", Find: passwordHashes}
	case "vault-token", "vault_pass", "vault-pass", "vault_pass.txt", "vault_password", "vault-password", "vault_password.txt", "master.key",
		"erlang.cookie", "passwd-s3fs":
		return Kind{Label: "a key file", Find: soleValue}
	case "git-credentials":
		return Kind{Label: "git's credential store"}
	case "npmrc", "yarnrc.yml", "pypirc", "pip.conf", "pip.ini", "nuget.config", "auth.toml", "bunfig.toml", "gemrc", "condarc", "gradle.properties",
		"settings-security.xml":
		return Kind{Label: "a package manager's configuration"}
	case "dockercfg", "dockerconfigjson":
		return Kind{Label: "Docker's configuration"}
	case "credentials", "credentials.toml", "credentials.ini", "s3cfg", "boto", "tugboat", "rclone.conf", "kubeconfig", "terraformrc", "terraform.rc",
		"credentials.tfrc.json", "clouds.yaml", "databrickscfg", "heroku.json", "application_default_credentials.json", "accesstokens.json", "hub",
		"sentryclirc", "codecov.yml", "service_principal_entries.json":
		return Kind{Label: "a cloud tool's credentials"}
	case "my.cnf", "mylogin.cnf", "debian.cnf", "pg_service.conf", "robomongo.json", "dbeaver-data-sources.xml", "data-sources.json", "datasources.xml",
		"datasources.local.xml", "mongorc.js", "mongoshrc.js", "mongoid.yml", "odbc.ini", "cqlshrc", "tomcat-users.xml":
		return Kind{Label: "a database's configuration"}
	case "sftp-config.json", "sftp.json", "ftp-sync.json", "ftpconfig", "ftppass", "remote-sync.json", "deployment-config.json", "filezilla.xml",
		"recentservers.xml", "sitemanager.xml", "webservers.xml", "winscp.ini", "ventrilo_srv.ini", "smbcredentials", "keystore.properties",
		"key.properties", "smbcred", "smbcreds", "knife.rb", "sentry.properties":
		return Kind{Label: "a deployment tool's configuration"}
	case "msmtprc", "esmtprc", "fetchmailrc", "mbsyncrc", "offlineimaprc", "muttrc", "ssmtp.conf", "yarnrc", "redis.conf", "ldaprc":
		return Kind{Label: "a tool's configuration", Directives: true}
	case "hgrc", "wgetrc", "wpa_supplicant.conf":
		return Kind{Label: "a tool's configuration"}
	case "wp-config.php":
		return Kind{Label: "WordPress's configuration"}
	case "config.php", "config.inc.php", "configuration.php", "localsettings.php", "settings.local.php":
		return Kind{Label: "a PHP site's configuration"}
	case "bashrc", "bash_profile", "bash_login", "bash_aliases", "zshrc", "zshenv", "zprofile", "kshrc", "cshrc", "tcshrc", "config.fish",
		"microsoft.powershell_profile.ps1", "bash_history", "zsh_history", "zlogin", "openrc", "openrc.sh", "admin-openrc.sh":
		return Kind{Label: "a shell profile", Shell: true}
	case "mysql_history", "psql_history":
		return Kind{Label: "a database client's history"}
	}
	if name == ".profile" || name == ".envrc" {
		return Kind{Label: "a shell profile", Shell: true}
	}
	return Kind{}
}

func byFolder(folder, name string) Kind {
	switch folder {
	case "davfs2":
		if name == "secrets" {
			return Kind{Label: "a password file", Find: column(3)}
		}
	case "pgbouncer":
		if name == "userlist.txt" {
			return Kind{Label: "a password file", Find: column(2)}
		}
	case "dbt":
		return when(name == "profiles.yml", "a database's configuration")
	case "snowsql", "snowflake":
		return when(name == "config" || name == "connections.toml", "a database's configuration")
	case "doctl", "mc":
		return when(name == "config.yaml" || name == "config.json", "a cloud tool's credentials")
	case "helm":
		return when(name == "repositories.yaml", "a package manager's configuration")
	case "docker":
		return when(name == "config.json", "Docker's configuration")
	case "aws", "kube", "oci":
		return when(name == "config", "a cloud tool's credentials")
	case "gh":
		return when(name == "hosts.yml", "a cloud tool's credentials")
	case "m2", "mvn":
		return when(name == "settings.xml", "a package manager's configuration")
	case "bundle", "composer":
		return when(name == "config" || name == "auth.json", "a package manager's configuration")
	case "config":
		return when(name == "database.yml" || name == "secrets.yml", Application)
	case "streamlit":
		return when(name == "secrets.toml", Application)
	case "credentials":
		if strings.HasSuffix(name, ".key") {
			return Kind{Label: "a key file", Find: soleValue}
		}
	}
	return Kind{}
}

func byAffix(name string) Kind {
	switch path.Ext(name) {
	case ".htpasswd":
		return byName("htpasswd")
	case ".kubeconfig":
		return byName("kubeconfig")
	case ".tfstate":
		return Kind{Label: "Terraform's state"}
	case ".tfvars":
		return when(name == "terraform.tfvars" || strings.HasPrefix(name, "secret") || strings.HasPrefix(name, "prod"), "Terraform's variables")
	case ".nmconnection":
		return Kind{Label: "a tool's configuration"}
	case ".publishsettings", ".pubxml":
		return Kind{Label: "a deployment tool's configuration"}
	}
	return Kind{}
}

// suggestsCredentials accepts names that translations, templates and manifests can have too.
func suggestsCredentials(folder, name string) bool {
	ext := path.Ext(name)
	stem := strings.TrimPrefix(strings.TrimSuffix(name, ext), ".")
	if stem == "secrets" || stem == "secret" || stem == "credentials" || stem == "creds" || stem == "passwords" || strings.HasPrefix(stem, "client_secret") {
		return slices.Contains([]string{".json", ".yml", ".yaml", ".ini", ".cfg", ".conf", ".toml", ".properties", ".txt", ".xml"}, ext)
	}
	switch name {
	case ".gitconfig", "gitconfig", "auth.json", "settings.xml", "settings.php", "env.php", "local_settings.py", "hosts", "hosts.ini", "inventory", "inventory.ini", "inventory.yml":
		return true
	}
	return folder == "group_vars" || folder == "host_vars"
}

func isTemplate(word string) bool {
	return slices.ContainsFunc([]string{"example", "sample", "template", "tmpl", "tpl", "dist", "default", "schema"},
		func(mark string) bool { return strings.Contains(word, mark) })
}

func when(matches bool, label string) Kind {
	if matches {
		return Kind{Label: label}
	}
	return Kind{}
}
