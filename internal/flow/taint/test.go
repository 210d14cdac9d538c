package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

func (in *interpreter) applyTest(effect model.Effect, op *operation) *value {
	a, b := op.operand(0), op.operand(1)
	switch effect {
	case model.HasPrefix:
		if len(op.values) > 2 {
			return newAnswer(nil, nil)
		}
		if op.entry.Path != 0 { // It is meant for paths.
			return in.newContainment(a, in.site(op.at), byCharacters, false, truthy)
		}
		return in.hasPrefix(a, b, in.site(op.at), op.names())
	case model.Contains:
		return in.contains(a, b)
	case model.ContainsAny:
		chars := strings.Join(in.forced(b).constants(), "")
		return newAnswer(nil, safeFacts(a, lackingAll(func(char string) bool { return strings.Contains(chars, char) })))
	case model.IndexOf:
		from := &derivation{effect: effect, operands: []*value{a, b}, at: in.site(op.at), names: op.names()}
		if name := strings.ToLower(op.name); strings.HasPrefix(name, "last") || name == "rfind" || name == "rindex" {
			from.names = []string{"last"}
		}
		return &value{marks: inert, from: from}
	case model.IsAbsolute:
		return newAnswer(safeFacts(a, option), safeFacts(a, notAbsolute))
	case model.Within:
		return newAnswer(in.withinFacts(a), nil)
	case model.MustBeWithin:
		in.assume(in.withinFacts(a))
		return &value{text: op.name, taints: taintsOf(a), path: model.FilePath | model.Relative}
	default:
		return in.matches(in.forced(a), b, effect, op)
	}
}

// names returns what the first two operands are called in the text.
func (op *operation) names() []string {
	return []string{nameOf(op.nodeAt(0)), nameOf(op.nodeAt(1))}
}

// withinFacts returns what a comparison of whole components shows. It cannot see a ".." that is still in the path.
func (in *interpreter) withinFacts(path *value) []fact {
	if in.forced(path).path&model.Normalised == 0 {
		return safeFacts(path, notAbsolute)
	}
	return safeFacts(tupleOf(path, in.forced(path)), traversal)
}

func (in *interpreter) hasPrefix(subject, prefix *value, at site, names []string) *value {
	if prefix = in.spelledOut(prefix); prefix.kind == list {
		prefix = in.element(prefix)
	}
	whole := subject
	if prefix.constants() == nil || prefix.may(isParent) || prefix.may((*value).isSlash) || isUntrusted(subject) {
		subject = in.forced(subject)
	}
	whole = tupleOf(whole, subject)
	if answer := in.testContainment(subject, prefix, at, names); answer != nil {
		return answer
	}
	ifTrue, ifFalse := everything, safety(0)
	for _, alt := range prefix.alternatives() {
		text, isWhole := alt.prefix()
		var own safety
		if text != "" && text[0] != '-' || text == "" && !isUntrusted(alt) {
			own = option | notAbsolute
		}
		if subject.path&model.Normalised != 0 && (strings.Trim(text, `./\`) != "" || !isWhole) {
			own |= traversal
		}
		ifTrue &= own
		switch {
		case !isWhole:
		case text == "-", text == "--":
			ifFalse |= option
		case alt.isSlash():
			ifFalse |= notAbsolute
		case (isParent(alt) || text == ".") && (subject.path&model.Normalised != 0 || subject.has(segment)):
			ifFalse |= noParent
		}
	}
	return newAnswer(safeFacts(whole, ifTrue), safeFacts(whole, ifFalse))
}

// spelledOut forces v, and the constants from other files that it is made of.
func (in *interpreter) spelledOut(v *value) *value {
	return in.forced(v).each(func(alt *value) *value {
		if alt.kind != concat {
			return alt
		}
		alt = alt.clone()
		alt.parts = slices.Clone(alt.parts)
		for i, part := range alt.parts {
			alt.parts[i] = in.forced(part)
		}
		return alt
	})
}

func isParent(v *value) bool {
	text, whole := v.prefix()
	return whole && strings.TrimRight(text, `/\`) == ".."
}

// contains asks whether a list, a table or a text holds the needle.
func (in *interpreter) contains(all, needle *value) *value {
	if len(taintsOf(needle)) > 0 {
		all = in.forced(all)
	}
	needle = in.forcedIfSmall(needle, all)
	if texts := needle.constants(); texts != nil {
		var lacks safety
		for _, text := range texts {
			lacks |= lacking(text)
		}
		if all.kind == list && !in.element(all).has(segment) && all.text != "parts" {
			lacks &= noParent
		}
		return newAnswer(nil, safeFacts(all, lacks))
	}
	if all.text == "parents" {
		var within []fact
		for _, t := range taintsOf(all) {
			within = append(within, fact{origin: t.origin, safe: traversal}, fact{origin: t.parent, safe: traversal})
		}
		return newAnswer(within, nil)
	}
	if all.kind == concat || slices.ContainsFunc(taintsOf(all), func(t taint) bool { return t.untrusted() && t.source != model.Listing }) {
		return newAnswer(nil, nil)
	}
	var lacks safety
	if all.kind == list || all.kind == constant {
		for _, text := range in.element(all).constants() {
			if text != "." && text != "-" && (text != ".." || needle.has(segment)) {
				lacks |= lacking(text)
			}
		}
	}
	return newAnswer(safeFacts(needle, everything), safeFacts(needle, lacks))
}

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
		if answer := in.equalDerived(a, b, in.site(n.Span)); answer != nil {
			return answer
		}
	}
	if b.kind == number {
		return newAnswer(nil, nil)
	}
	if isUntrusted(b) || a.kind != choice && sharesOrigin(a, b) {
		// A value that is equal to its sanitized form is as safe.
		return newAnswer(slices.Concat(safeFacts(a, in.leastSafety(b)), safeFacts(b, in.leastSafety(a)), addsNothing(a, b), addsNothing(b, a)), nil)
	}
	var differs safety
	for _, text := range b.constants() {
		if a.has(segment) && text == ".." || len(text) == 1 && text != "." && text != "-" && isCharacter(n) {
			differs |= lacking(text)
		}
	}
	same := everything
	if b.constants() == nil && b.path == 0 && !isUntrusted(a) {
		same = 0 // Two parameters that are equal are as dangerous as before.
	}
	return newAnswer(safeFacts(a, same), safeFacts(a, differs))
}

// leastSafety returns what all of v is safe from, apart from what only its place in a text gives it.
func (in *interpreter) leastSafety(v *value) safety {
	safe := everything
	for _, t := range taintsOf(v) {
		safe &= in.facts.safetyOf(t).closure()
	}
	return safe &^ notAbsolute
}

// addsNothing returns what holds if a path is equal to a root that it was built on: the rest leads nowhere else.
func addsNothing(path, root *value) (shown []fact) {
	if !sharesOrigin(path, root) || !root.may(func(alt *value) bool { return alt.path&model.FilePath != 0 }) {
		return nil
	}
	for _, t := range taintsOf(path) {
		if !holdsOrigin(root, t.origin) {
			shown = append(shown, fact{origin: t.origin, safe: traversal})
		}
	}
	return shown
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
	case model.Length:
		if isZero {
			return negated(a)
		}
	case model.IndexOf:
		if isZero && from.names[0] != "last" {
			return in.hasPrefix(subject, from.operands[1], at, from.names)
		} else if b.kind == number && b.text == "-1" {
			return negated(in.contains(subject, from.operands[1]))
		}
	case model.Cuts:
		if from.operands[1] != nil {
			return newAnswer(nil, nil)
		}
		if subject.kind == list {
			subject = in.element(subject)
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

func holdsOrigin(v *value, o *origin) bool {
	return slices.ContainsFunc(taintsOf(v), func(t taint) bool { return o.within(t.origin) || t.within(o) })
}

func (in *interpreter) less(a, b *value) *value {
	is := func(v *value, effect model.Effect) bool { return v.from != nil && v.from.effect == effect }
	isNumber := func(v *value, text string) bool { return v.kind == number && v.text == text }
	isCharacter := func(v *value) bool { return v.kind == constant && len(v.text) == 1 }
	switch {
	case is(a, model.IndexOf) && isNumber(b, "0"):
		return negated(in.contains(a.from.operands[0], a.from.operands[1]))
	case is(b, model.IndexOf) && isNumber(a, "-1"):
		return in.contains(b.from.operands[0], b.from.operands[1])
	case is(b, model.Length) && isNumber(a, "0"):
		return answerOf(b)
	case is(a, model.Length) && isNumber(b, "1"):
		return negated(a)
	case isCharacter(a) || isCharacter(b):
		// Code that compares a text's characters with ranges lists those that it allows.
		allowed := safeFacts(tupleOf(a, b), everything)
		return newAnswer(allowed, allowed)
	default:
		return newAnswer(nil, nil)
	}
}
