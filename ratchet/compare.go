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
	// then and now are the functions of the two sides.
	then, now *functions
}

// Judge returns what the change adds: the findings that the base does not have, or
// excused in a way that the change has taken away, and every loosening.
// known is the base as scanned with [Review.BaseSettings], or nil if those have not changed.
func (r *Review) Judge(before, after Side, known *scanners.Result) *Verdict {
	c := comparison{Review: r, after: r.policy.begin(after.Scope), newNames: map[string]string{}}
	for name, old := range r.change.OldNames {
		c.newNames[old] = name
	}
	was := r.judgeBase(cmp.Or(known, before.Result), before.Scope)
	verdict := r.policy.Judge(after.Result, after.Scope)
	c.then, c.now = was.functions, verdict.functions

	// Each finding of the base stands for one of today's, however that one is excused.
	existing := c.known(slices.Concat(c.after.applyLevels(before.Result.Findings), commentFaults(was)))
	excused, standing := c.known(findingsOf(was.Excused)), c.known(was.Findings)
	otherwiseExcused := asWarnings(findingsOf(verdict.excusedByBaseline(false)))
	c.now.unknown(existing, otherwiseExcused)
	c.now.unknown(excused, otherwiseExcused)
	uncovered := c.reviewBaseline(verdict, existing)
	c.now.unknown(standing, c.now.unknown(excused, asWarnings(findingsOf(verdict.excusedByBaseline(true)))))
	added := append(c.now.unknown(standing, verdict.Findings), uncovered...)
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

func (r *Review) judgeBase(result *scanners.Result, scope Scope) *Verdict {
	earlier := *r.change.Judge
	earlier.baseline = r.change.Before.baseline
	return earlier.Judge(result, scope)
}

// known returns the base's findings, ready to be matched.
func (c comparison) known(findings []finding.Finding) []*knownFinding {
	known := make([]*knownFinding, len(findings))
	for i, f := range findings {
		k := &knownFinding{findingKey: identityOf(f), left: 1, severity: f.Severity, line: lineOf(f), newPath: c.newNames[f.Path], ends: c.then.endsOf(f), then: c.then}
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
	for i, matched := range c.now.match(known, granted(after), identityOf) {
		if matched == unmatched {
			changed = append(changed, after[i])
		}
	}
	raised := c.now.match(known, asWarnings(granted(changed)), identityOf)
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
