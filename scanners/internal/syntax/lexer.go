package syntax

import (
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
)

// lexer reads a source by a grammar.
type lexer struct {
	source
	pos int
	// embedded holds the strings in whose interpolations the lexer is.
	embedded []interpolation
	// unclosed holds, for each one-line form, the end of the last line that failed to close it.
	unclosed map[*form]int
	// heredocs are the labels of the here-documents that start on the next line.
	heredocs []string
	// labels holds the last line on which each word could end a here-document.
	labels map[string]int
}

type interpolation struct {
	form  *form
	depth int
}

func (s source) readGrammar(g grammar) {
	var opens [256]bool
	for i := range g {
		opens[g[i].open[0]] = true
	}
	l := lexer{source: s}
	for l.pos < len(l.text) {
		switch c := l.text[l.pos]; {
		case opens[c] && l.readAny(g):
		case c == '\n' && len(l.heredocs) > 0:
			l.readHeredocBodies()
		case len(l.embedded) > 0:
			l.trackBracket(c)
		default:
			l.pos++
		}
	}
}

func (l *lexer) readAny(g grammar) bool {
	for i := range g {
		if f := &g[i]; strings.HasPrefix(l.text[l.pos:], f.open) && l.isAt(f.place) && l.readForm(f) {
			return true
		}
	}
	return false
}

func (l *lexer) readForm(f *form) bool {
	switch {
	case f.reader != delimiters:
		end, ok := l.end(f.reader, l.pos+len(f.open))
		if ok {
			l.take(f.kind, min(end, len(l.text)))
		}
		return ok
	case f.close == "":
		l.take(f.kind, l.lineEnd(l.pos))
		return true
	default:
		return l.readDelimited(f, l.pos+len(f.open))
	}
}

// take moves to end, and records what it passed.
func (l *lexer) take(kind Kind, end int) {
	if kind != Code {
		l.add(kind, l.pos, end)
	}
	l.pos = end
}

func (l *lexer) isAt(p place) bool {
	if p == anywhere || l.pos == 0 {
		return true
	}
	switch before := l.text[l.pos-1]; p {
	case wordStart:
		return !ascii.IsWord(before) && before < 0x80
	case afterSpace:
		return before <= ' '
	case shellWord:
		return before <= ' ' || strings.IndexByte(";&|(", before) >= 0
	case assigned:
		return before == '='
	case firstOnLine:
		return l.follows("\n")
	default:
		return l.follows("\n(,=~![{|&;")
	}
}

// follows reports whether the text starts, or has one of the bytes, before the blanks at the position.
func (l *lexer) follows(bytes string) bool {
	before := strings.TrimRight(l.text[:l.pos], " \t")
	return before == "" || strings.IndexByte(bytes, before[len(before)-1]) >= 0
}

// readDelimited reads from the position to the form's end or its next interpolation; the body starts at i.
// A one-line form that its line does not close is no such form, as with an apostrophe.
func (l *lexer) readDelimited(f *form, i int) bool {
	if i < l.unclosed[f] {
		return false
	}
	for depth := 1; i < len(l.text) && (f.multiline || l.text[i] != '\n'); i++ {
		switch rest := l.text[i:]; {
		case strings.HasPrefix(rest, f.close):
			if depth--; depth == 0 {
				l.take(f.kind, i+len(f.close))
				return true
			}
			i += len(f.close) - 1
		case f.embed != "" && strings.HasPrefix(rest, f.embed):
			l.take(f.kind, i+len(f.embed))
			l.embedded = append(l.embedded, interpolation{form: f})
			return true
		case f.escape != 0 && rest[0] == f.escape:
			i++
		case f.nested && strings.HasPrefix(rest, f.open):
			depth++
			i += len(f.open) - 1
		}
	}
	if f.multiline {
		l.take(f.kind, len(l.text))
		return true
	}
	if l.unclosed == nil {
		l.unclosed = map[*form]int{}
	}
	l.unclosed[f] = i
	return false
}

// trackBracket steps over a byte of an interpolation, and goes back to its string at the end.
func (l *lexer) trackBracket(c byte) {
	inner := &l.embedded[len(l.embedded)-1]
	f := inner.form
	switch open := f.embed[len(f.embed)-1]; {
	case c == open:
		inner.depth++
	case c == partner(open) && inner.depth > 0:
		inner.depth--
	case c == partner(open):
		l.embedded = l.embedded[:len(l.embedded)-1]
		if l.readDelimited(f, l.pos+1) {
			return
		}
	}
	l.pos++
}

// partner returns the bracket that closes c, or c itself.
func partner(c byte) byte {
	if i := strings.IndexByte("([{<", c); i >= 0 {
		return ")]}>"[i]
	}
	return c
}
