package lower

import (
	"slices"
	"strconv"

	"github.com/pawl/pawl/internal/flow/ir"
	py "github.com/pawl/pawl/internal/parse/pysyntax"
)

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
