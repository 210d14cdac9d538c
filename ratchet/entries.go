package ratchet

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
)

// entry is an exception that excuses findings by their path.
type entry struct {
	Exception
	// matches is nil for an entry that is for the one file that Target names.
	matches func(path string) bool
	// fault, if set, is why the entry excuses nothing.
	fault *finding.Finding
	// inherited entries are in a shared policy, or in the base's only, so they cannot be pruned here.
	inherited bool
}

func (e *entry) selects(id finding.RuleID) bool { return e.Rule == "" || e.Rule.Selects(id) }

// entryList finds the entries for a path without trying those that name another file.
type entryList struct {
	all      []*entry
	byTarget map[string][]*entry
	patterns []*entry
}

func (l *entryList) add(e *entry) {
	if l.byTarget == nil {
		l.byTarget = map[string][]*entry{}
	}
	l.all, l.byTarget[e.Target] = append(l.all, e), append(l.byTarget[e.Target], e)
	if e.matches != nil {
		l.patterns = append(l.patterns, e)
	}
}

// forPath returns the entries that cover a file, those that name it first.
func (l *entryList) forPath(path string) []*entry {
	var found []*entry
	for _, e := range l.byTarget[path] {
		if e.matches == nil {
			found = append(found, e)
		}
	}
	for _, e := range l.patterns {
		if e.matches(path) {
			found = append(found, e)
		}
	}
	return found
}

// excusing returns the entry that excuses a finding, or nil, and all that are written for it.
// A pattern goes by the names under which the file is read, so a link into an excluded folder gains nothing.
func (l *entryList) excusing(f finding.Finding) (by *entry, applying []*entry) {
	by, applying = l.excusingAs(f, f.Path)
	if f.Names == nil || by != nil && by.matches == nil {
		return by, applying
	}
	for _, name := range f.Names {
		var more []*entry
		by, more = l.excusingAs(f, name)
		if applying = append(applying, more...); by == nil {
			break
		}
	}
	return by, applying
}

func (l *entryList) excusingAs(f finding.Finding, name string) (by *entry, applying []*entry) {
	applying = slices.DeleteFunc(l.forPath(name), func(e *entry) bool {
		return !e.selects(f.Rule.ID) || !strings.HasPrefix(f.Commit, e.Commit)
	})
	if i := slices.IndexFunc(applying, func(e *entry) bool { return e.fault == nil }); i >= 0 {
		by = applying[i]
	}
	return by, applying
}

// Excluded counts the paths that an exclude or a .secretscanignore entry covers, for any rule.
func (p *Policy) Excluded(paths []string) int {
	count := 0
	for i := 0; i < len(paths) && len(p.entries.all) > 0; i++ {
		if slices.ContainsFunc(p.entries.forPath(paths[i]), func(e *entry) bool { return e.Kind != Ignore && e.fault == nil }) {
			count++
		}
	}
	return count
}

// applyEntries returns the findings that no ignore or exclude excuses.
// Ignores for which mustMatch holds are stale if they match none.
func (j *judgement) applyEntries(findings []finding.Finding, mustMatch func(*entry) bool) []finding.Finding {
	matched := map[*entry]bool{}
	left := slices.DeleteFunc(findings, func(f finding.Finding) bool {
		by, applying := j.entries.excusing(f)
		for _, e := range applying {
			matched[e] = true
		}
		if by != nil {
			j.Excused = append(j.Excused, Excused{Finding: f, By: &by.Exception})
		}
		return by != nil
	})
	for _, e := range j.entries.all {
		anyRan := func() bool {
			return slices.ContainsFunc(j.known, func(rule *finding.Rule) bool { return e.selects(rule.ID) && j.ran(rule) })
		}
		switch {
		case e.inherited:
		case e.fault != nil && (matched[e] || j.scope.Covers(e.Path)) && anyRan():
			j.report(*e.fault)
		case e.Kind == Ignore && e.fault == nil && !matched[e] && mustMatch(e) && j.isStale(e) && anyRan():
			f := j.problemWith(e.Exception, stale, "this %s matches no finding; remove it")
			if e.Commit == "" && j.fileMayBeOutgrown(e.Rule, e.Target) {
				j.lower(&f)
			}
			j.needless(f, func(r *remover) *finding.Fix { return r.ignore(e.Exception) })
			j.report(f)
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
