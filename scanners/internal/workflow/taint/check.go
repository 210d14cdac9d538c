package taint

import (
	"slices"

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

func (sh *bash) assume(proofs []proof, at syntax.Node) {
	for _, p := range proofs {
		sh.passCheck(p.name, sh.variable(p.name, sh.place(at)), p.vouch)
	}
}

// checkedCommand walks a statement's command, and takes a variable as safe wherever it must have passed a check.
func (sh *bash) checkedCommand(stmt *syntax.Stmt, stdin []value) (out []value) {
	if stmt.Background {
		defer sh.scopeChecks()()
	}
	if sh.conditions[stmt] || stmt.Negated {
		defer func(was bool) { sh.inCondition = was }(sh.inCondition)
		sh.inCondition = true
	}
	if f, ok := sh.forkOf(stmt.Cmd); ok {
		out = sh.takeFork(f, stdin)
	} else {
		out = sh.control.Command(stmt.Cmd, stdin)
	}
	// The shell goes on after a && b when a fails.
	if list, ok := stmt.Cmd.(*syntax.BinaryCmd); sh.failureExits() && (!ok || list.Op != syntax.AndStmt) {
		sh.assume(sh.proves(stmt).success, stmt)
	}
	return out
}

func (sh *bash) failureExits() bool { return sh.errexit && !sh.inCondition }

// fork is an if, or a list with && or ||.
type fork struct{ condition, onSuccess, onFailure []*syntax.Stmt }

// forkOf returns the fork that a command is, if one of its conditions is a check.
func (sh *bash) forkOf(command syntax.Command) (f fork, ok bool) {
	switch c := command.(type) {
	case *syntax.BinaryCmd:
		if f.condition, f.onSuccess = []*syntax.Stmt{c.X}, []*syntax.Stmt{c.Y}; c.Op == syntax.OrStmt {
			f.onSuccess, f.onFailure = nil, f.onSuccess
		}
		return f, isList(c) && sh.hasCheck(c.X)
	case *syntax.IfClause:
		if f.condition, f.onSuccess = c.Cond, c.Then; c.Else != nil && len(c.Else.Cond) == 0 {
			f.onFailure = c.Else.Then
		} else if c.Else != nil {
			f.onFailure = []*syntax.Stmt{{Position: c.Else.Pos(), Cmd: c.Else}}
		}
		for ; c != nil && !ok; c = c.Else {
			ok = len(c.Cond) > 0 && sh.hasCheck(c.Cond[len(c.Cond)-1])
		}
	}
	return f, ok
}

// hasCheck reports whether a statement, or any in its list, proves something.
func (sh *bash) hasCheck(stmt *syntax.Stmt) bool {
	if list, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && isList(list) {
		return sh.hasCheck(list.Y) || sh.hasCheck(list.X)
	}
	o := sh.proves(stmt)
	return len(o.success)+len(o.failure) > 0
}

// takeFork walks each side with what its result proves. A variable is safe afterwards if it is on every side that goes on.
func (sh *bash) takeFork(f fork, stdin []value) []value {
	condition := f.condition[len(f.condition)-1]
	holds, known := sh.Decide(condition)
	out := sh.control.List(f.condition, stdin)
	proved := sh.proves(condition)
	if known {
		if !holds {
			f.onSuccess, proved.success = f.onFailure, proved.failure
		}
		sh.assume(proved.success, condition)
		return append(out, sh.control.List(f.onSuccess, stdin)...)
	}
	var ends []map[string]value
	walk := func(side []*syntax.Stmt, own, other []proof) {
		outer := len(sh.checks)
		defer sh.scopeChecks()()
		sh.assume(own, condition)
		sh.branches++
		out = append(out, sh.control.List(side, stdin)...)
		sh.branches--
		if sh.leaves(side, maxFunctionDepth) {
			return
		}
		safe := map[string]value{}
		for _, check := range sh.checks[outer:] {
			safe[check.name] = sh.vars[check.name]
		}
		for _, p := range other {
			if endsWithConstant(side, p.name) {
				safe[p.name] = opaque()
			}
		}
		ends = append(ends, safe)
	}
	walk(f.onSuccess, proved.success, proved.failure)
	walk(f.onFailure, proved.failure, proved.success)
	if len(ends) == 0 {
		return out
	}
	for _, name := range sortedKeys(ends[0]) {
		if v, ok := ends[len(ends)-1][name]; ok {
			sh.checks, sh.vars[name] = append(sh.checks, passedCheck{name, sh.vars[name]}), either(ends[0][name], v)
		}
	}
	return out
}

// endsWithConstant reports whether the last thing that the statements do, other than to print, is to give the variable a fixed text.
func endsWithConstant(stmts []*syntax.Stmt, name string) bool {
	for _, stmt := range slices.Backward(stmts) {
		if callsOneOf(stmt, "echo") {
			continue
		}
		call, ok := stmt.Cmd.(*syntax.CallExpr)
		if !ok || len(call.Args) > 0 || len(call.Assigns) != 1 {
			return false
		}
		a := call.Assigns[0]
		constant := a.Name.Value == name && !a.Append
		syntax.Walk(a, func(node syntax.Node) bool {
			switch node.(type) {
			case *syntax.ParamExp, *syntax.CmdSubst:
				constant = false
			}
			return constant
		})
		return constant
	}
	return false
}

// leaves reports whether the statements end by leaving the script, the function or this turn of the loop.
// It looks into so many functions that they call.
func (sh *bash) leaves(stmts []*syntax.Stmt, depth int) bool {
	if len(stmts) == 0 || stmts[len(stmts)-1].Background {
		return false
	}
	last := stmts[len(stmts)-1]
	switch c := last.Cmd.(type) {
	case *syntax.Block:
		return sh.leaves(c.Stmts, depth)
	case *syntax.BinaryCmd:
		return c.Op == syntax.AndStmt && callsOneOf(c.X, "echo printf") && sh.leaves([]*syntax.Stmt{c.Y}, depth)
	case *syntax.CallExpr:
		if len(c.Args) == 0 {
			return false
		}
		if f, ok := sh.functions[c.Args[0].Lit()]; ok {
			return depth > 0 && sh.leaves([]*syntax.Stmt{f.body}, depth-1)
		}
	}
	return callsOneOf(last, "exit") || callsOneOf(last, "false") && sh.failureExits() ||
		depth == maxFunctionDepth && (callsOneOf(last, "continue break") || callsOneOf(last, "return") && sh.calls > 0)
}

func callsOneOf(stmt *syntax.Stmt, names string) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && !stmt.Negated && len(call.Args) > 0 && call.Args[0].Lit() != "" && shell.Among(call.Args[0].Lit(), names)
}
