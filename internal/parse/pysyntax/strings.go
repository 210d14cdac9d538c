package pysyntax

import (
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/parse/token"
)

func (p *parser) atString() bool { return p.tok.Kind == token.String || p.tok.Kind == token.Head }

// style is what a string's prefix and quotes say about its body.
type style struct {
	quote                    string
	raw, formatted, template bool
}

// open splits a string's first token into its style and the rest.
func open(text string) (style, string) {
	i := strings.IndexAny(text, `"'`)
	prefix, size := text[:i], 1
	if len(text) >= i+3 && text[i+1] == text[i] && text[i+2] == text[i] {
		size = 3
	}
	s := style{quote: text[i : i+size]}
	if prefix != "" {
		s.raw, s.formatted, s.template = strings.ContainsAny(prefix, "rR"), strings.ContainsAny(prefix, "fFtT"), strings.ContainsAny(prefix, "tT")
	}
	return s, text[i+size:]
}

// strings parses the literals that stand side by side, which are one value.
func (p *parser) strings() *Node {
	start, mark, kind := p.tok.Start, len(p.stack), String
	for p.atString() {
		s, body := open(p.tok.Text)
		if p.tok.Kind == token.String {
			body, closed := strings.CutSuffix(body, s.quote)
			if !closed {
				p.note(false)
			}
			p.piece(s, body)
			continue
		}
		if kind = Format; s.template {
			kind = Template
		}
		p.fields(s, body)
	}
	if kind != String {
		return p.node(start, Node{Kind: kind, List: p.pop(mark)})
	}
	pieces := p.stack[mark:]
	p.stack = p.stack[:mark]
	if len(pieces) == 1 {
		return pieces[0]
	}
	var value strings.Builder
	for _, piece := range pieces {
		value.WriteString(piece.Text)
	}
	return p.node(start, Node{Kind: String, Text: value.String()})
}

// piece consumes a token, and pushes the text that it holds.
func (p *parser) piece(s style, body string) {
	n := p.leaf(String)
	n.Text = s.decode(body)
	p.push(n)
}

// fields pushes the pieces of an f-string, of which the current token is the head.
func (p *parser) fields(s style, head string) {
	p.piece(s, strings.TrimSuffix(head, "{"))
	var outer *Node
	for specs, last := 0, false; !last; {
		field := p.field()
		if specs > 0 {
			outer.List, outer.height = append(outer.List, field), max(outer.height, field.height+1)
		} else {
			outer = field
			p.push(field)
		}
		if p.tok.Kind != token.Middle && p.tok.Kind != token.Tail {
			p.fail()
			return
		}
		body, closer := p.tok.Text[1:], "{"
		if last = p.tok.Kind == token.Tail; last {
			closer = s.quote
		}
		body, closed := strings.CutSuffix(body, closer)
		if !closed {
			p.note(false)
		}
		if p.tok.Text[0] == ':' {
			field.Text, _, _ = strings.Cut(body, "}")
			specs++
		}
		for closed = true; specs > 0 && closed; {
			if _, body, closed = strings.Cut(body, "}"); closed {
				specs--
			}
		}
		p.piece(s, body)
	}
}

func (p *parser) field() *Node {
	start := p.tok.Start
	n := p.node(start, Node{Kind: Field, X: p.exprs()})
	if p.eat("="); p.eat("!") {
		p.identifier()
	}
	return n
}

// decode returns the value of a string's body. An escape that it does not know stays as written.
func (s style) decode(body string) string {
	if s.formatted && strings.ContainsAny(body, "{}") {
		body = strings.ReplaceAll(strings.ReplaceAll(body, "{{", "{"), "}}", "}")
	}
	if s.raw || !strings.Contains(body, `\`) {
		return body
	}
	var value strings.Builder
	for {
		before, after, found := strings.Cut(body, `\`)
		if value.WriteString(before); !found {
			return value.String()
		}
		text, rest := unescape(body[len(before):], after)
		value.WriteString(text)
		body = rest
	}
}

// unescape decodes the escape at the start of text, of which after is the part behind the backslash.
func unescape(text, after string) (value, rest string) {
	const octalDigits = 3
	head := after[:min(len(after), octalDigits)]
	if n := len(head) - len(strings.TrimLeft(head, "01234567")); n > 0 {
		code, _ := strconv.ParseInt(after[:n], 8, 32)
		return string(rune(code)), after[n:]
	}
	switch {
	case strings.HasPrefix(after, "\r\n"):
		return "", after[2:]
	case strings.HasPrefix(after, "\n"):
		return "", after[1:]
	case strings.HasPrefix(after, `"`), strings.HasPrefix(after, "'"):
		return after[:1], after[1:]
	}
	if r, _, rest, err := strconv.UnquoteChar(text, 0); err == nil {
		return string(r), rest
	}
	return `\`, after
}
