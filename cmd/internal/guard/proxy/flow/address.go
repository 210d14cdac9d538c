package flow

import (
	"net/url"
	"strings"
	"unicode"
)

// maxAddress is above the longest mail address with a display name.
const maxAddress = 1024

// parseAddress returns the one address in a bare value or in "Name <address>".
// It refuses whatever some mail library might read as a second recipient.
func parseAddress(value string) (address string, ok bool) {
	address = strings.TrimSpace(value)
	// Different bytes, or different lone surrogates, all read as U+FFFD and would compare equal.
	if len(address) > maxAddress || strings.ContainsAny(address, ",;\ufffd") || strings.ContainsFunc(address, breaksLine) {
		return "", false
	}
	if name, rest, bracketed := strings.Cut(address, "<"); bracketed {
		inner, closed := strings.CutSuffix(rest, ">")
		if !closed || strings.ContainsAny(name, "@>\uff20\ufe6b") { // Two forms of @ that normalise to it.
			return "", false
		}
		address = strings.TrimSpace(inner)
	}
	if address == "" || strings.ContainsAny(address, "<>") || strings.ContainsFunc(address, unicode.IsSpace) {
		return "", false
	}
	if address = strings.Map(lowerCase, address); len(address) > maxAddress {
		return "", false
	}
	return address, true
}

func breaksLine(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) }

// lowerCase leaves alone a letter such as the Kelvin sign, whose lower case is another letter's.
func lowerCase(r rune) rune {
	if lower := unicode.ToLower(r); unicode.ToUpper(lower) == r {
		return lower
	}
	return r
}

// isDestination reports whether value is the listed destination: the same text,
// the same mail address, or a web URL on the listed host.
func isDestination(listed, value string) bool {
	if value == listed {
		return true
	}
	if strings.Index(listed, "@") > 0 && !strings.ContainsAny(listed, ":/") {
		want, _ := parseAddress(listed)
		got, ok := parseAddress(value)
		return ok && got == want
	}
	host := webHost(value)
	return host != "" && host == strings.Map(lowerCase, listed)
}

// webHost returns the host and port of a URL that all parsers read alike, or "".
func webHost(value string) string {
	if strings.ContainsFunc(value, func(r rune) bool { return r == '\\' || unicode.IsSpace(r) }) {
		return ""
	}
	u, err := url.Parse(value)
	if err != nil || u.User != nil || u.Scheme != "https" && u.Scheme != "http" {
		return ""
	}
	return strings.Map(lowerCase, u.Host)
}
