// Package jsparse parses JavaScript, TypeScript and JSX leniently: it accepts more than the languages
// do, resumes after a syntax error, and takes linear time on any text. It imports only the tokenizer's
// packages and ascii.
package jsparse

import (
	"fmt"
	"slices"
	"sync"
)

// Dialect says what "<" can mean.
type Dialect uint8

// The dialects. Each accepts type annotations, as JavaScript has them in Flow.
const (
	// JavaScript has JSX elements.
	JavaScript Dialect = iota
	// TypeScript has type arguments and type assertions.
	TypeScript
	// TSX has type arguments and JSX elements.
	TSX
)

const (
	// MaxDepth bounds the height of a tree, so that code which walks it may recurse.
	MaxDepth = 2000
	// MaxErrors is how many syntax errors a tree lists.
	MaxErrors = 100
	// rereads is how often, on average, a byte may be read again after a wrong guess.
	rereads = 16
)

type parser struct {
	*Tree
	lexeme
	dialect Dialect
	// stack holds the children of the nodes that are being read.
	stack []node
	depth int
	// braces counts the braces that are open, so that recovery knows which "}" ends a block.
	braces int
	// failed is set from a syntax error until the parser recovers or backtracks. The token is
	// then tEnd, which ends every loop, and failedAt is the real one.
	failed   bool
	failedAt lexeme
	guessing bool
	budget   int
}

// Parse reads src[start:]. Offsets in the tree count from the start of src, which must be under 2 GB.
func Parse(src string, start int, dialect Dialect) *Tree {
	const bytesPerNode, spare = 10, 1 << 16
	size := len(src) - start
	buffer := nodeBuffers.Get().(*[]node)
	defer nodeBuffers.Put(buffer)
	p := parser{Tree: &Tree{src: src, nodes: slices.Grow((*buffer)[:0], size/bytesPerNode+1)}, dialect: dialect, budget: rereads*size + spare}
	p.resumeAt(start)
	p.statements(tEnd)
	root := p.collect(Block, start, 0)
	p.nodes = append(p.nodes, root)
	*buffer, p.nodes = p.nodes, slices.Clone(p.nodes)
	return p.Tree
}

// nodeBuffers are where trees grow, so that each keeps only the room that it needs.
var nodeBuffers = sync.Pool{New: func() any { return new([]node) }}

// here returns the start of the current token. As a call, it is evaluated before later calls in its expression.
func (p *parser) here() int { return p.start }

func (p *parser) text() string { return p.src[p.start:p.end] }

func (p *parser) is(word string) bool { return p.tok == tName && p.text() == word }

func (p *parser) eat(tok Operator) bool {
	if p.tok != tok {
		return false
	}
	switch tok {
	case tOpenBrace:
		p.braces++
	case tCloseBrace:
		p.braces--
	}
	p.next()
	return true
}

func (p *parser) eatWord(word string) bool { return p.is(word) && p.eat(tName) }

func (p *parser) expect(tok Operator) {
	if !p.eat(tok) {
		p.fail()
	}
}

// until reports whether a list goes on, and otherwise reads its closing token.
func (p *parser) until(closer Operator) bool {
	if p.tok != closer && p.tok != tEnd {
		return true
	}
	p.expect(closer)
	return false
}

// comma reads the separator after an item, which the last one may lack.
func (p *parser) comma(closer Operator) {
	if p.tok != closer {
		p.expect(tComma)
	}
}

func (p *parser) peek() lexeme {
	current := p.lexeme
	p.next()
	following := p.lexeme
	p.lexeme = current
	return following
}

func (p *parser) textOf(l lexeme) string { return p.src[l.start:l.end] }

func (p *parser) fail() node {
	if !p.failed {
		p.failed, p.failedAt = true, p.lexeme
		p.tok = tEnd
	}
	return node{}
}

// spend accounts for text that will be read again.
func (p *parser) spend(bytes int) { p.budget -= bytes + 1 }

// guess reads with parse, and goes back if that fails or returns false.
func (p *parser) guess(parse func() bool) bool {
	if p.budget < 0 {
		p.fail()
	}
	if p.failed {
		return false
	}
	at, nodes, stack, braces, guessing := p.lexeme, len(p.nodes), len(p.stack), p.braces, p.guessing
	p.guessing = true
	ok := parse() && !p.failed
	if p.guessing = guessing; !ok {
		p.spend(p.end - at.start)
		p.lexeme, p.nodes, p.stack, p.braces, p.failed = at, p.nodes[:nodes], p.stack[:stack], braces, false
	}
	return ok
}

// enter must be paired with leave in every cycle of calls.
func (p *parser) enter() {
	if p.depth++; p.depth > MaxDepth {
		p.tooDeep()
	}
}

func (p *parser) leave() { p.depth-- }

func (p *parser) tooDeep() {
	if p.Limit == "" {
		p.Limit = fmt.Sprintf("more than %d levels of nesting", MaxDepth)
	}
	p.budget = -1
	p.fail()
}

// recover resumes after a syntax error in the statement or member that began at start.
// What is left of it is read as further statements.
func (p *parser) recover(start int) {
	if p.guessing {
		return
	}
	if p.budget < 0 {
		if p.Limit == "" {
			p.Limit = "too much ambiguous syntax"
		}
		return
	}
	p.failed, p.lexeme = false, p.failedAt
	if n := len(p.Errors); n < MaxErrors && (n == 0 || p.Errors[n-1] != p.start) {
		p.Errors = append(p.Errors, p.start)
	}
	if p.start == start {
		p.eat(p.tok)
	}
}

func (p *parser) push(n node) { p.stack = append(p.stack, n) }

// leaf makes a node of the current token.
func (p *parser) leaf(kind Kind) node {
	n := node{kind: kind, start: int32(p.start), end: int32(p.end)}
	p.next()
	return n
}

// make returns a node that ends with the last token read.
func (p *parser) make(kind Kind, start int, children ...node) node {
	for len(children) > 0 && children[len(children)-1].kind == None {
		children = children[:len(children)-1]
	}
	n := node{kind: kind, start: int32(start), end: int32(max(p.previousEnd, start)), first: int32(len(p.nodes)), count: int32(len(children))}
	for i := range children {
		n.height = max(n.height, children[i].height+1)
	}
	if n.height > MaxDepth && !p.failed {
		p.tooDeep()
	}
	p.nodes = append(p.nodes, children...)
	return n
}

// collect returns a node whose children are those pushed since the mark.
func (p *parser) collect(kind Kind, start, mark int) node {
	n := p.make(kind, start, p.stack[mark:]...)
	p.stack = p.stack[:mark]
	return n
}

func (n node) flagged(flags Flags) node {
	n.detail |= uint8(flags)
	return n
}

func (n node) with(op Operator) node {
	n.detail = uint8(op)
	return n
}

func (p *parser) name() node {
	if p.tok != tName {
		return p.fail()
	}
	return p.leaf(Name)
}
