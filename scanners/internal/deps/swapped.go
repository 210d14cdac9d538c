package deps

import (
	"cmp"
	_ "embed"
	"slices"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
)

//go:embed doc/swapped-package.md
var swappedPackageDoc string

var swappedPackage = &finding.Rule{
	ID:       "deps/swapped-package",
	Severity: finding.Error,
	Message:  "this entry installs another package than it claims to; lock it again",
	Doc:      swappedPackageDoc,
	CWE:      829,
}

// checkSwaps leaves alone an alias that a dependent or an override asks for.
func (c *check) checkSwaps() {
	for _, p := range c.Packages {
		c.checkArchives(p)
	}
	// A package that one dependent brings in under an alias, or from a fork, serves the others too.
	type use struct {
		key    string
		target *lock.Package
	}
	askedFor := map[use]bool{}
	var suspects []*lock.Need
	for _, p := range c.Packages {
		for i := range p.Needs {
			need := &p.Needs[i]
			if need.Target == nil || len(need.Accepts) == 0 {
				continue
			}
			if slices.ContainsFunc(need.Accepts, func(spec manifest.Spec) bool { return names(spec, need.Target) }) {
				askedFor[use{need.Key, need.Target}] = true
			} else {
				suspects = append(suspects, need)
			}
		}
	}
	for _, need := range suspects {
		if c.SharesAliases && askedFor[use{need.Key, need.Target}] {
			continue
		}
		got := describe(need.Target)
		if need.Accepts[0].Source != manifest.Registry {
			got = "another address than the declared one"
		} else if need.Target.NamedRegistry != "" {
			got += " in the registry " + quote(need.Target.NamedRegistry)
		}
		c.report(problem{
			rule: swappedPackage, at: need.Target.At, declared: need.Declared, key: need.Key,
			message: quote(need.Key) + " resolves to " + got + ", and no alias or override asks for that" + c.relock(),
		})
	}
}

func (c *check) checkArchives(p *lock.Package) {
	for i := range p.Artifacts {
		a := &p.Artifacts[i]
		holds := &lock.Package{Name: cmp.Or(a.Holds.Name, p.Name), Version: cmp.Or(a.Holds.Version, p.Version)}
		if holds.Name != p.Name || p.Version != "" && !c.Ecosystem.SameVersion(holds.Version, p.Version) {
			c.report(problem{
				rule: swappedPackage, at: placeOf(p, a), key: nameAndVersion(p),
				message: "the entry for " + describe(p) + " downloads " + describe(holds) + c.relock(),
			})
			return
		}
	}
}

// names reports whether the spec asks for this package, whatever its version.
func names(spec manifest.Spec, target *lock.Package) bool {
	var locked string
	if len(target.Artifacts) > 0 {
		locked = target.Artifacts[0].URL.Text
	}
	switch {
	case spec.Source == manifest.Registry:
		return target.Origin != lock.FromRegistry || spec.Name == target.Name && (target.NamedRegistry == "" || target.NamedRegistry == spec.Index)
	case spec.Source == manifest.Git && target.Origin == lock.FromGit:
		return lock.ParseAddress(spec.Location).Repository() == lock.ParseAddress(locked).Repository()
	case spec.Source == manifest.URL && target.Origin == lock.FromURL:
		declared, got := lock.ParseAddress(spec.Location), lock.ParseAddress(locked)
		return declared.Host == got.Host && declared.Path == got.Path
	default:
		return true
	}
}
