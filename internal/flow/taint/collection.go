package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

func (in *interpreter) applyToCollection(effect model.Effect, op *operation) *value {
	a := in.forcedIfUntrusted(op.operand(0))
	added := make([]*item, 0, len(op.items))
	for _, it := range op.rest() {
		if effect == model.Extends || effect == model.Flattens && it.value.may(func(v *value) bool { return v.kind == list }) {
			added = append(added, in.spread(it.value)...)
		} else {
			added = append(added, &item{value: in.checked(it.value), many: it.many, branch: in.branch})
		}
	}
	switch effect {
	case model.Pushes, model.Extends:
		if !strings.HasPrefix(op.name, "Write") || !a.may(isOpenFile) {
			in.push(op.nodeAt(0), a, added)
		}
		if op.name == "splice" { // It returns what it has taken out.
			return newList(in.spread(a))
		}
	case model.Prepends:
		if a.kind == list {
			in.store(&a.object.rest, cell{items: bounded(slices.Concat(added, a.items()))})
		}
	case model.Appended, model.Flattens:
		if effect == model.Flattens && (a.kind == constant || a.kind == concat) {
			if op.of[0] == "this" {
				return in.concatenate(op.at, op.values...)
			}
			a = tupleOf(a)
		}
		return a.each(func(alt *value) *value { return newList(slices.Concat(in.spread(alt), added)) })
	case model.Gets:
		return in.get(a, op)
	case model.Sets:
		in.setMember(a, op.operand(1), op.operand(2), op.at)
	case model.Merges:
		return in.mergeInto(a, op)
	case model.Extended:
		if a.later != nil && slices.ContainsFunc(op.values, func(v *value) bool { return v.kind == record }) || a.kind == record {
			own := newRecord()
			in.copyMembers(own, a, func(at *cell, member *value) { at.value = member })
			a = own
		}
		return in.mergeInto(a, op)
	case model.FromPairs:
		return in.fromPairs(a, op)
	case model.Values:
		return listOf(in.element(a))
	case model.Entries:
		return listOf(tupleOf(in.keys(a), in.element(a)))
	default:
	}
	return newScalar()
}

func (in *interpreter) get(a *value, op *operation) *value {
	takesFirst := op.name == "shift" || op.name == "pop" && op.operand(1).kind == number && op.operand(1).text == "0"
	takesFirst = takesFirst && op.nodeAt(0) != nil && op.nodeAt(0).Op == ir.Local && op.nodeAt(0).Up == 0
	if items := a.items(); takesFirst && len(items) > 1 && !items[0].many && items[0].branch.encloses(in.branch) && in.frame.jumps.depth() == 0 {
		in.store(&a.object.rest, cell{items: items[1:]})
		return items[0].value
	}
	if op.given(1) == nil {
		if items := a.items(); op.name == "shift" && len(items) == 1 && in.frame.jumps.depth() == 0 {
			first := items[0].value.clone()
			first.taints = slices.Clone(first.taints)
			in.markAsPart(first)
			return first
		}
		if a.kind == list && op.name != "pop" {
			return in.element(a)
		}
		return in.nth(a, -1, op.at)
	}
	v := in.index(a, op.operand(1), op.at)
	if op.name == "setdefault" && a.kind == record && op.given(2) != nil && v.has(absent) {
		in.setMember(a, op.operand(1), op.operand(2), op.at)
	}
	switch fallback := op.given(2); {
	case fallback == nil:
		return v
	case v.has(absent) && a.kind == record:
		return fallback
	case a.kind == unknown && op.operand(1).kind == constant && fallback.truth == falsy:
		// The default stands in only for a member that is missing, and so harmless.
		return join(v, fallback.given(safeFacts(v, everything)))
	default:
		return join(v, fallback)
	}
}

func (in *interpreter) fromPairs(pairs *value, op *operation) *value {
	if pairs = in.forced(pairs); pairs.kind != list && pairs.kind != null {
		return in.passed(op.name, pairs)
	}
	table := newRecord()
	for _, pair := range pairs.items() {
		in.setMember(table, in.index(pair.value, &value{kind: number, text: "0"}, op.at), in.index(pair.value, &value{kind: number, text: "1"}, op.at), op.at)
	}
	return table
}

func (in *interpreter) mergeInto(a *value, op *operation) *value {
	if a.kind == function {
		for _, it := range op.rest() {
			in.copyMembers(&value{object: a.closure.properties()}, it.value, in.set)
		}
		return a
	}
	if a.kind != record && a.kind != class {
		if len(op.values) > 0 && a.kind != null {
			return in.element(tupleOf(op.values...))
		}
		a = newRecord()
	}
	for _, it := range op.rest() {
		in.copyMembers(a, it.value, in.set)
	}
	if op.named != nil {
		in.copyMembers(a, op.named, in.set)
	}
	return a
}

// isOpenFile tells a file from a buffer. What is written to it is no part of its name.
func isOpenFile(v *value) bool {
	return v.symbol != nil && (len(v.symbol.Sinks) > 0 || v.symbol.Does == model.Fresh)
}
