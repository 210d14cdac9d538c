package document

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// quoting is how a scalar is written.
type quoting uint8

const (
	unquoted quoting = iota
	singleQuoted
	doubleQuoted
	tripleSingleQuoted
	tripleDoubleQuoted
	// blockScalar is YAML's "|" or ">".
	blockScalar
)

// Locate returns where n.Text()[start:end] is written in the text that n came from,
// looking through quotes, escapes, indentation and folded lines. It takes time in
// proportion to end.
func (n *Node) Locate(text string, start, end int) Span {
	if n == nil || n.text == "" {
		return n.Span()
	}
	r := scalarReader{node: n, text: text[:n.end], at: n.contentStart(text)}
	r.advanceTo(start)
	r.skipUnwritten()
	first := r.at
	r.advanceTo(end)
	return Span{Start: first, End: r.at}
}

func (n *Node) contentStart(text string) int {
	switch start := int(n.start); n.quoting {
	case singleQuoted, doubleQuoted:
		return start + 1
	case tripleSingleQuoted, tripleDoubleQuoted:
		return start + 3
	case blockScalar:
		header, _, _ := strings.Cut(text[start:n.end], "\n")
		return min(start+len(header)+1, int(n.end))
	default:
		return start
	}
}

// scalarReader steps through a scalar's value and its written form together.
type scalarReader struct {
	node     *Node
	text     string
	at, done int
}

func (r *scalarReader) atEscape() bool {
	return (r.node.quoting == doubleQuoted || r.node.quoting == tripleDoubleQuoted) &&
		r.at+1 < len(r.text) && r.text[r.at] == '\\'
}

// skipUnwritten passes white space and line continuations that are not part of the value.
func (r *scalarReader) skipUnwritten() {
	want, _ := utf8.DecodeRuneInString(r.node.text[r.done:])
	for r.at < len(r.text) {
		got, size := utf8.DecodeRuneInString(r.text[r.at:])
		switch {
		case r.atEscape() && r.text[r.at+1] == '\n':
			r.at += 2
		case got != want && unicode.IsSpace(got):
			r.at += size
		default:
			return
		}
	}
}

func (r *scalarReader) advanceTo(offset int) {
	for r.done < min(offset, len(r.node.text)) && r.at < len(r.text) {
		r.skipUnwritten()
		want, size := utf8.DecodeRuneInString(r.node.text[r.done:])
		got, written := utf8.DecodeRuneInString(r.text[r.at:])
		switch {
		case r.atEscape():
			written = escapeLength(r.text[r.at:], want)
		case got == '\'' && want == '\'' && r.node.quoting == singleQuoted:
			written = len("''")
		case got != want:
			written = 0 // the space that a folded line break stands for
		}
		r.at, r.done = min(r.at+written, len(r.text)), r.done+size
	}
}

// escapeLength returns the length of the escape that begins text and stands for r.
func escapeLength(text string, r rune) int {
	switch text[1] {
	case 'x':
		return len(`\x00`)
	case 'U':
		return len(`\U00000000`)
	case 'u':
		const unit = len(`\u0000`)
		first, _ := strconv.ParseUint(text[2:min(unit, len(text))], 16, 16)
		if utf16.IsSurrogate(rune(first)) && r != utf8.RuneError {
			return 2 * unit
		}
		return unit
	default:
		return len(`\n`)
	}
}
