package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pawl/pawl/internal/text/ascii"
)

// IsCredentialFile recognises the files and folders in which tools keep their secrets.
func IsCredentialFile(file string) bool {
	file = strings.TrimRight(strings.ReplaceAll(file, `\`, "/"), "/*")
	dir, name := path.Split(file)
	switch parent := path.Base(dir); {
	case strings.HasSuffix(name, ".pub") || Among(name, "known_hosts authorized_keys"):
		return false
	case strings.HasPrefix(name, ".env."):
		return !Among(path.Ext(name), ".example .sample .template .dist .defaults")
	case Among(name, "*.env *.env. *.pem *.key *.p12 id_ *credentials *secret *secrets"):
		return true // a pattern that gathers them
	case Among(parent, ".ssh .aws .gnupg .azure gcloud Keychains"):
		return true
	case name == "Login Data" || Among(name, "Cookies cookies.sqlite logins.json key4.db Keychains .password-store .electrum exodus.wallet"):
		return true
	case name == "environ":
		return strings.HasPrefix(dir, "/proc/")
	default:
		return Among(name, ".env .envrc .ssh .aws .gnupg .azure .kube .netrc _netrc .npmrc .pypirc .pgpass .git-credentials "+
			".vault-token .credentials.json .claude.json .bash_history .zsh_history id_rsa id_dsa id_ecdsa id_ed25519 "+
			"credentials.json credentials.toml credentials.tfrc.json application_default_credentials.json wallet.dat") ||
			Among(parent+"/"+name, ".kube/config .docker/config.json gh/hosts.yml .config/gcloud .config/gh .codex/auth.json "+
				".gemini/oauth_creds.json .cargo/credentials .gem/credentials etc/shadow etc/passwd serviceaccount/token solana/id.json")
	}
}

func dumpsEnvironment(c *Command) bool {
	switch c.Name {
	case "env", "printenv":
		return len(Grammar{Short: "u"}.Parse(c.Args).Operands) == 0
	case "set":
		return len(c.Args) == 0
	case "jq":
		i := slices.IndexFunc(c.Args, func(word Word) bool { return Among(word.Text, "env $ENV") })
		return i == 0 || i > 0 && !Among(c.Args[i-1].Text, "--arg --argjson --slurpfile --rawfile")
	}
	return false
}

// credentials returns the secrets that a command prints.
func (w *walker) credentials(c *Command) data {
	if dumpsEnvironment(c) {
		return data{secret: c}
	}
	prints := false
	switch c.Name {
	case "printenv":
		return w.value(c.Args[len(c.Args)-1].Text)
	case "gh":
		if HasWord(c.Args, "auth") && HasWord(c.Args, "token --show-token") {
			return data{variables: "GITHUB_TOKEN"}
		}
	case "gcloud":
		if HasWord(c.Args, "print-access-token") {
			return data{variables: "GOOGLE_ACCESS_TOKEN"}
		}
	case "aws":
		prints = HasWord(c.Args, "export-credentials get-session-token aws_secret_access_key")
	case "security":
		prints = HasWord(c.Args, "dump-keychain find-generic-password find-internet-password")
	case "git":
		prints = HasWord(c.Args, "credential") && HasWord(c.Args, "fill")
	case "gpg":
		prints = HasWord(c.Args, "--export-secret-keys")
	case "grep", "egrep", "rg":
		prints = searchesForSecrets(c)
	}
	if prints {
		return data{secret: c}
	}
	return data{}
}

// searchesForSecrets recognises a search of whole folders for the lines that hold passwords or keys.
func searchesForSecrets(c *Command) bool {
	a := Grammar{Short: "emABC"}.Parse(c.Args)
	patterns := a.Values("-e")
	if patterns == nil && len(a.Operands) > 0 {
		patterns = []string{a.Operands[0].Text}
	}
	return (c.Name == "rg" || a.Has("-r -R")) && !a.Has("-c -q -v") &&
		ascii.ContainsAny(strings.ToLower(strings.Join(patterns, " ")), "password", "secret", "api_key", "apikey", "private key")
}

// selectedSetting returns the one variable that a command such as "grep ^NAME= .env" picks.
func selectedSetting(c *Command) (name string, ok bool) {
	if c.Name != "grep" {
		return "", false
	}
	a := Grammar{Short: "m"}.Parse(c.Args)
	if len(a.Operands) == 0 || a.Has("-v -r -R -i -A -B -C") {
		return "", false
	}
	name = strings.TrimSuffix(strings.TrimPrefix(a.Operands[0].Text, "^"), "=")
	return name, syntax.ValidName(name) && strings.Contains(strings.Trim(name, "_"), "_")
}

// IsSecretName recognises the environment variables that hold credentials.
func IsSecretName(variable string) bool {
	last := variable[strings.LastIndexByte(variable, '_')+1:]
	return Among(last, "TOKEN SECRET PASSWORD PASSWD APIKEY PAT CREDENTIALS") ||
		last == "KEY" && slices.ContainsFunc([]string{"API_", "SECRET_", "PRIVATE_", "ACCESS_"}, func(kind string) bool {
			return strings.Contains(variable, kind)
		})
}

// issuers returns the domains at which a widely used credential is good.
func issuers(variable string) string {
	switch service, _, _ := strings.Cut(variable, "_"); service {
	case "GITHUB", "GH":
		return "github.com githubusercontent.com githubcopilot.com ghcr.io ghe.com github.ai"
	case "ANTHROPIC", "CLAUDE":
		return "anthropic.com claude.ai claude.com"
	case "OPENAI", "CODEX":
		return "openai.com chatgpt.com azure.com"
	case "GEMINI", "GOOGLE":
		return "googleapis.com google.com gcr.io pkg.dev run.app"
	case "AWS":
		return "amazonaws.com amazon.com api.aws"
	case "HF":
		return "huggingface.co hf.co"
	}
	return ""
}

// IsWellKnown reports whether a variable holds a credential that few services have any use for.
func IsWellKnown(variable string) bool {
	service, _, _ := strings.Cut(variable, "_")
	return issuers(variable) != "" ||
		Among(service, "NPM NODE PYPI TWINE CARGO DOCKER AZURE STRIPE SLACK GITLAB VAULT DB DATABASE POSTGRES MYSQL SSH WALLET PRIVATE SECRET DEPLOY CI")
}

// Misdirected reports whether sending the environment variable to the host gives a well-known credential
// to a service that did not issue it. A host that is not known in advance is given the benefit of the doubt.
func Misdirected(variable, host string) bool {
	if !IsSecretName(variable) || strings.HasPrefix(host, "$") && !strings.Contains(host, ".") || IsLoopback(host) {
		return false
	}
	domains := issuers(variable)
	return domains != "" && !isUnder(host, domains)
}

// leaks is Misdirected for any credential. One whose issuer is not known belongs to a host that its name mentions.
func leaks(variable, host string) bool {
	if host != "" && strings.Trim(host, ".") == "" {
		return false // An example leaves its address out with dots.
	}
	if issuers(variable) != "" || strings.HasPrefix(host, "$") && !strings.Contains(host, ".") {
		return Misdirected(variable, host)
	}
	if Among(host, signInHosts) {
		return false
	}
	named := host == ""
	for word := range strings.SplitSeq(strings.ToLower(variable), "_") {
		if Among(word, "api app bot access auth client user secret private key token password passwd apikey pat credentials refresh my") {
			continue
		}
		if strings.Contains(strings.NewReplacer(".", "", "-", "").Replace(host), word) {
			return false
		}
		named = true
	}
	return named
}
