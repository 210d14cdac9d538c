// Package pytoken splits Python into tokens, never fails, and takes linear time on any text; it reads
// f-strings and t-strings as Python 3.12 and later do. It imports only token and ascii.
package pytoken

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/parse/token"
	"github.com/pawl/pawl/internal/text/ascii"
)

// literal is a string that is being read.
type literal struct {
	quote     string
	formatted bool
	raw       bool
	// depth is the count of open brackets around the string.
	depth int
	// specs counts the open format specifications, as in f"{x:{width}}".
	specs int
}

// Tokenizer reads one text. A copy reads ahead without moving the original.
type Tokenizer struct {
	src        string
	pos        int
	depth      int
	startsLine bool
	// fields holds the strings in whose replacement fields the tokenizer is.
	fields []literal
}

// New returns a tokenizer at the start of src.
func New(src string) Tokenizer { return Tokenizer{src: src, startsLine: true} }

// Next returns the next token, which may be a comment. At the end its kind is None.
func (t *Tokenizer) Next() token.Token {
	t.skipSpace()
	start := t.pos
	if start == len(t.src) {
		return token.Token{Start: start}
	}
	tok := token.Token{Start: start, Kind: t.read()}
	tok.Text = t.src[start:t.pos]
	if tok.Kind != token.Comment {
		tok.StartsLine, t.startsLine = t.startsLine, false
	}
	return tok
}

// All returns the tokens of src, comments included.
func All(src string) iter.Seq[token.Token] {
	return func(yield func(token.Token) bool) {
		t := New(src)
		for tok := t.Next(); tok.Kind != token.None && yield(tok); {
			tok = t.Next()
		}
	}
}

func (t *Tokenizer) peek(n int) byte {
	if t.pos+n < len(t.src) {
		return t.src[t.pos+n]
	}
	return 0
}

// lineBreak returns the length of the line break that is n bytes ahead, or 0.
func (t *Tokenizer) lineBreak(n int) int {
	switch c := t.peek(n); {
	case c == '\r' && t.peek(n+1) == '\n':
		return 2
	case c == '\r' || c == '\n':
		return 1
	default:
		return 0
	}
}

// atNoBreakSpace finds what code that was pasted from a web page has for spaces.
func (t *Tokenizer) atNoBreakSpace() bool { return strings.HasPrefix(t.src[t.pos:], "\u00a0") }

func (t *Tokenizer) skipSpace() {
	for ; t.pos < len(t.src); t.pos++ {
		switch c := t.src[t.pos]; {
		case c == '\\' && t.lineBreak(1) > 0:
			t.pos += t.lineBreak(1)
		case c == '\n' || c == '\r':
			t.startsLine = t.startsLine || t.depth == 0 && len(t.fields) == 0
		case t.atNoBreakSpace():
			t.pos++
		case c > ' ':
			return
		}
	}
}

func (t *Tokenizer) read() token.Kind {
	switch c := t.src[t.pos]; {
	case c == '#':
		for t.pos < len(t.src) && t.src[t.pos] != '\n' && t.src[t.pos] != '\r' {
			t.pos++
		}
		return token.Comment
	case c == '"' || c == '\'':
		return t.open("")
	case ascii.IsDigit(c), c == '.' && ascii.IsDigit(t.peek(1)):
		t.number()
		return token.Number
	case isNameByte(c):
		return t.nameOrPrefixed()
	case (c == '}' || c == ':') && len(t.fields) > 0 && t.fields[len(t.fields)-1].depth == t.depth:
		lit := t.fields[len(t.fields)-1]
		t.fields = t.fields[:len(t.fields)-1]
		if c == ':' {
			lit.specs++
		}
		t.pos++
		return t.body(lit, token.Tail, token.Middle)
	default:
		t.operator(c)
		return token.Punct
	}
}

// number stops before a keyword that follows with no space, as in "1if a else 2".
func (t *Tokenizer) number() {
	start := t.pos
	t.pos = token.NumberEnd(t.src, start)
	text := t.src[start:t.pos]
	if len(text) < len("1if") || ascii.IsDigit(text[len(text)-1]) {
		return
	}
	for _, keyword := range []string{"and", "else", "for", "if", "in", "is", "not", "or"} {
		if strings.HasSuffix(text, keyword) {
			t.pos -= len(keyword)
			return
		}
	}
}

func isNameByte(c byte) bool { return ascii.IsWord(c) || c >= utf8.RuneSelf }

func (t *Tokenizer) nameOrPrefixed() token.Kind {
	start := t.pos
	for isNameByte(t.peek(0)) && !t.atNoBreakSpace() {
		t.pos++
	}
	name := t.src[start:t.pos]
	if c := t.peek(0); (c == '"' || c == '\'') && len(name) <= 2 {
		switch prefix := strings.ToLower(name); prefix {
		case "r", "u", "b", "f", "t", "br", "rb", "fr", "rf", "tr", "rt", "ur":
			return t.open(prefix)
		}
	}
	// These cannot stand in brackets, so one that was never closed ends here.
	if t.depth > 0 && (name == "def" || name == "class" || name == "import") {
		t.depth, t.fields, t.startsLine = 0, t.fields[:0], true
	}
	return token.Name
}

func (t *Tokenizer) operator(c byte) {
	t.pos++
	switch c {
	case '(', '[', '{':
		t.depth++
	case ')', ']', '}':
		t.depth = max(t.depth-1, 0)
	case '*', '/', '<', '>', '+', '-', '%', '&', '|', '^', '@', '=', '!', ':':
		if t.peek(0) == c && strings.IndexByte("*/<>", c) >= 0 || c == '-' && t.peek(0) == '>' {
			t.pos++
		}
		if t.peek(0) == '=' {
			t.pos++
		}
	}
}

// open reads a string from its opening quote.
func (t *Tokenizer) open(prefix string) token.Kind {
	size := 1
	if c := t.peek(0); t.peek(1) == c && t.peek(2) == c {
		size = 3
	}
	lit := literal{
		quote:     t.src[t.pos : t.pos+size],
		formatted: strings.ContainsAny(prefix, "ft"),
		raw:       strings.Contains(prefix, "r"),
		depth:     t.depth,
	}
	t.pos += size
	return t.body(lit, token.String, token.Head)
}

// body reads to the end of the string, which gives closed, or into a field, which gives open.
// A one-line string that is not closed ends with its line.
func (t *Tokenizer) body(lit literal, closed, open token.Kind) token.Kind {
	for ; t.pos < len(t.src); t.pos++ {
		switch c := t.src[t.pos]; {
		case c == lit.quote[0] && strings.HasPrefix(t.src[t.pos:], lit.quote):
			t.pos += len(lit.quote)
			return closed
		case c == '\n' && len(lit.quote) == 1:
			return closed
		case c == '\\':
			if !lit.raw && t.peek(1) == 'N' && t.peek(2) == '{' {
				t.pos += 2
			} else if t.peek(1) != '{' && t.peek(1) != '}' {
				t.pos += max(t.lineBreak(1), 1)
			}
		case c == '}' && lit.specs > 0:
			lit.specs--
		case c == '{' && lit.formatted:
			t.pos++
			if lit.specs > 0 || t.peek(0) != '{' {
				t.fields = append(t.fields, lit)
				return open
			}
		}
	}
	t.pos = len(t.src)
	return closed
}
