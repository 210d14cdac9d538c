package unicode

import (
	_ "embed" // for the rules' pages
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/syntax"
)

var (
	//go:embed doc/hidden-line-break.md
	hiddenLineBreakDoc string
	//go:embed doc/terminal-control.md
	terminalControlDoc string
)

var hiddenLineBreak = &finding.Rule{
	ID:       "unicode/hidden-line-break",
	Severity: finding.Error,
	Message:  "some tools end the line here and others do not; use a line feed, or escape the character",
	Doc:      hiddenLineBreakDoc,
	CWE:      451,
}

var terminalControl = &finding.Rule{
	ID:       "unicode/terminal-control",
	Severity: finding.Error,
	Message:  "a control sequence hides text when this file is shown in a terminal; delete or escape it",
	Doc:      terminalControlDoc,
	CWE:      150,
}

// checkLineBreaks leaves prose and data alone, where these characters are part of the text.
func checkLineBreaks(d *document, separators ...string) {
	if d.language.Class() < syntax.Data {
		return
	}
	// A file with no line feed at all ends its lines with carriage returns.
	if separators[0] == "\r" && !strings.Contains(d.text, "\n") {
		return
	}
	for _, separator := range separators {
		for i := 0; ; {
			n := strings.Index(d.text[i:], separator)
			if n < 0 {
				break
			}
			span := scan.Span{Start: i + n, End: len(d.text) - len(strings.TrimLeft(d.text[i+n:], separator))}
			if d.hidesText(span) {
				severity, value := finding.Error, ""
				inTable := d.before(span.Start) > unicode.MaxASCII && d.after(span.End) > unicode.MaxASCII
				if d.inLiteral(span) && (inTable || d.isSubject(span) || d.inCharacterClass(span)) {
					severity, value = finding.Warning, separator
				}
				fix := d.escapeFix(span, func(rune) bool { return true })
				d.Emit(scan.Diagnostic{Rule: hiddenLineBreak, Span: span, Severity: severity, Value: value, Fix: fix, Key: fmt.Sprintf("%+q", separator), Message: fmt.Sprintf(
					"some tools end the line at this %U and others do not; use a line feed, or escape it", d.after(span.Start))})
			}
			i = span.End
		}
	}
}

// hidesText reports whether what follows a separator could be taken for part of a comment, or for a new line.
func (d *document) hidesText(separator scan.Span) bool {
	rest := strings.TrimLeft(d.text[separator.End:], " \t")
	isReturn := d.text[separator.Start] == '\r'
	switch {
	case rest == "", rest[0] == '\n', d.before(separator.Start) == '\n':
		return false
	case d.File.Legacy && d.inJunk(separator), isReturn && d.amidControls(separator):
		return false
	case d.regionAt(separator.Start-1).Kind == syntax.Comment:
		// A block comment goes on, whatever ends its lines.
		region := d.regionAt(separator.Start - 1)
		text := d.text[region.Start:region.End]
		return !strings.HasSuffix(text, "*/") && !strings.HasSuffix(text, "-->") || strings.HasPrefix(text, "//") || text[0] == '#'
	default:
		return d.program && !isReturn
	}
}

// amidControls recognises binary data that happens to be valid UTF-8.
func (d *document) amidControls(span scan.Span) bool {
	const reach = 16
	return strings.Contains(d.text[max(span.Start-reach, 0):span.Start], "\x00") &&
		strings.Contains(d.text[span.End:min(span.End+reach, len(d.text))], "\x00")
}

// The literals of terminal tricks. A single backspace is how manual pages overstrike.
const (
	controlSequence = "\x1b["
	backspaces      = "\b\b"
)

// checkTerminalControls leaves alone colours, recorded output, and the strings with which programs draw.
func checkTerminalControls(d *document) {
	if !d.program && d.language != syntax.Markdown && d.language != syntax.YAML {
		return
	}
	var trick scan.Span
	report := func() {
		if trick.End > 0 && !d.inJunk(trick) && !d.amidControls(trick) {
			d.Report(terminalControl, trick.Start, trick.End)
		}
	}
	for _, hit := range d.Hits {
		length, conceals := hidingSequence(d.text[hit.Start:])
		if length == 0 || !conceals && d.regionAt(hit.Start).Kind == syntax.String {
			continue
		}
		const nearby = 256
		if trick.End == 0 || hit.Start > trick.End+nearby || strings.Contains(d.text[min(trick.End, hit.Start):hit.Start], "\n") {
			report()
			trick.Start = hit.Start
		}
		trick.End = hit.Start + length
	}
	report()
}

// hidingSequence returns the length of the sequence that starts s, if it erases, moves back or conceals.
func hidingSequence(s string) (length int, conceals bool) {
	if strings.HasPrefix(s, backspaces) {
		return len(backspaces), false
	}
	s = s[len(controlSequence):]
	end := strings.IndexFunc(s, func(r rune) bool { return r != ';' && !unicode.IsDigit(r) })
	switch length = len(controlSequence) + end + 1; {
	case end < 0:
		return 0, false
	case s[end] == 'm' && isConcealing(strings.Split(s[:end], ";")):
		return length, true
	case strings.IndexByte("ADFGHJKMP", s[end]) >= 0:
		return length, false
	default:
		return 0, false
	}
}

// isConcealing looks for the attribute 8, which is not to be confused with colour number 8.
func isConcealing(attributes []string) bool {
	for i := 0; i < len(attributes); i++ {
		switch attribute := strings.TrimLeft(attributes[i], "0"); {
		case attribute == "8":
			return true
		case slices.Contains([]string{"38", "48", "58"}, attribute) && i+1 < len(attributes):
			if i += 2; attributes[i-1] == "2" {
				i += 2
			}
		}
	}
	return false
}
