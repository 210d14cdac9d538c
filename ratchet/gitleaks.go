package ratchet

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/gitleaks"
	"github.com/pawl/pawl/internal/policy/config"
	"github.com/pawl/pawl/internal/text/treefs"
)

const gitleaksName = ".gitleaks.toml"

// gitleaksFile is what the ratchet needs of a .gitleaks.toml. The secret scanner applies the rest.
type gitleaksFile struct {
	config     *gitleaks.Config
	exceptions []Exception
	// keys[i] identifies exceptions[i]. A key may spell out a secret.
	keys []string
	// terms holds those keys and the keys of the custom rules.
	terms map[string]bool
}

func (p *Policy) loadGitleaks(tree fs.FS) error {
	text, err := treefs.ReadText(tree, gitleaksName, config.MaxSize)
	if err != nil || text == "" {
		return err
	}
	parsed, err := gitleaks.Parse(text)
	if fault, ok := errors.AsType[*gitleaks.Error](err); ok {
		return fmt.Errorf("%s:%d: %s", gitleaksName, fault.Line, fault.Cause)
	} else if err != nil {
		return fmt.Errorf("%s: %w", gitleaksName, err)
	}
	p.settings.Gitleaks, p.gitleaks = text, gitleaksFile{config: parsed, terms: map[string]bool{}}
	for _, e := range parsed.Exceptions() {
		p.gitleaks.exceptions = append(p.gitleaks.exceptions, gitleaksException(e.Line, e.What, e.Description))
		p.gitleaks.keys, p.gitleaks.terms[e.Key] = append(p.gitleaks.keys, e.Key), true
	}
	if p.options.Strict {
		parsed.DropPathAllowlists()
	}
	for _, rule := range parsed.Rules {
		p.gitleaks.terms[rule.Key()] = true
	}
	return nil
}

func gitleaksException(line int, what, reason string) Exception {
	line = max(line, 1)
	at := finding.Location{Path: gitleaksName, Start: finding.Position{Line: line, Column: 1}, End: finding.Position{Line: line, Column: 2}}
	return Exception{Kind: Gitleaks, Location: at, Rule: finding.Selector(finding.Secret), Target: what, Reason: reason}
}

func (g gitleaksFile) rules() []*gitleaks.Rule {
	if g.config == nil {
		return nil
	}
	return g.config.Rules
}

func (g gitleaksFile) allowsCommit(f finding.Finding) bool {
	return g.config != nil && g.config.AllowsCommit(f.Commit, f.Path)
}

// mergeGitleaks takes the change's file if it differs and may, and otherwise the judge's.
func (r *Review) mergeGitleaks() {
	judge, before, after := r.change.Judge, r.change.Before, r.change.After
	admitted := after.settings.Gitleaks != before.settings.Gitleaks
	// A file from before the base tightened its own would undo that, so it waits for a merge.
	for i, e := range after.gitleaks.exceptions {
		if key := after.gitleaks.keys[i]; !judge.gitleaks.terms[key] {
			admitted = !before.gitleaks.terms[key] && r.loosen(e, "new %s") && admitted
		}
	}
	for _, rule := range judge.gitleaks.rules() {
		if key := rule.Key(); !after.gitleaks.terms[key] {
			removal := gitleaksException(1, "custom rule "+quote(rule.ID)+" is removed or changed", "")
			admitted = before.gitleaks.terms[key] && r.loosen(removal, "%s") && admitted
		}
	}
	// A new rule with the id of one of the pack's replaces that rule.
	for _, rule := range after.gitleaks.rules() {
		if key := rule.Key(); !judge.gitleaks.terms[key] && isPackRule(rule.ID) {
			redefinition := gitleaksException(rule.Line, "gitleaks rule "+quote(rule.ID)+" is redefined", "")
			admitted = !before.gitleaks.terms[key] && r.loosen(redefinition, "%s") && admitted
		}
	}
	if !admitted {
		r.policy.settings.Gitleaks, r.policy.gitleaks = judge.settings.Gitleaks, judge.gitleaks
	}
}

func isPackRule(id string) bool {
	for _, rule := range gitleaks.Pack() {
		if rule.ID == id {
			return true
		}
	}
	return false
}
