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
		if strings.HasPrefix(op.name, "has") {
			return in.hasKeyOrText(a, b)
		}
		return in.contains(a, b)
	case model.ContainsAny:
		in.run.noteRestricted(a, false)
		chars := strings.Join(in.forced(b).constants(), "")
		return newAnswer(nil, safeFacts(a, lackingAll(func(char string) bool { return strings.Contains(chars, char) })))
	case model.IndexOf:
		from := &derivation{effect: effect, operands: []*value{a, b}, at: in.site(op.at), names: op.names()}
		if name := strings.ToLower(op.name); strings.HasPrefix(name, "last") || name == "rfind" || name == "rindex" {
			from.names = []string{"last"}
		}
		return &value{marks: inert, from: from}
	case model.Locates:
		return &value{marks: inert, from: &derivation{effect: effect, operands: []*value{in.apply(op.entry.Test, op)}}}
	case model.Counts:
		return &value{marks: inert, proof: in.contains(a, b).proof, from: &derivation{effect: effect, operands: []*value{a, b}}}
	case model.IsTrue:
		return answerOf(a)
	case model.IsList:
		if a.kind == unknown || a.kind == choice {
			return newAnswer(nil, nil)
		}
		return newBoolean(a.kind == list)
	case model.IsInstance:
		return in.isInstanceOf(a, b)
	case model.ToNumber:
		return &value{marks: inert, from: &derivation{effect: effect, operands: []*value{a}}}
	case model.IsNaN:
		return newAnswer(nil, numberFacts(a, everything))
	case model.SpellsNoNumber:
		return newAnswer(nil, append(safeFacts(a, everything), numberFacts(a, everything)...))
	case model.IsAbsolute:
		return newAnswer(safeFacts(a, option|isAbsolute), safeFacts(a, notAbsolute))
	case model.Within:
		in.run.noteRestricted(a, true)
		return newAnswer(besidesRoot(in.withinFacts(a), b), nil)
	case model.MustBeWithin:
		in.run.noteRestricted(a, true)
		in.assume(besidesRoot(in.withinFacts(a), b))
		return &value{text: op.name, taints: taintsOf(a), path: model.FilePath | model.Relative}
	default:
		rule := in.withFlags(in.forced(a), op)
		if (op.name == "match" && effect == model.Matches || op.name == "findall") && b.may(isBuiltText) && findsWords(rule) {
			return b.each(func(command *value) *value { return in.split(command, nil) })
		}
		if b.from != nil && b.from.effect == model.Splits && b.from.operands[1].isText("") {
			// A pattern that matches in one character matches all of it.
			allowed, _ := in.matches(rule, b, model.MatchesWhole, op).shows(truthy)
			return in.matches(rule, b, effect, op).proving(func(p *proof) { p.ifTrue = originFacts(allowed) })
		}
		return in.matches(rule, b, effect, op)
	}
}

// numberFacts returns what a check of a number shows of the text that it was converted from, if it was.
func numberFacts(v *value, safe safety) []fact {
	if v.from == nil || v.from.effect != model.ToNumber {
		return nil
	}
	return safeFacts(v.from.operands[0], safe)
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

// besidesRoot leaves out of what a containment test shows the input that has helped to build its root, and so can move that.
func besidesRoot(shown []fact, root *value) []fact {
	for _, t := range taintsOf(root) {
		if t.joined != nil && isOutside(t.source) {
			shown = slices.DeleteFunc(shown, func(f fact) bool { return f.origin == t.origin })
		}
	}
	return shown
}

func (in *interpreter) hasPrefix(subject, prefix *value, at site, names []string) *value {
	if prefix = in.spelledOut(prefix); prefix.kind == list {
		prefix = in.element(prefix)
	}
	in.run.noteRestricted(subject, prefix.may(mayBeRoot) && !sharesOrigin(prefix, subject))
	whole := subject
	if prefix.constants() == nil || prefix.may(isParent) || prefix.may((*value).isSlash) || isUntrusted(subject) {
		subject = in.forced(subject)
	}
	whole = tupleOf(whole, subject)
	if answer := in.testContainment(subject, prefix, at, names); answer != nil {
		answer.proof.ifTrue = besidesRoot(answer.proof.ifTrue, prefix)
		for _, test := range answer.tests() {
			test.root = prefix
		}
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
		if alt.isSlash() {
			own |= isAbsolute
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

// mayBeRoot reports whether a prefix is an absolute folder, or is not spelled out.
func mayBeRoot(prefix *value) bool {
	text, _ := prefix.prefix()
	return text == "" && prefix.kind != constant || text != "/" && strings.HasPrefix(text, "/")
}

func isParent(v *value) bool {
	text, whole := v.prefix()
	return whole && strings.TrimRight(text, `/\`) == ".."
}

// hasKeyOrText is contains for the operator, and for functions that ask for a key. A member that is missing can do no harm.
func (in *interpreter) hasKeyOrText(all, needle *value) *value {
	answer := in.contains(all, needle)
	if needle.kind != constant || all.kind != unknown || all.has(anElement) || !isOutsideInput(all) {
		return answer
	}
	return answer.proving(func(p *proof) {
		p.ifFalse = append(p.ifFalse, safeFacts(in.member(all, needle.text, ir.Span{}), everything)...)
	})
}

// contains asks whether a list, a table or a text holds the needle.
func (in *interpreter) contains(all, needle *value) *value {
	if isUntrusted(needle) {
		in.run.noteRestricted(needle, false)
	} else if all.kind != record {
		in.run.noteRestricted(all, seeksParent(needle) || all.text == "parents")
	}
	if isTainted(needle) {
		all = in.forced(all)
	}
	if all.text == "parents" {
		if all.path&model.FilePath != 0 {
			return newAnswer(in.withinFacts(all), nil)
		}
		var within []fact
		for _, t := range taintsOf(all) {
			within = append(within, fact{origin: t.origin, safe: traversal}, fact{origin: t.parent, safe: traversal})
		}
		return newAnswer(within, nil)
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
		if all.kind == list && in.element(all).has(remainder) {
			lacks = 0
		}
		if all.kind == concat && all.path&model.Normalised != 0 {
			lacks &^= noParent // The join has already followed every "..".
		}
		return newAnswer(nil, safeFacts(all, lacks))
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
	return newAnswer(safeFacts(needle, in.amongTexts(all)), safeFacts(needle, lacks))
}

// addsNothing returns what holds if a path is equal to a root that it was built on: the rest leads nowhere else.
func addsNothing(path, root *value) (shown []fact) {
	if !sharesOrigin(path, root) || !root.may(func(alt *value) bool { return alt.path&model.FilePath != 0 }) {
		return nil
	}
	for _, t := range taintsOf(path) {
		if !holdsOrigin(root, t.origin) {
			shown = append(append(shown, fact{origin: t.origin, safe: traversal}), wholeFacts(t.origin, traversal)...)
		}
	}
	return shown
}

func holdsOrigin(v *value, o *origin) bool {
	return slices.ContainsFunc(taintsOf(v), func(t taint) bool { return o.within(t.origin) || t.within(o) })
}
