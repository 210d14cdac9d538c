package golang

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/golang/library"
	"github.com/pawl/pawl/internal/flow/ir"
)

// routeVariables lowers a call of gorilla/mux's Vars. That router redirects a request whose decoded path has a ".."
// element, which works as a schema on the variables. It proves nothing, since a variable may be part of an element
// or hold a backslash. net/http's ServeMux is no such router: it cleans only the escaped path, and lets %2e%2e through.
func (l *lowerer) routeVariables(call *ir.Node) *ir.Node {
	const noParent = `^([^.]|\.[^.])*$`
	at, variables := call.Span, l.Temp(call.Span)
	router := func(name string, args ...*ir.Node) *ir.Node {
		return ir.New(ir.Call, at, append([]*ir.Node{member(at, library.CleaningRouter, name)}, args...)...)
	}
	schema := router("matching", router("text"), ir.NewText(ir.Regexp, at, noParent))
	return ir.New(ir.Block, at, ir.New(ir.Assign, at, variables, call),
		ir.New(ir.Discard, at, ir.New(ir.Call, at, builtin(at, "validate"), schema, variables)), variables)
}

// router resolves library.CleaningRouter. It is an unknown library if the tree turns the cleaning off, or sets variables itself.
func (w *workspace) router() flow.Module {
	bypassesCleaning := func(name string) bool {
		if !strings.HasSuffix(name, ".go") || isTest(name) || inFolder(name, "vendor") {
			return false
		}
		text, _ := w.tree.Read(name)
		return strings.Count(text, "SkipClean(") > strings.Count(text, "SkipClean(false)") || strings.Contains(text, ".SetURLVars(")
	}
	if w.routerName == "" {
		w.routerName = library.CleaningRouter
		if slices.ContainsFunc(w.tree.Paths(), bypassesCleaning) {
			w.routerName = "(other router)"
		}
	}
	return flow.Module{Library: w.routerName}
}
