package taint

import (
	"slices"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
)

// eval returns the value of a node, which is never nil.
func (in *interpreter) eval(n *ir.Node) *value {
	if n == nil || in.dead {
		return newScalar()
	}
	if in.depth > flow.MaxDepth {
		in.tooDeep(in.site(n.Span))
		return opaque("")
	}
	in.steps++
	in.depth++
	v := in.evalNode(n)
	in.depth--
	if v == nil {
		return nothing
	}
	return v
}

// nothing is the value of a statement.
var nothing = &value{kind: null, truth: falsy}

func (in *interpreter) evalNode(n *ir.Node) *value {
	switch n.Op {
	case ir.String:
		return newConstant(n.Text)
	case ir.Number:
		return &value{kind: number, text: n.Text, truth: truthOf(n.Text != "0")}
	case ir.True, ir.False:
		return newBoolean(n.Op == ir.True)
	case ir.Nil:
		return newNull()
	case ir.Regexp:
		return &value{kind: pattern, text: n.Text, truth: truthy}
	case ir.Unknown:
		return in.passed(n.Text, in.evalAll(n.Args)...)
	case ir.Scalar:
		return &value{marks: inert, from: &derivation{operands: in.evalAll(n.Args)}}
	case ir.Local:
		if v := in.local(n).value; v != nil {
			return v
		}
		return opaque(n.Text)
	case ir.Global:
		return in.global(in.frame.module, n.Text, n.Span)
	case ir.Import:
		return in.importModule(in.frame.module, n.Text, n.Span)
	case ir.Exports:
		return in.frame.module.exports.value
	case ir.Field:
		return in.property(in.eval(n.Arg(0)), n.Text, n.Span)
	case ir.Index:
		owner, key := in.eval(n.Arg(0)), in.eval(n.Arg(1))
		if key.kind == number && key.text == "0" && n.Arg(1).Op == ir.Local && in.frame.jumps.depth() > 0 && owner.kind == unknown {
			return in.nth(owner, maxItems, n.Span) // A loop's counter does not stay at the first place.
		}
		return in.index(owner, key, n.Span)
	case ir.Result:
		return in.result(in.eval(n.Arg(0)), n.Text)
	case ir.Slice:
		return in.cut(in.eval(n.Arg(0)), in.evalIfGiven(n.Arg(1)), in.evalIfGiven(n.Arg(2)), in.site(n.Span))
	case ir.Element:
		all := in.forcedIfUntrusted(in.eval(n.Arg(0)))
		if piece := in.bodyPiece(all, n.Span); piece != nil {
			return piece
		}
		if all.kind == function && in.language.DetachedMethods {
			return in.yieldedBy(all, n)
		}
		in.noteElement(all)
		if round := in.branch; round != nil && round.round != nil && in.isFilledWithConstants(all) {
			round.round.isSure = true
		}
		return in.element(all)
	case ir.Key:
		all := in.forcedIfUntrusted(in.eval(n.Arg(0)))
		if all.kind == function && in.language.DetachedMethods {
			return in.yieldedBy(all, n)
		}
		return in.keys(all)
	case ir.Call:
		return in.evalCall(n, false)
	case ir.Named, ir.Spread:
		return in.eval(n.Arg(0))
	case ir.Concat:
		return in.concatenate(n.Span, in.evalAll(n.Args)...)
	case ir.Add:
		return in.evalSum(n)
	case ir.List:
		return newList(in.evalItems(n.Args))
	case ir.Results:
		values := in.evalAll(n.Args)
		for i, v := range values {
			if is := in.facts.truthOf(v); is != v.truth {
				v = v.assuming(is)
			}
			values[i] = in.checked(v)
		}
		return tupleOf(values...).with(results)
	case ir.Object:
		return in.evalObject(n)
	case ir.Typed:
		return in.evalTyped(n)
	case ir.Function:
		return in.newClosure(n.Func)
	case ir.ClassOf:
		return in.newClass(n.Class)
	case ir.Leave:
		v := in.eval(n.Arg(0))
		in.leaveUnder(n.Text, v, n.Span)
		return v
	case ir.Take:
		return in.evalTake(n)
	case ir.Super:
		return in.receiver()
	default:
		return in.evalControl(n)
	}
}

func (in *interpreter) evalIfGiven(n *ir.Node) *value {
	if n == nil {
		return nil
	}
	return in.eval(n)
}

func (in *interpreter) evalAll(nodes []*ir.Node) []*value {
	values := make([]*value, len(nodes))
	for i, n := range nodes {
		values[i] = in.eval(n)
	}
	return values
}

func (in *interpreter) evalItems(nodes []*ir.Node) []*item {
	items := make([]*item, 0, len(nodes))
	for _, n := range nodes {
		if v := in.eval(n); n != nil && n.Op == ir.Spread {
			items = append(items, in.spread(v)...)
		} else {
			items = append(items, in.newItem(v))
		}
	}
	return items
}

// newItem keeps what has been checked of v, since the list may outlive the branch.
func (in *interpreter) newItem(v *value) *item { return &item{value: in.checked(v), branch: in.branch} }

// checked returns v with the current facts applied to its taints.
func (in *interpreter) checked(v *value) *value {
	if in.facts == nil {
		return v
	}
	known := in.facts
	return retaint(v, func(t taint) taint {
		t.safe = known.safetyOf(t)
		return t
	})
}

func (in *interpreter) evalObject(n *ir.Node) *value {
	v := newRecord()
	for _, arg := range n.Args {
		switch inner := in.checked(in.eval(arg)); {
		case arg == nil:
		case arg.Op == ir.Spread:
			in.copyMembers(v, inner, func(at *cell, member *value) { at.value = member })
		case arg.Text == "":
			v.object.rest.value = join(v.object.rest.value, inner)
			if key := in.eval(arg.Arg(1)); isUntrusted(key) {
				v.object.slot(computedKeys).value = join(v.object.get(computedKeys), in.checked(key))
			}
		default:
			if inner.kind == function && inner.closure.self == nil && inner.closure.class == nil {
				inner.closure.self = v
			}
			v.object.slot(arg.Text).value = inner
		}
	}
	return v
}

func (in *interpreter) copyMembers(to, from *value, set func(*cell, *value)) {
	for _, alt := range from.alternatives() {
		rest := alt
		if alt.kind == record {
			rest = alt.object.rest.value
			for _, m := range alt.object.members[:min(len(alt.object.members), maxItems)] {
				if at := to.object.slot(m.name); from.kind == choice {
					set(at, join(at.value, m.value))
				} else if m.value != nil {
					set(at, m.value)
				}
			}
		}
		if rest != nil && rest.kind == unknown && !rest.has(absent) {
			in.overrideDefaults(to, rest, set)
			set(&to.object.rest, join(to.object.rest.value, rest.with(spreadOut)))
		}
	}
}

// evalSum walks down a long a + b + c without recursion.
func (in *interpreter) evalSum(n *ir.Node) *value {
	var terms []*ir.Node
	left := n
	for ; left != nil && left.Op == ir.Add; left = left.Arg(0) {
		terms = append(terms, left.Arg(1))
	}
	values := []*value{in.eval(left)}
	isList, isNumber := false, true
	for i := len(terms) - 1; i >= 0; i-- {
		values = append(values, in.eval(terms[i]))
	}
	for _, v := range values {
		isList = isList || v.may(func(alt *value) bool { return alt.kind == list })
		isNumber = isNumber && (v.kind == number || v.has(inert))
	}
	switch {
	case isList:
		var items []*item
		for _, v := range values {
			items = append(items, in.spread(v)...)
		}
		return newList(items)
	case isNumber:
		return &value{marks: inert, from: values[0].from}
	default:
		return in.concatenate(n.Span, values...)
	}
}

func isInstance(v *value) bool {
	return v != nil && v.kind == record && v.object.class != nil && v.object.class.kind == class
}

// passed returns the result of an unknown operation. What an instance holds in some field seldom becomes the result.
func (in *interpreter) passed(name string, operands ...*value) *value {
	taints := taintsOf(slices.DeleteFunc(append(make([]*value, 0, 8), operands...), isInstance)...)
	if len(taints) == 0 {
		return opaque(name)
	}
	return &value{text: name, taints: in.rename(taints, name+"()")}
}
