package taint

import (
	"slices"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/model"
)

// noteAccess marks the tests that were made of a path that is now opened.
func (in *interpreter) noteAccess(path *value) {
	const latest = 32
	for _, test := range in.run.tests[max(0, len(in.run.tests)-latest):] {
		if test.use < guardsFile && slices.ContainsFunc(taintsOf(path), func(t taint) bool {
			return holdsOrigin(test.subject, t.origin) && in.facts.safetyOf(t).covers(traversal)
		}) {
			test.use = guardsFile
		}
		test.isUsedOutside = test.isUsedOutside || path == test.subject && slices.Contains(in.run.deciding, test) && len(in.unsafe(path, traversal)) > 0
	}
}

// noteUse looks at a call that is not followed, for what it may do with a path that was tested or with the answer.
func (in *interpreter) noteUse(k *call) {
	if len(in.run.tests) == 0 {
		return
	}
	all := words(k.name)
	if k.receiver != nil {
		all = append(all, words(k.receiver.text)...)
	}
	if hasAny(all, "error", "errorf", "fatal", "fatalf", "fail") && hasAny(all, "t", "b", "tb", "self", "pytest", "assert") {
		for _, test := range in.run.deciding {
			test.asserted, test.inTest = true, true
		}
	}
	for _, arg := range k.values() {
		if hasAny(all, "assert", "expect", "require") {
			in.noteAsserted(arg.tests())
		}
		if touchesFiles(k.name) && (arg.kind != record || !hasAny(all, "send")) { // A record that is sent is a message.
			in.noteAccess(arg)
		}
	}
}

func (in *interpreter) noteAsserted(tests []*containment) {
	for _, test := range tests {
		test.asserted = true
	}
}

// noteResult marks the tests whose answer, or whose approved path, a run returns.
func (r *run) noteResult(result *value) {
	if len(r.tests) == 0 {
		return
	}
	first := result.each(func(v *value) *value {
		if v.has(results) {
			return v.items()[0].value
		}
		return v
	})
	// A function that returns some text either way only picks a label.
	mayRefuse := first.may(func(v *value) bool { return v.truth == falsy && (v.kind != unknown || len(v.taints) == 0) })
	for _, test := range r.tests {
		approved := mayRefuse && first.may(func(v *value) bool {
			return v.object == nil && slices.ContainsFunc(taintsOf(v), func(t taint) bool { return t.safe.covers(traversal) && holdsOrigin(test.subject, t.origin) })
		})
		if approved || holds(result, func(v *value) bool { return v.proof != nil && slices.Contains(v.proof.tests, test) }) {
			test.use = max(test.use, returned)
		}
		isOwn := test.at.in.Path == r.root.path && r.root.span.Start <= test.at.Start && test.at.End <= r.root.span.End
		test.admitsAll = isOwn && !mayRefuse && test.use == unused && test.subject.kind == unknown && first.may(func(v *value) bool {
			return v.kind == unknown && len(v.taints) > 0 && slices.Equal(v.taints, test.subject.taints)
		})
	}
}

func (in *interpreter) containmentHit(test *containment) (hit, bool) {
	inTest := test.inTest || in.workspace.Role(test.at.in.Path) == flow.Test
	if inTest && (test.asserted || test.use == rejects) {
		return hit{}, false
	}
	h := hit{kind: HomeMadeTest, at: test.at.place(), sink: test.at.place()}
	switch {
	case test.flaw == byCharacters:
		h.detail = NoSeparator
	case test.resolved:
		h.detail = Sound
	case test.flaw == byRelativePath:
		h.detail = RelativePrefix
	case test.subject.path&model.LinksResolved != 0:
		h.detail = RootUnresolved
	case test.normalised:
		h.detail = Lexical
	default:
		h.detail = NotNormalised
	}
	h.fails = h.detail != Sound && !test.redundant && (test.use > unused || test.asserted) && !inTest
	if root := in.run.root; test.use == returned && !test.asserted && h.detail != NoSeparator && len(root.names) > 0 && selects(root.names[0]) {
		h.fails = false
	}
	h.admitsAll = test.admitsAll
	if h.detail == NoSeparator && test.excludes && !test.refuses && test.use < guardsFile {
		h.fails = false // It only turns too much away.
	}
	h.unproven = !in.isExploitable(test, h.detail)
	// Only a link gets past a test that is right as far as text goes. That a caller in another file is itself not called is no sign of one.
	h.fails = h.fails && (!h.unproven || h.detail == NoSeparator || h.detail == NotNormalised || in.run.root.path == h.at.Path)
	h.open = h.fails && (test.use < guardsFile || test.rootIsGiven) && !test.asserted
	return h, true
}

func hasFinalSeparator(path *value) bool {
	pieces := path.pieces()
	return len(pieces) > 1 && pieces[len(pieces)-1].isSlash()
}

// refusesSome reports whether a test has refused some values of an input, though not on every way to the current node.
func (test *containment) refusesSome(t taint) bool {
	return (test.refuses || test.leaves) && !test.isElsewhere && safetyIn(besidesRoot(safeFacts(test.subject, traversal), test.root), t.origin) != 0
}

// isExploitable reports whether a test is seen to let through what it is there to stop.
func (in *interpreter) isExploitable(test *containment, detail Detail) bool {
	hasInput := slices.ContainsFunc(taintsOf(test.subject), func(t taint) bool {
		return (isOutside(t.source) || t.source == model.Reply) && !isMemberOfGuess(t.origin)
	})
	switch detail {
	case NoSeparator:
		// Code that ends the path in a separator has given its roots one too.
		return (hasInput && (test.refuses || test.leaves || test.use == returned || test.use == guardsFile && !test.isUsedOutside) ||
			test.refuses && in.workspace.Role(test.at.in.Path) == flow.Shipped) && !test.subject.may(hasFinalSeparator)
	case NotNormalised:
		// A library's callers count on a test that turns their paths away from its files.
		return hasInput || test.use == guardsFile && (test.refuses || test.leaves) && in.isInLibrary(in.run.root.path) &&
			!in.workspace.IsProgram(in.run.root.path) && slices.ContainsFunc(taintsOf(test.subject), func(t taint) bool { return t.source == model.Parameter })
	default:
		// Only a link gets past the others, so it takes an attacker who can make one.
		return hasInput && in.run.makesLinks
	}
}

func (in *interpreter) reportDiscarded(k *call, name string) {
	if at := in.site(k.at).place(); in.workspace.Role(at.Path) != flow.Test {
		in.run.hits = append(in.run.hits, hit{kind: DiscardedAnswer, at: at, sink: at, name: name, fails: true})
	}
}

// noteBackedUp marks the lexical tests of a path that is also tested with its links resolved.
func noteBackedUp(tests []*containment) {
	for _, sound := range tests[:min(len(tests), maxItems)] {
		for _, test := range tests {
			test.redundant = test.redundant || sound.resolved && !test.resolved && test.flaw != byCharacters && sharesOrigin(test.subject, sound.subject)
		}
	}
}
