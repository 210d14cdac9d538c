package pysyntax

import (
	"strings"

	"github.com/pawl/pawl/internal/parse/token"
)

// simple parses a statement that has no block.
func (p *parser) simple() *Node {
	start := p.tok.Start
	if p.tok.Text == "lazy" {
		if next := p.peek().Text; next == "import" || next == "from" {
			p.advance()
		}
	}
	var n Node
	switch word := p.tok.Text; {
	case p.eat("return"):
		n = Node{Kind: Return, X: p.optional((*parser).exprs)}
	case p.eat("raise"):
		n = Node{Kind: Raise, X: p.optional((*parser).exprs), Y: p.exprAfter("from")}
	case p.eat("assert"):
		n = Node{Kind: Assert, X: p.expr(), Y: p.exprAfter(",")}
	case p.eat("del"):
		n = Node{Kind: Delete, X: p.exprs()}
	case p.eat("pass"):
		n.Kind = Pass
	case p.eat("break"):
		n.Kind = Break
	case p.eat("continue"):
		n.Kind = Continue
	case p.eat("global"):
		n = Node{Kind: Global, List: p.names((*parser).name)}
	case p.eat("nonlocal"):
		n = Node{Kind: Nonlocal, List: p.names((*parser).name)}
	case p.eat("import"):
		n = Node{Kind: Import, List: p.names((*parser).importedName)}
	case p.eat("from"):
		n = p.importFrom()
	case word == "type" && p.peek().Kind == token.Name && !isKeyword(p.peek().Text):
		p.advance()
		n = Node{Kind: Assign, List: []*Node{p.name()}}
		p.skipTypeParams()
		n.X = p.exprAfter("=")
	case (word == "print" || word == "exec") && startsOldArgument(p.peek()):
		n = p.oldCall()
	default:
		return p.assignment()
	}
	return p.node(start, n)
}

func startsOldArgument(tok token.Token) bool {
	if tok.Kind == token.Name {
		return !isKeyword(tok.Text) || tok.Text == "not" || tok.Text == "lambda"
	}
	return tok.Kind == token.String || tok.Kind == token.Number || tok.Text == "{" || tok.Text == "`" || tok.Text == "~"
}

// oldCall parses Python 2's print or exec statement as a call.
func (p *parser) oldCall() Node {
	callee, args := p.name(), p.exprs()
	if args.Kind == Tuple {
		return Node{Kind: Call, X: callee, List: args.List}
	}
	return Node{Kind: Call, X: callee, List: []*Node{args}}
}

func (p *parser) names(item func(*parser) *Node) []*Node {
	mark := len(p.stack)
	for more := true; more; more = p.eat(",") {
		p.push(item(p))
	}
	return p.pop(mark)
}

func (p *parser) name() *Node {
	start := p.tok.Start
	return p.node(start, Node{Kind: Name, Text: p.identifier()})
}

// dottedName reads a module's name, with the dots before it.
func (p *parser) dottedName() string {
	var name strings.Builder
	for dotted := true; p.tok.Text == "." || dotted && p.tok.Kind == token.Name && p.tok.Text != "import"; p.advance() {
		name.WriteString(p.tok.Text)
		dotted = p.tok.Text == "."
	}
	if name.Len() == 0 {
		p.fail()
	}
	return name.String()
}

func (p *parser) importedName() *Node {
	if p.tok.Text == "*" {
		return p.leaf(Alias)
	}
	start, n := p.tok.Start, Node{Kind: Alias}
	if n.Text = p.dottedName(); p.eat("as") {
		n.X = p.name()
	}
	return p.node(start, n)
}

func (p *parser) importFrom() Node {
	n := Node{Kind: ImportFrom, Text: p.dottedName()}
	if p.want("import"); p.eat("(") {
		n.List = p.separated(")", (*parser).importedName)
	} else {
		n.List = p.names((*parser).importedName)
	}
	return n
}

// assignment also parses an expression that stands alone.
func (p *parser) assignment() *Node {
	start := p.tok.Start
	last := p.exprs()
	switch operator := p.tok.Text; {
	case operator == ":", operator == "=":
	case p.tok.Kind == token.Punct && strings.HasSuffix(operator, "="):
		p.advance()
		return p.node(start, Node{Kind: AugAssign, Text: operator[:len(operator)-1], X: last, Y: p.exprs()})
	default:
		return last
	}
	n, mark := Node{Kind: Assign, Y: p.exprAfter(":")}, len(p.stack)
	for p.push(last); p.eat("="); {
		if n.X != nil {
			p.push(n.X)
		}
		n.X = p.exprs()
	}
	n.List = p.pop(mark)
	return p.node(start, n)
}
