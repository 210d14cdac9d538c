package lower

import (
	"slices"

	"github.com/pawl/pawl/internal/flow/ir"
	py "github.com/pawl/pawl/internal/parse/pysyntax"
)

// typed gives a value the type that an annotation declares, if that says anything.
func (l *lowerer) typed(value *ir.Node, annotation *py.Node) *ir.Node {
	if declared := l.typeOf(annotation); declared != nil {
		return ir.New(ir.Typed, value.Span, value, declared)
	}
	return value
}

// valueOrType lowers the right side of an assignment, which may define a type alias.
func (l *lowerer) valueOrType(n *py.Node) *ir.Node {
	if n.Kind == py.Index && slices.Contains([]string{"Annotated", "Literal", "Optional", "Union"}, lastName(n)) {
		if alias := l.typeOf(n); alias != nil {
			return alias
		}
	}
	return l.expr(n)
}

// typeOf lowers an annotation. It returns nil for one that can hold any text.
func (l *lowerer) typeOf(n *py.Node) *ir.Node {
	switch {
	case n == nil:
		return nil
	case n.Kind == py.String:
		return l.quotedType(n)
	case n.Kind == py.Binary && n.Text == "|":
		return l.union(n.List)
	case n.Kind == py.Index:
		return l.generic(n)
	}
	switch name := lastName(n); name {
	case "", "None", "str", "Any", "AnyStr", "object", "dict", "Dict", "list", "List", "tuple", "set", "PathLike", "Self":
		return nil
	case "bytes", "BinaryIO", "TextIO", "IO":
		return fromLibrary(span(n), "<python>.bytes")
	case "int", "float", "bool", "complex", "conint", "confloat":
		return ir.New(ir.Scalar, span(n))
	default:
		if n.Kind == py.Call {
			return l.constraint(n)
		}
		return l.expr(n)
	}
}

// quotedType lowers a forward reference.
func (l *lowerer) quotedType(n *py.Node) *ir.Node {
	const longest = 200
	if len(n.Text) > longest {
		return nil
	}
	parsed := py.Parse(n.Text)
	if len(parsed.Errors) > 0 || len(parsed.Body.List) != 1 {
		return nil
	}
	annotation := parsed.Body.List[0]
	py.Walk(annotation, func(part *py.Node) bool {
		part.Start, part.End = n.Start, n.End
		return true
	})
	return l.typeOf(annotation)
}

func (l *lowerer) union(choices []*py.Node) *ir.Node {
	var types []*ir.Node
	for _, choice := range choices {
		if choice.Kind == py.Name && choice.Text == "None" {
			continue
		}
		declared := l.typeOf(choice)
		if declared == nil {
			return nil
		}
		types = append(types, declared)
	}
	if len(types) == 0 {
		return nil
	}
	return fold(ir.Or, types)
}

func (l *lowerer) generic(n *py.Node) *ir.Node {
	args := elements(n.Y)
	if len(args) == 0 {
		return nil
	}
	switch lastName(n) {
	case "Optional", "Union":
		return l.union(args)
	case "Final", "ClassVar", "Required", "NotRequired", "Awaitable", "Type", "type", "Mapped":
		return l.typeOf(args[0])
	case "Annotated":
		return l.annotated(args[0], args[1:])
	case "Literal":
		return fold(ir.Or, l.exprs(args))
	case "list", "List", "set", "Set", "frozenset", "Sequence", "Iterable", "Iterator", "Collection", "AsyncIterator", "Generator":
		if element := l.typeOf(args[0]); element != nil {
			return ir.New(ir.List, span(n), element)
		}
		return nil
	case "Mapping", "MutableMapping", "Tuple", "Callable":
		return nil
	default:
		return l.typeOf(n.X)
	}
}

// fieldType returns the type of a parameter or a model's field, which its default can narrow.
func (l *lowerer) fieldType(annotation, value *py.Node) *ir.Node {
	return l.annotated(annotation, []*py.Node{value})
}

func (l *lowerer) annotated(annotation *py.Node, metadata []*py.Node) *ir.Node {
	declared := l.typeOf(annotation)
	for _, n := range metadata {
		switch narrowed, name := l.constraint(n), lastName(n); {
		case narrowed != nil:
			declared = narrowed
		case provider(n) != nil:
			return fold(ir.Or, slices.DeleteFunc([]*ir.Node{declared, fromLibrary(span(n), notInput)}, func(n *ir.Node) bool { return n == nil }))
		case n.Is(py.Call) && (name == "AfterValidator" || name == "BeforeValidator") && len(n.List) > 0:
			declared = validated(declared, l.expr(n.List[0]))
		}
	}
	return declared
}

func anyText(at ir.Span) *ir.Node { return call(at, fromLibrary(at, "<python>.text")) }

// validated returns a type whose values have been through one of pydantic's validators.
func validated(declared, validator *ir.Node) *ir.Node {
	at := validator.Span
	if declared == nil {
		declared = anyText(at)
	}
	return call(at, fromLibrary(at, "<python>.transform"), declared, validator)
}

// constraint lowers the pattern in pydantic's Field(pattern=...) and its relatives to a schema.
func (l *lowerer) constraint(n *py.Node) *ir.Node {
	if !n.Is(py.Call) {
		return nil
	}
	pattern := argument(n, -1, "pattern", "regex")
	if pattern == nil {
		return nil
	}
	return matching(l.expr(pattern))
}

// matching returns the type of the texts in which a pattern matches.
func matching(pattern *ir.Node) *ir.Node {
	at := pattern.Span
	return call(at, fromLibrary(at, "<python>.constrain"), anyText(at), pattern)
}

// defaultOf looks inside the calls with which dataclasses, pydantic and FastAPI describe a field.
func defaultOf(value *py.Node) *py.Node {
	if !value.Is(py.Call) {
		return value
	}
	switch lastName(value) {
	case "field", "Field", "Query", "Body", "Form", "File", "Header", "Cookie":
		if value = argument(value, 0, "default"); value.Is(py.Name) && value.Text == "..." {
			return nil
		}
	case "Depends", "Security":
		return nil
	}
	return value
}
