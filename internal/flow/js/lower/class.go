package lower

import (
	"cmp"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	js "github.com/pawl/pawl/internal/parse/jsparse"
)

const constructor = "constructor"

func (l *lowerer) class(name string, n js.Node) *ir.Node {
	if own := n.Child(0); own.Exists() {
		name = own.Source()
	}
	class := &ir.Class{Name: name, Span: at(n), Constructor: constructor}
	if base := n.Child(1); base.Exists() {
		class.Bases = []*ir.Node{l.expression(base)}
	}
	l.routeTool(n)
	var declared js.Node
	var ofInstance []js.Node
	var staticBlocks []*ir.Node
	for property := range n.Child(2).Children() {
		key, value := keyOf(property), property.Child(1)
		switch {
		case property.Kind() == js.Block:
			staticBlocks = append(staticBlocks, l.statement(property))
		case value.Kind() == js.Function && !value.Child(3).Exists(): // an overload
		case value.Kind() == js.Function && key == constructor:
			declared = value
		case value.Kind() == js.Function:
			class.Members = append(class.Members, member(property, l.decorated(property.Child(3), l.function(key, value, true, nil))))
		case !value.Exists():
		case property.Has(js.Static) || !strings.Contains(value.Source(), "this"):
			class.Members = append(class.Members, member(property, l.named(key, value)))
		default:
			ofInstance = append(ofInstance, property)
		}
		if typ := l.fieldType(property); typ != nil {
			class.Fields = append(class.Fields, ir.Param{Name: key, Span: at(property.Child(0)), Type: typ})
		}
	}
	for param := range declared.Child(1).Children() {
		if param.Has(js.Field) {
			class.Fields = append(class.Fields, ir.Param{Name: param.Child(0).Source(), Span: at(param), Type: l.typ(param.Child(1))})
		}
	}
	if declared.Exists() || len(ofInstance)+len(class.Fields) > 0 {
		class.Members = append(class.Members, ir.NewText(ir.Named, at(declared), constructor, l.constructor(n, declared, ofInstance)))
	}
	value := &ir.Node{Op: ir.ClassOf, Span: at(n), Class: class}
	if len(staticBlocks) == 0 {
		return value
	}
	return ir.New(ir.Block, at(n), append(staticBlocks, value)...)
}

// constructor lowers the declared constructor, or makes one. It first sets the fields whose values need the instance.
func (l *lowerer) constructor(class, declared js.Node, fields []js.Node) *ir.Node {
	initialise := func() []*ir.Node {
		var steps []*ir.Node
		set := func(n js.Node, name string, value *ir.Node) {
			steps = append(steps, assign(at(n), field(at(n), l.Name("this", at(n)), name), value))
		}
		for param := range declared.Child(1).Children() {
			if name := param.Child(0); param.Has(js.Field) {
				set(param, name.Source(), l.expression(name))
			}
		}
		for _, property := range fields {
			set(property, keyOf(property), l.expression(property.Child(1)))
		}
		return steps
	}
	if declared.Exists() {
		return l.function(constructor, declared, true, initialise)
	}
	span := at(class)
	return l.Later(constructor, span, func(fn *ir.Func) {
		fn.Receiver, fn.Body = l.Declare("this", span), ir.New(ir.Block, span)
		if class.Child(1).Exists() {
			all := l.Temp(span)
			fn.Params = []ir.Param{{Span: span, Var: all, Rest: true}}
			fn.Body.Args = []*ir.Node{ir.New(ir.Call, span, ir.New(ir.Super, span), ir.New(ir.Spread, span, all))}
		}
		fn.Body.Args = append(fn.Body.Args, initialise()...)
	})
}

// decorated applies the decorators that register a method as a tool. The others leave what it does as it is.
func (l *lowerer) decorated(decorators js.Node, method *ir.Node) *ir.Node {
	for decorator := range decorators.Children() {
		if decoratorName(decorator) == "Tool" {
			method = ir.New(ir.Call, at(decorator), l.expression(decorator), method)
		}
	}
	return method
}

func decoratorName(decorator js.Node) string {
	if decorator.Kind() == js.Call {
		decorator = decorator.Child(0)
	}
	return lastName(decorator)
}

// fieldType returns the declared type of a field, or a narrower one that class-validator enforces.
func (l *lowerer) fieldType(property js.Node) *ir.Node {
	if property.Kind() != js.Property {
		return nil
	}
	var narrowed *ir.Node
	narrow := func(method string, rule *ir.Node) {
		span := at(property)
		narrowed = ir.New(ir.Call, span, field(span, cmp.Or(narrowed, ir.New(ir.Call, span, library(span, "zod.string"))), method), rule)
	}
	for decorator := range property.Child(3).Children() {
		switch decoratorName(decorator) {
		case "IsUUID", "IsEnum", "IsIn", "IsInt", "IsNumber", "IsNumberString", "IsBoolean", "IsAlpha", "IsAlphanumeric",
			"IsHexadecimal", "IsMongoId", "IsDateString", "IsISO8601", "IsSemVer", "IsIP", "IsFQDN", "IsHash":
			return ir.New(ir.Scalar, at(decorator))
		case "Matches":
			narrow("regex", l.expression(decorator.Child(1)))
		case "Transform":
			narrow("transform", l.transformer(decorator.Child(1)))
		}
	}
	if declared := l.typ(property.Child(2)); declared != nil || narrowed == nil {
		return declared
	}
	return narrowed
}
