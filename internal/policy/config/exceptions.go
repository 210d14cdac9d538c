package config

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/policy/allow"
)

// checkExceptions checks the ignores and excludes, and repeats each for every rule that it lists.
func (c *Config) checkExceptions(known []*finding.Rule) error {
	ignores, excludes := c.Ignores, c.Excludes
	c.Ignores, c.Excludes = nil, nil
	for i, node := range c.tree.Get("ignore").Items() {
		ignore := ignores[i]
		if err := c.checkIgnore(&ignore, node); err != nil {
			return err
		}
		rules, err := c.checkExcuse(&ignore.Excuse, node, "path", known)
		if err != nil {
			return err
		}
		for _, ignore.Rule = range rules {
			c.Ignores = append(c.Ignores, ignore)
		}
	}
	for i, node := range c.tree.Get("exclude").Items() {
		exclude := excludes[i]
		if exclude.Glob = normalGlob(exclude.Glob); exclude.Glob == "" || !doublestar.ValidatePattern(exclude.Glob) {
			return c.errorAt(fieldOf(node, "glob"), `an [[exclude]] needs a valid glob, such as "third_party/**"`)
		}
		rules, err := c.checkExcuse(&exclude.Excuse, node, "glob", known)
		if err != nil {
			return err
		}
		for _, exclude.Rule = range rules {
			c.Excludes = append(c.Excludes, exclude)
		}
	}
	return nil
}

func (c *Config) checkIgnore(ignore *Ignore, node *document.Node) error {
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
	case node.Get("rule") == nil:
		return c.errorAt(node, "an [[ignore]] needs a rule or a family")
	case node.Get("commit") != nil && (len(ignore.Commit) < shortestCommit || strings.Trim(ignore.Commit, "0123456789abcdef") != ""):
		return c.errorAt(node.Get("commit"), "commit must be a commit id of seven or more hex digits")
	}
	return nil
}

// checkExcuse returns the rules that an exception is for. Without any it is for "", which is all.
func (c *Config) checkExcuse(excuse *Excuse, node *document.Node, targetKey string, known []*finding.Rule) ([]finding.Selector, error) {
	excuse.At = c.locate(node.Get(targetKey))
	rules, err := c.checkRules(node.Get("rule"), known)
	switch day := node.Get("expires"); {
	case err != nil:
		return nil, err
	case day != nil && day.Text() != excuse.LastDay():
		return nil, c.errorAt(day, "expires must be a day in the form YYYY-MM-DD")
	case !allow.IsReason(excuse.Reason):
		return nil, c.errorAt(fieldOf(node, "reason"), "every exception needs a reason")
	}
	return rules, nil
}

func (c *Config) checkRules(written *document.Node, known []*finding.Rule) ([]finding.Selector, error) {
	if written == nil {
		return []finding.Selector{""}, nil
	}
	items := []*document.Node{written}
	if written.Kind() == document.Sequence && len(written.Items()) > 0 {
		items = written.Items()
	}
	var rules []finding.Selector
	for _, item := range items {
		if item.Text() == "" {
			return nil, c.errorAt(item, `rule is a rule, a family or a list of them, such as ["code", "secret/generic"]`)
		}
		rule := finding.Selector(item.Text())
		if err := CheckSelector(rule, known); err != nil {
			return nil, c.errorAt(item, err.Error())
		}
		if !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	return rules, nil
}

// CheckIgnores refuses the ignores that only the tree shows to be folders or globs.
func (c *Config) CheckIgnores(tree fs.FS) error {
	for _, ignore := range c.Ignores {
		info, err := fs.Lstat(tree, ignore.Path)
		// Only scan/incomplete reports a folder. Brackets are ordinary in file names, as in pages/[id].tsx.
		if err == nil && info.IsDir() && ignore.Rule != "scan/incomplete" || err != nil && strings.Contains(ignore.Path, "{") && strings.Contains(ignore.Path, ",") {
			return fmt.Errorf("%s:%d: %q is a glob or a folder, and an [[ignore]] names one exact file; use [[exclude]] for a tree",
				c.name, ignore.At.Start.Line, ignore.Path)
		}
	}
	return nil
}
