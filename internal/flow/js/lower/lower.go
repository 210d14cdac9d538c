// Package lower turns JavaScript and TypeScript into the flow engine's instructions.
// It imports the parser and the instruction set, and knows no library but by its name.
package lower

import (
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	js "github.com/pawl/pawl/internal/parse/jsparse"
)

type lowerer struct {
	*ir.Builder
	// hasArguments is set if any function of the file may read "arguments".
	hasArguments, readsArguments bool
	// answersToolCalls is set for a file that speaks MCP by itself, where a member named "arguments" is a tool's.
	answersToolCalls bool
	// awaitsByYield is set inside what a compiler made of an async function.
	awaitsByYield bool
	// values holds the names that the top of the file declares, but for its types.
	values map[string]bool
	// routed holds the parameters' types of the functions that a framework calls because of their name and place.
	routed map[js.Node][]string
	// actions are the functions that a file of server actions exports.
	actions map[js.Node]bool
	// chains are the calls of methods that the top of the file gives names to. A procedure may be built on one.
	chains map[string]js.Node
}

// File lowers the scripts of one file, which share their top-level names.
func File(path, text string, scripts []*js.Tree) *ir.File {
	l := &lowerer{
		Builder: ir.NewBuilder(path, text), hasArguments: strings.Contains(text, "arguments"),
		answersToolCalls: answersToolCalls(text),
		values:           map[string]bool{}, routed: map[js.Node][]string{}, actions: map[js.Node]bool{},
		chains: map[string]js.Node{},
	}
	body := ir.New(ir.Block, l.File.Top.Span)
	for _, script := range scripts {
		l.findRoutes(script.Root())
		l.findActions(script.Root())
		l.findChains(script.Root())
		body.Args = append(body.Args, l.statements(script.Root(), 0)...)
	}
	body.Args = append(body.Args, l.toolModule()...)
	l.File.Top.Body = body
	return l.File
}

func at(n js.Node) ir.Span { return ir.At(n.Start(), n.End()) }

func field(span ir.Span, object *ir.Node, names ...string) *ir.Node {
	for _, name := range names {
		object = ir.NewText(ir.Field, span, name, object)
	}
	return object
}

func assign(span ir.Span, target, value *ir.Node) *ir.Node {
	return ir.New(ir.Assign, span, target, value)
}

func not(test *ir.Node, span ir.Span) *ir.Node { return ir.New(ir.Not, span, test) }

// library returns a name of the tables, such as "express.Request".
func library(span ir.Span, name string) *ir.Node {
	parts := strings.Split(name, ".")
	return field(span, ir.NewText(ir.Import, span, parts[0]), parts[1:]...)
}

// isGlobal reports whether n is that name, and no function has a variable of it.
func (l *lowerer) isGlobal(n js.Node, name string) bool {
	return n.Kind() == js.Name && n.Source() == name && l.Name(name, at(n)).Op == ir.Global
}

// lastName returns "c" for a.b.c and for c.
func lastName(n js.Node) string {
	if n.Kind() == js.Member {
		n = n.Child(1)
	}
	if n.Kind() != js.Name {
		return ""
	}
	return n.Source()
}

// constant returns the text of a string, or of a template with no substitution.
func constant(n js.Node) (string, bool) {
	if n.Kind() == js.Template && n.Len() == 1 {
		return n.Child(0).Value(), true
	}
	if n.Kind() != js.String {
		return "", false
	}
	return n.Value(), true
}

// keyOf returns the name of a property, or "" if that is computed.
func keyOf(property js.Node) string {
	if !property.Has(js.Computed) {
		return property.Child(0).Value()
	}
	text, _ := constant(property.Child(0))
	return text
}

// bare returns an expression without its casts.
func bare(n js.Node) js.Node {
	for n.Kind() == js.Cast {
		n = n.Child(0)
	}
	return n
}

// balanced joins operands by an associative operation, in a tree of the least height.
func balanced(op ir.Op, span ir.Span, operands []*ir.Node) *ir.Node {
	if len(operands) == 1 {
		return operands[0]
	}
	half := (len(operands) + 1) / 2
	return ir.New(op, span, balanced(op, span, operands[:half]), balanced(op, span, operands[half:]))
}
