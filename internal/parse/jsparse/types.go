package jsparse

// annotation reads ": T", if it is there.
func (p *parser) annotation() node {
	if !p.eat(tColon) {
		return node{}
	}
	return p.typ()
}

// typ reads a type. The grammar is looser than TypeScript's: "extends" and "is" are operators anywhere.
func (p *parser) typ() node {
	p.enter()
	defer p.leave()
	start, n := p.here(), p.typeList(Union, tBar)
	conditional := false
	for p.is("extends") || p.is("is") && !p.startsLine {
		conditional = conditional || p.is("extends")
		p.next()
		p.typeList(Union, tBar)
		n = p.make(OtherType, start)
	}
	if conditional && p.eat(tQuestion) {
		p.typ()
		p.expect(tColon)
		p.typ()
	}
	return n
}

// typeList reads a union of intersections, or an intersection of operands.
func (p *parser) typeList(kind Kind, separator Operator) node {
	start, mark := p.start, len(p.stack)
	p.eat(separator)
	for more := true; more; more = p.eat(separator) {
		if kind == Union {
			p.push(p.typeList(Intersection, tAmpersand))
		} else {
			p.push(p.indexedType())
		}
	}
	if only := p.stack[mark]; len(p.stack) == mark+1 {
		p.stack = p.stack[:mark]
		return only
	}
	return p.collect(kind, start, mark)
}

func (p *parser) indexedType() node {
	start, n := p.here(), p.typeOperand()
	for !p.startsLine && p.eat(tOpenBracket) {
		if p.eat(tCloseBracket) {
			n = p.make(ArrayType, start, n)
			continue
		}
		p.typ()
		p.expect(tCloseBracket)
		n = p.make(OtherType, start)
	}
	return n
}

func (p *parser) typeOperand() node {
	p.enter()
	defer p.leave()
	start := p.start
	switch p.tok {
	case tName:
		return p.namedType()
	case tString:
		return p.quoted()
	case tNumber:
		return p.leaf(Number)
	case Minus, tQuestion: // the latter is Flow's optional type
		p.next()
		return p.typeOperand()
	case tOpenBrace:
		return p.objectType()
	case tBacktick:
		p.template((*parser).typ)
	case tOpenBracket:
		p.next()
		p.typeItems(tCloseBracket)
	case Less:
		p.skipTypeArguments()
		return p.typeOperand()
	case tOpenParen:
		p.next()
		only, areParameters := p.typeItems(tCloseParen)
		if !areParameters || !p.eat(tArrow) {
			return only
		}
		p.typ()
	default:
		return p.fail()
	}
	return p.make(OtherType, start)
}

// typeItems reads the elements of a tuple, a type in parentheses or the parameters of a function type.
func (p *parser) typeItems(closer Operator) (last node, mayBeParameters bool) {
	mayBeParameters = true
	for ; p.until(closer); p.comma(closer) {
		p.eat(tEllipsis)
		last = p.typ()
		p.eat(tQuestion)
		labeled := p.annotation().kind != None
		mayBeParameters = labeled || last.kind == ObjectType || last.kind == TypeName && last.count == 1 && p.child(last, 0).kind == Name ||
			last.kind == OtherType && p.src[last.start] == '['
	}
	return last, mayBeParameters
}

func (p *parser) namedType() node {
	start := p.start
	switch word := p.text(); word {
	case "true", "false", "null":
		return p.leaf(Constant)
	case "keyof", "typeof", "unique", "infer", "readonly", "asserts", "abstract", "new":
		if following := p.peek(); p.startsOperand(following) && (word != "asserts" || following.tok == tName && !following.startsLine) {
			p.next()
			if operand := p.indexedType(); word == "readonly" {
				return operand
			}
			return p.make(OtherType, start)
		}
	}
	isImport := p.is("import")
	name := p.name()
	if isImport && p.tok == tOpenParen {
		name = p.call(Call, start, name)
	}
	for p.eat(tDot) {
		name = p.make(Member, start, name, p.name())
	}
	mark := len(p.stack)
	if p.push(name); (p.tok == Less || p.tok == tShift) && !p.startsLine {
		p.typeArguments()
	}
	return p.collect(TypeName, start, mark)
}

// typeArguments pushes the types between angle brackets. It reads type parameters too.
func (p *parser) typeArguments() {
	if p.src[p.start] != '<' {
		p.fail()
		return
	}
	for p.resumeAt(p.start + 1); p.until(Greater); p.comma(Greater) {
		for (p.is("const") || p.is("in") || p.is("out")) && p.peek().tok == tName {
			p.next()
		}
		if p.push(p.typ()); p.eat(Becomes) {
			p.typ()
		}
	}
}

func (p *parser) skipTypeArguments() {
	nodes, mark := len(p.nodes), len(p.stack)
	p.typeArguments()
	p.nodes, p.stack = p.nodes[:nodes], p.stack[:mark]
}

func (p *parser) objectType() node {
	start, mark := p.start, len(p.stack)
	for p.expect(tOpenBrace); p.until(tCloseBrace); {
		if member := p.typeMember(); member.kind != None {
			p.push(member)
		}
		if !p.eat(tComma) {
			p.semicolon()
		}
	}
	return p.collect(ObjectType, start, mark)
}

// typeMember reads a member of an object type, and returns it if it is a plain property.
func (p *parser) typeMember() node {
	start := p.start
	p.eatSign()
	p.eat(tEllipsis)
	p.modifiers()
	var key node
	switch {
	case p.eat(tOpenBracket):
		for p.typ(); p.eatWord("in") || p.eatWord("as") || p.eat(tColon); {
			p.typ()
		}
		p.expect(tCloseBracket)
	case p.tok != tOpenParen && p.tok != Less:
		key, _ = p.key()
	}
	p.eatSign()
	p.eat(tQuestion)
	if p.tok == Less {
		p.skipTypeArguments()
	}
	if p.eat(tOpenParen) {
		p.typeItems(tCloseParen)
		key = node{}
	}
	if typ := p.annotation(); key.kind != None {
		return p.make(Property, start, key, node{}, typ)
	}
	return node{}
}

func (p *parser) eatSign() {
	if !p.eat(Plus) {
		p.eat(Minus)
	}
}

// typeDeclaration reads an alias or an interface. An interface is the intersection of its bases and its body.
func (p *parser) typeDeclaration() node {
	start := p.start
	p.next()
	name := p.name()
	if p.tok == Less {
		p.skipTypeArguments()
	}
	if p.eat(Becomes) {
		n := p.make(TypeAlias, start, name, p.typ())
		p.semicolon()
		return n
	}
	mark := len(p.stack)
	for more := p.eatWord("extends"); more; more = p.eat(tComma) {
		p.push(p.typ())
	}
	p.push(p.objectType())
	return p.make(TypeAlias, start, name, p.collect(Intersection, start, mark))
}
