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

// addModelValidators narrows the fields that a pydantic model's validators of the whole mention.
func (l *lowerer) addModelValidators(class *ir.Class, declaration *py.Node, members map[string]*ir.Node) {
	for _, def := range declaration.Y.List {
		if !isDef(def) || members[def.Text] == nil || !hasDecorator(def, "model_validator", "root_validator") {
			continue
		}
		for i, declared := range class.Fields {
			if l.mentions(def, declared.Name) {
				class.Fields[i].Type = validated(declared.Type, l.hookOfWhole(def, members[def.Text], declared.Name))
			}
		}
	}
}

func (l *lowerer) mentions(def *py.Node, name string) bool {
	const longest = 8 << 10
	return def.End-def.Start < longest && strings.Contains(l.File.Text[def.Start:def.End], name)
}

// hookOfWhole returns a function of one field for a method that gets all of them: as its argument, as its own members, or in cleaned_data.
func (l *lowerer) hookOfWhole(def *py.Node, method *ir.Node, name string) *ir.Node {
	at := span(def)
	return l.Func("", at, func(fn *ir.Func) {
		value, data, self := l.Temp(at), l.Temp(at), l.Temp(at)
		named := func(name string, value *ir.Node) *ir.Node { return ir.NewText(ir.Named, at, name, value) }
		outer := *method
		outer.Up++
		result := call(at, field(at, self, "(hook)"), data)
		switch {
		case def.Text == "clean_"+name:
		case len(def.List) == 1 && def.Text != "clean":
			result = ir.New(ir.Block, at, result, field(at, self, name))
		default:
			result = ir.New(ir.Block, at, result, field(at, data, name))
		}
		fn.Params = []ir.Param{{Span: at, Var: value}}
		fn.Body = ir.New(ir.Block, at,
			ir.New(ir.Assign, at, data, ir.New(ir.Object, at, ir.NewText(ir.Spread, at, "**", ir.New(ir.Unknown, at)), named(name, value))),
			ir.New(ir.Assign, at, self, ir.New(ir.Object, at, ir.NewText(ir.Spread, at, "**", data), named("cleaned_data", data), named("(hook)", &outer))),
			ir.New(ir.Return, at, result))
	})
}

// hooked returns a form's or a serializer's field as its own method, and then that of the whole, leave it.
func (l *lowerer) hooked(class *py.Node, members map[string]*ir.Node, name string, value *ir.Node) *ir.Node {
	var schema *ir.Node
	for _, def := range class.Y.List {
		switch method := members[def.Text]; {
		case !isDef(def) || method == nil:
		case def.Text == "validate_"+name:
			schema = validated(schema, method)
		case def.Text == "clean_"+name, (def.Text == "clean" || def.Text == "validate") && l.mentions(def, name):
			schema = validated(schema, l.hookOfWhole(def, method, name))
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
	case owner == l.self && (n.X.Text == "add_error" || n.X.Text == "fail"):
		return ir.New(ir.Throw, at)
	default:
		return nil
	}
}
