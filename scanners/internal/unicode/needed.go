package unicode

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pawl/pawl/scanners/internal/syntax"
)

// Invisible characters, by their honest use.
const (
	zeroWidthSpace = "\u200b"
	nonJoiner      = "\u200c"
	joiner         = "\u200d"
	softHyphen     = "\u00ad"
	breakHints     = zeroWidthSpace + "\u2060"
	directionMarks = "\u200e\u200f\u061c"
	typographic    = breakHints + nonJoiner + joiner + softHyphen + directionMarks + "\ufeff"
	emojiStyle     = "\ufe0e\ufe0f"
	// translatorsMark is what machine translation leaves between words.
	translatorsMark = zeroWidthSpace + zeroWidthSpace
)

// isNeeded reports whether spelling, typesetting or an emoji accounts for the run.
func (d *document) isNeeded(run hiddenRun) bool {
	// Keyboards and editors double these characters, but a longer run is data.
	const longestHonestRun = 3
	// Braille has its own space, which drawings use too.
	if isFlag(run) || run.only("\u2800") && !run.splitsASCII() && !d.inCode(run.Start) {
		return true
	}
	count := utf8.RuneCountInString(run.chars)
	if count > longestHonestRun {
		return run.only(directionMarks) && d.isTranslated() && d.servesRTL(run)
	}
	return d.shapesEmoji(run) || count == 1 && d.shapesNeighbour(run) || d.typesets(run)
}

// isFlag accepts the flag of a country's subdivision: a black flag, its code in tags, and a cancel tag.
func isFlag(run hiddenRun) bool {
	const blackFlag, tagBase, tagSize, cancel = '\U0001f3f4', 0xe0000, 4, "\U000e007f"
	tags, closed := strings.CutSuffix(strings.Trim(run.chars, emojiStyle), cancel)
	if run.before != blackFlag || !closed || len(tags) < 4*tagSize || len(tags) > 5*tagSize {
		return false
	}
	code := strings.Map(func(r rune) rune { return max(r-tagBase, 0) }, tags)
	if strings.Trim(code, "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
		return false
	}
	// Fonts draw few such flags. Accepting any code would let a row of flags spell a text.
	switch code[:2] {
	case "gb", "us", "ca", "au", "de", "es", "fr", "it", "ch", "br", "mx", "jp":
		return true
	default:
		return false
	}
}

func (d *document) shapesEmoji(run hiddenRun) bool {
	if strings.ContainsRune("#*0123456789", run.before) {
		// These are emoji too: in keycaps, and in links to headings that have an emoji.
		return run.chars == "\ufe0f" && !run.splitsASCII()
	}
	escaped := strings.HasPrefix(d.text[max(run.Start-len(`\U0001F321`), 0):], `\U0001`)
	if (escaped || isEmoji(run.before)) && run.only(emojiStyle) {
		return true
	}
	// Editing an emoji often leaves its selector in front of the next.
	if run.chars == "\ufe0f" && isEmoji(run.after) && !isWordPart(run.before) && !d.inCode(run.Start) {
		return true
	}
	return isEmoji(run.before) && isEmoji(run.after) && strings.Trim(run.chars, emojiStyle) == joiner
}

// shapesNeighbour accepts a single character that selects or completes the glyph beside it.
func (d *document) shapesNeighbour(run hiddenRun) bool {
	switch r, _ := utf8.DecodeRuneInString(run.chars); {
	case '\ufe00' <= r && r <= '\ufe06':
		return run.before > unicode.MaxLatin1 && unicode.In(run.before, unicode.Han, unicode.Sm, unicode.P,
			unicode.Myanmar, unicode.Phags_Pa, unicode.Manichaean, unicode.Egyptian_Hieroglyphs)
	case '\U000e0100' <= r && r <= '\U000e011f': // the registered variants of an ideograph
		return unicode.Is(unicode.Han, run.before)
	case '\u180b' <= r && r <= '\u180f':
		return unicode.Is(unicode.Mongolian, run.before)
	case r == '\ufeff': // tells the encoding of an image's XMP data
		return strings.HasSuffix(d.text[:run.Start], `<?xpacket begin=`+string(run.after))
	case r == '\u034f': // keeps combining marks in order
		return run.touches(unicode.IsMark)
	case r == '\u115f' || r == '\u1160': // completes a Hangul syllable
		return run.touches(func(r rune) bool { return '\u1100' <= r && r <= '\u11ff' })
	case r == '\u17b4' || r == '\u17b5':
		return unicode.Is(unicode.Khmer, run.before)
	case '\u2061' <= r && r <= '\u2064': // MathML's invisible operators
		return run.before == '>' && run.after == '<'
	case 0x1bca0 <= r && r <= 0x1d17a: // shorthand and musical notation
		return 0x1bc00 <= run.before && run.before <= 0x1d1ff
	default:
		return false
	}
}

// typesets accepts the joiners, break hints and direction marks of running text.
func (d *document) typesets(run hiddenRun) bool {
	switch {
	case !run.only(typographic):
		return false
	case run.only(nonJoiner+joiner) && usesJoiners(run.before) && usesJoiners(run.after),
		run.only(breakHints) && isUnspaced(run.before) && isUnspaced(run.after):
		return true
	case d.inCode(run.Start):
		return false
	case run.touches(usesJoiners), run.only(breakHints) && run.touches(isUnspaced):
		return true
	case run.chars == softHyphen:
		return d.hyphenates(run)
	case run.chars == nonJoiner && run.before == 'f' && strings.ContainsRune("fil", run.after):
		// German spelling breaks these ligatures.
		return !d.program && (d.isTranslated() || d.inProse(run.Start))
	case run.splitsASCII():
		return false
	default:
		return d.isTranslated() || run.only(directionMarks) && d.servesRTL(run) || d.escapesMarkup(run)
	}
}

func (d *document) servesRTL(run hiddenRun) bool {
	return d.lineAt(run.Start).rtl > 0 || d.isTranslated() && d.hasRTL()
}

// hyphenates accepts a soft hyphen in running text, and elsewhere in a word that is long enough to need one.
func (d *document) hyphenates(run hiddenRun) bool {
	const longWord = 14
	if !unicode.IsLetter(run.before) || !unicode.IsLetter(run.after) {
		return d.isTranslated()
	}
	if d.isTranslated() || d.inProse(run.Start) || d.language == syntax.HTML || d.language == syntax.Component {
		return true
	}
	inWord := func(r rune) bool { return unicode.IsLetter(r) || r == '\u00ad' }
	left, right := d.text[max(run.Start-longWord, 0):run.Start], d.text[run.End:min(run.End+longWord, len(d.text))]
	return len(left)-len(strings.TrimRightFunc(left, inWord))+len(right)-len(strings.TrimLeftFunc(right, inWord)) >= longWord
}

// escapesMarkup accepts a zero-width space that keeps punctuation from acting as syntax.
func (d *document) escapesMarkup(run hiddenRun) bool {
	switch rest := d.text[run.End:]; {
	case run.chars != zeroWidthSpace:
		return false
	case d.language == syntax.Markdown:
		// A fence within a fence, a heading's anchor with no text, a mention, or the name of an emoji.
		return strings.HasPrefix(rest, "```") || run.before == '[' && linksToHeading(rest) || (run.before == '@' || run.before == ':') && d.inProse(run.Start)
	default:
		// A glob or a quoted "*/" in a block comment. No statement starts like this, so none can seem to follow.
		return run.before == '*' && run.after == '/' && strings.ContainsRune("*)`.,", d.after(run.End+1)) &&
			d.regionAt(run.Start).Kind == syntax.Comment
	}
}

// linksToHeading takes what follows a link's text. Any other link with no visible text hides an address.
func linksToHeading(rest string) bool {
	const longestAddress = 500
	rest, isLink := strings.CutPrefix(rest[:min(len(rest), longestAddress)], "](")
	address, _, _ := strings.Cut(rest, ")")
	return isLink && strings.Contains(address, "#")
}
