package engine

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// A value outside these lengths is not searched for. A shorter one occurs by chance,
// and a longer one is a key, whose copies the secret rules find themselves.
const (
	shortestValue = 4
	longestValue  = 1024
)

// values finds the copies of known secrets in a text.
type values struct {
	sorted []string
	// starts has a bit for the first two bytes of each value.
	starts *[1 << 16 / 64]uint64
}

func newValues(list []string) values {
	list = slices.DeleteFunc(slices.Clone(list), func(text string) bool { return len(text) < shortestValue || len(text) > longestValue })
	if len(list) == 0 {
		return values{}
	}
	slices.Sort(list)
	v := values{sorted: slices.Compact(list), starts: new([1 << 16 / 64]uint64)}
	for _, text := range v.sorted {
		pair := firstPair(text)
		v.starts[pair/64] |= 1 << (pair % 64)
	}
	return v
}

func firstPair(text string) uint16 { return uint16(text[0])<<8 | uint16(text[1]) }

// find returns the copies in order. A short value counts only as a whole word.
func (v values) find(text string) (copies []scan.Span) {
	const shortestInWord = 8
	for i := 0; v.sorted != nil && i+shortestValue <= len(text); i++ {
		if pair := firstPair(text[i:]); v.starts[pair/64]&(1<<(pair%64)) == 0 {
			continue
		}
		end := i + v.longestPrefix(text[i:])
		// A value may follow an option's letter, as in mysql -p.
		startsWord := i == 0 || !ascii.IsAlnum(text[i-1]) || i > 1 && text[i-2] == '-'
		if end-i >= shortestInWord || end > i && startsWord && (end == len(text) || !ascii.IsAlnum(text[end])) {
			copies = append(copies, scan.Span{Start: i, End: end})
			i = end - 1
		}
	}
	return copies
}

func (v values) mask(text string) string {
	return masked{text: text}.also(v.find(text)).slice(0, len(text))
}

// maskQuoted masks the copies in what a message quotes, and leaves pawl's own words alone.
func (v values) maskQuoted(message string) string {
	parts := strings.Split(message, `"`)
	for i := 1; i < len(parts); i += 2 {
		parts[i] = v.mask(parts[i])
	}
	return strings.Join(parts, `"`)
}

// longestPrefix returns the length of the longest value with which text starts, or 0.
func (v values) longestPrefix(text string) int {
	for len(text) >= shortestValue {
		i, found := slices.BinarySearch(v.sorted, text)
		if found {
			return len(text)
		}
		if i == 0 {
			break
		}
		before, shared := v.sorted[i-1], 0
		for shared < min(len(before), len(text)) && before[shared] == text[shared] {
			shared++
		}
		text = text[:shared]
	}
	return 0
}

func isAlphanumericRune(r rune) bool { return r <= unicode.MaxASCII && ascii.IsAlnum(byte(r)) }

// randomWords returns the words that mix capitals, small letters and digits as no name does.
func randomWords(text string) (words []string) {
	const shortest = 12
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isAlphanumericRune(r) }) {
		if len(word) >= shortest && strings.ContainsFunc(word, unicode.IsUpper) && strings.ContainsFunc(word, unicode.IsLower) &&
			strings.ContainsFunc(strings.TrimRightFunc(word, unicode.IsDigit), unicode.IsDigit) {
			words = append(words, word)
		}
	}
	return words
}

// likelySecrets returns the words that may be secrets whose own files were not searched. Unlike
// randomWords it spares a name such as decodeBase64String.
func likelySecrets(text string) values {
	return newValues(slices.DeleteFunc(randomWords(text), func(word string) bool { return !value.Random(word) }))
}

// isDistinctive reports whether a value means the secret wherever it occurs. Masking a
// password such as "postgres" in every path and message would give it away.
func isDistinctive(text string) bool {
	has := func(class func(rune) bool) bool { return strings.ContainsFunc(text, class) }
	return len(text) >= 8 && has(unicode.IsDigit) && has(unicode.IsLetter) ||
		len(text) >= 12 && has(unicode.IsUpper) && has(unicode.IsLower) ||
		len(text) >= 20
}
