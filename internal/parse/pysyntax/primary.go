package pysyntax

import (
	"slices"

	"github.com/pawl/pawl/internal/parse/token"
)

// primary parses an atom, and the attributes, calls and subscripts after it.
func (p *parser) primary() *Node {
	start := p.tok.Start
	for n := p.atom(); ; {
		switch {
		case p.eat("."):
			n = p.node(start, Node{Kind: Attribute, X: n, Text: p.identifier()})
		case p.eat("("):
			n = p.node(start, Node{Kind: Call, X: n, List: p.separated(")", (*parser).argument)})
		case p.eat("["):
			n = p.node(start, Node{Kind: Index, X: n, Y: p.subscripts()})
		default:
			return n
		}
	}
}

func (p *parser) atom() *Node {
	start := p.tok.Start
	switch {
	case p.tok.Kind == token.Name && !isKeyword(p.tok.Text):
		return p.leaf(Name)
	case p.tok.Kind == token.Number:
		return p.leaf(Number)
	case p.atString():
		return p.strings()
	case p.eat("("):
		return p.display(start, Tuple, ")")
	case p.eat("["):
		return p.display(start, List, "]")
	case p.eat("{"):
		return p.display(start, Dict, "}")
	case p.eat("."):
		p.want(".")
		p.want(".")
		return p.node(start, Node{Kind: Name, Text: "..."})
	case p.eat("`"): // Python 2's repr
		inner := p.exprs()
		p.want("`")
		return p.node(start, Node{Kind: Unary, Text: "`", X: inner})
	default:
		return p.bad()
	}
}

// display parses what is in brackets, after the one that opens. It allows "as", for with items and patterns.
func (p *parser) display(start int, kind Kind, closer string) *Node {
	if p.eat(closer) {
		return p.node(start, Node{Kind: kind})
	}
	item := (*parser).aliased
	if kind == Dict {
		item = (*parser).entry
	}
	first := item(p)
	if p.atComprehension() {
		n := Node{Kind: Comprehension, Text: p.src[start : start+1], X: first, List: p.clauses(closer)}
		p.want(closer)
		return p.node(start, n)
	}
	var rest []*Node
	if p.eat(",") {
		rest = p.separated(closer, item)
	} else if p.want(closer); kind == Tuple {
		return first
	}
	if kind == Dict && first.Kind != Pair && (first.Kind != Star || first.Text != "**") {
		kind = Set
	}
	return p.node(start, Node{Kind: kind, List: slices.Concat([]*Node{first}, rest)})
}

func (p *parser) entry() *Node {
	start := p.tok.Start
	key := p.expr()
	if p.eat(":") {
		return p.node(start, Node{Kind: Pair, X: key, Y: p.aliased()})
	}
	return key
}

func (p *parser) atComprehension() bool {
	return p.tok.Text == "for" || p.tok.Text == "async" && p.peek().Text == "for"
}

func (p *parser) clauses(closer string) []*Node {
	mark := len(p.stack)
	for {
		switch p.eat("async"); {
		case p.tok.Text == "for":
			p.push(p.iteration(func(p *parser) *Node { return p.operand(0) }))
		case p.eat("if"):
			p.push(p.operand(0))
		case closer == "]" && p.eat(","): // Python 2 iterates over a tuple with no brackets
			p.push(p.exprs())
		default:
			return p.pop(mark)
		}
	}
}

func (p *parser) argument() *Node {
	start := p.tok.Start
	n := p.aliased()
	switch {
	case n.Kind == Name && p.eat("="):
		return p.node(start, Node{Kind: Keyword, Text: n.Text, X: p.aliased()})
	case p.atComprehension():
		return p.node(start, Node{Kind: Comprehension, Text: "(", X: n, List: p.clauses(")")})
	default:
		return n
	}
}

// subscripts parses what is in a subscript's brackets, after the one that opens.
func (p *parser) subscripts() *Node {
	start := p.tok.Start
	items := p.separated("]", (*parser).subscript)
	if len(items) == 1 {
		return items[0]
	}
	return p.node(start, Node{Kind: Tuple, List: items})
}

func (p *parser) subscript() *Node {
	start := p.tok.Start
	var lower *Node
	if p.tok.Text != ":" {
		lower = p.expr()
	}
	if !p.eat(":") {
		return lower
	}
	n := Node{Kind: Slice, X: lower, Y: p.optional((*parser).expr)}
	if p.eat(":") {
		n.Z = p.optional((*parser).expr)
	}
	return p.node(start, n)
}
