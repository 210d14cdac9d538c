package taint

import (
	"slices"
	"strconv"

	"github.com/pawl/pawl/internal/flow/ir"
)

func (in *interpreter) assign(target *ir.Node, v *value) {
	if target == nil || in.dead {
		return
	}
	if in.frame.jumps.depth() > 0 && isUntrusted(v) {
		in.vetCleanedInPlace(target, v)
	}
	switch target.Op {
	case ir.Local:
		if in.set(in.local(target), v); target.Indirect {
			in.writeThrough(target, v)
		} else if target.Up == 0 {
			delete(in.frame.pointees, target.Slot)
		}
	case ir.Global:
		in.set(in.frame.module.globals.slot(target.Text), v)
	case ir.Exports:
		in.set(&in.frame.module.exports, v)
	case ir.Field, ir.Index:
		owner, key := in.evalOwner(target.Arg(0), v), newConstant(target.Text)
		if target.Op == ir.Index {
			key = in.eval(target.Arg(1))
		}
		if target.Op == ir.Field && isInstance(owner) && !in.language.DetachedMethods && (isUntrusted(v) || isUntrusted(owner)) {
			if setter := in.classMember(owner.object.class, target.Text+ir.Setter, 0); setter != nil {
				in.invoke(bound(setter, owner), &call{at: target.Span, args: itemsOf([]*value{v})})
				if in.dead || sharesOrigin(v, owner) { // Otherwise it has gone where it cannot be seen.
					return
				}
			}
		}
		in.setMember(owner, key, v, target.Span)
		// Only req.body.name itself is sure to be the request's: a variable may hold a copy.
		if key.kind == constant && isOutsideInput(owner) && target.Arg(0).Op == ir.Field {
			in.keepForRequest(owner, key.text, v, target.Span)
		}
	default:
	}
}

// evalOwner returns what a value is to be stored in. A record's member that has no value yet gets one, to keep input.
func (in *interpreter) evalOwner(n *ir.Node, stored *value) *value {
	if n == nil || n.Op != ir.Field || !isUntrusted(stored) {
		return in.eval(n)
	}
	outer := in.evalOwner(n.Arg(0), stored)
	owner := in.property(outer, n.Text, n.Span)
	if outer.kind == record && outer.object.get(n.Text) == nil && owner.kind == unknown {
		in.set(outer.object.slot(n.Text), owner)
	}
	return owner
}

func (in *interpreter) setMember(owner, key, v *value, at ir.Span) {
	for _, alt := range owner.alternatives() {
		o := alt.object
		switch {
		case alt.kind == null:
			continue
		case alt.kind == list && in.setItem(alt, key, v):
			continue
		case alt.kind == list:
			in.push(nil, alt, []*item{in.newItem(v)})
			continue
		case alt.kind == function:
			o = alt.closure.properties()
		case alt.kind == class && v.kind == function && v.closure.class == nil:
			v.closure.class = alt
		case alt.process != nil && key.kind == constant:
			in.setOfProcess(alt, key.text, v, at)
			continue
		case o == nil:
			if o = in.overlays[alt]; o == nil {
				o = &object{}
				in.overlays[alt], in.overlaid = o, append(in.overlaid, alt)
			}
		}
		if v.kind == function && alt.kind == record && v.closure.self == nil && v.closure.class == nil {
			v.closure.self = alt
		}
		if key.kind == constant && o.get(key.text) == nil {
			// This is not undone, so that the paths which assign nothing bring it to where they meet this one.
			o.slot(key.text).value = in.formerInput(alt, key.text, at)
		}
		if key.kind == constant && alt.object == nil && !isOutsideInput(alt) {
			in.keepForRequest(alt, key.text, v, at)
		}
		if key.kind != constant {
			in.set(&o.rest, join(o.rest.value, in.checked(v)))
			if alt.kind == record && v.kind == unknown && key.kind == unknown && slices.ContainsFunc(in.unsafe(key, traversal), taint.outside) {
				in.overrideDefaults(alt, in.checked(v), in.set)
			}
			if isUntrusted(key) {
				in.set(o.slot(computedKeys), join(o.get(computedKeys), in.checked(key)))
			}
		} else if at := o.slot(key.text); owner.kind == choice {
			in.set(at, join(at.value, in.checked(v)))
		} else {
			in.set(at, in.checked(v))
		}
	}
}

// setItem stores a value at a list's place, and reports whether that is known. The old one stays possible.
func (in *interpreter) setItem(all, key, v *value) bool {
	items := slices.Clone(all.items())
	place, err := strconv.Atoi(key.text)
	if key.kind != number || err != nil || place < 0 || place >= len(items) || slices.ContainsFunc(items[:place+1], func(it *item) bool { return it.many }) {
		return false
	}
	items[place] = &item{value: join(items[place].value, in.checked(v)), branch: items[place].branch}
	in.store(&all.object.rest, cell{items: items})
	return true
}

// push adds items to a list. If the variable holds no list yet, it gets one.
func (in *interpreter) push(variable *ir.Node, target *value, items []*item) {
	if in.frame.jumps.depth() > 0 {
		items = in.selectedByLoop(items)
	}
	if !target.may(func(alt *value) bool { return alt.kind == list }) {
		if variable != nil && (variable.Op == ir.Local || variable.Op == ir.Field || variable.Op == ir.Global || variable.Op == ir.Index) && target.kind != record {
			in.assign(variable, newList(slices.Concat(in.spread(target), items)))
		}
		return
	}
	for _, alt := range target.alternatives() {
		if alt.kind == list {
			in.store(&alt.object.rest, cell{items: bounded(slices.Concat(alt.items(), items))})
		}
	}
}
