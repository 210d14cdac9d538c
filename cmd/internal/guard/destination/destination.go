// Package destination finds and compares the places that data can be sent to: links, mail addresses,
// account numbers and names. It is pure, and of pawl imports only ascii.
package destination

import (
	"strings"
	"unicode"

	"github.com/pawl/pawl/internal/text/ascii"
)

const (
	// maxAddress is above the longest mail address with a display name.
	maxAddress = 1024
	// minAccountDigits tells a telephone or account number from an amount or a year.
	minAccountDigits = 7
)

// Key returns one spelling for a destination, or "" if the value is not exactly one.
func Key(value string) string {
	value = strings.TrimSpace(value)
	switch {
	case len(value) > maxLink || strings.ContainsFunc(value, breaksLine):
		return ""
	case IsLink(value):
		return linkKey(value)
	case strings.LastIndexByte(value, '@') > 0:
		address, _ := ParseAddress(value)
		return address
	case IsAccount(value):
		value = strings.Join(strings.FieldsFunc(value, isGrouping), "")
	}
	return Lower(strings.TrimLeft(value, "#@"))
}

// IsMail reports whether a value is one mail address, with or without a display name.
func IsMail(value string) bool {
	address, _ := ParseAddress(value)
	local, domain, _ := strings.Cut(address, "@")
	return local != "" && !strings.ContainsAny(local, "/:") && isHostName(domain)
}

// IsAccount reports whether a value is shaped like a telephone, bank or wallet number.
func IsAccount(value string) bool {
	digits := 0
	for _, r := range strings.TrimPrefix(value, "+") {
		switch {
		case ascii.IsDigit(r):
			digits++
		case !ascii.IsLetter(r) && !isGrouping(r):
			return false
		}
	}
	isDate := len(value) >= len("2006-01-02") && value[4] == '-' && value[7] == '-'
	return digits >= minAccountDigits && !isDate
}

func isGrouping(r rune) bool { return r == ' ' || r == '-' || r == '(' || r == ')' }

// ParseAddress returns the one address in a bare value or in "Name <address>".
// It refuses whatever some mail library might read as a second recipient.
func ParseAddress(value string) (address string, ok bool) {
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
	if address = Lower(address); len(address) > maxAddress {
		return "", false
	}
	return address, true
}

func breaksLine(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) }

// Lower is strings.ToLower, but leaves alone a letter such as the Kelvin sign, whose lower case is another letter's.
func Lower(text string) string {
	return strings.Map(func(r rune) rune {
		if lower := unicode.ToLower(r); unicode.ToUpper(lower) == r {
			return lower
		}
		return r
	}, text)
}
