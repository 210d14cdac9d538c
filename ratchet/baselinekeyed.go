package ratchet

import "github.com/pawl/pawl/internal/finding"

// A version 2 entry for a flow may list no sinks. Its fingerprint then stands for a level, a sink and all sources together.

func formerKeyAt(level finding.Severity) func(finding.Finding) findingKey {
	return func(f finding.Finding) findingKey {
		if f.Known.Ends == nil {
			return findingKey{}
		}
		return findingKey{f.Path, f.Rule.ID, f.Known.Ends.FormerKeys[level]}
	}
}

// matchWithoutEnds fills in matched for the flows that such entries cover, also at a lower level than they had.
func matchWithoutEnds(known []*knownFinding, findings []finding.Finding, matched []int) {
	matchRest(known, findings, matched, formerKeyAt(finding.Warning), nil)
	matchRest(known, findings, matched, formerKeyAt(finding.Error), nil)
	// A finding without sources has none that could be new, so any entry for the very same lines covers it.
	byContext := map[matchSlot][]int{}
	for i, k := range known {
		if k.left > 0 && k.sinks == nil {
			at := matchSlot{findingKey: findingKey{path: k.path, rule: k.rule}, context: k.context}
			byContext[at] = append(byContext[at], i)
		}
	}
	for i, f := range findings {
		if matched[i] != unmatched || f.Known.Ends == nil || len(f.Known.Ends.Sources) > 0 {
			continue
		}
		for _, entry := range byContext[matchSlot{findingKey: findingKey{path: f.Path, rule: f.Rule.ID}, context: f.Known.Context}] {
			if k := known[entry]; k.left > 0 && k.severity >= f.Severity {
				matched[i], k.left = entry, k.left-1
				break
			}
		}
	}
}
