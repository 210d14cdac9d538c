package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

// Middleware leaves input on a request or in its context, and a handler leaves it on a channel or with an event.
// The code that takes it is not called from there. It is sought by the key's name, and run once the input is known.

const (
	// maxKeys is how many keys are followed in a tree.
	maxKeys = 256
	// maxParcels is how many values that are open to the same dangers are followed under each.
	maxParcels = 8
	memberKind = "member"
)

// mailbox holds the input that has been left under one key.
type mailbox struct {
	parcels []parcel
	// isNew is set while its takers have not been run on all of that.
	isNew bool
	// isContested is set if other code stores something else under the key, which may be what a taker gets.
	isContested bool
	// isCheckedOnTheWay is set if middleware tests what it takes, and goes on.
	isCheckedOnTheWay bool
}

// holdsOne reports whether a value replaces the one before it under a key, unlike on a channel.
func holdsOne(key string) bool {
	kind, _ := ir.KindAndName(key)
	return kind == memberKind || kind == "context"
}

// leaveUnder notes a value under a key, if it holds outside input.
func (in *interpreter) leaveUnder(text string, v *value, at ir.Span) {
	r := in.run
	holdsInput := func(v *value) bool {
		return slices.ContainsFunc(taintsOf(v), func(t taint) bool { return isOutside(t.source) && t.read != nil })
	}
	if r.root == nil || len(r.parcels) >= maxKeys || in.workspace.Role(r.root.path) == flow.Test || !holdsInput(v) {
		return
	}
	key, _ := ir.SplitKey(text)
	for i := range r.parcels {
		r.parcels[i].isDoubtful = r.parcels[i].isDoubtful || r.parcels[i].key == key && holdsOne(key)
	}
	// Each route may have its own middleware from a factory, as with a schema of its own.
	maker := in.frame.outermost()
	isOneOfMany := strings.HasPrefix(key, memberKind) && maker != in.frame && len(maker.fn.Params) > 0
	for _, alt := range in.forced(v).alternatives() {
		if holdsInput(alt) {
			p := in.newParcel(text, alt, in.site(at).place())
			p.isDoubtful = p.isDoubtful || isOneOfMany
			r.parcels, in.steps = append(r.parcels, p), in.steps+maxSize/10
		}
	}
}

// post keeps what a run has left. Its later checks may have come before the taker runs.
func (a *analysis) post(r *run) {
	for _, p := range r.parcels {
		p.noteMembers(r.vetted, func(safe safety) safety { return safe })
		p.noteMembers(r.lastFacts.since(nil), asVetted)
		box, dangers := a.mail[p.key], p.dangers()
		if dangers == 0 || box != nil && slices.ContainsFunc(box.parcels, p.isLike) {
			continue
		}
		if box == nil && len(a.mail) < maxKeys {
			box = &mailbox{}
			a.mail[strings.Clone(p.key)] = box
		}
		if box == nil || len(slices.DeleteFunc(slices.Clone(box.parcels), func(q parcel) bool { return q.dangers() != dangers })) == maxParcels {
			a.dropped[p.at.Path] = true
			continue
		}
		box.parcels, box.isNew = append(box.parcels, p), true
	}
}

// take returns what has been left under a key, or nil. Only the runs that are made for it see that, so that the order of files does not matter.
func (in *interpreter) take(text string) (all *value) {
	key, holder := ir.SplitKey(text)
	box := in.mail[key]
	if !in.isTaking || box == nil {
		return nil
	}
	if !slices.Contains(in.run.taken, box) && holdsOne(key) {
		in.run.taken = append(in.run.taken, box)
	}
	m := in.frame.module
	isRoute := in.frame.caller == nil && m.hasMiddleware && !slices.ContainsFunc(m.middleware, func(before middleware) bool { return before.fn.closure.fn == in.frame.fn })
	for _, p := range box.parcels {
		if strings.HasPrefix(key, memberKind) && p.at.Path == m.Path && isRoute {
			continue // Its own file says which routes it runs for.
		}
		all = join(all, in.unpack(p, box.isContested || holder != "" && p.holder != "" && holder != p.holder))
	}
	return all
}

func (in *interpreter) evalTake(n *ir.Node) *value {
	return join(in.take(n.Text), in.evalIfGiven(n.Arg(0)))
}

// noteTaker looks at a run that was made to take input. Its function may return that to others, or check it for those that come after.
func (in *interpreter) noteTaker(c *closure, result *value) {
	isTaken := func(t taint) bool { return t.read != nil && t.read.leftAt != nil }
	if c.fn.Name != "" && c.home.outer == nil && slices.ContainsFunc(taintsOf(result), isTaken) {
		info := in.infoOf(c.home.module, c.fn)
		in.producers = append(in.producers, &funcInfo{path: info.path, names: info.names, span: info.span, returns: model.Request})
	}
	if len(in.run.reached) > 0 {
		return // It is a handler, and its checks are its own.
	}
	for _, box := range in.run.taken {
		isChecked := func(p parcel) bool {
			isAbout := func(f fact) bool {
				return f.origin != nil && f.safe != everything && !slices.Contains(p.members, f) && f.safe != asVetted(everything) && holdsOrigin(p.value, f.origin)
			}
			return slices.ContainsFunc(in.run.vetted, isAbout) || slices.ContainsFunc(in.run.lastFacts.since(nil), isAbout) ||
				slices.ContainsFunc(in.run.restrictions, func(test restriction) bool { return holdsOrigin(p.value, test.input) })
		}
		box.isCheckedOnTheWay = box.isCheckedOnTheWay || slices.ContainsFunc(box.parcels, isChecked)
	}
}
