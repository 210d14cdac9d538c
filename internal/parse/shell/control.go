package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// Analysis gives a meaning to the commands that a Walker meets. S is what it knows about a stream:
// its methods take the standard input, and return the standard output.
type Analysis[S any] interface {
	// Statement applies the redirections, and hands the command to Walker.Command.
	Statement(stmt *syntax.Stmt, stdin S) S
	// Evaluate takes whatever is no control flow: a call, a declaration, a test, the head of a loop.
	// It also takes a case, whose patterns only the analysis can match.
	Evaluate(node syntax.Node, stdin S) S
	Pipeline(stages []*syntax.Stmt, stdin S) S
	Subshell(stmts []*syntax.Stmt, stdin S) S
	// Decide says whether a condition holds, if that is known.
	Decide(condition *syntax.Stmt) (holds, known bool)
	// Join returns one output followed by another.
	Join(first, second S) S
}

// Walker follows a script's control flow in order. It takes each branch that may run, and each loop once.
type Walker[S any] struct {
	Analysis Analysis[S]
	// Branches counts the undecided conditions around the current statement.
	Branches *int
	// RunsWholeLists makes the commands after && and || count as certain to run.
	RunsWholeLists bool
	// Enter, if set, is called before statements that may not run, and what it returns after them.
	Enter func() (leave func())
}

// List walks statements that run one after another.
func (w Walker[S]) List(stmts []*syntax.Stmt, stdin S) (stdout S) {
	for _, stmt := range stmts {
		stdout = w.Analysis.Join(stdout, w.Analysis.Statement(stmt, stdin))
	}
	return stdout
}

// Branch walks statements that may not run.
func (w Walker[S]) Branch(stmts []*syntax.Stmt, stdin S) S {
	*w.Branches++
	defer func() { *w.Branches-- }()
	return w.part(stmts, stdin, true)
}

func (w Walker[S]) part(stmts []*syntax.Stmt, stdin S, uncertain bool) S {
	if uncertain && w.Enter != nil {
		defer w.Enter()()
	}
	return w.List(stmts, stdin)
}

// Command walks the command of a statement.
func (w Walker[S]) Command(command syntax.Command, stdin S) (stdout S) {
	switch c := command.(type) {
	case nil:
		return stdin // As in $(<file).
	case *syntax.Block:
		return w.List(c.Stmts, stdin)
	case *syntax.Subshell:
		return w.Analysis.Subshell(c.Stmts, stdin)
	case *syntax.BinaryCmd:
		return w.chain(c, stdin)
	case *syntax.IfClause:
		return w.ifClause(c, stdin)
	case *syntax.ForClause:
		w.Analysis.Evaluate(c.Loop, stdin)
		return w.Branch(c.Do, stdin)
	case *syntax.WhileClause:
		if stdout = w.Branch(c.Cond, stdin); slices.ContainsFunc(c.Cond, readsLine) {
			var drained S
			stdin = drained
		}
		return w.Analysis.Join(stdout, w.Branch(c.Do, stdin))
	case *syntax.TimeClause:
		if c.Stmt != nil {
			stdout = w.Analysis.Statement(c.Stmt, stdin)
		}
		return stdout
	default:
		return w.Analysis.Evaluate(c, stdin)
	}
}

func readsLine(stmt *syntax.Stmt) bool {
	if list, ok := stmt.Cmd.(*syntax.BinaryCmd); ok {
		stmt = list.X
	}
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && call.Args[0].Lit() == "read"
}

func (w Walker[S]) ifClause(clause *syntax.IfClause, stdin S) (stdout S) {
	outside := *w.Branches
	defer func() { *w.Branches = outside }()
	for ; clause != nil; clause = clause.Else {
		holds, known := true, true // An else has no condition.
		if n := len(clause.Cond); n > 0 {
			holds, known = w.Analysis.Decide(clause.Cond[n-1])
			stdout = w.Analysis.Join(stdout, w.part(clause.Cond, stdin, *w.Branches > outside))
		}
		if !known {
			*w.Branches++
		}
		if holds || !known {
			stdout = w.Analysis.Join(stdout, w.part(clause.Then, stdin, *w.Branches > outside))
		}
		if holds && known {
			break
		}
	}
	return stdout
}

// chain walks a pipeline or a list. The parser nests both to the left, as deep as they are long.
func (w Walker[S]) chain(node *syntax.BinaryCmd, stdin S) S {
	var stmts []*syntax.Stmt
	for {
		stmts = append(stmts, node.Y)
		left, ok := node.X.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(left) != isPipe(node) || len(node.X.Redirs) > 0 {
			break
		}
		node = left
	}
	stmts = append(stmts, node.X)
	slices.Reverse(stmts)
	if isPipe(node) {
		return w.Analysis.Pipeline(stmts, stdin)
	}
	certain, uncertain := stmts[:1], stmts[1:]
	switch holds, known := w.Analysis.Decide(stmts[0]); {
	case w.RunsWholeLists:
		certain, uncertain = stmts, nil
	case known && holds == (node.Op == syntax.AndStmt):
		certain, uncertain = stmts[:2], stmts[2:]
	case known:
		uncertain = stmts[2:]
	}
	return w.Analysis.Join(w.List(certain, stdin), w.Branch(uncertain, stdin))
}

func isPipe(node *syntax.BinaryCmd) bool { return node.Op == syntax.Pipe || node.Op == syntax.PipeAll }
