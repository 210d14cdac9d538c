package taint

import (
	"slices"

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
		in.set(in.local(target), v)
	case ir.Global:
		in.set(in.frame.module.globals.slot(target.Text), v)
	case ir.Exports:
		in.set(&in.frame.module.exports, v)
	case ir.Field:
		in.setMember(in.eval(target.Arg(0)), newConstant(target.Text), v, target.Span)
	case ir.Index:
		in.setMember(in.eval(target.Arg(0)), in.eval(target.Arg(1)), v, target.Span)
	default:
	}
}

func (in *interpreter) setMember(owner, key, v *value, at ir.Span) {
	for _, alt := range owner.alternatives() {
		o := alt.object
		switch {
		case alt.kind == null:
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
		if key.kind == constant && alt.object == nil {
			in.keepForRequest(alt, key.text, v, at)
		}
		if key.kind != constant {
			in.set(&o.rest, join(o.rest.value, in.checked(v)))
			if alt.kind == record && v.kind == unknown && slices.ContainsFunc(in.unsafe(key, traversal), func(t taint) bool { return isOutside(t.source) }) {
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

// push adds items to a list. If the variable holds no list yet, it gets one.
func (in *interpreter) push(variable *ir.Node, target *value, items []*item) {
	if in.frame.jumps.depth() > 0 {
		items = in.selectedByLoop(items)
	}
	if !target.may(func(alt *value) bool { return alt.kind == list }) {
		if variable != nil && (variable.Op == ir.Local || variable.Op == ir.Field || variable.Op == ir.Global) && target.kind != record {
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
