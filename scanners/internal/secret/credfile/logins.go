package credfile

import (
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// htpasswd adds to the hashes the passwords that "htpasswd -p" stores as they are.
func htpasswd(text string) []Secret { return append(passwordHashes(text), logins(text)...) }

// logins reads lines that end in user:password, where the password is not a hash.
func logins(text string) []Secret {
	var secrets []Secret
	for offset, line := range entries(text) {
		login := line[strings.LastIndexAny(line, " \t")+1:]
		user, password, _ := strings.Cut(login, ":")
		hashed := strings.ContainsAny(password, ":") || strings.IndexAny(password, "${!*/") == 0
		if user != "" && !hashed && len(passwordHashes(login)) == 0 {
			secrets = add(secrets, "password", offset+len(line)-len(password), password)
		}
	}
	return secrets
}

// column returns a reader of tables whose passwords are in the given column, counted from 1.
func column(n int) func(string) []Secret {
	return func(text string) []Secret {
		var secrets []Secret
		for offset, line := range entries(text) {
			for i, at := 1, 0; at < len(line) && line[0] != ';'; i++ {
				word, start, next := netrcWord(line, at)
				if at = next; i == n {
					secrets = add(secrets, "password", offset+start, word)
				}
			}
		}
		return secrets
	}
}

// quotedAfter returns a reader of the quoted strings that follow the label.
func quotedAfter(label string) func(string) []Secret {
	return func(text string) []Secret {
		var secrets []Secret
		for offset, line := range entries(text) {
			for _, rest, found := strings.Cut(line, label); found; _, rest, found = strings.Cut(rest, label) {
				rest = rest[value.Span(rest, 0, func(c byte) bool { return c == ' ' || c == '\t' || c == ':' }):]
				if strings.HasPrefix(rest, `"`) {
					word, start, next := netrcWord(rest, 0)
					secrets, rest = add(secrets, "password", offset+len(line)-len(rest)+start, word), rest[next:]
				}
			}
		}
		return secrets
	}
}

// curlrc reads the user and proxy-user settings of curl.
func curlrc(text string) []Secret {
	var secrets []Secret
	for offset, line := range entries(text) {
		name := line[:value.Span(line, 0, func(c byte) bool { return c == '-' || ascii.IsLetter(c) })]
		if option := strings.TrimLeft(name, "-"); option != "user" && option != "u" && option != "proxy-user" {
			continue
		}
		line = strings.TrimSuffix(line, `"`)
		_, password, _ := strings.Cut(strings.TrimLeft(line[len(name):], " \t=:"), ":")
		secrets = add(secrets, "password", offset+len(line)-len(password), password)
	}
	return secrets
}
