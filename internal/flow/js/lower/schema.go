package lower

import (
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	js "github.com/pawl/pawl/internal/parse/jsparse"
)

// namesSchema reports whether an expression is written as one of zod's schemas is.
func namesSchema(n js.Node) bool {
	return strings.HasPrefix(n.Source(), "z.") || strings.HasSuffix(lastName(n), "Schema")
}

// parser lowers the schema in zod's pipe to a function that parses its argument.
func (l *lowerer) parser(schema js.Node) *ir.Node {
	span := at(schema)
	return l.Func("", span, func(fn *ir.Func) {
		value := l.Temp(span)
		fn.Params = []ir.Param{{Span: span, Var: value}}
		fn.Body = ir.New(ir.Return, span, ir.New(ir.Call, span, field(span, l.expression(schema), "parse"), value))
	})
}

// transformer lowers the function in class-transformer's @Transform to one of the value and the other fields.
func (l *lowerer) transformer(function js.Node) *ir.Node {
	span := at(function)
	return l.Func("", span, func(fn *ir.Func) {
		value, others := l.Temp(span), l.Temp(span)
		given := ir.New(ir.Object, span, ir.NewText(ir.Named, span, "value", value), ir.NewText(ir.Named, span, "obj", others))
		fn.Params = []ir.Param{{Span: span, Var: value}, {Span: span, Var: others}}
		fn.Body = ir.New(ir.Return, span, ir.New(ir.Call, span, l.expression(function), given))
	})
}

// schemaCall lowers the methods of zod that the tables cannot describe. It returns nil for any other call.
func (l *lowerer) schemaCall(n, callee js.Node, name string) *ir.Node {
	method := func(name string, args ...*ir.Node) *ir.Node {
		return ir.New(ir.Call, at(n), append([]*ir.Node{field(at(callee), l.expression(callee.Child(0)), name)}, args...)...)
	}
	switch {
	case callee.Kind() != js.Member:
		return nil
	case name == "pipe" && n.Len() == 2 && namesSchema(n.Child(1)):
		return method("transform", l.parser(n.Child(1)))
	case (name == "date" || name == "time") && strings.HasPrefix(callee.Source(), "z.string("):
		return method("datetime")
	default:
		return nil
	}
}
