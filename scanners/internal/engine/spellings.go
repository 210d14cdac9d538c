package engine

import (
	"encoding/base64"
	"net/url"
	"strings"
)

// appendSpellings adds a secret and the other texts that give it away: what it is with or
// without an encoding, and the telling words of a passphrase or of user:password.
func appendSpellings(list []string, secret string) []string {
	if len(secret) > longestValue || strings.Contains(secret, "\n") {
		return append(list, secret)
	}
	plain := []string{secret}
	if decoded, err := url.PathUnescape(secret); err == nil && decoded != secret {
		plain = append(plain, decoded)
	}
	if decoded, ok := base64Text(secret); ok {
		plain = append(plain, decoded)
	}
	for _, text := range plain {
		list = append(list, text)
		if escaped := url.QueryEscape(text); escaped != text {
			list = append(list, escaped)
		}
		if isDistinctive(text) {
			list = append(list, base64.RawStdEncoding.EncodeToString([]byte(text)))
		}
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ' ' || r == ':' }) {
			if word != text && isDistinctive(word) {
				list = append(list, word)
			}
		}
	}
	return list
}

// base64Text decodes what is the base64 of a line of text.
func base64Text(encoded string) (string, bool) {
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
	text := strings.TrimSuffix(string(decoded), "\n")
	return text, err == nil && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}
