package lower

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	py "github.com/pawl/pawl/internal/parse/pysyntax"
)

func (l *lowerer) block(n *py.Node) *ir.Node {
	if n == nil {
		return nil
	}
	block := &ir.Node{Op: ir.Block, Span: span(n), Args: make([]*ir.Node, 0, len(n.List))}
	for _, statement := range n.List {
		if lowered := l.statement(statement); lowered != nil {
			block.Args = append(block.Args, lowered)
		}
	}
	return block
}

func (l *lowerer) statement(n *py.Node) *ir.Node {
	at := span(n)
	switch n.Kind {
	case py.Pass, py.Global, py.Nonlocal, py.Delete, py.String:
		return nil
	case py.Import, py.ImportFrom:
		return l.imports(n)
	case py.Assign:
		return l.assignment(n)
	case py.AugAssign:
		return l.assign(n.X, l.operation(at, n.Text, []*py.Node{n.X, n.Y}))
	case py.Return:
		if n.X == nil {
			return ir.New(ir.Return, at, ir.New(ir.Nil, at))
		}
		return ir.New(ir.Return, at, l.typed(l.expr(n.X), l.result))
	case py.Raise:
		if isMessage(n.X) {
			return ir.New(ir.Throw, at)
		}
		return ir.New(ir.Throw, at, l.expr(n.X))
	case py.Assert:
		return call(at, fromLibrary(at, "<python>.assert"), l.expr(n.X))
	case py.Break:
		if l.broke != nil {
			return ir.New(ir.Block, at, ir.New(ir.Assign, at, l.broke, ir.New(ir.True, at)), ir.New(ir.Break, at))
		}
		return ir.New(ir.Break, at)
	case py.Continue:
		return ir.New(ir.Continue, at)
	case py.If:
		return l.branches(n.List, func(clause *py.Node) *ir.Node { return l.expr(clause.X) })
	case py.While:
		return l.loop(n, nil, ir.New(ir.If, at, not(l.expr(n.X)), ir.New(ir.Break, at)))
	case py.For:
		before, next := l.iterate(n.X, l.expr(n.X.Y))
		if step := replacement(n); step != nil {
			return ir.New(ir.Block, at, before, next, l.statement(step))
		}
		return l.loop(n, before, next)
	case py.Try:
		return l.try(n)
	case py.With:
		return l.with(n)
	case py.Match:
		return l.match(n)
	case py.Def:
		return ir.New(ir.Assign, at, l.Name(n.Text, at), l.function(n, false))
	case py.Class:
		return ir.New(ir.Assign, at, l.Name(n.Text, at), l.decorated(n, l.classOf(n)))
	default:
		if isMessage(n) && isLogging(n.X) {
			return nil
		}
		return l.discard(n)
	}
}

// isMessage accepts a call whose arguments do nothing. Messages are much of any program, and need not be put together.
func isMessage(n *py.Node) bool {
	if !n.Is(py.Call) {
		return false
	}
	acts := false
	for _, arg := range n.List {
		py.Walk(arg, func(part *py.Node) bool {
			name := lastName(part)
			acts = acts || part.Kind == py.Walrus || part.Kind == py.Yield || part.Kind == py.Call && name != "str" && name != "len"
			return !acts
		})
	}
	return !acts
}

func isLogging(callee *py.Node) bool {
	return callee.Is(py.Attribute) && slices.Contains([]string{"log", "logger", "logging", "_logger"}, strings.ToLower(lastName(callee.X))) &&
		slices.Contains([]string{"trace", "debug", "info", "warning", "error", "exception"}, callee.Text)
}

func (l *lowerer) discard(n *py.Node) *ir.Node {
	if l.mustRaise {
		return l.expr(n)
	}
	return ir.New(ir.Discard, span(n), l.expr(n))
}
