package deps

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
)

//go:embed doc/drift.md
var driftDoc string

var drift = &finding.Rule{
	ID:       "deps/drift",
	Severity: finding.Error,
	Message:  "the lockfile disagrees with what is declared; regenerate it",
	Doc:      driftDoc,
	CWE:      1357,
}

// checkDrift leaves a package of the wrong name to deps/swapped-package.
func (c *check) checkDrift() {
	explained := map[string]bool{}
	for _, d := range c.Discrepancies {
		explained[d.Name] = true
		o := problem{rule: drift, at: d.At, declared: d.Declared, key: d.What + " " + d.Name, message: explain(d) + c.repair()}
		if d.What == lock.OwnVersion {
			// An install rewrites that line, and picks no other version of any package.
			o.severity = finding.Warning
		}
		c.report(o)
	}
	verdicts := map[[2]string]bool{}
	for _, p := range c.Packages {
		for i := range p.Needs {
			need := &p.Needs[i]
			if need.Target == nil || len(need.Accepts) == 0 || p.Origin == lock.Project && explained[need.Key] {
				continue
			}
			if !slices.ContainsFunc(need.Accepts, func(spec manifest.Spec) bool { return c.meets(need.Target, spec, verdicts) }) {
				c.reportUnmet(p, need)
			}
		}
	}
}

func explain(d lock.Discrepancy) string {
	subject := d.What
	if d.Name != "" {
		subject += " " + quote(d.Name)
	}
	switch {
	case d.Recorded == nil && d.Current == nil:
		return "the recorded " + subject + " is out of date"
	case d.Recorded == nil:
		return "the " + subject + " is declared but not recorded"
	case d.Current == nil:
		return "the " + subject + " is recorded but not declared"
	default:
		return "the " + subject + " is recorded as " + quoteRange(*d.Recorded) + " but declared as " + quoteRange(*d.Current)
	}
}

// meets reports whether the locked package is one that the spec could have resolved to.
func (c *check) meets(target *lock.Package, spec manifest.Spec, verdicts map[[2]string]bool) bool {
	switch {
	case spec.Source == manifest.Git && target.Origin == lock.FromRegistry:
		return false
	case spec.Source == manifest.Git:
		_, pinned, _ := strings.Cut(spec.Location, "#")
		return target.Origin != lock.FromGit || !lock.IsCommit(pinned) || strings.HasPrefix(strings.ToLower(pinned), strings.ToLower(target.Commit))
	case spec.Source == manifest.Registry && spec.Name != target.Name:
		return true
	case c.Layout == lock.Located && target.Origin == lock.FromRegistry && target.Version == "":
		return spec.Range == "" || spec.Range == "*"
	case target.Origin == lock.FromGit && c.Ecosystem == lock.PyPI:
		// Such a version is often made up from the repository's tags.
		return true
	}
	key := [2]string{spec.Range, target.Version}
	verdict, known := verdicts[key]
	if !known {
		verdict = c.Ecosystem.Satisfies(spec.Range, target.Version)
		verdicts[key] = verdict
	}
	return verdict
}

func (c *check) reportUnmet(from *lock.Package, need *lock.Need) {
	asked := quoteRange(need.Accepts[0].Range)
	if need.Accepts[0].Source == manifest.Git {
		asked = "another revision, from git"
	}
	c.report(problem{
		rule: drift, at: need.Target.At, declared: need.Declared, key: nameAndVersion(need.Target),
		message: describe(need.Target) + " is locked, but " + describe(from) + " needs " + asked + c.repair(),
	})
}
