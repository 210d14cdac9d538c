package pysyntax

import (
	"strings"

	"github.com/pawl/pawl/internal/parse/pytoken"
	"github.com/pawl/pawl/internal/parse/token"
)

// MaxDepth is the deepest nesting of expressions and blocks that is parsed as written.
// What lies deeper is an error, and is then read as further statements.
const MaxDepth = 1000

// File is a parsed source text.
type File struct {
	// Body is a Block.
	Body *Node
	// Errors holds the first error of each logical line that has one.
	Errors []Error
}

// Error is a place where the parser could not go on, and started a new statement.
type Error struct {
	Offset int
	// LineStart and LineEnd are the ends of the logical line, which may not have been read as it was meant.
	LineStart, LineEnd int
	// TooDeep is set if the cause is MaxDepth.
	TooDeep bool
}

// Parse parses src, which must be shorter than 2 GiB, in linear time.
func Parse(src string) *File {
	p := &parser{src: src, tokens: pytoken.New(src), chunk: min(len(src)/8+1, 512)}
	p.advance()
	body := p.indented(-1)
	p.startLine()
	return &File{Body: body, Errors: p.errors}
}

type parser struct {
	src    string
	tokens pytoken.Tokenizer
	// tok is the current token. Its kind is None at the end of a line and after an error, which makes
	// every rule return what it has. The token that comes next then waits in held.
	tok, held token.Token
	// failed is set from an error until the next statement starts.
	failed     bool
	lineFailed bool
	lineStart  int
	// indent is the column of the latest line that the tokenizer reached, or -1 at the end.
	indent int
	// end is the offset after the last token that was consumed.
	end    int
	depth  int
	errors []Error

	// Nodes and lists are cut from chunks. The lists that are still growing share one stack.
	chunk int
	nodes []Node
	lists []*Node
	stack []*Node
}

func nextCode(tokens *pytoken.Tokenizer) token.Token {
	for {
		if tok := tokens.Next(); tok.Kind != token.Comment {
			return tok
		}
	}
}

func (p *parser) advance() {
	p.end = p.tok.End()
	switch p.tok = nextCode(&p.tokens); {
	case p.tok.Kind == token.None:
		p.held, p.indent = p.tok, -1
	case p.tok.StartsLine:
		p.indent = column(p.src[:p.tok.Start])
		p.hold()
	}
}

func (p *parser) hold() { p.held, p.tok = p.tok, token.Token{Start: p.end} }

// column returns the width of the indentation at the end of before.
func column(before string) int {
	const tab = 8
	// After an unclosed bracket, the tokenizer starts a line at "def".
	before = strings.TrimSuffix(before, "async ")
	width := 0
	for _, c := range before[len(strings.TrimRight(before, " \t\u00a0")):] {
		if width++; c == '\t' {
			width = (width + tab - 1) / tab * tab
		}
	}
	return width
}

// startLine moves from the end of one line to the first token of the next.
func (p *parser) startLine() {
	if p.lineFailed {
		p.errors[len(p.errors)-1].LineEnd = p.end
	}
	p.tok, p.lineStart, p.lineFailed = p.held, p.held.Start, false
}

func (p *parser) peek() token.Token {
	ahead := p.tokens
	if tok := nextCode(&ahead); !tok.StartsLine {
		return tok
	}
	return token.Token{}
}

func (p *parser) eat(text string) bool {
	if p.tok.Text != text {
		return false
	}
	p.advance()
	return true
}

func (p *parser) want(text string) {
	if !p.eat(text) {
		p.fail()
	}
}

// note records an error after which the statement can go on.
func (p *parser) note(tooDeep bool) {
	if !p.lineFailed {
		p.errors = append(p.errors, Error{Offset: p.tok.Start, LineStart: p.lineStart, TooDeep: tooDeep})
	}
	p.lineFailed = true
}

// fail ends the statement at the current token.
func (p *parser) fail() {
	p.note(false)
	if p.tok.Kind != token.None {
		p.hold()
		p.failed = true
	}
}

// bad fails, and returns a node that stands for what is missing.
func (p *parser) bad() *Node {
	p.fail()
	return p.node(p.end, Node{Kind: Bad})
}

// nested runs a rule one level deeper. Every cycle of rules passes through it.
func (p *parser) nested(rule func(*parser) *Node) *Node {
	if p.depth >= MaxDepth {
		p.note(true)
		return p.bad()
	}
	p.depth++
	n := rule(p)
	p.depth--
	return n
}

// node completes a node that starts at an offset and ends with the last token consumed.
func (p *parser) node(start int, n Node) *Node {
	n.Start, n.End = int32(min(start, p.end)), int32(p.end)
	for _, children := range [][]*Node{{n.X, n.Y, n.Z}, n.List} {
		for _, child := range children {
			if child != nil {
				n.height = max(n.height, child.height+1)
			}
		}
	}
	// A chain such as a.b.c grows in a loop, but whoever walks the tree recurses.
	if n.height >= MaxDepth && n.Kind < Block {
		p.note(true)
		p.fail()
	}
	if len(p.nodes) == cap(p.nodes) {
		p.nodes = make([]Node, 0, p.chunk)
	}
	p.nodes = append(p.nodes, n)
	return &p.nodes[len(p.nodes)-1]
}

// leaf consumes the current token.
func (p *parser) leaf(kind Kind) *Node {
	tok := p.tok
	p.advance()
	return p.node(tok.Start, Node{Kind: kind, Text: tok.Text})
}

func (p *parser) push(n *Node) { p.stack = append(p.stack, n) }

// pop returns the nodes that were pushed since the stack was mark long.
func (p *parser) pop(mark int) []*Node {
	pushed := p.stack[mark:]
	if len(pushed) > len(p.lists) {
		p.lists = make([]*Node, max(len(pushed), p.chunk))
	}
	n := copy(p.lists, pushed)
	list := p.lists[:n:n]
	p.lists, p.stack = p.lists[n:], p.stack[:mark]
	return list
}

// separated parses items with commas between them, and the token that closes them.
func (p *parser) separated(closer string, item func(*parser) *Node) []*Node {
	mark := len(p.stack)
	for !p.eat(closer) {
		if n := item(p); n != nil {
			p.push(n)
		}
		if !p.eat(",") {
			p.want(closer)
			break
		}
	}
	return p.pop(mark)
}

// identifier consumes a name. After a dot or "def", old code may use what is now a keyword.
func (p *parser) identifier() string {
	name := p.tok.Text
	if p.tok.Kind != token.Name {
		p.fail()
		return ""
	}
	p.advance()
	return name
}
