package deps

import (
	"strings"

	"github.com/pawl/pawl/scanners/internal/deps/lock"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// quote is scan.Quote for anything that could be a specifier or an address.
func quote(text string) string { return scan.Quote(withoutCredentials(text)) }

// withoutCredentials hides the login and the query of an address. Either can hold a token.
func withoutCredentials(text string) string {
	const hidden = "***"
	start := strings.Index(text, "//") + len("//")
	if start < len("//") {
		// A shorthand can have a login too, as in github:USER:TOKEN@owner/name.
		prefix, _, _ := strings.Cut(text, ":")
		if start = len(prefix) + len(":"); start > len(text) || lock.ForgeHost(prefix) == "" {
			return text
		}
	}
	head, rest := text[:start], text[start:]
	login, _, hasHost := strings.Cut(rest, "@")
	authority, _, _ := strings.Cut(rest, "/")
	// If no port follows a colon, it starts a password, which may hold a slash or an "@".
	_, port, _ := strings.Cut(authority, ":")
	if hasHost && login != "git" && (len(login) < len(authority) || strings.Trim(port, "0123456789") != "") {
		// After a slash, an "@" starts a scope.
		at := strings.LastIndexByte(rest, '@')
		for at > len(login) && rest[at-1] == '/' {
			at = strings.LastIndexByte(rest[:at], '@')
		}
		rest = hidden + rest[at:]
	}
	if address, _, found := strings.Cut(rest, "?"); found {
		rest = address + "?" + hidden
	}
	return head + rest
}
