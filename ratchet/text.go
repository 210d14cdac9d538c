package ratchet

import (
	"io/fs"
	"strings"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/treefs"
)

// fileText is a scanned file, decoded as the scanners saw it.
type fileText struct {
	text       string
	lineStarts []int
	ascii      bool
	// unread is set when the file is there but its text could not be had.
	unread bool
	// secretIDs are the version 1 ids of its words, sorted, once they have been needed.
	secretIDs []string
}

func (j *judgement) textOf(path string) *fileText {
	if j.texts[path] == nil {
		j.texts[path] = readText(j.scope.Tree, path)
	}
	return j.texts[path]
}

func readText(tree fs.FS, path string) *fileText {
	const largest = 4 << 20
	text, err := treefs.ReadText(tree, path, largest)
	file := &fileText{text: text, lineStarts: []int{0}, ascii: utf8.RuneCountInString(text) == len(text), unread: err != nil}
	for line := range strings.Lines(text) {
		file.lineStarts = append(file.lineStarts, file.lineStarts[len(file.lineStarts)-1]+len(line))
	}
	return file
}

// offset returns the offset of a position, or the end of the text for one beyond it.
func (f *fileText) offset(at finding.Position) int {
	offset := f.lineStarts[min(max(at.Line, 1), len(f.lineStarts))-1]
	if f.ascii {
		return min(offset+max(at.Column-1, 0), len(f.text))
	}
	for column := 1; column < at.Column && offset < len(f.text); column++ {
		_, size := utf8.DecodeRuneInString(f.text[offset:])
		offset += size
	}
	return offset
}

// line returns a line with its line end, or "" for one that the text does not have.
func (f *fileText) line(number int) string {
	if number < 1 {
		return ""
	}
	return f.text[f.offset(finding.Position{Line: number}):f.offset(finding.Position{Line: number + 1})]
}
