package jsparse

func (p *parser) primary(where context) node {
	switch start := p.start; p.tok {
	case tName:
		return p.word(where)
	case tNumber:
		return p.leaf(Number)
	case tString:
		return p.quoted()
	case tBacktick:
		return p.template((*parser).expression)
	case tOpenParen:
		return p.parenthesized(start, node{}, where)
	case tOpenBracket:
		return p.array()
	case tOpenBrace:
		return p.object()
	case tAt:
		return p.class(start, p.decorators())
	case Less:
		return p.angle(where)
	case tSlash, tUpdate:
		if p.src[start] == '/' {
			return p.regexp()
		}
	}
	return p.fail()
}

func (p *parser) quoted() node {
	if p.tok != tString || p.end-p.start < len(`""`) || p.src[p.end-1] != p.src[p.start] {
		return p.fail()
	}
	return p.leaf(String)
}

func (p *parser) word(where context) node {
	start := p.start
	switch p.text() {
	case "true", "false", "null":
		return p.leaf(Constant)
	case "function":
		return p.function(start)
	case "class":
		return p.class(start, node{})
	case "new":
		if p.peek().tok != tDot {
			p.enter()
			defer p.leave()
			p.next()
			return p.call(New, start, p.suffixes(p.here(), p.primary(where), false))
		}
	case "async":
		if following := p.peek(); !following.startsLine {
			if n, ok := p.async(following, where); ok {
				return n
			}
		}
	case "const", "var", "if", "else", "for", "while", "return", "export", "try", "catch", "switch", "case", "throw":
		// Stopping here saves the statement that follows an unfinished one.
		return p.fail()
	}
	return p.nameOrArrow(start, where)
}

func (p *parser) nameOrArrow(start int, where context) node {
	name := p.name()
	if p.tok != tArrow {
		return name
	}
	return p.arrow(start, p.make(List, start, p.make(Param, int(name.start), name)), node{}, where)
}

// async reads what the word starts, unless it is only a name.
func (p *parser) async(following lexeme, where context) (node, bool) {
	start := p.start
	switch word := p.textOf(following); {
	case word == "function":
		p.next()
		return p.function(start), true
	case following.tok == tOpenParen:
		return p.parenthesized(start, p.leaf(Name), where), true
	case following.tok == Less && p.guess(func() bool { p.next(); p.skipTypeArguments(); return p.tok == tOpenParen }):
		return p.parenthesized(start, node{}, where), true
	case following.tok == tName && p.guess(func() bool { p.next(); return p.peek().tok == tArrow }):
		return p.nameOrArrow(start, where), true
	default:
		return node{}, false
	}
}

// angle reads an element, a generic arrow function or a type assertion.
func (p *parser) angle(where context) node {
	start := p.start
	if p.dialect != TypeScript && !p.startsTypeParameters() {
		n := p.element()
		p.next()
		n.end = int32(p.previousEnd)
		return n
	}
	p.enter()
	defer p.leave()
	if p.skipTypeArguments(); p.tok == tOpenParen {
		return p.parenthesized(start, node{}, where)
	}
	return p.unary(where)
}

func (p *parser) startsTypeParameters() bool {
	found := false
	p.guess(func() bool {
		p.next()
		p.eatWord("const")
		p.expect(tName)
		found = p.tok == tComma || p.tok == Becomes || p.eatWord("extends") && p.tok != Becomes && p.tok != Greater && p.tok != tSlash
		return false
	})
	return found
}

// parenthesized reads a group, or the parameters and body of an arrow function. They are read
// alike until the arrow decides. With a callee, which is the word async, a group is a call.
func (p *parser) parenthesized(start int, callee node, where context) node {
	mark := len(p.stack)
	p.expect(tOpenParen)
	for p.until(tCloseParen) {
		itemStart, item := p.here(), p.item()
		if p.eat(tQuestion) || p.tok == tColon {
			item = p.annotated(itemStart, item, node{})
		}
		p.push(item)
		p.comma(tCloseParen)
	}
	if p.tok == tArrow {
		return p.arrow(start, p.asParameters(start, mark), node{}, where)
	}
	var function node
	if p.tok == tColon && p.typedArrow(start, mark, where, &function) {
		p.stack = p.stack[:mark]
		return function
	}
	switch items := p.stack[mark:]; {
	case callee.kind != None:
		p.stack = append(p.stack[:mark], append([]node{callee}, items...)...)
		return p.collect(Call, start, mark)
	case len(items) == 0:
		return p.fail()
	case len(items) == 1:
		p.stack = p.stack[:mark]
		return items[0]
	default:
		return p.collect(Sequence, start, mark)
	}
}

// typedArrow reads an arrow function from its return type on, if there is one. In a ? (b) : c => d
// there is not, and only a second colon after the body tells.
func (p *parser) typedArrow(start, mark int, where context, function *node) bool {
	var result node
	finish := func() {
		copied := len(p.stack)
		p.stack = append(p.stack, p.stack[mark:]...)
		*function = p.arrow(start, p.asParameters(start, copied), result, where)
	}
	ambiguous := where&beforeColon != 0
	found := p.guess(func() bool {
		if result = p.annotation(); p.tok != tArrow {
			return false
		}
		if ambiguous {
			finish()
		}
		return !ambiguous || p.tok == tColon
	})
	if found && !ambiguous {
		finish()
	}
	return found
}

// asParameters turns the items pushed since the mark into a list of parameters.
func (p *parser) asParameters(start, mark int) node {
	for i, item := range p.stack[mark:] {
		param := item
		switch item.kind {
		case Param:
		case Assign:
			param = p.make(Param, int(item.start), p.child(item, 0), node{}, p.child(item, 1))
		case Spread:
			param = p.make(Param, int(item.start), p.child(item, 0)).flagged(Rest)
		default:
			param = p.make(Param, int(item.start), item)
		}
		param.end = item.end
		p.stack[mark+i] = param
	}
	return p.collect(List, start, mark)
}

func (p *parser) child(n node, i int32) node {
	if i >= n.count {
		return node{}
	}
	return p.nodes[n.first+i]
}

func (p *parser) arrow(start int, params, result node, where context) node {
	p.expect(tArrow)
	var body node
	if p.tok == tOpenBrace {
		body = p.block()
	} else {
		body = p.assignment(where)
	}
	return p.make(Function, start, node{}, params, result, body).flagged(Arrow)
}

func (p *parser) array() node {
	start, mark := p.start, len(p.stack)
	for p.next(); p.until(tCloseBracket); p.comma(tCloseBracket) {
		if p.tok == tComma {
			p.push(node{})
		} else {
			p.push(p.item())
		}
	}
	return p.collect(Array, start, mark)
}

func (p *parser) object() node {
	start, mark := p.start, len(p.stack)
	for p.expect(tOpenBrace); p.until(tCloseBrace); p.comma(tCloseBrace) {
		if p.tok == tEllipsis {
			p.push(p.item())
		} else {
			p.push(p.property())
		}
	}
	return p.collect(Object, start, mark)
}

func (p *parser) property() node {
	start, flags := p.here(), p.modifiers()
	key, computed := p.key()
	value := key
	switch {
	case p.eat(tColon):
		value = p.assignment(anywhere)
	case p.tok == tOpenParen || p.tok == Less:
		value = p.signatureAndBody(start, node{})
	case p.eat(Becomes):
		value = p.make(Assign, start, key, p.assignment(anywhere))
	}
	return p.make(Property, start, key, value).flagged(flags | computed)
}
