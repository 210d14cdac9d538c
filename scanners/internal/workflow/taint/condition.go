package taint

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pawl/pawl/internal/parse/shell"
)

// proof says that a variable holds nothing that means anything to a shell.
type proof struct {
	name string
	// ofOneLine is set for grep, which succeeds if any line matches.
	ofOneLine bool
}

func (p proof) vouch(t taint) taint {
	if p.ofOneLine && t.shape != oneLine {
		return t
	}
	return sanitized(t)
}

// outcomes holds what each result of a condition proves.
type outcomes struct{ success, failure []proof }

func (o outcomes) negatedIf(negated bool) outcomes {
	if negated {
		return outcomes{o.failure, o.success}
	}
	return o
}

func (o outcomes) and(next outcomes) outcomes {
	both := outcomes{success: slices.Concat(o.success, next.success)}
	for _, p := range o.failure {
		if i := slices.IndexFunc(next.failure, func(q proof) bool { return q.name == p.name }); i >= 0 {
			both.failure = append(both.failure, proof{p.name, p.ofOneLine || next.failure[i].ofOneLine})
		}
	}
	return both
}

func (o outcomes) or(next outcomes) outcomes {
	return o.negatedIf(true).and(next.negatedIf(true)).negatedIf(true)
}

// proves returns what the status of a statement says about variables that hold someone's text.
func (sh *bash) proves(stmt *syntax.Stmt) (o outcomes) {
	if stmt.Background || !sh.work.Spend(1) {
		return o
	}
	switch c := stmt.Cmd.(type) {
	case *syntax.TestClause:
		o = sh.testProves(c.X)
	case *syntax.BinaryCmd:
		if isList(c) {
			o = sh.listProves(c)
		}
	case *syntax.CallExpr:
		o = sh.bracketProves(c.Args)
	}
	if name := sh.greppedVariable(stmt); sh.holdsText(name) {
		o.success = []proof{{name: name, ofOneLine: true}}
	}
	return o.negatedIf(stmt.Negated)
}

func isList(c *syntax.BinaryCmd) bool { return c.Op == syntax.AndStmt || c.Op == syntax.OrStmt }

func (sh *bash) holdsText(name string) bool {
	if name == "" {
		return false
	}
	v, ok := sh.vars[name]
	if !ok {
		v = evaluator{scope: sh.scope}.processEnv(name)
	}
	return slices.ContainsFunc(v.taints, isText)
}

func (sh *bash) listProves(list *syntax.BinaryCmd) outcomes {
	first := sh.proves(list.X)
	if list.Op == syntax.AndStmt && callsOneOf(list.Y, "echo printf") {
		return first
	}
	reassigned := func(p proof) bool { return mayAssign(list.Y, p.name) }
	first = outcomes{slices.DeleteFunc(first.success, reassigned), slices.DeleteFunc(first.failure, reassigned)}
	if list.Op == syntax.AndStmt {
		return first.and(sh.proves(list.Y))
	}
	return first.or(sh.proves(list.Y))
}

// mayAssign reports whether a statement has the bare name of a variable, as an assignment and read do.
func mayAssign(stmt *syntax.Stmt, name string) (found bool) {
	syntax.Walk(stmt, func(node syntax.Node) bool {
		if lit, ok := node.(*syntax.Lit); ok && lit.Value == name {
			found = true
		}
		_, expands := node.(*syntax.ParamExp)
		return !found && !expands
	})
	return found
}

// testProves reads the inside of [[ ]]. It takes the terms in order, since the parser lets ! and && run on to the end.
func (sh *bash) testProves(test syntax.TestExpr) outcomes {
	var alternatives []outcomes
	negated, continues := false, false
	var read func(syntax.TestExpr)
	read = func(test syntax.TestExpr) {
		if x, ok := test.(*syntax.UnaryTest); ok && x.Op == syntax.TsNot {
			negated = !negated
			read(x.X)
			return
		}
		if x, ok := test.(*syntax.BinaryTest); ok && (x.Op == syntax.AndTest || x.Op == syntax.OrTest) {
			read(x.X)
			continues = x.Op == syntax.AndTest
			read(x.Y)
			return
		}
		term := sh.termProves(test).negatedIf(negated)
		if last := len(alternatives) - 1; continues {
			alternatives[last] = alternatives[last].and(term)
		} else {
			alternatives = append(alternatives, term)
		}
		negated = false
	}
	read(test)
	whole := alternatives[0]
	for _, next := range alternatives[1:] {
		whole = whole.or(next)
	}
	return whole
}

func (sh *bash) termProves(test syntax.TestExpr) outcomes {
	switch x := test.(type) {
	case *syntax.ParenTest:
		return sh.testProves(x.X)
	case *syntax.UnaryTest:
		if subject, ok := x.X.(*syntax.Word); ok {
			return sh.comparisonProves(subject, x.Op.String(), nil)
		}
	case *syntax.BinaryTest:
		subject, isWord := x.X.(*syntax.Word)
		if other, isOther := x.Y.(*syntax.Word); isWord && isOther {
			return sh.comparisonProves(subject, x.Op.String(), other)
		}
	}
	return outcomes{}
}

// bracketProves reads a call of [ or test. An unquoted variable is split there, and can supply operators of its own.
func (sh *bash) bracketProves(args []*syntax.Word) (o outcomes) {
	if len(args) < 3 || !shell.Among(args[0].Lit(), "[ test") {
		return o
	}
	if args[0].Lit() == "[" {
		args = args[:len(args)-1]
	}
	negated := args[1].Lit() == "!"
	if args = args[1:]; negated {
		args = args[1:]
	}
	switch {
	case len(args) == 2 && !splits(args[1]):
		o = sh.comparisonProves(args[1], args[0].Lit(), nil)
	case len(args) == 3 && !splits(args[0]) && args[1].Lit() != "=~" && !strings.Contains(args[2].Lit(), "*"):
		o = sh.comparisonProves(args[0], args[1].Lit(), args[2])
	}
	return o.negatedIf(negated)
}

// comparisonProves reads one operator. The other word is nil for one that takes only the subject.
func (sh *bash) comparisonProves(subject *syntax.Word, operator string, other *syntax.Word) outcomes {
	name := soleVariable(subject)
	if !sh.holdsText(name) {
		return outcomes{}
	}
	passes := outcomes{success: []proof{{name: name}}}
	if other == nil {
		if shell.Among(operator, "-z -n") {
			return passes.negatedIf(operator == "-n")
		}
		return outcomes{}
	}
	pattern := concat(sh.word(other)...)
	switch class, isExclusion := strings.CutSuffix(strings.TrimPrefix(other.Lit(), "*"), "]*"); {
	case operator == "=~":
		// Quotes make a pattern plain text, which may stand anywhere in the subject.
		if isStrictPattern(pattern.text) && isAnchored(pattern.text) && !isQuoted(other.Parts[0]) && !isQuoted(other.Parts[len(other.Parts)-1]) {
			return passes
		}
	case !shell.Among(operator, "= == !="):
	case isExclusion && other.Lit()[0] == '*' && !strings.Contains(class, "]") && removesUnsafe(class+"]"):
		return passes.negatedIf(operator != "!=")
	case pattern.known() && !strings.ContainsAny(pattern.text, "*?[("):
		return passes.negatedIf(operator == "!=")
	}
	return outcomes{}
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
