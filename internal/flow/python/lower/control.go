package lower

import (
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	py "github.com/pawl/pawl/internal/parse/pysyntax"
)

// branches lowers clauses of which the first whose condition holds is run.
func (l *lowerer) branches(clauses []*py.Node, condition func(clause *py.Node) *ir.Node) *ir.Node {
	// A long chain would be too deep to follow, so it is cut into alternatives.
	const longestChain = 256
	if len(clauses) > longestChain {
		half := len(clauses) / 2
		return ir.New(ir.If, span(clauses[0]), nil, l.branches(clauses[:half], condition), l.branches(clauses[half:], condition))
	}
	if len(clauses) == 0 {
		return nil
	}
	first := clauses[0]
	test := condition(first)
	if test == nil {
		return l.block(first.Y)
	}
	return ir.New(ir.If, span(first), test, l.block(first.Y), l.branches(clauses[1:], condition))
}

// iterate returns what runs before a loop over a value, and what starts each round.
func (l *lowerer) iterate(iteration *py.Node, iterable *ir.Node) (before, next *ir.Node) {
	at, all := span(iteration), l.Temp(iterable.Span)
	return ir.New(ir.Assign, at, all, iterable), l.assign(iteration.X, ir.New(ir.Element, iterable.Span, all))
}

// replacement returns the statement of a loop that only does "text = text.replace(each, ...)". Run once on
// any element, it replaces them all, whereas a loop might not run at all.
func replacement(loop *py.Node) *py.Node {
	body := loop.Y.List
	if len(body) == 1 && body[0].Kind == py.If && len(body[0].List) == 1 && body[0].List[0].X.Text == "in" {
		body = body[0].List[0].Y.List
	}
	if len(body) != 1 || loop.Z != nil || body[0].Kind != py.Assign || !body[0].X.Is(py.Call) {
		return nil
	}
	if callee := body[0].X.X; !callee.Is(py.Attribute) || callee.Text != "replace" || lastName(callee.X) != lastName(body[0].List[0]) {
		return nil
	}
	return body[0]
}

func (l *lowerer) loop(n *py.Node, before, next *ir.Node) *ir.Node {
	at := span(n)
	var broke *ir.Node
	if n.Z != nil {
		broke = l.Temp(at)
	}
	loop := ir.New(ir.Loop, at, next, l.within(func(c *context) { c.broke = broke }).block(n.Y))
	if broke == nil {
		return ir.New(ir.Block, at, before, loop)
	}
	return ir.New(ir.Block, at, before, ir.New(ir.Assign, at, broke, ir.New(ir.False, at)), loop, ir.New(ir.If, at, not(broke), l.block(n.Z)))
}

func (l *lowerer) try(n *py.Node) *ir.Node {
	at := span(n)
	body := ir.New(ir.Block, at, l.block(n.X), l.block(n.Y))
	handlers := l.branches(n.List, func(clause *py.Node) *ir.Node {
		if clause == n.List[len(n.List)-1] {
			return nil
		}
		return ir.New(ir.Unknown, span(clause))
	})
	return ir.New(ir.Try, at, body, handlers, l.block(n.Z))
}

func (l *lowerer) with(n *py.Node) *ir.Node {
	at := span(n)
	block, catches, mustRaise := ir.New(ir.Block, at), false, false
	for _, item := range n.List {
		manager := item
		if item.Kind == py.As {
			manager = item.X
			block.Args = append(block.Args, l.assign(item.Y, l.enter(manager)))
		} else {
			block.Args = append(block.Args, l.enter(manager))
		}
		name := lastName(manager)
		mustRaise = mustRaise || name == "raises" || strings.HasPrefix(name, "assertRaises")
		catches = catches || mustRaise || name == "suppress"
	}
	body := l.within(func(c *context) { c.mustRaise = mustRaise }).block(n.Y)
	if catches {
		body = ir.New(ir.Try, at, body, ir.New(ir.Block, at))
	}
	block.Args = append(block.Args, body)
	return block
}

// enter lowers a context manager to what it gives the body. Only a class of the project has code of its own for that.
func (l *lowerer) enter(manager *py.Node) *ir.Node {
	at, name := span(manager), lastName(manager)
	if manager.Is(py.Call) && name == strings.ToLower(name) {
		return l.expr(manager)
	}
	return call(at, fromLibrary(at, "<python>.enter"), l.expr(manager))
}
