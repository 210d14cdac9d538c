package ratchet

import (
	"slices"

	"github.com/pawl/pawl/internal/finding"
)

// Pedantic findings are judged like any other and dropped afterwards, so that an exception
// for one is not stale in a scan without --pedantic.

// hides reports whether f is advice that nobody asked for. The rule's own key asks, as it does for a pedantic rule.
func (p *Policy) hides(f finding.Finding) bool {
	_, configured := p.config.Rules[finding.Selector(f.Rule.ID)]
	return f.Pedantic && !p.options.Pedantic && !configured
}

// adviceLast keeps hidden findings from using up the baseline entries of the others.
func (p *Policy) adviceLast(findings []finding.Finding) []finding.Finding {
	ordered := slices.DeleteFunc(slices.Clone(findings), p.hides)
	for _, f := range findings {
		if p.hides(f) {
			ordered = append(ordered, f)
		}
	}
	return ordered
}

func (j *judgement) dropAdvice() {
	j.Findings = slices.DeleteFunc(j.Findings, j.hides)
	j.candidates = slices.DeleteFunc(j.candidates, j.hides)
	j.Excused = slices.DeleteFunc(j.Excused, func(e Excused) bool { return j.hides(e.Finding) })
}
