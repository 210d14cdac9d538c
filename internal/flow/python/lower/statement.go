package lower

import (
	"slices"
	"strconv"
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
		return l.discard(n)
	}
}

func (l *lowerer) discard(n *py.Node) *ir.Node {
	if l.mustRaise {
		return l.expr(n)
	}
	return ir.New(ir.Discard, span(n), l.expr(n))
}

func (l *lowerer) assignment(n *py.Node) *ir.Node {
	first := n.List[0]
	switch {
	case n.X == nil:
		return nil
	case first.Is(py.Name) && first.Text == "_" && len(n.List) == 1:
		return l.discard(n.X)
	case first.Is(py.Name) && l.AtTop() && l.File.Bindings[first.Text] != nil && n.X.Is(py.Name) && n.X.Text == "None":
		return nil // a fallback after ImportError
	}
	value := l.typed(l.valueOrType(n.X), n.Y)
	if value.Op == ir.Function {
		value.Func.Name = lastName(first)
	}
	for _, target := range slices.Backward(n.List) {
		value = l.assign(target, value)
	}
	return value
}

// assign stores a value in a target, and has that value.
func (l *lowerer) assign(target *py.Node, value *ir.Node) *ir.Node {
	at := ir.Span{Start: min(target.Start, value.Start), End: max(target.End, value.End)}
	switch {
	case target.Kind == py.Name:
		return ir.New(ir.Assign, at, l.Name(target.Text, span(target)), value)
	case target.Kind == py.Attribute:
		return ir.New(ir.Assign, at, field(span(target), l.expr(target.X), target.Text), value)
	case target.Kind == py.Index && target.Y.Kind == py.Slice:
		return ir.New(ir.Append, at, l.expr(target.X), ir.New(ir.Spread, at, value))
	case target.Kind == py.Index:
		return ir.New(ir.Assign, at, l.expr(target), value)
	case target.Kind == py.Tuple || target.Kind == py.List:
		whole := l.Temp(value.Span)
		block := ir.New(ir.Block, at, ir.New(ir.Assign, at, whole, value))
		unpack(target.List, whole, func(target *py.Node, part *ir.Node) { block.Args = append(block.Args, l.assign(target, part)) })
		block.Args = append(block.Args, whole)
		return block
	default:
		return value
	}
}

// unpack pairs each target with its part of a sequence.
func unpack(targets []*py.Node, whole *ir.Node, pair func(target *py.Node, part *ir.Node)) {
	afterStar := false
	for i, target := range targets {
		at, position := span(target), i
		if afterStar {
			position = i - len(targets)
		}
		index := ir.NewText(ir.Number, at, strconv.Itoa(position))
		if target.Kind == py.Star {
			pair(target.X, ir.New(ir.Slice, at, whole, index, nil))
			afterStar = true
		} else {
			pair(target, ir.New(ir.Index, at, whole, index))
		}
	}
}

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
			block.Args = append(block.Args, l.assign(item.Y, l.expr(manager)))
		} else {
			block.Args = append(block.Args, l.expr(manager))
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
