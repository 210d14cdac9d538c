package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
)

// gapGroup is the files that share a reason for not being covered. It is part of the JSON report.
type gapGroup struct {
	Kind    finding.GapKind `json:"kind"`
	Subject string          `json:"subject,omitempty"`
	Files   int             `json:"files"`
	// Paths are the first maxGapPaths of them.
	Paths []string `json:"paths"`
}

const maxGapPaths = 1000

// groupGaps orders the groups by kind, and then the largest first.
func groupGaps(gaps []finding.Gap) (groups []gapGroup) {
	for _, gap := range slices.Compact(slices.SortedFunc(slices.Values(gaps), finding.Gap.Compare)) {
		if last := len(groups) - 1; last < 0 || groups[last].Kind != gap.Kind || groups[last].Subject != gap.Subject {
			groups = append(groups, gapGroup{Kind: gap.Kind, Subject: gap.Subject})
		}
		group := &groups[len(groups)-1]
		if group.Files++; group.Files <= maxGapPaths {
			group.Paths = append(group.Paths, gap.Path)
		}
	}
	slices.SortStableFunc(groups, func(a, b gapGroup) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), b.Files-a.Files) })
	return groups
}

// coverageLine says what no rule covered, or is empty.
func coverageLine(groups []gapGroup) string {
	const mostLanguages, mostPaths = 4, 3
	var languages, parts []string
	for _, g := range groups {
		var what string
		switch g.Kind {
		case finding.NoCodeRules:
			languages = append(languages, fmt.Sprintf("%s (%s)", g.Subject, Count(g.Files, "file")))
			continue
		case finding.NoReader:
			what = "no reader for " + g.Subject
		case finding.PartlyChecked:
			what = g.Subject + " not checked"
		case finding.LFSPointer:
			what = "content in Git LFS"
		case finding.OutsideLink:
			what = "links out of the repository"
		case finding.Submodule:
			what = "submodules"
		}
		parts = append(parts, fmt.Sprintf("%s (%s)", what, firstOf(g.Paths, mostPaths, g.Files)))
	}
	if len(languages) > 0 {
		parts = slices.Insert(parts, 0, "no code rules for "+firstOf(languages, mostLanguages, len(languages)))
	}
	if len(parts) == 0 {
		return ""
	}
	return "Not covered: " + strings.Join(parts, "; ") + "."
}
