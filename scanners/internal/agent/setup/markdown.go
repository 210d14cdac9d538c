package setup

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// header reads the front matter. Agents put up with invalid YAML in a description or a
// hint, and many files have some, so after a fault only the keys that act must parse.
func (r *reader) header() {
	// YAML takes a lone carriage return as a line end.
	text := strings.ReplaceAll(r.text, "\r", "\n")
	root, err := document.ParseFrontMatter(text)
	if matter, body, ok := document.FrontMatter(text); err != nil && ok {
		root, err = document.ParseFrontMatter(r.actingKeys(text, matter, body))
	}
	r.parsed(root, err)
}

// actingKeys returns the header with every other key blanked. It reads a one-line list of tools itself.
func (r *reader) actingKeys(text string, matter document.Span, body int) string {
	header := []byte(text[:body])
	at, keep := matter.Start, false
	for line := range strings.Lines(text[matter.Start:matter.End]) {
		if name, value, ok := strings.Cut(line, ":"); ok && !strings.ContainsAny(line[:1], " \t-#") {
			switch strings.Trim(name, `"' `) {
			case "hooks", "mcpServers", "mcp-servers", "permissionMode", "permission":
				keep = true
			case "allowed-tools", "allowedTools":
				if keep = len(strings.TrimSpace(value)) <= len(">-"); !keep {
					from := at + len(name) + 1
					for _, rule := range splitRules(value) {
						r.allow(scan.Span{Start: from + rule.Start, End: from + rule.End}, value[rule.Start:rule.End])
					}
				}
			default:
				keep = false
			}
		}
		if !keep {
			copy(header[at:], strings.Repeat(" ", len(strings.TrimSuffix(line, "\n"))))
		}
		at += len(line)
	}
	return string(header)
}

func (r *reader) inlineCommands() {
	if r.kind.Role == surface.Subagent {
		return
	}
	for _, span := range r.inline(r.text) {
		r.Commands = append(r.Commands, Command{
			Span: span, Trigger: InlineTrigger, Code: r.text[span.Start:span.End],
			Locate: func(s shell.Span) scan.Span { return scan.Span{Start: span.Start + s.Start, End: span.Start + s.End} },
		})
	}
}

// template reads the inline commands of a prompt that is a value in a document.
func (r *reader) template(e document.Entry) {
	text := e.Value.Text()
	for _, span := range r.inline(text) {
		locate := func(s shell.Span) scan.Span {
			return r.locate(e.Value, span.Start+s.Start, span.Start+s.End)
		}
		code := text[span.Start:span.End]
		r.Commands = append(r.Commands, Command{Span: locate(shell.Span{End: len(code)}), Trigger: InlineTrigger, Code: code, Locate: locate})
	}
}

// inline finds !`command`, fences tagged "!" and Gemini's !{command}. Agents
// replace them without parsing the Markdown, so they run inside a quoted example too.
func (r *reader) inline(text string) (spans []scan.Span) {
	braces := r.kind.Host.BraceCommands
	for at := 0; ; {
		n := strings.IndexByte(text[at:], '!')
		if n < 0 {
			return spans
		}
		before, rest := text[:at+n], text[at+n+1:]
		at += n + 1
		var length int
		switch {
		case strings.HasSuffix(before, "```"):
			if length = strings.Index(rest, "```"); length < 0 {
				length = len(rest)
			}
		case strings.HasPrefix(rest, "`") && (before == "" || endsInSpace(before)):
			at++
			length = strings.IndexByte(rest[1:], '`')
		case braces && strings.HasPrefix(rest, "{"):
			at++
			length = closingBrace(rest[1:])
		}
		if length > 0 {
			spans = append(spans, scan.Span{Start: at, End: at + length})
			at += length
		}
	}
}

func endsInSpace(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return unicode.IsSpace(last)
}

func closingBrace(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return len(text)
}
