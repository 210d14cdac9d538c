package taint

import (
	"slices"
	"strings"
)

// restriction is a test of outside input, right or wrong. It shows that the caller is not meant to choose freely.
type restriction struct {
	input *origin
	// confines is set for a test of where a path leads.
	confines bool
}

func (r *run) noteRestricted(v *value, confines bool) {
	if !isUntrusted(v) {
		return
	}
	confines = confines && v.kind != concat // A test of what is below a folder says nothing of the folder.
	for _, t := range taintsOf(v) {
		if test := (restriction{t.origin, confines}); isOutside(t.source) && len(r.restrictions) < maxItems && !slices.Contains(r.restrictions, test) {
			r.restrictions = append(r.restrictions, test)
		}
	}
}

// restricts reports whether input has been tested so far in a run, for a danger.
func (r *run) restricts(t taint, danger safety) bool {
	input := namedInput(t.origin)
	return slices.ContainsFunc(r.restrictions, func(test restriction) bool {
		return (test.confines || danger != traversal) && test.input.within(input)
	})
}

// seeksParent reports whether a text or a pattern is one that finds "..".
func seeksParent(needle *value) bool {
	return needle.may(func(alt *value) bool { return strings.Contains(alt.text, "..") || strings.Contains(alt.text, `\.\.`) })
}
