package unicode

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/syntax"
)

// Odd characters also come with text that was collected or generated, which nobody retypes.

// isList reports whether the file is a long list of data. Settings and lockfiles are not, and long YAML is nearly always settings.
func (d *document) isList() bool {
	const fewestLines, fewestBytes = 1000, 100 << 10
	if d.language.Class() != syntax.Data || d.language == syntax.YAML || d.File.Path[0] == '.' || strings.Contains(d.File.Name(), "lock") {
		return false
	}
	return len(d.text) >= fewestBytes || strings.Count(d.text, "\n") >= fewestLines
}

// inListedPhrase reports whether the span is in a list's value of several words, such as a name or a description.
func (d *document) inListedPhrase(span scan.Span) bool {
	const reach = 80
	if !d.listsData() {
		return false
	}
	head, tail := d.text[max(0, span.Start-reach):span.Start], d.text[span.End:min(len(d.text), span.End+reach)]
	head = strings.TrimLeft(head[strings.LastIndexAny(head, "\"\n:=")+1:], " -")
	if end := strings.IndexAny(tail, "\"\n"); end >= 0 {
		if strings.HasPrefix(tail[end:], `":`) {
			return false
		}
		tail = tail[:end]
	}
	return strings.Contains(strings.TrimSpace(head+"x"+tail), " ")
}

// isListedClick recognises a proper name with one of the click letters of southern Africa, in a list's value that has no twin in ASCII.
func (c *wordChecker) isListedClick(span scan.Span, d disguise) bool {
	return '\u01c0' <= d.culprit && d.culprit <= retroflexClick && d.foreign <= 2 && c.listsData() && !c.inHost(span) &&
		strings.ContainsFunc(c.text[span.Start:span.End], unicode.IsUpper) && c.after(span.End+1) != ':' && !c.twins.hasASCII(c.text[span.Start:span.End], syntax.String)
}

// fewestInTable is how many different characters make a table of them.
const fewestInTable = 10

// inCharacterTable reports whether the span is among many other rare characters in a part of a bundle's long line.
func (d *document) inCharacterTable(span, part scan.Span) bool {
	const reach, shortestLine = 64, 500
	seen := map[rune]bool{}
	for _, r := range d.text[max(part.Start, span.Start-reach):span.Start] + d.text[span.End:min(part.End, span.End+reach)] {
		if r > unicode.MaxASCII && r != utf8.RuneError {
			seen[r] = true
		}
	}
	l := d.lineAt(span.Start)
	return len(seen) >= fewestInTable && l.End-l.Start >= shortestLine && d.language == syntax.JavaScript
}

// isTableKey reports whether the span is one of many keys that are single letters beyond ASCII, as in a table for transliteration.
func (d *document) isTableKey(span scan.Span) bool {
	const reach = 200
	if utf8.RuneCountInString(d.text[span.Start:span.End]) != 1 || d.after(span.End) != ':' {
		return false
	}
	keys := 0
	near := d.text[max(0, span.Start-reach):min(len(d.text), span.End+reach)]
	for word := range strings.FieldsFuncSeq(near, func(r rune) bool { return r == ',' || r == '{' || unicode.IsSpace(r) }) {
		if letter, size := utf8.DecodeRuneInString(word); letter > unicode.MaxASCII && strings.HasPrefix(word[size:], ":") {
			keys++
		}
	}
	return keys >= fewestInTable
}

// inTableString reports whether the span is in a string that is such a table, where it splits no word and governs no text.
func (d *document) inTableString(span scan.Span) bool {
	text := d.text[span.Start:span.End]
	return d.inLiteral(span) && (!ascii.IsWord(d.before(span.Start)) || !ascii.IsWord(d.after(span.End))) &&
		!strings.ContainsFunc(unescaped(text), ascii.IsLetter) && !mimicsSyntax(text) && d.inCharacterTable(span, d.regionAt(span.Start).Span)
}

// inPackedData reports whether the span is in a string that stores numbers as characters, as maps do:
// it has no space, has more than ASCII, and is near controls that no text has.
func (d *document) inPackedData(span scan.Span) bool {
	const reach, shortestLine = 128, 10_000
	if l := d.lineAt(span.Start); !d.inLiteral(span) || l.End-l.Start < shortestLine {
		return false
	}
	literal := d.regionAt(span.Start)
	from, to := max(0, span.Start-reach), min(len(d.text), span.End+reach)
	rest, near := d.text[max(literal.Start, from):span.Start]+d.text[span.End:min(literal.End, to)], d.text[from:to]
	return !strings.Contains(rest, " ") && nextNonASCII(rest, 0) < len(rest) &&
		strings.ContainsFunc(near, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsControl(r) })
}

// isHistory recognises the lists of people and of changes, whose entries are copied from what others typed.
// In a hidden folder, such a name is more likely that of an agent's command.
func (d *document) isHistory() bool {
	stem, _, _ := strings.Cut(strings.ToLower(d.File.Name()), ".")
	if path.Base(d.File.Dir()) == "changelog" {
		stem = "changelog"
	}
	return !d.program && d.language.Class() != syntax.Data && !strings.Contains("/"+d.File.Path, "/.") &&
		slices.Contains([]string{"authors", "contributors", "credits", "thanks", "changelog", "changes", "history", "news"}, stem)
}

// isGeneratedBy reports whether the file has the header that Go's generators write, with that generator's name.
func (d *document) isGeneratedBy(name string) bool {
	const header = 1 << 10
	_, rest, _ := strings.Cut(d.text[:min(len(d.text), header)], "// Code generated by "+name)
	return strings.Contains(rest, "DO NOT EDIT.")
}

// inCharacterClass reports whether the span is in a string, between brackets that hold no letter but those of escapes.
func (d *document) inCharacterClass(span scan.Span) bool {
	const reach = 80
	if !d.inLiteral(span) {
		return false
	}
	literal := d.regionAt(span.Start)
	head := d.text[max(literal.Start, span.Start-reach):span.Start]
	tail, _, closed := strings.Cut(d.text[span.End:min(literal.End, span.End+reach)], "]")
	open := strings.LastIndexByte(head, '[')
	if !closed || open <= strings.LastIndexByte(head, ']') {
		return false
	}
	members := head[open+1:] + " " + tail
	return members != " " && !mimicsSyntax(members) && !strings.ContainsFunc(unescaped(members), ascii.IsWord)
}
