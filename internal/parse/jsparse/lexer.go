package jsparse

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/parse/jstoken"
	"github.com/pawl/pawl/internal/parse/token"
	"github.com/pawl/pawl/internal/text/ascii"
)

// Operator is an operator or another kind of token.
type Operator uint8

// The operators that an analysis tells apart.
const (
	// Becomes is the operator of a plain assignment.
	Becomes Operator = iota
	Nullish
	Or
	And
	Equal    // also strictly
	NotEqual // also strictly
	Less
	Greater
	LessOrEqual
	GreaterOrEqual
	In
	InstanceOf
	Plus
	Minus
	// Arithmetic is any other operator that yields a number.
	Arithmetic
	Not
	TypeOf
	Void // also delete
	Await
	Yield

	tEnd
	tInvalid
	tName
	tNumber
	tString
	tBacktick
	tOpenParen
	tCloseParen
	tOpenBracket
	tCloseBracket
	tOpenBrace
	tCloseBrace
	tComma
	tSemicolon
	tColon
	tQuestion
	tDot
	tOptionalDot
	tEllipsis
	tArrow
	tAt
	tTilde
	tStep // ++ or --
	tBar
	tCaret
	tAmpersand
	tShift
	tStar
	tSlash
	tPercent
	tPower
	// tUpdate is an operator followed by "=". The lexeme's update field says which.
	tUpdate
)

// lexeme is the current token. Only the parser knows where "/" starts a regular expression, or
// where ">>" is one operator, so the lexer reads the shortest form and the parser extends it.
type lexeme struct {
	tok, update Operator
	startsLine  bool
	start, end  int
	// previousEnd is the end of the token before.
	previousEnd int
}

var loneTokens = [utf8.RuneSelf]Operator{
	'(': tOpenParen, ')': tCloseParen, '[': tOpenBracket, ']': tCloseBracket, '{': tOpenBrace, '}': tCloseBrace,
	',': tComma, ';': tSemicolon, ':': tColon, '`': tBacktick, '@': tAt, '~': tTilde, '>': Greater,
}

// operators lists the other punctuation by its first byte, longest first.
var operators = [utf8.RuneSelf][]struct {
	text        string
	tok, update Operator
}{
	'.': {{"...", tEllipsis, 0}, {".", tDot, 0}},
	'=': {{"===", Equal, 0}, {"==", Equal, 0}, {"=>", tArrow, 0}, {"=", Becomes, 0}},
	'!': {{"!==", NotEqual, 0}, {"!=", NotEqual, 0}, {"!", Not, 0}},
	'?': {{"??=", tUpdate, Nullish}, {"??", Nullish, 0}, {"?.", tOptionalDot, 0}, {"?", tQuestion, 0}},
	'|': {{"||=", tUpdate, Or}, {"||", Or, 0}, {"|=", tUpdate, Arithmetic}, {"|", tBar, 0}},
	'&': {{"&&=", tUpdate, And}, {"&&", And, 0}, {"&=", tUpdate, Arithmetic}, {"&", tAmpersand, 0}},
	'+': {{"++", tStep, 0}, {"+=", tUpdate, Plus}, {"+", Plus, 0}},
	'-': {{"--", tStep, 0}, {"-=", tUpdate, Minus}, {"-", Minus, 0}},
	'*': {{"**=", tUpdate, Arithmetic}, {"**", tPower, 0}, {"*=", tUpdate, Arithmetic}, {"*", tStar, 0}},
	'/': {{"/=", tUpdate, Arithmetic}, {"/", tSlash, 0}},
	'%': {{"%=", tUpdate, Arithmetic}, {"%", tPercent, 0}},
	'^': {{"^=", tUpdate, Arithmetic}, {"^", tCaret, 0}},
	'<': {{"<<=", tUpdate, Arithmetic}, {"<<", tShift, 0}, {"<=", LessOrEqual, 0}, {"<", Less, 0}},
}

// next moves to the following token. After a syntax error there is none until the parser recovers.
func (p *parser) next() {
	if p.failed {
		return
	}
	p.previousEnd = p.end
	p.skipSpace()
	src, i := p.src, p.start
	if i >= len(src) {
		p.tok, p.end = tEnd, i
		return
	}
	switch c := src[i]; {
	case ascii.IsDigit(c), c == '.' && ascii.IsDigit(p.byteAt(i+1)):
		p.tok, p.end = tNumber, token.NumberEnd(src, i)
	case ascii.IsWord(c), c == '$', c == '#', c == '\\', c >= utf8.RuneSelf:
		p.tok, p.end = tName, p.nameEnd(i+1)
	case loneTokens[c] != 0:
		p.tok, p.end = loneTokens[c], i+1
	case c == '"', c == '\'':
		p.tok, p.end = tString, jstoken.StringEnd(src, i)
	case c == '?' && p.byteAt(i+1) == '.' && ascii.IsDigit(p.byteAt(i+2)):
		p.tok, p.end = tQuestion, i+1
	default:
		p.tok, p.end = tInvalid, i+1
		for _, op := range operators[c] {
			if strings.HasPrefix(src[i:], op.text) {
				p.tok, p.update, p.end = op.tok, op.update, i+len(op.text)
				break
			}
		}
	}
}

func (p *parser) byteAt(i int) byte {
	if i < len(p.src) {
		return p.src[i]
	}
	return 0
}

func (p *parser) nameEnd(i int) int {
	for src := p.src; i < len(src); i++ {
		switch c := src[i]; {
		case ascii.IsWord(c), c == '$':
		case c == '\\':
			if strings.HasPrefix(src[i:], `\u{`) {
				i += max(strings.IndexByte(src[i:min(i+len(`\u{10ffff}`), len(src))], '}'), 0)
			}
		case c < utf8.RuneSelf || wideSpace(src[i:]) > 0:
			return i
		}
	}
	return len(p.src)
}

// wideSpace returns the length of the white space outside ASCII with which s starts, or 0.
func wideSpace(s string) int {
	if r, size := utf8.DecodeRuneInString(s); unicode.IsSpace(r) || r == '\ufeff' {
		return size
	}
	return 0
}

// skipSpace sets the start of the next token, and whether it starts a line.
func (p *parser) skipSpace() {
	src, i := p.src, p.end
	p.startsLine = false
	for i < len(src) {
		switch c := src[i]; {
		case c == '\n', c == '\r':
			p.startsLine = true
			i++
		case c <= ' ':
			i++
		case c == '/' && p.byteAt(i+1) == '/', c == '#' && p.byteAt(i+1) == '!', c == '<' && strings.HasPrefix(src[i:], "<!--"):
			i += jstoken.LineLength(src[i:])
		case c == '/' && p.byteAt(i+1) == '*':
			comment, _, _ := strings.Cut(src[i+2:], "*/")
			p.startsLine = p.startsLine || strings.Contains(comment, "\n")
			i = min(i+len(comment)+len("/**/"), len(src))
		case c >= utf8.RuneSelf && wideSpace(src[i:]) > 0:
			p.startsLine = p.startsLine || jstoken.LineLength(src[i:i+wideSpace(src[i:])]) == 0
			i += wideSpace(src[i:])
		default:
			p.start = i
			return
		}
	}
	p.start = i
}

// extendGreater turns ">" into the longest operator that starts with it.
func (p *parser) extendGreater() {
	for p.end < p.start+len(">>>") && p.byteAt(p.end) == '>' {
		p.tok = tShift
		p.end++
	}
	switch {
	case p.byteAt(p.end) != '=':
	case p.tok == tShift:
		p.tok, p.update, p.end = tUpdate, Arithmetic, p.end+1
	default:
		p.tok, p.end = GreaterOrEqual, p.end+1
	}
}

// regexp reads the regular expression whose slash is the current token.
func (p *parser) regexp() node {
	end, closed := jstoken.RegexpEnd(p.src, p.start)
	if !closed {
		p.spend(end - p.start)
		return p.fail()
	}
	p.end = end
	return p.leaf(Regexp)
}

// template reads from the backtick that is the current token, with part for each substitution.
func (p *parser) template(part func(*parser) node) node {
	start, mark := p.start, len(p.stack)
	for !p.failed {
		i := p.end
		for ; i < len(p.src) && p.src[i] != '`' && (p.src[i] != '$' || p.byteAt(i+1) != '{'); i++ {
			if p.src[i] == '\\' {
				i++
			}
		}
		if i >= len(p.src) {
			p.spend(i - p.end)
			p.fail()
			break
		}
		p.push(node{kind: Text, start: int32(p.end), end: int32(i)})
		if p.src[i] == '`' {
			p.resumeAt(i + 1)
			break
		}
		p.resumeAt(i + len("${"))
		if p.push(part(p)); p.tok != tCloseBrace {
			p.fail()
		}
	}
	return p.collect(Template, start, mark)
}

// resumeAt takes the text up to an offset as read.
func (p *parser) resumeAt(offset int) {
	p.end = offset
	p.next()
}
