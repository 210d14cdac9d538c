package lower

import (
	"github.com/pawl/pawl/internal/flow/ir"
	js "github.com/pawl/pawl/internal/parse/jsparse"
)

func (l *lowerer) moduleStatement(n js.Node) *ir.Node {
	span, inner := at(n), n.Child(0)
	switch n.Kind() {
	case js.Import:
		for specifier := range n.From(1) {
			l.File.Bindings[specifier.Child(1).Source()] = imported(inner, specifier)
		}
	case js.Export:
		for specifier := range n.From(1) {
			l.export(inner, specifier)
		}
	case js.Exported:
		if l.AtTop() {
			eachName(inner, func(name js.Node) { l.File.Exports[name.Source()] = l.name(name) })
		}
		return l.statement(inner)
	default:
		if n.Has(js.Whole) {
			return assign(span, ir.New(ir.Exports, span), l.expression(inner))
		}
		if declarationIn(n) == inner {
			l.File.Exports["default"] = l.name(inner.Child(0))
			return l.statement(inner)
		}
		// No variable can have this name.
		variable := ir.NewText(ir.Global, span, "default")
		l.File.Exports["default"] = variable
		return assign(span, variable, l.named("default", inner))
	}
	return nil
}

// imported returns what a specifier takes from a module.
func imported(module, specifier js.Node) *ir.Node {
	span := at(specifier)
	whole := ir.NewText(ir.Import, span, module.Value())
	switch original := specifier.Child(0); original.Kind() {
	case js.Star:
		return whole
	case js.Default:
		return field(span, whole, "default")
	default:
		return field(span, whole, original.Value())
	}
}

func (l *lowerer) export(module, specifier js.Node) {
	switch name := specifier.Child(1); {
	case !l.AtTop():
	case !module.Exists():
		l.File.Exports[name.Value()] = l.name(specifier.Child(0))
	case name.Exists():
		l.File.Exports[name.Value()] = imported(module, specifier)
	default:
		l.File.Wildcards = append(l.File.Wildcards, module.Value())
	}
}

// moduleCall lowers require, import(), and the helpers with which compilers turn ES modules into CommonJS.
func (l *lowerer) moduleCall(call, callee js.Node) (*ir.Node, bool) {
	span, first := at(call), call.Child(1)
	switch lastName(callee) {
	case "require", "import", "__require", "_require", "nodeRequire", "getBuiltinModule":
		if module, ok := constant(first); ok {
			return ir.NewText(ir.Import, span, module), true
		}
	case "__importDefault", "__importStar", "__toESM", "__toCommonJS", "_interopRequireDefault", "_interopRequireWildcard",
		"_interopDefault", "_interopDefaultLegacy", "_interopNamespace", "_interopNamespaceDefault":
		return l.expression(first), true
	case "__exportStar":
		if module := l.expression(first); module != nil && module.Op == ir.Import {
			l.File.Wildcards = append(l.File.Wildcards, module.Text)
		}
		return nil, true
	case "defineProperty":
		name, isConstant := constant(call.Child(2))
		if value := describedValue(call.Child(3)); isConstant && value.Exists() && l.isGlobal(first, "exports") {
			return assign(span, l.member(span, first, name), l.expression(value)), true
		}
	}
	return nil, false
}

// describedValue returns x for the descriptors { value: x } and { get: function () { return x } }.
func describedValue(descriptor js.Node) js.Node {
	for property := range descriptor.Children() {
		value := property.Child(1)
		switch only := value.Child(3).Child(0); {
		case property.Kind() != js.Property:
		case keyOf(property) == "value":
			return value
		case keyOf(property) == "get" && only.Kind() == js.Return && isPlace(only.Child(0)):
			return only.Child(0)
		}
	}
	return js.Node{}
}

// namespace returns an object of what a TypeScript namespace exports.
func (l *lowerer) namespace(body js.Node) *ir.Node {
	l.Open()
	defer l.Close()
	l.hoistVars(body)
	steps, object := l.statements(body, 0), ir.New(ir.Object, at(body))
	for statement := range body.Children() {
		if statement.Kind() == js.Exported {
			eachName(statement, func(name js.Node) {
				object.Args = append(object.Args, ir.NewText(ir.Named, at(name), name.Source(), l.name(name)))
			})
		}
	}
	return ir.New(ir.Block, at(body), append(steps, object)...)
}
