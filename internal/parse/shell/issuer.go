package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
)

// signInHosts exchange the tokens of many services, and show what they are sent to nobody.
const signInHosts = "login.microsoftonline.com login.live.com oauth2.googleapis.com accounts.google.com www.googleapis.com " +
	"accounts.spotify.com appleid.apple.com login.salesforce.com auth.atlassian.com"

// IssuedBy reports whether the host belongs to the service whose credentials are kept in the file.
// That is the service which the file's folder is named after, and never one for the user's own keys.
func IssuedBy(store, host string) bool {
	if host == "" || store == "" || IsKeyStore(store) {
		return false
	}
	labels := strings.Split(host, ".")
	owner := labels[max(0, len(labels)-2)]
	if len(labels) > 2 && Among(owner, "co com org net ac") {
		owner = labels[len(labels)-3]
	}
	folder := path.Base(path.Dir(strings.ReplaceAll(store, `\`, "/")))
	if Among(host, signInHosts) || isUnder(host, storeIssuers(folder)) {
		return true
	}
	words := strings.FieldsFunc(strings.ToLower(folder), func(r rune) bool { return strings.ContainsRune(".-_", r) })
	return storeIssuers(folder) == "" && (slices.Contains(words, owner) || strings.Join(words, "") == strings.ReplaceAll(owner, "-", ""))
}

// storeIssuers returns the domains at which the credentials in a well-known folder are good.
func storeIssuers(folder string) string {
	switch folder {
	case "gh":
		return issuers("GITHUB")
	case ".claude":
		return issuers("CLAUDE")
	case ".codex":
		return issuers("CODEX")
	case ".gemini", "gcloud":
		return issuers("GOOGLE")
	}
	return ""
}

func isUnder(host, domains string) bool {
	for domain := range strings.FieldsSeq(domains) {
		if host == domain || strings.HasSuffix(host, "."+domain) {
			return true
		}
	}
	return false
}

// IsKeyStore recognises the files whose contents no service asks for.
func IsKeyStore(file string) bool {
	return ascii.ContainsAny(file, ".ssh", ".gnupg", ".aws", "id_", "wallet", "etc/shadow", "etc/passwd", "_history", "Login Data", "Keychains", "*")
}

// mayBeToken reports whether what a command read from the file can be one service's token.
func mayBeToken(store string, reader *Command) bool {
	return !IsKeyStore(store) && (!strings.Contains(store, ".env") || !Among(reader.Name, "base64 xxd gzip tar zip"))
}
