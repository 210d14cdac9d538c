package lower

import (
	"maps"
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

// provided lowers FastAPI's call of a dependency. A parameter that the route has too is the same part of the request.
func (l *lowerer) provided(at ir.Span, function *py.Node, given *ir.Node, shared []ir.Param) *ir.Node {
	const most = 32
	args := []*ir.Node{l.expr(function), given}
	variables := l.routeVariables()
	for _, name := range slices.Sorted(maps.Keys(variables))[:min(len(variables), most)] {
		if kind, inRoute := variable(variables[name], name); inRoute {
			args = append(args, ir.NewText(ir.Named, at, name, readOf(at, kind, name)))
		}
	}
	for _, param := range shared[:min(len(shared), most)] {
		if !param.IsInjected {
			args = append(args, ir.NewText(ir.Named, at, param.Name, param.Var))
		}
	}
	return call(at, fromLibrary(at, "<web>.inject"), args...)
}

// routeDependencies lowers the dependencies that a function's only route lists, which run for their checks.
func (l *lowerer) routeDependencies(def *py.Node, shared []ir.Param) (calls []*ir.Node) {
	routes := slices.DeleteFunc(slices.Clone(elements(def.Z)), func(decorator *py.Node) bool {
		return !decorator.Is(py.Call) || !isVerb(lastName(decorator)) && lastName(decorator) != "api_route"
	})
	if len(routes) != 1 || !argument(routes[0], -1, "dependencies").Is(py.List) {
		return nil
	}
	for _, listed := range argument(routes[0], -1, "dependencies").List {
		if function := provider(listed); function != nil {
			calls = append(calls, l.provided(span(listed), function, ir.New(ir.Nil, span(listed)), shared))
		}
	}
	return calls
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
