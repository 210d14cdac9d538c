package taint

import (
	"slices"

	"github.com/pawl/pawl/internal/flow"
)

// deferred is work that is put off until a value turns out to matter, such as loading an import.
type deferred struct {
	work   func() *value
	first  *deferred
	next   func(*value) *value
	result *value
	frame  *frame
	// module is what must be loaded, if that is what was put off.
	module *importedModule
	length int
}

// then returns the work of d followed by next, or nil if the chain is too long to be of use.
func (d *deferred) then(next func(*value) *value) *deferred {
	const longest = 24
	if d.length == longest {
		return nil
	}
	return &deferred{first: d, next: next, frame: d.frame, module: d.module, length: d.length + 1}
}

// forced returns v after doing all that was put off.
func (in *interpreter) forced(v *value) *value {
	if !v.may(func(alt *value) bool { return alt.later != nil }) {
		return v
	}
	return v.each(func(alt *value) *value {
		if alt.later == nil {
			return alt
		}
		result := in.finish(alt.later)
		if result == nil || result.kind == unknown && result.symbol == nil && result.typ == nil && result.path == 0 && result.proof == nil && result.safe == 0 &&
			!isUntrusted(result) && len(result.taints) > 0 && !slices.ContainsFunc(result.taints, func(t taint) bool { return t.safe != 0 || t.source != "" }) {
			// Nothing was learnt, and what was checked is the value as it was.
			result = alt.clone()
			result.later = nil
		}
		return result
	})
}

func (in *interpreter) finish(d *deferred) *value {
	if d.result != nil || d.work == nil && d.next == nil || in.depth > flow.MaxDepth/2 {
		return d.result
	}
	work, next, saved := d.work, d.next, in.frame
	d.work, d.next = nil, nil
	in.depth += 4
	in.lasting(func() {
		in.frame = d.frame
		var result *value
		if work != nil {
			result = work()
		} else if first := in.finish(d.first); first != nil {
			result = next(first)
		}
		if result != nil {
			d.result = in.forced(result)
		}
	})
	in.depth -= 4
	in.frame, d.first = saved, nil
	return d.result
}

func (in *interpreter) forcedIfUntrusted(v *value) *value {
	if v.later != nil && (v.later.result != nil || slices.ContainsFunc(v.taints, taint.untrusted)) {
		return in.forced(v)
	}
	return v
}

// forcedParts makes the calls that were put off and that gave a path its input, since they may have cleaned it.
func (in *interpreter) forcedParts(path *value) *value {
	switch {
	case !slices.ContainsFunc(in.unsafe(path, traversal), taint.untrusted):
		return path
	case path.kind != concat && path.kind != choice:
		return in.forcedIfUntrusted(path)
	}
	path = path.clone()
	path.parts = slices.Clone(path.parts)
	for i, part := range path.parts {
		path.parts[i] = in.forcedParts(part)
	}
	return path
}

func (in *interpreter) deferring(name string, work func() *value) *value {
	v := opaque(name)
	v.later = &deferred{work: work, frame: in.frame}
	return v
}
