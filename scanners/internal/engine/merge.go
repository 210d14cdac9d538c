package engine

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/finding"
)

// merge joins the workers' results so that nothing shows which worker took which file.
func (p *plan) merge(workers []worker) *Result {
	all := &Result{Secrets: Secrets{gitleaks: p.Settings.Gitleaks}}
	var payloads []finding.Location
	for i := range workers {
		part := &workers[i].result
		all.Findings = append(all.Findings, part.Findings...)
		all.Comments = append(all.Comments, part.Comments...)
		all.Unread = append(all.Unread, part.Unread...)
		all.Gaps = append(all.Gaps, part.Gaps...)
		payloads = append(payloads, workers[i].payloads...)
		all.Secrets.values = append(all.Secrets.values, part.Secrets.values...)
		all.Archives += part.Archives
		all.Files += part.Files
		all.Bytes += part.Bytes
		all.Binary += part.Binary
		all.Links += part.Links
		all.Submodules += part.Submodules
		all.Special += part.Special
		all.Missing += part.Missing
	}
	slices.SortFunc(all.Findings, compareRepeats)
	all.Findings = withoutRepeats(all.Findings)
	slices.Sort(all.Secrets.values)
	slices.SortFunc(all.Comments, func(a, b finding.Comment) int { return a.Compare(b.Location) })
	all.Comments = slices.Compact(all.Comments)
	slices.SortFunc(all.Unread, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	slices.SortFunc(all.Gaps, finding.Gap.Compare)
	all.Gaps = slices.Compact(all.Gaps)
	markPayloads(all.Findings, payloads)
	numberFingerprints(all.Findings)
	return all
}

// withoutRepeats keeps the first of several reports of one finding, with the names of them all.
func withoutRepeats(sorted []finding.Finding) []finding.Finding {
	kept := sorted[:0]
	for _, f := range sorted {
		if len(kept) == 0 || finding.Compare(kept[len(kept)-1], f) != 0 {
			kept = append(kept, f)
		} else if first := &kept[len(kept)-1]; first.Names != nil || f.Names != nil {
			first.Names = append(first.ReadAs(), f.ReadAs()...)
		}
	}
	for i := range kept {
		slices.Sort(kept[i].Names)
		kept[i].Names = slices.Compact(kept[i].Names)
	}
	return kept
}

// compareRepeats puts the most severe of several reports of one finding first.
func compareRepeats(a, b finding.Finding) int {
	if order := finding.Compare(a, b); order != 0 {
		return order
	}
	return cmp.Or(
		cmp.Compare(b.Severity, a.Severity),
		strings.Compare(a.Identity, b.Identity),
		slices.Compare(a.Names, b.Names),
		slices.CompareFunc(a.Flow, b.Flow, func(s, t finding.Step) int {
			return cmp.Or(s.Compare(t.Location), strings.Compare(s.Message, t.Message))
		}),
	)
}

// markPayloads flags every excerpt that shares a line with an injection, whichever rule made it.
func markPayloads(findings []finding.Finding, payloads []finding.Location) {
	for _, payload := range payloads {
		firstLine := finding.Location{Path: payload.Path, Start: finding.Position{Line: payload.Start.Line}}
		i := sort.Search(len(findings), func(i int) bool { return findings[i].Compare(firstLine) >= 0 })
		// Payloads on one line mark the same findings, so one pass over it is enough.
		if payload.Start.Line == payload.End.Line && i < len(findings) && findings[i].Excerpt.Payload {
			continue
		}
		for ; i < len(findings) && findings[i].Path == payload.Path && findings[i].Start.Line <= payload.End.Line; i++ {
			findings[i].Excerpt.Payload = true
		}
	}
}

// numberFingerprints tells copies of a finding in one file apart, by their order.
func numberFingerprints(findings []finding.Finding) {
	seen := make(map[string]int, len(findings))
	for i := range findings {
		fingerprint := findings[i].Fingerprint
		seen[fingerprint]++
		findings[i].Fingerprint += ":" + strconv.Itoa(seen[fingerprint])
	}
}
