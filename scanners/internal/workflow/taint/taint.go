package taint

import (
	"slices"

	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// shape says which characters an outsider can put in a value.
type shape uint8

const (
	// harmless values are numbers, commit ids and sanitized words.
	harmless shape = iota
	// oneLine values, such as branch names, have no line break.
	oneLine
	// nameList values, such as the names of changed files, have line breaks only between their items.
	nameList
	// quoted values are JSON: any text, with its double quotes and line breaks escaped.
	quoted
	freeText
)

// referent is what a value can be used to look up.
type referent uint8

const (
	nothing referent = iota
	// thread is an issue or pull request that an outsider wrote in.
	thread
	// commit is a fixed commit of a fork.
	commit
	// branch is code that an outsider can change at any time.
	branch
)

// taint marks a value that someone outside the workflow chooses. It is never changed once made.
type taint struct {
	// source names the origin in our words, never in the file's.
	source string
	shape  shape
	names  referent
	// confirmed is set when an outsider is known to choose the value. Otherwise it takes write
	// access, or has passed through a program that may have cleaned it.
	confirmed bool
	// wasConfirmed is set when it was confirmed until it passed through such a program.
	wasConfirmed bool
	// canRunCode is set when whoever chooses the value can already run code in the job.
	canRunCode bool
	// record is set for an object from GitHub's API, some of whose fields are an outsider's.
	// It is the name of the last field selected.
	record string
	trail  *trail
}

// Hop is one step of a flow.
type Hop struct {
	At   model.Place
	Note string
}

// trail is a flow from its end backwards, so that flows share their beginnings.
type trail struct {
	Hop
	previous *trail
	length   int
}

// maxHops keeps flows readable. A longer one keeps its beginning and its sink.
const maxHops = 24

func (t taint) via(at model.Place, note string) taint {
	next := &trail{Hop: Hop{At: at, Note: note}, previous: t.trail, length: 1}
	if t.trail != nil {
		next.length += t.trail.length
	}
	if next.length <= maxHops {
		t.trail = next
	}
	return t
}

func (t taint) hops() []Hop {
	var hops []Hop
	for step := t.trail; step != nil; step = step.previous {
		hops = append(hops, step.Hop)
	}
	slices.Reverse(hops)
	return hops
}

// taints holds the first taint of each sort, so it stays small however many values meet.
type taints []taint

func (ts taints) union(more taints) taints {
	for _, t := range more {
		if !slices.ContainsFunc(ts, func(u taint) bool {
			return t.shape == u.shape && t.names == u.names && t.rank() == u.rank() && t.wasConfirmed == u.wasConfirmed &&
				(t.record == "") == (u.record == "")
		}) {
			ts = append(slices.Clip(ts), t)
		}
	}
	return ts
}

// rank orders taints by how likely they are to do harm.
func (t taint) rank() int {
	switch {
	case t.confirmed:
		return 2
	case t.canRunCode:
		return 0
	default:
		return 1
	}
}

// worst returns the highest in rank of the taints that pass the test.
func (ts taints) worst(test func(taint) bool) (worst taint, found bool) {
	for _, t := range ts {
		if test(t) && (!found || t.rank() > worst.rank()) {
			worst, found = t, true
		}
	}
	return worst, found
}

func isText(t taint) bool { return t.shape > harmless }

func isUntrustedText(t taint) bool { return isText(t) && t.confirmed }

func isFreeText(t taint) bool { return t.shape == freeText }

func maybeSanitized(t taint) taint {
	t.confirmed, t.wasConfirmed, t.record = false, t.confirmed || t.wasConfirmed, ""
	return t
}

// fromOwnJob marks what a fork gives to its own pull_request job.
func fromOwnJob(t taint) taint {
	t.confirmed, t.wasConfirmed, t.canRunCode = false, false, true
	return t
}

func sanitized(t taint) taint {
	t.shape, t.record = harmless, ""
	return t
}

func flattened(t taint) taint {
	t.shape, t.record = min(t.shape, oneLine), ""
	return t
}

func listed(t taint) taint {
	t.shape, t.record = min(t.shape, nameList), ""
	return t
}

func encoded(t taint) taint {
	if isText(t) {
		t.shape = quoted
	}
	return t
}

func decoded(t taint) taint {
	if t.shape == quoted {
		t.shape = freeText
	}
	return t
}
