package ratchet

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/policy/config"
	"github.com/pawl/pawl/internal/text/sorted"
	"github.com/pawl/pawl/scanners"
)

// Stance is how a change's new exceptions are received.
type Stance uint8

// The stances, strictest first.
const (
	// Refuse makes each an error, unless the base's configuration asks for warnings.
	Refuse Stance = iota
	// Warn honours them, each with a warning.
	Warn
	// Accept honours them. It is a maintainer's word, given outside the tree.
	Accept
)

// Change is a change to a repository, as its policies.
type Change struct {
	// Before and After are the policies on either side, and Judge that of the branch which
	// the change is to join. Judge is Before unless that branch has moved on.
	Judge, Before, After *Policy
	// Paths were added, edited or deleted. They are sorted.
	Paths []string
	// OldNames maps the name of each renamed file to the one that it had.
	OldNames map[string]string
	Stance   Stance
}

// Review judges one change.
type Review struct {
	change Change
	// policy is the judge's, with what the change tightens and what it may loosen.
	policy     *Policy
	loosenings []loosening
	// The policy has changed for the files in reaches, or with reachesAll for any file.
	reaches    []string
	reachesAll bool
}

type loosening struct {
	Exception
	what string
}

// NewReview works out the policy that a change is held to.
func NewReview(change Change) *Review {
	warns := func(p *Policy) bool { return p.config.Ratchet.NewExceptions == config.WarnOfNew }
	if tightens := warns(change.Before) && !warns(change.After); warns(change.Judge) && !tightens {
		change.Stance = max(change.Stance, Warn)
	}
	r := &Review{change: change, policy: new(*change.After)}
	r.mergeShared()
	r.mergeLevels()
	r.mergeEntries()
	r.mergeSettings()
	r.mergeGitleaks()
	return r
}

// Policy returns the policy under which both sides of the change are scanned.
func (r *Review) Policy() *Policy { return r.policy }

// BaseSettings returns the scanners' settings as the base has them, if the change alters any.
// Only a scan with those tells what the base knew from what the new ones uncover.
func (r *Review) BaseSettings() (settings scanners.Settings, altered bool) {
	was, is := r.change.Judge.settings, r.policy.settings
	same := func(old, merged []string) bool { return slices.Equal(sorted.Set(old), merged) }
	return was, was.Gitleaks != is.Gitleaks || !same(was.Predicates, is.Predicates) ||
		!same(was.Sources, is.Sources) || !same(was.Sinks, is.Sinks) || !same(was.Sanitizers, is.Sanitizers) ||
		!same(was.AgentFiles, is.AgentFiles) || !same(was.RegistryHosts, is.RegistryHosts)
}

// HasBaseline reports whether either side has entries in a baseline.
func (r *Review) HasBaseline() bool {
	return len(r.change.Before.baseline)+len(r.change.After.baseline) > 0
}

// MayExcuse reports whether the baseline or an ignore has an entry for a family's findings, which a fix would leave stale.
func (r *Review) MayExcuse(family finding.Family) bool {
	return slices.ContainsFunc(r.policy.baseline, func(e baselineEntry) bool { return e.rule.Family() == family }) ||
		slices.ContainsFunc(r.policy.entries.all, func(e *entry) bool {
			return e.Kind == Ignore && (e.Rule == "" || finding.RuleID(e.Rule).Family() == family)
		})
}

// Reach says where the change of policy can change a verdict: in all files, or in these.
func (r *Review) Reach() (all bool, paths []string) {
	type written struct {
		recorded
		context finding.Sketch
	}
	balance := map[written]int{}
	for _, e := range r.change.Before.baseline {
		balance[written{e.recorded, e.context}] -= e.count
	}
	for _, e := range r.change.After.baseline {
		balance[written{e.recorded, e.context}] += e.count
	}
	for e, difference := range balance {
		if difference != 0 {
			paths = append(paths, e.path)
		}
	}
	_, altered := r.BaseSettings()
	return r.reachesAll || altered, sorted.Set(paths, r.reaches)
}

// loosen records a loosening, and reports whether it takes effect.
// The exception's name takes the place of %s in what.
func (r *Review) loosen(e Exception, what string) bool {
	e = r.change.Judge.screened(e)
	if next := (loosening{e, e.nameIn(what)}); !slices.Contains(r.loosenings[max(len(r.loosenings)-1, 0):], next) {
		r.loosenings = append(r.loosenings, next)
	}
	return r.change.Stance != Refuse
}

func (r *Review) mergeLevels() {
	judge, before, after := r.change.Judge, r.change.Before, r.change.After
	r.policy.levels = maps.Clone(judge.levels)
	for _, rule := range after.known {
		switch level := after.levels[rule.ID]; {
		case level == before.levels[rule.ID]:
		case level > judge.levels[rule.ID]:
			r.policy.levels[rule.ID], r.reachesAll = level, true
		case level < min(judge.levels[rule.ID], before.levels[rule.ID]):
			e := after.levelException(rule)
			what := fmt.Sprintf("%s is turned down to %s", e.Rule, after.Level(rule))
			if after.Level(rule) == finding.Error {
				e.Target = string(rule.ID) + " set to its default"
				what = string(rule.ID) + " is no longer an error in every case"
			}
			if r.loosen(e, what) {
				r.policy.levels[rule.ID] = level
			}
		}
	}
}

func (r *Review) mergeSettings() {
	judge, before, after := r.change.Judge, r.change.Before, r.change.After
	settings := &r.policy.settings
	// A predicate's result must be used, and it is also a sanitizer, so both adding and removing one loosen.
	predicates := func(p *Policy) []string { return p.settings.Predicates }
	checking, permitting := r.mergeList(false, "code", "predicates", predicates), r.mergeList(true, "code", "predicates", predicates)
	settings.Predicates = slices.DeleteFunc(checking, func(name string) bool {
		return !slices.Contains(permitting, name) && !slices.Contains(judge.settings.Predicates, name)
	})
	settings.Sources = r.mergeList(false, "code", "sources", func(p *Policy) []string { return p.settings.Sources })
	settings.Sinks = r.mergeList(false, "code", "sinks", func(p *Policy) []string { return p.settings.Sinks })
	settings.Sanitizers = r.mergeList(true, "code", "sanitizers", func(p *Policy) []string { return p.settings.Sanitizers })
	settings.AgentFiles = r.mergeList(false, "inject", "agent_files", func(p *Policy) []string { return p.settings.AgentFiles })
	settings.RegistryHosts = r.mergeList(true, "deps", "registry_hosts", func(p *Policy) []string { return p.settings.RegistryHosts })
	judged, earlier := judge.config.Dials(), before.config.Dials()
	for i, dial := range after.config.Dials() {
		if dial.Strictness < min(judged[i].Strictness, earlier[i].Strictness) {
			name := dial.Section + "." + dial.Key
			r.loosen(Exception{Kind: Setting, Location: after.config.Place(dial.Section, dial.Key), Target: name}, name+" is turned down")
		}
	}
}

// mergeList merges a list whose members either each permit something or each check something.
func (r *Review) mergeList(permits bool, section, key string, of func(*Policy) []string) []string {
	judge, before, after := of(r.change.Judge), of(r.change.Before), of(r.change.After)
	var merged []string
	for _, value := range sorted.Set(judge, after) {
		wanted, kept := slices.Contains(after, value), slices.Contains(judge, value)
		if wanted != kept && wanted != slices.Contains(before, value) {
			what := fmt.Sprintf("%s.%s loses %s", section, key, quote(value))
			if wanted {
				what = fmt.Sprintf("%s.%s gains %s", section, key, quote(value))
			}
			e := Exception{Kind: Setting, Location: r.change.After.config.PlaceInList(value, section, key), Target: what}
			if wanted != permits || r.loosen(e, "%s") {
				kept = wanted
			}
		}
		if kept {
			merged = append(merged, value)
		}
	}
	return merged
}
