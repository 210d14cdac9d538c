package ratchet

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/gitleaks"
	"github.com/pawl/pawl/internal/policy/config"
	"github.com/pawl/pawl/internal/text/treefs"
)

// sharedPolicy is the file that a repository's configuration extends.
type sharedPolicy struct {
	*config.Config
	name string
	// fromDisk is set if the tree does not hold it, so that both sides of a change read the same file.
	fromDisk bool
}

func (p *Policy) loadShared(tree fs.FS) error {
	name := cmp.Or(p.options.Shared, p.config.Extends)
	if name == "" {
		return nil
	}
	shared := &sharedPolicy{name: path.Clean(name)}
	var text string
	info, err := fs.Lstat(tree, shared.name)
	if shared.fromDisk = err != nil || !info.Mode().IsRegular(); !shared.fromDisk {
		text, err = treefs.ReadText(tree, shared.name, config.MaxSize)
	} else if p.options.ReadDisk != nil {
		text, err = p.options.ReadDisk(shared.name)
	}
	if err != nil {
		return fmt.Errorf("cannot read the shared policy: %w", err)
	}
	if shared.Config, err = config.Parse(shared.name, text, p.known); err != nil {
		return err
	}
	refused, err := p.config.Extend(shared.Config)
	p.shared = shared
	for _, r := range refused {
		p.refuse(Exception{Kind: Setting, Location: r.At, Target: "this value of " + r.Setting}, finding.Selector(r.Setting))
	}
	return err
}

// permission returns the list of the shared policy that governs a kind of exception, and its key.
func (s *sharedPolicy) permission(kind Kind) (config.Permitted, string) {
	switch {
	case s == nil:
		return config.Permitted{"*"}, ""
	case kind == Allow, kind == Ignore, kind == Baseline:
		return s.Repositories.MayExcuse, "may_excuse"
	case kind == Setting:
		return s.Repositories.MayLower, "may_lower"
	default:
		return s.Repositories.MayExclude, "may_exclude"
	}
}

func (p *Policy) permits(kind Kind, name finding.Selector) bool {
	permitted, _ := p.shared.permission(kind)
	return permitted.Has(name)
}

func (p *Policy) refusal(e Exception, name finding.Selector) finding.Finding {
	_, key := p.shared.permission(e.Kind)
	return p.problemWith(e, notPermitted, fmt.Sprintf("the shared policy does not permit %%s, so it has no effect; remove it, or have %q added to the policy's %s", cmp.Or(name, "*"), key))
}

func (p *Policy) refuse(e Exception, name finding.Selector) {
	p.refusals = append(p.refusals, p.refusal(e, name))
}

// holdToShared takes the effect from every level and exception that the shared policy does not permit.
func (p *Policy) holdToShared() {
	if p.shared == nil {
		return
	}
	for _, rule := range p.known {
		floor, id := p.levelIn(p.shared.Rules, rule), finding.Selector(rule.ID)
		if p.levels[rule.ID] < floor && !p.permits(Setting, id) {
			e := p.levelException(rule)
			p.refuse(e, e.Rule)
			p.levels[rule.ID] = floor
		}
	}
	for _, e := range p.entries.all {
		if e.fault == nil && !e.inherited && !p.permits(e.Kind, e.Rule) {
			e.fault = new(p.refusal(e.Exception, e.Rule))
		}
	}
	refused := map[finding.RuleID]bool{}
	p.baseline = slices.DeleteFunc(p.baseline, func(e baselineEntry) bool {
		if id := finding.Selector(e.rule); !refused[e.rule] && !p.permits(Baseline, id) {
			refused[e.rule] = true
			p.refuse(e.exception(), id)
		}
		return refused[e.rule]
	})
	redefines := slices.ContainsFunc(p.gitleaks.rules(), func(rule *gitleaks.Rule) bool { return isPackRule(rule.ID) })
	if secrets := finding.Selector(finding.Secret); (redefines || len(p.gitleaks.exceptions) > 0) && !p.permits(Gitleaks, secrets) {
		p.refuse(gitleaksException(1, "a "+gitleaksName+" that lets secrets through", ""), secrets)
		p.settings.Gitleaks, p.gitleaks = "", gitleaksFile{}
	}
	p.refusals = slices.CompactFunc(p.refusals, func(a, b finding.Finding) bool { return finding.Compare(a, b) == 0 })
}

// mergeShared keeps a change from dropping the shared policy, or widening what it permits.
func (r *Review) mergeShared() {
	judge, before, after := r.change.Judge.shared, r.change.Before.shared, r.change.After.shared
	if r.policy.shared = judge; judge == nil {
		r.policy.shared = after
		return
	}
	widens := slices.ContainsFunc([]Kind{Allow, Exclude, Setting}, func(kind Kind) bool {
		judged, _ := judge.permission(kind)
		was, _ := before.permission(kind)
		is, _ := after.permission(kind)
		return slices.ContainsFunc(is, func(name finding.Selector) bool { return !judged.Has(name) && !was.Has(name) })
	})
	replaces := judge.fromDisk && slices.ContainsFunc(r.change.Paths, func(changed string) bool {
		return strings.HasPrefix(judge.name+"/", changed+"/")
	})
	e := Exception{Kind: Setting, Location: r.change.After.config.Place("extends"), Target: "the shared policy"}
	if (widens || replaces) && r.loosen(e, "%s is dropped, replaced or made to permit more") {
		r.policy.shared = after
	}
}
