package golang

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
)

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
