package taint

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pawl/pawl/internal/parse/shell"
)

// passedCheck is a variable that a check has made safe, with the value that it had.
type passedCheck struct {
	name   string
	before value
}

// passCheck takes a variable as safe to the end of the branch or subshell that checks it.
func (sh *bash) passCheck(name string, before value, vouch func(taint) taint) {
	sh.checks, sh.vars[name] = append(sh.checks, passedCheck{name, before}), before.with(vouch)
}

// scopeChecks starts a branch or a subshell. The script goes on after it whether or not its checks were passed.
func (sh *bash) scopeChecks() (leave func()) {
	outer := len(sh.checks)
	return func() {
		for _, check := range sh.checks[outer:] {
			sh.vars[check.name] = either(check.before, sh.vars[check.name])
		}
		sh.checks = sh.checks[:outer]
	}
}

// checkedCommand walks a command, and takes a variable as safe wherever it must have passed a check with grep.
// That succeeds if any line matches, so it vouches only for text of one line.
func (sh *bash) checkedCommand(command syntax.Command, stdin []value) []value {
	if clause, ok := command.(*syntax.IfClause); ok && len(clause.Cond) == 1 && !clause.Cond[0].Negated {
		if name := sh.checkedBy(clause.Cond[0]); name != "" {
			return sh.checkedBranch(name, clause, stdin)
		}
	}
	out := sh.control.Command(command, stdin)
	var name string
	switch c := command.(type) {
	case *syntax.BinaryCmd:
		if c.Op == syntax.OrStmt && !c.X.Negated && exits([]*syntax.Stmt{c.Y}) {
			name = sh.checkedBy(c.X)
		}
	case *syntax.IfClause:
		if len(c.Cond) == 1 && c.Cond[0].Negated && c.Else == nil && exits(c.Then) {
			name = sh.checkedBy(c.Cond[0])
		}
	}
	if name != "" {
		sh.passCheck(name, sh.variable(name, sh.place(command)), sanitizedLine)
	}
	return out
}

// checkedBranch walks an if whose condition checks the variable.
func (sh *bash) checkedBranch(name string, clause *syntax.IfClause, stdin []value) []value {
	out := sh.control.List(clause.Cond, stdin)
	before := sh.variable(name, sh.place(clause))
	sh.vars[name] = before.with(sanitizedLine)
	out = append(out, sh.control.Branch(clause.Then, stdin)...)
	passed := sh.vars[name]
	sh.vars[name] = before
	if clause.Else != nil {
		out = append(out, sh.control.Branch([]*syntax.Stmt{{Cmd: clause.Else}}, stdin)...)
	}
	if clause.Else == nil || len(clause.Else.Cond) > 0 || !exits(clause.Else.Then) {
		passed = either(sh.vars[name], passed)
	} else {
		sh.checks = append(sh.checks, passedCheck{name, before})
	}
	sh.vars[name] = passed
	return out
}

// checkedBy returns the variable that a statement gives to grep with a strict pattern for the whole line, or "".
func (sh *bash) checkedBy(stmt *syntax.Stmt) string {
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

// exits reports whether the statements end with an exit.
func exits(stmts []*syntax.Stmt) bool {
	if len(stmts) == 0 {
		return false
	}
	switch last := stmts[len(stmts)-1].Cmd.(type) {
	case *syntax.Block:
		return exits(last.Stmts)
	case *syntax.CallExpr:
		return len(last.Args) > 0 && last.Args[0].Lit() == "exit"
	}
	return false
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

func sanitizedLine(t taint) taint {
	if t.shape == oneLine {
		return sanitized(t)
	}
	return t
}
