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
func merge(workers []worker) *Result {
	all := &Result{}
	var payloads []finding.Location
	for i := range workers {
		part := &workers[i].result
		all.Findings = append(all.Findings, part.Findings...)
		all.Comments = append(all.Comments, part.Comments...)
		all.Unread = append(all.Unread, part.Unread...)
		all.Gaps = append(all.Gaps, part.Gaps...)
		payloads = append(payloads, workers[i].payloads...)
		all.Files += part.Files
		all.Bytes += part.Bytes
		all.Binary += part.Binary
		all.Links += part.Links
		all.Submodules += part.Submodules
		all.Special += part.Special
		all.Missing += part.Missing
	}
	slices.SortFunc(all.Findings, compareRepeats)
	all.Findings = slices.CompactFunc(all.Findings, func(a, b finding.Finding) bool { return finding.Compare(a, b) == 0 })
	slices.SortFunc(all.Comments, func(a, b finding.Comment) int { return a.Compare(b.Location) })
	all.Comments = slices.Compact(all.Comments)
	slices.SortFunc(all.Unread, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	slices.SortFunc(all.Gaps, finding.Gap.Compare)
	all.Gaps = slices.Compact(all.Gaps)
	markPayloads(all.Findings, payloads)
	numberFingerprints(all.Findings)
	return all
}

// compareRepeats puts the most severe of several reports of one offence first.
func compareRepeats(a, b finding.Finding) int {
	if order := finding.Compare(a, b); order != 0 {
		return order
	}
	return cmp.Or(
		cmp.Compare(b.Severity, a.Severity),
		strings.Compare(a.Identity, b.Identity),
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

// numberFingerprints tells copies of an offence in one file apart, by their order.
func numberFingerprints(findings []finding.Finding) {
	seen := make(map[string]int, len(findings))
	for i := range findings {
		fingerprint := findings[i].Fingerprint
		seen[fingerprint]++
		findings[i].Fingerprint += ":" + strconv.Itoa(seen[fingerprint])
	}
}
