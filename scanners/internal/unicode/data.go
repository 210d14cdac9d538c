package unicode

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/syntax"
)

// Odd characters also come with text that was collected or generated, which nobody retypes.

// isList reports whether the file is a long list of data, or lies in a folder of data. Settings and lockfiles are not.
func (d *document) isList() bool {
	const fewestLines, fewestBytes = 1000, 100 << 10
	if d.language.Class() != syntax.Data || d.File.Path[0] == '.' || strings.Contains(d.File.Name(), "lock") {
		return false
	}
	return slices.Contains(strings.Split(d.File.Dir(), "/"), "data") || len(d.text) >= fewestBytes || strings.Count(d.text, "\n") >= fewestLines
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

// inCharacterTable reports whether the span is among many other rare characters in a bundle's long line.
func (d *document) inCharacterTable(span scan.Span) bool {
	const reach, fewest, shortestLine = 64, 10, 500
	seen := map[rune]bool{}
	for _, r := range d.text[max(0, span.Start-reach):span.Start] + d.text[span.End:min(len(d.text), span.End+reach)] {
		if r > unicode.MaxASCII && r != utf8.RuneError {
			seen[r] = true
		}
	}
	l := d.lineAt(span.Start)
	return len(seen) >= fewest && l.End-l.Start >= shortestLine && d.language == syntax.JavaScript
}

// isHistory recognises the lists of people and of changes, whose entries are copied from what others typed.
func (d *document) isHistory() bool {
	stem, _, _ := strings.Cut(strings.ToLower(d.File.Name()), ".")
	return !d.program && d.language.Class() != syntax.Data &&
		slices.Contains([]string{"authors", "contributors", "credits", "thanks", "changelog", "changes", "history", "news"}, stem)
}

// isGenerated recognises the header that Go's generators write.
func (d *document) isGenerated() bool {
	const header = 1 << 10
	_, rest, _ := strings.Cut(d.text[:min(len(d.text), header)], "// Code generated ")
	return strings.Contains(rest, "DO NOT EDIT.")
}
