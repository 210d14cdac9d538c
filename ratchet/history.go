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

// JudgePast applies the policy to past secrets. Each stands once, where it first has its highest level.
func (p *Policy) JudgePast(past Past, scope Scope) *Verdict {
	j := p.begin(scope)
	findings := j.applyEntries(j.applyLevels(past.Findings), func(e *entry) bool { return e.Commit != "" && past.Whole })
	// A rotated secret is dead wherever it was copied. Other exceptions speak for their own paths only.
	settled := map[string]Excused{}
	settle := func(e Excused, upTo finding.Severity) {
		if e.Finding.Severity = upTo; upTo > settled[e.Finding.Identity].Finding.Severity {
			settled[e.Finding.Identity] = e
		}
	}
	for _, excused := range j.Excused {
		if excused.By.Commit != "" {
			settle(excused, finding.Error)
		}
	}
	if past.Today != nil {
		for _, excused := range past.Today.Excused {
			if excused.By.Kind == Allow || excused.By.Kind == Baseline {
				settle(excused, excused.Finding.Severity)
			}
		}
	}
	findings = slices.DeleteFunc(findings, func(f finding.Finding) bool {
		return settled[f.Identity].By == nil && p.gitleaks.allowsCommit(f)
	})
	highest := map[string]finding.Severity{}
	for _, f := range findings {
		highest[f.Identity] = max(highest[f.Identity], f.Severity)
	}
	for _, f := range findings {
		if f.Severity != highest[f.Identity] {
			continue
		}
		delete(highest, f.Identity)
		if by := settled[f.Identity]; by.Finding.Severity >= f.Severity {
			j.Excused = append(j.Excused, Excused{Finding: f, By: by.By})
		} else {
			j.Findings = append(j.Findings, f)
		}
	}
	slices.SortStableFunc(j.Findings, finding.Compare)
	return j.Verdict
}
