package taint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

func (in *interpreter) index(owner, key *value, at ir.Span) *value {
	owner = in.forcedIfUntrusted(owner)
	in.noteNextCharacter(owner, key, at)
	if isUntrusted(key) {
		owner = in.forced(owner)
	}
	return owner.each(func(owner *value) *value {
		place, err := strconv.Atoi(key.text)
		switch {
		case isInstance(owner) && isUntrusted(key) && in.classMember(owner.object.class, "__getitem__", 0) != nil:
			return in.invoke(in.member(owner, "__getitem__", at), &call{at: at, args: itemsOf([]*value{key})})
		case key.kind == number && err == nil:
			return in.nth(owner, place, at)
		case isLastPlace(key, owner):
			return in.nth(owner, -1, at)
		case key.kind == constant:
			return in.member(owner, key.text, at)
		case owner.kind == imported:
			return in.anyExport(owner.module, at)
		case isInstance(owner) && !in.language.DetachedMethods && slices.ContainsFunc(taintsOf(key), in.isFreelyChosen):
			return join(in.element(owner), methodsNamedAs(key, owner))
		}
		in.noteElement(owner)
		v := in.element(owner)
		if !isTainted(key) || isUntrusted(owner) {
			return v
		}
		// What a table has under a key is the table's own, and shows that the key is a known one.
		return v.each(func(alt *value) *value {
			found := alt.proving(func(p *proof) { p.ifTrue = latest(p.ifTrue, safeFacts(key, everything)) })
			found.truth = either
			return found
		})
	})
}

// isFreelyChosen reports whether input has passed no test at all.
func (in *interpreter) isFreelyChosen(t taint) bool {
	return isOutside(t.source) && in.facts.safetyOf(t)&^notAbsolute == 0 && !in.run.restricts(t, shell)
}

// isLastPlace reports whether a key is the length of a list, less one.
func isLastPlace(key, list *value) bool {
	if key.from == nil || key.from.effect != model.Passes || len(key.from.operands) != 2 {
		return false
	}
	length, less := key.from.operands[0].from, key.from.operands[1]
	return length != nil && length.effect == model.Length && length.operands[0] == list && less.kind == number && less.text == "1"
}

// nth returns the element at a place, which counts from the end if it is negative.
func (in *interpreter) nth(owner *value, place int, at ir.Span) *value {
	items := owner.items()
	if last := len(items) - 1; place == -1 && last >= 0 && !items[last].many && items[last].branch == items[0].branch {
		return items[last].value
	}
	if !slices.ContainsFunc(items[:min(len(items), max(place+1, 0))], func(it *item) bool { return it.many }) && 0 <= place && place < len(items) {
		return items[place].value
	}
	if owner.kind == list && (len(items) != 1 || !items[0].many) {
		return in.element(owner)
	}
	v := in.element(owner).each(func(e *value) *value {
		e = e.clone()
		e.taints, e.later = in.atPlace(e, place), nil
		isPiece := e.from != nil && e.from.effect == model.Splits && !e.has(remainder)
		switch {
		case place == -1 && isPiece:
			return sanitized(e, lacking(e.from.operands[1].text))
		case place == -1 && e.has(segment):
			return sanitized(e, noSlash)
		case place == 0 && e.from != nil && e.from.effect == model.Splits && e.from.operands[1].isText("."):
			return sanitized(e, noParent)
		}
		return sanitized(e, in.groupSafety(owner, strconv.Itoa(place)))
	})
	if place == 0 {
		v.from = &derivation{effect: model.Cuts, operands: []*value{owner, nil, nil}, at: in.site(at)}
	}
	return v
}

// atPlace returns the taints of the element at a place. What was cut at one text is not what was cut at another.
func (in *interpreter) atPlace(element *value, place int) []taint {
	taints, key := slices.Clone(element.taints), originKey{name: strconv.Itoa(place)}
	if element.has(segment) {
		key.cutAt = "/"
	} else if element.from != nil && element.from.effect == model.Splits {
		key.cutAt = "at " + element.from.operands[1].text
	}
	for i, t := range taints {
		key.parent, key.source = t.origin, t.source
		taints[i].origin = in.memberOrigin(key)
	}
	return taints
}

// result returns one of a call's several results.
func (in *interpreter) result(all *value, number string) *value {
	digits, isError := strings.CutSuffix(number, ir.ErrorResult)
	place, _ := strconv.Atoi(digits)
	return all.each(func(v *value) *value {
		switch items := v.items(); {
		case v.has(results) && place < len(items):
			if v.proof != nil {
				return items[place].value.given(v.proof.given)
			}
			return items[place].value
		case isError && v.has(verdict):
			return negated(v)
		case v.later != nil:
			r := &value{text: v.text, taints: in.rename(slices.Clone(v.taints), number), proof: v.proof}
			r.later = v.later.then(func(forced *value) *value { return in.result(forced, number) })
			return r
		case place == 0:
			return v
		case v.has(verdict):
			return answerOf(v)
		case isError:
			return opaque("err")
		default:
			other := &value{text: v.text, taints: in.derived(number, v)}
			for i, t := range other.taints {
				if first := t.parent; first != nil && first.parent != nil && strings.HasSuffix(first.name, "()") {
					// A check of the first result says nothing of the others.
					other.taints[i].origin = in.memberOrigin(originKey{parent: first.parent, name: first.name, source: t.source, cutAt: number})
					other.taints[i].guessed = first.guessed
				}
			}
			if v.symbol != nil && v.symbol.members[digits] != nil {
				if other.symbol = v.symbol.members[digits]; other.symbol.isInput {
					other.taints = nil // Its members are sources of their own.
				}
				in.applySymbol(other, ir.Span{})
			}
			return other
		}
	})
}
