package lower

import (
	"github.com/pawl/pawl/internal/flow/ir"
	js "github.com/pawl/pawl/internal/parse/jsparse"
)

func typed(span ir.Span, value, typ *ir.Node) *ir.Node {
	if typ == nil || value == nil {
		return value
	}
	return ir.New(ir.Typed, span, value, typ)
}

// typ lowers a type. It is nil for one that says nothing about a value, such as string or any.
func (l *lowerer) typ(n js.Node) *ir.Node {
	span := at(n)
	switch n.Kind() {
	case js.String:
		return l.expression(n)
	case js.Number, js.Constant:
		return ir.New(ir.Scalar, span)
	case js.TypeName:
		return l.namedType(n)
	case js.ArrayType:
		return listOf(span, l.typ(n.Child(0)))
	case js.ObjectType:
		record := ir.New(ir.Object, span)
		for property := range n.Children() {
			if typ := l.typ(property.Child(2)); typ != nil {
				record.Args = append(record.Args, ir.NewText(ir.Named, at(property), keyOf(property), typ))
			}
		}
		if len(record.Args) == 0 {
			return nil
		}
		return record
	case js.Union:
		return l.union(n)
	case js.Intersection:
		return l.intersection(n)
	default:
		return nil
	}
}

func listOf(span ir.Span, element *ir.Node) *ir.Node {
	if element == nil {
		return nil
	}
	return ir.New(ir.List, span, element)
}

func (l *lowerer) namedType(n js.Node) *ir.Node {
	switch name := n.Child(0); name.Source() {
	case "number", "boolean", "bigint", "Date":
		return ir.New(ir.Scalar, at(n))
	case "string", "any", "unknown", "object", "void", "never", "undefined", "const", "String", "Object", "Function", "Buffer",
		"Record", "Map", "ReturnType", "Parameters", "z.infer", "z.output", "z.input", "URL", "Error", "RegExp":
		return nil
	case "Promise", "Awaited", "Partial", "Required", "Readonly", "NonNullable", "Pick", "Omit":
		return l.typ(n.Child(1))
	case "Array", "ReadonlyArray", "Set", "ReadonlySet", "Iterable", "AsyncIterable":
		return listOf(at(n), l.typ(n.Child(1)))
	default:
		return l.typeName(name)
	}
}

// typeName looks a name up at the top of the file, since a type is never one of a function's variables.
func (l *lowerer) typeName(n js.Node) *ir.Node {
	switch n.Kind() {
	case js.Name:
		return ir.NewText(ir.Global, at(n), n.Source())
	case js.Member:
		return field(at(n), l.typeName(n.Child(0)), n.Child(1).Source())
	default:
		return l.expression(n)
	}
}

// union keeps an enumeration, and the only type beside null and undefined.
func (l *lowerer) union(n js.Node) *ir.Node {
	var texts, others []*ir.Node
	var scalar *ir.Node
	for choice := range n.Children() {
		switch typ := l.typ(choice); {
		case choice.Source() == "undefined", choice.Source() == "null":
		case typ == nil:
			return nil
		case typ.Op == ir.Scalar:
			scalar = typ
		case typ.Op == ir.String:
			texts = append(texts, typ)
		default:
			others = append(others, typ)
		}
	}
	switch {
	case len(others) == 1 && len(texts) == 0:
		return others[0]
	case len(others) > 0:
		return nil
	case len(texts) > 0 && scalar == nil:
		return balanced(ir.Or, at(n), texts)
	default:
		return scalar
	}
}

// intersection returns a record, or a class whose bases are the named parts.
func (l *lowerer) intersection(n js.Node) *ir.Node {
	var bases []*ir.Node
	record := ir.New(ir.Object, at(n))
	for part := range n.Children() {
		switch typ := l.typ(part); {
		case typ == nil:
		case typ.Op == ir.Object:
			record.Args = append(record.Args, typ.Args...)
		default:
			bases = append(bases, typ)
		}
	}
	switch {
	case len(bases) == 0 && len(record.Args) == 0:
		return nil
	case len(bases) == 0:
		return record
	case len(bases) == 1 && len(record.Args) == 0:
		return bases[0]
	}
	class := &ir.Class{Span: at(n), Bases: bases}
	for _, named := range record.Args {
		class.Fields = append(class.Fields, ir.Param{Name: named.Text, Span: named.Span, Type: named.Arg(0)})
	}
	return &ir.Node{Op: ir.ClassOf, Span: at(n), Class: class}
}

// typeAlias binds a type's name, unless a value has it too.
func (l *lowerer) typeAlias(n js.Node, exported bool) {
	name := n.Child(0).Source()
	if l.values[name] {
		return
	}
	typ := l.typ(n.Child(1))
	if typ == nil {
		typ = ir.New(ir.Unknown, at(n))
	}
	if l.File.Bindings[name] = typ; exported {
		l.File.Exports[name] = l.typeName(n.Child(0))
	}
}

// enum returns a class, whose base tells the engine that it has only the listed values.
func (l *lowerer) enum(n js.Node) *ir.Node {
	class := &ir.Class{Name: n.Child(0).Source(), Span: at(n), Bases: []*ir.Node{ir.NewText(ir.Global, at(n), "enum")}}
	for property := range n.From(1) {
		value := l.expression(property.Child(1))
		if value == nil || value.Op != ir.String {
			value = ir.New(ir.Scalar, at(property))
		}
		class.Members = append(class.Members, member(property, value))
	}
	return &ir.Node{Op: ir.ClassOf, Span: at(n), Class: class}
}
