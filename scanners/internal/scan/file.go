package scan

import (
	"path"
	"strings"

	"github.com/pawl/pawl/internal/text/span"
)

// File is a decoded file, or one chunk of a large one.
type File struct {
	// Path is slash-separated and relative to the root of the tree.
	Path string
	// Target is where a companion's bytes are, if a symlink led to them. Findings are placed there.
	Target string
	// Text is valid UTF-8 with LF line ends and no leading BOM, however the file was saved.
	// The engine reuses its memory: clone whatever must outlive the pass.
	Text string
	// Binary files are left undecoded, so their Text is raw bytes.
	Binary bool
	// ASCII is set when Text has no byte above 0x7f.
	ASCII bool
	// Legacy is set when the file was not Unicode, and its stray bytes were read as Latin-1.
	Legacy bool
	// Chunk is set when Text is part of a larger file, and so may begin or end mid-line.
	Chunk bool
}

// Name returns the last element of the path.
func (f *File) Name() string {
	return f.Path[strings.LastIndexByte(f.Path, '/')+1:]
}

// Dir returns the file's folder, which is "." at the root.
func (f *File) Dir() string { return path.Dir(f.Path) }

// Ext returns the extension in lower case, with its dot.
func (f *File) Ext() string { return strings.ToLower(path.Ext(f.Path)) }

// Interpreter returns the name of the program on a leading "#!" line, looking through env.
func (f *File) Interpreter() string {
	if !strings.HasPrefix(f.Text, "#!") {
		return ""
	}
	const longestShebang = 256
	line, _, _ := strings.Cut(f.Text[2:min(len(f.Text), longestShebang)], "\n")
	for word := range strings.FieldsSeq(line) {
		if name := path.Base(word); name != "env" && word[0] != '-' && !strings.Contains(word, "=") {
			return name
		}
	}
	return ""
}

// Span is the bytes from Start to End of a text.
type Span = span.Span

// Line returns the line that holds the offset, without its line end.
// It takes time in proportion to the line, so do not call it for every hit on a long one.
func (f *File) Line(offset int) Span {
	line := Span{Start: strings.LastIndexByte(f.Text[:offset], '\n') + 1, End: len(f.Text)}
	if n := strings.IndexByte(f.Text[offset:], '\n'); n >= 0 {
		line.End = offset + n
	}
	return line
}
