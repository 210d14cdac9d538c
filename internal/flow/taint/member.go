package taint

import (
	"slices"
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
			if v = in.callLibrary(s, v, &call{at: at, name: name, receiver: owner}); name == "parents" {
				return &value{text: name, taints: taintsOf(v), path: v.path, symbol: v.symbol}
			}
			return v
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
		if kept := in.keptForRequest(owner, name); kept != nil {
			return kept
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
	if promoted := promotedField(o, name); promoted != nil && in.language.DetachedMethods {
		return promoted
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

// promotedField returns a field of a struct that is embedded in another, where it has the name of its type.
func promotedField(outer *object, name string) *value {
	for _, m := range outer.members[:min(len(outer.members), maxAlternatives)] {
		if inner := m.value; inner != nil && inner.kind == record && inner.text == m.name && inner.object.get(name) != nil {
			return inner.object.get(name)
		}
	}
	return nil
}

func (in *interpreter) unknownMember(owner *value, name string, at ir.Span) *value {
	if name == "Error" && owner.has(query) { // GORM's result holds its error.
		return negated(owner)
	}
	if name == "Valid" && owner.has(verdict) { // So does a token.
		return answerOf(owner)
	}
	v := &value{text: name, owner: owner.text, process: owner.process, marks: owner.marks & inert}
	v.taints = asMembers(in.derived(name, owner))
	if owner.symbol != nil {
		v.symbol = owner.symbol.member(name)
	}
	if isMatch(owner) && name == "groups" {
		v.from = owner.from
	} else if isMatch(owner) {
		v = sanitized(v, in.groupSafety(owner, name))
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
