package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/text/suggest"
)

// CheckSelector returns an error, with the nearest valid name, for an unknown rule or family.
func CheckSelector(selector finding.Selector, known []*finding.Rule) error {
	if slices.ContainsFunc(known, func(rule *finding.Rule) bool { return selector.Selects(rule.ID) }) {
		return nil
	}
	var names []finding.Selector
	for _, rule := range known {
		names = append(names, finding.Selector(rule.ID), finding.Selector(rule.ID.Family()))
	}
	return fmt.Errorf("unknown rule or family %q; the nearest is %q", selector, suggest.Nearest(finding.Selector(strings.ToLower(string(selector))), names))
}

func (c *Config) check(known []*finding.Rule) error {
	for _, entry := range c.tree.Get("rules").Entries() {
		selector := finding.Selector(entry.Name())
		if err := errors.Join(CheckSelector(selector, known), checkLevel(selector, c.Rules[selector])); err != nil {
			return c.errorAt(entry.Key, err.Error())
		}
	}
	for _, section := range []string{"ignore", "exclude"} {
		if node := c.tree.Get(section); node != nil && node.Kind() != document.Sequence {
			return c.errorAt(node, fmt.Sprintf("write [[%s]], with double brackets", section))
		}
	}
	if err := c.checkExceptions(known); err != nil {
		return err
	}
	return cmp.Or(c.checkSettings(), c.checkSharing(known))
}

func checkLevel(selector finding.Selector, level Level) error {
	switch family := finding.RuleID(selector).Family(); {
	case level != Off && level != Warning && level != Error:
		// The value is not shown: a key named secret invites a real one.
		return errors.New(`this is not a level; write "off", "warning" or "error"`)
	case level != Error && selector.Selects("ratchet/loosened"):
		return errors.New(`ratchet/loosened cannot be turned down here; set new_exceptions = "warn" in [ratchet]`)
	case level == Off && (family == finding.Scan || family == finding.Ratchet):
		return fmt.Errorf("%s cannot be turned off; excuse single files with [[ignore]]", selector)
	}
	return nil
}

// fieldOf returns a table's value, or the table when it lacks the key.
func fieldOf(table *document.Node, key string) *document.Node {
	if value := table.Get(key); value != nil {
		return value
	}
	return table
}

func normalGlob(glob string) string {
	glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
	if strings.HasSuffix(glob, "/") {
		glob += "**"
	}
	return glob
}

func (c *Config) checkSettings() error {
	if mode := c.Ratchet.NewExceptions; mode != FailOnNew && mode != WarnOfNew {
		return c.errorAt(c.tree.Get("ratchet", "new_exceptions"), fmt.Sprintf("new_exceptions is %q or %q, not %q", FailOnNew, WarnOfNew, mode))
	}
	for i, glob := range c.Inject.AgentFiles {
		if c.Inject.AgentFiles[i] = normalGlob(glob); !doublestar.ValidatePattern(glob) {
			return c.errorAt(c.tree.Get("inject", "agent_files"), fmt.Sprintf("%q is not a valid glob", glob))
		}
	}
	for _, name := range c.Code.Predicates {
		if len(name) < 2 || strings.ContainsAny(name, " ()*") {
			return c.errorAt(c.tree.Get("code", "predicates"), fmt.Sprintf("%q is not a function's name", name))
		}
	}
	if key, err := coderule.CheckDeclared(c.Code.Sources, c.Code.Sinks, c.Code.Sanitizers); err != nil {
		return c.errorAt(c.tree.Get("code", key), err.Error())
	}
	for _, host := range c.Deps.RegistryHosts {
		if host == "" || strings.ContainsAny(host, "/ *@") {
			return c.errorAt(c.tree.Get("deps", "registry_hosts"), "an entry is not a host; write one such as packages.example.com, without a scheme or a password")
		}
	}
	for _, dial := range c.Dials() {
		if dial.Strictness < 0 {
			return c.errorAt(c.tree.Get(dial.Section, dial.Key), dial.Key+" cannot be negative")
		}
	}
	return nil
}
