// Package lower turns Python source into the flow engine's instructions.
// It imports the parser, package ir, and the names that the library tables define for it.
package lower

import (
	"fmt"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/flow/ir"
	py "github.com/pawl/pawl/internal/parse/pysyntax"
)

type lowerer struct {
	*ir.Builder
	context
	groups          func() map[string]string
	definitions     func() map[string]*py.Node
	routeVariables  func() map[string]string
	pathVariables   func() []string
	usesMarshmallow func() bool
}

// context is what the code around a statement or an expression means for it.
type context struct {
	// class is the class whose method or body this is.
	class *py.Node
	// members holds the names that a class's body has assigned so far, while that body is lowered.
	members map[string]*ir.Node
	// self is the name of the method's first parameter.
	self string
	// result is the function's declared type of result.
	result *py.Node
	// entered receives what a context manager yields.
	entered *ir.Node
	// broke is set by a break, in a loop that has an else.
	broke *ir.Node
	// mustRaise is set where a test expects an exception, and so has no use for a result.
	mustRaise bool
}

// File lowers a whole file. A line with a syntax error is read as far as it can be, and counts as skipped if it matters.
func File(path, text string, matters func(line string) bool) *ir.File {
	parsed := py.Parse(text)
	l := &lowerer{Builder: ir.NewBuilder(path, text), groups: sync.OnceValue(func() map[string]string { return namedGroups(text) })}
	l.definitions = sync.OnceValue(func() map[string]*py.Node { return definitionsIn(parsed.Body) })
	l.routeVariables = sync.OnceValue(func() map[string]string { return routeVariablesIn(parsed.Body) })
	l.pathVariables = sync.OnceValue(func() []string { return pathVariablesIn(text) })
	l.usesMarshmallow = sync.OnceValue(func() bool { return strings.Contains(text, "marshmallow") })
	for _, err := range parsed.Errors {
		if !err.TooDeep && !matters(text[err.LineStart:err.LineEnd]) {
			continue
		}
		l.File.Skipped = append(l.File.Skipped, ir.At(err.LineStart, err.LineEnd))
		if err.TooDeep {
			l.File.SkipCause = fmt.Sprintf("it has more than %d levels of expressions or %d of blocks, which is the limit", py.MaxDepth, py.MaxDepth/2)
		}
	}
	l.File.Top.Body = l.block(parsed.Body)
	return l.File
}

// within returns a lowerer for a nested piece of code.
func (l *lowerer) within(change func(*context)) *lowerer {
	inner := *l
	change(&inner.context)
	return &inner
}

func span(n *py.Node) ir.Span { return ir.Span{Start: n.Start, End: n.End} }

func field(at ir.Span, object *ir.Node, name string) *ir.Node {
	return ir.NewText(ir.Field, at, name, object)
}

func call(at ir.Span, callee *ir.Node, args ...*ir.Node) *ir.Node {
	return ir.New(ir.Call, at, append([]*ir.Node{callee}, args...)...)
}

func not(condition *ir.Node) *ir.Node { return ir.New(ir.Not, condition.Span, condition) }

// fromLibrary returns the value that has a name in the library tables.
func fromLibrary(at ir.Span, name string) *ir.Node { return ir.NewText(ir.Import, at, name) }

// lastName returns b for b, a.b, a.b(c) and a.b[c], and otherwise "".
func lastName(n *py.Node) string {
	if n.Is(py.Call) || n.Is(py.Index) {
		n = n.X
	}
	if n.Is(py.Name) || n.Is(py.Attribute) {
		return n.Text
	}
	return ""
}

// argument returns a call's argument at a position or under one of the keywords. The position may be -1.
func argument(call *py.Node, position int, keywords ...string) *py.Node {
	for i, arg := range call.List {
		if arg.Kind != py.Keyword && i == position {
			return arg
		}
		for _, keyword := range keywords {
			if arg.Kind == py.Keyword && arg.Text == keyword {
				return arg.X
			}
		}
	}
	return nil
}

// elements returns what a tuple holds, and takes anything else for a tuple of one.
func elements(n *py.Node) []*py.Node {
	switch {
	case n == nil:
		return nil
	case n.Kind == py.Tuple:
		return n.List
	default:
		return []*py.Node{n}
	}
}

// fold joins operands by an associative operation, in a balanced tree if they are many.
func fold(op ir.Op, operands []*ir.Node) *ir.Node {
	const longestChain = 64
	last := len(operands) - 1
	if last == 0 {
		return operands[0]
	}
	cut := last
	if last > longestChain {
		cut = last / 2
	}
	return ir.New(op, ir.Span{Start: operands[0].Start, End: operands[last].End}, fold(op, operands[:cut]), fold(op, operands[cut:]))
}
