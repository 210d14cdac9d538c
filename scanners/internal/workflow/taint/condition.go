package taint

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pawl/pawl/internal/parse/shell"
)

// concludeTest reads the inside of [[ ]]. It takes the terms in order, since the parser lets ! and && run on to the end.
func (sh *bash) concludeTest(test syntax.TestExpr) {
	var failed, passed []route
	negated := false
	var read func(syntax.TestExpr)
	read = func(test syntax.TestExpr) {
		if x, ok := test.(*syntax.UnaryTest); ok && x.Op == syntax.TsNot {
			negated = !negated
			read(x.X)
			return
		}
		if x, ok := test.(*syntax.BinaryTest); ok && (x.Op == syntax.AndTest || x.Op == syntax.OrTest) {
			read(x.X)
			if sh.jump(shell.Failure, &failed); x.Op == syntax.OrTest {
				sh.jump(shell.Success, &passed)
				sh.routes, failed = failed, nil
			}
			read(x.Y)
			return
		}
		sh.concludeTerm(test)
		sh.negateIf(negated)
		negated = false
	}
	read(test)
	sh.routes = sh.join(sh.routes, slices.Concat(failed, passed))
}

func (sh *bash) concludeTerm(test syntax.TestExpr) {
	switch x := test.(type) {
	case *syntax.ParenTest:
		sh.concludeTest(x.X)
		return
	case *syntax.UnaryTest:
		if subject, ok := x.X.(*syntax.Word); ok {
			sh.concludeComparison(subject, x.Op.String(), nil)
			return
		}
	case *syntax.BinaryTest:
		subject, isWord := x.X.(*syntax.Word)
		if other, isOther := x.Y.(*syntax.Word); isWord && isOther {
			if comparesNumbers(x) {
				sh.operand(subject)
				sh.operand(other)
			}
			sh.concludeComparison(subject, x.Op.String(), other)
			return
		}
	}
	sh.setStatus(shell.AnyStatus)
}

// concludeBrackets reads a call of [ or test. An unquoted variable is split there, so it can vanish or supply operators of its own.
func (sh *bash) concludeBrackets(args []*syntax.Word) {
	if args[0].Lit() == "[" && len(args) > 1 {
		args = args[:len(args)-1]
	}
	negated := len(args) > 1 && args[1].Lit() == "!"
	if args = args[1:]; negated {
		args = args[1:]
	}
	isOneWord := func(word *syntax.Word) bool {
		name := soleVariable(word)
		return !splits(word) || !sh.holdsText(name) && !slices.ContainsFunc(sh.routes, func(r route) bool {
			text, isConstant := r.constant(sh.key(name))
			return isConstant && len(strings.Fields(text)) != 1
		})
	}
	switch {
	case len(args) == 2 && isOneWord(args[1]):
		sh.concludeComparison(args[1], args[0].Lit(), nil)
	case len(args) == 3 && isOneWord(args[0]) && args[1].Lit() != "=~" && !strings.Contains(args[2].Lit(), "*"):
		sh.concludeComparison(args[0], args[1].Lit(), args[2])
	default:
		sh.setStatus(shell.AnyStatus)
	}
	sh.negateIf(negated)
}

// concludeComparison reads one operator. The other word is nil for one that takes only the subject.
func (sh *bash) concludeComparison(subject *syntax.Word, operator string, other *syntax.Word) {
	name := soleVariable(subject)
	isCheck := sh.holdsText(name)
	if !isCheck && (name == "" || len(sh.routes) < 2) || other == nil && !shell.Among(operator, "-z -n") {
		sh.setStatus(shell.AnyStatus)
		return
	}
	pattern := concat(sh.word(other)...)
	isEquality := other == nil || shell.Among(operator, "= == != -eq -ne") || operator == "-gt" && pattern.text == "0"
	isWord := pattern.known() && !strings.ContainsAny(pattern.text, "*?[(")
	switch {
	case !isCheck && isEquality && isWord && soleParameter(subject).Exp == nil:
		sh.concludeFlag(name, func(text string) (holds, known bool) {
			return text == pattern.text, (text != failedStatus || pattern.text == "0") && (text != "" || other == nil || operator[0] != '-')
		})
	// Quotes make a pattern plain text, which may stand anywhere in the subject.
	case operator == "=~" && isStrictPattern(pattern.text) && isAnchored(pattern.text) && !isQuoted(other.Parts[0]) && !isQuoted(other.Parts[len(other.Parts)-1]),
		shell.Among(operator, "= == != -z -n") && isWord:
		sh.concludeCheck(name, safe)
	case shell.Among(operator, "= == !=") && matchesAllUnsafe(other):
		sh.concludeCheck(name, safe)
		sh.negateIf(true)
	default:
		sh.setStatus(shell.AnyStatus)
	}
	sh.negateIf(shell.Among(operator, "!= -n -ne -gt"))
}

// matchesAllUnsafe recognises a pattern such as *[!a-z]*, which only safe text fails.
func matchesAllUnsafe(pattern *syntax.Word) bool {
	rest, opens := strings.CutPrefix(pattern.Lit(), "*")
	class, closes := strings.CutSuffix(rest, "]*")
	return opens && closes && !strings.Contains(class, "]") && removesUnsafe(class+"]")
}

func isQuoted(part syntax.WordPart) bool {
	switch part.(type) {
	case *syntax.SglQuoted, *syntax.DblQuoted:
		return true
	default:
		return false
	}
}

// greppedVariable returns the variable that a statement gives to grep with a strict pattern for the whole line, or "".
func (sh *bash) greppedVariable(stmt *syntax.Stmt) string {
	var subject *syntax.Word
	if pipe, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && pipe.Op == syntax.Pipe {
		subject, stmt = printedWord(pipe.X), pipe.Y
	}
	for _, r := range stmt.Redirs {
		switch r.Op {
		case syntax.WordHdoc:
			subject = r.Word
		case syntax.RdrIn, syntax.Hdoc, syntax.DashHdoc:
			return ""
		default:
		}
	}
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if subject == nil || !ok || len(call.Args) == 0 || !shell.Among(call.Args[0].Lit(), "grep egrep") {
		return ""
	}
	grep := command{args: sh.words(call.Args)}
	operands := grep.operands()
	otherOption := slices.ContainsFunc(grep.args, func(arg value) bool {
		return strings.HasPrefix(arg.text, "-") && strings.Trim(arg.text, "-qsixEPe") != "" && !shell.Among(arg.text, "--quiet --extended-regexp")
	})
	if otherOption || len(operands) != 1 || !isStrictPattern(operands[0].text) || !isAnchored(operands[0].text) && !grep.hasLetter("x") {
		return ""
	}
	return soleVariable(subject)
}

// printedWord returns the only word that echo or printf prints, or nil.
func printedWord(stmt *syntax.Stmt) *syntax.Word {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) < 2 {
		return nil
	}
	var lead strings.Builder
	for _, word := range call.Args[:len(call.Args)-1] {
		if syntax.NewPrinter().Print(&lead, word) != nil {
			return nil
		}
	}
	if !shell.Among(strings.NewReplacer(`"`, "", "'", "").Replace(lead.String()), `echo echo-n printf%s printf%s\n`) {
		return nil
	}
	return call.Args[len(call.Args)-1]
}

// isAnchored reports whether each alternative of a regular expression runs from the start to the end, as in ^a$|^b$ but not ^a|b$.
func isAnchored(pattern string) bool {
	depth := 0
	for i := range len(pattern) {
		switch pattern[i] {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		case '|':
			if depth <= 0 && (!strings.HasSuffix(pattern[:i], "$") || !strings.HasPrefix(pattern[i+1:], "^")) {
				return false
			}
		}
	}
	return strings.HasPrefix(pattern, "^") && strings.HasSuffix(pattern, "$")
}
