package taint

import (
	"slices"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

// site is a place in a file.
type site struct {
	in *module
	ir.Span
}

// origin identifies a value that the program does not choose, wherever it has been copied to: a source, a
// parameter or an unknown result, or a member of one. A check of an origin covers its members.
type origin struct {
	parent *origin
	name   string
	// source is "" for the result of an unknown call.
	source model.Source
	depth  int
	// decoded is set where escapes were decoded, which a check of the parent did not see.
	decoded bool
	// guessed is set for the result of an unknown function, which is only assumed to hold its arguments.
	guessed bool
	// isMember is set for a field or a key, and not for what is computed.
	isMember bool
	// isPiece is set for one of the pieces of a text that was cut at its slashes.
	isPiece bool
	// removed is set for a part, to what the rest may hold.
	removed safety
}

// maxOriginDepth is how many members deep origins are told apart.
const maxOriginDepth = 8

func (o *origin) String() string {
	if o = o.whole(); o.parent == nil {
		return o.name
	}
	return o.parent.String() + "." + o.name
}

func rootOf(o *origin) *origin {
	for o.parent != nil {
		o = o.parent
	}
	return o
}

func (o *origin) within(other *origin) bool {
	for ; o != nil; o = o.parent {
		if o == other {
			return true
		}
	}
	return false
}

// taint says that a value holds text from an origin.
type taint struct {
	*origin
	safe safety
	// read is where it entered the program, and joined where it was first put below a folder.
	read, joined *sighting
}

// sighting is a site, with the function that it is in.
type sighting struct {
	site
	fn *ir.Func
	// isOpen is set for a join that only makes a relative path absolute, from the working folder.
	isOpen bool
	// leftAt is where the value was left for other code on its way from here.
	leftAt []Place
}

// untrusted reports whether the taint is from a source, rather than from a parameter or an unknown call.
func (t taint) untrusted() bool {
	return t.source != "" && t.source != model.Parameter && t.source != model.Own
}

func (t taint) outside() bool { return isOutside(t.source) }

func (t taint) rank() int {
	switch {
	case t.untrusted():
		return 2
	case t.source == model.Parameter:
		return 1
	default:
		return 0
	}
}

// addTaints appends to all, which it may change. When there are too many, the most telling ones stay.
func addTaints(all, more []taint) []taint {
	for _, t := range more {
		i := 0
		for i < len(all) && all[i].origin != t.origin {
			i++
		}
		switch {
		case i < len(all):
			if all[i].safe != t.safe {
				all[i].safe = all[i].safe.closure() & t.safe.closure()
			}
		case len(all) < maxUnsourced, len(all) < maxTaints && t.source != "":
			all = append(all, t)
		case t.source != "":
			rank := t.rank()
			if i := slices.IndexFunc(all, func(known taint) bool { return known.source != t.source && known.rank() < rank }); i >= 0 {
				all[i] = t
			}
		}
	}
	return all
}

// walk calls visit on the values within v, as long as it returns true and a limit allows.
func walk(v *value, visit func(*value) bool) {
	w := walker{visit: visit, room: maxSize}
	w.walk(v, 0)
}

type walker struct {
	visit func(*value) bool
	room  int
}

func (w *walker) walk(v *value, depth int) {
	const deepestObject = 3
	if w.room--; v == nil || w.room < 0 {
		return
	}
	if !w.visit(v) {
		w.room = 0
		return
	}
	for _, part := range v.parts {
		w.walk(part, depth)
	}
	if v.object == nil || v.kind == class || depth == deepestObject {
		return
	}
	for _, it := range v.items() {
		w.walk(it.value, depth+1)
	}
	w.walk(v.object.rest.value, depth+1)
	for _, member := range v.object.members[:min(len(v.object.members), max(w.room, 0))] {
		w.walk(member.value, depth+1)
	}
}

func holds(v *value, test func(*value) bool) (found bool) {
	walk(v, func(inner *value) bool {
		found = test(inner)
		return !found
	})
	return found
}

func isUntrusted(v *value) bool {
	return holds(v, func(inner *value) bool { return slices.ContainsFunc(inner.taints, taint.untrusted) })
}

func isTainted(v *value) bool {
	return holds(v, func(inner *value) bool { return len(inner.taints) > 0 })
}

func taintsOf(values ...*value) []taint {
	var all [maxTaints]taint
	count := 0
	for _, v := range values {
		walk(v, func(inner *value) bool {
			count = len(addTaints(all[:count], inner.taints))
			return true
		})
	}
	return append([]taint(nil), all[:count]...)
}

// retaint returns v with change applied to its taints, also in texts and lists. It returns v itself if nothing changes.
func retaint(v *value, change func(taint) taint) *value { return retaintTo(v, change, 2) }

func retaintTo(v *value, change func(taint) taint, depth int) *value {
	result := v
	own := func() *value {
		if result == v {
			result = v.clone()
			result.taints, result.parts = slices.Clone(v.taints), slices.Clone(v.parts)
		}
		return result
	}
	for i, t := range v.taints {
		if changed := change(t); changed != t {
			own().taints[i] = changed
		}
	}
	for i, part := range v.parts {
		if changed := retaintTo(part, change, depth); changed != part {
			own().parts[i] = changed
		}
	}
	if result != v && v.later != nil {
		result.later = v.later.then(func(forced *value) *value { return retaint(forced, change) })
	}
	if v.kind == list && depth > 0 {
		items, copied := v.items(), false
		for i, it := range items {
			if changed := retaintTo(it.value, change, depth-1); changed != it.value {
				if !copied {
					items, copied = slices.Clone(items), true
				}
				items[i] = &item{value: changed, many: it.many, branch: it.branch}
			}
		}
		if copied {
			own().object = newList(items).object
		}
	}
	return result
}

func sanitized(v *value, safe safety) *value {
	if safe == 0 {
		return v
	}
	return retaint(v, func(t taint) taint {
		t.safe |= safe
		return t
	})
}

type originKey struct {
	parent  *origin
	name    string
	source  model.Source
	removed safety
	cutAt   string
}

// memberOrigin returns the one origin for a member of another, or for a source if there is no parent.
func (in *interpreter) memberOrigin(key originKey) *origin {
	if key.parent != nil && key.parent.depth >= maxOriginDepth && key.removed == 0 {
		return key.parent
	}
	o := in.origins[key]
	if o == nil {
		o = &origin{parent: key.parent, name: key.name, source: key.source, removed: key.removed, isPiece: key.cutAt == "/"}
		if key.parent != nil {
			o.depth = key.parent.depth
		}
		if key.parent != nil && key.removed == 0 {
			o.depth++
		}
		in.origins[key] = o
	}
	return o
}

// derived returns the taints of something that was read or computed from the values.
func (in *interpreter) derived(name string, from ...*value) []taint {
	return in.rename(taintsOf(from...), name)
}

// rename changes taints in place into those of a member.
func (in *interpreter) rename(taints []taint, name string) []taint {
	for i, t := range taints {
		taints[i].origin = in.memberOrigin(originKey{parent: t.origin, name: name, source: t.source})
	}
	return taints
}

func (in *interpreter) sourced(source model.Source, name string, at ir.Span) []taint {
	if root := in.run.root; !isOutside(source) && root != nil && in.workspace.Role(root.path) == flow.Test {
		source = model.Own // A test lists its own folders, and asks its own servers.
	}
	return []taint{{origin: in.memberOrigin(originKey{name: name, source: source}), read: in.sighting(at)}}
}

func (in *interpreter) sighting(at ir.Span) *sighting {
	return &sighting{site: in.site(at), fn: in.frame.outermost().fn}
}

// opaque returns a value of which nothing is known but its name.
func opaque(name string) *value {
	return &value{text: name, taints: []taint{{origin: &origin{name: name}}}}
}
