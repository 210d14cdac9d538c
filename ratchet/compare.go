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

// Judge returns what the change adds: the findings that the base does not have, or
// excused in a way that the change has taken away, and every loosening.
// known is the base as scanned with [Review.BaseSettings], or nil if those have not changed.
func (r *Review) Judge(before, after Side, known *scanners.Result) *Verdict {
	earlier := *r.change.Judge
	earlier.baseline = r.change.Before.baseline
	was := earlier.Judge(cmp.Or(known, before.Result), before.Scope)

	// Each finding of the base stands for one of today's, however that one is excused.
	now := *r.policy
	now.baseline = nil
	j := now.begin(after.Scope)
	wasExcused := excusedFindings(was.Excused)
	excused, standing := j.credits(wasExcused), j.credits(was.Findings)
	var spent []finding.Finding
	for _, claimed := range claim(excused, excusedFindings(now.Judge(after.Result, after.Scope).Excused)) {
		if claimed >= 0 {
			spent = append(spent, wasExcused[claimed])
		}
	}
	existing := slices.Concat(before.Result.Findings, commentFaults(was))
	now.baseline = r.admitBaseline(j, existing, spent)
	verdict := now.Judge(after.Result, after.Scope)
	baselined := slices.DeleteFunc(slices.Clone(verdict.Excused), func(e Excused) bool { return e.By.Kind != Baseline })
	claim(standing, unclaimed(excused, excusedFindings(baselined)))
	added := append(unclaimed(standing, verdict.Findings), withdrawFalseMoves(verdict, j.credits(existing))...)

	r.reviewComments(j, was.grants, verdict.grants)
	r.reviewSeverities(before.Result.Findings, after.Result.Findings, verdict.Excused)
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

// credits returns one for each of the base's findings.
func (j *judgement) credits(findings []finding.Finding) []*credit {
	credits := make([]*credit, len(findings))
	for i, f := range findings {
		credits[i] = &credit{offence: offenceOf(f), left: 1, line: lineOf(f), severity: f.Severity, gone: j.isAbsent(f.Path)}
	}
	return credits
}

// excusedFindings returns them all as warnings, since an exception holds at any severity.
func excusedFindings(excused []Excused) []finding.Finding {
	findings := make([]finding.Finding, len(excused))
	for i, e := range excused {
		findings[i] = e.Finding
		findings[i].Severity = finding.Warning
	}
	return findings
}

// withdrawFalseMoves takes out and returns what a baseline entry excuses under another name, unless
// the base had it. The entry's own finding may have moved long ago, to a file that was not scanned.
func withdrawFalseMoves(v *Verdict, existing []*credit) (withdrawn []finding.Finding) {
	claims := claim(existing, excusedFindings(v.Excused))
	var kept []Excused
	for i, e := range v.Excused {
		if claims[i] < 0 && e.By.Kind == Baseline && e.By.Target != e.Finding.Path {
			withdrawn = append(withdrawn, e.Finding)
		} else {
			kept = append(kept, e)
		}
	}
	v.Excused = kept
	return withdrawn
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

// admitBaseline returns the new baseline. It may gain only findings that the base has,
// and not those among them which are spent, because another exception still excuses them.
func (r *Review) admitBaseline(j *judgement, existing, spent []finding.Finding) []baselineEntry {
	had, occurs, moved := map[offence]int{}, map[offence]int{}, map[offence]int{}
	for _, e := range r.change.Before.baseline {
		had[e.offence] = e.count
	}
	count := func(findings []finding.Finding, each int) {
		for _, f := range findings {
			if occurs[offenceOf(f)] += each; j.isAbsent(f.Path) {
				moved[offenceOf(f).anywhere()] += each
			}
		}
	}
	count(existing, 1)
	count(spent, -1)
	admitted := slices.Clone(r.change.After.baseline)
	// An entry that stays under its old name is still spent on its finding.
	for _, e := range admitted {
		if occurs[e.offence] > 0 && j.isAbsent(e.path) {
			moved[e.anywhere()] -= min(e.count, occurs[e.offence])
		}
	}
	for i, e := range admitted {
		allowed := max(had[e.offence], occurs[e.offence])
		borrowed := max(min(e.count-allowed, moved[e.anywhere()]), 0)
		moved[e.anywhere()] -= borrowed
		if allowed += borrowed; e.count > allowed {
			r.reviewGain(j, e)
			if r.change.Stance == Refuse {
				admitted[i].count = allowed
			}
		}
	}
	return admitted
}

// reviewGain judges a baseline entry for which the scan of the base shows no finding.
func (r *Review) reviewGain(j *judgement, e baselineEntry) {
	exception := e.exception()
	exception.Reason = ""
	_, touched := slices.BinarySearch(r.change.Paths, e.path)
	switch rule := j.rule(e.rule); {
	case rule == nil || j.ran(rule):
		r.loosen(exception, "new %s, for a finding that the base does not have")
	case !touched: // Whatever the file holds, the base holds too.
	case rule.Needs == "" && !j.scope.Ran(rule): // The rule was left to another scan.
	default:
		r.loosen(exception, "new %s, which this scan cannot check against the base, since that rule did not run")
	}
}

// reviewSeverities finds the comments and baseline entries whose warning the change has made an error.
func (r *Review) reviewSeverities(before, after []finding.Finding, excused []Excused) {
	warningsLost, errorsGained := map[offence]int{}, map[offence]int{}
	count := func(findings []finding.Finding, each int) {
		for _, f := range findings {
			if f.Severity == finding.Error {
				errorsGained[offenceOf(f).anywhere()] += each
			} else {
				warningsLost[offenceOf(f).anywhere()] -= each
			}
		}
	}
	count(before, -1)
	count(after, 1)
	for _, e := range excused {
		o := offenceOf(e.Finding).anywhere()
		if (e.By.Kind == Allow || e.By.Kind == Baseline) && e.Finding.Severity == finding.Error && min(warningsLost[o], errorsGained[o]) > 0 {
			errorsGained[o]--
			r.loosen(*e.By, "the %s is for a warning that this change makes an error")
		}
	}
}

// reviewComments finds the allow comments that excuse something which the base's did not.
func (r *Review) reviewComments(j *judgement, before, after []grant) {
	type wording struct {
		path, reason string
		rule         finding.Selector
	}
	findingsOf := func(grants []grant) []finding.Finding {
		findings := make([]finding.Finding, len(grants))
		for i, g := range grants {
			findings[i] = g.finding
			findings[i].Severity = finding.Warning // reviewSeverities judges that.
		}
		return findings
	}
	credits := j.credits(findingsOf(before))
	claims := claim(credits, findingsOf(after))
	vacated := map[wording]int{}
	for i, g := range before {
		vacated[wording{g.Path, g.Reason, g.Rule}] += credits[i].left
	}
	for i, g := range after {
		if claims[i] >= 0 {
			continue
		}
		what := "new %s"
		if same := (wording{g.Path, g.Reason, g.Rule}); vacated[same] > 0 {
			vacated[same]--
			what = "an old %s now excuses a different finding"
		}
		r.loosen(g.Exception, what)
	}
}
