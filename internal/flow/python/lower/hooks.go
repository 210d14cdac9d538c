package lower

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	py "github.com/pawl/pawl/internal/parse/pysyntax"
)

// Models, forms and serializers have methods that check their fields. Each becomes a function of one field's value,
// and so counts for what it is seen to rule out.

// addValidator narrows the fields that a method's @field_validator names.
func addValidator(class *ir.Class, def *py.Node, method *ir.Node) {
	for _, decorator := range elements(def.Z) {
		if name := lastName(decorator); name != "field_validator" && name != "validator" {
			continue
		}
		for i, declared := range class.Fields {
			if slices.ContainsFunc(decorator.List, func(n *py.Node) bool { return n.Kind == py.String && (n.Text == declared.Name || n.Text == "*") }) {
				class.Fields[i].Type = validated(declared.Type, method)
			}
		}
	}
}

// hooks are the methods of a class, for the functions that stand for them.
type hooks struct {
	*lowerer
	members map[string]*ir.Node
	defs    map[string]*py.Node
	// helpers are the first methods that are no hooks. A hook may call them.
	helpers []string
}

func (l *lowerer) hooksOf(class *py.Node, members map[string]*ir.Node) hooks {
	const mostHelpers = 16
	h := hooks{lowerer: l, members: members, defs: map[string]*py.Node{}}
	for _, def := range class.Y.List {
		if !isDef(def) || members[def.Text] == nil {
			continue
		}
		if h.defs[def.Text] = def; len(h.helpers) < mostHelpers && !strings.HasPrefix(def.Text, "clean") && !strings.HasPrefix(def.Text, "__") {
			h.helpers = append(h.helpers, def.Text)
		}
	}
	return h
}

// addModelValidators narrows the fields that a pydantic model's validators of the whole mention.
func (l *lowerer) addModelValidators(class *ir.Class, declaration *py.Node, members map[string]*ir.Node) {
	const most = 8
	validators := 0
	for _, def := range declaration.Y.List {
		if !isDef(def) || members[def.Text] == nil || !hasDecorator(def, "model_validator", "root_validator") || validators == most {
			continue
		}
		validators++
		h := l.hooksOf(declaration, members)
		for i, declared := range class.Fields {
			if l.mentions(def, declared.Name) {
				class.Fields[i].Type = validated(declared.Type, h.ofField(def, declared.Name))
			}
		}
	}
}

func (l *lowerer) mentions(def *py.Node, name string) bool {
	const longest = 8 << 10
	return def.End-def.Start < longest && strings.Contains(l.File.Text[def.Start:def.End], name)
}

// ofField returns a hook as a function of one field and all the others. The hook finds them in its argument, its own members or cleaned_data.
func (h hooks) ofField(def *py.Node, name string) *ir.Node {
	at := span(def)
	return h.Func("", at, func(fn *ir.Func) {
		value, others, data, self := h.Temp(at), h.Temp(at), h.Temp(at), h.Temp(at)
		named := func(name string, value *ir.Node) *ir.Node { return ir.NewText(ir.Named, at, name, value) }
		own := ir.New(ir.Object, at, ir.NewText(ir.Spread, at, "**", data), named("cleaned_data", data))
		for _, method := range append(slices.Clip(h.helpers), def.Text) {
			outer := *h.members[method]
			outer.Up++
			own.Args = append(own.Args, named(method, &outer))
		}
		result := call(at, field(at, self, def.Text), data)
		switch {
		case def.Text == "clean_"+name:
		case def.Text == "validate_"+name:
			result.Args[1] = value
		case len(def.List) == 1 && def.Text != "clean":
			result = ir.New(ir.Block, at, result, field(at, self, name))
		default: // It may return other data, or change those that it was given.
			result = field(at, ir.New(ir.Or, at, result, data), name)
		}
		fn.Params = []ir.Param{{Span: at, Var: value}, {Span: at, Var: others}}
		fn.Body = ir.New(ir.Block, at,
			ir.New(ir.Assign, at, data, ir.New(ir.Object, at, ir.NewText(ir.Spread, at, "**", others), named(name, value))),
			ir.New(ir.Assign, at, self, own), ir.New(ir.Return, at, result))
	})
}

// hooked returns a form's or a serializer's field as its own method, and then that of the whole, leave it.
func (h hooks) hooked(name string, value *ir.Node) *ir.Node {
	var schema *ir.Node
	for _, hook := range []string{"validate_" + name, "clean_" + name, "validate", "clean"} {
		if def := h.defs[hook]; def != nil && h.mentions(def, name) {
			schema = validated(schema, h.ofField(def, name))
		}
	}
	if schema == nil {
		return value
	}
	return call(value.Span, field(value.Span, schema, "validate_python"), value)
}

// formCall lowers the calls by which a form's hook gets its fields, or refuses them without raising. It returns nil for any other.
func (l *lowerer) formCall(n *py.Node) *ir.Node {
	if l.class == nil || l.self == "" || !n.X.Is(py.Attribute) || !hasBase(l.class, "Form") && !hasBase(l.class, "Serializer") {
		return nil
	}
	switch at, owner := span(n), lastName(n.X.X); {
	case owner == "super" && n.X.Text == "clean":
		return field(at, l.Name(l.self, at), "cleaned_data")
	case owner == "super" && n.X.Text == "validate" && len(n.List) == 1:
		return l.expr(n.List[0])
	case owner == l.self && n.X.Text == "add_error":
		return call(at, fromLibrary(at, "<python>.refuse"))
	case owner == l.self && n.X.Text == "fail":
		return ir.New(ir.Throw, at)
	default:
		return nil
	}
}
