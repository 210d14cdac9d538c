// Package ascii has the tests on characters and words that the lexers and the rules share.
// It imports only the standard library.
package ascii

import "strings"

// Char is a byte or a code point.
type Char interface{ byte | rune }

// IsDigit reports whether c is 0 to 9.
func IsDigit[C Char](c C) bool { return uint32(c)-'0' < 10 }

// IsLower reports whether c is a to z.
func IsLower[C Char](c C) bool { return uint32(c)-'a' < 26 }

// IsUpper reports whether c is A to Z.
func IsUpper[C Char](c C) bool { return uint32(c)-'A' < 26 }

// IsLetter reports whether c is a letter of either case.
func IsLetter[C Char](c C) bool { return uint32(c|0x20)-'a' < 26 }

// IsAlnum reports whether c is a letter or a digit.
func IsAlnum[C Char](c C) bool { return uint32(c|0x20)-'a' < 26 || uint32(c)-'0' < 10 }

// IsWord reports whether c is a letter, a digit or an underscore.
func IsWord[C Char](c C) bool { return IsAlnum(c) || c == '_' }

// IsHexDigit reports whether c is a digit, or a to f in either case.
func IsHexDigit[C Char](c C) bool { return uint32(c)-'0' < 10 || uint32(c|0x20)-'a' < 6 }

// IsBlank reports whether c is a space or a tab.
func IsBlank[C Char](c C) bool { return c == ' ' || c == '\t' }

// IsSpace reports whether c is a blank or a line feed, which is the only line end in decoded text.
func IsSpace[C Char](c C) bool { return c == ' ' || c == '\t' || c == '\n' }

// ContainsAny reports whether the text holds one of the parts.
func ContainsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// HasAnyPrefix reports whether the text starts with one of the prefixes.
func HasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// WordEnd returns the offset after the letters, digits and underscores from start on.
func WordEnd(text string, start int) int {
	for start < len(text) && IsWord(text[start]) {
		start++
	}
	return start
}

// TrimQualifier drops the names and dots that a text ends in, such as the "a.b." before a member's name.
func TrimQualifier(text string) string {
	const longest = 100
	end := len(text)
	for end > max(len(text)-longest, 0) && (IsWord(text[end-1]) || text[end-1] == '.') {
		end--
	}
	return text[:end]
}
