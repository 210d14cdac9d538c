package ratchet

import (
	"errors"
	"fmt"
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
	// candidates are the findings that reached the baseline.
	candidates []finding.Finding
	// unjudged baseline entries are out of scope, and staleCount is what the others have to spare.
	unjudged   []baselineEntry
	staleCount int
}

// Excused is a finding that an exception lets through.
type Excused struct {
	Finding finding.Finding
	By      *Exception
}

type judgement struct {
	*Policy
	*Verdict
	scope Scope
	// unread files could not be checked, so nothing in them is known to be gone.
	unread map[string]bool
	absent map[string]bool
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
	return &judgement{Policy: p, Verdict: &Verdict{}, scope: scope, unread: map[string]bool{}, absent: map[string]bool{}}
}

// Judge applies the policy to what the scanners found.
func (p *Policy) Judge(result *scanners.Result, scope Scope) *Verdict {
	j := p.begin(scope)
	findings := j.applyComments(j.applyLevels(result.Findings), result.Comments)
	j.candidates = j.applyEntries(findings, func(e *entry) bool { return e.Commit == "" })
	j.Findings = append(j.Findings, j.applyBaseline(j.adviceLast(j.candidates))...)
	j.dropAdvice()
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
	f.Severity = j.Level(f.Rule)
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

// applyEntries returns the findings that no ignore or exclude excuses.
// Ignores for which mustMatch holds are stale if they match none.
func (j *judgement) applyEntries(findings []finding.Finding, mustMatch func(*entry) bool) []finding.Finding {
	matched := map[*entry]bool{}
	left := slices.DeleteFunc(findings, func(f finding.Finding) bool {
		var by *entry
		for _, e := range j.entries {
			if e.appliesTo(f) {
				matched[e] = true
				if by == nil && e.fault == nil {
					by = e
				}
			}
		}
		if by != nil {
			j.Excused = append(j.Excused, Excused{f, &by.Exception})
		}
		return by != nil
	})
	for _, e := range j.entries {
		anyRan := slices.ContainsFunc(j.known, func(rule *finding.Rule) bool { return e.selects(rule.ID) && j.ran(rule) })
		switch {
		case e.inherited || !anyRan:
		case e.fault != nil && (matched[e] || j.scope.Covers(e.Path)):
			j.report(*e.fault)
		case e.Kind == Ignore && e.fault == nil && !matched[e] && mustMatch(e) && j.isStale(e):
			j.report(j.problemWith(e.Exception, stale, "this %s matches no finding; remove it"))
		}
	}
	return left
}

func (j *judgement) isStale(e *entry) bool {
	if !j.scope.Covers(e.Target) {
		return false
	}
	if j.isAbsent(e.Target) {
		return true
	}
	judged := false
	for _, rule := range j.known {
		switch {
		case !e.selects(rule.ID):
		case j.canJudge(rule, e.Target):
			judged = true
		case j.Level(rule) != 0 && (rule.Needs == "" || rule.Needs == finding.Advisories):
			return false // The ignore may be for this rule of its family.
		}
	}
	return judged
}

// applyBaseline returns the findings that the baseline does not hold.
func (j *judgement) applyBaseline(findings []finding.Finding) []finding.Finding {
	credits := make([]*credit, len(j.baseline))
	for i, e := range j.baseline {
		gone := j.scope.Covers(e.path) && j.isAbsent(e.path)
		credits[i] = &credit{offence: e.offence, left: e.count, severity: finding.Error, gone: gone}
	}
	var left []finding.Finding
	for i, claimed := range claim(credits, findings) {
		if claimed < 0 {
			left = append(left, findings[i])
		} else {
			j.Excused = append(j.Excused, Excused{findings[i], new(j.baseline[claimed].exception())})
		}
	}
	for i, e := range j.baseline {
		switch rule, spare := j.rule(e.rule), credits[i].left; {
		case spare == 0:
		case rule == nil && j.scope.Covers(e.path), rule != nil && j.canJudge(rule, e.path):
			j.staleCount += spare
			message := fmt.Sprintf("the %s no longer occurs; run pawl baseline prune", e.exception().describe())
			if spare < e.count {
				message = fmt.Sprintf("the %s counts %d, and only %d occur; run pawl baseline prune", e.exception().describe(), e.count, e.count-spare)
			}
			f := problem(stale, e.at, message, string(e.rule), e.path)
			// The entry's identity may be a secret's, so it stays out of the fingerprint.
			f.Identity += fmt.Sprint(e.identity, spare)
			j.report(f)
		default:
			j.unjudged = append(j.unjudged, e)
		}
	}
	return left
}

// MayHaveMoved reports whether a standing finding could be a baselined one whose file was
// renamed. Only a scan of the whole tree can tell that from a copy.
func (p *Policy) MayHaveMoved(v *Verdict, tree fs.FS) bool {
	standing := map[offence]bool{}
	for _, f := range v.Findings {
		standing[offenceOf(f).anywhere()] = true
	}
	j := p.begin(Scope{Tree: tree})
	return slices.ContainsFunc(p.baseline, func(e baselineEntry) bool {
		return standing[e.anywhere()] && j.isAbsent(e.path)
	})
}
