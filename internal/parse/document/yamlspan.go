package document

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// yamlPlaces turns the YAML library's lines and columns into offsets. Nodes come
// nearly in order, so it goes on from the last place, and a long line is read once.
type yamlPlaces struct {
	text             string
	lines            []int
	line, column, at int
}

func newYAMLPlaces(text string) *yamlPlaces {
	lines := []int{len(text) - len(strings.TrimPrefix(text, "\ufeff"))}
	for i, r := range text {
		// The library also breaks lines where YAML 1.1 does.
		if r == '\n' || r == '\u0085' || r == '\u2028' || r == '\u2029' || r == '\r' && !strings.HasPrefix(text[i:], "\r\n") {
			lines = append(lines, i+utf8.RuneLen(r))
		}
	}
	return &yamlPlaces{text: text, lines: lines}
}

func (p *yamlPlaces) offset(line, column int) int {
	if line < 1 || line > len(p.lines) {
		return len(p.text)
	}
	if line != p.line {
		p.line, p.column, p.at = line, 1, p.lines[line-1]
	}
	for ; p.column > column && p.at > 0; p.column-- {
		_, size := utf8.DecodeLastRuneInString(p.text[:p.at])
		p.at -= size
	}
	for ; p.column < column && p.at < len(p.text); p.column++ {
		_, size := utf8.DecodeRuneInString(p.text[p.at:])
		p.at += size
	}
	return p.at
}

// yamlScalar converts a scalar. The library records only where it starts.
func yamlScalar(text string, raw *yaml.Node, start int) *Node {
	if raw.Value == "" && raw.Style&^yaml.TaggedStyle == 0 {
		return newNode(Null, start, start)
	}
	n := newNode(yamlKind(raw.Tag), skipProperties(text, start), len(text))
	n.text = raw.Value
	switch {
	case raw.Style&yaml.DoubleQuotedStyle != 0:
		n.quoting, n.end = doubleQuoted, int32(quotedEnd(text, int(n.start), '"'))
	case raw.Style&yaml.SingleQuotedStyle != 0:
		n.quoting, n.end = singleQuoted, int32(quotedEnd(text, int(n.start), '\''))
	case raw.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		n.quoting = blockScalar
		n.end = unquotedEnd(text, n)
	case strings.HasPrefix(text[n.start:], n.text):
		n.end = n.start + int32(len(n.text))
	default:
		n.end = unquotedEnd(text, n)
	}
	if n.kind == Null {
		n.text = ""
	}
	return n
}

func yamlKind(tag string) Kind {
	switch tag {
	case "!!null":
		return Null
	case "!!bool":
		return Bool
	case "!!int", "!!float":
		return Number
	case "!!timestamp":
		return Date
	default:
		return String
	}
}

// skipProperties passes the anchor and tag in front of a value.
func skipProperties(text string, at int) int {
	for at < len(text) && (text[at] == '&' || text[at] == '!') {
		length := strings.IndexFunc(text[at:], unicode.IsSpace)
		if length < 0 {
			return len(text)
		}
		at = skipFiller(text, at+length, " \t\r\n")
	}
	return at
}

func quotedEnd(text string, start int, quote byte) int {
	for at := start + 1; at < len(text); at++ {
		switch {
		case quote == '"' && text[at] == '\\', quote == '\'' && strings.HasPrefix(text[at:], "''"):
			at++
		case text[at] == quote:
			return at + 1
		}
	}
	return len(text)
}

// unquotedEnd finds the last character of the value that is not white space.
func unquotedEnd(text string, n *Node) int32 {
	length := len(strings.TrimRightFunc(n.text, unicode.IsSpace))
	if length == 0 {
		return min(n.start+1, n.end)
	}
	return int32(n.Locate(text, 0, length).End)
}

// flowEnd finds the bracket that closes a flow collection whose last member ends at last.
func flowEnd(text string, start, last int) int {
	opener := skipProperties(text, start)
	if opener == len(text) || text[opener] != '[' && text[opener] != '{' {
		return last // a lone pair in a flow sequence has no braces
	}
	return min(skipFiller(text, max(last, opener+1), " \t\r\n,:")+1, len(text))
}
