package ratchet

import (
	"path"

	"github.com/pawl/pawl/internal/finding"
)

// credit is an offence that was known before, and can stand for that many findings.
type credit struct {
	offence
	left int
	// line is the offence's line, if known. It decides which of several copies is the new one.
	line string
	// severity is the worst that the credit covers.
	severity finding.Severity
	// gone is set when the file no longer exists, so the offence may turn up under another name.
	gone bool
}

func lineOf(f finding.Finding) string { return f.Excerpt.Before + f.Excerpt.Match + f.Excerpt.After }

// claim returns, for each finding, the index of the credit that it has used up, or -1.
// Closer matches are served first.
func claim(credits []*credit, findings []finding.Finding) []int {
	type slot struct {
		offence
		line     string
		severity finding.Severity
	}
	rounds := []struct {
		moved bool
		slot  func(offence, string) slot
	}{
		{false, func(o offence, line string) slot { return slot{offence: o, line: line} }},
		{false, func(o offence, _ string) slot { return slot{offence: o} }},
		{true, func(o offence, _ string) slot { return slot{offence: offence{path.Base(o.path), o.rule, o.identity}} }},
		{true, func(o offence, _ string) slot { return slot{offence: o.anywhere()} }},
	}
	claimed := make([]int, len(findings))
	for i := range claimed {
		claimed[i] = -1
	}
	for _, round := range rounds {
		queues := map[slot][]int{}
		for i, c := range credits {
			at := round.slot(c.offence, c.line)
			for at.severity = finding.Warning; at.severity <= c.severity && c.left > 0 && (c.gone || !round.moved); at.severity++ {
				queues[at] = append(queues[at], i)
			}
		}
		for i := 0; i < len(findings) && len(queues) > 0; i++ {
			at := round.slot(offenceOf(findings[i]), lineOf(findings[i]))
			at.severity = findings[i].Severity
			for claimed[i] < 0 && len(queues[at]) > 0 {
				if next := queues[at][0]; credits[next].left > 0 {
					credits[next].left--
					claimed[i] = next
				} else {
					queues[at] = queues[at][1:]
				}
			}
		}
	}
	return claimed
}

// unclaimed returns the findings for which no credit is left.
func unclaimed(credits []*credit, findings []finding.Finding) []finding.Finding {
	var left []finding.Finding
	for i, claimed := range claim(credits, findings) {
		if claimed < 0 {
			left = append(left, findings[i])
		}
	}
	return left
}
