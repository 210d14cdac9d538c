// Package display escapes untrusted text for a terminal, Markdown or a workflow command, and
// spells out invisible characters. It imports nothing else of pawl.
package display

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Line returns text for one line of a terminal or log. Controls and invisible characters
// become <U+XXXX>, and bytes that are not UTF-8 become <0xXX>.
func Line(text string) string {
	var b strings.Builder
	for i, r := range text {
		switch {
		case r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd"):
			fmt.Fprintf(&b, "<0x%02X>", text[i])
		// GitHub's runner obeys "##[" anywhere in a line of a log.
		case r == '[' && strings.HasSuffix(text[:i], "##"), IsHidden(r):
			fmt.Fprintf(&b, "<U+%04X>", r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Lines is Line for text whose line breaks are wanted.
func Lines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return strings.Join(lines, "\n")
}

// IsHidden reports whether a character is a control or draws nothing.
func IsHidden(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	const brailleBlank = 0x2800
	return !unicode.IsGraphic(r) || r == brailleBlank ||
		unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// Width returns the number of terminal cells that the result of Line takes.
func Width(line string) int {
	cells := 0
	for _, r := range line {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Me):
		case kind == width.EastAsianWide, kind == width.EastAsianFullwidth:
			cells += 2
		default:
			cells++
		}
	}
	return cells
}

// Markdown returns text that renders as itself, in a paragraph or a table cell:
// no markup, link, mention or emoji.
func Markdown(text string) string {
	var b strings.Builder
	text = Line(text)
	for i, r := range text {
		switch {
		case r == '@' || r == '#':
			// GitHub finds mentions and references after unescaping, but not across a tag.
			fmt.Fprintf(&b, `\%c<!---->`, r)
		case r == '.' && (strings.HasSuffix(strings.ToLower(text[:i]), "www") || strings.Trim(text[:i], "0123456789 ") == ""),
			(r == '-' || r == '+' || r == '=') && strings.TrimSpace(text[:i]) == "",
			strings.ContainsRune("\\`*_[]()<>|~&!$:", r):
			b.WriteByte('\\')
			b.WriteRune(r)
		default:
			b.WriteRune(r)
		}
	}
	return strings.TrimSpace(b.String())
}

// Code returns text as a Markdown code span that is safe in a table cell.
func Code(text string) string {
	text = strings.ReplaceAll(Line(text), "|", "<U+007C>")
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// CommandData escapes the message of a GitHub workflow command.
func CommandData(text string) string { return strings.ReplaceAll(Line(text), "%", "%25") }

// CommandProperty escapes a property of a GitHub workflow command.
func CommandProperty(text string) string {
	return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(CommandData(text))
}

// URI returns a slash-separated path as a relative URI reference.
func URI(path string) string {
	var b strings.Builder
	for i := range len(path) {
		if c := path[i]; (c|0x20)-'a' <= 'z'-'a' || c-'0' <= 9 || strings.IndexByte("/-._~", c) >= 0 {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, "%%%02X", c)
		}
	}
	return b.String()
}
