package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// program follows names through JavaScript or Python, from top to bottom and without scopes.
// The value of an expression is everything that it mentions, unless it is plainly a test or a number.
type program struct {
	*script
	tokens []token
	// depth counts the open brackets, and callbacks the calls among them.
	depth, callbacks int
	// exported are the variables of the shell that started the program, and stdout is what the program prints.
	exported map[string]value
	stdout   []value
	// mayCheck is set for a command's code that tests some text. Such tests are not followed.
	mayCheck bool
}

// maxProgramDepth bounds the recursion into brackets.
const maxProgramDepth = 200

// tooDeep ends the analysis at the limit, so that what lies deeper is not taken for clean.
func (p *program) tooDeep() bool {
	if p.depth >= maxProgramDepth {
		p.work.Exhaust()
	}
	return p.depth >= maxProgramDepth
}

func (s *script) runProgram() {
	if s.parsed.language == model.Python {
		s.branches++ // Indentation is not followed, so any line may be inside a condition.
		defer func() { s.branches-- }()
	}
	p := &program{script: s, tokens: s.parsed.tokens}
	p.statements(0, len(p.tokens))
}

func (p *program) sign(i int) string {
	if i < 0 || i >= len(p.tokens) || p.tokens[i].kind == textToken {
		return ""
	}
	return p.tokens[i].text
}

// after returns the index that follows a token, or the whole bracket that it opens.
func (p *program) after(i int) int { return max(i, p.tokens[i].close) + 1 }

func (p *program) place(from, to int) model.Place {
	if p.inner != nil {
		return p.inner.at
	}
	return p.text.At(p.tokens[from].start, p.tokens[max(from, min(to, len(p.tokens))-1)].end)
}

// statements returns all that the statements between two indexes mention.
func (p *program) statements(from, to int) []value {
	var all []value
	for i := from; i < to; i = p.after(i) {
		if p.tokens[i].kind == breakToken && !p.continues(i) {
			all, from = append(all, p.statement(from, i)...), i+1
		}
	}
	return append(all, p.statement(from, to)...)
}

func (p *program) continues(lineBreak int) bool {
	joins := func(sign string) bool {
		return slices.Contains([]string{"=", "+", "?", ":", ".", "?.", "||", "&&", "??", "=>"}, sign)
	}
	return p.sign(lineBreak) == "\n" && p.parsed.language == model.JavaScript && (joins(p.sign(lineBreak-1)) || joins(p.sign(lineBreak+1)))
}

func (p *program) statement(from, to int) []value {
	switch first := p.sign(from); {
	case from >= to:
		return nil
	case first == "if" && p.sign(from+1) == "(" && p.sign(p.after(from+1)) == "{" && !p.tooDeep():
		p.depth++
		defer func() { p.depth-- }()
		return p.ifStatement(from, to)
	case first == "async" && p.sign(from+1) == "function":
		return p.statement(from+1, to)
	case first == "function" && p.sign(from+2) == "(" && p.sign(p.after(from+2)) == "{":
		body := p.after(from + 2)
		p.vars[p.sign(from+1)] = p.bracket(body).withoutText()
		return p.statement(p.after(body), to)
	case first == "throw", first == "core" && p.sign(from+2) == "setFailed":
		p.fails = p.fails || p.branches == 0 && !p.mayHaveExited
	case first == "for" && !p.tooDeep():
		p.depth, p.branches = p.depth+1, p.branches+1
		defer func() { p.depth, p.branches = p.depth-1, p.branches-1 }()
		return p.statement(p.loopHead(from+1, to), to)
	case slices.Contains([]string{"if", "else", "while", "do", "case", "default"}, first):
		p.branches++
		defer func() { p.branches-- }()
	}
	for i := from; i < to; i = p.after(i) {
		switch p.sign(i) {
		case "return":
			v := p.value(i+1, to)
			if p.step.Run == nil && p.callbacks == 0 {
				result := v.withoutText()
				if p.input("result-encoding").text != "string" {
					result = result.with(encoded)
				}
				p.set("output", "result", result, false, p.place(i, to))
			}
			p.mayHaveExited = p.mayHaveExited || p.callbacks == 0
			return []value{v}
		case "=", "+=":
			if i > from {
				v := p.value(i+1, to)
				if p.sign(i) == "+=" {
					v = concat(p.root(i-1), v)
				}
				p.bindPattern(from, i, v, p.place(from, to))
				return nil
			}
		case "as":
			if i+1 < to {
				p.vars[p.sign(i+1)] = p.value(from+1, i)
				return p.statement(i+2, to)
			}
		}
	}
	return p.expression(from, to)
}

// loopHead gives a loop's variable an item of what the loop runs over, and returns the index of the body.
func (p *program) loopHead(from, to int) (body int) {
	if p.sign(from) == "await" {
		from++
	}
	keyword, end := "in", from
	if p.parsed.language == model.Python {
		for end < to && p.sign(end) != ":" {
			end = p.after(end)
		}
	} else if p.sign(from) == "(" {
		keyword, from, end = "of", from+1, p.tokens[from].close
	}
	for i := from; i < min(end, to); i = p.after(i) {
		if i > from && p.sign(i) == keyword {
			at := p.place(from, end)
			p.bindPattern(from, i, evaluator{p.scope, at}.member(p.value(i+1, min(end, to)), "*"), at)
			return end + 1
		}
	}
	p.statements(from, min(end, to))
	return end + 1
}

// bindPattern assigns to the name or the destructuring pattern that ends before an index.
func (p *program) bindPattern(from, to int, v value, at model.Place) {
	for slices.Contains([]string{"const", "let", "var"}, p.sign(from)) {
		from++
	}
	if p.sign(from) != "{" && p.sign(from) != "[" {
		if p.tokens[to-1].kind == nameToken && p.sign(to-2) != "." {
			p.assign(p.sign(to-1), v, at)
		} else if p.tokens[from].kind == nameToken && len(v.taints) > 0 {
			p.assignMember(from, to, v, at)
		}
		return
	}
	for i := from + 1; i < to; i++ {
		if p.sign(i+1) == ":" && p.sign(i+2) == "{" && !p.tooDeep() {
			p.depth++
			p.bindPattern(i+2, min(to, p.after(i+2)), p.property(evaluator{p.scope, at}, v, p.sign(i)), at)
			p.depth, i = p.depth-1, p.after(i+2)-1
			continue
		}
		if p.tokens[i].kind != nameToken || p.sign(i-1) == ":" {
			continue
		}
		name, member := p.sign(i), "*"
		if p.sign(from) == "{" {
			member = name
		}
		if p.sign(i+1) == ":" {
			name = p.sign(i + 2)
		}
		p.assign(name, p.property(evaluator{p.scope, at}, v, member), at)
	}
}

// assignMember follows object.name = v and object[key] = v. Under a key that is not known, any member may be v.
func (p *program) assignMember(from, to int, v value, at model.Place) {
	name, key := p.sign(from), literal(p.sign(from+2))
	target := p.root(from)
	switch {
	case target.context != "":
		return
	case p.sign(from+1) == "[" && p.after(from+1) == to:
		key = p.bracket(from + 1)
	case p.sign(from+1) != "." || from+3 != to:
		return
	}
	if target.text = unknown; !key.known() {
		p.assign(name, either(target, v.withoutText()), at)
		return
	}
	p.work.Spend(len(target.fields))
	p.vars[name] = either(target, object(map[string]value{strings.ToLower(key.text): v.via(at, "it goes into a member of an object")}))
}

func (p *program) value(from, to int) value {
	parts := p.expression(from, to)
	if len(parts) == 1 {
		return parts[0]
	}
	// An object that is only given a default stays an object.
	if len(parts) > 0 && parts[0].context != "" {
		return either(parts[0], concat(parts[1:]...))
	}
	return concat(parts...)
}

func (p *program) expression(from, to int) []value {
	var parts []value
	tests, kept := false, 0
	// With one of these, Python's "in" does not make the whole a truth value.
	selects := false
	for i := from; i < min(to, len(p.tokens)) && !selects; i = p.after(i) {
		selects = p.tokens[i].kind == nameToken && slices.Contains([]string{"if", "for", "and", "or"}, p.tokens[i].text)
	}
	for i := from; i < min(to, len(p.tokens)) && p.work.Spend(1); {
		switch t := p.tokens[i]; {
		case t.kind == textToken:
			parts, i = append(parts, unescape(p.source(t.start, t.end))...), i+1
		case t.kind == nameToken && t.text == "in" && !selects && p.parsed.language == model.Python:
			tests, i = true, i+1
		case t.kind == nameToken && isKeyword(t.text), t.kind == nameToken && i+1 < to && p.sign(i+1) == ":" && p.sign(i-1) != "?":
			i++
		case t.kind == nameToken, t.close > 0:
			var v value
			v, i = p.chain(i)
			if p.work.Spend(len(v.text) / bytesPerUnit); p.mayCheck {
				v = v.with(maybeSanitized)
			}
			parts = append(parts, v)
		case t.text == "?":
			parts, tests, i = append(parts[:kept], opaque()), false, i+1
		case t.text == ",":
			if tests {
				parts = parts[:kept]
			}
			tests, kept, i = false, len(parts), i+1
		default:
			if t.text == "||" || t.text == "??" || t.text == "&&" {
				parts = append(parts, opaque())
			}
			tests = tests || slices.Contains([]string{"===", "!==", "==", "!=", "<", ">", "<=", ">=", "!"}, t.text)
			i++
		}
	}
	if tests {
		return append(parts[:kept], opaque())
	}
	return parts
}

func isKeyword(name string) bool { return name == "await" || name == "new" || name == "async" }

// bracket returns what the bracket at an index holds.
func (p *program) bracket(i int) value {
	if p.tooDeep() {
		return opaque()
	}
	p.depth, p.branches = p.depth+1, p.branches+1
	defer func() { p.depth, p.branches = p.depth-1, p.branches-1 }()
	parts := p.statements(i+1, p.tokens[i].close)
	if len(parts) == 1 {
		return parts[0]
	}
	return concat(append(parts, opaque())...)
}

// chain reads a name with its members, indexes and calls, and returns the index after it.
func (p *program) chain(first int) (value, int) {
	v, name, i := p.root(first), p.sign(first), p.after(first)
	if p.tokens[first].kind != nameToken && (name == "${" || name == "{") {
		return v, i
	}
	for i < len(p.tokens) && p.work.Spend(1) {
		if p.sign(i) == "\n" && (p.sign(i+1) == "." || p.sign(i+1) == "?.") {
			i++
		}
		e := evaluator{p.scope, p.place(first, i+2)}
		switch sign := p.sign(i); {
		case (sign == "." || sign == "?.") && i+1 < len(p.tokens) && p.tokens[i+1].kind == nameToken:
			if name = name[max(0, len(name)-maxChainName):] + "." + p.sign(i+1); p.sign(i+2) != "(" {
				v = p.property(e, v, p.sign(i+1))
			}
			i += 2
		case sign == "[":
			index := p.bracket(i)
			if !index.known() {
				index.text = "*"
			}
			v, i = p.property(e, v, index.text), p.after(i)
		case sign == "(":
			v, i = p.invoke(name, v, i, p.place(first, p.after(i))), p.after(i)
		default:
			return v, i
		}
	}
	return v, i
}

// maxChainName is how much of a dotted name is needed to tell a function.
const maxChainName = 64

func (p *program) root(i int) value {
	t := p.tokens[i]
	if t.kind != nameToken {
		return p.bracket(i)
	}
	if pasted := p.pastedIn(t.start, t.end); len(pasted) > 0 && p.inner == nil {
		return concat(pasted...).with(decoded)
	}
	if v, ok := p.vars[t.text]; ok {
		return v
	}
	if t.text == "context" || t.text == "process" || t.text == "os" {
		return value{text: unknown, context: "script." + t.text}
	}
	return opaque()
}

func (p *program) property(e evaluator, v value, name string) value {
	if name == "length" {
		return opaque()
	}
	switch v.context + "." + name {
	case "script.context.payload":
		return e.github("event")
	case "script.context.eventName":
		return e.github("event_name")
	case "script.context.actor":
		v = e.github("actor")
	case "script.context.issue":
		return object(map[string]value{"number": either(e.eventField("issue.number"), e.eventField("number"))})
	case "script.process.env", "script.os.environ":
		return value{text: unknown, context: "script.env"}
	case "script.env." + name:
		v = p.environ(e, name)
	default:
		v = e.member(v, strings.ToLower(name))
	}
	p.noteIdentity(v)
	return v
}
