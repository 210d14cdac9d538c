package jsparse

// declaration reads a declaration, if the current word starts one.
func (p *parser) declaration() (node, bool) {
	start := p.start
	switch p.text() {
	case "function":
		return p.function(start), true
	case "class":
		return p.class(start, node{}), true
	case "export":
		return p.export(start, node{}), true
	case "import":
		if following := p.peek().tok; following != tOpenParen && following != tDot {
			return p.importDeclaration(), true
		}
	case "const", "let", "var", "using", "await":
		if p.is("const") && p.textOf(p.peek()) == "enum" {
			p.next()
			return p.enum(start), true
		}
		if p.startsVariables() {
			n := p.variables(anywhere)
			p.semicolon()
			return n, true
		}
	case "async", "abstract", "declare", "enum", "type", "interface", "namespace", "module", "global":
		if following := p.peek(); !following.startsLine {
			return p.contextual(following)
		}
	}
	return node{}, false
}

// contextual reads a declaration whose first word is a plain name elsewhere.
func (p *parser) contextual(following lexeme) (node, bool) {
	start, word, second := p.here(), p.text(), p.textOf(following)
	switch {
	case word == "global" && following.tok == tOpenBrace:
		return p.make(Namespace, start, p.name(), p.block()), true
	case word == "module" && following.tok == tString:
		return p.namespace(), true
	case following.tok != tName, second == "in", second == "instanceof", second == "as":
	case word == "async" && second == "function":
		p.next()
		return p.function(start), true
	case word == "abstract":
		return p.class(start, node{}), true
	case word == "declare":
		p.next()
		return p.statement(), true
	case word == "enum":
		return p.enum(start), true
	case word == "type", word == "interface":
		return p.typeDeclaration(), true
	case word == "namespace", word == "module":
		return p.namespace(), true
	}
	return node{}, false
}

func (p *parser) startsVariables() bool {
	if p.is("const") || p.is("var") {
		return true
	}
	if !p.is("let") && !p.is("using") && !p.is("await") {
		return false
	}
	following := p.peek()
	switch word := p.textOf(following); {
	case p.is("await"):
		return word == "using" && p.guess(func() bool { p.next(); return p.startsVariables() })
	case following.tok == tName:
		return word != "in" && word != "instanceof" && (p.is("let") || !following.startsLine && word != "of")
	default:
		return p.is("let") && (following.tok == tOpenBrace || following.tok == tOpenBracket)
	}
}

func (p *parser) variables(where context) node {
	listStart, mark := p.start, len(p.stack)
	flags := Const
	if p.is("var") {
		flags = Var
	} else if p.is("let") {
		flags = 0
	}
	for more := p.eat(tName); more; more = p.eat(tComma) {
		start, pattern := p.here(), p.pattern()
		if !p.startsLine {
			p.eat(Not)
		}
		p.push(p.make(Param, start, pattern, p.annotation(), p.initializer(where)))
	}
	return p.collect(Declaration, listStart, mark).flagged(flags)
}

func (p *parser) enum(start int) node {
	mark := len(p.stack)
	p.next()
	p.push(p.name())
	for p.expect(tOpenBrace); p.until(tCloseBrace); p.comma(tCloseBrace) {
		memberStart := p.start
		key, _ := p.key()
		p.push(p.make(Property, memberStart, key, p.initializer(anywhere)))
	}
	return p.collect(Enum, start, mark)
}

func (p *parser) namespace() node {
	start := p.start
	p.next()
	name, _ := p.key()
	for p.eat(tDot) {
		p.name()
	}
	if p.tok != tOpenBrace {
		return node{}
	}
	return p.make(Namespace, start, name, p.block())
}

// eatTypeWord reads "type" where it marks an import or export, and is not the name of one.
func (p *parser) eatTypeWord() {
	if !p.is("type") && !p.is("typeof") {
		return
	}
	following := p.peek()
	if word := p.textOf(following); following.tok == tOpenBrace || following.tok == tStar || following.tok == tName && word != "from" && word != "as" {
		p.next()
	}
}

func (p *parser) importDeclaration() node {
	start, mark := p.start, len(p.stack)
	p.next()
	p.push(node{})
	if p.tok == tString {
		return p.from(Import, start, mark)
	}
	if p.eatTypeWord(); p.is("defer") && p.peek().tok == tStar {
		p.next()
	}
	if p.tok == tName {
		nameStart, name := p.here(), p.name()
		if p.tok == Becomes {
			p.stack = p.stack[:mark]
			n := p.make(Declaration, start, p.make(Param, nameStart, name, node{}, p.initializer(anywhere))).flagged(Const)
			p.semicolon()
			return n
		}
		p.push(p.make(Specifier, nameStart, node{kind: Default}, name))
		p.eat(tComma)
	}
	if p.specifiers(); !p.eatWord("from") {
		p.fail()
	}
	return p.from(Import, start, mark)
}

// specifiers pushes those of "* as a" or "{ a, b as c }".
func (p *parser) specifiers() {
	if start := p.start; p.tok == tStar {
		star := p.leaf(Star)
		var name node
		if p.eatWord("as") {
			name, _ = p.key()
		}
		p.push(p.make(Specifier, start, star, name))
		return
	}
	if !p.eat(tOpenBrace) {
		return
	}
	for ; p.until(tCloseBrace); p.comma(tCloseBrace) {
		p.eatTypeWord()
		start := p.start
		original, _ := p.key()
		name := original
		if p.eatWord("as") {
			name, _ = p.key()
		}
		p.push(p.make(Specifier, start, original, name))
	}
}

// from reads the name of the module into the child at the mark, and the rest of the statement.
func (p *parser) from(kind Kind, start, mark int) node {
	module := p.quoted()
	p.stack[mark] = module
	if (p.is("with") || p.is("assert")) && p.peek().tok == tOpenBrace {
		p.next()
		p.object()
	}
	p.semicolon()
	return p.collect(kind, start, mark)
}

func (p *parser) export(start int, decorators node) node {
	p.next()
	if p.is("type") && p.peek().tok != tName {
		p.next()
	}
	switch {
	case p.tok == tStar, p.tok == tOpenBrace:
		mark := len(p.stack)
		p.push(node{})
		if p.specifiers(); p.eatWord("from") {
			return p.from(Export, start, mark)
		}
		p.semicolon()
		return p.collect(Export, start, mark)
	case p.eat(Becomes):
		return p.make(ExportDefault, start, p.exportedValue()).flagged(Whole)
	case p.eatWord("as"): // export as namespace a
		p.next()
		p.name()
		return node{}
	}
	kind := Exported
	if p.eatWord("default") {
		kind = ExportDefault
	}
	switch {
	case decorators.kind != None:
		return p.make(kind, start, p.class(start, decorators))
	case kind == Exported, p.tok == tAt:
		return p.make(kind, start, p.statement())
	case p.tok == tName:
		if n, ok := p.declaration(); ok {
			return p.make(kind, start, n)
		}
	}
	return p.make(kind, start, p.exportedValue())
}

func (p *parser) exportedValue() node {
	value := p.assignment(anywhere)
	p.semicolon()
	return value
}
