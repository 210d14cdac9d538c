package taint

import (
	"strings"

	"github.com/pawl/pawl/internal/flow/model"
)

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
		if op.operand(0).isSlash() {
			return sanitized(v, notAbsolute)
		}
		return v
	case model.Parent: // The last element is a base name, and may hold a command.
		return retaint(a, func(t taint) taint { return in.partOf(t, noShellSyntax) })
	case model.BaseName:
		if a.kind == constant {
			return newConstant(a.text[strings.LastIndexAny(a.text, `/\`)+1:])
		}
		v := sanitized(&value{text: op.name, taints: in.derived("base", a), marks: fragment}, noSlash)
		v.from = &derivation{effect: effect, operands: []*value{a}}
		return v
	default:
		paths := op.values
		if len(paths) == 1 && a.kind == list {
			paths = (&call{args: a.items()}).values()
		}
		return &value{text: op.name, taints: in.derived(op.name, paths...), from: &derivation{effect: effect, operands: paths, at: in.site(op.at)}}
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
			if traits&model.Restarts != 0 && !isBetweenSlashes(v) {
				safe = 0
			}
			v = in.below(v, op.at, safe, i > 1 || !op.values[0].isSlash() && !expandsHome(op.values[0], v))
			in.noteRootOfTool(v, op)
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
	if in.startsAtTop(joined) {
		// Normalising it drops every "..". It is still absolute, until it is put below a folder.
		joined = retaint(joined, func(t taint) taint {
			t.safe = t.safe&^notAbsolute | noParent
			return t
		})
	}
	if traits&(model.Restarts|model.LinksResolved) != 0 {
		joined = sanitized(joined, option)
	}
	return joined
}

// isBetweenSlashes reports whether a value is a piece of a text, and not of a path object, whose first piece may be a slash.
func isBetweenSlashes(v *value) bool {
	return v.has(segment) && v.from != nil && v.from.effect == model.Splits && v.from.operands[0].path&model.FilePath == 0
}

// startsAtTop reports whether a path is given a leading slash, always or unless it has one.
func (in *interpreter) startsAtTop(path *value) bool {
	withSlash := func(v *value) bool {
		pieces := v.pieces()
		return len(pieces) > 1 && pieces[0].isSlash() && (pieces[1].kind != constant || pieces[1].isSlash())
	}
	hasSlash := func(v *value) bool { return v.kind == unknown && in.leastSafety(v)&isAbsolute != 0 }
	return path.may(withSlash) && !path.may(func(alt *value) bool { return !withSlash(alt) && !hasSlash(alt) })
}

// expandsHome reports whether a join puts the home folder in place of a path's first character, which is then a "~".
func expandsHome(folder, rest *value) bool {
	return (folder.text == "homedir" || folder.text == "UserHomeDir") && rest.from != nil && rest.from.effect == model.Cuts &&
		rest.from.operands[1] != nil && rest.from.operands[1].kind == number && rest.from.operands[2] == nil
}
