package deps

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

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
	unexplained := map[*lock.Package]bool{}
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
				unexplained[need.Target] = unexplained[need.Target] || !isOriginalOfFork(p, need) || c.added()[need.Target.At]
			}
		}
	}
	for _, need := range suspects {
		if c.SharesAliases && askedFor[use{need.Key, need.Target}] {
			continue
		}
		o := problem{rule: swappedPackage, at: need.Target.At, declared: need.Declared, key: need.Key, message: explainSwap(need)}
		if !unexplained[need.Target] {
			o.severity, o.message = finding.Warning, o.message+", which seems to be the original of that fork"
		}
		o.message += c.relock()
		c.report(o)
	}
	c.checkChangedAliases()
	for _, link := range c.Retargeted {
		c.report(problem{
			rule: swappedPackage, at: link.At, key: "link " + link.Text,
			message: "the link for " + quote(link.Text) + " leads to a folder that no manifest gives that name" + c.relock(),
		})
	}
}

func explainSwap(need *lock.Need) string {
	asked, got := need.Accepts[0], describe(need.Target)
	switch {
	case asked.Source != manifest.Registry:
		got = "another address than the declared one"
	case need.Target.NamedRegistry != "":
		got += " in the registry " + quote(need.Target.NamedRegistry)
	case asked.Name != need.Key:
		return quote(need.Key) + " is declared as an alias of " + quote(asked.Name) + ", but the locked package is " + got
	}
	return quote(need.Key) + " resolves to " + got + ", and no alias or override asks for that"
}

// isOriginalOfFork reports whether a published package asks for "@scope/x" as x, and gets x in a version that fits, from its own registry.
// npm keeps such an entry when a dependent moves to a fork. Any other alias is a name that a stranger may have registered.
func isOriginalOfFork(from *lock.Package, need *lock.Need) bool {
	asked, got := need.Accepts[0], need.Target
	return from.Origin == lock.FromRegistry && got.Origin == lock.FromRegistry && registryHost(from) == registryHost(got) &&
		got.Name == need.Key && strings.HasSuffix(asked.Name, "/"+got.Name) && lock.NPM.Satisfies(asked.Range, got.Version)
}

// checkChangedAliases finds a swap where the lockfile does not record what is asked for. A published version never
// changes its dependencies, so each must lead to the package that it led to in the base.
func (c *check) checkChangedAliases() {
	if c.base == nil || c.base.lockfile == nil {
		return
	}
	before := map[[2]string]*lock.Package{}
	for _, p := range c.base.lockfile.Packages {
		for _, need := range p.Needs {
			if need.Published {
				before[[2]string{nameAndVersion(p), need.Key}] = need.Target
			}
		}
	}
	for _, p := range c.Packages {
		for _, need := range p.Needs {
			if !need.Published || need.Target == nil || len(need.Accepts) > 0 {
				continue
			}
			was := before[[2]string{nameAndVersion(p), need.Key}]
			if was != nil && was.Origin == lock.FromRegistry && (was.Name != need.Target.Name || need.Target.Origin != lock.FromRegistry) {
				c.report(problem{
					rule: swappedPackage, at: need.At, key: need.Key,
					message: describe(p) + " now gets " + quote(need.Key) + " from another package or source than " + describe(was) +
						", and no override asks for that" + c.relock(),
				})
			}
		}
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
