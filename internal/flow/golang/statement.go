package golang

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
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
	var chain, open *ir.Node
	for _, clause := range body.List {
		at := l.at(clause)
		switch clause := clause.(type) {
		case *ast.CommClause:
			arms = append(arms, ir.New(ir.If, at, nil, l.arm(at, append([]ast.Stmt{clause.Comm}, clause.Body...)), nil))
		case *ast.CaseClause:
			// Control falls through into one further arm, which bounds the cost of a long run.
			own := l.arm(at, clause.Body)
			if open != nil {
				open.Args, open = append(open.Args, own), nil
			}
			if fallsThrough(clause) {
				own = ir.New(ir.Block, at, own)
				open = own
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
	if _, isCall := s.X.(*ast.CallExpr); isCall && s.Value == nil {
		key = element // An iterator.
	} else if s.Value == nil {
		key = take(l.channelKey(setAll.Args[1]), key)
	}
	defines := s.Tok == token.DEFINE
	return ir.New(ir.Block, at, setAll, ir.New(ir.Loop, at,
		ir.New(ir.Assign, at, l.target(s.Key, defines), key), ir.New(ir.Assign, at, l.target(s.Value, defines), element), l.block(at, s.Body.List)))
}

func isBlank(e ast.Expr) bool {
	name, ok := e.(*ast.Ident)
	return e == nil || ok && name.Name == "_"
}

func (l *lowerer) target(e ast.Expr, defines bool) *ir.Node {
	if isBlank(e) {
		return nil
	}
	if name, ok := e.(*ast.Ident); ok && defines {
		return l.Declare(name.Name, l.at(e))
	}
	_, isPointer := e.(*ast.StarExpr)
	return indirect(l.expr(e), isPointer)
}

func indirect(n *ir.Node, is bool) *ir.Node {
	if n != nil {
		n.Indirect = is
	}
	return n
}

func (l *lowerer) assignment(s *ast.AssignStmt) *ir.Node {
	at := l.at(s)
	switch s.Tok {
	case token.ASSIGN, token.DEFINE:
		return l.assign(at, s.Lhs, s.Rhs, s.Tok == token.DEFINE)
	case token.ADD_ASSIGN:
		return ir.New(ir.Assign, at, l.target(s.Lhs[0], false), ir.New(ir.Add, l.at(s.Rhs[0]), l.expr(s.Lhs[0]), l.expr(s.Rhs[0])))
	default:
		return ir.New(ir.Assign, at, l.expr(s.Lhs[0]), ir.New(ir.Scalar, at, l.expr(s.Rhs[0])))
	}
}

// assign evaluates all values before it declares or changes any variable.
func (l *lowerer) assign(at ir.Span, targets, values []ast.Expr, defines bool) *ir.Node {
	block := ir.New(ir.Block, at)
	temps := make([]*ir.Node, len(values))
	for i, e := range values {
		v := l.expr(e)
		if _, isPointer := e.(*ast.StarExpr); isPointer {
			v = copied(l.at(e), v)
		}
		isSpread := len(values) < len(targets)
		if isDropped := isSpread && slices.ContainsFunc(targets, isBlank) || i < len(targets) && isBlank(targets[i]); isDropped && !l.answersByError(e, targets) {
			v = ir.New(ir.Discard, at, v)
		}
		if call, ok := e.(*ast.CallExpr); ok && len(targets) == 2 && isBlank(targets[0]) && l.qualified(call.Fun) == "strings.CutPrefix" {
			// Without its remainder, the call only asks.
			v = ir.New(ir.Results, at, nil, ir.New(ir.Call, l.at(e), append([]*ir.Node{member(at, "strings", "HasPrefix")}, l.exprs(call.Args)...)...))
		}
		// A reader often sits in a field or behind an interface.
		if v != nil && v.Op == ir.Call && len(v.Args) == 1 && v.Args[0].Text == "Next" && len(targets) == 2 && l.imports["tar"] == "archive/tar" {
			v = ir.New(ir.Typed, at, v, member(at, "archive/tar", "Header"))
		}
		if temps[i] = v; len(targets) > 1 {
			temps[i] = l.Temp(at)
			block.Args = append(block.Args, ir.New(ir.Assign, at, temps[i], v))
		}
	}
	for i, target := range targets {
		if len(values) == 0 {
			break
		}
		e, v, place := values[min(i, len(values)-1)], temps[min(i, len(values)-1)], 0
		if len(values) < len(targets) {
			place = i
		}
		if _, isCall := ast.Unparen(e).(*ast.CallExpr); isCall && (len(values) < len(targets) || namesError(target)) {
			v = ir.NewText(ir.Result, at, strconv.Itoa(place), v)
			if namesError(target) {
				v.Text += ir.ErrorResult
			}
		} else if place > 0 {
			v = ir.New(ir.Not, at, ir.New(ir.Not, at, v)) // The "ok" of a lookup or an assertion.
		}
		block.Args = append(block.Args, ir.New(ir.Assign, at, l.target(target, defines), v))
	}
	return block
}

// answersByError reports whether a call's error is kept, and says all that its dropped result would.
func (l *lowerer) answersByError(e ast.Expr, targets []ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	return ok && l.qualified(call.Fun) == "path/filepath.Localize" && !isBlank(targets[len(targets)-1])
}

func namesError(target ast.Expr) bool {
	name, ok := target.(*ast.Ident)
	return ok && (name.Name == "e" || strings.HasPrefix(name.Name, "err") || strings.HasSuffix(strings.ToLower(name.Name), "err"))
}

func (l *lowerer) localDeclaration(s *ast.DeclStmt) *ir.Node {
	at := l.at(s)
	block := ir.New(ir.Block, at)
	decl, ok := s.Decl.(*ast.GenDecl)
	if !ok {
		return block
	}
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			typ := l.typeSpec(spec)
			block.Args = append(block.Args, ir.New(ir.Assign, at, l.target(spec.Name, true), typ))
		case *ast.ValueSpec:
			names := make([]ast.Expr, len(spec.Names))
			for i, name := range spec.Names {
				if names[i] = name; len(spec.Values) == 0 {
					var zero *ir.Node
					if spec.Type != nil {
						zero = l.zero(spec.Type)
					}
					block.Args = append(block.Args, ir.New(ir.Assign, at, l.target(name, true), zero))
				}
			}
			block.Args = append(block.Args, l.assign(at, names, spec.Values, true))
		}
	}
	return block
}
