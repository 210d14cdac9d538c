package gitleaks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Exception is one way in which a configuration makes the scan say less.
type Exception struct {
	Line int
	// What names the entry, as in `allowlisted path "^docs/"`. It quotes paths and rule
	// ids, but no regex or stopword, which may spell out a secret.
	What string
	// Description is the reason that the file gives, or "".
	Description string
	// Key is the same in two files exactly when their entries allow the same matches in the same
	// words, wherever they stand. It is for comparing and not for showing: it may hold a secret.
	Key string
}

// Exceptions lists each disabled rule and each allowlist entry, by line. An allowlist with
// the condition AND is one exception, since to drop one of its criteria widens it.
func (c *Config) Exceptions() []Exception {
	var all []Exception
	for _, id := range c.Disabled {
		what := fmt.Sprintf("disabled rule %q", id.Text)
		all = append(all, Exception{Line: id.Line, What: what, Key: what})
	}
	for _, list := range c.Allowlists {
		entries := list.entries()
		if list.All && len(entries) > 1 {
			entries = []Exception{list.combined(entries)}
		}
		for _, entry := range entries {
			entry.Description = list.Description
			if len(list.Rules) == 0 {
				all = append(all, entry)
			}
			for _, id := range list.Rules {
				scoped, scope := entry, fmt.Sprintf(" for rule %q", id)
				scoped.What, scoped.Key = entry.What+scope, entry.Key+scope
				all = append(all, scoped)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Exception) int { return cmp.Compare(a.Line, b.Line) })
	return all
}

func (a *Allowlist) entries() []Exception {
	var entries []Exception
	for _, path := range a.Paths {
		what := fmt.Sprintf("allowlisted path %q", path)
		entries = append(entries, Exception{Line: path.Line, What: what, Key: what})
	}
	for _, commit := range a.Commits {
		what := fmt.Sprintf("allowlisted commit %q", commit.Text)
		entries = append(entries, Exception{Line: commit.Line, What: what, Key: what})
	}
	for _, regex := range a.Regexes {
		what := "allowlisted regex on the " + string(a.Target)
		entries = append(entries, Exception{Line: regex.Line, What: what, Key: fmt.Sprintf("%s %q", what, regex)})
	}
	for _, word := range a.Stopwords {
		entries = append(entries, Exception{Line: word.Line, What: "allowlisted stopword", Key: fmt.Sprintf("stopword %q", word.Text)})
	}
	return entries
}

func (a *Allowlist) combined(entries []Exception) Exception {
	keys := make([]string, len(entries))
	for i, entry := range entries {
		keys[i] = entry.Key
	}
	slices.Sort(keys)
	return Exception{Line: a.Line, What: "allowlist with the condition AND", Key: strings.Join(keys, " and ")}
}

// Key is the same for two rules exactly when they are written to find the same things. A change
// that takes a key away has removed or altered a rule. It is for comparing and not for showing.
func (r *Rule) Key() string {
	var regex, path string
	if r.Regex != nil {
		regex = r.Regex.String()
	}
	if r.Path != nil {
		path = r.Path.String()
	}
	return fmt.Sprintf("%q %q %q %d %g %q %#v %t",
		r.ID, regex, path, r.SecretGroup, r.Entropy, slices.Sorted(slices.Values(r.Keywords)), r.Required, r.SkipReport)
}

// AllowsCommit reports whether a global allowlist excuses everything that the commit added to the
// file. Scanners do not know commits, so a scan of history asks this for each finding.
func (c *Config) AllowsCommit(commit, path string) bool {
	return slices.ContainsFunc(c.Allowlists, func(a *Allowlist) bool { return a.Allows(Match{Commit: commit, Path: path}) })
}
