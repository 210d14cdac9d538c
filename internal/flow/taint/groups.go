package taint

import (
	"regexp/syntax"
	"strconv"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

func isMatch(v *value) bool { return v.from != nil && v.from.effect == model.Matches }

// groups returns the list of a match's groups, from the first on.
func (in *interpreter) groups(match *value, at ir.Span) *value {
	var all []*value
	for i := range in.expression(match.from.operands[0]).tree.MaxCap() {
		all = append(all, in.nth(match, i+1, at))
	}
	return tupleOf(all...)
}

// groupSafety returns what the group with a number or a name is safe from, if the value is the result of a match.
func (in *interpreter) groupSafety(match *value, key string) safety {
	if !isMatch(match) {
		return 0
	}
	e := in.expression(match.from.operands[0])
	group := findGroup(e.tree, key)
	if group == nil || e.looksAround {
		return 0
	}
	safe := lackingAll(func(char string) bool { return !mayHold(group, rune(char[0])) })
	if mayHold(group, '.') || mayHold(group, '\\') {
		safe &^= noSlash // It may still be "..", or a path on Windows.
	}
	return safe
}

func findGroup(re *syntax.Regexp, key string) *syntax.Regexp {
	if re.Op == syntax.OpCapture && (strconv.Itoa(re.Cap) == key || key != "" && re.Name == key) {
		return re
	}
	for _, sub := range re.Sub {
		if group := findGroup(sub, key); group != nil {
			return group
		}
	}
	return nil
}
