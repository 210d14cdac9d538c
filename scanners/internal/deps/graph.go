package deps

import (
	_ "embed"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
)

var (
	//go:embed doc/missing.md
	missingDoc string
	//go:embed doc/extraneous.md
	extraneousDoc string
)

var missing = &finding.Rule{
	ID:       "deps/missing",
	Severity: finding.Error,
	Message:  "a dependency has no entry in the lockfile; regenerate it",
	Doc:      missingDoc,
	CWE:      1357,
}

var extraneous = &finding.Rule{
	ID:       "deps/extraneous",
	Severity: finding.Error,
	Message:  "nothing needs this entry; regenerate the lockfile",
	Doc:      extraneousDoc,
	CWE:      1357,
}

// checkMissing reports each name once. It leaves alone what an unneeded entry needs.
func (c *check) checkMissing() {
	needed := c.needed()
	said := map[string]bool{}
	for _, p := range c.Packages {
		for _, need := range p.Needs {
			if need.Target != nil || need.MayBeUnlocked || said[need.Key] || !c.Unrooted && !needed[p] {
				continue
			}
			said[need.Key] = true
			c.report(problem{
				rule: missing, at: need.At, declared: need.Declared, key: need.Key,
				message: describe(p) + " needs " + quote(need.Key) + ", which has no entry in the lockfile" + c.repair(),
			})
		}
	}
}

// checkExtraneous leaves alone the entries that only a reported one needs.
func (c *check) checkExtraneous() {
	if c.Unrooted {
		return
	}
	covered := c.needed()
	wanted := map[*lock.Package]bool{}
	for _, p := range c.Packages {
		for _, need := range p.Needs {
			if !covered[p] {
				wanted[need.Target] = true
			}
		}
	}
	// What is left after the first round is a cycle.
	for _, cyclesToo := range [...]bool{false, true} {
		for _, p := range c.Packages {
			if !covered[p] && !p.Kept && (cyclesToo || !wanted[p]) {
				reach(p, covered, nil)
				c.report(problem{rule: extraneous, at: p.At, key: nameAndVersion(p), message: "nothing needs " + describe(p) + c.repair()})
			}
		}
	}
}

// needed returns the entries that a project, or an entry that is kept on purpose, leads to.
func (c *check) needed() map[*lock.Package]bool {
	reached := make(map[*lock.Package]bool, len(c.Packages))
	for _, p := range c.Packages {
		if p.Origin == lock.Project || p.Kept {
			reach(p, reached, nil)
		}
	}
	return reached
}

// reach adds what a package leads to. With a filter, it follows only the needs that pass.
func reach(start *lock.Package, reached map[*lock.Package]bool, follow func(*lock.Need) bool) {
	for stack := []*lock.Package{start}; len(stack) > 0; {
		p := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; reached[p] {
			continue
		}
		reached[p] = true
		for i := range p.Needs {
			if need := &p.Needs[i]; need.Target != nil && (follow == nil || follow(need)) {
				stack = append(stack, need.Target)
			}
		}
		if follow == nil {
			stack = append(stack, p.Keeps...)
		}
	}
}
