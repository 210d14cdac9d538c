package pysyntax

import "github.com/pawl/pawl/internal/parse/token"

// The strengths with which operators bind.
const (
	levelOr = iota + 1
	levelAnd
	levelNot
	levelCompare
	levelBitOr
	levelBitXor
	levelBitAnd
	levelShift
	levelSum
	levelProduct
	levelUnary
	levelPower
)

func level(operator string) int {
	switch operator {
	case "or":
		return levelOr
	case "and":
		return levelAnd
	case "in", "not", "is", "<", ">", "<=", ">=", "==", "!=":
		return levelCompare
	case "|":
		return levelBitOr
	case "^":
		return levelBitXor
	case "&":
		return levelBitAnd
	case "<<", ">>":
		return levelShift
	case "+", "-":
		return levelSum
	case "*", "/", "//", "%", "@":
		return levelProduct
	case "**":
		return levelPower
	default:
		return 0
	}
}

// isKeyword leaves out the words that are, or once were, names too.
func isKeyword(name string) bool {
	switch name {
	case "and", "as", "assert", "break", "class", "continue", "def", "del", "elif", "else", "except", "finally", "for", "from",
		"global", "if", "import", "in", "is", "lambda", "not", "or", "pass", "raise", "return", "try", "while", "with", "yield":
		return true
	default:
		return false
	}
}

func (p *parser) atExpr() bool {
	switch text := p.tok.Text; p.tok.Kind {
	case token.Name:
		return !isKeyword(text) || text == "not" || text == "lambda" || text == "yield"
	case token.Punct:
		switch text {
		case "(", "[", "{", "-", "+", "~", "*", "**", ".", "`":
			return true
		}
		return false
	default:
		return p.tok.Kind == token.Number || p.atString()
	}
}

func (p *parser) optional(rule func(*parser) *Node) *Node {
	if !p.atExpr() {
		return nil
	}
	return rule(p)
}

// exprAfter parses an expression if the token that brings it in is there.
func (p *parser) exprAfter(text string) *Node {
	if !p.eat(text) {
		return nil
	}
	return p.expr()
}

// sequence parses one item, or a tuple of them that has no brackets of its own.
func (p *parser) sequence(item func(*parser) *Node) *Node {
	start, mark := p.tok.Start, len(p.stack)
	first := item(p)
	if p.tok.Text != "," {
		return first
	}
	for p.push(first); p.eat(",") && p.atExpr(); {
		p.push(item(p))
	}
	return p.node(start, Node{Kind: Tuple, List: p.pop(mark)})
}

func (p *parser) exprs() *Node   { return p.sequence((*parser).expr) }
func (p *parser) aliases() *Node { return p.sequence((*parser).aliased) }
func (p *parser) aliased() *Node { return p.alias((*parser).expr) }

// alias parses what a with item, an except clause or a pattern may give a name.
func (p *parser) alias(rule func(*parser) *Node) *Node {
	start := p.tok.Start
	n := rule(p)
	if p.eat("as") {
		return p.node(start, Node{Kind: As, X: n, Y: p.target()})
	}
	return n
}

func (p *parser) target() *Node      { return p.operand(levelCompare) }
func (p *parser) disjunction() *Node { return p.operation(0) }

func (p *parser) iteration(iterable func(*parser) *Node) *Node {
	start := p.tok.Start
	p.advance()
	target := p.sequence((*parser).target)
	p.want("in")
	return p.node(start, Node{Kind: Iteration, X: target, Y: iterable(p)})
}

func (p *parser) expr() *Node { return p.nested((*parser).conditional) }

func (p *parser) conditional() *Node {
	start := p.tok.Start
	switch {
	case p.eat("lambda"):
		return p.node(start, Node{Kind: Lambda, List: p.separated(":", (*parser).lambdaParam), Y: p.expr()})
	case p.eat("yield"):
		if p.eat("from") {
			return p.node(start, Node{Kind: Yield, Text: "from", X: p.expr()})
		}
		return p.node(start, Node{Kind: Yield, X: p.optional((*parser).exprs)})
	}
	n := p.disjunction()
	switch {
	case p.eat("if"):
		test := p.disjunction()
		p.want("else")
		return p.node(start, Node{Kind: Conditional, X: test, Y: n, Z: p.expr()})
	case p.eat(":="):
		return p.node(start, Node{Kind: Walrus, X: n, Y: p.expr()})
	default:
		return n
	}
}

// operation parses operands and the operators that bind more strongly than above.
// A run of one operator makes one node, so that a long sum is not deep.
func (p *parser) operation(above int) *Node {
	start := p.tok.Start
	n := p.unary(above)
	for strength := level(p.tok.Text); strength > above; strength = level(p.tok.Text) {
		operator, mark := p.operator(), len(p.stack)
		p.push(n)
		for more := true; more; more = strength != levelCompare && p.eat(operator) {
			p.push(p.operand(min(strength, levelUnary)))
		}
		n = p.node(start, Node{Kind: Binary, Text: operator, List: p.pop(mark)})
	}
	return n
}

func (p *parser) operand(above int) *Node {
	return p.nested(func(p *parser) *Node { return p.operation(above) })
}

func (p *parser) operator() string {
	text := p.tok.Text
	p.advance()
	switch {
	case text == "not":
		p.want("in")
		return "not in"
	case text == "is" && p.eat("not"):
		return "is not"
	case text == "<" && p.eat(">"): // Python 2
		return "!="
	default:
		return text
	}
}

func (p *parser) unary(above int) *Node {
	start, n := p.tok.Start, Node{Kind: Unary, Text: p.tok.Text}
	switch n.Text {
	case "not":
		above = levelNot
	case "-", "+", "~":
		above = levelUnary
	case "*", "**":
		n.Kind = Star
	case "await":
		n.Kind, above = Await, levelPower
	default:
		return p.primary()
	}
	if p.advance(); n.Kind == Await && !p.atExpr() {
		return p.node(start, Node{Kind: Name, Text: n.Text})
	}
	n.X = p.operand(above)
	return p.node(start, n)
}
