package golang

import (
	"go/ast"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
)

func (l *lowerer) typeSpec(spec *ast.TypeSpec) *ir.Node {
	if spec.Assign.IsValid() {
		return l.typ(spec.Type)
	}
	return l.class(spec.Name.Name, spec.Type)
}

func (l *lowerer) class(name string, typ ast.Expr) *ir.Node {
	c := &ir.Class{Name: name, Span: l.at(typ)}
	if fields, ok := typ.(*ast.StructType); ok {
		for _, field := range fields.Fields.List {
			declared := l.typ(field.Type)
			if tagged := l.taggedType(field); tagged != nil && (declared == nil || declared.Op != ir.Scalar) {
				declared = tagged
			}
			for _, name := range field.Names {
				c.Fields = append(c.Fields, ir.Param{Name: name.Name, Type: declared})
			}
			if len(field.Names) == 0 && declared != nil {
				c.Bases, c.Fields = append(c.Bases, declared), append(c.Fields, ir.Param{Name: declared.Text, Type: declared})
			}
		}
	} else if base := l.typ(typ); base != nil && base.Op == ir.Scalar {
		c.Bases = []*ir.Node{builtin(c.Span, "int")}
	} else if base != nil {
		c.Bases = []*ir.Node{base}
	}
	return &ir.Node{Op: ir.ClassOf, Span: c.Span, Class: c}
}

func builtin(at ir.Span, name string) *ir.Node { return member(at, "builtin", name) }

func member(at ir.Span, module, name string) *ir.Node {
	return ir.NewText(ir.Field, at, name, ir.NewText(ir.Import, at, module))
}

func isScalarType(name string) bool {
	switch strings.TrimRight(name, "0123456789") {
	case "int", "uint", "float", "complex", "bool", "uintptr":
		return true
	default:
		return false
	}
}

func isTextType(name string) bool {
	return name == "string" || name == "byte" || name == "rune" || name == "any" || name == "error"
}

// typ lowers a type. It is nil for one that says nothing.
func (l *lowerer) typ(e ast.Expr) *ir.Node {
	switch e := e.(type) {
	case *ast.Ident:
		if isScalarType(e.Name) {
			return ir.New(ir.Scalar, l.at(e))
		}
		if !isTextType(e.Name) {
			return l.expr(e)
		}
	case *ast.SelectorExpr:
		return l.expr(e)
	case *ast.StarExpr:
		return l.typ(e.X)
	case *ast.ParenExpr:
		return l.typ(e.X)
	case *ast.IndexExpr:
		return l.typ(e.X)
	case *ast.IndexListExpr:
		return l.typ(e.X)
	case *ast.ArrayType:
		return l.typ(e.Elt)
	case *ast.Ellipsis:
		return l.typ(e.Elt)
	case *ast.StructType:
		return l.class("", e)
	}
	return nil
}

// zero lowers a variable that is declared without a value.
func (l *lowerer) zero(typ ast.Expr) *ir.Node {
	at := l.at(typ)
	switch e := typ.(type) {
	case *ast.ArrayType, *ast.ChanType:
		return ir.New(ir.List, at)
	case *ast.MapType:
		return ir.New(ir.Object, at)
	case *ast.StarExpr, *ast.FuncType, *ast.InterfaceType:
		return ir.New(ir.Nil, at)
	case *ast.Ident:
		switch e.Name {
		case "string":
			return ir.NewText(ir.String, at, "")
		case "bool":
			return ir.New(ir.False, at)
		case "error", "any":
			return ir.New(ir.Nil, at)
		}
	case *ast.SelectorExpr:
		if l.isBuffer(e) {
			return ir.New(ir.List, at)
		}
	}
	return ir.New(ir.Typed, at, nil, l.typ(typ))
}

func (l *lowerer) isBuffer(typ ast.Expr) bool {
	name := l.qualified(typ)
	return name == "strings.Builder" || name == "bytes.Buffer"
}
