package unicode

import (
	"math/bits"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/purpose"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/syntax"
)

// document is a file and what the rules know of its context, each part worked out on first use.
type document struct {
	*scan.Pass
	text     string
	language syntax.Language
	// program is set when what is not a comment or a string is names and operators.
	program bool
	// regions is the costly part: ask only about text that is already suspect.
	regions                       func() []syntax.Region
	isTranslated                  func() bool
	showsMessages                 func() bool
	hasRTL, isBundle              func() bool
	namesFolding                  func() bool
	namesOddCharacters, listsData func() bool
	purposes                      func() purpose.Set
	testModules                   func() purpose.TestModules
	lastLine                      line
	// inert counts the characters that isInert has accepted.
	inert int
	// escapable holds the starts of the strings that have escapes, once a fix has needed them.
	escapable map[int]bool
}

func newDocument(pass *scan.Pass) *document {
	file := pass.File
	language := syntax.Of(file)
	d := &document{
		Pass:         pass,
		text:         file.Text,
		language:     language,
		program:      language.Class() == syntax.Program,
		regions:      sync.OnceValue(func() []syntax.Region { return syntax.Regions(file) }),
		isTranslated: sync.OnceValue(func() bool { return isTranslation(file) }),
		hasRTL:       sync.OnceValue(func() bool { return strings.ContainsFunc(file.Text, isRTL) }),
		namesFolding: sync.OnceValue(func() bool { return namesFolding(file.Text) }),
		purposes:     sync.OnceValue(func() purpose.Set { return purpose.Of(file.Path) }),
		testModules:  sync.OnceValue(func() purpose.TestModules { return purpose.TestModulesOf(file.Path, file.Text) }),
	}
	d.showsMessages = sync.OnceValue(d.holdsMessages)
	d.isBundle = sync.OnceValue(d.readsAsBundle)
	d.listsData = sync.OnceValue(d.isList)
	d.namesOddCharacters = sync.OnceValue(func() bool { return namesOddCharacters(file.Text) })
	return d
}

// Emit adds to a warning in a bundle that this is why it is no error.
func (d *document) Emit(diagnostic scan.Diagnostic) {
	if diagnostic.Severity == finding.Warning && diagnostic.Message != "" && d.inLiteral(diagnostic.Span) && d.isMinified(diagnostic.Span) {
		diagnostic.Message = "in a bundle's string, " + diagnostic.Message
	}
	d.Pass.Emit(diagnostic)
}

func (d *document) regionAt(offset int) syntax.Region { return syntax.At(d.regions(), offset) }

// inCode reports whether the offset is among a program's names and operators.
func (d *document) inCode(offset int) bool {
	return d.program && d.regionAt(offset).Kind == syntax.Code
}

// inProse reports whether the offset is in text that only people read.
func (d *document) inProse(offset int) bool {
	kind := d.regionAt(offset).Kind
	return kind == syntax.Comment || kind == syntax.Code && d.language.Class() == syntax.Prose
}

// before and after return the characters on each side of an offset. The text's ends count as line ends.
func (d *document) before(offset int) rune {
	if offset == 0 {
		return '\n'
	}
	r, _ := utf8.DecodeLastRuneInString(d.text[:offset])
	return r
}

func (d *document) after(offset int) rune {
	if offset >= len(d.text) {
		return '\n'
	}
	r, _ := utf8.DecodeRuneInString(d.text[offset:])
	return r
}

// line is a line and the counts of its letters.
type line struct {
	scan.Span
	ascii, rtl int
	// native counts the other letters that could not pass for ASCII.
	native int
	// marks counts semicolons, braces and equals signs.
	marks int
	// hasRTLMark is set when an invisible mark acts as a right-to-left letter.
	hasRTLMark bool
}

// lineAt remembers its last answer, so that visiting offsets in order takes linear time.
func (d *document) lineAt(offset int) line {
	if d.lastLine.Start <= offset && offset < d.lastLine.End {
		return d.lastLine
	}
	l := line{Span: d.File.Line(offset)}
	for _, r := range d.text[l.Start:l.End] {
		switch {
		case ascii.IsLetter(r):
			l.ascii++
		case r == ';' || r == '{' || r == '=':
			l.marks++
		case r == '\u200f' || r == '\u061c':
			l.hasRTLMark = true
		case isRTL(r):
			l.rtl++
		case r > unicode.MaxLatin1 && unicode.IsLetter(r) && likenessOf(r) == distinct:
			l.native++
		}
	}
	d.lastLine = l
	return l
}

// Junk is dense when this many of the bytes within reach, on each side, are junk.
const reach, dense = 32, 4

// inJunk reports whether the span is an accident of bytes that were never UTF-8:
// part of a legacy encoding, of binary data inside a text file, or of a quoted byte string.
func (d *document) inJunk(span scan.Span) bool {
	// Two stray bytes often form a character. Three seldom do, so those need junk all around.
	likely := !strings.ContainsFunc(d.text[span.Start:span.End], func(r rune) bool { return utf8.RuneLen(r) > 2 })
	if !d.File.Legacy {
		return likely && d.followsByteEscape(span) || d.amidReplacements(span)
	}
	left := countJunk(d.text[max(span.Start-reach, 0):span.Start])
	right := countJunk(d.text[span.End:min(span.End+reach, len(d.text))])
	if likely {
		return left+right > 1 || countJunk(d.text[span.Start:span.End]) > 0
	}
	return left >= dense && right >= dense
}

// amidReplacements recognises a few characters in binary data that was pasted into a document,
// where each byte that formed no character became U+FFFD. In a file that is such data from its start, controls of direction count too.
func (d *document) amidReplacements(span scan.Span) bool {
	const longest = 12
	isData := d.language == syntax.Unknown && strings.Contains(d.text[:min(len(d.text), reach)], "\x00")
	return (d.language.Class() == syntax.Prose || isData) && span.End-span.Start <= longest && !d.touchesWord(span) &&
		!strings.ContainsFunc(d.text[span.Start:span.End], func(r rune) bool { return r > 0xffff || isBidiControl(r) && !isData }) &&
		strings.Count(d.text[max(span.Start-reach, 0):span.Start], "\ufffd") >= dense/2 &&
		strings.Count(d.text[span.End:min(span.End+reach, len(d.text))], "\ufffd") >= dense/2
}

// touchesWord reports whether the span, with the letters beside it, has more letters than chance gives.
func (d *document) touchesWord(span scan.Span) bool {
	const shortestWord = 4
	left, right := d.text[max(span.Start-shortestWord, 0):span.Start], d.text[span.End:min(span.End+shortestWord, len(d.text))]
	letters := len(left) - len(strings.TrimRightFunc(left, ascii.IsLetter)) + len(right) - len(strings.TrimLeftFunc(right, ascii.IsLetter))
	for _, r := range d.text[span.Start:span.End] {
		if unicode.IsLetter(r) {
			letters++
		}
	}
	return letters >= shortestWord
}

// followsByteEscape looks for an escape such as \x9d, but not for the \x1b that starts a colour.
func (d *document) followsByteEscape(span scan.Span) bool {
	before := d.text[max(span.Start-len(`\x00`), 0):min(span.Start+2, span.End)]
	_, digits, found := strings.Cut(before, `\x`)
	return found && !strings.HasPrefix(digits, "1b") && d.text[span.Start] >= ' '
}

func countJunk(s string) int {
	n := 0
	for _, r := range s {
		if r < '\t' || '\r' < r && r < ' ' || '~' < r && r <= unicode.MaxLatin1 {
			n++
		}
	}
	return n
}

// nextNonASCII returns the offset of the first byte above 0x7f from i on, or len(s).
func nextNonASCII(s string, i int) int {
	const highBits = 0x8080808080808080
	if i < len(s) && s[i] >= utf8.RuneSelf {
		return i
	}
	for ; i+32 <= len(s); i += 32 {
		block := s[i : i+32]
		if (load(block)|load(block[8:])|load(block[16:])|load(block[24:]))&highBits != 0 {
			break
		}
	}
	for ; i+8 <= len(s); i += 8 {
		if high := load(s[i:i+8]) & highBits; high != 0 {
			return i + bits.TrailingZeros64(high)/8
		}
	}
	for i < len(s) && s[i] < utf8.RuneSelf {
		i++
	}
	return i
}

// load returns the first eight bytes, which the compiler reads in one instruction.
func load(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}
