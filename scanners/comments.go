package scanners

import (
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/syntax"
)

// CommentRemover says what to delete to be rid of text[start:end], which is in a comment, and
// of whatever is then empty. It reports false if that could change the code around it.
type CommentRemover func(start, end int) (from, to int, ok bool)

// NewCommentRemover reads the decoded text of a file.
func NewCommentRemover(name, text string) CommentRemover {
	file := &scan.File{Path: name, Text: text}
	regions := syntax.Regions(file)
	return func(start, end int) (from, to int, ok bool) {
		span, ok := syntax.Removal(file, regions, scan.Span{Start: start, End: end})
		return span.Start, span.End, ok
	}
}
