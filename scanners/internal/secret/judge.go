package secret

import (
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/purpose"
	"github.com/pawl/pawl/scanners/internal/secret/assign"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// The shortest values that count under a name that is not a password's, and under one that only hints.
const shortestToken, shortestHinted = 12, 20

// looksSecret asks more of a value the less its name says.
func (s *search) looksSecret(a assignment) bool {
	text := s.slice(a.Span)
	if a.meaning == assign.Password && (value.Embellished(text) || isAppPassword(text)) && !s.isTest() && !s.isManual() {
		return true
	}
	if !value.Random(text) && (a.meaning != assign.Password || !value.Chosen(text) || s.isTest()) {
		return false
	}
	if value.Placeholder(text) || value.Sample(text) || value.Public(text) || value.Location(text) || isJWT(text) {
		return false
	}
	if len(text) < shortestHinted && value.Stock(text) || isPattern(text) || value.Hex(text) && s.isHarmlessHex(a) {
		return false
	}
	plain, encoded := decodeText(text)
	if a.meaning == assign.Password {
		return (!encoded || !value.Stock(plain)) && !strings.Contains(text, `\x`) && (len(text) >= shortestToken || !s.isTest())
	}
	if len(text) < shortestToken || strings.Contains(text, `\`) || encoded && !value.Random(strings.TrimSpace(plain)) {
		return false
	}
	if a.meaning == assign.Secret {
		return true
	}
	if value.UUID(text) || value.Span(text, 0, isTokenByte) < len(text) {
		return false
	}
	return a.meaning == assign.Token || len(text) >= shortestHinted && s.hintsEnough(a)
}

// isHarmlessHex recognises a file's digest, an OpenPGP key id, a contract's address and a test vector.
func (s *search) isHarmlessHex(a assignment) bool {
	name, text := strings.ToLower(s.slice(a.name)), s.slice(a.Span)
	switch {
	case s.before(a.name.Start, 1) == "/" && a.Form == assign.Quoted:
		return true
	case strings.Contains(name, "signing") && (len(text) == 16 || len(text) == 40 && text == strings.ToUpper(text)):
		return true
	case len(text) == 42 && strings.HasPrefix(text, "0x"):
		return true
	}
	return s.isTest() && a.meaning != assign.Password && !strings.Contains(name, "api") && !strings.Contains(name, "client")
}

// hintsEnough takes a bare "key" for any map's, and a salt for no secret, unless they are in capitals.
func (s *search) hintsEnough(a assignment) bool {
	name, doubtful := s.slice(a.name), value.Hex(s.slice(a.Span)) || s.isTest()
	if name == strings.ToUpper(name) {
		return strings.Contains(name, "_") || !doubtful
	}
	return !doubtful && len(strings.Trim(name, "-_.0123456789")) > len("key") && !strings.Contains(strings.ToLower(name), "salt")
}

// isPattern recognises regular expressions and format strings. A mark of two bytes can be
// chance, so it counts only in text that is largely punctuation.
func isPattern(text string) bool {
	marks := 0
	for i := range len(text) {
		if !ascii.IsAlnum(text[i]) {
			marks++
		}
	}
	for _, mark := range [...]string{"a-z", "A-Z", "0-9]", "{0}", `\d`, `\w`, `\s`, "(?", ".*", "%s", "{}"} {
		if strings.Contains(text, mark) && (3*marks > len(text) || len(mark) > 2 && strings.ContainsAny(text, "[{")) {
			return true
		}
	}
	return false
}

// isPlainPassword recognises a string that a person chose, given to nothing less than "password" in the product itself.
func (s *search) isPlainPassword(a assignment) bool {
	name, text := strings.ToLower(s.slice(a.name)), s.slice(a.Span)
	return a.Form == assign.Quoted && a.meaning == assign.Password && strings.HasSuffix(name, "password") && value.Personal(text) && !value.Stock(text) &&
		!s.purposes().Has(samples|purpose.Document|purpose.Template) && !s.isCommented(a.name.Start)
}
