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
	// SetAside, if set, is told that the next statements do not run when the last command has ended in the status.
	// What it returns is called where they are over, with the status that then counts, or AnyStatus to keep it.
	SetAside func(Status) (rejoin func(as Status))
}

// Status is how a command has ended.
type Status int8

// The statuses.
const (
	Failure Status = iota - 1
	AnyStatus
	Success
)

// StatusOf returns the status of a test.
func StatusOf(holds bool) Status {
	if holds {
		return Success
	}
	return Failure
}

// Not returns the status of a command after "!".
func (s Status) Not() Status { return -s }

func (w Walker[S]) setAside(status Status) (rejoin func(as Status)) {
	if w.SetAside == nil {
		return func(Status) {}
	}
	return w.SetAside(status)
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
		defer w.setAside(StatusOf(c.Until))(Success)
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
		if len(clause.Cond) == 0 { // An else.
			return w.Analysis.Join(stdout, w.List(clause.Then, stdin))
		}
		holds, known := w.Analysis.Decide(clause.Cond[len(clause.Cond)-1])
		if stdout = w.Analysis.Join(stdout, w.List(clause.Cond, stdin)); known {
			w.setAside(StatusOf(!holds)) // It never rejoins.
		} else {
			*w.Branches++
		}
		otherwise := w.setAside(Failure)
		if holds || !known {
			stdout = w.Analysis.Join(stdout, w.List(clause.Then, stdin))
		}
		if holds && known {
			break
		}
		defer w.setAside(AnyStatus)(AnyStatus)
		if clause.Else == nil {
			otherwise(Success)
		} else {
			otherwise(AnyStatus)
		}
	}
	return stdout
}

// chain walks a pipeline or a list. The parser nests both to the left, as deep as they are long.
func (w Walker[S]) chain(node *syntax.BinaryCmd, stdin S) S {
	var links []*syntax.BinaryCmd
	for {
		links = append(links, node)
		left, ok := node.X.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(left) != isPipe(node) || len(node.X.Redirs) > 0 {
			break
		}
		node = left
	}
	slices.Reverse(links)
	if !isPipe(node) {
		return w.andOr(links, stdin)
	}
	stages := []*syntax.Stmt{node.X}
	for _, link := range links {
		stages = append(stages, link.Y)
	}
	return w.Analysis.Pipeline(stages, stdin)
}

func (w Walker[S]) andOr(links []*syntax.BinaryCmd, stdin S) S {
	outside := *w.Branches
	defer func() { *w.Branches = outside }()
	holds, known := w.Analysis.Decide(links[0].X)
	stdout := w.List([]*syntax.Stmt{links[0].X}, stdin)
	if known {
		w.setAside(StatusOf(!holds)) // It never rejoins.
	}
	for i, link := range links {
		isDecided := known && i == 0
		if !isDecided && !w.RunsWholeLists {
			*w.Branches = outside + 1
		}
		rejoin := w.setAside(StatusOf(link.Op == syntax.OrStmt))
		if !isDecided || w.RunsWholeLists || holds == (link.Op == syntax.AndStmt) {
			stdout = w.Analysis.Join(stdout, w.Analysis.Statement(link.Y, stdin))
		}
		rejoin(AnyStatus)
	}
	return stdout
}

func isPipe(node *syntax.BinaryCmd) bool { return node.Op == syntax.Pipe || node.Op == syntax.PipeAll }
