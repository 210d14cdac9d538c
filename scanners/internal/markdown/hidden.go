package markdown

import (
	"strings"

	"github.com/pawl/pawl/scanners/internal/scan"
)

const (
	longestTag = 512
	// Text is out of sight after this many spaces or blank lines.
	paddingSpaces = 120
	paddingLines  = 30
)

// Hidden reports whether a reviewer would miss the text at the offset: it is in a comment,
// a hidden element, a link definition or an image's description, or it follows padding.
func (d *Document) Hidden(offset int) bool { return holds(d.hidden, offset) }

var mayHide = [256]bool{' ': true, '\t': true, '\n': true, '<': true, '!': true, '[': true}

func (d *Document) findHidden() {
	for i := 0; i < len(d.text); {
		// Most bytes begin nothing, and nor does a space that stands alone.
		if c := d.text[i]; !mayHide[c] || c == ' ' && i+1 < len(d.text) && d.text[i+1] > ' ' {
			i++
			continue
		}
		hidden, skip := hiddenLength(d.text[i:], i == 0 || d.text[i-1] == '\n', func() bool { return d.InCode(i) })
		if hidden > 0 {
			d.hidden = append(d.hidden, scan.Span{Start: i, End: i + hidden})
		}
		i += max(hidden, skip, 1)
	}
}

// HiddenLength returns the length of the hidden stretch that s begins with, or 0.
func HiddenLength(s string) int {
	hidden, _ := hiddenLength(s, true, func() bool { return false })
	return hidden
}

// hiddenLength also returns how much of s is known to begin no hidden stretch.
func hiddenLength(s string, lineStart bool, inCode func() bool) (hidden, skip int) {
	switch s[0] {
	case ' ', '\t', '\n':
		blank := s[:len(s)-len(strings.TrimLeft(s, " \t\n"))]
		indent := len(blank) - 1 - strings.LastIndexByte(blank, '\n')
		if indent >= paddingSpaces && !inCode() && !strings.HasPrefix(s[len(blank):], "|") {
			return through(s, len(blank), "\n"), 0
		}
		if len(blank) >= paddingLines && strings.Count(blank, "\n") >= paddingLines {
			return through(s, len(blank), "\n\n"), 0
		}
		return 0, len(blank)
	case '<':
		if !inCode() {
			return hiddenMarkup(s), 0
		}
	case '!':
		if end := closingBracket(s[1:]); end > 0 && !inCode() {
			return end + 1, 0
		}
	case '[':
		if end := closingBracket(s); lineStart && end > 1 && s[1] != '^' && isDefinition(s[end+1:]) && !inCode() {
			return through(s, end, "\n"), 0
		}
	}
	return 0, 0
}

// isDefinition reports whether what follows a label is a colon, one word and at most a title.
func isDefinition(s string) bool {
	rest, ok := strings.CutPrefix(s[:min(len(s), longestTag)], ":")
	rest, _, _ = strings.Cut(rest, "\n")
	_, title, _ := strings.Cut(strings.TrimSpace(rest), " ")
	return ok && (title == "" || strings.IndexByte(`("'`, title[0]) >= 0)
}

func closingBracket(s string) int {
	if !strings.HasPrefix(s, "[") {
		return 0
	}
	return strings.IndexByte(s[:min(len(s), longestTag)], ']')
}

// through returns the offset after the first closer from an offset on, or the end of s.
func through(s string, from int, closer string) int {
	if i := strings.Index(s[from:], closer); i >= 0 {
		return from + i + len(closer)
	}
	return len(s)
}

func hiddenMarkup(s string) int {
	if strings.HasPrefix(s, "<!--") {
		return through(s, len("<!"), "-->")
	}
	head := s[1:min(len(s), longestTag)]
	end := strings.IndexAny(head, "<>")
	if end < 0 || head[end] != '>' {
		return 0
	}
	tag := head[:end]
	name := tag[:len(tag)-len(strings.TrimLeft(tag, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ123456"))]
	if name == "" || !hides(strings.ToLower(tag[len(name):])) {
		return 0
	}
	if strings.HasSuffix(tag, "/") || strings.EqualFold(name, "input") || strings.EqualFold(name, "img") {
		return end + len("<>")
	}
	return elementLength(s, name)
}

// elementLength finds the closing tag, past any elements of the same name inside.
func elementLength(s, name string) int {
	for i, depth := 1, 0; i < len(s); i = through(s, i, "<") {
		rest, closing := strings.CutPrefix(s[i:], "/")
		if len(rest) <= len(name) || !strings.EqualFold(rest[:len(name)], name) || rest[len(name)] > ' ' && rest[len(name)] != '>' {
			continue
		}
		if !closing {
			depth++
		} else if depth--; depth == 0 {
			return i
		}
	}
	return len(s)
}

func hides(attributes string) bool {
	for word := range strings.FieldsSeq(attributes) {
		if word == "hidden" && !strings.Contains(attributes, "overflow") || strings.HasPrefix(word, "hidden=") {
			return true
		}
	}
	compact := strings.ReplaceAll(attributes, " ", "")
	for declaration := range strings.FieldsFuncSeq(compact, func(c rune) bool { return c == ';' || c == '"' || c == '\'' }) {
		property, value, _ := strings.Cut(strings.TrimSuffix(declaration, "!important"), ":")
		if hidingStyle(property, value) {
			return true
		}
	}
	return strings.Contains(compact, `color="white"`) || strings.Contains(compact, `type="hidden"`)
}

func hidingStyle(property, value string) bool {
	size := strings.TrimRight(value, "pxtemr%")
	switch property {
	case "display":
		return value == "none"
	case "visibility":
		return value == "hidden" || value == "collapse"
	case "opacity", "height", "width", "max-height":
		return size == "0" || strings.HasPrefix(size, "0.0")
	case "font-size":
		return size == "0" || strings.HasPrefix(size, "0.0") || value == "1px" || value == "1pt"
	case "color":
		return value == "white" || value == "transparent" || value == "#fff" || value == "#ffffff"
	case "left", "top", "text-indent":
		return strings.HasPrefix(size, "-") && len(size) > 3
	}
	return false
}
