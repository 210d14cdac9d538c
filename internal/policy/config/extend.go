package config

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
)

// Permissions are the ways in which a shared policy lets repositories loosen it. "*" stands for everything.
type Permissions struct {
	// MayExcuse is for allow comments, ignores and baseline entries, and MayExclude for patterns.
	MayExcuse  Permitted `toml:"may_excuse"`
	MayExclude Permitted `toml:"may_exclude"`
	// MayLower holds rules, families, and settings such as "deps.registry_hosts".
	MayLower Permitted `toml:"may_lower"`
}

// Permitted lists rules and families.
type Permitted []finding.Selector

// Has reports whether the rule, family or setting is permitted. The empty name is every rule.
func (p Permitted) Has(name finding.Selector) bool {
	return slices.ContainsFunc(p, func(s finding.Selector) bool { return s == "*" || s.Selects(finding.RuleID(name)) })
}

// Refusal is a setting that a shared policy does not permit.
type Refusal struct {
	At      finding.Location
	Setting string
}

// list is a setting whose members each check something, or each permit something.
type list struct {
	section, key string
	values       *[]string
	permits      bool
}

func (c *Config) lists() []list {
	return []list{
		{"code", "predicates", &c.Code.Predicates, true},
		{"code", "sources", &c.Code.Sources, false},
		{"code", "sinks", &c.Code.Sinks, false},
		{"code", "sanitizers", &c.Code.Sanitizers, true},
		{"inject", "agent_files", &c.Inject.AgentFiles, false},
		{"deps", "registry_hosts", &c.Deps.RegistryHosts, true},
	}
}

// Extend fills in what c leaves unset from a shared policy, and undoes the settings that loosen it
// without its permission. Levels are merged key by key, and are for the caller to compare.
func (c *Config) Extend(shared *Config) (refused []Refusal, err error) {
	for _, key := range []string{"extends", "security", "hooks"} {
		if node := shared.tree.Get(key); node != nil {
			return nil, shared.errorAt(node, key+" has no effect in a shared policy; set it in each repository's "+FileName)
		}
	}
	rules := map[finding.Selector]Level{}
	maps.Copy(rules, shared.Rules)
	maps.Copy(rules, c.Rules)
	c.Rules = rules

	permitted := func(setting string) bool { return shared.Repositories.MayLower.Has(finding.Selector(setting)) }
	floors := shared.Dials()
	for i, dial := range c.Dials() {
		switch name := dial.Section + "." + dial.Key; {
		case c.tree.Get(dial.Section, dial.Key) == nil:
			dial.setTo(floors[i])
		case dial.Strictness < floors[i].Strictness && !permitted(name):
			refused = append(refused, Refusal{c.Place(dial.Section, dial.Key), name})
			dial.setTo(floors[i])
		}
	}
	inherited := shared.lists()
	for i, own := range c.lists() {
		merged := slices.Clone(*inherited[i].values)
		for _, value := range *own.values {
			switch name := own.section + "." + own.key; {
			case slices.Contains(merged, value):
			case own.permits && !permitted(name):
				refused = append(refused, Refusal{c.PlaceInList(value, own.section, own.key), name})
			default:
				merged = append(merged, value)
			}
		}
		*own.values = merged
	}
	return refused, nil
}

func (c *Config) checkSharing(known []*finding.Rule) error {
	// A change chooses this path, and an error must not quote just any file of the machine.
	if node := c.tree.Get("extends"); node != nil && (path.Ext(c.Extends) != ".toml" || strings.Contains(c.Extends, "://")) {
		return c.errorAt(node, "extends must name a .toml file on disk; pawl fetches nothing")
	}
	var settings []string
	for _, dial := range c.Dials() {
		settings = append(settings, dial.Section+"."+dial.Key)
	}
	for _, list := range c.lists() {
		settings = append(settings, list.section+"."+list.key)
	}
	for _, entry := range c.tree.Get("repositories").Entries() {
		for _, item := range entry.Value.Items() {
			if name := item.Text(); name == "*" || entry.Name() == "may_lower" && slices.Contains(settings, name) {
				continue
			}
			if err := CheckSelector(finding.Selector(item.Text()), known); err != nil {
				return c.errorAt(item, fmt.Sprint(entry.Name(), ": ", err))
			}
		}
	}
	return nil
}
