package expr

import (
	"slices"
	"strings"

	"github.com/rhysd/actionlint"
)

// Node is a part of an expression.
type Node = actionlint.ExprNode

// Path returns a context reference in lower case with dots, however it is spelled, and "" for
// any other node. An index that is not a literal name becomes "*".
func Path(node actionlint.ExprNode) string {
	var names []string
	for {
		switch n := node.(type) {
		case *actionlint.VariableNode:
			names = append(names, n.Name)
			slices.Reverse(names)
			return strings.ToLower(strings.Join(names, "."))
		case *actionlint.ObjectDerefNode:
			names, node = append(names, n.Property), n.Receiver
		case *actionlint.ArrayDerefNode:
			names, node = append(names, "*"), n.Receiver
		case *actionlint.IndexAccessNode:
			name, ok := Literal(n.Index)
			if !ok {
				name = "*"
			}
			names, node = append(names, name), n.Operand
		default:
			return ""
		}
	}
}

// Literal returns the value of a string literal.
func Literal(node actionlint.ExprNode) (string, bool) {
	if s, ok := node.(*actionlint.StringNode); ok {
		return s.Value, true
	}
	return "", false
}

// Call returns the lower-case name and the arguments of a function call, and "" for any other node.
func Call(node actionlint.ExprNode) (name string, args []actionlint.ExprNode) {
	if call, ok := node.(*actionlint.FuncCallNode); ok {
		return strings.ToLower(call.Callee), call.Args
	}
	return "", nil
}

// Operands returns the terms of a chain of one logical operator, or else the node itself.
func Operands(node actionlint.ExprNode, kind actionlint.LogicalOpNodeKind) []actionlint.ExprNode {
	var terms []actionlint.ExprNode
	var collect func(actionlint.ExprNode)
	collect = func(node actionlint.ExprNode) {
		if op, ok := node.(*actionlint.LogicalOpNode); ok && op.Kind == kind {
			collect(op.Left)
			collect(op.Right)
		} else {
			terms = append(terms, node)
		}
	}
	collect(node)
	return terms
}

// Any reports whether the test holds for the node or for one below it.
func Any(root actionlint.ExprNode, test func(node, parent actionlint.ExprNode) bool) bool {
	found := false
	actionlint.VisitExprNode(root, func(node, parent actionlint.ExprNode, entering bool) {
		found = found || entering && test(node, parent)
	})
	return found
}
