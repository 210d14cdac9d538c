package provenance

import (
	"encoding/base64"
	"hash/maphash"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/pawl/pawl/cmd/internal/guard/effect"
)

const (
	// A fingerprint is of phraseWords words in a row, or of one word with a digit that has minToken bytes.
	phraseWords = 5
	minToken    = 6

	maxFingerprints = 1 << 17
	maxCarried      = 16
)

// Carried returns the sources whose text appears in the arguments, also percent-encoded or in Base64.
// It is evidence for a person: an agent can reword anything.
func (m *Memory) Carried(arguments []effect.Argument) (sources []string) {
	defer m.catchUp()()
	for _, a := range arguments {
		for _, text := range decodings(a.Text) {
			m.eachFingerprint(text, func(fingerprint uint64) {
				if source, ok := m.fingerprints.get(fingerprint); ok && len(sources) < maxCarried && !slices.Contains(sources, *source) {
					sources = append(sources, *source)
				}
			})
		}
	}
	return sources
}

func decodings(text string) []string {
	forms := []string{text}
	if decoded, err := url.QueryUnescape(text); err == nil && decoded != text {
		forms = append(forms, decoded)
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isWordRune(r) && !strings.ContainsRune("+/-_", r) }) {
		for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
			if decoded, err := encoding.DecodeString(word); err == nil && len(decoded) >= minToken {
				forms = append(forms, string(decoded))
				break
			}
		}
	}
	return forms
}

// noteFingerprints keeps the first source of each text.
func (m *Memory) noteFingerprints(text string, source *string) {
	m.eachFingerprint(text, func(fingerprint uint64) {
		if !m.fingerprints.has(fingerprint) {
			m.fingerprints.put(fingerprint, source, maxFingerprints)
		}
	})
}

func (m *Memory) eachFingerprint(text string, visit func(uint64)) {
	var phrase [phraseWords]uint64
	count := 0
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isWordRune(r) && r != '@' }) {
		hash := maphash.String(m.seed, strings.ToLower(word))
		if len(word) >= minToken && strings.ContainsAny(word, "0123456789@") || len(word) >= phraseWords*minToken {
			visit(hash)
		}
		copy(phrase[:], phrase[1:])
		if phrase[phraseWords-1], count = hash, count+1; count >= phraseWords {
			visit(maphash.Comparable(m.seed, phrase))
		}
	}
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
