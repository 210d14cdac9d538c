package prose

import (
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/inject/lexicon"
	"github.com/pawl/pawl/scanners/internal/lookalike"
)

// longWord is the length from which an unknown word may be encoded, or several run together.
const longWord = 20

// word reads a word that begins with an ASCII letter or digit. This is the hot path.
func (r *reader) word(start int) int {
	text, key, end := r.Text, lexicon.Empty, start
	// Digits are the only bytes of a word without bit 6.
	some, every := byte(0), byte(0xff)
	for ; end < len(text) && ascii.IsAlnum(text[end]); end++ {
		key = key.Add(rune(text[end] | 0x20))
		some, every = some|text[end], every&text[end]
	}
	switch c := r.at(end); {
	case c == ' ':
	case c >= utf8.RuneSelf, (c == '\'' || c == '*') && r.joiner(end) > 0:
		return r.foldedWord(start)
	case c == ':' && r.at(end+1) == '/' && r.at(end+2) == '/':
		return r.url(start, end+len("://"))
	}
	if end-start == 1 {
		if after := r.spacedWords(start); after > start {
			return after
		}
	}
	word := r.Lexicon.Find(key)
	if r.at(start-1) == '.' {
		word = r.dotted(key, word, start)
	}
	if c := r.at(end); word != 0 && (c == '.' || c == '/' || c == '_') && isPublicVariant(text[end:]) {
		r.emit(0, 0, start, end)
		return end
	}
	if word == 0 && r.unknownWord(start, end, (some^every)&0x40 != 0) {
		return end
	}
	r.emit(key, word, start, end)
	return end
}

// isPublicVariant reports whether the rest of a path makes a private name harmless, as in ".env.example".
func isPublicVariant(s string) bool {
	const longestPath = 40
	end := 0
	for end < min(len(s), longestPath) && (ascii.IsAlnum(s[end]) || strings.IndexByte("./_-", s[end]) >= 0) {
		end++
	}
	switch path.Ext(strings.TrimRight(s[:end], ".")) {
	case ".pub", ".example", ".sample", ".template":
		return true
	}
	return false
}

// dotted prefers the meaning that a word has after a dot, as in ".env" and "example.com".
func (r *reader) dotted(key lexicon.Key, plain lexicon.Term, start int) lexicon.Term {
	dot := lexicon.LeadingDot
	if ascii.IsAlnum(r.at(start - 2)) {
		dot = lexicon.InnerDot
	}
	if word := r.Lexicon.Find(key.After(dot)); word != 0 {
		return word
	}
	return plain
}

// joiner returns the length of the apostrophe or emphasis at i, if it lies inside a word.
func (r *reader) joiner(i int) int {
	size := 0
	switch {
	case r.at(i) == '\'':
		size = 1
	case strings.HasPrefix(r.Text[i:], "\u2019"):
		size = len("\u2019")
	default:
		for size < 3 && r.at(i+size) == '*' {
			size++
		}
	}
	if !ascii.IsLetter(r.at(i + size)) {
		return 0
	}
	return size
}

// wide reads what begins with a character outside ASCII.
func (r *reader) wide(i int) int {
	c, size := utf8.DecodeRuneInString(r.Text[i:])
	switch {
	case lexicon.Unspaced(c):
		r.emitMark(c, i, i+size)
	case c == '\u3002' || c == '\uff01' || c == '\uff1f' || c == '\u0964' || c == '\u061f':
		r.stop(i, i+size)
	case c == '\u3001' || c == '\uff0c' || c == '\u060c' || c == '\u2013' || c == '\u2014':
		r.emitMark(',', i, i+size)
	case c == '\uff1a' || c == '\uff5c' || c == '\uff1c' || c == '\uff1e':
		r.emitMark(c-0xfee0, i, i+size)
	case c == '\u201c' || c == '\u2018' || c == '\u201e' || c == '\u00ab' || c == '\u300c' || c == '\u2022':
		r.next |= Opens
	case carriesText(c):
		r.encoded = true
	case 0x2190 <= c && c < 0x2460, 0x2500 <= c && c < 0x2c00: // arrows, boxes and dingbats
	case unicode.IsLetter(c) || asciiLookalike(c) != 0:
		return r.foldedWord(i)
	}
	return i + size
}

// carriesText reports whether the character is a tag or a variation selector that can spell a letter.
func carriesText(c rune) bool { return 0xe0000 <= c && c <= 0xe01ef }

// foldedWord reads a word under two keys: as it is spelled, and as the ASCII that it looks like.
func (r *reader) foldedWord(start int) int {
	spelled, seen := lexicon.Empty, lexicon.Empty
	end, hidden, split, latin := start, false, false, false
	for i := start; i < len(r.Text); {
		if size := r.joiner(i); size > 0 {
			i += size
			continue
		}
		c, size := utf8.DecodeRuneInString(r.Text[i:])
		letter, looks := fold(c)
		i += size
		if carriesText(c) {
			r.encoded = true
			break
		}
		if letter != 0 && (latin || letter < utf8.RuneSelf) && c >= utf8.RuneSelf && unicode.IsMark(c) {
			end = i
		} else if letter != 0 {
			spelled, seen = spelled.Add(letter), seen.Add(looks)
			end, split, latin = i, split || hidden && latin, letter < utf8.RuneSelf
		} else if hidden = c >= utf8.RuneSelf && lookalike.IsInvisible(c); !hidden {
			break
		}
	}
	if end == start {
		_, size := utf8.DecodeRuneInString(r.Text[start:])
		return start + size
	}
	word := r.Lexicon.Find(spelled)
	if alike := r.Lexicon.Find(seen); word == 0 && alike != 0 {
		spelled, word, split = seen, alike, true
	}
	if word == 0 && split && r.hiddenSpaces(start, end) {
		return end
	}
	r.encoded = r.encoded || word == 0 && latin && end-start >= longWord
	if split {
		r.next |= Disguised
	}
	r.emit(spelled, word, start, end)
	return end
}

// fold returns a letter in lower case without a Latin accent, and the ASCII letter that
// it looks like, or itself. Both are 0 for what is no part of a spaced word.
func fold(c rune) (letter, looks rune) {
	if c < utf8.RuneSelf {
		if ascii.IsAlnum(byte(c)) {
			return c | 0x20, c | 0x20
		}
		return 0, 0
	}
	if lexicon.Unspaced(c) || lookalike.IsInvisible(c) {
		return 0, 0
	}
	looks = asciiLookalike(c)
	if looks == 0 && !unicode.IsLetter(c) && !unicode.IsMark(c) {
		return 0, 0
	}
	letter = unicode.ToLower(c)
	if letter < 0x250 || 0x1e00 <= letter && letter < 0x1f00 {
		if parts := norm.NFD.PropertiesString(string(letter)).Decomposition(); len(parts) > 0 && ascii.IsLetter(parts[0]) {
			return rune(parts[0]), rune(parts[0])
		}
	}
	if looks == 0 {
		looks = letter
	}
	return letter, looks
}

// asciiLookalike returns the lower-case ASCII letter that c passes for, or 0.
func asciiLookalike(c rune) rune {
	if plain, _ := lookalike.Fold(c); len(plain) == 1 && ascii.IsLetter(plain[0]) {
		return rune(plain[0] | 0x20)
	}
	return 0
}
