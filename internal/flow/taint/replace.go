package taint

import (
	"strings"

	"github.com/pawl/pawl/internal/flow/model"
)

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
		e := in.expression(alt)
		switch {
		case alt.kind == constant && (len(alt.text) == 1 || e == nil || !strings.ContainsAny(alt.text, "[^")):
			if len(alt.text) == 1 && gone(alt.text) {
				safe |= lacking(alt.text)
			}
		case e != nil:
			safe |= lackingAll(func(char string) bool {
				return e.compiled.MatchString("a"+char+"b") && !e.compiled.MatchString("ab") && gone(char)
			})
			safe |= leadingSafety(func(char string) bool {
				return e.compiled.ReplaceAllString(char+char+char+"a", "") == "a" && gone(char)
			})
			if v.path&model.Normalised != 0 && e.compiled.ReplaceAllString("../../a", "") == "a" {
				safe |= noParent
			}
		}
	}
	result := &value{text: v.text, taints: taintsOf(sanitized(v, safe), replacement), path: v.path}
	if safe&(noSlash|noShellSyntax) != 0 && safe&noShellSyntax != noShellSyntax && old.kind == constant {
		in.markAsPart(result)
	}
	if v.kind == concat && safe&^(noSingleQuote|noDoubleQuote) == 0 && replacement.kind == constant {
		return sanitized(v, safe)
	}
	return result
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
