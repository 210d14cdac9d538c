package unicode

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// longestWord is in bytes. Anything longer is data that nobody reads as a name.
const longestWord = 512

// isWordPart ends a word at a script without spaces, where Latin terms touch their neighbours.
func isWordPart(r rune) bool {
	if r < utf8.RuneSelf {
		return ascii.IsWord(r)
	}
	isSymbol := 0x2000 <= r && r < 0x2070 || 0x2190 <= r && r < 0x2c00
	return !isSymbol && !isUnspaced(r) && unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl) && !isHidden(r)
}

// nonASCIIWords returns the words that have a character above 0x7f.
func nonASCIIWords(text string) iter.Seq[scan.Span] {
	return func(yield func(scan.Span) bool) {
		for i := nextNonASCII(text, 0); i < len(text); i = nextNonASCII(text, i) {
			r, size := utf8.DecodeRuneInString(text[i:])
			if !isWordPart(r) {
				i += size
				continue
			}
			start := len(strings.TrimRightFunc(text[:i], ascii.IsWord))
			// The letter of an escape or a format verb is not part of the word.
			if 0 < start && start < i && (text[start-1] == '\\' || text[start-1] == '%' && start+1 == i) {
				start++
			}
			i = len(text) - len(strings.TrimLeftFunc(text[i:], isWordPart))
			if i-start <= longestWord && !yield(scan.Span{Start: start, End: i}) {
				return
			}
		}
	}
}

// disguise describes a word that could be read as ASCII.
type disguise struct {
	// ascii and foreign count letters.
	ascii, foreign int
	// best is the likeness of culprit, the letter that passes best.
	best    likeness
	culprit rune
	// enclosed is set when foreign letters that are not homely have ASCII letters on both sides.
	enclosed bool
	// touching is set when an identical letter is next to an ASCII one.
	touching bool
	// styled is set when every foreign letter is an ASCII letter in another style.
	styled bool
}

// disguiseOf returns false for a word with a letter that shows it not to be ASCII.
func disguiseOf(word string) (disguise, bool) {
	d := disguise{styled: true}
	var last likeness // of the foreign letter just before, if there is one
	afterASCII, opened := false, false
	for _, r := range word {
		if r < utf8.RuneSelf {
			afterASCII = ascii.IsLetter(r)
			if afterASCII {
				d.ascii++
				d.enclosed = d.enclosed || opened && last > homely
				d.touching = d.touching || last == identical
			}
			last, opened = distinct, false
			continue
		}
		if last = likenessOf(r); last == distinct {
			return disguise{}, false
		}
		d.foreign++
		d.styled = d.styled && isStyled(r)
		d.touching = d.touching || afterASCII && last == identical
		opened, afterASCII = opened || afterASCII, false
		if last > d.best {
			d.best, d.culprit = last, r
		}
	}
	return d, true
}

func (d disguise) letters() int { return d.ascii + d.foreign }

// mixesScripts reports whether nothing but imitation explains the foreign letters among the ASCII ones.
func (d disguise) mixesScripts() bool { return d.touching || d.enclosed && d.ascii >= 3 }

// latinIntruder returns a Latin letter that passes for Cyrillic or Greek between two letters of that script.
func latinIntruder(word string) (rune, bool) {
	for i := 1; i < len(word)-1; i++ {
		if word[i-1] < utf8.RuneSelf || word[i] >= utf8.RuneSelf || word[i+1] < utf8.RuneSelf {
			continue
		}
		before, _ := utf8.DecodeLastRuneInString(word[:i])
		after, _ := utf8.DecodeRuneInString(word[i+1:])
		between := func(script *unicode.RangeTable) bool { return unicode.Is(script, before) && unicode.Is(script, after) }
		if between(unicode.Cyrillic) && strings.IndexByte("aceopxyABCEHKMOPTX", word[i]) >= 0 ||
			between(unicode.Greek) && strings.IndexByte("oABEHIKMNOPTXYZ", word[i]) >= 0 {
			return rune(word[i]), true
		}
	}
	return 0, false
}
