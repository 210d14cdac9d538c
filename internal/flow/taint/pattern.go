package taint

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/model"
)

// expression is a regular expression of the scanned program, in Go's syntax.
type expression struct {
	compiled *regexp.Regexp
	tree     *syntax.Regexp
	// forbidden is what its negative look-aheads rule out.
	forbidden safety
	// looksAround is set if parts were left out of the tree, whose groups may then have other numbers.
	looksAround bool
	// climbs is the answer of admitsParent, once that has been asked.
	climbs truth
}

// expression returns nil for a pattern that cannot be understood.
func (in *interpreter) expression(v *value) *expression {
	const longest = 1000
	if v.kind != pattern && v.kind != constant || len(v.text) > longest {
		return nil
	}
	e, ok := in.expressions[v.text]
	if !ok {
		e = parseExpression(v.text)
		in.expressions[strings.Clone(v.text)] = e
	}
	return e
}

func parseExpression(text string) *expression {
	e := &expression{}
	text = strings.NewReplacer(`\\`, `\\`, `\Z`, `\z`, `\0`, `\x00`, `\u00`, `\x`, `\u`, `\x7f`, `[^]`, `[\s\S]`).Replace(text)
	for _, opening := range []string{"(?!", "(?=", "(?<!", "(?<="} {
		for start := strings.Index(text, opening); start >= 0; start = strings.Index(text, opening) {
			end := groupEnd(text, start)
			if ahead, err := regexp.Compile("^(?:" + text[start+len(opening):end]); err == nil && opening == "(?!" {
				e.forbidden |= (&expression{compiled: ahead}).denies()
			}
			text, e.looksAround = text[:start]+text[end:], true
		}
	}
	var err error
	if e.tree, err = syntax.Parse(text, syntax.Perl); err != nil {
		return nil
	}
	if e.compiled, err = regexp.Compile(text); err != nil {
		return nil
	}
	return e
}

func groupEnd(text string, start int) int {
	depth := 0
	for i := start; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

// denies returns what a text is safe from if the expression finds nothing in it.
func (e *expression) denies() safety {
	finds := e.compiled.MatchString
	if finds("ab") {
		return 0
	}
	safe := lackingAll(func(char string) bool { return finds("a" + char + "b") })
	safe |= leadingSafety(func(char string) bool { return finds(char+"ab") || finds(char+char+"ab") })
	if finds("a$(b)") {
		safe |= noDollar
	}
	if finds("a/../b") && finds("../b") {
		safe |= noParent
	}
	return safe
}

// allows returns what a text is safe from if the expression matches it.
func (e *expression) allows(effect model.Effect) safety {
	safe := e.forbidden
	starts := effect != model.Matches || isAnchored(e.tree, 0)
	if starts {
		safe |= leadingSafety(func(char string) bool {
			may, _ := mayStart(e.tree, rune(char[0]))
			return !may
		})
	}
	if starts && (effect == model.MatchesWhole || isAnchored(e.tree, -1)) {
		safe |= lackingAll(func(char string) bool { return !mayHold(e.tree, rune(char[0])) })
		if safe&noParent == 0 && !e.admitsParent() {
			safe |= noParent
		}
	}
	return safe
}

// isAnchored looks at the start of an expression if end is 0, and else at its end. The end of a line is no anchor, since more lines may follow.
func isAnchored(re *syntax.Regexp, end int) bool {
	switch re.Op {
	case syntax.OpBeginText:
		return end == 0
	case syntax.OpEndText:
		return end != 0
	case syntax.OpConcat:
		return isAnchored(re.Sub[(len(re.Sub)+end)%len(re.Sub)], end)
	case syntax.OpAlternate, syntax.OpCapture:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !isAnchored(sub, end) })
	default:
		return false
	}
}

func mayHold(re *syntax.Regexp, char rune) bool {
	switch re.Op {
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return true
	case syntax.OpLiteral:
		return slices.Contains(re.Rune, char)
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(re.Rune, 2) {
			if bounds[0] <= char && char <= bounds[1] {
				return true
			}
		}
		return false
	default:
		return slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return mayHold(sub, char) })
	}
}

func mayStart(re *syntax.Regexp, char rune) (may, mayBeEmpty bool) {
	switch re.Op {
	case syntax.OpLiteral:
		return re.Rune[0] == char, false
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL, syntax.OpCharClass:
		return mayHold(re, char), false
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			if may, mayBeEmpty = mayStart(sub, char); may || !mayBeEmpty {
				break
			}
		}
		return may, mayBeEmpty
	default:
		mayBeEmpty = len(re.Sub) == 0 || re.Op == syntax.OpStar || re.Op == syntax.OpQuest || re.Op == syntax.OpRepeat && re.Min == 0
		for _, sub := range re.Sub {
			starts, empty := mayStart(sub, char)
			may, mayBeEmpty = may || starts, mayBeEmpty || empty
		}
		return may, mayBeEmpty
	}
}

// matches returns the result of a match, which also holds the groups that were found.
func (in *interpreter) matches(rule, subject *value, effect model.Effect, op *operation) *value {
	in.run.noteRestricted(subject, seeksParent(rule))
	allows, denies := everything, safety(0)
	for _, alt := range rule.alternatives() {
		e := in.expression(alt)
		if e == nil {
			continue // It is taken to be a good test.
		}
		if own := e.denies(); strings.HasPrefix(alt.text, `^\.\.`) && in.forced(subject).path&model.Relative != 0 {
			return in.newContainment(subject, in.site(op.at), byRelativePath, subject.path&model.LinksResolved != 0, falsy)
		} else if effect == model.Matches || strings.HasPrefix(alt.text, ".*") {
			denies |= own
		} else {
			denies |= own & (option | notAbsolute)
		}
		allows &= e.allows(effect)
	}
	v := &value{text: op.name, taints: in.derived(op.name, subject), proof: &proof{ifTrue: safeFacts(subject, allows), ifFalse: safeFacts(subject, denies)}}
	e := in.expression(rule)
	if e == nil {
		return v
	}
	// Without an anchor, JavaScript's match may return a list of all matches rather than of groups.
	if op.name != "findall" && (effect != model.Matches || op.name != "match" || isAnchored(e.tree, 0) || strings.Contains(rule.text, "(?<")) {
		v.from = &derivation{effect: model.Matches, operands: []*value{rule}}
	}
	return sanitized(v, lackingAll(func(char string) bool { return !mayHold(e.tree, rune(char[0])) }))
}
