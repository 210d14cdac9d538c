package taint

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/flow/model"
)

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
		case verb != "" && strings.ContainsAny(verb, "dixXfgeobtp"):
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
	if items := v.items(); len(items) == 1 && isEveryPiece(items[0]) && between.kind == constant && between.text != items[0].value.from.operands[1].text {
		return in.replace(items[0].value.from.operands[0], items[0].value.from.operands[1], between)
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

// isEveryPiece reports whether an item stands for the pieces of a text that was cut at its slashes, as they were cut.
func isEveryPiece(it *item) bool {
	piece := it.value
	return it.many && piece.has(segment) && piece.from != nil && piece.from.effect == model.Splits && slices.Equal(piece.taints, taintsOf(piece.from.operands[0]))
}

func (in *interpreter) split(v, at *value) *value {
	switch {
	case at == nil || at.kind == null || at.isText(" ") || at.kind == pattern && strings.Contains(at.text, `\s`):
		return newList(in.splitLoosely(v))
	case v.kind == constant && at.kind == constant && strings.Count(v.text, at.text) < maxAlternatives:
		var items []*item
		for piece := range strings.SplitSeq(v.text, at.text) {
			items = append(items, &item{value: newConstant(piece)})
		}
		return newList(items)
	}
	piece := &value{text: v.text, taints: taintsOf(v), path: v.path & model.Relative}
	if at.isSlash() || at.kind == pattern && strings.Contains(at.text, "/") || at.kind == function && at.closure.fn != nil && strings.Contains(at.closure.text(), "== '/'") {
		piece.marks = segment
	}
	if at.kind == constant {
		piece.from = &derivation{effect: model.Splits, operands: []*value{v, at}}
	}
	return listOf(piece)
}

// withRemainder returns the pieces of a text as a call gives them that may stop cutting before the end.
func (in *interpreter) withRemainder(pieces *value, op *operation) *value {
	items := pieces.items()
	stops := strings.HasSuffix(op.name, "partition") ||
		in.one(op.call, op.entry.Limit) != nil
	if !stops || len(items) != 1 || !items[0].many {
		return pieces
	}
	piece := items[0].value.clone()
	if piece.marks &^= segment; op.name != "rpartition" {
		piece.marks |= remainder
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
