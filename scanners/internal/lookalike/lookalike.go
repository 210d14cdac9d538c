// Package lookalike knows which characters look alike, and which cannot be seen at all.
// It imports nothing else of pawl.
package lookalike

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// IsInvisible reports whether r has Unicode's Default_Ignorable_Code_Point property.
// That covers zero-width characters, bidi controls, fillers, variation selectors and tags.
func IsInvisible(r rune) bool {
	switch {
	case r < 0x2000:
		return r == 0xad || r == 0x34f || r == 0x61c || r == 0x115f || r == 0x1160 ||
			r == 0x17b4 || r == 0x17b5 || 0x180b <= r && r <= 0x180f
	case r < 0x2070:
		return 0x200b <= r && r <= 0x200f || 0x202a <= r && r <= 0x202e || r >= 0x2060
	case r < 0x10000:
		return r == 0x3164 || 0xfe00 <= r && r <= 0xfe0f || r == 0xfeff || r == 0xffa0 || 0xfff0 <= r && r <= 0xfff8
	default:
		return 0x1bca0 <= r && r <= 0x1bca3 || 0x1d173 <= r && r <= 0x1d17a || 0xe0000 <= r && r <= 0xe0fff
	}
}

// prototype returns the text that stands for all that looks like r, if that is not r itself.
func prototype(r rune) (string, bool) {
	i, ok := slices.BinarySearch(sources[:], r)
	switch {
	case !ok:
		return "", false
	case i == 0:
		return prototypes[:ends[0]], true
	default:
		return prototypes[ends[i-1]:ends[i]], true
	}
}

// Skeleton returns the skeleton of UTS #39: two strings look alike if theirs are equal.
// It is only for comparing, since it changes ASCII too: "m" becomes "rn", and "I" becomes "l".
func Skeleton(s string) string {
	var mapped strings.Builder
	for _, r := range decomposed(s) {
		if text, ok := prototype(r); ok {
			mapped.WriteString(text)
		} else if !IsInvisible(r) {
			mapped.WriteRune(r)
		}
	}
	return decomposed(mapped.String())
}

// decomposed spares most words the buffer that normalising allocates.
func decomposed(s string) string {
	if norm.NFD.QuickSpanString(s) == len(s) {
		return s
	}
	return norm.NFD.String(s)
}

// Imitates returns the ASCII text that r cannot be told from, in the case that it appears to have.
// An accented letter imitates nothing, since its accent shows.
func Imitates(r rune) (ascii string, ok bool) {
	if r < utf8.RuneSelf {
		return string(r), true
	}
	text, ok := prototype(r)
	if !ok {
		// As with the Kelvin sign, which is canonically K.
		text = string(norm.NFD.PropertiesString(string(r)).Decomposition())
	}
	switch {
	case text == "" || !isASCII(text):
		return "", false
	case text == "rn":
		return "m", true
	case text == "l" && unicode.IsUpper(r):
		return "I", true
	default:
		return text, true
	}
}

// smallCapitals has a letter for each of a to z. Unicode lacks the x.
const smallCapitals = "\u1d00\u0299\u1d04\u1d05\u1d07\ua730\u0262\u029c\u026a\u1d0a\u1d0b\u029f\u1d0d" +
	"\u0274\u1d0f\u1d18\ua7af\u0280\ua731\u1d1b\u1d1c\u1d20\u1d21x\u028f\u1d22"

// Fold returns the ASCII text that a reader would take r for, and false if there is none.
// It goes further than Imitates: accents and invisible characters fold to nothing, and
// full-width, mathematical, circled and small capital letters to plain ones. Case is kept.
func Fold(r rune) (ascii string, ok bool) {
	if r < utf8.RuneSelf {
		return string(r), true
	}
	var folded []byte
	for _, part := range norm.NFKD.String(string(r)) {
		if IsInvisible(part) || unicode.Is(unicode.Mn, part) {
			continue
		}
		text, ok := Imitates(part)
		if !ok {
			if text, ok = resembles(part); !ok {
				return "", false
			}
		}
		folded = append(folded, text...)
	}
	return string(folded), true
}

// resembles handles letters that differ visibly from the ASCII ones that they are read as.
func resembles(r rune) (string, bool) {
	const negativeCircledA, negativeSquaredA = 0x1f150, 0x1f170
	for _, a := range [...]rune{negativeCircledA, negativeSquaredA} {
		if a <= r && r < a+26 {
			return string('A' + r - a), true
		}
	}
	text, ok := prototype(r)
	if !ok {
		text = string(r)
	}
	// Letters with a stroke or a hook map to the plain letter and a mark.
	text = strings.TrimRightFunc(text, unicode.IsMark)
	switch i := strings.Index(smallCapitals, text); {
	case isASCII(text):
		return text, text != ""
	case i >= 0:
		return string('a' + rune(utf8.RuneCountInString(smallCapitals[:i]))), true
	case text == "\u0138": // kra, the prototype of Cyrillic and Greek k
		return "k", true
	case text == "\u028d": // turned w, the prototype of Cyrillic m
		return "m", true
	default:
		return "", false
	}
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}
