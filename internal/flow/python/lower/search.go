package lower

import (
	"github.com/pawl/pawl/internal/flow/ir"
	py "github.com/pawl/pawl/internal/parse/pysyntax"
)

// isSearch recognises next((x for x in all if test), default).
func (l *lowerer) isSearch(n *py.Node) bool {
	matches := argument(n, 0)
	return l.isBuiltin(n.X, "next") && len(n.List) == 2 && matches.Is(py.Comprehension) && len(matches.List) == 2 && matches.List[1].Kind != py.Iteration
}

// search lowers it to a function that returns from a loop, so that a match shows what the test does.
func (l *lowerer) search(n *py.Node) *ir.Node {
	at, matches := span(n), n.List[0]
	inner := l.within(func(c *context) { *c = context{class: c.class, self: c.self} })
	return call(at, l.Func("", at, func(fn *ir.Func) {
		iteration, fallback := matches.List[0], inner.expr(n.List[1])
		all := inner.expr(iteration.Y)
		targetNames(iteration.X, func(name *py.Node) { l.Declare(name.Text, span(name)) })
		before, next := inner.iterate(iteration, all)
		found := ir.New(ir.If, at, inner.expr(matches.List[1]), ir.New(ir.Return, at, inner.expr(matches.X)))
		fn.Body = ir.New(ir.Block, at, before, ir.New(ir.Loop, at, next, found), ir.New(ir.Return, at, fallback))
	}))
}

// textMethod lowers a method that is passed by name, as str.isalnum is, to a function that calls it.
func (l *lowerer) textMethod(n *py.Node) *ir.Node {
	at := span(n)
	return l.Func("", at, func(fn *ir.Func) {
		text := l.Temp(at)
		fn.Params, fn.Body = []ir.Param{{Span: at, Var: text}}, ir.New(ir.Return, at, call(at, field(at, text, n.Text)))
	})
}
