package taint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

// property reads a member that is not called.
func (in *interpreter) property(owner *value, name string, at ir.Span) *value {
	if name == "length" && owner.kind != record && owner.kind != imported {
		return lengthOf(owner)
	}
	return in.forcedIfUntrusted(owner).each(func(owner *value) *value {
		v := in.member(owner, name, at)
		s := v.symbol
		if s == nil && v.kind == unknown && owner.path&model.FilePath != 0 {
			s = in.symbols.members[anyValue].members[name]
		}
		switch {
		case v.has(getter):
			return in.invoke(v, &call{at: at, name: name, receiver: owner})
		case s != nil && s.Does == model.Arguments && owner.process != nil:
			return newList(owner.process.words)
		case s != nil && (slices.Equal(s.Of, []model.Arg{"this"}) || s != v.symbol) && isProperty(s):
			return in.callLibrary(s, v, &call{at: at, name: name, receiver: owner})
		default:
			return v
		}
	})
}

// isProperty reports whether an entry can describe a member that is read, such as a path's name or parent.
func isProperty(s *symbol) bool {
	return len(s.Sinks) == 0 && (s.Does == model.BaseName || s.Does == model.JoinsPath || s.Does == model.Same || s.Does == model.Splits || s.Sanitizes != 0)
}

// member returns a member of one alternative.
func (in *interpreter) member(owner *value, name string, at ir.Span) *value {
	if overlay := in.overlays[owner]; overlay != nil && overlay.get(name) != nil {
		return overlay.get(name)
	}
	switch owner.kind {
	case choice:
		return owner.each(func(alt *value) *value { return in.member(alt, name, at) })
	case imported:
		return in.deferExport(owner.module, name, at)
	case record:
		return in.recordMember(owner, name, at)
	case class:
		if v := in.classMember(owner, name, 0); v != nil {
			return bound(v, owner)
		}
		return in.inherited(owner, owner, name, at)
	case function:
		return functionMember(owner, name)
	case null:
		v := missing(name)
		if owner.has(inert) { // It is known to be nothing, unlike a variable that unseen code may set.
			v.taints = nil
		}
		return v
	default:
		if name == "default" && owner.has(libraryModule) {
			return owner
		}
		return in.unknownMember(owner, name, at)
	}
}

func missing(name string) *value {
	v := opaque(name)
	v.marks, v.truth = absent, falsy
	return v
}

func (in *interpreter) recordMember(owner *value, name string, at ir.Span) *value {
	o := owner.object
	if v := o.get(name); v != nil {
		if v.kind == function && v.closure.self != nil && v.closure.self.object != o && !v.closure.isBound {
			return bound(v, owner)
		}
		return v
	}
	var v *value
	if rest := o.rest.value; rest != nil {
		v = rest.each(func(alt *value) *value {
			if alt.has(spreadOut) {
				return in.unknownMember(alt, name, at)
			}
			return alt
		})
	}
	if o.class == nil {
		if v == nil {
			return missing(name)
		}
		return v
	}
	if v == nil {
		v = opaque(name).with(absent)
	}
	return in.declaredMember(o.class, owner, v, name, at)
}

func (in *interpreter) unknownMember(owner *value, name string, at ir.Span) *value {
	if name == "Error" && owner.has(query) { // GORM's result holds its error.
		return negated(owner)
	}
	v := &value{text: name, owner: owner.text, process: owner.process, marks: owner.marks & inert}
	v.taints = asMembers(in.derived(name, owner))
	if owner.symbol != nil {
		v.symbol = owner.symbol.member(name)
	}
	switch s := v.symbol; {
	case s != nil && s.Text != "":
		v = newConstant(s.Text)
		if v.path = s.Path; v.isSlash() && s.Path != 0 {
			v.marks = separator
		}
		return v
	case s != nil:
		in.applySymbol(v, at)
	case len(v.taints) == 0 && !v.has(inert) && name != strings.ToUpper(name):
		// A library's names in capitals are its constants.
		v.taints = opaque(name).taints
	}
	if owner.later != nil {
		v.later = owner.later.then(func(forced *value) *value { return in.property(forced, name, at) })
	}
	if owner.typ != nil {
		return in.declaredMember(owner.typ, owner, v, name, at)
	}
	return v
}

// applySymbol makes a new value what the tables say that its name is.
func (in *interpreter) applySymbol(v *value, at ir.Span) {
	s := v.symbol
	v.path = s.Path
	switch source := s.source(); {
	case source != "" && s.Fills == "" && !slices.ContainsFunc(v.taints, func(t taint) bool { return t.source == source }):
		v.taints = in.sourced(source, s.name, at)
	case source == "" && s.Does == model.Fresh:
		v.taints = opaque(v.text).taints
	case s.Path != 0 && s.Does == model.Passes && len(v.taints) == 0:
		v.taints = opaque(v.text).taints
	}
	if s.Sanitizes != 0 && s.Does == model.Passes {
		v.taints = sanitized(v, safeFrom(s.Sanitizes)).taints
	}
}

func (in *interpreter) index(owner, key *value, at ir.Span) *value {
	owner = in.forcedIfUntrusted(owner)
	if isUntrusted(key) {
		owner = in.forced(owner)
	}
	return owner.each(func(owner *value) *value {
		place, err := strconv.Atoi(key.text)
		switch {
		case key.kind == number && err == nil:
			return in.nth(owner, place, at)
		case key.kind == constant:
			return in.member(owner, key.text, at)
		case owner.kind == imported:
			return in.anyExport(owner.module, at)
		}
		v := in.element(owner)
		if !isTainted(key) || isUntrusted(owner) {
			return v
		}
		// What a table has under a key is the table's own, and shows that the key is a known one.
		return v.each(func(alt *value) *value {
			found := alt.proving(func(p *proof) { p.ifTrue = latest(p.ifTrue, safeFacts(key, everything)) })
			found.truth = either
			return found
		})
	})
}

// nth returns the element at a place, which counts from the end if it is negative.
func (in *interpreter) nth(owner *value, place int, at ir.Span) *value {
	items := owner.items()
	if last := len(items) - 1; place == -1 && last >= 0 && !items[last].many && items[last].branch == items[0].branch {
		return items[last].value
	}
	if !slices.ContainsFunc(items[:min(len(items), max(place+1, 0))], func(it *item) bool { return it.many }) && 0 <= place && place < len(items) {
		return items[place].value
	}
	if owner.kind == list && (len(items) != 1 || !items[0].many) {
		return in.element(owner)
	}
	v := in.element(owner).each(func(e *value) *value {
		e = e.clone()
		e.taints, e.later = in.rename(slices.Clone(e.taints), strconv.Itoa(place)), nil
		if place == -1 && e.from != nil && e.from.effect == model.Splits {
			return sanitized(e, lacking(e.from.operands[1].text))
		}
		return sanitized(e, in.groupSafety(owner, place))
	})
	if place == 0 {
		v.from = &derivation{effect: model.Cuts, operands: []*value{owner, nil, nil}, at: in.site(at)}
	}
	return v
}

// result returns one of a call's several results.
func (in *interpreter) result(all *value, number string) *value {
	digits, isError := strings.CutSuffix(number, ir.ErrorResult)
	place, _ := strconv.Atoi(digits)
	return all.each(func(v *value) *value {
		switch items := v.items(); {
		case v.has(results) && place < len(items):
			if v.proof != nil {
				return items[place].value.given(v.proof.given)
			}
			return items[place].value
		case isError && v.has(verdict):
			return negated(v)
		case v.later != nil:
			r := &value{text: v.text, taints: in.rename(slices.Clone(v.taints), number), proof: v.proof}
			r.later = v.later.then(func(forced *value) *value { return in.result(forced, number) })
			return r
		case place == 0:
			return v
		case v.has(verdict):
			return answerOf(v)
		case isError:
			return opaque("err")
		default:
			other := &value{text: v.text, taints: in.derived(number, v)}
			if v.symbol != nil && v.symbol.members[digits] != nil {
				other.symbol = v.symbol.members[digits]
				in.applySymbol(other, ir.Span{})
			}
			return other
		}
	})
}

func (in *interpreter) assign(target *ir.Node, v *value) {
	if target == nil || in.dead {
		return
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
		if key.kind != constant {
			in.set(&o.rest, join(o.rest.value, in.checked(v)))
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
