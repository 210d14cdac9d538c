package taint

import (
	"iter"
	"slices"
)

// fact is something that a test has shown: that an origin is safe from something, or that a value is true or false.
type fact struct {
	origin *origin
	safe   safety
	value  *value
	truth  truth
}

// facts are those that hold at a point of the program, latest first. Branches share the tail.
type facts struct {
	fact
	earlier *facts
}

// maxFacts is how many of the latest facts are consulted.
const maxFacts = 300

// maxLearnt is how many outlive a branch or a call.
const maxLearnt = 64

// since returns the facts that were added after start.
func (f *facts) since(start *facts) []fact {
	if f == start {
		return nil
	}
	// Counting first spares this frequent call a buffer.
	count := 0
	for range f.learnt(start) {
		count++
	}
	added := make([]fact, 0, count)
	for learnt := range f.learnt(start) {
		added = append(added, *learnt)
	}
	return added
}

func (f *facts) learnt(start *facts) iter.Seq[*fact] {
	return func(yield func(*fact) bool) {
		for at, n, kept := f, 0, 0; at != nil && at != start && n < maxFacts && kept < maxLearnt; at, n = at.earlier, n+1 {
			// That a value is true or false matters only just after the test.
			if at.origin == nil && kept >= 4 {
				continue
			}
			if kept++; !yield(&at.fact) {
				return
			}
		}
	}
}

func (f *facts) safetyOf(t taint) safety {
	safe := t.safe
	for n := 0; f != nil && n < maxFacts; f, n = f.earlier, n+1 {
		safe |= f.about(t.origin)
	}
	return safe
}

// repeats reports whether a fact about an origin adds nothing to the latest ones.
func (f *facts) repeats(next fact) bool {
	for n := 0; f != nil && n < maxLearnt/2; f, n = f.earlier, n+1 {
		if f.origin == next.origin && f.safe&next.safe == next.safe {
			return true
		}
	}
	return false
}

func (f *fact) about(o *origin) safety {
	if f.safe == hasScheme && o != f.origin {
		return 0
	}
	for ; f.origin != nil && o != nil && o.depth >= f.origin.depth; o = o.parent {
		if o == f.origin {
			return f.safe
		}
		if o.decoded {
			break
		}
	}
	return 0
}

func safetyIn(known []fact, o *origin) (safe safety) {
	for i := range known {
		safe |= known[i].about(o)
	}
	return safe
}

func (f *facts) truthOf(v *value) truth {
	for n := 0; v.truth == either && f != nil && n < maxFacts; f, n = f.earlier, n+1 {
		if f.value == v {
			return f.truth
		}
	}
	return v.truth
}

// common returns what holds if either a or b does.
func common(a, b []fact) []fact {
	if len(a) == 0 || len(b) == 0 {
		return nil
	}
	if slices.Equal(a, b) {
		return a
	}
	both := make([]fact, 0, 16)
	for i, pair := range [...][2][]fact{{a, b}, {b, a}} {
		own, other := pair[0], pair[1]
		for _, f := range own {
			if f.origin != nil {
				if f.safe = safetyIn(other, f.origin); f.safe != 0 {
					f.safe = f.safe.closure() & safetyIn(own, f.origin).closure()
				}
			}
			if (f.safe != 0 || f.origin == nil && i == 0 && slices.Contains(b, f)) && !slices.Contains(both, f) {
				both = append(both, f)
			}
		}
	}
	return append([]fact(nil), both...)
}

// safeFacts says that all that is in v is safe from something.
func safeFacts(v *value, safe safety) []fact {
	if safe == 0 {
		return nil
	}
	var found []fact
	for _, t := range taintsOf(v) {
		own := apartFromCuts(safe, v, t)
		found = append(append(found, fact{origin: t.origin, safe: own}), schemeFacts(t, safe)...)
		found = append(found, wholeFacts(t.origin, own)...)
	}
	return found
}

// assume adds facts to the current path. A run that only follows untrusted values needs none about others.
func (in *interpreter) assume(known []fact) {
	in.run.precautions.note(known)
	in.run.noteChecks(known)
	all := in.run.thorough || len(in.run.tests) > 0 || in.frame.outer == nil
	for _, f := range known {
		if all || f.origin == nil || (taint{origin: f.origin}).untrusted() {
			if f.origin == nil || !in.facts.repeats(f) {
				in.facts = &facts{fact: f, earlier: in.facts}
			}
		}
	}
}

// originFacts returns those of some facts that are about origins.
func originFacts(known []fact) []fact {
	count := 0
	for i := range known {
		if known[i].origin != nil {
			count++
		}
	}
	if count == len(known) {
		return known
	}
	kept := make([]fact, 0, count)
	for _, f := range known {
		if f.origin != nil {
			kept = append(kept, f)
		}
	}
	return kept
}
