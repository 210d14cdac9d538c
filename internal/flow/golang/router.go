package golang

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/golang/library"
	"github.com/pawl/pawl/internal/flow/ir"
)

// noParent matches texts without "..".
const noParent = `^([^.]|\.[^.])*$`

// routeVariables lowers a call of gorilla/mux's Vars. That router redirects a request whose decoded path has a ".."
// element, which works as a schema on the variables. It proves nothing, since a variable may be part of an element
// or hold a backslash. net/http's ServeMux is no such router: it cleans only the escaped path, and lets %2e%2e through.
func (l *lowerer) routeVariables(call *ir.Node) *ir.Node {
	at, variables := call.Span, l.Temp(call.Span)
	module := strings.Join(append([]string{library.CleaningRouter}, l.keys()...), " ")
	router := func(name string, args ...*ir.Node) *ir.Node {
		return ir.New(ir.Call, at, append([]*ir.Node{member(at, module, name)}, args...)...)
	}
	schema := router("matching", router("text"), ir.NewText(ir.Regexp, at, noParent))
	return ir.New(ir.Block, at, ir.New(ir.Assign, at, variables, call),
		ir.New(ir.Discard, at, ir.New(ir.Call, at, builtin(at, "validate"), schema, variables)), variables)
}

// keys returns the literal keys that the declaration at hand reads from maps.
func (l *lowerer) keys() (all []string) {
	const most = 32
	for _, rest := range strings.SplitN(l.File.Text[l.declared.Start:l.declared.End], `["`, most)[1:] {
		all = append(all, rest[:wordEnd(rest, 0)])
	}
	return all
}

// isWildcard reports whether the file has a route that gives the rest of the path under a name, as gin's "/files/*name" does.
func (l *lowerer) isWildcard(name *ir.Node) bool {
	if l.wildcards == nil {
		l.wildcards = map[string]bool{}
		for _, rest := range strings.Split(l.File.Text, "/*")[1:] {
			if end := wordEnd(rest, 0); strings.HasPrefix(rest[end:], `"`) {
				l.wildcards[rest[:end]] = true
			}
		}
	}
	return name != nil && name.Op == ir.String && l.wildcards[name.Text]
}

// routing is what a tree does to gorilla/mux's variables.
type routing struct {
	// isRaw is set if it turns the cleaning off, or sets variables itself.
	isRaw bool
	// queries are the arguments of its calls of Queries, whose variables are not cleaned.
	queries string
}

// router resolves library.CleaningRouter. It is an unknown library if one of the variables may not have been cleaned.
func (w *workspace) router(variables []string) flow.Module {
	if w.routing == nil {
		w.routing = &routing{}
		for _, name := range w.tree.Paths() {
			if strings.HasSuffix(name, ".go") && !isTest(name) && !inFolder(name, "vendor") {
				text, _ := w.tree.Read(name)
				w.routing.note(text)
			}
		}
	}
	if w.routing.isRaw || slices.ContainsFunc(variables, func(name string) bool {
		return strings.Contains(w.routing.queries, "{"+name+"}") || strings.Contains(w.routing.queries, "{"+name+":.")
	}) {
		return flow.Module{Library: "(other router)"}
	}
	return flow.Module{Library: library.CleaningRouter}
}

func (r *routing) note(text string) {
	r.isRaw = r.isRaw || strings.Count(text, "SkipClean(") > strings.Count(text, "SkipClean(false)") || strings.Contains(text, ".SetURLVars(")
	for _, rest := range strings.Split(text, "Queries(")[1:] {
		arguments, _, _ := strings.Cut(rest, ")")
		r.queries += arguments
	}
}
