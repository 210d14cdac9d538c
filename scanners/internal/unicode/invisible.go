package unicode

import (
	"cmp"
	_ "embed" // for the rule's page
	"fmt"
	"path"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/lookalike"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/syntax"
)

//go:embed doc/invisible-character.md
var invisibleCharacterDoc string

var invisibleCharacter = &finding.Rule{
	ID:       "unicode/invisible-character",
	Severity: finding.Error,
	Message:  "invisible characters make this text differ from what is shown; delete or escape them",
	Doc:      invisibleCharacterDoc,
	CWE:      451,
}

// isHidden adds the interlinear annotation marks, which most displays drop too, and the blank Braille cell.
func isHidden(r rune) bool {
	return lookalike.IsInvisible(r) || '\ufff9' <= r && r <= '\ufffb' || r == '\u2800'
}

// hiddenRun is a run of hidden characters and its visible neighbours.
type hiddenRun struct {
	scan.Span
	// chars leaves out bidi controls, which have their own rule.
	chars         string
	before, after rune
}

// checkHidden visits each run of hidden characters, and each line with a bidi control.
func checkHidden(d *document) {
	bidiChecked := 0
	for i := nextNonASCII(d.text, 0); i < len(d.text); i = nextNonASCII(d.text, i) {
		r, size := utf8.DecodeRuneInString(d.text[i:])
		if !isHidden(r) {
			i += size
			continue
		}
		span := scan.Span{Start: i, End: len(d.text) - len(strings.TrimLeftFunc(d.text[i:], isHidden))}
		chars := strings.Map(dropBidiControl, d.text[i:span.End])
		if len(chars) < span.End-i && i >= bidiChecked {
			l := d.lineAt(i)
			checkBidi(d, l)
			bidiChecked = l.End
		}
		run := hiddenRun{Span: span, chars: chars, before: d.before(i), after: d.after(span.End)}
		run.before = cmp.Or(escapedBefore(d.text[:i]), run.before)
		if strings.HasSuffix(d.text[:i], `\n`) && strings.HasPrefix(d.text[span.End:], `\n`) && d.inLiteral(span) {
			run.before, run.after = '\n', '\n' // It is alone on a line of the string.
		}
		if chars != "" && !d.inJunk(span) && !d.isNeeded(run) {
			reportHidden(d, run)
		}
		i = span.End
	}
}

// escapedBefore returns the emoji or other astral character whose escape, as \u{1F3CD} or \U0001F3CD, ends the text, or 0.
func escapedBefore(text string) rune {
	const longestEscape, firstAstral = len(`\U0001F3CD`), 0x10000
	tail := text[max(0, len(text)-longestEscape):]
	escape := tail[strings.LastIndexByte(tail, '\\')+1:]
	code, err := strconv.ParseInt(strings.Trim(escape, "uU{}"), 16, 32)
	if err != nil || len(escape) == len(tail) || escape[0] != 'u' && escape[0] != 'U' || code < firstAstral {
		return 0
	}
	return rune(code)
}

func dropBidiControl(r rune) rune {
	if isBidiControl(r) {
		return -1
	}
	return r
}

func reportHidden(d *document, run hiddenRun) {
	first, _ := utf8.DecodeRuneInString(run.chars)
	count := utf8.RuneCountInString(run.chars)
	diagnostic := scan.Diagnostic{Rule: invisibleCharacter, Span: run.Span}
	if count == 1 {
		diagnostic.Message = fmt.Sprintf("invisible %U makes this text differ from what is shown; delete or escape it", first)
	} else {
		diagnostic.Message = fmt.Sprintf("%d invisible characters, starting with %U, can carry hidden text; delete or escape them",
			count, first)
	}
	// Pasting leaves these beside words, where they split nothing and are too few to say anything.
	// A warning is listed once in a file, with its other places.
	isMild := count <= 2 && run.only(typographic+emojiStyle) && d.isAside(run) ||
		!canSpell(run.chars) && (d.isSubject(run.Span) || d.inTestComment(run.Span) || d.isQuotedAlone(run) || d.isStray(run)) ||
		(count == 1 || run.chars == translatorsMark) && d.disguisesNothing(run)
	switch {
	case isMild:
	case !canSpell(run.chars) && d.inPackedData(run.Span):
		isMild, diagnostic.Message = true, fmt.Sprintf("invisible %U is in a string of packed data; escape it", first)
	case d.isInert(run):
		isMild, diagnostic.Message = true, fmt.Sprintf("invisible %U touches no ASCII word, and spells nothing; delete or escape it", first)
	}
	if isMild && !d.fakesComment(run) {
		diagnostic.Severity, diagnostic.Value = finding.Warning, run.chars
	}
	// Escaping hidden text would only get it past the scan.
	if !canSpell(run.chars) {
		diagnostic.Fix = d.escapeFix(run.Span, func(r rune) bool { return !isBidiControl(r) })
	}
	d.Emit(diagnostic)
}

// fakesComment reports whether the run splits the mark that opens a comment, so that what seems to be commented out runs.
func (d *document) fakesComment(run hiddenRun) bool {
	const reach = 80
	head := d.text[max(0, run.Start-reach):run.Start]
	if d.language == syntax.HTML {
		return run.after == '-' && (strings.HasSuffix(head, "<!") || strings.HasSuffix(head, "<!-"))
	}
	// In JavaScript it makes a regular expression, which only a minifier starts a statement with.
	lead := strings.TrimRight(strings.TrimSuffix(head, "/"), " \t")
	return d.program && run.before == '/' && (run.after == '/' || run.after == '*') && d.regionAt(run.Start).Start == run.Start-1 &&
		(strings.Contains(head, "\n") || !d.isMinified(run.Span)) &&
		(lead == "" || strings.ContainsAny(lead[len(lead)-1:], "\n;{}")) && !strings.HasSuffix(strings.TrimSpace(lead), ",") && !strings.HasSuffix(strings.TrimSpace(lead), "(")
}

// isAside reports whether the run is where it can change no name and no value that is compared.
func (d *document) isAside(run hiddenRun) bool {
	if d.inProse(run.Start) || d.File.Ext() == ".log" {
		return run.touches(unicode.IsSpace) || run.touches(func(r rune) bool { return r > unicode.MaxASCII }) || !d.program && !run.splitsASCII()
	}
	return !d.program && run.before == ' ' && !isWordPart(run.after) && d.regionAt(run.Start).Kind == syntax.String
}

// isQuotedAlone reports whether the run is all that stands between quotes, as in a list of characters to strip.
func (d *document) isQuotedAlone(run hiddenRun) bool {
	closed := run.after == run.before || run.after == '\\' && d.after(run.End+1) == run.before
	// Many short strings that repeat a few characters can spell as much as a long one.
	repeats := strings.ContainsFunc(run.chars, func(r rune) bool { return strings.Count(run.chars, string(r)) > 1 })
	return (run.before == '"' || run.before == '\'') && closed && !repeats && !d.inCode(run.Start)
}

// isStray recognises the leavings of pasting and typesetting, in text that is only shown.
func (d *document) isStray(run hiddenRun) bool {
	// A run of one character, however long, says next to nothing.
	first, _ := utf8.DecodeRuneInString(run.chars)
	switch {
	case d.inTableString(run.Span), d.inCharacterClass(run.Span):
		return true
	case d.inCode(run.Start), !run.only(string(first)):
		return false
	case run.only(typographic) && d.defusesLink(run.Span):
		return true
	case run.only(typographic) && (d.inListedPhrase(run.Span) || d.showsMessages() || d.isEnglishCatalogue()):
		return true
	case run.only(emojiStyle):
		// The emoji before it was deleted from a sentence.
		const reach = 32
		return !ascii.IsWord(run.after) && strings.Contains(d.text[max(d.regionAt(run.Start).Start, run.Start-reach):run.Start], " ")
	case run.splitsASCII():
		return d.language == syntax.HTML && run.chars == "\u2060" && d.regionAt(run.Start).Kind == syntax.Code
	case run.only(directionMarks):
		return d.listsData() || d.language.Class() == syntax.Data && path.Base(d.File.Dir()) == "data"
	case d.language == syntax.HTML:
		return run.chars == "\u2060"
	}
	return d.isTranslated() && run.only(nonJoiner+joiner) && !run.touches(ascii.IsWord) || run.only(typographic) && d.isHistory()
}

// defusesLink reports whether the span splits the :// of a link in markup, which keeps it from being rewritten. It can lead to no other host.
func (d *document) defusesLink(span scan.Span) bool {
	head := strings.TrimSuffix(d.text[:span.Start], ":/")
	return len(head) < span.Start && d.after(span.End) == '/' && strings.HasSuffix(strings.TrimSuffix(head, "s"), `href="http`)
}

// disguisesNothing reports whether one character of a string, of data or of a document is apart from every ASCII word, as in a table
// of characters. A mark for right-to-left text can still move the digits and punctuation that share its string.
func (d *document) disguisesNothing(run hiddenRun) bool {
	inData := !d.program && (d.language.Class() == syntax.Data || d.language.Class() == syntax.Prose) || d.program && d.inLiteral(run.Span)
	region := d.regionAt(run.Start)
	alone := region.Start == run.Start-1 && region.End == run.End+1
	return inData && !run.touches(ascii.IsWord) && !canSpell(run.chars) && (alone || !run.only("\u200f\u061c"))
}

// only reports whether the run has no characters but those of the set.
func (run hiddenRun) only(set string) bool { return strings.Trim(run.chars, set) == "" }

func (run hiddenRun) touches(is func(rune) bool) bool { return is(run.before) || is(run.after) }

func (run hiddenRun) splitsASCII() bool { return ascii.IsWord(run.before) && ascii.IsWord(run.after) }
