package golang

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
)

func (l *lowerer) statements(list []ast.Stmt) []*ir.Node {
	const mostLabels = 64 // Each adds a level of nesting.
	nodes, labels := make([]*ir.Node, 0, len(list)), 0
	for _, s := range list {
		if target, ok := s.(*ast.LabeledStmt); ok && labels < mostLabels {
			// A goto leaves the statements before its label. One that goes back is not followed.
			nodes, labels = []*ir.Node{ir.NewText(ir.Switch, l.at(s), "goto "+target.Label.Name, nodes...)}, labels+1
		}
		nodes = append(nodes, l.statement(s))
	}
	return nodes
}

func branch(s *ast.BranchStmt, at ir.Span) *ir.Node {
	switch {
	case s.Label == nil && s.Tok == token.BREAK:
		return ir.New(ir.Break, at)
	case s.Label == nil && s.Tok == token.CONTINUE:
		return ir.New(ir.Continue, at)
	case s.Label == nil:
		return nil
	case s.Tok == token.GOTO:
		return ir.BreakLabel(at, "goto "+s.Label.Name)
	case s.Tok == token.CONTINUE:
		return ir.ContinueLabel(at, s.Label.Name)
	default:
		return ir.BreakLabel(at, s.Label.Name)
	}
}

// block lowers statements in a scope of their own.
func (l *lowerer) block(at ir.Span, list []ast.Stmt) *ir.Node {
	l.Open()
	defer l.Close()
	return ir.New(ir.Block, at, l.statements(list)...)
}

func (l *lowerer) arm(at ir.Span, list []ast.Stmt) *ir.Node {
	l.fn.arms++
	defer func() { l.fn.arms-- }()
	return l.block(at, list)
}

func (l *lowerer) statement(s ast.Stmt) *ir.Node {
	if s == nil {
		return nil
	}
	at := l.at(s)
	switch s := s.(type) {
	case *ast.ExprStmt:
		return ir.New(ir.Discard, at, l.expr(s.X))
	case *ast.GoStmt:
		return ir.New(ir.Discard, at, l.expr(s.Call))
	case *ast.DeferStmt:
		if literal, ok := s.Call.Fun.(*ast.FuncLit); ok && len(s.Call.Args) == 0 {
			return l.expr(literal) // A closure that is never called is run once its function has ended.
		}
		return ir.New(ir.If, at, ir.New(ir.Scalar, at), ir.New(ir.Discard, at, l.expr(s.Call)))
	case *ast.SendStmt:
		channel := l.expr(s.Chan)
		return ir.New(ir.Append, at, channel, leave(l.channelKey(channel), l.expr(s.Value)))
	case *ast.IncDecStmt:
		return ir.New(ir.Assign, at, l.expr(s.X), ir.New(ir.Scalar, at))
	case *ast.AssignStmt:
		return l.assignment(s)
	case *ast.DeclStmt:
		return l.localDeclaration(s)
	case *ast.ReturnStmt:
		return l.returnStatement(s)
	case *ast.BranchStmt:
		return branch(s, at)
	case *ast.LabeledStmt:
		return ir.Labelled(s.Label.Name, l.statement(s.Stmt))
	case *ast.BlockStmt:
		return l.block(at, s.List)
	default:
		l.Open()
		defer l.Close()
		return l.compound(s, at)
	}
}

// compound lowers the statements that have a scope of their own.
func (l *lowerer) compound(s ast.Stmt, at ir.Span) *ir.Node {
	switch s := s.(type) {
	case *ast.IfStmt:
		init, condition := l.statement(s.Init), l.expr(s.Cond)
		choice := ir.New(ir.If, at, condition, l.arm(at, s.Body.List), l.statement(s.Else))
		if init == nil {
			return choice
		}
		return ir.New(ir.Block, at, init, choice)
	case *ast.ForStmt:
		init, loop := l.statement(s.Init), ir.New(ir.Loop, at)
		if s.Cond != nil {
			loop.Args = append(loop.Args, ir.New(ir.If, at, ir.New(ir.Not, at, l.expr(s.Cond)), ir.New(ir.Break, at)))
		}
		// The step comes first, so that a counter is not taken for its first value.
		loop.Args = append(loop.Args, ir.New(ir.If, at, ir.New(ir.Scalar, at), l.statement(s.Post)), l.block(at, s.Body.List))
		return ir.New(ir.Block, at, init, loop)
	case *ast.RangeStmt:
		return l.rangeLoop(s, at)
	case *ast.SwitchStmt:
		init, tag := l.statement(s.Init), l.Temp(at)
		setTag := ir.New(ir.Assign, at, tag, l.expr(s.Tag))
		if s.Tag != nil && setTag.Args[1] != nil && setTag.Args[1].Op == ir.Local {
			tag = setTag.Args[1]
		}
		return ir.New(ir.Switch, at, init, setTag, l.clauses(s.Body, func(e ast.Expr) *ir.Node {
			if s.Tag == nil {
				return l.expr(e)
			}
			return ir.New(ir.Equal, l.at(e), tag, l.expr(e))
		}))
	case *ast.TypeSwitchStmt:
		return ir.New(ir.Switch, at, l.statement(s.Init), l.statement(s.Assign), l.clauses(s.Body, func(ast.Expr) *ir.Node { return nil }))
	case *ast.SelectStmt:
		return ir.New(ir.Switch, at, l.clauses(s.Body, nil))
	default:
		return nil
	}
}

// clauses lowers the body of a switch or a select to a chain of conditions.
func (l *lowerer) clauses(body *ast.BlockStmt, matches func(ast.Expr) *ir.Node) *ir.Node {
	var arms []*ir.Node
	const maxShared = 16
	var open []*ir.Node
	var chain *ir.Node
	for _, clause := range body.List {
		at := l.at(clause)
		switch clause := clause.(type) {
		case *ast.CommClause:
			arms = append(arms, ir.New(ir.If, at, nil, l.arm(at, append([]ast.Stmt{clause.Comm}, clause.Body...)), nil))
		case *ast.CaseClause:
			// Control falls through into one further arm that does anything, which bounds the cost of a long run.
			own := l.arm(at, clause.Body)
			if len(clause.Body) != 1 || !fallsThrough(clause) {
				if len(open) > 0 && !slices.ContainsFunc(clause.Body, l.holdsFallthrough) {
					for _, earlier := range open {
						earlier.Args = append(earlier.Args, own)
					}
				}
				open = nil
			}
			if fallsThrough(clause) {
				own = ir.New(ir.Block, at, own)
				open = append(open[max(0, len(open)-maxShared):], own)
			}
			if clause.List == nil || matches == nil {
				chain = own
				continue
			}
			conditions := make([]*ir.Node, len(clause.List))
			for i, e := range clause.List {
				conditions[i] = matches(e)
			}
			arms = append(arms, ir.New(ir.If, at, anyOf(at, conditions), own, nil))
		}
	}
	for _, arm := range slices.Backward(arms) {
		arm.Args[2], chain = chain, arm
	}
	return chain
}

// holdsFallthrough finds a switch whose arms are shared too. Sharing those again would double the cost at each level.
func (l *lowerer) holdsFallthrough(s ast.Stmt) bool {
	_, isJump := s.(*ast.BranchStmt)
	return !isJump && strings.Contains(l.File.Text[l.at(s).Start:l.at(s).End], "fallthrough")
}

func fallsThrough(clause *ast.CaseClause) bool {
	if len(clause.Body) == 0 {
		return false
	}
	last, isBranch := clause.Body[len(clause.Body)-1].(*ast.BranchStmt)
	return isBranch && last.Tok == token.FALLTHROUGH
}

func anyOf(at ir.Span, conditions []*ir.Node) *ir.Node {
	if len(conditions) == 1 {
		return conditions[0]
	}
	return ir.New(ir.Or, at, anyOf(at, conditions[:len(conditions)/2]), anyOf(at, conditions[len(conditions)/2:]))
}

func (l *lowerer) rangeLoop(s *ast.RangeStmt, at ir.Span) *ir.Node {
	all := l.Temp(at)
	setAll := ir.New(ir.Assign, at, all, l.expr(s.X))
	if files, ok := s.X.(*ast.SelectorExpr); ok && files.Sel.Name == "File" && l.imports["zip"] == "archive/zip" {
		setAll.Args[1] = ir.New(ir.Typed, at, setAll.Args[1], member(at, "archive/zip", "File"))
	}
	key, element := ir.New(ir.Key, at, all), ir.New(ir.Element, at, all)
	if name, isName := s.X.(*ast.Ident); isName && slices.Contains(l.fn.channels, name.Name) {
		key = take(l.channelKey(setAll.Args[1]), element)
	} else if _, isCall := s.X.(*ast.CallExpr); isCall && s.Value == nil {
		key = element // An iterator.
	} else if s.Value == nil {
		key = take(l.channelKey(setAll.Args[1]), key)
	}
	defines := s.Tok == token.DEFINE
	return ir.New(ir.Block, at, setAll, ir.New(ir.Loop, at,
		ir.New(ir.Assign, at, l.target(s.Key, defines), key), ir.New(ir.Assign, at, l.target(s.Value, defines), element), l.block(at, s.Body.List)))
}
