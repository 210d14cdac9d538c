package unicode

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/syntax"
)

// These judge characters by what they can do where they stand, in a file of any purpose but an agent's.

func (d *document) isForAgent() bool {
	return d.Settings.Untrusted || surface.Classify(d.File.Path).Role != 0
}

// isInert reports whether a few typographic characters, in a string, a comment or prose, change no word or delimiter.
// Many such runs could spell a text between them, so a file has only so many.
func (d *document) isInert(run hiddenRun) bool {
	const longest, mostInFile = 4, 48
	chars := []rune(run.chars)
	count := len(chars)
	if count > longest || !run.only(typographic+emojiStyle) || canSpell(run.chars) || d.isForAgent() ||
		strings.ContainsAny(run.chars, "\u200f\u061c") && d.lineAt(run.Start).rtl == 0 { // These move digits and punctuation.
		return false
	}
	// A character that comes back after another is a digit of a code.
	if chars = slices.Compact(chars); len(chars) > len(slices.Compact(slices.Sorted(slices.Values(chars)))) || !d.changesNoToken(run) {
		return false
	}
	d.inert += count
	return d.inert <= mostInFile
}

func (d *document) changesNoToken(run hiddenRun) bool {
	const reach = 80
	head, tail := d.text[max(0, run.Start-reach):run.Start], d.text[run.End:min(len(d.text), run.End+reach)]
	head = head[strings.LastIndexByte(head, '\n')+1:]
	tail, _, _ = strings.Cut(tail, "\n")
	kind := d.regionAt(run.Start).Kind
	isRead := kind == syntax.Comment || d.language.Class() == syntax.Prose
	if !isRead && kind != syntax.String || run.before == '\\' {
		return false
	}
	// People quote signs in backticks, and keep them from acting as markup.
	opening := strings.LastIndexByte(head, '`')
	if rest, _, closed := strings.Cut(tail, "`"); isRead && closed && strings.Count(head, "`")%2 == 1 {
		sample := head[opening+1:] + rest
		if letters := strings.FieldsFunc(sample, func(r rune) bool { return !ascii.IsWord(r) }); len(strings.Join(letters, "")) <= 1 {
			return true
		}
	}
	isSign := func(r rune) bool { return ' ' < r && r <= unicode.MaxASCII }
	endsEscape := ascii.IsWord(run.before) && !strings.HasSuffix(unescaped(head), string(run.before))
	left := isSign(run.before) && !endsEscape
	return !ascii.IsWord(run.after) && (!left || !ascii.IsWord(run.before) && !isSign(run.after))
}

// embedsInRTL reports whether controls other than overrides are among the right-to-left letters of one string, and move no code.
func (d *document) embedsInRTL(l line, span scan.Span) bool {
	const reach = 32
	literal := d.regionAt(span.Start)
	return d.inLiteral(span) && !d.isForAgent() && !strings.ContainsAny(d.text[span.Start:span.End], string([]rune{lro, rlo})) &&
		strings.ContainsFunc(d.text[max(literal.Start, span.Start-reach):min(literal.End, span.End+reach)], isRTL) && d.movesNoCode(l, span)
}
