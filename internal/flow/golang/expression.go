package golang

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
)

func (l *lowerer) exprs(list []ast.Expr) []*ir.Node {
	nodes := make([]*ir.Node, len(list))
	for i, e := range list {
		nodes[i] = l.expr(e)
	}
	return nodes
}

func (l *lowerer) expr(e ast.Expr) *ir.Node {
	if e == nil {
		return nil
	}
	if l.depth > flow.MaxDepth {
		l.File.Skipped, l.File.SkipCause = append(l.File.Skipped, l.declared), flow.TooDeep
		return ir.New(ir.Unknown, l.declared)
	}
	l.depth++
	defer func() { l.depth-- }()
	if sum, ok := e.(*ast.BinaryExpr); ok {
		return l.binary(sum)
	}
	at := l.at(e)
	switch e := e.(type) {
	case *ast.Ident:
		return l.name(e.Name, at)
	case *ast.BasicLit:
		if text, err := strconv.Unquote(e.Value); err == nil {
			return ir.NewText(ir.String, at, text)
		}
		return ir.NewText(ir.Number, at, e.Value)
	case *ast.ParenExpr:
		return l.expr(e.X)
	case *ast.StarExpr:
		return l.expr(e.X)
	case *ast.SelectorExpr:
		if owner, ok := e.X.(*ast.Ident); ok && l.qualified(e) != "" {
			return member(at, l.imports[owner.Name], e.Sel.Name)
		}
		return ir.NewText(ir.Field, at, e.Sel.Name, l.owner(e))
	case *ast.IndexExpr:
		return ir.New(ir.Index, at, l.expr(e.X), l.expr(e.Index))
	case *ast.IndexListExpr:
		return l.expr(e.X)
	case *ast.SliceExpr:
		return ir.New(ir.Slice, at, l.expr(e.X), l.expr(e.Low), l.expr(e.High))
	case *ast.TypeAssertExpr:
		if typ := l.typ(e.Type); typ != nil {
			return ir.New(ir.Typed, at, l.expr(e.X), typ)
		}
		return l.expr(e.X)
	case *ast.UnaryExpr:
		return l.unary(e, at)
	case *ast.CallExpr:
		return l.call(e, at)
	case *ast.FuncLit:
		return l.literal("", e)
	case *ast.CompositeLit:
		return l.composite(e, e.Type)
	default:
		return ir.New(ir.Unknown, at)
	}
}

// owner lowers what a member is read from. Requests often sit in the fields of types that cannot be seen.
func (l *lowerer) owner(e *ast.SelectorExpr) *ir.Node {
	x := l.expr(e.X)
	if x != nil && x.Op == ir.Field && slices.Contains([]string{"Request", "Req", "req"}, x.Text) &&
		slices.Contains([]string{"URL", "FormValue", "PostFormValue", "PathValue", "Form"}, e.Sel.Name) {
		return ir.New(ir.Typed, x.Span, x, member(x.Span, "net/http", "Request"))
	}
	if x != nil && x.Op == ir.Local && e.Sel.Name == "Payload" && l.imports["ssh"] == "golang.org/x/crypto/ssh" {
		return ir.New(ir.Typed, x.Span, x, member(x.Span, l.imports["ssh"], "Request"))
	}
	return x
}

func (l *lowerer) name(name string, at ir.Span) *ir.Node {
	node := l.Name(name, at)
	if node.Op == ir.Local {
		return node
	}
	switch name {
	case "nil":
		return ir.New(ir.Nil, at)
	case "true":
		return ir.New(ir.True, at)
	case "false":
		return ir.New(ir.False, at)
	case "iota":
		return ir.New(ir.Scalar, at)
	default:
		return node
	}
}

func (l *lowerer) unary(e *ast.UnaryExpr, at ir.Span) *ir.Node {
	x := l.expr(e.X)
	switch {
	case e.Op == token.NOT:
		return ir.New(ir.Not, at, x)
	case e.Op == token.AND:
		return indirect(x, true)
	case e.Op == token.ARROW:
		return take(l.channelKey(x), ir.New(ir.Element, at, x))
	case e.Op == token.SUB && x != nil && x.Op == ir.Number:
		return ir.NewText(ir.Number, at, "-"+x.Text)
	default:
		return ir.New(ir.Scalar, at, x)
	}
}

// binary walks down the left side without recursion, since generated code has very long sums.
func (l *lowerer) binary(e *ast.BinaryExpr) *ir.Node {
	var chain []*ast.BinaryExpr
	var left ast.Expr = e
	for ok := true; ok; e, ok = left.(*ast.BinaryExpr) {
		chain, left = append(chain, e), e.X
	}
	x, start := l.expr(left), l.at(left).Start
	for _, e := range slices.Backward(chain) {
		at, y := ir.Span{Start: start, End: max(start, l.at(e.Y).End)}, l.expr(e.Y)
		switch e.Op {
		case token.ADD:
			x = ir.New(ir.Add, at, x, y)
		case token.LAND:
			x = ir.New(ir.And, at, x, y)
		case token.LOR:
			x = ir.New(ir.Or, at, x, y)
		case token.EQL, token.NEQ:
			x = ir.New(ir.Equal, at, x, y)
		case token.LSS, token.GEQ:
			x = ir.New(ir.Less, at, x, y)
		case token.GTR, token.LEQ:
			x = ir.New(ir.Less, at, y, x)
		default:
			x = ir.New(ir.Scalar, at, x, y)
		}
		if e.Op == token.NEQ || e.Op == token.GEQ || e.Op == token.LEQ {
			x = ir.New(ir.Not, at, x)
		}
	}
	return x
}

func (l *lowerer) call(e *ast.CallExpr, at ir.Span) *ir.Node {
	fun := ast.Unparen(e.Fun)
	if generic, ok := fun.(*ast.IndexExpr); ok && l.isTypeArgument(generic) {
		fun = generic.X
	}
	if name, ok := fun.(*ast.Ident); ok && len(e.Args) > 0 && (name.Name == "make" || name.Name == "new") && l.Name(name.Name, at).Op == ir.Global {
		return l.zero(e.Args[0])
	}
	args := l.exprs(e.Args)
	if e.Ellipsis.IsValid() && len(args) > 0 {
		args[len(args)-1] = ir.New(ir.Spread, at, args[len(args)-1])
	}
	var callee *ir.Node
	switch fun := fun.(type) {
	case *ast.ArrayType, *ast.MapType, *ast.StarExpr, *ast.InterfaceType, *ast.FuncType:
		return ir.New(ir.Block, at, args...)
	case *ast.Ident:
		switch callee = l.expr(fun); {
		case callee.Op != ir.Global:
		case isTextType(fun.Name) && len(args) == 1:
			return args[0]
		case fun.Name == "copy" && len(args) == 2:
			return ir.New(ir.Append, at, args[0], ir.New(ir.Spread, at, args[1]))
		case isScalarType(fun.Name), slices.Contains([]string{"cap", "delete", "close", "min", "max", "clear", "recover"}, fun.Name):
			return ir.New(ir.Scalar, at, args...)
		case fun.Name == "panic":
			return ir.New(ir.Throw, at, args...)
		case fun.Name == "append", fun.Name == "len":
			callee = builtin(callee.Span, fun.Name)
		}
	default:
		return l.libraryCall(e, ir.New(ir.Call, at, append([]*ir.Node{l.expr(fun)}, args...)...))
	}
	return ir.New(ir.Call, at, append([]*ir.Node{callee}, args...)...)
}

// isTypeArgument tells f[T](x) from handlers[name](x).
func (l *lowerer) isTypeArgument(e *ast.IndexExpr) bool {
	switch index := e.Index.(type) {
	case *ast.Ident:
		return l.Name(index.Name, ir.Span{}).Op == ir.Global
	case *ast.SelectorExpr:
		return l.qualified(index) != ""
	case *ast.ArrayType, *ast.MapType, *ast.StarExpr, *ast.InterfaceType:
		return true
	default:
		return false
	}
}

// composite lowers a literal of a type, which an outer literal may have given.
func (l *lowerer) composite(e *ast.CompositeLit, typ ast.Expr) *ir.Node {
	at := l.at(e)
	var inner ast.Expr
	node := ir.New(ir.Object, at)
	_, isMap := typ.(*ast.MapType)
	switch t := typ.(type) {
	case *ast.ArrayType:
		node.Op, inner = ir.List, t.Elt
	case *ast.MapType:
		inner = t.Value
	}
	for i, element := range e.Elts {
		name := strconv.Itoa(i)
		var computed *ir.Node
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			name, element = "", pair.Value
			if key, ok := pair.Key.(*ast.Ident); ok && !isMap {
				name = key.Name
			} else if key, ok := pair.Key.(*ast.BasicLit); ok {
				name, _ = strconv.Unquote(key.Value)
			} else {
				computed = l.expr(pair.Key)
			}
		}
		var v *ir.Node
		if literal, ok := element.(*ast.CompositeLit); ok && literal.Type == nil {
			v = l.composite(literal, inner)
		} else {
			v = l.expr(element)
		}
		if node.Op == ir.Object {
			v = ir.NewText(ir.Named, at, name, v, computed)
		}
		node.Args = append(node.Args, v)
	}
	if l.isBuffer(typ) {
		return ir.New(ir.List, at)
	}
	if declared := l.typ(typ); node.Op == ir.Object && declared != nil {
		return ir.New(ir.Typed, at, node, declared)
	}
	return node
}
