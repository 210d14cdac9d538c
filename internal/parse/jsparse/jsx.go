package jsparse

import "strings"

// element reads a JSX element up to its last ">", which stays the current token: what follows may be text.
func (p *parser) element() node {
	p.enter()
	defer p.leave()
	start, mark := p.start, len(p.stack)
	p.next()
	if p.tagName(); p.tok == Less {
		p.skipTypeArguments()
	}
	for p.tok != Greater && p.tok != tSlash && !p.failed {
		p.attribute()
	}
	if !p.eat(tSlash) {
		p.children()
	}
	if p.tok != Greater {
		p.fail()
	}
	return p.collect(Element, start, mark)
}

// tagName reads the name of a tag or an attribute, if there is one.
func (p *parser) tagName() {
	for p.tok == tName {
		for p.byteAt(p.end) == '-' {
			p.end = p.nameEnd(p.end + 1)
		}
		if p.next(); !p.eat(tDot) && !p.eat(tColon) {
			return
		}
	}
}

func (p *parser) attribute() {
	if p.tok == tName {
		if p.tagName(); !p.eat(Becomes) {
			return
		}
	}
	switch p.tok {
	case tString:
		// A value has no escapes, and may span lines.
		length := strings.IndexByte(p.src[p.start+1:], p.src[p.start])
		if p.spend(p.end - p.start); length < 0 || p.budget < 0 {
			p.spend(len(p.src) - p.start)
			p.fail()
			return
		}
		p.end = p.start + length + len(`""`)
	case tOpenBrace:
		p.embedded()
	case Less:
		p.push(p.element())
	default:
		p.fail()
	}
	p.next()
}

// embedded reads an expression in braces, and leaves the closing one as the current token.
func (p *parser) embedded() {
	if p.next(); p.tok != tCloseBrace {
		p.eat(tEllipsis)
		p.push(p.expression())
	}
	if p.tok != tCloseBrace {
		p.fail()
	}
}

// children reads from the end of an opening tag to the end of its closing tag.
func (p *parser) children() {
	for !p.failed {
		length := strings.IndexAny(p.src[p.end:], "<{")
		if length < 0 {
			p.spend(len(p.src) - p.end)
			p.fail()
			return
		}
		p.start = p.end + length
		p.end = p.start + 1
		switch {
		case p.src[p.start] == '{':
			p.embedded()
		case p.peek().tok == tSlash:
			p.next()
			p.next()
			p.tagName()
			return
		default:
			p.push(p.element())
		}
	}
}
