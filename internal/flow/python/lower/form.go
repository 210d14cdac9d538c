package lower

import (
	"slices"

	"github.com/pawl/pawl/internal/flow/ir"
	py "github.com/pawl/pawl/internal/parse/pysyntax"
)

// formMembers returns the members through which a form, a serializer or a schema gives the fields that nothing validates.
func (l *lowerer) formMembers(class *py.Node, members map[string]*ir.Node) []*ir.Node {
	switch at := span(class); {
	case hasBase(class, "FlaskForm"):
		return submittedFields(class, members)
	case hasBase(class, "Form"), hasBase(class, "Serializer"):
		data := l.formData(class, members)
		return []*ir.Node{ir.NewText(ir.Named, at, "cleaned_data", data), ir.NewText(ir.Named, at, "validated_data", data)}
	case hasBase(class, "Schema") && l.usesMarshmallow() && !slices.ContainsFunc(class.Y.List, isDef):
		return []*ir.Node{ir.NewText(ir.Named, at, "load", l.schemaLoad(class))}
	default:
		return nil
	}
}

func isDef(n *py.Node) bool { return n.Kind == py.Def }

// eachField calls visit with the name and the call of each field of a class that is of one of the kinds.
func eachField(class *py.Node, visit func(at ir.Span, name string, field *py.Node), kinds ...string) {
	for _, n := range class.Y.List {
		if n.Kind == py.Assign && n.X.Is(py.Call) && slices.Contains(kinds, lastName(n.X)) {
			visit(span(n), lastName(n.List[0]), n.X)
		}
	}
}

// formData returns what a Django form or a REST framework serializer accepts.
func (l *lowerer) formData(class *py.Node, members map[string]*ir.Node) *ir.Node {
	data, hooks := ir.New(ir.Object, span(class)), l.hooksOf(class, members)
	eachField(class, func(at ir.Span, name string, field *py.Node) {
		if argument(field, -1, "validators", "read_only") == nil {
			data.Args = append(data.Args, ir.NewText(ir.Named, at, name, hooks.hooked(name, readOf(at, requestText, name))))
		}
	}, "CharField")
	return data
}

// submittedFields returns the fields of a Flask-WTF form, which fills itself from the request.
func submittedFields(class *py.Node, members map[string]*ir.Node) (fields []*ir.Node) {
	eachField(class, func(at ir.Span, name string, field *py.Node) {
		if members["validate_"+name] != nil || members["validate"] != nil || argument(field, 2, "filters") != nil || !admitsAnyText(argument(field, 1, "validators")) {
			return
		}
		data := readOf(at, requestText, name)
		if lastName(field) == "FileField" {
			data = fromLibrary(at, "<web>.Upload")
		}
		fields = append(fields, ir.NewText(ir.Named, at, name, ir.New(ir.Object, at, ir.NewText(ir.Named, at, "data", data))))
	}, "StringField", "TextAreaField", "HiddenField", "FileField")
	return fields
}

// admitsAnyText reports whether a field's validators, if it has any, ask only for a value, a length or an extension.
func admitsAnyText(validators *py.Node) bool {
	if validators == nil {
		return true
	}
	all := elements(validators)
	if validators.Kind == py.List {
		all = validators.List
	}
	return !slices.ContainsFunc(all, func(n *py.Node) bool {
		return !slices.Contains([]string{"DataRequired", "InputRequired", "Optional", "Length", "FileRequired", "FileAllowed"}, lastName(n))
	})
}

// schemaLoad returns marshmallow's load, for a schema that has no hooks.
func (l *lowerer) schemaLoad(class *py.Node) *ir.Node {
	whole := span(class)
	return l.Later("load", whole, func(fn *ir.Func) {
		given, loaded := l.Temp(whole), ir.New(ir.Object, whole)
		eachField(class, func(at ir.Span, name string, declared *py.Node) {
			if argument(declared, -1, "dump_only") == nil && admitsAnyText(argument(declared, -1, "validate")) {
				loaded.Args = append(loaded.Args, ir.NewText(ir.Named, at, name, field(at, given, name)))
			}
		}, "Str", "String")
		fn.Receiver, fn.Params, fn.Body = l.Temp(whole), []ir.Param{{Name: "data", Span: whole, Var: given}}, ir.New(ir.Return, whole, loaded)
	})
}
