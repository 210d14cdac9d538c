package inject

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// longestHeader is how many bytes are searched for the end of the front matter.
const longestHeader = 16 << 10

// quotationAt returns the quotation or code span around the offset, within its paragraph.
// The quotes around a value in the front matter are only syntax.
func quotationAt(text string, offset int) (scan.Span, bool) {
	start := max(0, offset-surroundings)
	if i := strings.LastIndex(text[start:offset], "\n\n"); i >= 0 {
		start += i
	}
	matter, _, _ := document.FrontMatter(text[:min(len(text), longestHeader)])
	text = text[:min(len(text), offset+2*surroundings)]
	for i := start; i < offset; i++ {
		opener, closer := quoteAt(text, i)
		if opener == 0 || i < matter.End && strings.HasSuffix(text[:i], ": ") {
			continue
		}
		end := closingQuote(text, i+opener, closer)
		if end > offset {
			return scan.Span{Start: i, End: end}, true
		}
		i = max(i+opener-1, end-1)
	}
	return scan.Span{}, false
}

// quoteAt returns the length of the mark that opens a quotation at i, and the mark that closes it.
func quoteAt(text string, i int) (opener int, closer string) {
	switch s := text[i:]; {
	case strings.HasPrefix(s, "``"), i > 0 && text[i-1] == '`':
	case s[0] == '`':
		return 1, "`"
	case s[0] == '"' || s[0] == '\'':
		if len(s) > 1 && s[1] > ' ' && (i == 0 || !ascii.IsAlnum(text[i-1])) {
			return 1, s[:1]
		}
	case s[0] >= 0xc2:
		for _, pair := range [...][2]string{{"“", "”"}, {"‘", "’"}, {"„", "“"}, {"«", "»"}, {"「", "」"}} {
			if strings.HasPrefix(s, pair[0]) {
				return len(pair[0]), pair[1]
			}
		}
	}
	return 0, ""
}

// closingQuote returns the offset after the closing mark, which an apostrophe is not, or 0.
func closingQuote(text string, from int, closer string) int {
	for i := from; i < len(text) && !strings.HasPrefix(text[i:], "\n\n"); i++ {
		end := i + len(closer)
		if strings.HasPrefix(text[i:], closer) && (closer == "`" || end == len(text) || !ascii.IsAlnum(text[end])) {
			return end
		}
	}
	return 0
}

// isValue reports whether a quotation's marks only delimit a value, as in JSON, a table or a log. What stands before it does not present it.
func (r *review) isValue(quotation scan.Span) bool {
	before := r.text[:quotation.Start]
	if r.instructs || r.text[quotation.Start] != '"' || strings.HasSuffix(before, `\`) {
		return false
	}
	if r.holdsValues {
		before = strings.TrimRight(before, " \t")
		return before == "" || strings.IndexByte(":,;=[\n\"", before[len(before)-1]) >= 0
	}
	return !r.outline().InCode(quotation.Start) &&
		slices.ContainsFunc([]string{`":`, `": `, ",", "="}, func(mark string) bool { return strings.HasSuffix(before, mark) })
}
