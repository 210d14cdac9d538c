package taint

import (
	"cmp"
	"slices"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

// An element, a word or a character has the origins of the whole. That is right for a check that all of them
// pass. This file takes back what a check shows where it is only known that one of them passed.

// round is one run of a loop's body.
type round struct {
	// start is what was known before it.
	start *facts
	// over are the taints of what the loop takes its elements from.
	over []taint
	// isSure is set for a loop over a list of constants, which runs at least once.
	isSure bool
}

// noteElement notes that the innermost loop of the current function takes an element of v.
func (in *interpreter) noteElement(v *value) {
	if in.frame.jumps.depth() == 0 {
		return
	}
	for b := in.branch; b != nil; b = b.outer {
		if b.round != nil {
			b.round.over = addTaints(b.round.over, sourcedTaints(v))
			return
		}
	}
}

// yieldedBy returns the first or the last of what a Go iterator gives to the body of a loop.
func (in *interpreter) yieldedBy(iterator *value, n *ir.Node) (all *value) {
	yield := newNative(func(k *call) *value {
		if values := k.values(); len(values) > 0 && n.Op == ir.Key {
			all = join(all, in.checked(values[0]))
		} else if len(values) > 0 {
			all = join(all, in.checked(values[len(values)-1]))
		}
		return newAnswer(nil, nil)
	})
	in.perhaps(func() *value { return in.invoke(iterator, &call{at: n.Span, args: itemsOf([]*value{yield})}) })
	return cmp.Or(all, opaque(iterator.text))
}

func sourcedTaints(v *value) []taint {
	return slices.DeleteFunc(taintsOf(v), func(t taint) bool { return t.source == "" })
}

// roundsWithin returns the outermost round that b is in and outer is not, with what all such rounds go over.
func (b *branch) roundsWithin(outer *branch) (all round) {
	for ; b != nil && !b.encloses(outer); b = b.outer {
		if b.round != nil && len(b.round.over) > 0 {
			all = round{start: b.round.start, over: addTaints(all.over, b.round.over)}
		}
	}
	return all
}

// elementsOf returns the taints of a list's elements, and of what a loop has computed them from.
func (in *interpreter) elementsOf(all *value) []taint {
	over := sourcedTaints(all)
	for _, it := range all.items() {
		over = addTaints(over, it.branch.roundsWithin(in.branch).over)
	}
	return over
}

// factsBesides returns the facts that are not about some wholes. Those about their members stay if the answer is
// the element that passed, since nothing else can say what is known of its members.
func factsBesides(known []fact, wholes []taint, answer *value) []fact {
	if len(known) == 0 {
		return nil
	}
	isElement := isTainted(answer)
	isAbout := func(f fact) bool {
		return slices.ContainsFunc(wholes, func(t taint) bool { return f.origin == t.origin || !isElement && f.origin.within(t.origin) })
	}
	if !slices.ContainsFunc(known, isAbout) {
		return known
	}
	return slices.DeleteFunc(slices.Clone(known), isAbout)
}

// ofOneElement returns v as a value that shows nothing of the wholes that the taints stand for. Its own taints stay checked.
func ofOneElement(v *value, wholes []taint) *value {
	if v == nil || len(wholes) == 0 || !v.may(func(alt *value) bool { return alt.proof != nil }) {
		return v
	}
	narrowed := func(alt *value) *value {
		if alt.proof == nil {
			return alt
		}
		return alt.proving(func(p *proof) {
			p.given, p.ifTrue, p.ifFalse = factsBesides(p.given, wholes, alt), factsBesides(p.ifTrue, wholes, alt), factsBesides(p.ifFalse, wholes, alt)
		})
	}
	if v.kind != choice {
		return narrowed(v)
	}
	v = v.clone()
	v.parts = slices.Clone(v.parts)
	for i, alt := range v.parts {
		v.parts[i] = narrowed(alt)
	}
	return v
}

// leavingLoops forgets what the loops that a return leaves have checked of their current elements, and returns its result.
func (in *interpreter) leavingLoops(result *value) *value {
	if in.frame.jumps.depth() == 0 {
		return result
	}
	left := in.branch.roundsWithin(in.frame.returns.branch)
	if len(left.over) == 0 {
		return result
	}
	result = ofOneElement(in.checked(result), left.over)
	kept := factsBesides(in.facts.since(left.start), left.over, result)
	in.facts = left.start
	for _, f := range slices.Backward(kept) {
		in.facts = &facts{fact: f, earlier: in.facts}
	}
	return result
}

// someElement returns the answer to whether some element of a list passes a test, given the answer for any one.
func (in *interpreter) someElement(all, each *value) *value {
	answer := answerOf(each)
	answer.truth = either
	answer.proof.ifTrue = factsBesides(answer.proof.ifTrue, in.elementsOf(all), answer)
	return answer
}

// everyElement is someElement for whether all of them pass.
func everyElement(each *value) *value {
	answer := answerOf(each)
	answer.truth, answer.proof.ifFalse = either, nil
	return answer
}

// apartFromCuts returns what a check of the pieces of a text shows of the text, which also holds what it was cut at.
func apartFromCuts(safe safety, piece *value, t taint) safety {
	if safe == everything || piece.from == nil || piece.from.effect != model.Splits {
		return safe
	}
	cutAt := lacking(piece.from.operands[1].text) &^ (noParent | option)
	if safe&cutAt == 0 || !slices.ContainsFunc(taintsOf(piece.from.operands[0]), func(whole taint) bool { return whole.origin == t.origin }) {
		return safe
	}
	if cutAt == noSlash {
		safe |= notAbsolute
	}
	return safe &^ cutAt
}

// isFilledWithConstants reports whether a list is sure to have an element, and has only constants.
func (in *interpreter) isFilledWithConstants(all *value) bool {
	items := all.items()
	return len(items) > 0 && !all.has(filtered) && !items[0].many && all.object.rest.value == nil &&
		(items[0].branch == nil || items[0].branch.encloses(in.branch)) && in.element(all).constants() != nil
}
