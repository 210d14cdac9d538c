// Package token holds what the JavaScript and Python tokenizers have in common. Of pawl it imports only
// ascii.
package token

import (
	"github.com/pawl/pawl/internal/text/ascii"
)

// Kind is the lexical class of a token.
type Kind uint8

// The kinds of token. A string with interpolations, a template or an f-string, is a Head,
// the tokens of each expression with a Middle between them, and a Tail.
const (
	// None is the kind of the zero Token.
	None Kind = iota
	// Name is an identifier or a keyword.
	Name
	Number
	// Punct is an operator, a bracket or a character that the language does not know.
	Punct
	String
	Head
	Middle
	Tail
	Regexp
	// Markup is a part of a JSX tag, other than a string or an expression.
	Markup
	// Text is the text between JSX tags.
	Text
	Comment
)

// Token is a stretch of source, with its delimiters.
type Token struct {
	Text  string
	Start int
	Kind  Kind
	// StartsLine is set on the first token of a line, comments aside.
	// In Python that is a logical line, which brackets and backslashes continue.
	StartsLine bool
}

// End returns the offset after the token.
func (t Token) End() int { return t.Start + len(t.Text) }

// NumberEnd returns the end of the number that starts at src[i]. It accepts more than
// any language does, since a tokenizer only needs to step over it.
func NumberEnd(src string, i int) int {
	dotted := false
	for ; i < len(src); i++ {
		if src[i] == '.' && !dotted {
			dotted = true
		} else if !ascii.IsWord(src[i]) {
			break
		}
	}
	return i
}
