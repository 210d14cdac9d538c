package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/ratchet"
	"github.com/pawl/pawl/scanners"
)

// Outcome is all that a report says.
type Outcome struct {
	// Root is the folder that paths are relative to.
	Root string
	*ratchet.Verdict
	// Rules are those that ran.
	Rules []*finding.Rule
	// Read counts what was scanned, and holds the allow comments.
	Read scanners.Result
	// Commits is how many commits were searched for secrets.
	Commits int
	// Excluded is how many of the files lie under an exclude or a .secretscanignore entry.
	Excluded int
	// Accepted is set when a maintainer has accepted the new exceptions.
	Accepted bool
	// Notes say what the scan did not or could not do.
	Notes []string
	// Policy is set for a scan of a work tree.
	Policy *ratchet.Policy
	// Vetted is set when the findings are all in downloaded skills or plugins, whose own exceptions count for nothing.
	Vetted bool
	// Fixed counts the fixes that were made before the report.
	Fixed Fixed
}

// Fixed counts findings that were fixed, and their files.
type Fixed struct {
	Findings, Files int
	// Unstaged is set when the scan is of the index, which lacks the fixes.
	Unstaged bool
}

// Count returns the number of findings of a severity.
func (o *Outcome) Count(severity finding.Severity) int {
	count := 0
	for _, f := range o.Findings {
		if f.Severity == severity {
			count++
		}
	}
	return count
}

// ExcusedBy returns the number of findings that exceptions of a kind excused.
func (o *Outcome) ExcusedBy(kind ratchet.Kind) int {
	count := 0
	for _, excused := range o.Excused {
		if excused.By.Kind == kind {
			count++
		}
	}
	return count
}

func (r *run) note(format string, args ...any) {
	r.outcome.Notes = append(r.outcome.Notes, fmt.Sprintf(format, args...))
}

func (r *run) finish() {
	o := r.outcome
	o.Findings = slices.DeleteFunc(o.Findings, func(f finding.Finding) bool { return !r.selected(f.Rule) })
	o.Excused = slices.DeleteFunc(o.Excused, func(e ratchet.Excused) bool { return !r.selected(e.Finding.Rule) })
	slices.SortStableFunc(o.Findings, finding.Compare)
	// Findings from several passes may share a fingerprint, and code scanning would merge them.
	highest, seen := map[string]int{}, map[string]bool{}
	for i := range o.Findings {
		f := &o.Findings[i]
		for stem, _, _ := strings.Cut(f.Fingerprint, ":"); seen[f.Fingerprint]; {
			highest[stem]++
			f.Fingerprint = fmt.Sprintf("%s:%d", stem, highest[stem])
		}
		seen[f.Fingerprint] = true
		// A finding can lie in a file that was not named, and that file is not to be edited.
		if f.Fix != nil && (f.Commit != "" || f.Rule.ID.Family() != finding.Ratchet && !r.root.Covers(f.Path)) {
			f.Fix = nil
		}
	}
	if r.root.GitMissing {
		r.note("git is not installed, so ignored files were scanned too")
	}
	rules := ratchet.Rules()
	for _, selector := range r.Only {
		if selects := func(rule *finding.Rule) bool { return selector.Selects(rule.ID) }; !slices.ContainsFunc(o.Rules, selects) {
			r.note("%s did not run: %s", selector, r.whyIdle(rules[slices.IndexFunc(rules, selects)]))
		}
	}
}

func (r *run) whyIdle(rule *finding.Rule) string {
	switch {
	case r.History != nil:
		return "--history looks for secrets only"
	case !r.ran(rule):
		return "it needs " + string(rule.Needs)
	case rule.Pedantic && !r.Pedantic:
		return "it needs --pedantic"
	default:
		return "the configuration turns it off"
	}
}
