package taint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

func (in *interpreter) applyToText(effect model.Effect, op *operation) *value {
	a := op.operand(0)
	switch effect {
	case model.Same:
		if a.kind == list && (op.name == "reverse" || op.name == "sort") && isUntrusted(a) {
			in.store(&a.object.rest, cell{items: []*item{{value: in.element(a), many: true}}})
		}
		if a.kind == list {
			return newList(a.items())
		}
		if op.given(0) == nil && op.named != nil {
			return op.named
		}
		return a
	case model.Copies:
		return a.each(func(alt *value) *value {
			if alt.kind == record && alt.object.class != nil && in.forced(alt.object.class).kind == class && len(in.forced(alt.object.class).object.bases) > 0 {
				return alt // It may share the fields of what it embeds.
			}
			return in.copyOf(alt)
		})
	case model.Decodes, model.Unpacks, model.DropsHighBytes:
		return in.decoded(a, effect)
	case model.Concatenates:
		return in.concatenate(op.at, op.values...)
	case model.Printf, model.Braces:
		return in.forced(a).each(func(format *value) *value { return in.format(format, effect, op) })
	case model.JoinsList:
		return in.forcedIfUntrusted(a).each(func(alt *value) *value { return in.joinList(alt, op) })
	case model.Splits:
		at := op.given(1)
		if at == nil && op.entry.Path&model.FilePath != 0 {
			at = newConstant("/")
		}
		return a.each(func(alt *value) *value { return in.withRemainder(in.split(alt, at), op) })
	case model.SplitsLast:
		safe := noSlash
		if at := op.given(1); at != nil {
			safe = lacking(strings.Join(at.constants(), " or "))
		}
		start := &value{text: a.text, taints: taintsOf(a), path: a.path}
		in.markAsPart(start)
		return tupleOf(start, sanitized(&value{text: op.name, taints: in.derived("last", a)}, safe))
	case model.Replaces:
		return in.applyReplacement(a, op)
	case model.ReplacesPairs:
		for pairs := in.forced(op.operand(1)).items(); len(pairs) > 1; pairs = pairs[2:] {
			a = in.replace(a, pairs[0].value, pairs[1].value)
		}
		return a
	case model.Cuts:
		return in.cut(a, op.given(1), op.given(2), in.site(op.at))
	case model.TrimsPrefix:
		trimmed := blurred(a)
		if chars := op.operand(1); chars.kind == constant && !strings.Contains(strings.ToLower(op.name), "prefix") {
			trimmed = sanitized(trimmed, leadingSafety(func(char string) bool { return strings.Contains(chars.text, char) }))
		} else if chars.isSlash() {
			trimmed = sanitized(trimmed, notAbsolute)
		}
		return trimmed
	case model.Length:
		return lengthOf(a)
	case model.Compiles:
		return in.withFlags(in.forced(a), op)
	case model.QuotesJSON:
		quote := newConstant(`"`)
		return newConcat(quote, sanitized(blurred(a), noDoubleQuote), quote)
	default:
		return nil
	}
}

// decoded returns a text of which earlier checks say nothing. One that left no room for an escape outlasts Decodes.
func (in *interpreter) decoded(v *value, how model.Effect) *value {
	return retaint(v, func(t taint) taint {
		// What keeps all of a shell's syntax out is a list of the characters that are allowed.
		safe := in.facts.safetyOf(t)
		if !t.untrusted() && !isSample(t) || how == model.Decodes && safe == everything || how == model.DropsHighBytes && safe.covers(shell) {
			return t
		}
		t.origin = in.memberOrigin(originKey{parent: t.origin, name: "decoded", source: t.source})
		if t.decoded, t.safe = t.depth < maxOriginDepth, t.safe&notAbsolute; how == model.Unpacks {
			t.safe = 0
		}
		return t
	})
}

// leadingSafety returns what a value is safe from if it starts with none of some characters.
func leadingSafety(cannotStart func(char string) bool) (safe safety) {
	if cannotStart("/") {
		safe |= notAbsolute
	}
	if cannotStart("-") {
		safe |= option
	}
	return safe
}

func lengthOf(v *value) *value {
	n := &value{marks: inert, from: &derivation{effect: model.Length, operands: []*value{v}}}
	n.proof = &proof{ifFalse: safeFacts(v, everything)}
	if v.kind == list && v.object.rest.value != nil {
		whileEmpty, _ := v.object.rest.value.shows(falsy)
		n.proof.ifFalse = append(n.proof.ifFalse, whileEmpty...)
	}
	return n
}

// blurred returns a text with the origins of v, of which nothing else is known.
func blurred(v *value) *value {
	if v.kind == unknown && v.from == nil && v.proof == nil {
		return v
	}
	return &value{text: v.text, taints: taintsOf(v), path: v.path}
}

// concatenate notes where an untrusted value is put below a folder.
func (in *interpreter) concatenate(at ir.Span, parts ...*value) *value {
	parts = slices.Clone(parts)
	prefixed, rooted := false, false
	for i, part := range parts {
		switch part.kind {
		case number:
			part = newConstant(part.text)
		case list, record:
			part = blurred(part)
		}
		if parts[i] = part; prefixed {
			parts[i] = in.below(part, at, notAbsolute, rooted)
		}
		if !part.isText("") {
			rooted = rooted || part.kind != constant || strings.ContainsAny(part.text, `/\`) && (prefixed || !part.isSlash())
			prefixed = true
		}
	}
	return newConcat(parts...)
}

func (in *interpreter) below(v *value, at ir.Span, safe safety, isJoin bool) *value {
	return retaint(v, func(t taint) taint {
		if t.source != "" {
			t.safe |= safe
		}
		if isJoin && t.joined == nil && t.untrusted() {
			t.joined = in.sighting(at)
		}
		return t
	})
}

// cut returns a part of a text or a list.
func (in *interpreter) cut(v, from, to *value, at site) *value {
	return v.each(func(v *value) *value {
		if from == nil && to == nil && (v.kind != list || in.language.DetachedMethods) {
			return v
		}
		if v.kind == list {
			items := v.items()
			if from != nil && from.kind == number && to == nil {
				n, _ := strconv.Atoi(from.text)
				for ; n > 0 && len(items) > 0 && !items[0].many; n-- {
					items = items[1:]
				}
			}
			return newList(items)
		}
		if from != nil && (from.kind == null || from.kind == number && from.text == "0") {
			from = nil
		}
		part := &value{text: v.text, taints: taintsOf(v), path: v.path & (model.FilePath | model.Relative), typ: v.typ, symbol: v.symbol}
		atMatch := from != nil && from.from != nil && from.from.effect == model.IndexOf
		if to != nil || atMatch || from != nil && from.kind == number && strings.HasPrefix(from.text, "-") {
			in.markAsPart(part)
		}
		if atMatch && from.from.operands[1].isSlash() && from.from.names[0] == "last" {
			return sanitized(part, noSlash)
		}
		if from != nil && from.kind == number && from.text == "1" && v.path&model.Normalised != 0 && v.pieces()[0].isSlash() {
			part = sanitized(part, notAbsolute)
		}
		part.from = &derivation{effect: model.Cuts, operands: []*value{v, from, to}, at: at}
		return part
	})
}
