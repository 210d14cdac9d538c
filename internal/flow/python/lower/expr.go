package lower

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	py "github.com/pawl/pawl/internal/parse/pysyntax"
)

// expr returns nil only for nil.
func (l *lowerer) expr(n *py.Node) *ir.Node {
	if n == nil {
		return nil
	}
	at := span(n)
	switch n.Kind {
	case py.Name:
		return l.name(n)
	case py.Number:
		return ir.NewText(ir.Number, at, n.Text)
	case py.String:
		return ir.NewText(ir.String, at, n.Text)
	case py.Format:
		return ir.New(ir.Concat, at, l.exprs(n.List)...)
	case py.Field:
		if n.Text != "" && strings.ContainsAny(n.Text[len(n.Text)-1:], "bdeEfFgGnoxX%") {
			return ir.New(ir.Scalar, at, l.expr(n.X))
		}
		return l.expr(n.X)
	case py.Attribute:
		return l.attribute(n)
	case py.Index:
		if n.Y.Kind == py.Slice {
			return ir.New(ir.Slice, at, l.expr(n.X), l.expr(n.Y.X), l.expr(n.Y.Y))
		}
		return ir.New(ir.Index, at, l.expr(n.X), l.expr(n.Y))
	case py.Call:
		return l.call(n)
	case py.Keyword:
		return ir.NewText(ir.Named, at, n.Text, l.expr(n.X))
	case py.Star:
		if n.Text == "**" {
			return ir.NewText(ir.Spread, at, n.Text, l.expr(n.X))
		}
		return ir.New(ir.Spread, at, l.expr(n.X))
	case py.Tuple, py.List, py.Set:
		return ir.New(ir.List, at, l.exprs(n.List)...)
	case py.Dict:
		return ir.New(ir.Object, at, l.exprs(n.List)...)
	case py.Pair:
		if n.X.Kind == py.String {
			return ir.NewText(ir.Named, at, n.X.Text, l.expr(n.Y))
		}
		return ir.New(ir.Named, at, l.expr(n.Y), l.expr(n.X))
	case py.Comprehension:
		return l.comprehension(n)
	case py.Unary:
		return l.unary(n)
	case py.Binary:
		return l.operation(at, n.Text, n.List)
	case py.Conditional:
		return ir.New(ir.If, at, l.expr(n.X), l.expr(n.Y), l.expr(n.Z))
	case py.Walrus:
		return l.assign(n.X, l.expr(n.Y))
	case py.Lambda:
		return l.lambda(n)
	case py.Await:
		return l.expr(n.X)
	case py.Yield:
		return l.yield(n)
	default:
		return ir.New(ir.Unknown, at, append(l.exprs(n.List), l.expr(n.X), l.expr(n.Y))...)
	}
}

func (l *lowerer) exprs(nodes []*py.Node) []*ir.Node {
	lowered := make([]*ir.Node, 0, len(nodes))
	for _, n := range nodes {
		lowered = append(lowered, l.expr(n))
	}
	return lowered
}

func (l *lowerer) attribute(n *py.Node) *ir.Node {
	at := span(n)
	value := field(at, l.expr(n.X), n.Text)
	if n.Text == "request" && n.X.Is(py.Name) && n.X.Text == l.self {
		return ir.New(ir.Typed, at, value, fromLibrary(at, anyRequest))
	}
	if n.Text == "kwargs" && n.X.Is(py.Name) && n.X.Text == l.self && l.class != nil && hasBase(l.class, "View") {
		return l.viewVariables(at, value)
	}
	return value
}

func (l *lowerer) unary(n *py.Node) *ir.Node {
	at := span(n)
	switch {
	case n.Text == "not":
		return ir.New(ir.Not, at, l.expr(n.X))
	case n.Text == "-" && n.X.Kind == py.Number:
		return ir.NewText(ir.Number, at, "-"+n.X.Text)
	case n.Text == "`":
		return ir.New(ir.Unknown, at, l.expr(n.X))
	default:
		return ir.New(ir.Scalar, at, l.expr(n.X))
	}
}

func isOrdering(operator string) bool {
	return operator == "<" || operator == "<=" || operator == ">" || operator == ">="
}

func (l *lowerer) operation(at ir.Span, operator string, operands []*py.Node) *ir.Node {
	if holder := operands[1]; strings.HasSuffix(operator, "in") && holder.Is(py.Attribute) && holder.Text == "parents" {
		within := call(at, field(span(holder), l.expr(holder.X), "is_relative_to"), l.expr(operands[0]))
		return negatedIf(operator != "in", within)
	}
	if left := operands[0]; isOrdering(operator) && left.Kind == py.Binary && isOrdering(left.Text) && left.List[1].Kind == py.Name {
		// In a < b < c, it is b that is compared with c.
		return ir.New(ir.And, at, l.expr(left), l.operation(at, operator, []*py.Node{left.List[1], operands[1]}))
	}
	if len(operands) == 2 && operator == "&" && slices.ContainsFunc(operands, isSetOfValue) {
		return l.overlap(at, operands[0], operands[1])
	}
	if len(operands) == 2 && operator == "-" && isSetOfValue(operands[0]) {
		return l.difference(at, operands[0], operands[1])
	}
	if operator == "<=" && operands[0].Kind == py.Call && lastName(operands[0]) == "set" {
		return ir.New(ir.In, at, l.testedSet(operands[0]), l.expr(operands[1])) // a subset
	}
	args := l.exprs(operands)
	whole := func(n *ir.Node) *ir.Node {
		n.Span = at
		return n
	}
	switch operator {
	case "+":
		return whole(fold(ir.Add, args))
	case "and":
		return whole(fold(ir.And, args))
	case "or":
		return whole(fold(ir.Or, args))
	case "==", "is", "!=", "is not":
		return negatedIf(operator == "!=" || operator == "is not", ir.New(ir.Equal, at, args...))
	case "in", "not in":
		return negatedIf(operator != "in", ir.New(ir.In, at, args...))
	case "<", ">=":
		return negatedIf(operator != "<", ir.New(ir.Less, at, args...))
	case ">", "<=":
		return negatedIf(operator != ">", ir.New(ir.Less, at, args[1], args[0]))
	case "/", "%":
		if args[0].Op == ir.Number || args[1].Op == ir.Number && args[0].Op != ir.String {
			return ir.New(ir.Scalar, at, args...)
		}
		return call(at, field(args[0].Span, args[0], operator), args[1:]...)
	case "*", "|":
		return ir.New(ir.Unknown, at, args...)
	default:
		return ir.New(ir.Scalar, at, args...)
	}
}

func negatedIf(negate bool, condition *ir.Node) *ir.Node {
	if negate {
		return not(condition)
	}
	return condition
}

func (l *lowerer) yield(n *py.Node) *ir.Node {
	at, value := span(n), l.expr(n.X)
	switch {
	case n.Text == "from":
		return ir.New(ir.Yield, at, ir.New(ir.Element, at, value))
	case l.entered != nil:
		return ir.New(ir.Assign, at, l.entered, value)
	default:
		return ir.New(ir.Yield, at, value)
	}
}

func (l *lowerer) comprehension(n *py.Node) *ir.Node {
	at := span(n)
	result := l.Temp(at)
	start := ir.New(ir.Assign, at, result, ir.New(ir.List, at))
	if n.X.Kind == py.Pair {
		start.Args[1].Op = ir.Object
	}
	// Only the first iterable is outside the comprehension's scope.
	block := ir.New(ir.Block, at, start)
	first := l.expr(n.List[0].Y)
	l.Open()
	inner := block
	for i, clause := range n.List {
		body := ir.New(ir.Block, at)
		if clause.Kind != py.Iteration {
			inner.Args, inner = append(inner.Args, ir.New(ir.If, at, l.expr(clause), body)), body
			continue
		}
		iterable := first
		if i > 0 {
			iterable = l.expr(clause.Y)
		}
		targetNames(clause.X, func(name *py.Node) { l.Declare(name.Text, span(name)) })
		before, next := l.iterate(clause, iterable)
		inner.Args, inner = append(inner.Args, before, ir.New(ir.Loop, at, next, body)), body
	}
	if n.X.Kind == py.Pair {
		inner.Args = append(inner.Args, ir.New(ir.Assign, at, ir.New(ir.Index, at, result, l.expr(n.X.X)), l.expr(n.X.Y)))
	} else {
		inner.Args = append(inner.Args, ir.New(ir.Append, at, result, l.expr(n.X)))
	}
	l.Close()
	block.Args = append(block.Args, result)
	return block
}
