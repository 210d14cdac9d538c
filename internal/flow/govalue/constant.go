package govalue

import (
	"go/ast"
	"go/types"
	"slices"
)

// Fixed reports whether the source alone decides e: it is a constant, or is put together
// from constants, also through local variables.
func (x *Index) Fixed(e ast.Expr) bool { return !x.Trail().varies(e) }

func (t *Trail) varies(e ast.Expr) bool {
	if t.info.Types[e].Value != nil {
		return false
	}
	switch e := e.(type) {
	case *ast.BasicLit:
		return false
	case *ast.ParenExpr:
		return t.varies(e.X)
	case *ast.BinaryExpr:
		return t.varies(e.Y) || t.varies(e.X)
	case *ast.IndexExpr:
		return t.varies(e.X) // Whatever the index, it picks one of the constants.
	case *ast.SliceExpr:
		return t.varies(e.X)
	case *ast.KeyValueExpr:
		return t.varies(e.Value)
	case *ast.CompositeLit:
		return slices.ContainsFunc(e.Elts, t.varies)
	case *ast.CallExpr:
		return !t.onlyCombines(e) || slices.ContainsFunc(e.Args, t.varies)
	case *ast.SelectorExpr:
		if t.ImportPath(e.X) != "" {
			return !t.importedConstant(e)
		}
		// A field can be assigned to unseen, except in the copy that a range loop makes.
		row, ok := e.X.(*ast.Ident)
		return !ok || t.Any(row, func(write *Write) bool { return write.How != Element || t.varies(write.Value) })
	case *ast.Ident:
		switch t.Object(e).(type) {
		case *types.Const, *types.Nil:
			return false
		}
		return t.Any(e, t.writeVaries)
	}
	return true
}

func (t *Trail) writeVaries(write *Write) bool {
	switch write.How {
	case Zero:
		return false
	case Set, Element:
		return t.varies(write.Value)
	case Append:
		return t.varies(write.Value) || t.varies(write.Target)
	default:
		return true
	}
}

// onlyCombines reports whether a call's result holds nothing but its arguments.
func (x *Index) onlyCombines(call *ast.CallExpr) bool {
	return x.Member(call.Fun, "strings", "strconv") != "" ||
		x.Member(call.Fun, "fmt") == "Sprintf" || x.Member(call.Fun, "path", "path/filepath") == "Join" ||
		x.Builtin(call, "string") != nil || x.Builtin(call, "append") != nil
}

func (x *Index) importedConstant(e *ast.SelectorExpr) bool {
	obj := x.Object(e.Sel)
	if path := x.ImportPath(e.X); obj == nil && path != "" && x.Missing != nil {
		x.Missing(path, e.Sel.Name)
	}
	_, ok := obj.(*types.Const)
	return ok
}

// Literal returns the value of a string that can have only one.
func (x *Index) Literal(e ast.Expr) (string, bool) {
	if forms := x.Forms(e); len(forms) == 1 {
		if text, whole := forms[0].Prefix(); whole {
			return text, true
		}
	}
	return "", false
}
