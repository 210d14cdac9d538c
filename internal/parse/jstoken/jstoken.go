// Package jstoken splits JavaScript, TypeScript and JSX into tokens, never fails, and takes linear time
// on any text. Of pawl it imports only token and ascii.
//
// Names, keywords and operators come from tdewolff's lexer. Whatever depends on context
// (regular expressions, templates, JSX) or can be malformed is read here, because that
// lexer rereads the file to place each error.
package jstoken

import (
	"iter"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/pawl/pawl/internal/parse/token"
	"github.com/pawl/pawl/internal/text/ascii"
)

// Dialect says what a "<" means where an expression may start.
type Dialect uint8

// The dialects.
const (
	// JSX covers plain JavaScript and TSX too: "<" opens an element.
	JSX Dialect = iota
	// TypeScript has type assertions in place of elements.
	TypeScript
)

// frame is an open construct whose end changes how the text is read.
type frame uint8

const (
	top frame = iota
	paren
	condition // the parentheses of if, while, for or with
	brace
	substitution
	openingTag
	typeArguments // in an opening tag
	closingTag
	children
)

type tokenizer struct {
	src     string
	pos     int
	dialect Dialect
	input   *parse.Input
	lexer   *js.Lexer
	stack   []frame
	// last is the type of the last name or operator, and ErrorToken after any other token.
	last js.TokenType
	// afterOperand is set where "/" divides and "<" compares.
	afterOperand bool
	startsLine   bool
	// noRegexpBefore is the end of a line on which a regular expression failed to close.
	noRegexpBefore int
	closedTags     map[string]bool
}

var spareBuffers = sync.Pool{New: func() any { return new([]byte) }}

// All returns the tokens of src, comments included.
func All(src string, dialect Dialect) iter.Seq[token.Token] {
	return func(yield func(token.Token) bool) {
		// The padding lets the lexer decode a last character that is cut short.
		spare := spareBuffers.Get().(*[]byte)
		defer spareBuffers.Put(spare)
		padded := append(append((*spare)[:0], src...), make([]byte, utf8.UTFMax+1)...)
		*spare = padded
		input := parse.NewInputBytes(padded[:len(padded)-1])
		t := tokenizer{src: src, dialect: dialect, input: input, lexer: js.NewLexer(input), startsLine: true}
		for t.skipSpace(); t.pos < len(src); t.skipSpace() {
			start := t.pos
			kind := t.next()
			tok := token.Token{Text: src[start:t.pos], Start: start, Kind: kind}
			if kind != token.Comment {
				tok.StartsLine, t.startsLine = t.startsLine, false
			}
			if !yield(tok) {
				return
			}
		}
	}
}

func (t *tokenizer) frame() frame {
	if len(t.stack) == 0 {
		return top
	}
	return t.stack[len(t.stack)-1]
}

func (t *tokenizer) push(f frame) { t.stack = append(t.stack, f) }

func (t *tokenizer) pop() { t.stack = t.stack[:len(t.stack)-1] }

// second returns the byte after the current one, or 0.
func (t *tokenizer) second() byte {
	if t.pos+1 < len(t.src) {
		return t.src[t.pos+1]
	}
	return 0
}

func (t *tokenizer) skipSpace() {
	src, i := t.src, t.pos
	for ; uint(i) < uint(len(src)); i++ {
		c := src[i]
		if c == ' ' {
			continue
		}
		r, size := rune(c), 1
		if c >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(src[i:])
		}
		if c > ' ' && (c < utf8.RuneSelf || !unicode.IsSpace(r) && r != '\ufeff') {
			break
		}
		t.startsLine = t.startsLine || r == '\n' || r == '\r' || r == '\u2028' || r == '\u2029'
		i += size - 1
	}
	t.pos = i
}

// loneOperators are half of all tokens. Only the last two can begin a longer one, so they need no lexer.
var loneOperators = [256]js.TokenType{
	'(': js.OpenParenToken, ')': js.CloseParenToken, '[': js.OpenBracketToken, ']': js.CloseBracketToken,
	'{': js.OpenBraceToken, '}': js.CloseBraceToken, ',': js.CommaToken, ';': js.SemicolonToken, ':': js.ColonToken, '.': js.DotToken, '=': js.EqToken,
}

func standsAlone(operator, next byte) bool {
	return (operator != '.' || isNameStart(next)) && (operator != '=' || next == ' ')
}

func isNameStart(c byte) bool { return ascii.IsWord(c) && !ascii.IsDigit(c) }

// next reads one token, of at least one byte.
func (t *tokenizer) next() token.Kind {
	frame := t.frame()
	if frame == children {
		return t.child()
	}
	c := t.src[t.pos]
	if c == '/' && (t.second() == '/' || t.second() == '*') || t.pos == 0 && c == '#' && t.second() == '!' {
		return t.comment()
	}
	if frame >= openingTag {
		return t.tagPart()
	}
	if typ := loneOperators[c]; typ != js.ErrorToken && frame != substitution && standsAlone(c, t.second()) {
		t.operator(typ)
		t.pos, t.last = t.pos+1, typ
		return token.Punct
	}
	if end, ok := t.plainNameEnd(); ok {
		return t.operand(token.Name, end)
	}
	switch {
	case c == '"' || c == '\'':
		return t.operand(token.String, StringEnd(t.src, t.pos))
	case c == '`', c == '}' && frame == substitution:
		return t.template()
	case ascii.IsDigit(c), c == '.' && ascii.IsDigit(t.second()):
		return t.operand(token.Number, token.NumberEnd(t.src, t.pos))
	case c == '/' && !t.afterOperand:
		if end, ok := t.regexpEnd(); ok {
			return t.operand(token.Regexp, end)
		}
	case c == '<' && !t.afterOperand && t.dialect == JSX && t.startsElement():
		t.push(openingTag)
		t.pos++
		return token.Markup
	case t.stray():
		_, size := utf8.DecodeRuneInString(t.src[t.pos:])
		t.pos += size
		t.last, t.afterOperand = js.ErrorToken, false
		return token.Punct
	}
	return t.nameOrOperator()
}

func (t *tokenizer) operand(kind token.Kind, end int) token.Kind {
	t.pos, t.last, t.afterOperand = end, js.ErrorToken, true
	return kind
}

// plainNameEnd spares the lexer the ASCII names that do not change how the next token is read.
func (t *tokenizer) plainNameEnd() (end int, ok bool) {
	rest := t.src[t.pos:]
	if !isNameStart(rest[0]) {
		return t.pos, false
	}
	n := 1
	for n < len(rest) && ascii.IsWord(rest[n]) {
		n++
	}
	if n < len(rest) && (rest[n] >= utf8.RuneSelf || rest[n] == '$' || rest[n] == '\\') {
		return t.pos, false
	}
	switch rest[:n] {
	case "return", "typeof", "instanceof", "in", "of", "delete", "void", "throw", "case", "do", "else", "yield",
		"await", "default", "if", "while", "for", "with":
		return t.pos + n, t.last == js.DotToken
	default:
		return t.pos + n, true
	}
}

// stray reports whether the lexer would reject the next character.
func (t *tokenizer) stray() bool {
	switch c := t.src[t.pos]; c {
	case '@', '\\', 0x7f:
		return true
	case '#':
		return !ascii.IsWord(t.second()) || ascii.IsDigit(t.second())
	case '~', '?':
		return t.second() == '='
	default:
		return c >= utf8.RuneSelf && !js.IsIdentifierStart(t.input.Bytes()[t.pos:])
	}
}

func (t *tokenizer) nameOrOperator() token.Kind {
	t.input.Move(t.pos - t.input.Offset())
	t.input.Skip()
	typ, text := t.lexer.Next()
	t.pos = min(t.pos+max(len(text), 1), len(t.src))
	if typ == js.CommentToken {
		return token.Comment
	}
	if !js.IsIdentifierName(typ) && typ != js.PrivateIdentifierToken {
		t.operator(typ)
		t.last = typ
		return token.Punct
	}
	if t.last == js.DotToken || t.last == js.OptChainToken {
		typ = js.IdentifierToken
	}
	if typ != js.AwaitToken || t.last != js.ForToken {
		t.last = typ
	}
	t.afterOperand = !precedesExpression(typ)
	return token.Name
}

func precedesExpression(keyword js.TokenType) bool {
	switch keyword {
	case js.ReturnToken, js.TypeofToken, js.InstanceofToken, js.InToken, js.OfToken, js.DeleteToken,
		js.VoidToken, js.ThrowToken, js.CaseToken, js.DoToken, js.ElseToken, js.YieldToken,
		js.AwaitToken, js.DefaultToken:
		return true
	default:
		return false
	}
}

func (t *tokenizer) operator(typ js.TokenType) {
	wasOperand := t.afterOperand
	t.afterOperand = false
	switch typ {
	case js.OpenParenToken:
		if t.last == js.IfToken || t.last == js.WhileToken || t.last == js.ForToken || t.last == js.WithToken {
			t.push(condition)
		} else {
			t.push(paren)
		}
	case js.CloseParenToken:
		t.afterOperand = t.frame() != condition
		if t.frame() == paren || t.frame() == condition {
			t.pop()
		}
	case js.OpenBraceToken:
		t.push(brace)
	case js.CloseBraceToken:
		for t.frame() == paren || t.frame() == condition {
			t.pop()
		}
		if t.frame() == brace {
			t.pop()
		}
	case js.CloseBracketToken:
		t.afterOperand = true
	case js.IncrToken, js.DecrToken, js.NotToken:
		// After an operand these are postfix: "!" is TypeScript's non-null assertion.
		t.afterOperand = wasOperand && !t.startsLine
	}
}
