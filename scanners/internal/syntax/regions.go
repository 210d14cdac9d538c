// Package syntax tells a file's language, and which parts of it are comments and strings.
// It may import package scan and the tokenizers in internal/parse.
package syntax

import (
	"iter"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/jstoken"
	"github.com/pawl/pawl/internal/parse/pytoken"
	"github.com/pawl/pawl/internal/parse/token"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// Kind says what a stretch of a file is.
type Kind uint8

// The kinds. No Region has the kind Code: it is what lies between regions.
const (
	Code Kind = iota
	Comment
	// String also covers regular expressions, here-documents, JSX text and Markdown's
	// code spans and blocks. An interpolated expression is code.
	String
)

// Region is a comment or a string, with its delimiters. A line comment leaves out the line end.
type Region struct {
	scan.Span
	Kind Kind
}

// Regions returns the file's comments and strings, in order and without overlap. It accepts
// any text and takes linear time. A chunk is read as if it began in code.
func Regions(file *scan.File) []Region {
	if file.Binary {
		return nil
	}
	var regions []Region
	source{text: file.Text, out: &regions}.read(Of(file))
	return regions
}

// At returns the region that holds the offset, or the zero Region, whose kind is Code.
func At(regions []Region, offset int) Region {
	i, _ := slices.BinarySearchFunc(regions, offset, func(r Region, offset int) int { return r.End - 1 - offset })
	if i < len(regions) && regions[i].Start <= offset {
		return regions[i]
	}
	return Region{}
}

// source is a part of a file that is in one language.
type source struct {
	text string
	base int
	out  *[]Region
}

func (s source) slice(start, end int) source {
	return source{text: s.text[start:end], base: s.base + start, out: s.out}
}

func (s source) add(kind Kind, start, end int) {
	if start < end {
		*s.out = append(*s.out, Region{Span: scan.Span{Start: s.base + start, End: s.base + end}, Kind: kind})
	}
}

// lineEnd returns the offset of the first line end from i on.
func (s source) lineEnd(i int) int {
	if n := strings.IndexByte(s.text[i:], '\n'); n >= 0 {
		return i + n
	}
	return len(s.text)
}

// after returns the offset after the first closer from i on, or the end of the text.
func (s source) after(i int, closer string) int {
	if n := strings.Index(s.text[i:], closer); n >= 0 {
		return i + n + len(closer)
	}
	return len(s.text)
}

func (s source) read(language Language) {
	switch language {
	case Go:
		s.readGo()
	case JavaScript, TSX:
		s.readTokens(jstoken.All(s.text, jstoken.JSX))
	case TypeScript:
		s.readTokens(jstoken.All(s.text, jstoken.TypeScript))
	case Python:
		s.readTokens(pytoken.All(s.text))
	case Markdown:
		s.readMarkdown()
	case YAML:
		s.readYAML()
	case HTML, XML, Component:
		s.readMarkup(language)
	case PHP:
		s.readPHP()
	default:
		s.readGrammar(grammars[language])
	}
}

func (s source) readTokens(tokens iter.Seq[token.Token]) {
	for tok := range tokens {
		switch tok.Kind {
		case token.Comment:
			s.add(Comment, tok.Start, tok.End())
		case token.String, token.Head, token.Middle, token.Tail, token.Regexp, token.Text:
			s.add(String, tok.Start, tok.End())
		}
	}
}

func (s source) readGo() {
	for at := 0; at < len(s.text); {
		start := at
		switch c := s.text[at]; {
		case c == '`':
			at = s.after(start+1, "`")
			s.add(String, start, at)
		case c == '"' || c == '\'':
			at = goStringEnd(s.text, start)
			s.add(String, start, at)
		case c == '/' && strings.HasPrefix(s.text[at:], "//"):
			at = s.lineEnd(start)
			s.add(Comment, start, at)
		case c == '/' && strings.HasPrefix(s.text[at:], "/*"):
			at = s.after(start+2, "*/")
			s.add(Comment, start, at)
		default:
			at++
		}
	}
}

// goStringEnd returns the end of the string or rune at start. One that is not closed ends with its line.
func goStringEnd(text string, start int) int {
	for at, escaped := start+1, false; at < len(text); at++ {
		switch c := text[at]; {
		case c == '\n':
			return at
		case c == text[start] && !escaped:
			return at + 1
		default:
			escaped = c == '\\' && !escaped
		}
	}
	return len(text)
}
