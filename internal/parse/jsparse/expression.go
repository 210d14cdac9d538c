package jsparse

// context is what the place of an expression rules out.
type context uint8

const (
	anywhere context = 0
	// beforeIn is the start of a for loop, where "in" is no operator.
	beforeIn context = 1 << iota
	// beforeColon is the middle of a conditional, or a case, where ":" may not start a return type.
	beforeColon
)

func (p *parser) expression() node { return p.sequence(anywhere) }

func (p *parser) sequence(where context) node {
	start, first := p.here(), p.assignment(where)
	if p.tok != tComma {
		return first
	}
	mark := len(p.stack)
	for p.push(first); p.eat(tComma); {
		p.push(p.assignment(where))
	}
	return p.collect(Sequence, start, mark)
}

func (p *parser) assignment(where context) node {
	p.enter()
	defer p.leave()
	start := p.start
	left := p.binary(1, where)
	switch p.tok {
	case tQuestion:
		if following := p.peek().tok; following == tColon || following == tComma || following == tCloseParen || following == Becomes {
			return left // an optional parameter
		}
		p.next()
		then := p.assignment(beforeColon)
		p.expect(tColon)
		return p.make(Conditional, start, left, then, p.assignment(where))
	case Becomes:
		p.next()
		return p.make(Assign, start, left, p.assignment(where))
	case tUpdate:
		op := p.update
		p.next()
		return p.make(Assign, start, left, p.assignment(where)).with(op)
	default:
		return left
	}
}

const relational = 8

var precedences = [tUpdate + 1]uint8{
	Nullish: 1, Or: 2, And: 3, tBar: 4, tCaret: 5, tAmpersand: 6, Equal: 7, NotEqual: 7,
	Less: relational, Greater: relational, LessOrEqual: relational, GreaterOrEqual: relational, In: relational, InstanceOf: relational,
	tShift: 9, Plus: 10, Minus: 10, tStar: 11, tSlash: 11, tPercent: 11, tPower: 12,
}

// infix returns the current token as a binary operator.
func (p *parser) infix(where context) Operator {
	switch {
	case p.tok == Greater:
		p.extendGreater()
	case p.is("instanceof"):
		return InstanceOf
	case p.is("in") && where&beforeIn == 0:
		return In
	}
	return p.tok
}

// binary reads operators that bind at least as tightly as the given precedence.
func (p *parser) binary(least uint8, where context) node {
	start, left := p.here(), p.unary(where)
	for {
		if left.kind == Function && Flags(left.detail)&Arrow != 0 && int(left.start) == start {
			return left
		}
		if least <= relational && !p.startsLine && (p.eatWord("as") || p.eatWord("satisfies")) {
			left = p.make(Cast, start, left, p.typ())
			continue
		}
		op := p.infix(where)
		precedence := precedences[op]
		if precedence < least {
			return left
		}
		// A long sum is one node, so that it does not count as nesting.
		mark := len(p.stack)
		for p.push(left); p.infix(where) == op; {
			p.next()
			p.push(p.binary(precedence+1, where))
		}
		if op > Arithmetic {
			op = Arithmetic
		}
		left = p.collect(Binary, start, mark).with(op)
	}
}

func (p *parser) unary(where context) node {
	start, op := p.start, p.tok
	switch op {
	case Not, Minus:
	case Plus, tTilde, tStep:
		op = Arithmetic
	case tName:
		if op = p.prefixWord(); op == tName {
			return p.postfix(where)
		}
	default:
		return p.postfix(where)
	}
	p.enter()
	defer p.leave()
	p.next()
	if op == Yield {
		p.eat(tStar)
		return p.make(Unary, start, p.assignment(where)).with(op)
	}
	return p.make(Unary, start, p.unary(where)).with(op)
}

// prefixWord returns the operator that the current name is, or tName.
func (p *parser) prefixWord() Operator {
	switch p.text() {
	case "typeof":
		return TypeOf
	case "void", "delete":
		return Void
	case "await":
		if p.startsOperand(p.peek()) {
			return Await
		}
	case "yield":
		if following := p.peek(); !following.startsLine && (following.tok == tStar || p.startsOperand(following)) {
			return Yield
		}
	}
	return tName
}

func (p *parser) startsOperand(l lexeme) bool {
	switch l.tok {
	case tName:
		word := p.textOf(l)
		return word != "in" && word != "instanceof"
	case tNumber, tString, tBacktick, tOpenParen, tOpenBracket, tOpenBrace, tSlash, tTilde, tStep, tAt, Not, Plus, Minus, Less:
		return true
	default:
		return false
	}
}

func (p *parser) postfix(where context) node {
	start, n := p.here(), p.primary(where)
	if n.kind == Function && Flags(n.detail)&Arrow != 0 && int(n.start) == start {
		return n
	}
	n = p.suffixes(start, n, true)
	if p.tok == tStep && !p.startsLine {
		p.next()
		return p.make(Unary, start, n).with(Arithmetic)
	}
	return n
}

// suffixes reads the members, indexes and, if asked, the calls that follow an operand.
func (p *parser) suffixes(start int, n node, calls bool) node {
	for {
		switch p.tok {
		case tDot, tOptionalDot:
			if p.next(); p.tok == tName || p.src[p.previousEnd-2] != '?' {
				n = p.make(Member, start, n, p.name())
			}
		case tOpenBracket:
			p.next()
			key := p.expression()
			p.expect(tCloseBracket)
			n = p.make(Index, start, n, key)
		case tOpenParen:
			if !calls {
				return n
			}
			n = p.call(Call, start, n)
		case tBacktick:
			n = p.make(Tagged, start, n, p.template((*parser).expression))
		case Not:
			if p.startsLine {
				return n
			}
			p.next() // TypeScript's assertion that a value is not null
		case Less, tShift:
			if p.dialect == JavaScript || !p.guess(p.callTypeArguments) {
				return n
			}
		default:
			return n
		}
	}
}

// callTypeArguments tells f<T>(x) from a comparison, by what follows.
func (p *parser) callTypeArguments() bool {
	p.skipTypeArguments()
	switch p.tok {
	case tOpenParen, tBacktick:
		return true
	case Greater, Plus, Minus, Less:
		return false
	case Becomes, Equal:
		return p.start > p.previousEnd
	default:
		return p.startsLine || !p.startsOperand(p.lexeme) || p.is("as") || p.is("implements")
	}
}

func (p *parser) call(kind Kind, start int, callee node) node {
	mark := len(p.stack)
	p.push(callee)
	if p.eat(tOpenParen) {
		for p.until(tCloseParen) {
			p.push(p.item())
			p.comma(tCloseParen)
		}
	}
	return p.collect(kind, start, mark)
}

// item reads an argument or an element.
func (p *parser) item() node {
	if start := p.start; p.eat(tEllipsis) {
		return p.make(Spread, start, p.assignment(anywhere))
	}
	return p.assignment(anywhere)
}
