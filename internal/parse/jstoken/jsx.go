package jstoken

import (
	"strings"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/parse/token"
	"github.com/pawl/pawl/internal/text/ascii"
)

// tagName returns the name of a tag or attribute with which s starts.
func tagName(s string) string {
	for i := range len(s) {
		if c := s[i]; !ascii.IsWord(c) && c < utf8.RuneSelf && c != '$' && c != '.' && c != '-' && c != ':' {
			return s[:i]
		}
	}
	return s
}

// startsElement tells an element from the type parameters of a function or function type.
func (t *tokenizer) startsElement() bool {
	name := tagName(t.src[t.pos+1:])
	rest := strings.TrimLeft(t.src[t.pos+1+len(name):], " \t\n")
	switch {
	case strings.HasPrefix(rest, ">"):
		return t.isClosed(name)
	case name == "", rest == "", name == "const", ascii.IsDigit(name[0]), strings.HasSuffix(name, ":"):
		return false
	default:
		return !strings.HasPrefix(rest, "extends ") && !strings.ContainsAny(rest[:1], ",=|&[);")
	}
}

// isClosed reports whether the source has a closing tag of that name anywhere.
func (t *tokenizer) isClosed(name string) bool {
	if t.closedTags == nil {
		t.closedTags = map[string]bool{}
		for _, rest, found := strings.Cut(t.src, "</"); found; _, rest, found = strings.Cut(rest, "</") {
			t.closedTags[tagName(strings.TrimLeft(rest, " \n"))] = true
		}
	}
	return t.closedTags[name]
}

// tagPart reads a token between the angle brackets of a tag.
func (t *tokenizer) tagPart() token.Kind {
	frame := t.frame()
	switch c := t.src[t.pos]; {
	case c == '{':
		return t.nameOrOperator()
	case c == '"' || c == '\'':
		// An attribute's value has no escapes, and may span lines.
		if n := strings.IndexByte(t.src[t.pos+1:], c); n >= 0 {
			return t.operand(token.String, t.pos+n+2)
		}
	case c == '<':
		t.push(typeArguments)
	case c == '=' && t.second() == '>':
		t.pos++
	case c == '/' && t.second() == '>':
		t.pop()
		t.pos++
	case c == '>':
		t.pop()
		if frame == openingTag {
			t.push(children)
		}
	case c == ';' || c == '}' || c == '(' && frame != typeArguments:
		// This was no tag after all.
		t.pop()
		return t.nameOrOperator()
	}
	return t.operand(token.Markup, t.pos+max(1, len(tagName(t.src[t.pos:]))))
}

// child reads a token between an opening tag and its closing tag.
func (t *tokenizer) child() token.Kind {
	rest := t.src[t.pos:]
	switch {
	case rest[0] == '{':
		return t.nameOrOperator()
	case strings.HasPrefix(rest, "</"):
		t.pop()
		t.push(closingTag)
		return t.operand(token.Markup, t.pos+2)
	case rest[0] == '<':
		t.push(openingTag)
		return t.operand(token.Markup, t.pos+1)
	}
	if n := strings.IndexAny(rest, "<{"); n >= 0 {
		rest = rest[:n]
	}
	return t.operand(token.Text, t.pos+len(rest))
}
