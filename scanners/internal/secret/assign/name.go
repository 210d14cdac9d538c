package assign

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// Meaning is what a name says about its value. A greater meaning is surer of a secret.
type Meaning uint8

// The meanings of a name.
const (
	// Plain names say nothing of secrets.
	Plain Meaning = iota
	// Public names hold an identifier, a digest, a place or a public key.
	Public
	// Hint names may hold a secret, as "mapsKey" and "token_for_ci" may.
	Hint
	// Token names hold a token, which is not always a credential.
	Token
	// Secret names hold a credential that a machine made.
	Secret
	// Password names hold a credential that a person may have chosen.
	Password
)

// Literals returns strings of which every name above Public holds one.
func Literals() []string {
	return []string{"key", "secret", "token", "pass", "pwd", "_pw", "bindpw", "auth", "cred", "salt", "psk"}
}

// MeaningOf judges a name by its words, of which the last counts most.
func MeaningOf(name string) Meaning {
	var buffer [12]string
	words := appendWords(buffer[:0], name)
	for len(words) > 1 && isSuffix(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	for i, word := range slices.Backward(words) {
		if isPublic(word) {
			return Public
		}
		meaning := meaningOfWord(word, words[:i])
		if meaning == Plain {
			continue
		}
		if i < len(words)-1 {
			return min(meaning, Hint)
		}
		return meaning
	}
	return Plain
}

func appendWords(words []string, name string) []string {
	lower := strings.ToLower(name)
	for i := 0; i < len(name) && len(lower) == len(name); i++ {
		if ascii.IsLetter(name[i]) {
			end := value.WordEnd(name, i)
			words, i = append(words, lower[i:end]), end-1
		}
	}
	return words
}

func meaningOfWord(word string, before []string) Meaning {
	qualifier := ""
	if len(before) > 0 {
		qualifier = before[len(before)-1]
	}
	ends := func(suffix string) bool {
		stem, ok := strings.CutSuffix(word, suffix)
		if ok && stem != "" {
			qualifier = stem
		}
		return ok
	}
	switch {
	case ends("password"), ends("passwd"), ends("passphrase"), ends("passcode"):
		return unless(qualifier == "hashed" || qualifier == "encrypted" || qualifier == "ask", Password)
	case word == "pwd", word == "pw" && qualifier != "", word == "bindpw", word == "pass", ends("pass") && takesPass(qualifier), ends("pwd") && takesPass(qualifier):
		// WebRTC makes up an ice-pwd for each call.
		return unless(qualifier == "ask" || qualifier == "ice", Password)
	case ends("secret"), word == "psk":
		return unless(qualifier == "existing" || qualifier == "pull" || qualifier == "tls", Secret)
	case ends("token"):
		if isSecretQualifier(qualifier) {
			return Secret
		}
		return unless(isPublicQualifier(qualifier) || qualifier == "key", Token)
	case ends("key"):
		if slices.ContainsFunc(before, isPublicWord) || isPublicQualifier(qualifier) {
			return Public
		}
		if isSecretQualifier(qualifier) {
			return Secret
		}
		if word == "key" { // and not "monkey"
			return Hint
		}
	case word == "auth", word == "authorization", word == "credential", word == "credentials", word == "creds":
		return Token
	case word == "salt":
		return Hint
	}
	return Plain
}

func unless(public bool, meaning Meaning) Meaning {
	if public {
		return Public
	}
	return meaning
}

// isSuffix reports whether a word at the end of a name leaves its meaning as it was.
func isSuffix(word string) bool {
	switch word {
	case "value", "val", "base", "b", "v", "hex", "str", "string", "plain", "plaintext", "raw", "prod", "production", "live", "dev",
		"staging", "old", "new", "primary", "secondary":
		return true
	}
	return false
}

func takesPass(stem string) bool {
	switch stem {
	case "db", "require", "store", "key", "ssh", "smtp", "mail", "ftp", "admin", "root", "user", "mysql", "pg", "bind", "auth":
		return true
	}
	return false
}

func isSecretQualifier(word string) bool {
	switch word {
	case "api", "secret", "private", "priv", "access", "auth", "oauth", "signing", "sign", "encryption", "encrypt", "master", "app", "application",
		"client", "account", "shared", "preshared", "subscription", "license", "licence", "hmac", "jwt", "admin", "service", "deploy", "consumer",
		"refresh", "bearer", "bot", "webhook", "security", "fernet", "storage", "validation", "decryption":
		return true
	}
	return false
}

func isPublicWord(word string) bool {
	return word == "public" || word == "pub" || word == "publishable"
}

func isPublicQualifier(word string) bool {
	switch word {
	case "site", "cache", "idempotency", "partition", "sort", "foreign", "row", "object", "routing", "dedup", "lookup", "index", "host", "gpg", "pgp",
		"apt", "verify", "verification", "anon", "search", "instrumentation", "translation", "project", "page", "next", "continuation", "pagination",
		"sync", "cursor", "csrf", "xsrf", "cancel", "cancellation", "resume", "authenticity", "file", "config", "data", "icon", "variable", "player", "socket":
		return true
	}
	return isPublicWord(word)
}

// isPublic reports whether a name that ends in the word holds something about a secret, and not the secret.
func isPublic(word string) bool {
	switch word {
	case "id", "ids", "uuid", "guid", "sid", "ident", "identifier", "name", "names", "ref", "arn", "alias", "label", "file", "filename", "path", "dir", "url",
		"uri", "endpoint", "host", "address", "addr", "domain", "hash", "hashed", "sha", "md", "digest", "checksum", "sum", "fingerprint", "thumbprint",
		"commit", "revision", "rev", "version", "tag", "etag", "image", "type", "kind", "format", "pattern", "regex", "regexp", "re", "chars",
		"characters", "charset", "alphabet", "prefix", "header", "field", "param", "length", "len", "size", "user", "username", "cert", "certificate",
		"signature", "sig", "nonce", "iv", "algorithm", "alg", "policy", "error", "hint", "example", "placeholder", "env", "var",
		"ciphertext", "encrypted", "enc", "tenant", "zone", "account", "mint", "contract", "program":
		return true
	}
	return isPublicWord(word)
}
