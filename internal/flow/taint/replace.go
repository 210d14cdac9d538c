package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/model"
)

func (in *interpreter) applyReplacement(text *value, op *operation) *value {
	old, replacement, count := op.operand(1), op.operand(2), op.given(3)
	if count != nil && count.kind == number && count.text != "0" && !strings.HasPrefix(count.text, "-") && (len(old.text) == 1 || old.isText("..")) {
		return in.concatenate(op.at, blurred(text), replacement) // Later ones are left in place.
	}
	if old = in.forced(old); op.name == "sub" { // Python's takes a pattern as a text.
		old = in.withFlags(old, op)
	}
	if replacement.kind != function || !carriesInput(replacement) {
		return in.replace(text, old, replacement)
	}
	match := &value{text: "match", taints: in.derived("match()", text)}
	args := []*value{match, match}
	if in.expression(old) != nil {
		match.from = &derivation{effect: model.Matches, operands: []*value{old}}
		args = append(args[:1], (&call{args: in.groups(match, op.at).items()}).values()...)
	}
	filling := in.perhaps(func() *value { return in.invoke(replacement, op.with(args...)) })
	pasted := &value{taints: slices.DeleteFunc(taintsOf(filling), func(t taint) bool { return holdsOrigin(match, t.origin) })}
	if len(match.taints) > 0 && filling.may(func(alt *value) bool { return alt.kind == unknown && slices.Equal(alt.taints, match.taints) }) {
		return &value{text: text.text, taints: taintsOf(text, pasted)} // It may leave what it finds.
	}
	return in.replace(text, old, pasted)
}

// replace works out which characters a replacement removes or escapes. Taking out ".." sanitizes nothing.
func (in *interpreter) replace(v, old, replacement *value) *value {
	if v.kind == constant && old.kind == constant && replacement.kind == constant && len(v.text)*len(replacement.text) < maxConstant {
		return newConstant(strings.ReplaceAll(v.text, old.text, replacement.text))
	}
	if old.kind == constant && len(old.text) > 2 && isTainted(replacement) {
		return fillTemplate(v, old.text, replacement)
	}
	if seeksParent(old) {
		in.run.noteRestricted(v, true)
	}
	with := strings.Join(replacement.constants(), "")
	gone := func(char string) bool {
		if char == "/" {
			return !strings.ContainsAny(with, `/\`)
		}
		return !strings.Contains(with, char) || strings.ContainsAny(with, "\\^") || with == `'"'"'` || with == "''"
	}
	var safe safety
	for _, alt := range old.alternatives() {
		if alt.kind == constant {
			if len(alt.text) == 1 && gone(alt.text) {
				safe |= lacking(alt.text)
			} else if alt.text == ".." && with != "" && gone(".") {
				safe |= noParent // What is put in keeps the dots around it apart.
			}
		} else if e := in.expression(alt); e != nil {
			safe |= lackingAll(func(char string) bool {
				return gone(char) && !strings.Contains(e.compiled.ReplaceAllString(strings.ReplaceAll("x_a_1__.b/_c", "_", char), ""), char)
			})
			safe |= leadingSafety(func(char string) bool {
				return e.compiled.ReplaceAllString(char+char+char+"a", "") == "a" && gone(char)
			})
			keepsParent := func(text string) bool { return strings.Contains(e.compiled.ReplaceAllLiteralString(text, with), "..") }
			if with != "" && !strings.ContainsAny(with, `$\`) && !slices.ContainsFunc([]string{"../a", "a/..", "a/../.../..../....//b"}, keepsParent) ||
				v.path&model.Normalised != 0 && e.compiled.ReplaceAllString("../../a", "") == "a" {
				safe |= noParent
			}
		}
	}
	if with == "/" && old.may(seeksBackslash) && v.path&model.Normalised != 0 && v.pieces()[0].isSlash() {
		// Outside Windows, normalising leaves the ".." between backslashes.
		v = retaint(v, func(t taint) taint {
			t.safe &^= noParent
			return t
		})
	}
	if v.kind == concat && safe&^(noSingleQuote|noDoubleQuote) == 0 && replacement.kind == constant && !seeksParent(old) {
		return sanitized(v, safe)
	}
	removed := safe &^ (noSingleQuote | noDoubleQuote)
	if seeksParent(old) {
		removed |= noParent
	}
	left := retaint(sanitized(blurred(v), safe), func(t taint) taint { return in.partOf(t, removed) })
	if strings.Contains(with, "/") && !old.may(seeksSeparator) {
		left = in.withNewSlashes(left)
	}
	return &value{text: v.text, taints: taintsOf(left, replacement), path: v.path}
}

func seeksSeparator(old *value) bool {
	return old.kind != constant && old.kind != pattern || strings.Contains(old.text, "/") || seeksBackslash(old)
}

func seeksBackslash(old *value) bool { return strings.Contains(old.text, `\\`) || old.text == `\` }

// withNewSlashes returns a text in which something else has become a slash. That it had none before no longer counts.
func (in *interpreter) withNewSlashes(v *value) *value {
	return retaint(v, func(t taint) taint {
		known := in.facts.safetyOf(t)
		if !t.untrusted() || known&traversal != 0 || t.depth == maxOriginDepth {
			return t
		}
		t.origin = in.memberOrigin(originKey{parent: t.origin, name: "decoded", source: t.source})
		t.decoded, t.safe = true, known&^noSlash
		return t
	})
}

// fillTemplate puts a value where a text has its placeholder.
func fillTemplate(template *value, placeholder string, v *value) *value {
	var parts []*value
	found := false
	for _, piece := range template.pieces() {
		if piece.kind != constant {
			parts = append(parts, piece)
			continue
		}
		for i, text := range strings.SplitN(piece.text, placeholder, maxAlternatives) {
			if i > 0 {
				parts, found = append(parts, v), true
			}
			parts = append(parts, newConstant(text))
		}
	}
	if !found && template.kind != constant {
		parts = append(parts, v)
	}
	return newConcat(parts...)
}
