package taint

import (
	"slices"
	"strconv"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

// evalIn evaluates a type in the scope where it was written.
func (in *interpreter) evalIn(home *frame, n *ir.Node) *value {
	if n == nil {
		return nil
	}
	saved, dead := in.frame, in.dead
	in.frame, in.dead = home, false
	v := in.evalType(n)
	in.frame, in.dead = saved, dead
	return v
}

func (in *interpreter) evalType(n *ir.Node) *value {
	if n != nil && n.Op == ir.Or {
		return join(in.evalType(n.Arg(0)), in.evalType(n.Arg(1)))
	}
	return in.eval(n)
}

func (in *interpreter) evalTyped(n *ir.Node) *value {
	typ := in.evalType(n.Arg(1))
	if n.Arg(0) == nil {
		if typ.kind == class || typ.later != nil || typ.kind == record {
			return newInstance(typ)
		}
		return in.typed(opaque(typ.text), typ, n.Span)
	}
	v := in.eval(n.Arg(0))
	if v.kind != record || n.Arg(0).Op != ir.Object {
		return in.claimedAs(v, typ, n.Span)
	}
	switch s := typ.symbol; {
	case s != nil && s.Process != nil:
		return in.callLibrary(s, typ, &call{at: n.Span, node: n, args: []*item{{value: v}}})
	case typ.kind != record && in.language.DetachedMethods && s == nil:
		v.object.class, v.text = typ, typ.text
		in.nameFields(v, typ)
	}
	return v
}

// nameFields gives their names to the fields of a struct that were written without.
func (in *interpreter) nameFields(v, typ *value) {
	if v.object.find("0") == nil || !isUntrusted(v) && typ.later != nil {
		return
	}
	if typ = in.forced(typ); typ.kind == class {
		for i, field := range typ.object.declaration.Fields[:min(len(typ.object.declaration.Fields), len(v.object.members))] {
			v.object.slot(field.Name).value = v.object.members[i].value
		}
	}
}

// claimedAs is typed for a cast or an annotation. Outside Go, nothing holds input to one, though a schema elsewhere may.
// That doubt is worth a warning where a shell gets the value.
func (in *interpreter) claimedAs(v, typ *value, at ir.Span) *value {
	if in.language.DetachedMethods || typ == nil || !v.may(func(alt *value) bool { return alt.kind == unknown && isOutsideInput(alt) }) {
		return in.typed(v, typ, at)
	}
	if safe := in.ruledOut(in.forced(typ)); safe != 0 {
		return sanitized(v, safe.closure()&(traversal|option)|asVetted(safe))
	}
	return v.each(func(alt *value) *value {
		if alt.kind == unknown && alt.typ == nil {
			alt = alt.with(claimed)
		}
		return in.typed(alt, typ, at)
	})
}

// typedMember returns a member as one of the type that its owner's type gives it.
func (in *interpreter) typedMember(owner, v, typ *value, at ir.Span) *value {
	if owner.has(claimed) {
		return in.claimedAs(v, typ, at)
	}
	return in.typed(v, typ, at)
}

// typed returns v as a value of a declared type, or as one that has passed a schema.
func (in *interpreter) typed(v, typ *value, at ir.Span) *value {
	if typ == nil {
		return v
	}
	if typ.later != nil && (typ.later.result != nil || isUntrusted(v)) {
		typ = in.forced(typ)
	}
	if items := typ.items(); len(items) == 1 {
		return in.typed(v, items[0].value, at)
	}
	if safe := in.ruledOut(typ); safe != 0 {
		if v = sanitized(v, safe); safe == everything && v.kind == unknown {
			return v.with(inert)
		}
	}
	return v.each(func(v *value) *value {
		if v.kind != unknown || v.typ != nil && v.typ.kind == class && typ.kind != class {
			return v
		}
		known := v
		v = v.clone()
		for _, alt := range typ.alternatives() {
			switch {
			case alt.later != nil:
				v.typ = alt
				v.later = alt.later.then(func(forced *value) *value { return in.typed(in.forced(known), forced, at) })
			case alt.kind == class || alt.kind == record:
				if v.typ == known.typ {
					v.typ = alt
				}
			case alt.symbol != nil && (v.symbol == nil || len(v.symbol.members) == 0 && v.symbol.returns == nil):
				v.symbol = alt.symbol
				if source := alt.symbol.source(); source != "" && !isUntrusted(v) {
					v.taints = in.sourced(source, alt.symbol.name+"."+in.placeOf(v, at), at)
					v.taints[0].safe = safeFrom(alt.symbol.Sanitizes)
				}
				v.path |= alt.symbol.Path & model.FilePath
			}
		}
		return v
	})
}

// placeOf names a parameter by its position, so that renaming it keeps a finding's identity, and a field by its name.
func (in *interpreter) placeOf(v *value, at ir.Span) string {
	if i := slices.IndexFunc(in.frame.fn.Params, func(p ir.Param) bool { return p.Span == at }); i >= 0 {
		return strconv.Itoa(i)
	}
	return v.text
}

// ruledOut returns what no value of a type can do.
func (in *interpreter) ruledOut(typ *value) safety {
	safe := everything
	for _, alt := range typ.alternatives() {
		own := alt.safe
		switch {
		case alt.kind == boolean && alt.proof != nil: // A schema's method that is named as a text's test, such as startsWith.
			for _, f := range alt.proof.ifTrue {
				own |= f.safe
			}
		case alt.kind == constant, alt.kind == number, alt.kind == boolean, alt.has(inert), alt.kind == null && typ.kind == choice:
			own = everything
		case alt.kind == class:
			for _, base := range in.ancestry(alt) {
				if base.symbol != nil { // an enumeration's
					own |= safeFrom(base.symbol.Sanitizes)
				}
			}
		case alt.symbol != nil && alt.symbol.Does == model.IsTrue:
			own = everything
		case alt.symbol != nil && alt.symbol.Does == model.Passes:
			own |= safeFrom(alt.symbol.Sanitizes)
		}
		safe &= own
	}
	return safe
}

func (in *interpreter) isInstanceOf(v, typ *value) *value {
	if (typ.text == "str" || typ.text == "list") && (v.kind == list || v.kind == concat || v.kind == constant) {
		return newBoolean((v.kind == list) == (typ.text == "list"))
	}
	if typ.kind == list {
		typ = in.element(typ)
	}
	return newAnswer(safeFacts(v, in.ruledOut(typ)), nil)
}
