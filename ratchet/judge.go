package ratchet

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners"
)

// Scope is what a scan looked at. An exception outside it is never called stale.
type Scope struct {
	// Tree is the scanned tree.
	Tree fs.FS
	// Covers reports whether the file of that name was scanned, or would have been. Nil means all.
	Covers func(path string) bool
	// Ran reports whether a rule was on and had what it needs. Nil means every rule that
	// the policy turns on and that needs nothing.
	Ran func(*finding.Rule) bool
}

// Verdict is a scan's result under a policy.
type Verdict struct {
	// Findings stand. They are in the order of [finding.Compare].
	Findings []finding.Finding
	Excused  []Excused
	// NewExceptions are what a change loosens, whether or not that was accepted.
	NewExceptions []Exception

	grants []grant
	// functions are those of the scanned tree.
	functions *functions
	// secrets are those that the scan found, which a file's name may repeat.
	secrets scanners.Secrets
	// candidates are the findings that reached the baseline.
	candidates []finding.Finding
	// unjudged baseline entries are out of scope. unused ones count what they have to spare.
	unjudged, unused []baselineEntry
	// outgrown holds the findings that are warnings only because an upgrade may have caused them.
	outgrown map[placedKey]bool
}

// Excused is a finding that an exception lets through.
type Excused struct {
	Finding finding.Finding
	By      *Exception

	entry *baselineEntry
}

type judgement struct {
	*Policy
	*Verdict
	scope Scope
	// unread files could not be checked, so nothing in them is known to be gone.
	unread map[string]bool
	absent map[string]bool
	texts  map[string]*fileText
	// removals give the fixes for the findings about exceptions that excuse nothing.
	removals map[placedKey]func(*remover) *finding.Fix
}

func (p *Policy) begin(scope Scope) *judgement {
	if scope.Covers == nil {
		scope.Covers = func(string) bool { return true }
	}
	if scope.Ran == nil {
		scope.Ran = func(rule *finding.Rule) bool { return rule.Needs == "" }
	}
	// Any scanner can be the one that cannot read a file, so that rule has run only if they all have.
	ran := scope.Ran
	partial := slices.ContainsFunc(p.known, func(rule *finding.Rule) bool { return rule.Needs == "" && p.Level(rule) != 0 && !ran(rule) })
	scope.Ran = func(rule *finding.Rule) bool { return ran(rule) && (!partial || rule.ID.Family() != finding.Scan) }
	return &judgement{Policy: p, Verdict: &Verdict{functions: newFunctions(scope.Tree), outgrown: map[placedKey]bool{}}, scope: scope, unread: map[string]bool{}, absent: map[string]bool{}, texts: map[string]*fileText{}}
}

// Judge applies the policy to what the scanners found.
func (p *Policy) Judge(result *scanners.Result, scope Scope) *Verdict {
	j := p.begin(scope)
	j.secrets = result.Secrets
	findings := j.applyComments(j.applyLevels(result.Findings), result.Comments)
	j.candidates = j.applyEntries(findings, func(e *entry) bool { return e.Commit == "" })
	j.Findings = append(j.Findings, j.applyBaseline(j.adviceLast(j.candidates))...)
	for _, f := range j.refusals {
		if j.scope.Covers(f.Path) {
			j.report(f)
		}
	}
	j.dropAdvice()
	j.offerRemovals()
	slices.SortStableFunc(j.Findings, finding.Compare)
	return j.Verdict
}

func (j *judgement) applyLevels(findings []finding.Finding) []finding.Finding {
	kept := make([]finding.Finding, 0, len(findings))
	for _, f := range findings {
		if f.Rule.ID.Family() == finding.Scan {
			j.unread[f.Path] = true
		}
		if f.Severity = j.levels[f.Rule.ID].apply(f.Severity); f.Severity != 0 {
			kept = append(kept, f)
		}
	}
	return kept
}

// report adds a finding about the policy itself, which nothing can excuse.
func (j *judgement) report(f finding.Finding) {
	f.Severity = j.levels[f.Rule.ID].apply(f.Severity)
	j.Findings = append(j.Findings, f)
}

func (j *judgement) ran(rule *finding.Rule) bool { return j.Level(rule) != 0 && j.scope.Ran(rule) }

// canJudge reports whether the absence of a finding of the rule in a file means anything.
// A rule about changes never qualifies: its findings vanish once the change is merged.
func (j *judgement) canJudge(rule *finding.Rule, path string) bool {
	return j.ran(rule) && rule.Needs != finding.BaseTree && rule.Needs != finding.Registries &&
		j.scope.Covers(path) && (!j.unread[path] || rule.ID.Family() == finding.Scan)
}

// isAbsent reports whether no file has the name. A link or a folder may have taken its place.
func (j *judgement) isAbsent(path string) bool {
	absent, known := j.absent[path]
	if !known {
		info, err := fs.Lstat(j.scope.Tree, path)
		absent = errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) || err == nil && !info.Mode().IsRegular()
		j.absent[path] = absent
	}
	return absent
}
