package ratchet

import (
	"slices"

	"github.com/pawl/pawl/internal/finding"
)

// A flow that is not just as it was is known if each of its sources reached the same sink before. That holds after
// a partial fix, and after functions are renamed, moved, extracted or inlined, even if the finding is then reported
// elsewhere, or as several. Each known source stands for one of today's, so a further one is new.

// likeness says how sure it is that an end of today is a known one.
type likeness int

const (
	different likeness = iota
	// replaced is a function of another name in another file, where the known one has gone.
	replaced
	// renamedOrMoved is one that has kept either.
	renamedOrMoved
	// same is the function itself, or one that it was split into or merged with.
	same
)

// flowKey is what a known source and a present one must share. A finding without sources has the source "".
type flowKey struct {
	rule         finding.RuleID
	sink, source string
}

// claim is one source of a known finding, or with wholeFinding all of them.
type claim struct{ known, source int }

const wholeFinding = -1

// offers yields the keys under which a known finding's sources can be claimed.
func (e ends) offers(rule finding.RuleID, yield func(flowKey, int)) {
	for i, sink := range e.sinks {
		if slices.ContainsFunc(e.sinks[:i], func(earlier end) bool { return earlier.what == sink.what }) {
			continue
		}
		yield(flowKey{rule, sink.what, ""}, wholeFinding)
		for j, source := range e.sources {
			yield(flowKey{rule, sink.what, source.what}, j)
		}
	}
}

// flowKeysOf returns the keys of the known sources that a finding could claim.
func flowKeysOf(f finding.Finding) (keys []flowKey) {
	if f.Known.Ends == nil {
		return nil
	}
	for _, sink := range f.Known.Ends.Sinks {
		for _, source := range f.Known.Ends.Sources {
			keys = append(keys, flowKey{f.Rule.ID, sink.What, source.What})
		}
		if len(f.Known.Ends.Sources) == 0 {
			keys = append(keys, flowKey{f.Rule.ID, sink.What, ""})
		}
	}
	return keys
}

type flowMatcher struct {
	known []*knownFinding
	now   *functions
	// claims lists the known sources by their keys, and nearClaims by their functions too.
	claims     map[flowKey][]claim
	nearClaims map[nearKey][]claim
}

type nearKey struct {
	flowKey
	function
}

// matchFlows fills in matched for the findings whose ends are known.
func matchFlows(known []*knownFinding, findings []finding.Finding, now *functions, matched []int) {
	m := flowMatcher{known: known, now: now, claims: map[flowKey][]claim{}, nearClaims: map[nearKey][]claim{}}
	for i, k := range known {
		if k.left == 0 && k.spare == nil {
			continue
		}
		k.offers(k.rule, func(key flowKey, source int) {
			near := nearKey{key, k.sinks[0].function}
			if source != wholeFinding {
				near.function = k.sources[source].function
			}
			m.claims[key], m.nearClaims[near] = append(m.claims[key], claim{i, source}), append(m.nearClaims[near], claim{i, source})
		})
	}
	if len(m.claims) == 0 {
		return
	}
	// A finding without sources could take any entry of its sink, so those come last.
	for _, sourced := range []bool{true, false} {
		for _, least := range []likeness{same, replaced} {
			for i, f := range findings {
				if matched[i] == unmatched && f.Known.Ends != nil && sourced == (len(f.Known.Ends.Sources) > 0) {
					matched[i] = m.claimAll(f, least)
				}
			}
		}
	}
}

// claimAll uses up a known source for each of a finding's, and returns the known finding of the first.
func (m *flowMatcher) claimAll(f finding.Finding, least likeness) int {
	present := m.now.endsOf(f)
	open := slices.Clone(present.sources)
	if len(open) == 0 {
		open = []end{{function: present.sinks[0].function}}
	}
	first, before := unmatched, map[*knownFinding]knownFinding{}
	for wanted := same; wanted >= least; wanted-- {
		open = slices.DeleteFunc(open, func(source end) bool {
			c, ok := m.find(f, source, present.sinks, wanted)
			if !ok {
				return false
			}
			k := m.known[c.known]
			if _, saved := before[k]; !saved {
				before[k] = *k
				k.spare = slices.Clone(k.spare)
			}
			if k.take(c.source); first == unmatched {
				first = c.known
			}
			return true
		})
	}
	if len(open) == 0 {
		return first
	}
	for k, untouched := range before {
		*k = untouched
	}
	return unmatched
}

// find returns a known source that is free, and is at least so like a present one, as is its sink.
func (m *flowMatcher) find(f finding.Finding, source end, sinks []end, least likeness) (claim, bool) {
	for _, sink := range sinks {
		key := flowKey{f.Rule.ID, sink.what, source.what}
		m.claims[key] = withoutFirstWhile(m.claims[key], func(c claim) bool { return m.known[c.known].isSpent(c.source) })
		for _, claims := range [][]claim{m.nearClaims[nearKey{key, source.function}], m.claims[key]} {
			for _, c := range claims[:min(len(claims), mostTries)] {
				if k := m.known[c.known]; k.has(c.source) && k.severity >= f.Severity && m.likenessOf(k, c, f, source, sink) >= least {
					return c, true
				}
			}
		}
	}
	return claim{}, false
}

func (m *flowMatcher) likenessOf(k *knownFinding, c claim, f finding.Finding, source, sink end) likeness {
	stayed := k.path == f.Path || k.newPath == f.Path
	if !stayed && !k.movable {
		return different
	}
	ofSink, ofSource := different, different
	for _, old := range k.sinks {
		if old.what == sink.what {
			ofSink = max(ofSink, m.compare(old, sink, k.then))
		}
	}
	least := ofSink
	if c.source != wholeFinding && ofSink != different {
		ofSource = m.compare(k.sources[c.source], source, k.then)
		least = min(ofSink, ofSource)
	}
	// That one function has gone and another has come says little, unless more ties the two findings together.
	if !stayed && ofSource <= replaced && (ofSink == replaced || c.source == wholeFinding && ofSink < same) && k.context.Shared(f.Known.Context) < alikeUnderOneName {
		return different
	}
	return least
}

// compare says whether today's end can be an old one. The old tree's functions are nil for a baseline entry.
func (m *flowMatcher) compare(old, today end, then *functions) likeness {
	isNew := then == nil || then.count(today.function) < today.namesakes
	switch {
	case old.function == today.function, m.now.uses(old.function, today.function), then != nil && then.uses(today.function, old.function):
		return same
	case !isNew || m.now.count(old.function) >= old.namesakes:
		return different
	case old.path == today.path || old.name == today.name:
		return renamedOrMoved
	default:
		return replaced
	}
}

// has reports whether a source of a known finding is free.
func (k *knownFinding) has(source int) bool {
	return k.left > 0 || source != wholeFinding && k.spare != nil && k.spare[source] > 0
}

// isSpent reports whether it can never be free again, which one in a finding that is partly used up can.
func (k *knownFinding) isSpent(source int) bool { return k.spare == nil && !k.has(source) }

func (k *knownFinding) take(source int) {
	if k.spare == nil {
		k.spare = make([]int, len(k.sources))
	}
	if source == wholeFinding {
		k.left--
		return
	}
	if k.spare[source] == 0 {
		k.left--
		for i := range k.spare {
			k.spare[i]++
		}
	}
	k.spare[source]--
}

func withoutFirstWhile[T any](list []T, drop func(T) bool) []T {
	for len(list) > 0 && drop(list[0]) {
		list = list[1:]
	}
	return list
}
