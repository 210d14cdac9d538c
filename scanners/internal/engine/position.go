package engine

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// advance returns the position after text, which starts at from.
func advance(from finding.Position, text string, ascii bool) finding.Position {
	if lines := strings.Count(text, "\n"); lines > 0 {
		from = finding.Position{Line: from.Line + lines, Column: 1}
		text = text[strings.LastIndexByte(text, '\n')+1:]
	}
	if ascii {
		from.Column += len(text)
	} else {
		from.Column += utf8.RuneCountInString(text)
	}
	return from
}

// runeStart moves an offset into the text, and back to the start of its character.
func runeStart(text string, offset int) int {
	offset = min(max(offset, 0), len(text))
	for i := 1; i < utf8.UTFMax && offset > 0 && offset < len(text) && !utf8.RuneStart(text[offset]); i++ {
		offset--
	}
	return offset
}

// locator turns spans into locations in one sweep, however many share a line.
type locator struct {
	view      *view
	offsets   []int
	positions []finding.Position
}

// want announces a span. Every call comes before the first to locate.
func (l *locator) want(span scan.Span) { l.offsets = append(l.offsets, span.Start, span.End) }

func (l *locator) locate(span scan.Span) finding.Location {
	if l.positions == nil {
		slices.Sort(l.offsets)
		position, last := l.view.origin, 0
		for _, offset := range l.offsets {
			offset = runeStart(l.view.file.Text, offset)
			position, last = advance(position, l.view.file.Text[last:offset], l.view.file.ASCII), offset
			l.positions = append(l.positions, position)
		}
	}
	start, _ := slices.BinarySearch(l.offsets, span.Start)
	end, _ := slices.BinarySearch(l.offsets, span.End)
	return finding.Location{Path: l.view.path, Start: l.positions[start], End: l.positions[end]}
}
