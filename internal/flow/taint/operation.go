package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

// operation is a library call with its operands in the order of its effect.
type operation struct {
	*call
	entry *symbol
	of    []model.Arg
	items []*item
	// values are those of the items.
	values []*value
}

func (in *interpreter) operation(s *symbol, k *call) *operation {
	op := &operation{call: k, entry: s, of: s.Of}
	if op.of == nil {
		op.of = []model.Arg{"0+"}
		if strings.HasPrefix(s.name, anyValue) {
			op.of = []model.Arg{"this", "0+"}
		}
	}
	for i, arg := range op.of {
		picked := in.pick(k, arg)
		if len(picked) == 0 && i < len(op.of)-1 {
			picked = []*item{{value: newNull().with(absent)}}
		}
		op.items = append(op.items, picked...)
	}
	op.values = slices.Grow(op.values, len(op.items))
	for _, it := range op.items {
		op.values = append(op.values, it.value)
	}
	return op
}

// given returns an operand, or nil.
func (op *operation) given(i int) *value {
	if i >= len(op.values) || op.values[i].kind == null && op.values[i].has(absent) {
		return nil
	}
	return op.values[i]
}

func (op *operation) operand(i int) *value {
	if v := op.given(i); v != nil {
		return v
	}
	return newNull()
}

func (op *operation) rest() []*item { return op.items[min(1, len(op.items)):] }

// nodeAt returns the expression of an operand, or nil.
func (op *operation) nodeAt(i int) *ir.Node {
	last := len(op.of) - 1
	if i <= last {
		return op.nodeOf(op.of[i])
	}
	if op.of[last] == "0+" && op.node != nil {
		return op.node.Arg(1 + i - last)
	}
	return nil
}
