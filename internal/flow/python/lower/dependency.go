package lower

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	py "github.com/pawl/pawl/internal/parse/pysyntax"
)

// dependency returns the function in a parameter's Depends(function), whose result is its value.
func dependency(annotation, value *py.Node) *py.Node {
	candidates := []*py.Node{value}
	if annotation.Is(py.Index) && lastName(annotation) == "Annotated" {
		candidates = append(candidates, elements(annotation.Y)...)
	}
	for _, n := range candidates {
		if function := provider(n); function != nil {
			return function
		}
	}
	return nil
}

func provider(n *py.Node) *py.Node {
	if name := lastName(n); n.Is(py.Call) && (name == "Depends" || name == "Security") {
		return argument(n, 0, "dependency")
	}
	return nil
}

// provided lowers FastAPI's call of a dependency. One that the file defines gets its texts from the request, as a route does.
func (l *lowerer) provided(at ir.Span, function *py.Node) *ir.Node {
	var args []*ir.Node
	if def := l.definition(function); def.Kind == py.Def {
		named(def.List, func(param *py.Node, stars string) {
			if stars != "" || !isText(param.X) || dependency(param.X, param.Y) != nil {
				return
			}
			kind, inRoute := variable(l.routeVariables()[param.Text], param.Text)
			if !inRoute {
				kind = requestText
			}
			text := readOf(at, kind, param.Text)
			if schema := l.fieldType(param.X, param.Y); schema != nil {
				text = call(at, field(at, schema, "validate_python"), text)
			}
			args = append(args, ir.NewText(ir.Named, at, param.Text, text))
		})
	}
	return call(at, l.expr(function), args...)
}

// isText reports whether an annotation is str, which may be optional or annotated.
func isText(n *py.Node) bool {
	switch name := lastName(n); {
	case n.Is(py.Index) && (name == "Optional" || name == "Union" || name == "Annotated"):
		return slices.ContainsFunc(elements(n.Y), isText)
	case n.Is(py.Binary):
		return slices.ContainsFunc(n.List, isText)
	default:
		return name == "str"
	}
}

// routeVariablesIn returns, by name, the ways in which the routes of a file write each variable, one after another.
func routeVariablesIn(body *py.Node) map[string]string {
	const longest = 400
	all := map[string]string{}
	py.Walk(body, func(n *py.Node) bool {
		if text := textOf(n); strings.HasPrefix(text, "/") {
			for _, rest := range strings.Split(text, "{")[1:] {
				written, _, _ := strings.Cut(rest, "}")
				name, _, _ := strings.Cut(written, ":")
				if written = "{" + written + "}"; len(all[name]) < longest && !strings.Contains(all[name], written) {
					all[name] += written
				}
			}
		}
		return true
	})
	return all
}

// readOf returns the part of a request that has a name.
func readOf(at ir.Span, kind, name string) *ir.Node {
	return call(at, fromLibrary(at, kind), ir.NewText(ir.String, at, name))
}
