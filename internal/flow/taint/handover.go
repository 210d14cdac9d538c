package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
)

// Middleware leaves input on a request or in its context, and a handler leaves it on a channel or with an event.
// The code that takes it is not called from there. It is sought by the key's name, and run once the input is known.

const (
	// maxKeys is how many keys are followed in a tree, and maxParcels how many values under each.
	maxKeys, maxParcels = 64, 8
	// largestMessage is the most members that an object has which is made only to be handed over.
	largestMessage = 8
)

// mailbox holds the input that has been left under one key.
type mailbox struct {
	parcels []parcel
	// isNew is set while its takers have not been run on all of that.
	isNew bool
	// isContested is set if other code stores something else under the key, which may be what a taker gets.
	isContested bool
}

// parcel is a value that holds nothing of the files that were loaded when it was left, since those are let go.
type parcel struct {
	key   string
	at    Place
	value *value
	// class is the name of a record's class, which classFile declares.
	class, classFile string
}

// leaveUnder notes a value under a key, if it holds outside input.
func (in *interpreter) leaveUnder(key string, v *value, at ir.Span) {
	r := in.run
	isInput := func(t taint) bool { return isOutside(t.source) && t.read != nil }
	if r.root == nil || len(r.parcels) >= maxKeys || in.workspace.Role(r.root.path) == flow.Test || !slices.ContainsFunc(taintsOf(v), isInput) {
		return
	}
	for _, alt := range in.forced(v).alternatives() {
		if !slices.ContainsFunc(taintsOf(alt), isInput) {
			continue
		}
		p := parcel{key: key, at: in.site(at).place(), value: in.packed(alt, in.site(at).place(), 0)}
		if alt.kind == record && alt.object.class != nil {
			if c := in.forced(alt.object.class); c.kind == class {
				p.class, p.classFile = c.text, c.object.home.module.Path
			}
			if len(alt.object.members) > largestMessage { // It holds a request's whole state, which other code goes on changing.
				p.value = doubted(p.value)
			}
		}
		r.parcels = append(r.parcels, p)
	}
}

// packed returns a copy of the texts in a value, with what is known of their safety here.
func (in *interpreter) packed(v *value, at Place, depth int) *value {
	const deepest = 3
	if v == nil {
		return nil
	}
	v = in.forcedIfUntrusted(v)
	own := &value{kind: v.kind, text: v.text, truth: v.truth, path: v.path, size: v.size, marks: v.marks & (inert | spreadOut | separator | segment | fragment)}
	switch {
	case v.kind == concat || v.kind == choice:
		for _, part := range v.parts {
			own.parts = append(own.parts, in.packed(part, at, depth))
		}
	case v.kind == list && depth < deepest:
		own.object = &object{}
		for _, it := range v.items()[:min(len(v.items()), maxAlternatives)] {
			own.object.rest.items = append(own.object.rest.items, &item{value: in.packed(it.value, at, depth+1), many: it.many})
		}
	case v.kind == record && depth < deepest:
		own.object = &object{rest: cell{value: in.packed(v.object.rest.value, at, depth+1)}}
		for _, m := range v.object.members[:min(len(v.object.members), maxAlternatives)] {
			own.object.slot(m.name).value = in.packed(m.value, at, depth+1)
		}
	case v.kind >= list:
		return opaque(v.text)
	default:
		for _, t := range v.taints {
			if isOutside(t.source) && t.read != nil {
				own.taints = append(own.taints, in.packedTaint(t, at))
			}
		}
		if v.typ != nil && len(own.taints) > 0 && depth < deepest {
			return in.packedFields(v, own, at, depth)
		}
	}
	return own
}

// packedFields makes a record of input that has a declared type, since its fields' types may rule dangers out.
func (in *interpreter) packedFields(v, rest *value, at Place, depth int) *value {
	typ := in.forced(v.typ)
	var names []string
	switch typ.kind {
	case class:
		for _, field := range typ.object.declaration.Fields {
			names = append(names, field.Name)
		}
	case record:
		for _, m := range typ.object.members {
			names = append(names, m.name)
		}
	}
	if len(names) == 0 {
		return rest
	}
	own := newRecord()
	own.object.rest.value = rest.with(spreadOut)
	for _, name := range names[:min(len(names), maxAlternatives)] {
		own.object.slot(name).value = in.packed(in.member(v, name, at.Span), at, depth+1)
	}
	return own
}

func (in *interpreter) packedTaint(t taint, at Place) taint {
	safe := in.facts.safetyOf(t)
	for _, danger := range [...]safety{traversal, shell, option} {
		if in.isVetted(t, danger) {
			safe |= asVetted(danger)
		}
	}
	t.safe, t.read, t.joined = safe, t.read.detached(), t.joined.detached()
	t.read.leftAt = append(slices.Clip(t.read.leftAt), at)
	return t
}

func (s *sighting) detached() *sighting {
	if s == nil {
		return nil
	}
	own := *s
	own.in, own.fn = &module{File: &ir.File{Path: s.in.Path, Text: s.in.Text}}, &ir.Func{Name: s.fn.Name, Span: s.fn.Span}
	return &own
}

// post keeps what a run has left. Its later checks may have come before the taker runs.
func (a *analysis) post(r *run) {
	for _, p := range r.parcels {
		box := a.mail[p.key]
		if box == nil && len(a.mail) < maxKeys {
			box = &mailbox{}
			a.mail[strings.Clone(p.key)] = box
		}
		isOpen := false
		walk(p.value, func(v *value) bool {
			for i, t := range v.taints {
				isOpen = isOpen || isOutside(t.source) && !t.safe.covers(traversal|shell|option)
				v.taints[i].safe |= safetyIn(r.vetted, t.origin) | asVetted(r.lastFacts.safetyOf(t))
			}
			return true
		})
		if box != nil && isOpen && len(box.parcels) < maxParcels && !slices.ContainsFunc(box.parcels, p.isLike) {
			box.parcels, box.isNew = append(box.parcels, p), true
		}
	}
}

func (p parcel) isLike(q parcel) bool {
	return p.at == q.at && slices.EqualFunc(taintsOf(p.value), taintsOf(q.value), func(s, t taint) bool { return s.safe == t.safe && s.String() == t.String() })
}

// take returns what has been left under a key, or nil. Only the runs that are made for it see that, so that the order of files does not matter.
func (in *interpreter) take(key string) (all *value) {
	if !in.isTaking || in.mail[key] == nil {
		return nil
	}
	for _, p := range in.mail[key].parcels {
		v := p.value
		if strings.HasPrefix(key, memberKey) && p.at.Path == in.frame.module.Path && in.frame.caller == nil && len(in.frame.module.middleware)+len(in.mounted) > 0 {
			continue // Its own file says which routes it runs for.
		}
		if p.class != "" && in.load(p.classFile) != nil {
			v = in.copyOf(v)
			v.object.class = in.ownGlobal(in.load(p.classFile), p.class)
		}
		if in.mail[key].isContested {
			v = doubted(v)
		}
		all = join(all, v)
	}
	return all
}

// doubted vets the input in a parcel's value, which no other holds.
func doubted(v *value) *value {
	walk(v, func(inner *value) bool {
		for i := range inner.taints {
			inner.taints[i].safe |= asVetted(everything)
		}
		return true
	})
	return v
}

func (in *interpreter) evalTake(n *ir.Node) *value {
	return join(in.take(n.Text), in.evalIfGiven(n.Arg(0)))
}
