package taint

import "slices"

// What is left of a text or a list when some is taken away has an origin of its own. A check of it
// counts for the whole only as far as nothing dangerous was taken.

// partName is the name of such an origin. It is no part of a source's identity.
const partName = "(part)()"

// maxCuts is how many parts of parts are told apart.
const maxCuts = 6

// cuts counts the parts between an origin and its whole.
func (o *origin) cuts() (count int) {
	for ; o.name == partName; o = o.parent {
		count++
	}
	return count
}

// whole returns the text that an origin is a part of, or else the origin itself.
func (o *origin) whole() *origin {
	for o.name == partName {
		o = o.parent
	}
	return o
}

// partOf returns the taint of what is left of input after losing the characters that it is now safe from.
func (in *interpreter) partOf(t taint, removed safety) taint {
	if t.untrusted() && removed != 0 && t.cuts() < maxCuts {
		t.origin = in.memberOrigin(originKey{parent: t.origin, name: partName, source: t.source, removed: removed})
	}
	return t
}

// markAsPart changes a new value into one whose checks say nothing of the text that it was taken from.
func (in *interpreter) markAsPart(v *value) {
	for i, t := range v.taints {
		v.taints[i] = in.partOf(t, everything)
	}
}

// filtered returns the items that a test has let through, given what it shows of those that it has not.
func (in *interpreter) filtered(items []*item, ofOthers []fact) []*item {
	return in.asParts(items, func(it *item, o *origin) safety {
		if !it.many {
			return 0 // It is there whole, or not at all.
		}
		return ^safetyIn(ofOthers, o)
	})
}

// selectedByLoop returns the items that a loop adds to a list, having let through only the elements that passed its tests.
func (in *interpreter) selectedByLoop(items []*item) []*item {
	rounds := in.branch.roundsWithin(in.frame.returns.branch)
	if len(rounds.over) == 0 {
		return items
	}
	shown := in.facts.since(rounds.start)
	return in.asParts(items, func(_ *item, o *origin) safety {
		if !slices.ContainsFunc(rounds.over, func(t taint) bool { return t.origin == o }) {
			return 0
		}
		return safetyIn(shown, o)
	})
}

func (in *interpreter) asParts(items []*item, removed func(*item, *origin) safety) []*item {
	items = slices.Clone(items)
	for i, it := range items {
		if v := retaint(it.value, func(t taint) taint { return in.partOf(t, removed(it, t.origin)) }); v != it.value {
			items[i] = &item{value: v, many: it.many, branch: it.branch}
		}
	}
	return items
}

// wholeFacts returns what a check of a part shows of the texts that it was taken from.
func wholeFacts(part *origin, safe safety) (shown []fact) {
	for o := part; o.removed != 0; o = o.parent {
		if safe = safe.before(o.removed); safe == 0 {
			break
		}
		shown = append(shown, fact{origin: o.parent, safe: safe})
	}
	return shown
}

// before returns what held of a text that is safe from s now that it has been made safe from removed.
func (s safety) before(removed safety) safety {
	if s&traversal != 0 {
		s |= notAbsolute
	}
	if s&shell != 0 {
		s |= noShellSyntax
	}
	for _, implied := range [...][2]safety{
		{noSlash | traversal, noSlash | notAbsolute},
		{noParent | notAbsolute, traversal | vettedPath},
		{noParent, vettedParent},
		{noShellSyntax, shell | vettedCommand},
		{option, vettedOption},
	} {
		if removed&implied[0] != 0 {
			removed |= implied[1]
		}
	}
	return s &^ (removed | hasScheme | isAbsolute)
}
