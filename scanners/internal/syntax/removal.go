package syntax

import (
	"strings"

	"github.com/pawl/pawl/scanners/internal/scan"
)

const (
	blanks = " \t"
	// signs start a comment, or a further part of one.
	signs = "/#*-;!%:"
	// delimiterBytes are all that is left of a comment which says nothing.
	delimiterBytes = signs + "<>[]{}()='@" + blanks + "\n"
)

// Removal returns what to delete to be rid of some words on one line of a comment:
// the whole comment if it says nothing else, and its line if that is then empty.
// It reports false if that could change the code around it.
func Removal(file *scan.File, regions []Region, words scan.Span) (scan.Span, bool) {
	text, comment := file.Text, At(regions, words.Start)
	if comment.Kind != Comment || words.End > comment.End {
		return scan.Span{}, false
	}
	opener := strings.Trim(text[comment.Start:words.Start], delimiterBytes)
	if opener != "" && !strings.EqualFold(opener, "rem") || strings.Trim(text[words.End:comment.End], delimiterBytes) != "" {
		return partOfComment(file, comment.Span, words), true
	}
	span, language := comment.Span, Of(file)
	if (language == JavaScript || language == TSX) && isBetweenTags(text, span) {
		span = scan.Span{Start: span.Start - 1, End: span.End + 1} // JSX needs the braces only for the comment.
	}
	lines := scan.Span{Start: file.Line(span.Start).Start, End: file.Line(span.End).End}
	before, after := strings.TrimRight(text[lines.Start:span.Start], blanks), strings.TrimLeft(text[span.End:lines.End], blanks)
	switch {
	case before == "" && after == "":
		// A comment ends a continued command, which would otherwise take in the next line.
		above := strings.TrimSuffix(text[:lines.Start], "\n")
		return wholeLines(text, lines), language == Dockerfile || !strings.HasSuffix(above, `\`)
	case after == "" && (language == Makefile || strings.HasSuffix(before, `\`)):
		return span, true // Here the blanks count.
	case after == "":
		return scan.Span{Start: lines.Start + len(before), End: lines.End}, !strings.HasSuffix(before, "&") || language != Batch
	}
	// In mid-line a comment also keeps two words, or two statements, apart.
	isApart := before == "" || lines.Start+len(before) < span.Start
	return scan.Span{Start: span.Start, End: lines.End - len(after)}, isApart && !strings.Contains(text[span.Start:span.End], "\n")
}

// isBetweenTags recognises a JSX comment that separates no text.
func isBetweenTags(text string, comment scan.Span) bool {
	before, opens := strings.CutSuffix(text[:comment.Start], "{")
	after, closes := strings.CutPrefix(text[comment.End:], "}")
	before, after = strings.TrimRight(before, blanks+"\n"), strings.TrimLeft(after, blanks+"\n")
	return opens && closes && strings.HasSuffix(before, ">") && !strings.HasSuffix(before, "=>") && strings.HasPrefix(after, "<")
}

func partOfComment(file *scan.File, comment, words scan.Span) scan.Span {
	text, line := file.Text, file.Line(words.Start)
	from, to := max(line.Start, comment.Start), min(line.End, comment.End)
	before, after := strings.TrimRight(text[from:words.Start], signs+blanks), text[words.End:to]
	switch {
	case strings.Trim(before, delimiterBytes) != "":
		return scan.Span{Start: from + len(before), End: words.End}
	case strings.Trim(after, delimiterBytes) != "":
		return scan.Span{Start: words.Start, End: to - len(strings.TrimLeft(after, signs+blanks))}
	case comment.Start < line.Start && line.End < comment.End:
		return wholeLines(text, line)
	default:
		return scan.Span{Start: from + len(strings.TrimRight(text[from:words.Start], blanks)), End: words.End}
	}
}

// wholeLines adds one line end, so that a text keeps or lacks its last.
func wholeLines(text string, lines scan.Span) scan.Span {
	if lines.End < len(text) {
		return scan.Span{Start: lines.Start, End: lines.End + 1}
	}
	return scan.Span{Start: max(lines.Start-1, 0), End: lines.End}
}
