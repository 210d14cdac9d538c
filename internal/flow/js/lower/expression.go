package lower

import (
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	js "github.com/pawl/pawl/internal/parse/jsparse"
)

func (l *lowerer) expression(n js.Node) *ir.Node {
	span := at(n)
	switch n.Kind() {
	case js.Name:
		return l.name(n)
	case js.Constant:
		return ir.New(constantOp(n.Source()), span)
	case js.Number:
		return ir.NewText(ir.Number, span, n.Source())
	case js.String, js.Text:
		return ir.NewText(ir.String, span, n.Value())
	case js.Regexp:
		return ir.NewText(ir.Regexp, span, patternOf(n.Source()))
	case js.Template:
		return l.template(n)
	case js.Array:
		return ir.New(ir.List, span, l.expressions(n, 0)...)
	case js.Object:
		return l.object(n)
	case js.Function, js.Class:
		return l.named("", n)
	case js.Member:
		return l.member(span, n.Child(0), n.Child(1).Source())
	case js.Index:
		if name, ok := constant(n.Child(1)); ok {
			return l.member(span, n.Child(0), name)
		}
		return ir.New(ir.Index, span, l.expressions(n, 0)...)
	case js.Call, js.New, js.Tagged:
		return l.call(n)
	case js.Unary:
		return l.unary(n)
	case js.Binary:
		return l.binary(n)
	case js.Assign:
		return l.assignment(n)
	case js.Conditional:
		return ir.New(ir.If, span, l.expressions(n, 0)...)
	case js.Sequence:
		return ir.New(ir.Block, span, l.expressions(n, 0)...)
	case js.Spread:
		return ir.New(ir.Spread, span, l.expression(n.Child(0)))
	case js.Cast:
		return typed(span, l.expression(n.Child(0)), l.typ(n.Child(1)))
	case js.Element:
		return ir.New(ir.Scalar, span, l.expressions(n, 0)...)
	default:
		return nil
	}
}

func (l *lowerer) expressions(parent js.Node, first int) []*ir.Node {
	lowered := make([]*ir.Node, 0, max(parent.Len()-first, 0))
	for n := range parent.From(first) {
		lowered = append(lowered, l.expression(n))
	}
	return lowered
}

// named lowers a value that is given a name, which a function or class without its own takes.
func (l *lowerer) named(name string, n js.Node) *ir.Node {
	switch {
	case n.Kind() == js.Class && n.Child(0).Exists():
		// Its own name is a variable within it.
		l.Open()
		defer l.Close()
		own := l.Declare(n.Child(0).Source(), at(n.Child(0)))
		return assign(at(n), own, l.class(name, n))
	case n.Kind() == js.Class:
		return l.class(name, n)
	case n.Kind() != js.Function:
		return l.expression(n)
	case name == "":
		name = n.Child(0).Source()
	}
	return l.functionValue(name, n)
}

func constantOp(word string) ir.Op {
	switch word {
	case "true":
		return ir.True
	case "false":
		return ir.False
	default:
		return ir.Nil
	}
}

func (l *lowerer) name(n js.Node) *ir.Node {
	variable := l.Name(n.Source(), at(n))
	switch name := n.Source(); {
	case name == "arguments":
		l.readsArguments = true
	case variable.Op != ir.Global:
	case name == "undefined":
		return ir.New(ir.Nil, at(n))
	case name == "super":
		return ir.New(ir.Super, at(n))
	case name == "exports":
		return ir.New(ir.Exports, at(n))
	}
	return variable
}

func (l *lowerer) member(span ir.Span, object js.Node, name string) *ir.Node {
	switch {
	case name == "exports" && object.Source() == "module":
		return ir.New(ir.Exports, span)
	case name == "prototype", name == "shape": // a class shares its members with the one, and a zod schema with the other
		return l.expression(object)
	case name == "pid":
		return ir.New(ir.Scalar, span, l.expression(object))
	case name == "arguments" && l.answersToolCalls:
		return typed(span, field(span, l.expression(object), name), library(span, toolArguments))
	default:
		return field(span, l.expression(object), name)
	}
}

// patternOf writes a regular-expression literal in Go's syntax.
func patternOf(literal string) string {
	end := strings.LastIndexByte(literal, '/')
	pattern := strings.ReplaceAll(literal[1:end], `\u00`, `\x`)
	for _, flag := range literal[end+1:] {
		if flag == 'i' || flag == 'm' || flag == 's' {
			pattern = "(?" + string(flag) + ")" + pattern
		}
	}
	return pattern
}

func (l *lowerer) template(n js.Node) *ir.Node {
	if text, ok := constant(n); ok {
		return ir.NewText(ir.String, at(n), text)
	}
	text := ir.New(ir.Concat, at(n))
	for part := range n.Children() {
		if part.Kind() != js.Text || part.Source() != "" {
			text.Args = append(text.Args, l.expression(part))
		}
	}
	return text
}

func (l *lowerer) object(n js.Node) *ir.Node {
	object := ir.New(ir.Object, at(n))
	for property := range n.Children() {
		if property.Kind() == js.Spread {
			object.Args = append(object.Args, l.expression(property))
		} else {
			l.findResolvers(property)
			object.Args = append(object.Args, member(property, l.named(keyOf(property), property.Child(1))))
		}
	}
	if l.definesTool(n) {
		return ir.New(ir.Call, at(n), library(at(n), toolDefinition), object)
	}
	return object
}

// member returns the member of an object or class that a property with that value makes.
func member(property js.Node, value *ir.Node) *ir.Node {
	span := at(property)
	if property.Has(js.Setter) {
		return ir.NewText(ir.Named, span, keyOf(property)+ir.Setter, value)
	}
	if property.Has(js.Getter) {
		value = ir.New(ir.Call, span, ir.NewText(ir.Global, span, "property"), value)
	}
	return ir.NewText(ir.Named, span, keyOf(property), value)
}
