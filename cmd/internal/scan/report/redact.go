package report

import (
	"github.com/pawl/pawl/cmd/internal/scan/gate"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/ratchet"
	"github.com/pawl/pawl/scanners"
)

// Report is an outcome that is fit to show. No format can be rendered from anything else.
type Report struct {
	*shown
	gaps []gapGroup
	// fixable counts the findings with a fix, before repeats were merged.
	fixable int
}

// shown keeps the embedded outcome from being set outside this package.
type shown = gate.Outcome

// New merges the repeats in an outcome and masks the secrets in all of its text, whichever
// rule or parser wrote it. The outcome is left as it was.
func New(outcome *gate.Outcome) Report {
	redactor := scanners.NewRedactor(outcome.Read.Secrets)
	o, verdict := *outcome, *outcome.Verdict
	o.Verdict = &verdict
	o.Findings = mapped(mergeRepeats(o.Findings), redactor.Finding)
	o.NewExceptions = redactExceptions(redactor, o.NewExceptions)
	o.Notes = mapped(o.Notes, redactor.Text)
	return Report{shown: &o, fixable: countFixable(outcome.Findings), gaps: mapped(groupGaps(o.Read.Gaps), func(g gapGroup) gapGroup {
		g.Paths = mapped(g.Paths, redactor.Text)
		return g
	})}
}

func redactExceptions(redactor *scanners.Redactor, exceptions []ratchet.Exception) []ratchet.Exception {
	return mapped(exceptions, func(e ratchet.Exception) ratchet.Exception {
		e.Path, e.Target, e.Reason, e.Owner = redactor.Text(e.Path), redactor.Text(e.Target), redactor.Reason(e.Reason), redactor.Text(e.Owner)
		e.Rule = finding.Selector(redactor.Text(string(e.Rule)))
		return e
	})
}

func mapped[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
