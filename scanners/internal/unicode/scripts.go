package unicode

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pawl/pawl/scanners/internal/lookalike"
)

// isRTL reports whether r is a letter or digit in the blocks that Unicode keeps for right-to-left scripts.
func isRTL(r rune) bool {
	return (0x590 <= r && r <= 0x8ff || 0xfb1d <= r && r <= 0xfdff || 0xfe70 <= r && r <= 0xfefc ||
		0x10800 <= r && r <= 0x10fff || 0x1e800 <= r && r <= 0x1efff) && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// usesJoiners reports whether r is in a cursive or Brahmic script, where joiners change the spelling.
func usesJoiners(r rune) bool {
	return 0x590 <= r && r <= 0x109f || // Hebrew to Myanmar
		0x1700 <= r && r <= 0x1cff || // Tagalog, Khmer and Mongolian to the Vedic extensions
		0x2d30 <= r && r <= 0x2d7f || // Tifinagh
		0xa800 <= r && r <= 0xaaff || 0xabc0 <= r && r <= 0xabff || // Syloti Nagri to Meetei Mayek
		0x10a00 <= r && r <= 0x11fff || isRTL(r)
}

// isUnspaced reports whether r is in a script whose lines can break without a space.
func isUnspaced(r rune) bool {
	return 0xe00 <= r && r <= 0x109f || // Thai, Lao, Tibetan and Myanmar
		0x1780 <= r && r <= 0x17ff || // Khmer
		0x1950 <= r && r <= 0x1b7f || 0xa980 <= r && r <= 0xaadf || // Tai scripts, Balinese and Javanese
		0x2e80 <= r && r <= 0x9fff || 0xac00 <= r && r <= 0xd7ff || 0xf900 <= r && r <= 0xfaff || // CJK
		0x20000 <= r && r <= 0x3ffff
}

// isEmoji accepts any symbol that could be drawn as an emoji, also those newer than Go's tables.
func isEmoji(r rune) bool {
	return 0x1f000 <= r && r <= 0x1faff || 0x2190 <= r && r <= 0x2bff ||
		strings.ContainsRune("\u00a9\u00ae\u203c\u2049\u20e3\u2122\u2139\u3030\u303d\u3297\u3299", r)
}

// likeness is how well a character passes for ASCII.
type likeness uint8

const (
	distinct likeness = iota
	// homely letters belong to Latin alphabets, as the dotless i, ligatures and the okina do.
	homely
	// similar letters are told from ASCII with care, or have honest uses beside it, as Greek has in formulas.
	similar
	// identical letters cannot be told from ASCII.
	identical
)

// formulaGreek is alpha, gamma, iota, nu, rho, sigma, upsilon and the variant rho.
const formulaGreek = "\u03b1\u03b3\u03b9\u03bd\u03c1\u03c3\u03c5\u03f1"

// retroflexClick is a letter that passes for the operator "!".
const retroflexClick = '\u01c3'

const kelvinSign = "\u212a"

// twinLatin is the script g, the click letters that look like | and !, and the Kelvin sign.
const twinLatin = "\u0261\u01c0\u01c3\u212a"

func likenessOf(r rune) likeness {
	if r < utf8.RuneSelf {
		return identical
	}
	const cyrillicBe = '\u0431' // which the data, unlike any reader, takes for a 6
	if r <= unicode.MaxLatin1 || r == cyrillicBe || isUnspaced(r) {
		return distinct
	}
	_, imitates := lookalike.Imitates(r)
	switch {
	case strings.ContainsRune(twinLatin, r):
		return identical
	case !imitates:
		if isLookalikeCyrillic(r) || isStyled(r) {
			return similar
		}
		return distinct
	case isStyled(r), strings.ContainsRune(formulaGreek, r):
		return similar
	case unicode.In(r, unicode.Latin, unicode.Lm):
		return homely
	case unicode.In(r, unicode.Cyrillic, unicode.Greek, unicode.Armenian, unicode.Cherokee, unicode.Coptic, unicode.Lisu):
		return identical
	default:
		return similar
	}
}

// isLookalikeCyrillic accepts ve, ka, em, en and te, which look like small capitals.
func isLookalikeCyrillic(r rune) bool {
	return strings.ContainsRune("\u0432\u043a\u043c\u043d\u0442", r)
}

// isStyled reports whether r is a full-width, letter-like or mathematical form of an ASCII letter.
func isStyled(r rune) bool {
	if 0xff21 <= r && r <= 0xff5a || 0x2100 <= r && r <= 0x217f || 0x1d400 <= r && r <= 0x1d6a3 {
		_, ok := lookalike.Fold(r)
		return ok
	}
	return false
}
