package ratchet

import (
	"slices"

	"github.com/pawl/pawl/internal/finding"
)

// Past is the secrets in a range of commits.
type Past struct {
	// Findings have their Commit set, and are in the order of the commits.
	Findings []finding.Finding
	// Today is the verdict on the same files as they are now. What an allow comment
	// or the baseline excuses there was just as harmless before.
	Today *Verdict
	// Whole is set when the range is all of history, so an ignore for a commit can be stale.
	Whole bool
}

// JudgePast applies the policy to past secrets, and lets each stand once, where it first appears.
func (p *Policy) JudgePast(past Past, scope Scope) *Verdict {
	j := p.begin(scope)
	findings := j.applyEntries(j.applyLevels(past.Findings), func(e *entry) bool { return e.Commit != "" && past.Whole })
	// A rotated secret is dead wherever it was copied. Other exceptions speak for their own paths only.
	settled := map[offence]*Exception{}
	anywhere := func(f finding.Finding) offence { return offence{identity: f.Identity} }
	for _, excused := range j.Excused {
		if excused.By.Commit != "" {
			settled[anywhere(excused.Finding)] = excused.By
		}
	}
	if past.Today != nil {
		for _, excused := range past.Today.Excused {
			if excused.By.Kind == Allow || excused.By.Kind == Baseline {
				settled[anywhere(excused.Finding)] = excused.By
			}
		}
	}
	seen := map[offence]bool{}
	for _, f := range findings {
		switch by := settled[anywhere(f)]; {
		case seen[anywhere(f)]:
		case by == nil && p.gitleaks.allowsCommit(f):
			continue
		case by != nil:
			j.Excused = append(j.Excused, Excused{f, by})
		default:
			j.Findings = append(j.Findings, f)
		}
		seen[anywhere(f)] = true
	}
	slices.SortStableFunc(j.Findings, finding.Compare)
	return j.Verdict
}
