package taint

import (
	"slices"

	"github.com/pawl/pawl/internal/flow/ir"
)

// parcel is a value that holds nothing of the files that were loaded when it was left, since those are let go.
type parcel struct {
	key, holder string
	at          Place
	value       *value
	// members are the facts about its input's members, which their own taints cannot hold until they are read.
	members []fact
	// class is the name of a record's class, which classFile declares.
	class, classFile string
	// isDoubtful is set if what a taker gets may have been checked or replaced on the way.
	isDoubtful bool
}

// packer copies the texts in a value, with what is known of their safety, as far as its room goes.
type packer struct {
	*interpreter
	at   Place
	room int
}

func (in *interpreter) newParcel(text string, v *value, at Place) parcel {
	// largestMessage is the most members that an object has which is made only to be handed over.
	const largestMessage = 8
	packing := packer{interpreter: in, at: at, room: maxSize}
	p := parcel{at: at, value: packing.pack(v, 0)}
	p.key, p.holder = ir.SplitKey(text)
	p.noteMembers(in.facts.since(nil), func(safe safety) safety { return safe })
	if v.kind == record && v.object.class != nil {
		if c := in.forced(v.object.class); c.kind == class {
			p.class, p.classFile = c.text, c.object.home.module.Path
		}
		p.isDoubtful = len(v.object.members) > largestMessage // It holds a request's whole state, which other code goes on changing.
	}
	return p
}

// noteMembers keeps what is left of the facts that are about the parcel's input.
func (p *parcel) noteMembers(known []fact, left func(safety) safety) {
	taints := taintsOf(p.value)
	for _, f := range known {
		f.safe = left(f.safe)
		if f.origin != nil && f.safe != 0 && slices.ContainsFunc(taints, func(t taint) bool { return f.origin.within(t.origin) || t.within(f.origin) }) && !slices.Contains(p.members, f) {
			p.members = append(p.members, f)
		}
	}
}

func (p *packer) pack(v *value, depth int) *value {
	const deepest = 3
	if v == nil {
		return nil
	}
	if p.room--; p.room < 0 {
		return opaque(v.text)
	}
	v = p.forcedIfUntrusted(v)
	own := &value{kind: v.kind, text: v.text, truth: v.truth, path: v.path, size: v.size, marks: v.marks & (inert | spreadOut | separator | segment | fragment)}
	switch {
	case v.kind == concat || v.kind == choice:
		for _, part := range v.parts {
			own.parts = append(own.parts, p.pack(part, depth))
		}
	case v.kind == list && depth < deepest:
		own.object = &object{}
		for _, it := range v.items()[:min(len(v.items()), maxAlternatives)] {
			own.object.rest.items = append(own.object.rest.items, &item{value: p.pack(it.value, depth+1), many: it.many})
		}
	case v.kind == record && depth < deepest:
		own.object = &object{rest: cell{value: p.pack(v.object.rest.value, depth+1)}}
		for _, m := range v.object.members[:min(len(v.object.members), maxAlternatives)] {
			own.object.slot(m.name).value = p.pack(m.value, depth+1)
		}
	case v.kind >= list:
		return opaque(v.text)
	default:
		for _, t := range v.taints {
			if isOutside(t.source) && t.read != nil {
				own.taints = append(own.taints, p.packTaint(t))
			}
		}
		if names := p.knownMembers(v); len(own.taints) > 0 && len(names) > 0 && depth < deepest {
			rest := own.with(spreadOut)
			own = newRecord()
			own.object.rest.value = rest
			for _, name := range names[:min(len(names), maxAlternatives)] {
				own.object.slot(name).value = p.pack(p.member(v, name, p.at.Span), depth+1)
			}
		}
	}
	return own
}

// knownMembers returns the members of input that have a declared type, or have been replaced.
func (in *interpreter) knownMembers(v *value) (names []string) {
	holders := []*object{in.overlays[v]}
	if v.typ != nil {
		if typ := in.forced(v.typ); typ.kind == record {
			holders = append(holders, typ.object)
		} else if typ.kind == class {
			for _, field := range typ.object.declaration.Fields {
				names = append(names, field.Name)
			}
		}
	}
	for _, o := range holders {
		for i := 0; o != nil && i < len(o.members); i++ {
			names = append(names, o.members[i].name)
		}
	}
	for key := range in.run.kept {
		if len(v.taints) == 1 && key.input == v.taints[0].origin {
			names = append(names, key.name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (p *packer) packTaint(t taint) taint {
	safe := p.facts.safetyOf(t)
	for _, danger := range [...]safety{traversal, shell, option} {
		if p.isVetted(t, danger) {
			safe |= asVetted(danger)
		}
	}
	t.safe, t.read, t.joined = safe, t.read.detached(), t.joined.detached()
	t.read.leftAt = append(slices.Clip(t.read.leftAt), p.at)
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

// dangers returns those that some of the parcel's input is neither safe from nor vetted for.
func (p parcel) dangers() (open safety) {
	for _, t := range taintsOf(p.value) {
		for _, danger := range [...]safety{traversal, shell, option} {
			if isOutside(t.source) && !t.safe.covers(danger) {
				open |= danger
			}
		}
	}
	return open
}

func (p parcel) isLike(q parcel) bool {
	return p.at == q.at && len(p.members) == len(q.members) && p.isDoubtful == q.isDoubtful &&
		slices.EqualFunc(taintsOf(p.value), taintsOf(q.value), func(s, t taint) bool { return s.safe == t.safe && s.String() == t.String() })
}

// unpack returns a parcel's value, and assumes what is known of it.
func (in *interpreter) unpack(p parcel, isDoubtful bool) *value {
	for _, f := range p.members {
		for o := f.origin; o.parent != nil && o.removed == 0; o = o.parent {
			in.origins[originKey{parent: o.parent, name: o.name, source: o.source}] = o
		}
	}
	in.assume(p.members)
	if isDoubtful || p.isDoubtful {
		in.assume(safeFacts(p.value, asVetted(everything)))
	}
	if p.class == "" || in.load(p.classFile) == nil {
		return p.value
	}
	v := in.copyOf(p.value)
	v.object.class = in.ownGlobal(in.load(p.classFile), p.class)
	return v
}
