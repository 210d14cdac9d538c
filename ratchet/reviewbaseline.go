package ratchet

import (
	"io/fs"
	"slices"

	"github.com/pawl/pawl/internal/finding"
)

// reviewBaseline holds the baseline to findings that the base has. It takes the others out of
// what the verdict excuses and returns them, unless they are honoured as new exceptions.
func (c comparison) reviewBaseline(v *Verdict, existing []*knownFinding) (uncovered []finding.Finding) {
	gains := baselineCounts(c.change.After)
	for _, e := range c.change.Before.baseline {
		gains[e.recorded] -= e.count
	}
	loosen := func(e baselineEntry, what string) bool {
		exception := e.exception()
		exception.Reason = ""
		return c.loosen(exception, what)
	}
	const notInBase = "new %s, for a finding that the base does not have"
	baselined := v.excusedByBaseline(true)
	v.Excused = v.excusedByBaseline(false)
	for i, matched := range c.now.match(existing, findingsOf(baselined), identityOf) {
		e, honoured := baselined[i], matched != unmatched
		switch {
		case honoured:
		case gains[e.entry.recorded] > 0:
			gains[e.entry.recorded]--
			honoured = loosen(*e.entry, notInBase)
		case c.change.Stance == Accept:
			// A baseline cannot tell a replaced password from the old one, but the two sides can.
			honoured = loosen(*e.entry, "an old %s now excuses a different finding")
		}
		if honoured {
			v.Excused = append(v.Excused, e)
		} else {
			uncovered = append(uncovered, e.Finding)
		}
	}
	for _, e := range v.unused {
		if gains[e.recorded] > 0 {
			loosen(e, "new %s, which matches no finding")
		}
	}
	for _, e := range v.unjudged {
		_, touched := slices.BinarySearch(c.change.Paths, e.path)
		switch rule := c.after.rule(e.rule); {
		case gains[e.recorded] <= 0:
		case rule == nil || c.after.ran(rule):
			loosen(e, notInBase)
		case !touched: // Whatever the file holds, the base holds too.
		case rule.Needs == "" && !c.after.scope.Ran(rule): // The rule was left to another scan.
		default:
			loosen(e, "new %s, which this scan cannot check against the base, since that rule did not run")
		}
	}
	return uncovered
}

// ReleasesMoved reports whether the change takes away a baseline entry that may be in use outside
// the scan, by a finding that had moved. Only a scan of everything finds that one.
func (r *Review) ReleasesMoved(before Side, after fs.FS) bool {
	if len(r.change.Before.baseline) == 0 {
		return false
	}
	counts := baselineCounts(r.change.After)
	had, was, is := baselineCounts(r.change.Before), r.policy.begin(before.Scope), r.policy.begin(Scope{Tree: after})
	return slices.ContainsFunc(r.judgeBase(before.Result, before.Scope).unused, func(e baselineEntry) bool {
		return was.canMove(e.findingKey, e.context) && (counts[e.recorded] < had[e.recorded] || !is.canMove(e.findingKey, e.context))
	})
}

func baselineCounts(p *Policy) map[recorded]int {
	counts := make(map[recorded]int, len(p.baseline))
	for _, e := range p.baseline {
		counts[e.recorded] = e.count
	}
	return counts
}
