package jsparse

// function reads from the word "function".
func (p *parser) function(start int) node {
	p.next()
	p.eat(tStar)
	var name node
	if p.tok == tName {
		name = p.name()
	}
	return p.signatureAndBody(start, name)
}

// signatureAndBody reads from the type parameters on. An overload has no body.
func (p *parser) signatureAndBody(start int, name node) node {
	if p.tok == Less {
		p.skipTypeArguments()
	}
	listStart, mark := p.start, len(p.stack)
	for p.expect(tOpenParen); p.until(tCloseParen); p.comma(tCloseParen) {
		p.push(p.parameter())
	}
	params, result := p.collect(List, listStart, mark), p.annotation()
	var body node
	if p.tok == tOpenBrace {
		body = p.block()
	}
	return p.make(Function, start, name, params, result, body)
}

func (p *parser) parameter() node {
	start, decorators := p.here(), p.decorators()
	var flags Flags
	if before := p.start; p.modifiers() != 0 || p.start != before {
		flags = Field
	}
	if p.eat(tEllipsis) {
		flags = Rest
	}
	pattern := p.pattern()
	p.eat(tQuestion)
	return p.annotated(start, pattern, decorators).flagged(flags)
}

func (p *parser) pattern() node {
	p.enter()
	defer p.leave()
	switch p.tok {
	case tOpenBrace:
		return p.object()
	case tOpenBracket:
		return p.array()
	default:
		return p.name()
	}
}

// annotated reads the type and the default that may follow a parameter's pattern.
func (p *parser) annotated(start int, pattern, decorators node) node {
	var flags Flags
	if pattern.kind == Spread {
		pattern, flags = p.child(pattern, 0), Rest
	}
	typ := p.annotation()
	return p.make(Param, start, pattern, typ, p.initializer(anywhere), decorators).flagged(flags)
}

func (p *parser) initializer(where context) node {
	if !p.eat(Becomes) {
		return node{}
	}
	return p.assignment(where)
}

func (p *parser) decorators() node {
	if p.tok != tAt {
		return node{}
	}
	p.enter()
	defer p.leave()
	listStart, mark := p.start, len(p.stack)
	for p.eat(tAt) {
		// An index is left alone, since it is the name of the member that follows.
		start, n := p.here(), p.primary(beforeColon)
		for p.tok == tDot || p.tok == tOpenParen || p.tok == Less {
			switch {
			case p.eat(tDot):
				n = p.make(Member, start, n, p.name())
			case p.tok == Less:
				p.skipTypeArguments()
			default:
				n = p.call(Call, start, n)
			}
		}
		p.push(n)
	}
	return p.collect(List, listStart, mark)
}

// modifiers reads the words before the name of a member. Any of them can be the name itself.
func (p *parser) modifiers() Flags {
	var flags Flags
	for p.tok == tName {
		var flag Flags
		sameLine := true
		switch p.text() {
		case "static":
			flag, sameLine = Static, false
		case "get":
			flag, sameLine = Getter, false
		case "set":
			flag, sameLine = Setter, false
		case "private", "protected":
			flag = Private
		case "async", "public", "readonly", "abstract", "override", "declare", "accessor":
		default:
			return flags
		}
		switch following := p.peek(); following.tok {
		case tName, tString, tNumber, tOpenBracket, tOpenBrace, tStar:
			if sameLine && following.startsLine {
				return flags
			}
		default:
			return flags
		}
		flags |= flag
		p.next()
	}
	p.eat(tStar)
	return flags
}

// key reads the name of a property.
func (p *parser) key() (node, Flags) {
	switch {
	case p.tok == tString:
		return p.quoted(), 0
	case p.tok == tNumber:
		return p.leaf(Number), 0
	case p.eat(tOpenBracket):
		key := p.assignment(anywhere)
		p.annotation() // of an index signature
		p.expect(tCloseBracket)
		return key, Computed
	default:
		return p.name(), 0
	}
}

// class reads from the word "class".
func (p *parser) class(start int, decorators node) node {
	p.enter()
	defer p.leave()
	if p.eatWord("abstract"); !p.eatWord("class") {
		return p.fail()
	}
	var name, super node
	if p.tok == tName && !p.is("extends") && !p.is("implements") {
		name = p.name()
	}
	if p.tok == Less {
		p.skipTypeArguments()
	}
	if p.eatWord("extends") {
		if super = p.suffixes(p.here(), p.primary(anywhere), true); p.tok == Less {
			p.skipTypeArguments()
		}
	}
	for more := p.eatWord("implements"); more; more = p.eat(tComma) {
		p.typ()
	}
	bodyStart, mark := p.start, len(p.stack)
	p.braced((*parser).member)
	return p.make(Class, start, name, super, p.collect(List, bodyStart, mark), decorators)
}

func (p *parser) member() node {
	if p.eat(tSemicolon) {
		return node{}
	}
	start, decorators := p.here(), p.decorators()
	flags := p.modifiers()
	if flags&Static != 0 && p.tok == tOpenBrace {
		return p.block()
	}
	key, computed := p.key()
	if key.kind == Name && p.src[key.start] == '#' {
		flags |= Private
	}
	if !p.eat(tQuestion) {
		p.eat(Not)
	}
	var value, typ node
	if p.tok == tOpenParen || p.tok == Less {
		value = p.signatureAndBody(start, node{})
	} else {
		typ = p.annotation()
		value = p.initializer(anywhere)
		p.semicolon()
	}
	return p.make(Property, start, key, value, typ, decorators).flagged(flags | computed)
}
