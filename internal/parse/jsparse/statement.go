package jsparse

// statements pushes the statements before the closing token.
func (p *parser) statements(closer Operator) { p.members(closer, (*parser).statement) }

// members pushes what read finds before the closing token, and recovers from its errors.
func (p *parser) members(closer Operator, read func(*parser) node) {
	for braces := p.braces; p.tok != tEnd; {
		if p.tok == tCloseBrace && p.braces > braces {
			p.eat(tCloseBrace) // opened before an error
			continue
		}
		if p.tok == closer {
			return
		}
		start := p.start
		if n := read(p); n.kind != None {
			p.push(n)
		}
		if p.failed {
			p.recover(start)
		}
	}
}

func (p *parser) braced(read func(*parser) node) {
	p.expect(tOpenBrace)
	p.members(tCloseBrace, read)
	p.expect(tCloseBrace)
}

func (p *parser) block() node {
	start, mark := p.start, len(p.stack)
	p.braced((*parser).statement)
	return p.collect(Block, start, mark)
}

func (p *parser) endsStatement() bool {
	return p.tok == tSemicolon || p.tok == tCloseBrace || p.tok == tEnd || p.startsLine
}

func (p *parser) semicolon() {
	if !p.endsStatement() {
		p.fail()
	}
	p.eat(tSemicolon)
}

func (p *parser) statement() node {
	p.enter()
	defer p.leave()
	start := p.start
	switch p.tok {
	case tSemicolon:
		p.next()
		return node{}
	case tOpenBrace:
		return p.block()
	case tAt:
		decorators := p.decorators()
		if p.is("export") {
			return p.export(start, decorators)
		}
		return p.class(start, decorators)
	case tName:
		if n, ok := p.control(); ok {
			return n
		}
		if n, ok := p.declaration(); ok {
			return n
		}
	}
	value := p.expression()
	if value.kind == Name && p.eat(tColon) {
		return p.make(Labeled, start, value, p.statement())
	}
	n := p.make(Expression, start, value)
	p.semicolon()
	return n
}

// control reads a statement that directs the flow of control, if the current word starts one.
func (p *parser) control() (node, bool) {
	start := p.start
	switch p.text() {
	case "if":
		test, then := p.condition(), p.statement()
		var otherwise node
		if p.eatWord("else") {
			otherwise = p.statement()
		}
		return p.make(If, start, test, then, otherwise), true
	case "while":
		return p.make(Loop, start, node{}, p.condition(), node{}, p.statement()), true
	case "with":
		return p.make(If, start, p.condition(), p.statement()), true
	case "do":
		p.next()
		body, test := p.statement(), p.condition()
		p.eat(tSemicolon)
		return p.make(Loop, start, node{}, test, node{}, body).flagged(BodyFirst), true
	case "for":
		return p.forLoop(), true
	case "switch":
		mark := len(p.stack)
		p.push(p.condition())
		p.braced((*parser).switchCase)
		return p.collect(Switch, start, mark), true
	case "try":
		return p.try(), true
	case "return":
		return p.jump(Return), true
	case "throw":
		return p.jump(Throw), true
	case "break":
		return p.jump(Break), true
	case "continue":
		return p.jump(Continue), true
	default:
		return node{}, false
	}
}

// condition reads a keyword and the expression in parentheses after it.
func (p *parser) condition() node {
	p.expect(tName)
	p.expect(tOpenParen)
	test := p.expression()
	p.expect(tCloseParen)
	return test
}

func (p *parser) jump(kind Kind) node {
	start := p.start
	var value node
	if p.next(); !p.endsStatement() {
		value = p.expression()
	}
	n := p.make(kind, start, value)
	p.semicolon()
	return n
}

func (p *parser) forLoop() node {
	start := p.start
	p.next()
	p.eatWord("await")
	p.expect(tOpenParen)
	var first node
	if p.startsVariables() {
		first = p.variables(beforeIn)
	} else if p.tok != tSemicolon {
		first = p.sequence(beforeIn)
	}
	if p.is("in") || p.is("of") {
		kind := ForOf
		if p.is("in") {
			kind = ForIn
		}
		p.next()
		return p.make(kind, start, first, p.expressionBefore(tCloseParen), p.statement())
	}
	p.expect(tSemicolon)
	return p.make(Loop, start, first, p.expressionBefore(tSemicolon), p.expressionBefore(tCloseParen), p.statement())
}

// expressionBefore reads an expression, if there is one, and the token that ends it.
func (p *parser) expressionBefore(closer Operator) node {
	var n node
	if p.tok != closer {
		n = p.expression()
	}
	p.expect(closer)
	return n
}

func (p *parser) switchCase() node {
	start, mark := p.start, len(p.stack)
	var test node
	if p.eatWord("case") {
		test = p.sequence(beforeColon)
	} else if !p.eatWord("default") {
		return p.statement() // what an error has cut off from its case
	}
	p.expect(tColon)
	for p.push(test); p.tok != tCloseBrace && p.tok != tEnd && !p.is("case") && !p.is("default"); {
		p.push(p.statement())
	}
	return p.collect(Case, start, mark)
}

func (p *parser) try() node {
	start := p.start
	p.next()
	body := p.block()
	var caught, handler, final node
	if p.eatWord("catch") {
		if p.eat(tOpenParen) {
			caught = p.pattern()
			p.annotation()
			p.expect(tCloseParen)
		}
		handler = p.block()
	}
	if p.eatWord("finally") {
		final = p.block()
	}
	return p.make(Try, start, body, caught, handler, final)
}
