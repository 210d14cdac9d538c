package pysyntax

import "github.com/pawl/pawl/internal/parse/token"

// indented parses the lines that are indented further than outer.
func (p *parser) indented(outer int) *Node {
	start, mark := p.held.Start, len(p.stack)
	p.lines(outer)
	return p.node(start, Node{Kind: Block, List: p.pop(mark)})
}

// lines pushes the statements of the lines that are indented further than outer.
func (p *parser) lines(outer int) {
	for first := p.indent; p.indent > outer; {
		p.startLine()
		if p.indent != first {
			p.note(false)
		}
		p.restOfLine(p.indent)
	}
}

// restOfLine pushes the statements up to the end of the line. After an error it starts a new one
// at the token in question, or after it if none can start there.
func (p *parser) restOfLine(indent int) {
	for {
		if p.failed {
			p.tok, p.failed = p.held, false
		}
		if p.tok.Kind == token.None {
			return
		}
		start := p.tok.Start
		n := p.statement(indent)
		if p.failed && p.held.Start == start {
			p.tok, p.failed = p.held, false
			p.advance()
			continue
		}
		p.push(n)
		if !p.eat(";") && p.tok.Kind != token.None {
			p.fail()
		}
	}
}

// suite parses a colon and the block after it. It always stops at the end of a line,
// except past MaxDepth, where the block's statements become those of the block around it.
func (p *parser) suite(indent int) *Node {
	p.want(":")
	start, mark := p.end, len(p.stack)
	if p.depth >= MaxDepth/2 {
		p.note(true)
		return p.node(start, Node{Kind: Block})
	}
	p.depth++
	p.restOfLine(indent)
	if hasStatements, hasLines := len(p.stack) > mark, p.indent > indent; hasStatements == hasLines {
		p.note(false)
	}
	p.lines(indent)
	p.depth--
	return p.node(start, Node{Kind: Block, List: p.pop(mark)})
}

// nextLineHas consumes the first token of the next line, if it is that one and at that indentation.
func (p *parser) nextLineHas(text string, indent int) bool {
	if p.tok.Kind != token.None || p.failed || p.indent != indent || p.held.Text != text {
		return false
	}
	p.startLine()
	p.advance()
	return true
}

func (p *parser) optionalSuite(keyword string, indent int) *Node {
	if !p.nextLineHas(keyword, indent) {
		return nil
	}
	return p.suite(indent)
}

func (p *parser) statement(indent int) *Node {
	start := p.tok.Start
	if p.tok.Text == "async" {
		if next := p.peek().Text; next == "def" || next == "for" || next == "with" {
			p.advance()
		}
	}
	var n Node
	switch {
	case p.tok.Text == "@", p.tok.Text == "def", p.tok.Text == "class":
		return p.definition(start, indent)
	case p.eat("if"):
		n = p.ifStatement(indent)
	case p.eat("while"):
		n = Node{Kind: While, X: p.expr(), Y: p.suite(indent), Z: p.optionalSuite("else", indent)}
	case p.tok.Text == "for":
		n = Node{Kind: For, X: p.iteration((*parser).exprs), Y: p.suite(indent), Z: p.optionalSuite("else", indent)}
	case p.eat("try"):
		n = p.tryStatement(indent)
	case p.eat("with"):
		n = Node{Kind: With, List: p.withItems(), Y: p.suite(indent)}
	case p.tok.Text == "match" && p.tok.StartsLine && p.isMatch():
		n = p.matchStatement(indent)
	default:
		return p.simple()
	}
	return p.node(start, n)
}

func (p *parser) ifStatement(indent int) Node {
	mark := len(p.stack)
	for more := true; more; more = p.nextLineHas("elif", indent) {
		start := p.tok.Start
		p.push(p.node(start, Node{Kind: Clause, X: p.expr(), Y: p.suite(indent)}))
	}
	if body := p.optionalSuite("else", indent); body != nil {
		p.push(p.node(int(body.Start), Node{Kind: Clause, Y: body}))
	}
	return Node{Kind: If, List: p.pop(mark)}
}

func (p *parser) tryStatement(indent int) Node {
	body, mark := p.suite(indent), len(p.stack)
	for p.nextLineHas("except", indent) {
		start := p.tok.Start
		p.eat("*")
		p.push(p.node(start, Node{Kind: Clause, X: p.optional((*parser).aliases), Y: p.suite(indent)}))
	}
	return Node{Kind: Try, X: body, List: p.pop(mark), Y: p.optionalSuite("else", indent), Z: p.optionalSuite("finally", indent)}
}

func (p *parser) withItems() []*Node {
	items := p.aliases()
	if items.Kind == Tuple {
		return items.List
	}
	return []*Node{items}
}

// isMatch tells the statement from other uses of the name: its line ends in a colon.
func (p *parser) isMatch() bool {
	ahead, last := p.tokens, ""
	for tok := nextCode(&ahead); tok.Kind != token.None && !tok.StartsLine; tok = nextCode(&ahead) {
		last = tok.Text
	}
	return last == ":"
}

func (p *parser) matchStatement(indent int) Node {
	p.advance()
	subject, mark := p.exprs(), len(p.stack)
	p.want(":")
	for inner := p.indent; inner > indent && p.nextLineHas("case", inner); {
		start := p.tok.Start
		pattern := p.sequence(func(p *parser) *Node { return p.alias((*parser).disjunction) })
		Walk(pattern, func(n *Node) bool {
			if n.Kind == Call {
				n.Kind = ClassPattern
			}
			return true
		})
		p.push(p.node(start, Node{Kind: Clause, X: pattern, Z: p.exprAfter("if"), Y: p.suite(inner)}))
	}
	return Node{Kind: Match, X: subject, List: p.pop(mark)}
}

// definition parses a function or a class, with its decorators.
func (p *parser) definition(start, indent int) *Node {
	var n Node
	if p.eat("@") {
		mark := len(p.stack)
		for more := true; more; more = p.nextLineHas("@", indent) {
			p.push(p.expr())
		}
		n.Z = p.node(start, Node{Kind: Tuple, List: p.pop(mark)})
		if p.tok.Kind != token.None || p.failed || p.indent != indent {
			p.fail()
			return n.Z
		}
		p.startLine()
		start = p.tok.Start
		p.eat("async")
	}
	switch {
	case p.eat("def"):
		n.Kind, n.Text = Def, p.identifier()
		p.skipTypeParams()
		p.want("(")
		n.List, n.X = p.separated(")", (*parser).typedParam), p.exprAfter("->")
	case p.eat("class"):
		n.Kind, n.Text = Class, p.identifier()
		p.skipTypeParams()
		if p.eat("(") {
			n.List = p.separated(")", (*parser).argument)
		}
	default:
		p.fail()
		return n.Z
	}
	n.Y = p.suite(indent)
	return p.node(start, n)
}

func (p *parser) skipTypeParams() {
	if p.eat("[") {
		p.separated("]", (*parser).typedParam)
	}
}

func (p *parser) typedParam() *Node  { return p.param(true) }
func (p *parser) lambdaParam() *Node { return p.param(false) }

// param returns nil for the / after positional parameters. A bare * is a Star with nothing in it.
func (p *parser) param(typed bool) *Node {
	start, stars := p.tok.Start, p.tok.Text
	if p.eat("/") {
		return nil
	}
	starred := p.eat("*") || p.eat("**")
	var n *Node
	if !starred || p.tok.Kind == token.Name {
		from, param := p.tok.Start, Node{Kind: Param}
		if p.tok.Text == "(" { // Python 2 unpacks a tuple here
			p.nested((*parser).primary)
		} else {
			param.Text = p.identifier()
		}
		if typed {
			param.X = p.exprAfter(":")
		}
		param.Y = p.exprAfter("=")
		n = p.node(from, param)
	}
	if starred {
		return p.node(start, Node{Kind: Star, Text: stars, X: n})
	}
	return n
}
