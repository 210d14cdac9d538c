package taint

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A script often picks what to do from the event's name or the actor's rank. Such a test is
// decided where the scenario settles it, and only outside loops, functions and undecided
// branches, where no later assignment can have come first.

func (sh *bash) Decide(condition *syntax.Stmt) (holds, known bool) {
	result := sh.decide(condition)
	return result == yes, result != maybe
}

// decide says whether a statement succeeds, if it is a comparison of strings.
func (sh *bash) decide(stmt *syntax.Stmt) truth {
	if sh.branches > 0 || !sh.work.Spend(1) {
		return maybe
	}
	holds := maybe
	switch c := stmt.Cmd.(type) {
	case *syntax.TestClause:
		holds = sh.decideTest(c.X)
	case *syntax.CallExpr:
		if len(c.Args) == 5 && c.Args[0].Lit() == "[" {
			holds = sh.compareWords(c.Args[1], c.Args[2].Lit(), c.Args[3])
		}
	case *syntax.BinaryCmd:
		switch c.Op {
		case syntax.AndStmt:
			holds = min(sh.decide(c.X), sh.decide(c.Y))
		case syntax.OrStmt:
			holds = max(sh.decide(c.X), sh.decide(c.Y))
		default:
		}
	}
	if stmt.Negated {
		return holds.not()
	}
	return holds
}

func (sh *bash) decideTest(test syntax.TestExpr) truth {
	switch x := test.(type) {
	case *syntax.ParenTest:
		return sh.decideTest(x.X)
	case *syntax.BinaryTest:
		left, leftIsWord := x.X.(*syntax.Word)
		right, rightIsWord := x.Y.(*syntax.Word)
		next, isChain := x.Y.(*syntax.BinaryTest)
		switch {
		case leftIsWord && rightIsWord:
			return sh.compareWords(left, x.Op.String(), right)
		case x.Op == syntax.AndTest && isChain && next.Op == syntax.OrTest:
			// The parser groups "a && b || c" to the right, which the shell does not.
		case x.Op == syntax.AndTest:
			return min(sh.decideTest(x.X), sh.decideTest(x.Y))
		case x.Op == syntax.OrTest:
			return max(sh.decideTest(x.X), sh.decideTest(x.Y))
		}
	}
	return maybe
}

func (sh *bash) compareWords(left *syntax.Word, operator string, right *syntax.Word) truth {
	a, b := concat(sh.word(left)...), concat(sh.word(right)...)
	if strings.ContainsAny(b.text, "*?") {
		return maybe
	}
	return compareStrings(a, operator, b)
}

// compareStrings compares as scripts do, with regard to case.
func compareStrings(a value, operator string, b value) truth {
	same := equal(a, b)
	if same == yes {
		same = certainly(a.text == b.text)
	}
	switch operator {
	case "=", "==", "===":
		return same
	case "!=", "!==":
		return same.not()
	default:
		return maybe
	}
}

// ifStatement runs a JavaScript "if" with blocks, and the "else" parts that follow it.
func (p *program) ifStatement(from, to int) []value {
	body := p.after(from + 1)
	holds := p.decide(from+2, body-1)
	rest := p.after(body)
	var out []value
	if holds == maybe {
		p.branches++
		defer func() { p.branches-- }()
	}
	p.bracket(from + 1)
	if holds != no {
		out = p.statements(body+1, rest-1)
	}
	if p.sign(rest) != "else" {
		return append(out, p.statement(rest, to)...)
	}
	switch {
	case holds == yes:
		return out
	case p.sign(rest+1) == "{":
		return append(out, p.statements(rest+2, p.after(rest+1)-1)...)
	default:
		return append(out, p.statement(rest+1, to)...)
	}
}

// decide evaluates a condition made of comparisons and tests of membership in a literal list.
func (p *program) decide(from, to int) truth {
	if p.branches > 0 || from >= to || !p.work.Spend(to-from) {
		return maybe
	}
	for _, operator := range []string{"?", "||", "&&", "===", "!==", "==", "!="} {
		for i := from; i < to; i = p.after(i) {
			if p.sign(i) != operator {
				continue
			}
			switch operator {
			case "?":
				return maybe
			case "||":
				return max(p.decide(from, i), p.decide(i+1, to))
			case "&&":
				return min(p.decide(from, i), p.decide(i+1, to))
			default:
				return compareStrings(p.operand(from, i), operator, p.operand(i+1, to))
			}
		}
	}
	if p.sign(from) == "!" {
		return p.decide(from+1, to).not()
	}
	call := p.after(from) + 2
	if p.sign(from) != "[" || p.sign(call-1) != "includes" || p.sign(call) != "(" || p.after(call) != to {
		return maybe
	}
	var list []value
	for _, item := range p.tokens[from+1 : p.tokens[from].close] {
		if item.kind == textToken {
			list = append(list, concat(p.source(item.start, item.end)...))
		} else if item.text != "," && item.kind != breakToken {
			return maybe
		}
	}
	return isListed(p.operand(call+1, to-1), list)
}

// operand returns the value of a string or of a dotted name. Anything else is not worked out.
func (p *program) operand(from, to int) value {
	for i := from; i < to; i++ {
		if p.tokens[i].kind == signToken && p.sign(i) != "." && p.sign(i) != "?." {
			return opaque()
		}
	}
	return p.value(from, to)
}
