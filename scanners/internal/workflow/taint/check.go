package taint

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pawl/pawl/internal/parse/shell"
)

// targets collect the routes that leave the innermost subshell, function and loop early. Each is nil outside of one.
type targets struct{ subshell, function, loop *[]route }

// jump sends the routes that end in the status to a target. With none, they end the script.
func (sh *bash) jump(status shell.Status, target *[]route) {
	if taken := sh.take(status); target != nil {
		*target = sh.join(*target, taken)
	}
}

// checkedCommand walks a statement's command, and leaves its status on each route.
func (sh *bash) checkedCommand(stmt *syntax.Stmt, stdin []value) []value {
	if stmt.Background {
		defer sh.setStatus(shell.Success)
		defer sh.isolate(false)()
	}
	defer sh.negateIf(stmt.Negated)
	if sh.conditions[stmt] || stmt.Negated {
		defer func(was bool) { sh.inCondition = was }(sh.inCondition)
		sh.inCondition = true
	}
	switch stmt.Cmd.(type) {
	case *syntax.ForClause, *syntax.WhileClause:
		return sh.loop(stmt.Cmd, stdin)
	case *syntax.Block, *syntax.IfClause, *syntax.CaseClause, *syntax.TimeClause:
		return sh.control.Command(stmt.Cmd, stdin)
	}
	out := sh.control.Command(stmt.Cmd, stdin)
	switch c := stmt.Cmd.(type) {
	case *syntax.TestClause:
		sh.concludeTest(c.X)
	case *syntax.CallExpr:
		sh.concludeCall(stmt, c.Args)
	case *syntax.BinaryCmd:
		if c.Op == syntax.AndStmt || c.Op == syntax.OrStmt {
			return out // Only the failure of its last command ends the script.
		}
		sh.concludeCheck(sh.greppedVariable(stmt), safeIfOneLine)
	case *syntax.Subshell:
	default:
		sh.setStatus(shell.AnyStatus)
	}
	if sh.errexit && !sh.inCondition {
		sh.jump(shell.Failure, sh.targets.subshell)
	}
	return out
}

// loop walks a loop once. It forgets the flags, since a later turn may find others.
func (sh *bash) loop(command syntax.Command, stdin []value) []value {
	sh.forgetConstants()
	sh.forgetPieces()
	sh.setStatus(shell.AnyStatus)
	var ended []route
	defer func(outer *[]route) { sh.targets.loop = outer }(sh.targets.loop)
	sh.targets.loop = &ended
	if _, ok := command.(*syntax.ForClause); ok {
		ended = sh.routes
	}
	out := sh.control.Command(command, stdin)
	sh.routes = sh.join(sh.routes, ended)
	sh.setStatus(shell.AnyStatus)
	return out
}

// isolate starts a subshell, whose exits and assignments do not reach the script. What it checks counts only if it gives its status.
func (sh *bash) isolate(givesStatus bool) (leave func()) {
	var ended []route
	routes, outer, changed := sh.routes, sh.targets, sh.changed
	sh.targets, sh.changed = targets{subshell: &ended}, map[string]bool{}
	if outer.function != nil {
		sh.targets.function = &ended
	}
	return func() {
		if givesStatus {
			routes = sh.join(sh.routes, ended)
		}
		within := sh.changed
		sh.routes, sh.targets, sh.changed = routes, outer, changed
		sh.work.Spend(len(within))
		for key := range within {
			sh.forget(key)
		}
	}
}

func (sh *bash) concludeCall(stmt *syntax.Stmt, args []*syntax.Word) {
	if len(args) == 0 {
		sh.setStatus(shell.AnyStatus)
		return
	}
	name := args[0].Lit()
	if _, ok := sh.functions[name]; ok {
		return
	}
	switch name {
	case "exit":
		sh.leave(args[1:], sh.targets.subshell)
	case "return":
		if sh.targets.function == nil {
			sh.setStatus(shell.Failure)
		} else {
			sh.leave(args[1:], sh.targets.function)
		}
	case "break", "continue":
		if sh.setStatus(shell.Success); sh.targets.loop != nil {
			sh.jump(shell.AnyStatus, sh.targets.loop)
		}
	case "true", ":", "echo", "printf":
		sh.setStatus(shell.Success)
	case "read":
		sh.noteSplit(stmt, args[1:])
		sh.setStatus(shell.AnyStatus)
	case "false":
		sh.setStatus(shell.Failure)
	case "[", "test":
		sh.concludeBrackets(args)
	case "":
		sh.concludeFlag(soleVariable(args[0]), func(text string) (holds, known bool) { return text == "true", text == "true" || text == "false" })
	default:
		sh.concludeCheck(sh.greppedVariable(stmt), safeIfOneLine)
	}
}

// leave follows exit and return, which keep the last status unless they are given one.
func (sh *bash) leave(operands []*syntax.Word, target *[]route) {
	switch {
	case len(operands) == 0 || soleVariable(operands[0]) == "?":
	case operands[0].Lit() == "0":
		sh.setStatus(shell.Success)
	case operands[0].Lit() != "" && strings.Trim(operands[0].Lit(), "0123456789") == "":
		sh.setStatus(shell.Failure)
	default:
		sh.setStatus(shell.AnyStatus)
	}
	sh.jump(shell.AnyStatus, target)
}

// concludeCheck ends a command that succeeds only if the variable is safe. The name is "" for any other command.
func (sh *bash) concludeCheck(name string, level safety) {
	if sh.setStatus(shell.AnyStatus); sh.holdsText(name) {
		rejoin := sh.setAside(shell.Failure)
		sh.vouch(name, level)
		rejoin(shell.AnyStatus)
	}
}

// concludeFlag ends a test of a variable that has different constants on different routes.
func (sh *bash) concludeFlag(name string, test func(text string) (holds, known bool)) {
	key, seen := sh.key(name), map[shell.Status]bool{}
	sh.update(func(r route) route {
		text, isConstant := r.constant(key)
		r.status = shell.AnyStatus
		if holds, known := test(text); isConstant && known {
			r.status = shell.StatusOf(holds)
		}
		seen[r.status] = true
		return r
	})
	if len(seen) == 1 {
		sh.setStatus(shell.AnyStatus)
	}
}
