package taint

import (
	"slices"

	"github.com/pawl/pawl/internal/flow/ir"
)

// call is a call whose arguments have been evaluated.
type call struct {
	at ir.Span
	// node is nil for a call that a library makes.
	node     *ir.Node
	name     string
	receiver *value
	args     []*item
	// named is a record of the keyword arguments, or nil.
	named     *value
	discarded bool
}

func (k *call) values() []*value {
	all := make([]*value, 0, len(k.args)+2)
	for _, arg := range k.args {
		all = append(all, arg.value)
	}
	if k.named != nil {
		all = append(all, k.named)
	}
	return all
}

// valuesAndReceiver leaves out a receiver that is only a module.
func (k *call) valuesAndReceiver() []*value {
	if k.receiver == nil || k.receiver.kind == imported {
		return k.values()
	}
	return append(k.values(), k.receiver)
}

// with returns a call that a library makes in the course of k.
func (k *call) with(args ...*value) *call { return &call{at: k.at, args: bounded(itemsOf(args))} }

func (in *interpreter) evalCall(n *ir.Node, discarded bool) *value {
	k := &call{at: n.Span, node: n, discarded: discarded}
	target := n.Arg(0)
	if target == nil {
		return in.passed("", in.evalAll(n.Args)...)
	}
	k.name = target.Text
	var callee *value
	if isMethod := target.Op == ir.Field; isMethod {
		k.receiver = in.eval(target.Arg(0))
	} else if target.Op == ir.Index && target.Arg(1) != nil && target.Arg(1).Op == ir.String {
		k.receiver, k.name = in.eval(target.Arg(0)), target.Arg(1).Text
	} else {
		callee = in.eval(target)
	}
	in.evalArguments(k, n.Args[1:])
	switch {
	case in.dead:
		return newNull()
	case target.Op == ir.Super, callee == nil && target.Arg(0) != nil && target.Arg(0).Op == ir.Super:
		return in.callSuper(k)
	case callee != nil:
		return in.invoke(callee, k)
	}
	return in.callMethod(k, target)
}

// callMethod calls the member of a receiver that target names.
func (in *interpreter) callMethod(k *call, target *ir.Node) *value {
	receiver := k.receiver
	if receiver.may(func(alt *value) bool { return alt.later != nil }) && in.isWorthLoading(receiver, k) {
		receiver = in.forced(receiver)
	}
	if report := in.validateWithJoi(receiver, k); report != nil {
		return report
	}
	if receiver.kind == function && slices.Contains([]string{"s", "si", "send", "kiq", "defer", "enqueue"}, k.name) && functionMember(receiver, k.name).has(absent) {
		return in.runTask(receiver, k)
	}
	// A method of any text is called once on all alternatives, so that a comparison sees one result.
	isOfText := receiver.kind == choice && in.anyMethod(k) != nil
	if !receiver.may(func(alt *value) bool {
		return alt.symbol != nil && (!isOfText || alt.symbol.member(k.name) != nil) || alt.kind > list || alt.typ != nil
	}) {
		k.receiver = receiver
		return in.invoke(in.unknownMember(receiver, k.name, target.Span), k)
	}
	return in.callEach(receiver, func(alt *value) *value {
		own := *k
		own.receiver = alt
		if s := in.anyMethod(k); s != nil && target.Op == ir.Field && isPlainData(alt, k.name) {
			return in.callLibrary(s, &value{text: k.name}, &own)
		}
		return in.invoke(in.member(alt, k.name, target.Span), &own)
	})
}

// runTask runs a task of Celery, Dramatiq or the like on a call's arguments. What a signature leaves out comes first, from the task before it.
func (in *interpreter) runTask(task *value, k *call) *value {
	if k.receiver = nil; k.name == "s" && task.closure.fn != nil {
		missing := -len(k.args)
		for _, p := range task.closure.fn.Ready().Params {
			if p.Default == nil && !p.Rest && !p.Keywords && (k.named == nil || k.named.object.get(p.Name) == nil) {
				missing++
			}
		}
		for range missing {
			k.args = slices.Insert(k.args, 0, &item{value: opaque("result")})
		}
	}
	return in.invoke(task, k)
}

// isPlainData reports whether v is a map that has no method of that name, though it may have the key.
func isPlainData(v *value, name string) bool {
	if v.kind != record || v.object.class != nil {
		return false
	}
	own := v.object.get(name)
	return own == nil || own.kind != function && own.kind != unknown
}

func (in *interpreter) evalArguments(k *call, nodes []*ir.Node) {
	k.args = slices.Grow(k.args, len(nodes))
	for _, arg := range nodes {
		v := in.eval(arg)
		isKeyword := arg != nil && (arg.Op == ir.Named || arg.Op == ir.Spread && arg.Text == "**")
		if isKeyword && k.named == nil {
			k.named = newRecord()
		}
		switch {
		case isKeyword && arg.Op == ir.Named:
			k.named.object.slot(arg.Text).value = v
		case isKeyword:
			in.copyMembers(k.named, v, func(at *cell, member *value) { at.value = member })
		case arg != nil && arg.Op == ir.Spread:
			k.args = append(k.args, in.spread(v)...)
		case v.has(results) && len(nodes) == 1:
			k.args = append(k.args, v.items()...) // Go hands all of a call's results on.
		default:
			k.args = append(k.args, &item{value: v, branch: in.branch, pointee: in.pointeeOf(arg, v)})
		}
	}
}

// callEach makes a call on every alternative of v, each on a path of its own.
func (in *interpreter) callEach(v *value, one func(*value) *value) *value {
	if v.kind != choice {
		return one(v)
	}
	f := in.fork()
	for _, alt := range v.parts {
		if alt.kind != null {
			in.rewind(&f)
			in.arrive(&f, one(alt))
		}
	}
	if len(f.ends) == 0 {
		in.rewind(&f)
		return opaque("")
	}
	return in.meet(&f)
}

func (in *interpreter) receiver() *value {
	for f := in.frame; f != nil; f = f.outer {
		if f.fn.Receiver != nil && f.slots[f.fn.Receiver.Slot].value != nil {
			return f.slots[f.fn.Receiver.Slot].value
		}
	}
	return opaque("super")
}

func (in *interpreter) callSuper(k *call) *value {
	self := in.receiver()
	for f := in.frame; f != nil; f = f.outer {
		if f.closure == nil || f.closure.class == nil || f.closure.class.kind != class {
			continue
		}
		c := f.closure.class
		if k.receiver == nil {
			k.name = c.object.declaration.Constructor
		}
		if method := in.baseMember(c, k.name, 0); method != nil {
			return in.invoke(bound(method, self), k)
		}
		return in.invoke(in.inherited(c, self, k.name, k.at), k)
	}
	return in.passed(k.name, k.values()...)
}
