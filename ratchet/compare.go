package ratchet

import (
	"cmp"
	"slices"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners"
)

// Side is the scan of one side of a change. Both sides cover the same names.
type Side struct {
	Result *scanners.Result
	Scope  Scope
}

// comparison is the judging of the two sides of one change.
type comparison struct {
	*Review
	// after is the result's side, which says what files are gone.
	after    *judgement
	newNames map[string]string
}

// Judge returns what the change adds: the findings that the base does not have, or
// excused in a way that the change has taken away, and every loosening.
// known is the base as scanned with [Review.BaseSettings], or nil if those have not changed.
func (r *Review) Judge(before, after Side, known *scanners.Result) *Verdict {
	c := comparison{Review: r, after: r.policy.begin(after.Scope), newNames: map[string]string{}}
	for name, old := range r.change.OldNames {
		c.newNames[old] = name
	}
	earlier := *r.change.Judge
	earlier.baseline = r.change.Before.baseline
	was := earlier.Judge(cmp.Or(known, before.Result), before.Scope)
	verdict := r.policy.Judge(after.Result, after.Scope)

	// Each finding of the base stands for one of today's, however that one is excused.
	existing := c.known(slices.Concat(c.after.applyLevels(before.Result.Findings), commentFaults(was)))
	excused, standing := c.known(findingsOf(was.Excused)), c.known(was.Findings)
	otherwiseExcused := asWarnings(findingsOf(verdict.excusedByBaseline(false)))
	unknown(existing, otherwiseExcused)
	unknown(excused, otherwiseExcused)
	uncovered := c.reviewBaseline(verdict, existing)
	unknown(standing, unknown(excused, asWarnings(findingsOf(verdict.excusedByBaseline(true)))))
	added := append(unknown(standing, verdict.Findings), uncovered...)
	r.policy.restore(added, verdict)

	c.reviewComments(was.grants, verdict.grants)
	for _, l := range r.loosenings {
		verdict.NewExceptions = append(verdict.NewExceptions, l.Exception)
		if r.change.Stance != Accept {
			added = append(added, r.objection(l.Exception, l.what))
		}
	}
	slices.SortStableFunc(verdict.NewExceptions, func(a, b Exception) int { return a.Compare(b.Location) })
	slices.SortStableFunc(added, finding.Compare)
	verdict.Findings = added
	return verdict
}

// known returns the base's findings, ready to be matched.
func (c comparison) known(findings []finding.Finding) []*knownFinding {
	known := make([]*knownFinding, len(findings))
	for i, f := range findings {
		k := &knownFinding{findingKey: identityOf(f), left: 1, severity: f.Severity, line: lineOf(f), newPath: c.newNames[f.Path]}
		// A secret is its value, wherever it lies.
		if f.Rule.ID.Family() != finding.Secret {
			k.context = f.Known.Context
		}
		k.movable, known[i] = c.after.canMove(k.findingKey, k.context), k
	}
	return known
}

func findingsOf(excused []Excused) []finding.Finding {
	findings := make([]finding.Finding, len(excused))
	for i, e := range excused {
		findings[i] = e.Finding
	}
	return findings
}

// asWarnings lowers the findings in place, so that they match known ones of any level.
func asWarnings(findings []finding.Finding) []finding.Finding {
	for i := range findings {
		findings[i].Severity = finding.Warning
	}
	return findings
}

func commentFaults(v *Verdict) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(v.candidates), func(f finding.Finding) bool { return f.Rule.ID.Family() != finding.Ratchet })
}

func (r *Review) objection(e Exception, what string) finding.Finding {
	if e.Reason != "" {
		what += ", with the reason " + quote(e.Reason)
	}
	f := problem(loosened, e.Location, what+"; undo it, or have a maintainer accept it with --accept-exceptions", e.key()...)
	if r.change.Stance == Warn {
		f.Severity, f.Message = finding.Warning, what+"; make sure that a maintainer agrees"
	}
	return f
}

// reviewBaseline holds the baseline to findings that the base has. It takes the others out of
// what the verdict excuses and returns them, unless they are honoured as new exceptions.
func (c comparison) reviewBaseline(v *Verdict, existing []*knownFinding) (uncovered []finding.Finding) {
	had := map[recorded]int{}
	for _, e := range c.change.Before.baseline {
		had[e.recorded] = e.count
	}
	gains := map[recorded]int{}
	for _, e := range c.change.After.baseline {
		gains[e.recorded] = e.count - had[e.recorded]
	}
	loosen := func(e baselineEntry, what string) bool {
		exception := e.exception()
		exception.Reason = ""
		return c.loosen(exception, what)
	}
	const notInBase = "new %s, for a finding that the base does not have"
	baselined := v.excusedByBaseline(true)
	v.Excused = v.excusedByBaseline(false)
	for i, matched := range match(existing, findingsOf(baselined), identityOf) {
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

// reviewComments finds the allow comments that excuse something which the base's did not.
func (c comparison) reviewComments(before, after []grant) {
	type wording struct {
		path, reason string
		rule         finding.Selector
	}
	granted := func(grants []grant) []finding.Finding {
		findings := make([]finding.Finding, len(grants))
		for i, g := range grants {
			findings[i] = g.finding
			findings[i].Severity = max(g.finding.Severity, finding.Warning) // It has none if its rule did not run.
		}
		return findings
	}
	known := c.known(granted(before))
	var changed []grant
	for i, matched := range match(known, granted(after), identityOf) {
		if matched == unmatched {
			changed = append(changed, after[i])
		}
	}
	raised := match(known, asWarnings(granted(changed)), identityOf)
	vacated := map[wording]int{}
	for i, g := range before {
		vacated[wording{g.Path, g.Reason, g.Rule}] += known[i].left
	}
	for i, g := range changed {
		switch same := (wording{g.Path, g.Reason, g.Rule}); {
		case raised[i] == unmatched && vacated[same] > 0:
			vacated[same]--
			c.loosen(g.Exception, "an old %s now excuses a different finding")
		case raised[i] == unmatched:
			c.loosen(g.Exception, "new %s")
		case c.policy.levels[g.finding.Rule.ID] == c.change.Judge.levels[g.finding.Rule.ID]:
			c.loosen(g.Exception, "the %s is for a warning that this change makes an error")
		}
	}
}
