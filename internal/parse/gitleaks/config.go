// Package gitleaks reads gitleaks' configuration format: a project's .gitleaks.toml,
// and the default rule pack that the gitleaks module ships. It imports nothing from the scanners.
package gitleaks

import (
	"regexp"
	"slices"
	"strings"
)

// Config is a parsed .gitleaks.toml.
type Config struct {
	// Rules are the rules that the file defines. One with the id of a rule of the pack
	// is among them only if it has another regex or path.
	Rules []*Rule
	// Allowlists holds every allowlist: global, targeted, or written under a rule.
	Allowlists []*Allowlist
	// Disabled are the rules of the pack that [extend] turns off.
	Disabled []Located

	borrowed []*Rule
}

// Rule returns the rule with the id, if the file defines it or a rule requires it, or else nil.
func (c *Config) Rule(id string) *Rule {
	for _, rule := range slices.Concat(c.Rules, c.borrowed) {
		if rule.ID == id {
			return rule
		}
	}
	return nil
}

// Located is a string and the line on which it is written.
type Located struct {
	Text string
	Line int
}

// Rule is one [[rules]] table. It has a Regex, a Path, or both.
type Rule struct {
	ID, Description string
	Line            int
	Regex, Path     *regexp.Regexp
	// SecretGroup is the group of Regex that holds the secret; 0 means the first that matched.
	SecretGroup int
	// Entropy is the Shannon entropy that a secret must exceed, or 0.
	Entropy float64
	// Keywords are in lower case. If there are any, a file must hold one.
	Keywords []string
	Required []Requirement
	// SkipReport marks a rule that only serves as another's requirement.
	SkipReport bool
}

// Requirement is another rule that must match near a rule's own match.
type Requirement struct {
	ID string
	// WithinLines and WithinColumns are negative when the distance is not limited.
	WithinLines, WithinColumns int
}

// Target is the text that an allowlist's regexes are tried on.
type Target string

// The values of regexTarget.
const (
	TargetSecret Target = "secret"
	TargetMatch  Target = "match"
	TargetLine   Target = "line"
)

// Pattern is a regular expression and the line on which it is written.
type Pattern struct {
	*regexp.Regexp
	Line int
}

// Allowlist describes matches that are not to be reported.
type Allowlist struct {
	Description string
	Line        int
	// Rules are the ids of the rules that the list applies to. None means every rule.
	Rules []string
	// All is set when every kind of criterion that the list has must hold, and not just one.
	All            bool
	Target         Target
	Regexes, Paths []Pattern
	// Stopwords and Commits are in lower case.
	Stopwords, Commits []Located
}

// Match is something that a rule found.
type Match struct {
	// Rule is the id of the gitleaks rule, or "" for a check that gitleaks does not have.
	Rule string
	// Custom is set when the rule is one of Config.Rules, which disabledRules does not reach.
	Custom bool
	Path   string
	// Commit is the full id of the commit that added the match, or "".
	Commit string
	// Secret is part of Text, the rule's whole match, which is part of Line.
	Secret, Text, Line string
}

// Allows reports whether the file disables the match's rule or allowlists the match.
func (c *Config) Allows(m Match) bool {
	return !m.Custom && c.disables(m.Rule) || slices.ContainsFunc(c.Allowlists, func(a *Allowlist) bool { return a.Allows(m) })
}

// DropPathAllowlists takes out the path patterns, and any allowlist that depends on one.
func (c *Config) DropPathAllowlists() {
	c.Allowlists = slices.DeleteFunc(c.Allowlists, func(a *Allowlist) bool { return a.All && len(a.Paths) > 0 })
	for _, a := range c.Allowlists {
		a.Paths = nil
	}
}

func (c *Config) disables(id string) bool {
	return slices.ContainsFunc(c.Disabled, func(disabled Located) bool { return disabled.Text == id })
}

// Allows reports whether the list covers the match.
func (a *Allowlist) Allows(m Match) bool {
	if len(a.Rules) > 0 && !slices.Contains(a.Rules, m.Rule) {
		return false
	}
	criteria := [...]struct {
		entries int
		holds   func() bool
	}{
		{len(a.Commits), func() bool {
			return slices.ContainsFunc(a.Commits, func(id Located) bool { return m.Commit != "" && id.Text == m.Commit })
		}},
		{len(a.Paths), func() bool { return anyMatches(a.Paths, m.Path) }},
		{len(a.Stopwords), func() bool {
			secret := strings.ToLower(m.Secret)
			return slices.ContainsFunc(a.Stopwords, func(word Located) bool { return strings.Contains(secret, word.Text) })
		}},
		{len(a.Regexes), func() bool { return anyMatches(a.Regexes, m.part(a.Target)) }},
	}
	for _, criterion := range criteria {
		// One failure settles AND, and one success settles OR.
		if criterion.entries > 0 && criterion.holds() != a.All {
			return !a.All
		}
	}
	return a.All
}

func (m Match) part(target Target) string {
	switch target {
	case TargetMatch:
		return m.Text
	case TargetLine:
		return m.Line
	default:
		return m.Secret
	}
}

func anyMatches(patterns []Pattern, text string) bool {
	return text != "" && slices.ContainsFunc(patterns, func(p Pattern) bool { return p.MatchString(text) })
}
