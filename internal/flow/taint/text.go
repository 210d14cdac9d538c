package taint

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

func (in *interpreter) applyToText(effect model.Effect, op *operation) *value {
	a := op.operand(0)
	switch effect {
	case model.Same:
		if a.kind == list {
			return newList(a.items())
		}
		if op.given(0) == nil && op.named != nil {
			return op.named
		}
		return a
	case model.Decodes:
		return retaint(a, func(t taint) taint {
			if t.untrusted() && t.safe != everything && in.facts.safetyOf(t) != everything {
				t.origin = in.memberOrigin(originKey{parent: t.origin, name: "decoded", source: t.source})
				t.decoded, t.safe = t.depth < maxOriginDepth, t.safe&notAbsolute
			}
			return t
		})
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
		return a.each(func(alt *value) *value { return in.split(alt, at) })
	case model.SplitsLast:
		safe := noSlash
		if at := op.given(1); at != nil {
			safe = lacking(strings.Join(at.constants(), " or "))
		}
		return tupleOf(blurred(a), sanitized(&value{text: op.name, taints: in.derived(taintsOf(a), "last")}, safe))
	case model.Replaces:
		return in.replace(a, in.forced(op.operand(1)), op.operand(2))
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
		return in.forced(a).each(func(alt *value) *value {
			if alt.kind == constant {
				return &value{kind: pattern, text: alt.text, truth: truthy}
			}
			return alt
		})
	case model.QuotesJSON:
		quote := newConstant(`"`)
		return newConcat(quote, sanitized(blurred(a), noDoubleQuote), quote)
	default:
		return nil
	}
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
		if part.kind == number {
			part = newConstant(part.text)
		} else if part.kind == list || part.kind == record {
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

var placeholders = sync.OnceValue(func() map[model.Effect]*regexp.Regexp {
	return map[model.Effect]*regexp.Regexp{
		model.Printf: regexp.MustCompile(`%(?:\((\w+)\)|\[(\d+)\])?[-+# 0-9.*]*([a-zA-Z%])`),
		model.Braces: regexp.MustCompile(`\{\{|\}\}|\{(\w*)()[^{}]*?(d?)\}`),
	}
})

func (in *interpreter) format(format *value, effect model.Effect, op *operation) *value {
	args, named := op.rest(), op.named
	if len(args) == 1 && effect == model.Printf && !in.language.DetachedMethods {
		if only := args[0].value; only.kind == list {
			args = only.items()
		} else if only.kind == record {
			named = only
		}
	}
	if format.kind != constant {
		rest := &value{taints: taintsOf(append(slices.Clone(op.values[1:]), named)...)}
		return in.concatenate(op.at, format, rest)
	}
	var parts []*value
	text, end, next := format.text, 0, 0
	for _, m := range placeholders()[effect].FindAllStringSubmatchIndex(text, maxItems) {
		group := func(i int) string { return text[max(m[2*i], 0):max(m[2*i+1], 0)] }
		parts, end = append(parts, newConstant(text[end:m[0]])), m[1]
		name, verb := group(1), group(3)
		if verb == "%" || m[2] < 0 && effect == model.Braces {
			parts = append(parts, newConstant(text[m[0]:m[0]+1]))
			continue
		}
		if place, err := strconv.Atoi(name + group(2)); err == nil && effect == model.Printf {
			next, name = place-1, ""
		} else if err == nil {
			next, name = place, ""
		}
		arg := opaque(name)
		if name != "" && named != nil {
			arg = in.member(named, name, op.at)
		} else if name == "" && next >= 0 && len(args) > 0 {
			arg = args[min(next, len(args)-1)].value
			next++
		}
		switch {
		case verb == "q":
			parts = append(parts, newConstant(`"`), sanitized(arg, noDoubleQuote), newConstant(`"`))
		case verb != "" && strings.Contains("dixXfgeobtp", verb):
			parts = append(parts, newScalar())
		default:
			parts = append(parts, arg)
		}
	}
	return in.concatenate(op.at, append(parts, newConstant(text[end:]))...)
}

func (in *interpreter) joinList(v *value, op *operation) *value {
	between := op.given(1)
	if between == nil {
		between = newConstant("")
	}
	if v.kind != list {
		return blurred(v)
	}
	var parts []*value
	for i, it := range v.items() {
		if i > 0 {
			parts = append(parts, between)
		}
		parts = append(parts, it.value)
	}
	return in.concatenate(op.at, parts...)
}

func (in *interpreter) split(v, at *value) *value {
	switch {
	case at == nil || at.kind == null || at.isText(" ") || at.kind == pattern && strings.Contains(at.text, `\s`):
		return newList(splitWords(v))
	case v.kind == constant && at.kind == constant && strings.Count(v.text, at.text) < maxAlternatives:
		var items []*item
		for piece := range strings.SplitSeq(v.text, at.text) {
			items = append(items, &item{value: newConstant(piece)})
		}
		return newList(items)
	}
	piece := &value{text: v.text, taints: taintsOf(v), path: v.path & model.Relative}
	if at.isSlash() || at.kind == pattern && strings.Contains(at.text, "/") {
		piece.marks = segment
	}
	if at.kind == constant {
		piece.from = &derivation{effect: model.Splits, operands: []*value{v, at}}
	}
	return listOf(piece)
}

// splitWords cuts a command at the spaces that are outside quotes, and drops the quotes.
func splitWords(command *value) []*item {
	var words []*item
	var word []*value
	var quote rune
	many := false
	flush := func() {
		if len(word) > 0 {
			words = append(words, &item{value: newConcat(word...), many: many})
		}
		word, many = nil, false
	}
	for _, piece := range command.pieces() {
		if piece.kind != constant {
			if first := piece.alternatives()[len(piece.alternatives())-1]; piece.kind == choice && strings.HasPrefix(first.pieces()[0].text, " ") {
				flush()
				for _, alt := range piece.parts {
					words = append(words, splitWords(alt)...)
				}
				continue
			}
			word, many = append(word, piece), quote == 0 && len(word) == 0
			continue
		}
		start := 0
		for i, char := range piece.text {
			if isQuote := char == quote || quote == 0 && (char == '"' || char == '\''); isQuote || quote == 0 && char <= ' ' {
				if i > start {
					word = append(word, newConstant(piece.text[start:i]))
				}
				if start = i + 1; isQuote {
					quote ^= char
				} else {
					flush()
				}
			}
		}
		if start < len(piece.text) {
			word = append(word, newConstant(piece.text[start:]))
		}
	}
	flush()
	return words
}

// cut returns a part of a text or a list.
func (in *interpreter) cut(v, from, to *value, at site) *value {
	return v.each(func(v *value) *value {
		if from == nil && to == nil {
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
		if from != nil && from.from != nil && from.from.effect == model.IndexOf && from.from.operands[1].isSlash() && from.from.names[0] == "last" {
			return sanitized(part, noSlash)
		}
		part.from = &derivation{effect: model.Cuts, operands: []*value{v, from, to}, at: at}
		return part
	})
}

func (in *interpreter) applyToPath(effect model.Effect, op *operation) *value {
	a := op.operand(0)
	switch effect {
	case model.JoinsPath:
		return in.joinPath(op)
	case model.Relates:
		path := in.forced(op.operand(1))
		v := &value{text: op.name, taints: taintsOf(path), path: model.FilePath | model.Relative | model.Normalised}
		if isResolved(path, in.forced(a)) {
			v.path |= model.LinksResolved
		}
		return v
	case model.BaseName:
		if a.kind == constant {
			return newConstant(a.text[strings.LastIndexAny(a.text, `/\`)+1:])
		}
		v := sanitized(&value{text: op.name, taints: in.derived(taintsOf(a), "base"), marks: fragment}, noSlash)
		v.from = &derivation{effect: effect, operands: []*value{a}}
		return v
	default:
		paths := op.values
		if len(paths) == 1 && a.kind == list {
			paths = (&call{args: a.items()}).values()
		}
		return &value{text: op.name, taints: in.derived(taintsOf(paths...), op.name), from: &derivation{effect: effect, operands: paths, at: in.site(op.at)}}
	}
}

func (in *interpreter) joinPath(op *operation) *value {
	traits := op.entry.Path
	if len(op.values) == 0 {
		return opaque(op.name)
	}
	var parts []*value
	for i, it := range op.items {
		v := it.value
		if i > 0 {
			safe := notAbsolute
			if traits&model.Restarts != 0 {
				safe = 0
			}
			v = in.below(v, op.at, safe, i > 1 || !op.values[0].isSlash())
			parts = append(parts, newConstant("/"))
		}
		parts = append(parts, v)
	}
	joined := newConcat(parts...)
	if len(parts) > 1 {
		joined = joined.clone()
		joined.path = 0
	}
	if traits&model.Normalised == 0 {
		return joined
	}
	// Normalising a path that starts at the top drops every "..".
	if pieces := joined.pieces(); len(pieces) > 1 && pieces[0].isSlash() && (pieces[1].kind != constant || pieces[1].isSlash()) {
		joined = sanitized(joined, noParent|notAbsolute)
	}
	if traits&(model.Restarts|model.LinksResolved) != 0 {
		joined = sanitized(joined, option)
	}
	return joined
}
