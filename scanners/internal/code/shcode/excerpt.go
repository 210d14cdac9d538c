package shcode

import (
	"sort"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// excerpt is shell code put together from pieces of a file.
type excerpt struct {
	strings.Builder
	pieces     []piece
	powerShell bool
}

// piece says that the code from an offset on stands for a span of the file.
type piece struct {
	at   int
	from scan.Span
	// verbatim is set when the code is the span's own text.
	verbatim bool
}

func excerptOf(text string) *excerpt {
	var e excerpt
	e.copy(text, 0, len(text))
	return &e
}

func (e *excerpt) copy(file string, start, end int) {
	e.pieces = append(e.pieces, piece{e.Len(), scan.Span{Start: start, End: end}, true})
	e.WriteString(file[start:end])
}

// substitute adds code that stands for file[start:end].
func (e *excerpt) substitute(code string, start, end int) {
	e.pieces = append(e.pieces, piece{e.Len(), scan.Span{Start: start, End: end}, false})
	e.WriteString(code)
}

// join adds a command on a line of its own.
func (e *excerpt) join(command *excerpt) {
	for _, p := range command.pieces {
		p.at += e.Len()
		e.pieces = append(e.pieces, p)
	}
	e.WriteString(command.String() + "\n\n")
}

func (e *excerpt) pieceAt(offset int) piece {
	if len(e.pieces) == 0 {
		return piece{}
	}
	return e.pieces[max(0, sort.Search(len(e.pieces), func(i int) bool { return e.pieces[i].at > offset })-1)]
}

func (e *excerpt) offset(offset int) int {
	p := e.pieceAt(offset)
	if !p.verbatim {
		return p.from.Start
	}
	return min(p.from.Start+offset-p.at, p.from.End)
}

func (e *excerpt) place(span shell.Span) scan.Span {
	start, last := e.offset(span.Start), e.pieceAt(span.End-1)
	end := last.from.End
	if last.verbatim {
		end = min(end, last.from.Start+span.End-last.at)
	}
	return scan.Span{Start: start, End: max(start, end)}
}

// lineEnd returns the offset of the line end at or after start.
func lineEnd(text string, start int) int {
	if n := strings.IndexByte(text[start:], '\n'); n >= 0 {
		return start + n
	}
	return len(text)
}
