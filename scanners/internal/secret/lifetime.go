package secret

import (
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// isShortLived reports whether a token lasts a day at most: its issuer makes no others of its form, or the reply that brought it says so.
// No reply shortens the life of a token whose form is that of a lasting one.
func (s *search) isShortLived(m *match) bool {
	const shortest = 100
	token := s.slice(m.Span)
	// These start the access tokens of Google, Spotify, Dropbox, Amazon and PayPal.
	return strings.HasPrefix(token, "ya29.") || len(token) >= shortest && ascii.HasAnyPrefix(token, "BQ", "sl.", "Atza|") ||
		strings.HasPrefix(token, "A21AA") || (m.rule != providerToken || m.id == idJWT) && s.expiringTokens()[token]
}

// expiringTokens returns the access tokens of the OAuth replies in the text that give them a day at most.
func (s *search) expiringTokens() map[string]bool {
	const name, lifetime, day, reach = "access_token", "expires_in", 24 * 60 * 60, 4 << 10
	if s.expiring != nil {
		return s.expiring
	}
	s.expiring = map[string]bool{}
	// A recording quotes and escapes its replies in many ways.
	valueAfter := func(text, name string) string {
		_, rest, _ := strings.Cut(text, name)
		rest = strings.TrimLeft(rest, "\\\"': \n")
		return rest[:value.Span(rest, 0, isTokenByte)]
	}
	for at := 0; ; {
		i := strings.Index(s.text[at:], lifetime)
		if i < 0 {
			return s.expiring
		}
		head := s.text[max(at, at+i-reach) : at+i]
		tail, _, _ := strings.Cut(s.after(at+i, reach), "}")
		reply := head[strings.LastIndexAny(head, "{}")+1:] + tail
		if seconds, err := strconv.Atoi(valueAfter(tail, lifetime)); err == nil && seconds > 0 && seconds <= day {
			s.expiring[valueAfter(reply, name)] = true
		}
		at += i + len(tail)
	}
}
