package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

// flaw is the way in which a home-made containment test is made.
type flaw uint8

const (
	byCharacters flaw = iota // a prefix without a separator
	byPrefix
	byRelativePath
)

// use is what the answer of a containment test is seen to decide.
type use uint8

const (
	unused   use = iota
	returned     // the function's callers get the answer, or the path
	rejects      // the program throws, or returns an error
	guardsFile
)

// containment is one evaluation of a home-made test that a path lies within a folder.
type containment struct {
	at   site
	flaw flaw
	// root is nil where the test does not name it.
	subject, root *value
	// normalised and resolved say what was done to the path first.
	normalised, resolved bool
	use                  use
	// refuses is set when the program throws, or returns an error, for a path that is outside.
	refuses bool
	// excludes is set when it does so for a path that is inside.
	excludes bool
	// isUsedOutside is set when a file call gets the path where the test has found it outside.
	isUsedOutside bool
	// leaves is set when the function that the run started from goes no further with such a path.
	leaves bool
	// isElsewhere is set while the test is in an arm that does not lead to the current node.
	isElsewhere bool
	// redundant is set when what is untrusted in the path had been confined before.
	redundant bool
	// admitsAll is set when its own function returns the path also where that is outside.
	admitsAll bool
	// rootIsGiven is set when a caller may have added the separator.
	rootIsGiven bool
	// asserted is set when the answer goes to an assertion, and inTest when that is a test's.
	asserted, inTest bool
}

// testContainment returns the answer to a prefix test if that is one of containment, and else nil.
// Routes, import paths and refs are compared in the same way, so it needs a sign of file paths.
func (in *interpreter) testContainment(subject, prefix *value, at site, names []string) *value {
	if subject.has(fragment) {
		return nil
	}
	if prefix.may(isParent) && subject.path&model.Relative != 0 {
		if makesImportPath(at) {
			return nil
		}
		return in.newContainment(subject, at, byRelativePath, subject.path&model.LinksResolved != 0, falsy)
	}
	names = append(slices.Clip(names), "", "")
	if prefix.may(func(alt *value) bool { return in.endsInSeparator(subject, alt, names) }) {
		return in.newContainment(subject, at, byPrefix, isResolved(subject, prefix), truthy)
	}
	// A path that was joined to the root always starts with it, unless it is normalised first.
	isJoinedTo := subject.kind == concat && subject.path&model.FilePath != 0 && sharesOrigin(subject.parts[0], prefix)
	if isJoinedTo && subject.path&model.Normalised == 0 && prefix.kind != constant {
		return in.newContainment(subject, at, byPrefix, false, truthy)
	}
	if (subject.path|prefix.path)&model.Normalised == 0 || (subject.path|prefix.path)&model.FilePath == 0 ||
		subject.path&model.Relative != 0 && prefix.path&model.Relative == 0 ||
		!prefix.may(func(alt *value) bool { return isBareRoot(alt, names[1]) || isFixedRoot(alt) && isUntrusted(subject) }) {
		return nil
	}
	if prefix.may(func(alt *value) bool { return strings.HasSuffix(alt.suffix(), "/") }) || hasAny(words(names[1]), "slash", "sep", "separator") {
		return in.newContainment(subject, at, byPrefix, isResolved(subject, prefix), truthy)
	}
	isSecond := in.isConfinedBelow(subject, prefix) && len(in.run.tests) == 0
	answer := in.newContainment(subject, at, byCharacters, false, truthy)
	in.run.touched = in.run.touched || in.frame.caller == nil // Its own parameters may have been checked.
	for _, test := range answer.tests() {
		test.redundant = test.redundant || isSecond || in.isChosenByTool(prefix)
		test.rootIsGiven = prefix.path == 0 && slices.ContainsFunc(prefix.taints, func(t taint) bool { return t.source == model.Parameter && t.parent == nil })
	}
	return answer
}

// isConfinedBelow reports whether a path was built on a root, from parts that have all been kept from leaving it.
func (in *interpreter) isConfinedBelow(path, root *value) bool {
	added := slices.DeleteFunc(taintsOf(path), func(t taint) bool { return holdsOrigin(root, t.origin) })
	return len(added) > 0 && sharesOrigin(path, root) &&
		!slices.ContainsFunc(added, func(t taint) bool { return !in.facts.safetyOf(t).covers(traversal) })
}

// noteNextCharacter completes a test of a bare prefix where the code goes on to compare the character after it with a separator.
func (in *interpreter) noteNextCharacter(path, place *value, at ir.Span) {
	const reach = 80
	r, text := in.run, in.frame.module.Text
	if n := len(r.tests); n > 0 && place.from != nil && place.from.effect == model.Length {
		near := text[max(int(at.Start)-reach/2, 0):min(int(at.End)+reach, len(text))]
		if !strings.Contains(near, `'/'`) && !strings.Contains(near, `"/"`) && !hasAny(words(near), "sep", "separator", "slash") {
			return
		}
		if last := r.tests[n-1]; last.flaw == byCharacters && last.subject == path && place.from.operands[0] != path {
			last.flaw, last.resolved = byPrefix, path.path&model.LinksResolved != 0
		}
	}
}

// isChosenByTool reports whether all of a root is a tool's argument that has passed no check. Its caller then has no need to get past a test.
func (in *interpreter) isChosenByTool(root *value) bool {
	return root.kind == unknown && len(root.taints) > 0 &&
		!slices.ContainsFunc(root.taints, func(t taint) bool {
			return t.source != model.ToolArgument || t.joined != nil || in.facts.safetyOf(t) == everything || in.run.restricts(t, traversal)
		})
}

// makesImportPath recognises the test for "../" that goes with one for "./", before a relative import is given its dot.
func makesImportPath(at site) bool {
	const reach = 60
	near := at.in.Text[max(0, int(at.Start)-reach):min(len(at.in.Text), int(at.End)+reach)]
	return strings.Contains(near, `"./"`) || strings.Contains(near, `'./'`) || strings.Contains(near, "`./$")
}

// isResolved reports whether a path has no links left, and its root is in a form to be compared with it.
func isResolved(path, root *value) bool {
	return path.path&model.LinksResolved != 0 && (root.path&model.Normalised != 0 || !slices.ContainsFunc(taintsOf(root), func(t taint) bool {
		return t.source == model.Parameter && t.parent == nil
	}))
}

func (in *interpreter) endsInSeparator(subject, prefix *value, names []string) bool {
	parts := []*value{prefix}
	if prefix.kind == concat {
		parts = prefix.parts
	}
	head, last := parts[:len(parts)-1], parts[len(parts)-1]
	isSeparator := func(v *value) bool { return v.has(separator) || v.kind == unknown && v.text == "sep" && v.owner != "" }
	if last = in.forced(last); !last.may(isSeparator) && !last.may((*value).isSlash) {
		return false
	}
	if len(head) == 0 {
		from := subject.from
		isRemainder := from != nil && from.effect == model.Cuts && from.operands[1] != nil && from.operands[1].from != nil &&
			from.operands[1].from.effect == model.Length
		return isRemainder && len(names) > 2 && (last.may(isSeparator) || areFilePaths(names, subject))
	}
	root := in.forced(head[len(head)-1])
	if text, whole := newConcat(head...).prefix(); whole || root.kind == constant && len(head) == 1 {
		text += root.text
		// A relative folder that is spelled out sorts files, and confines nothing.
		return strings.Trim(text, `./\~`) != "" && subject.path&model.Relative == 0 &&
			(last.may(isSeparator) && strings.HasPrefix(text, "/") || meaningOf(names[1]) >= likelyFile)
	}
	if last.may(isSeparator) {
		return true
	}
	return !slices.ContainsFunc(head, func(v *value) bool { return v.kind == constant }) && areFilePaths(append(names, root.text), subject, root)
}

// areFilePaths decides whether a literal slash separates files. Origins outweigh names.
func areFilePaths(names []string, operands ...*value) bool {
	var traits model.PathTrait
	for _, v := range operands {
		traits |= v.path
	}
	if traits&model.FilePath != 0 {
		return true
	}
	best := neutral
	for _, name := range names {
		if meaningOf(name) == notFile {
			return false
		}
		best = max(best, meaningOf(name))
	}
	return best == surelyFile || best == likelyFile && traits&model.SlashPath == 0 && !slices.ContainsFunc(names, namesTreeNode)
}

// isBareRoot reports whether a prefix can be a folder: not a literal, the start of a file's name, or a volume.
func isBareRoot(prefix *value, name string) bool {
	switch suffix := prefix.suffix(); {
	case prefix.has(fragment | inert | separator), strings.HasSuffix(suffix, "-"), strings.HasSuffix(suffix, "_"):
		return false
	case prefix.kind == constant:
		return strings.Trim(prefix.text, `./\`) != "" && (prefix.path&model.Normalised != 0 || meaningOf(name) >= likelyFile)
	default:
		return prefix.kind == unknown && len(prefix.taints) > 0 || prefix.kind == concat && prefix.path&model.Normalised != 0
	}
}

// isFixedRoot reports whether a prefix is an absolute folder that is spelled out, with no separator after it.
func isFixedRoot(prefix *value) bool {
	return prefix.kind == constant && strings.HasPrefix(prefix.text, "/") && !strings.HasSuffix(prefix.text, "/")
}

// newContainment returns the answer of a test that finds the subject inside where the answer is as given.
// Even a wrong test counts as a check, since it is reported itself, and one fault should give one finding.
func (in *interpreter) newContainment(subject *value, at site, how flaw, resolved bool, inside truth) *value {
	answer := newAnswer(safeFacts(subject, traversal), nil)
	if inside == falsy {
		answer = newAnswer(nil, answer.proof.ifTrue)
	}
	if in.isPredicate(in.frame.outermost().fn.Name) {
		return answer
	}
	run := in.run
	run.touched = run.touched || !in.language.DetachedMethods && in.frame.calls <= maxIdleCalls/2
	if n := len(run.tests); n > 0 && run.condition != nil && run.testedIn == run.condition && sharesOrigin(run.tests[n-1].subject, subject) {
		// The second half of one condition may supply the separator.
		if last := run.tests[n-1]; last.flaw == byCharacters && how == byPrefix {
			last.flaw, last.resolved = byPrefix, last.subject.path&model.LinksResolved != 0
		}
		return answer
	}
	redundant := isUntrusted(subject) && !slices.ContainsFunc(in.unsafe(subject, traversal), taint.untrusted) && inside == truthy && len(run.tests) == 0
	test := &containment{redundant: redundant, at: at, flaw: how, subject: subject, normalised: subject.path&model.Normalised != 0, resolved: resolved}
	run.tests, run.testedIn = append(run.tests, test), run.condition
	answer.proof.tests = []*containment{test}
	return answer
}

func sharesOrigin(a, b *value) bool {
	return slices.ContainsFunc(taintsOf(a), func(t taint) bool { return holdsOrigin(b, t.origin) })
}

// shareContainment lets every answer of a predicate prove what its containment test does. Its other ways to
// say yes are special cases, such as a root that is the top of the file system.
func shareContainment(returns []pathEnd) {
	var confined []fact
	for _, end := range returns {
		if end.result != nil && end.result.kind == boolean && end.result.truth != falsy && len(end.result.tests()) > 0 {
			shown, _ := end.result.shows(truthy)
			for _, f := range append(shown, end.learnt...) {
				if f.origin != nil && f.safe != everything && f.safe.covers(traversal) {
					confined = append(confined, fact{origin: f.origin, safe: traversal})
				}
			}
		}
	}
	for i, end := range returns {
		if len(confined) > 0 && end.result != nil && end.result.kind == boolean && end.result.truth != falsy {
			returns[i].result = end.result.proving(func(p *proof) { p.ifTrue = latest(p.ifTrue, confined) })
		}
	}
}
