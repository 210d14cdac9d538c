package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/ratchet"
)

// excuse says how to let a finding through, or nothing for one about the exceptions themselves.
func excuse(f finding.Finding) string {
	switch {
	case f.Rule.ID.Family() == finding.Ratchet, f.Rule.ID.Family() == finding.Scan && f.Path == ".git/shallow":
		return ""
	case f.Commit != "" || f.CommentSyntax.Open == "":
		keys := fmt.Sprintf("path = %s, rule = %q", strconv.Quote(f.Path), f.Rule.ID)
		if f.Commit != "" {
			keys += fmt.Sprintf(`, commit = "%.12s"`, f.Commit)
		}
		return "add an [[ignore]] to .pawl.toml with " + keys + " and a reason"
	}
	where := "above the line"
	if len(f.Also) > 0 {
		where = "once for each place, above its line"
	}
	return fmt.Sprintf("write %s: %s", where, f.CommentSyntax.Around(fmt.Sprintf("pawl:allow %s: <reason>", f.Rule.ID)))
}

// ruleCount is how many findings of each severity a rule has. It is part of the JSON report.
type ruleCount struct {
	Rule     finding.RuleID `json:"rule"`
	Errors   int            `json:"errors"`
	Warnings int            `json:"warnings"`
}

// countByRule puts the rules with the most errors first.
func countByRule(findings []finding.Finding) []ruleCount {
	counts, index := []ruleCount{}, map[finding.RuleID]int{}
	for _, f := range findings {
		if _, seen := index[f.Rule.ID]; !seen {
			index[f.Rule.ID], counts = len(counts), append(counts, ruleCount{Rule: f.Rule.ID})
		}
		if count := &counts[index[f.Rule.ID]]; f.Severity == finding.Error {
			count.Errors++
		} else {
			count.Warnings++
		}
	}
	slices.SortFunc(counts, func(a, b ruleCount) int {
		return cmp.Or(b.Errors-a.Errors, b.Warnings-a.Warnings, cmp.Compare(a.Rule, b.Rule))
	})
	return counts
}

// nextSteps says what to do about a failed scan.
func (r Report) nextSteps() (steps []string) {
	has := func(test func(finding.Finding) bool) bool { return slices.ContainsFunc(r.Findings, test) }
	if r.Vetted && len(r.Findings) > 0 {
		return []string{"Read each finding before you install this. pawl capabilities lists what it can do."}
	}
	if has(func(f finding.Finding) bool {
		return f.Rule.ID.Family() == finding.Secret && f.Severity == finding.Error
	}) {
		steps = append(steps, "Revoke each real secret first: deleting one leaves it in the history.")
	}
	if has(func(f finding.Finding) bool { return f.Rule.ID.Family() != finding.Ratchet }) {
		steps = append(steps, "Fix each finding, or excuse it with a reason.")
		// A baseline is for adopting pawl. Under a change, or beside one that exists, it would only hide what is new.
		if r.Policy != nil && r.ExcusedBy(ratchet.Baseline) == 0 {
			steps = append(steps, "Or record today's findings, so that only new ones fail: pawl baseline create")
		}
	}
	return steps
}
