package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/policy/allow"
	"github.com/pawl/pawl/internal/text/suggest"
)

// CheckSelector returns an error, with the nearest valid name, for an unknown rule or family.
func CheckSelector(selector finding.Selector, known []*finding.Rule) error {
	var names []finding.Selector
	for _, rule := range known {
		names = append(names, finding.Selector(rule.ID), finding.Selector(rule.ID.Family()))
	}
	if slices.Contains(names, selector) {
		return nil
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
	for i, node := range c.tree.Get("ignore").Items() {
		if err := c.checkIgnore(&c.Ignores[i], node, known); err != nil {
			return err
		}
	}
	for i, node := range c.tree.Get("exclude").Items() {
		exclude := &c.Excludes[i]
		if exclude.Glob = normalGlob(exclude.Glob); exclude.Glob == "" || !doublestar.ValidatePattern(exclude.Glob) {
			return c.errorAt(fieldOf(node, "glob"), `an [[exclude]] needs a valid glob, such as "third_party/**"`)
		}
		if err := c.checkExcuse(&exclude.Excuse, node, "glob", known); err != nil {
			return err
		}
	}
	return c.checkSettings()
}

func checkLevel(selector finding.Selector, level Level) error {
	switch family := finding.RuleID(selector).Family(); {
	case level != Off && level != Warning && level != Error:
		return fmt.Errorf(`%q is not a level; write "off", "warning" or "error"`, level)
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

func (c *Config) checkIgnore(ignore *Ignore, node *document.Node, known []*finding.Rule) error {
	given := ignore.Path
	ignore.Path, ignore.Commit = path.Clean(given), strings.ToLower(ignore.Commit)
	const shortestCommit = 7
	switch {
	case given == "":
		return c.errorAt(node, "an [[ignore]] needs a path")
	case strings.ContainsAny(given, "*?") || strings.HasSuffix(given, "/") || ignore.Path == ".":
		return c.errorAt(node.Get("path"), fmt.Sprintf("%q is a glob or a folder, and an [[ignore]] names one exact file; use [[exclude]] for a tree", given))
	case !fs.ValidPath(ignore.Path) || strings.Contains(given, `\`):
		return c.errorAt(node.Get("path"), fmt.Sprintf("%q must be relative to the repository's root, with forward slashes", given))
	case ignore.Rule == "":
		return c.errorAt(node, "an [[ignore]] needs a rule or a family")
	case node.Get("commit") != nil && (len(ignore.Commit) < shortestCommit || strings.Trim(ignore.Commit, "0123456789abcdef") != ""):
		return c.errorAt(node.Get("commit"), "commit must be a commit id of seven or more hex digits")
	}
	return c.checkExcuse(&ignore.Excuse, node, "path", known)
}

func (c *Config) checkExcuse(excuse *Excuse, node *document.Node, targetKey string, known []*finding.Rule) error {
	excuse.At = c.locate(node.Get(targetKey))
	if err := CheckSelector(excuse.Rule, known); err != nil && node.Get("rule") != nil {
		return c.errorAt(node.Get("rule"), err.Error())
	}
	if day := node.Get("expires"); day != nil && day.Text() != excuse.LastDay() {
		return c.errorAt(day, "expires must be a day in the form YYYY-MM-DD")
	}
	if !allow.IsReason(excuse.Reason) {
		return c.errorAt(fieldOf(node, "reason"), "every exception needs a reason")
	}
	return nil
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

// CheckIgnores refuses the ignores that only the tree shows to be folders or globs.
func (c *Config) CheckIgnores(tree fs.FS) error {
	for _, ignore := range c.Ignores {
		info, err := fs.Lstat(tree, ignore.Path)
		// Brackets are ordinary in file names, as in pages/[id].tsx.
		if err == nil && info.IsDir() || err != nil && strings.Contains(ignore.Path, "{") && strings.Contains(ignore.Path, ",") {
			return fmt.Errorf("%s:%d: %q is a glob or a folder, and an [[ignore]] names one exact file; use [[exclude]] for a tree",
				c.name, ignore.At.Start.Line, ignore.Path)
		}
	}
	return nil
}
