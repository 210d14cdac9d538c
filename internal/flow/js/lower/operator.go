package lower

import (
	"github.com/pawl/pawl/internal/flow/ir"
	js "github.com/pawl/pawl/internal/parse/jsparse"
)

func (l *lowerer) unary(n js.Node) *ir.Node {
	span, operand := at(n), l.expression(n.Child(0))
	switch op := n.Operator(); {
	case op == js.Not:
		return not(operand, span)
	case op == js.Await, op == js.Yield && l.awaitsByYield:
		return operand
	case op == js.Yield:
		// Generators that stand in for async functions get back what they yield.
		value := l.Temp(span)
		return ir.New(ir.Block, span, ir.New(ir.Yield, span, assign(span, value, operand)), value)
	case op == js.Void:
		return ir.New(ir.Block, span, ir.New(ir.Discard, span, operand), ir.New(ir.Nil, span))
	case op == js.Minus && n.Child(0).Kind() == js.Number:
		return ir.NewText(ir.Number, span, "-"+operand.Text)
	case op == js.Arithmetic && n.Source()[0] == '~': // as in ~a.indexOf(b)
		return ir.New(ir.Less, span, ir.NewText(ir.Number, span, "-1"), operand)
	case op == js.Arithmetic && n.Child(0).Kind() == js.Name && isStep(n.Source()):
		return assign(span, operand, ir.New(ir.Scalar, span))
	default:
		return ir.New(ir.Scalar, span, operand)
	}
}

// isStep tells ++ and -- from a sign or ~.
func isStep(source string) bool {
	last := source[len(source)-1]
	return source[0] == source[1] || last == '+' || last == '-'
}

func (l *lowerer) binary(n js.Node) *ir.Node {
	span, operands := at(n), l.expressions(n, 0)
	switch op := n.Operator(); {
	case len(operands) == 0:
		return nil
	case op == js.And:
		return balanced(ir.And, span, operands)
	case op == js.Or, op == js.Nullish:
		return balanced(ir.Or, span, operands)
	case op == js.Plus && len(operands) > 2:
		return ir.New(ir.Concat, span, operands...)
	case len(operands) != 2:
		return ir.New(ir.Scalar, span, operands...)
	}
	left, right := operands[0], operands[1]
	switch n.Operator() {
	case js.Plus:
		return ir.New(ir.Add, span, left, right)
	case js.Equal:
		return ir.New(ir.Equal, span, left, right)
	case js.NotEqual:
		return not(ir.New(ir.Equal, span, left, right), span)
	case js.Less:
		return ir.New(ir.Less, span, left, right)
	case js.Greater:
		return ir.New(ir.Less, span, right, left)
	case js.LessOrEqual:
		return not(ir.New(ir.Less, span, right, left), span)
	case js.GreaterOrEqual:
		return not(ir.New(ir.Less, span, left, right), span)
	case js.In:
		return ir.New(ir.In, span, left, right)
	default:
		return ir.New(ir.Scalar, span, left, right)
	}
}

func (l *lowerer) assignment(n js.Node) *ir.Node {
	span, target := at(n), n.Child(0)
	value := l.named(lastName(target), n.Child(1))
	if n.Operator() == js.Becomes {
		if members := n.Child(1); lastName(target) == "prototype" && members.Kind() != js.Name {
			return ir.New(ir.Call, span, field(span, ir.NewText(ir.Global, span, "Object"), "assign"), l.expression(target), value)
		}
		return l.bind(span, target, value)
	}
	op := ir.Scalar
	switch n.Operator() {
	case js.Plus:
		op = ir.Add
	case js.And:
		op = ir.And
	case js.Or, js.Nullish:
		op = ir.Or
	}
	switch target = bare(target); target.Kind() {
	case js.Name, js.Member, js.Index:
		place := l.expression(target)
		return assign(span, place, ir.New(op, span, place, value))
	default:
		return value
	}
}
