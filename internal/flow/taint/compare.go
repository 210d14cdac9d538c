package taint

import (
	"slices"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

// forcedIfSmall forces a constant from another file that an untrusted value is compared with.
func (in *interpreter) forcedIfSmall(v, other *value) *value {
	if v.later != nil && (isUntrusted(other) || in.run.thorough) {
		if forced := in.forced(v); forced.constants() != nil {
			return forced
		}
	}
	return v
}

func (in *interpreter) equal(a, b *value, n *ir.Node) *value {
	a, b = in.forcedIfSmall(a, b), in.forcedIfSmall(b, a)
	isFixed := func(v *value) bool {
		return v.kind >= constant && v.kind <= null && v.proof == nil || v.constants() != nil
	}
	if isFixed(a) && !isFixed(b) || a.from == nil && b.from != nil || isUntrusted(b) && !isUntrusted(a) && a.from == nil {
		a, b = b, a
	}
	switch {
	case a.kind == constant && b.kind == constant:
		return newBoolean(a.text == b.text)
	case b.kind == boolean && b.truth == truthy:
		return answerOf(a)
	case b.kind == null, b.kind == boolean && b.truth == falsy, b.isText(""):
		if a.kind == constant || a.kind == boolean && b.kind == null && !in.language.DetachedMethods {
			return newAnswer(nil, nil)
		}
		empty := negated(a)
		if b.kind == constant {
			empty.proof.ifTrue = append(empty.proof.ifTrue, safeFacts(a, everything)...)
		}
		return empty
	}
	if a.from != nil {
		if a.from.effect == model.Cuts {
			in.run.noteRestricted(a, false)
		}
		if answer := in.equalDerived(a, b, in.site(n.Span)); answer != nil {
			return answer
		}
	}
	if b.kind == number {
		return newAnswer(nil, nil)
	}
	if isUntrusted(b) || a.kind != choice && sharesOrigin(a, b) {
		// A value that is equal to its sanitized form is as safe.
		return newAnswer(slices.Concat(safeFacts(a, in.asSafeAs(b)), safeFacts(b, in.asSafeAs(a)), addsNothing(a, b), addsNothing(b, a)), nil)
	}
	var differs safety
	for _, text := range b.constants() {
		if text == ".." {
			in.run.noteRestricted(a, false)
		}
		if a.has(segment) && text == ".." || len(text) == 1 && text != "." && text != "-" && isCharacter(n) {
			differs |= lacking(text)
		}
	}
	same := everything
	switch {
	case b.constants() == nil && b.path == 0 && !isUntrusted(a):
		same = 0 // Two parameters that are equal are as dangerous as before.
	case b.isText(".."):
		same = shell | option
	case b.kind == constant && len(b.text) == 1 && isCharacter(n):
		same = in.asCharacter(b.text)
	}
	return newAnswer(safeFacts(a, same), safeFacts(a, differs))
}

// asSafeAs returns what a value is safe from if it is equal to v. One that a server or a folder has named is no longer only the client's choice.
func (in *interpreter) asSafeAs(v *value) safety {
	if taints := taintsOf(v); isUntrusted(v) && !slices.ContainsFunc(taints, taint.outside) {
		return in.leastSafety(v) | asVetted(everything)
	}
	return in.leastSafety(v)
}

// leastSafety returns what all of v is safe from, apart from what only its place in a text gives it.
func (in *interpreter) leastSafety(v *value) safety {
	safe := everything
	for _, t := range taintsOf(v) {
		safe &= in.facts.safetyOf(t).closure()
	}
	return safe &^ notAbsolute
}

// isCharacter guesses from its short name that an operand is one character of a text.
func isCharacter(comparison *ir.Node) bool {
	return slices.ContainsFunc(comparison.Args, func(n *ir.Node) bool {
		return n != nil && n.Op == ir.Local && slices.Contains([]string{"c", "r", "b", "ch", "char"}, n.Text)
	})
}

// equalDerived compares a value that was computed from others with b. It returns nil if that shows nothing more.
func (in *interpreter) equalDerived(a, b *value, at site) *value {
	from := a.from
	if len(from.operands) == 0 {
		return nil
	}
	subject := from.operands[0]
	switch isZero := b.kind == number && b.text == "0"; from.effect {
	case model.Passes: // typeof
		if b.isText("string") {
			return newAnswer(nil, safeFacts(subject, everything))
		} else if b.isText("number") || b.isText("boolean") || b.isText("undefined") {
			return newAnswer(safeFacts(subject, everything), nil)
		}
	case model.Length, model.Counts:
		if isZero {
			return negated(a)
		} else if from.effect == model.Length && b.kind == number {
			shown, _ := subject.shows(truthy) // A match has its groups.
			return newAnswer(append(originFacts(shown), uncutFacts(subject, b)...), nil)
		}
	case model.IndexOf:
		if isZero && from.names[0] != "last" {
			return in.hasPrefix(subject, from.operands[1], at, from.names)
		} else if b.kind == number && b.text == "-1" {
			return negated(in.wasFound(a))
		}
	case model.Locates:
		if b.kind == number && b.text == "-1" {
			return negated(in.wasFound(a))
		}
	case model.Cuts:
		if from.operands[1] != nil {
			return newAnswer(nil, nil)
		}
		if subject.kind == list {
			subject = firstPiece(in.element(subject))
		}
		if b.constants() != nil {
			return in.hasPrefix(subject, b, at, nil)
		}
		return newAnswer(in.withinFacts(subject), nil)
	case model.BaseName:
		if slices.ContainsFunc(taintsOf(b), func(t taint) bool { return holdsOrigin(subject, t.origin) }) {
			return newAnswer(safeFacts(subject, noSlash), nil)
		}
	case model.CommonPath:
		var within []fact
		for _, path := range from.operands {
			in.run.noteRestricted(path, true)
			within = append(within, in.withinFacts(path)...)
		}
		return newAnswer(within, nil)
	case model.CommonPrefix:
		if b.constants() == nil {
			return in.newContainment(tupleOf(from.operands...), from.at, byCharacters, false, truthy)
		}
	default:
	}
	return nil
}

// firstPiece returns a piece of a text as its start. Only in a normalised path is that where any ".." must be.
func firstPiece(piece *value) *value {
	if !piece.has(segment) || piece.path&model.Relative != 0 || piece.from != nil && piece.from.operands[0].path&model.Normalised != 0 {
		return piece
	}
	piece = piece.clone()
	piece.marks &^= segment
	return piece
}

// wasFound asks whether a search that returned a place found anything.
func (in *interpreter) wasFound(place *value) *value {
	if place.from.effect == model.Locates {
		return answerOf(place.from.operands[0])
	}
	return in.contains(place.from.operands[0], place.from.operands[1])
}

func (in *interpreter) less(a, b *value) *value {
	is := func(v *value, effects ...model.Effect) bool {
		return v.from != nil && slices.Contains(effects, v.from.effect)
	}
	isNumber := func(v *value, text string) bool { return v.kind == number && v.text == text }
	isCharacter := func(v *value) bool { return v.kind == constant && len(v.text) == 1 }
	switch {
	case is(a, model.IndexOf, model.Locates) && isNumber(b, "0"):
		return negated(in.wasFound(a))
	case is(b, model.IndexOf, model.Locates) && isNumber(a, "-1"):
		return in.wasFound(b)
	case is(b, model.Length, model.Counts) && isNumber(a, "0"):
		return answerOf(b)
	case is(b, model.Length) && isNumber(a, "1"):
		return newAnswer(nil, uncutFacts(b.from.operands[0], a))
	case is(a, model.Length, model.Counts) && isNumber(b, "1"):
		return negated(a)
	case isCharacter(b):
		return newAnswer(rangeFacts(a, func(char string) bool { return char < b.text }), rangeFacts(a, func(char string) bool { return char >= b.text }))
	case isCharacter(a):
		return newAnswer(rangeFacts(b, func(char string) bool { return char > a.text }), rangeFacts(b, func(char string) bool { return char <= a.text }))
	default:
		// NaN is neither less nor more than anything.
		return newAnswer(slices.Concat(numberFacts(a, traversal|shell), numberFacts(b, traversal|shell)), nil)
	}
}
