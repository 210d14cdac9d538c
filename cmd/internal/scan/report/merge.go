package report

import (
	"slices"

	"github.com/pawl/pawl/internal/finding"
)

// mergeRepeats leaves one finding for each value in a file, and one for each line and rule.
// It runs on what the ratchet let stand, so a known finding never hides a new one.
func mergeRepeats(findings []finding.Finding) []finding.Finding {
	findings = mergeBy(findings, func(f finding.Finding) uint64 { return f.Value })
	return mergeBy(findings, func(f finding.Finding) uint64 { return uint64(f.Start.Line) })
}

// mergeBy merges a rule's findings in one file that have the same key, unless that is zero,
// into the first of the most severe.
func mergeBy(findings []finding.Finding, keyOf func(finding.Finding) uint64) []finding.Finding {
	type group struct {
		rule                 *finding.Rule
		path, member, commit string
		key                  uint64
	}
	var merged []finding.Finding
	leads := map[group]int{}
	for _, f := range mostSevereFirst(findings) {
		g := group{f.Rule, f.Path, f.Member, f.Commit, keyOf(f)}
		i, seen := leads[g]
		if !seen || g.key == 0 {
			if f.Fix != nil {
				f.Fix = &finding.Fix{Title: f.Fix.Title, Edits: slices.Clone(f.Fix.Edits)} // Merging adds to the copy.
			}
			leads[g], merged = len(merged), append(merged, f)
			continue
		}
		merged[i].Fix = mergeFixes(merged[i].Fix, f.Fix)
		for _, repeat := range append([]finding.Step{{Location: f.Location}}, f.Also...) {
			if repeat.Message == "" && f.Message != merged[i].Message {
				repeat.Message = f.Message
			}
			merged[i].Also = append(merged[i].Also, repeat)
		}
	}
	for _, f := range merged {
		slices.SortStableFunc(f.Also, func(a, b finding.Step) int { return a.Compare(b.Location) })
	}
	slices.SortStableFunc(merged, finding.Compare)
	return merged
}

func mostSevereFirst(findings []finding.Finding) []finding.Finding {
	return slices.SortedStableFunc(slices.Values(findings), func(a, b finding.Finding) int { return int(b.Severity) - int(a.Severity) })
}
