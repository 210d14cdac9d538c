package lower

import (
	"github.com/pawl/pawl/internal/flow/ir"
	py "github.com/pawl/pawl/internal/parse/pysyntax"
)

func (l *lowerer) match(n *py.Node) *ir.Node {
	at := span(n)
	// A case tells something about a variable only if it tests the variable itself.
	subject := l.expr(n.X)
	var before *ir.Node
	if n.X.Kind != py.Name && (n.X.Kind != py.Attribute || n.X.X.Kind != py.Name) {
		before = ir.New(ir.Assign, at, l.Temp(subject.Span), subject)
		subject = before.Args[0]
	}
	return ir.New(ir.Block, at, before, l.branches(n.List, func(clause *py.Node) *ir.Node {
		if clause.X.Is(py.Name) && clause.X.Text == "_" && clause.Z == nil {
			return nil
		}
		test := l.pattern(clause.X, subject)
		if clause.Z != nil {
			return ir.New(ir.And, span(clause), test, l.expr(clause.Z))
		}
		return test
	}))
}

// pattern returns the condition that a value matches, which also binds the pattern's names.
func (l *lowerer) pattern(n *py.Node, value *ir.Node) *ir.Node {
	at := span(n)
	// Whether a value has the right type or size is not known.
	parts := []*ir.Node{ir.New(ir.Unknown, at)}
	add := func(part *py.Node, value *ir.Node) { parts = append(parts, l.pattern(part, value)) }
	switch {
	case n.Kind == py.Name && n.Text != "None" && n.Text != "True" && n.Text != "False":
		return ir.New(ir.Block, at, l.assign(n, value), ir.New(ir.True, at))
	case n.Kind == py.As:
		return ir.New(ir.Block, at, l.assign(n.Y, value), l.pattern(n.X, value))
	case n.Kind == py.Binary && n.Text == "|":
		for _, choice := range n.List {
			add(choice, value)
		}
		return fold(ir.Or, parts[1:])
	case n.Kind == py.Tuple || n.Kind == py.List:
		unpack(n.List, value, add)
	case n.Kind == py.Dict || n.Kind == py.ClassPattern:
		for _, part := range n.List {
			switch part.Kind {
			case py.Pair:
				add(part.Y, ir.New(ir.Index, at, value, l.expr(part.X)))
			case py.Keyword:
				add(part.X, field(at, value, part.Text))
			case py.Star:
				add(part.X, value)
			default:
				add(part, value)
			}
		}
	default:
		return ir.New(ir.Equal, at, value, l.expr(n))
	}
	return fold(ir.And, parts)
}
