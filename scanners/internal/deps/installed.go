package deps

import (
	"cmp"
	_ "embed"
	"path"
	"slices"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
	"github.com/pawl/pawl/scanners/internal/deps/node"
)

//go:embed doc/installed-drift.md
var installedDriftDoc string

var installedDrift = &finding.Rule{
	ID:       "deps/installed-drift",
	Severity: finding.Error,
	Message:  "node_modules differs from the lockfile; install again",
	Doc:      installedDriftDoc,
	CWE:      1357,
	Needs:    finding.InstalledPackages,
}

// checkInstalled leaves alone optional packages that are absent, and an installation
// that omits every development dependency.
func (c *check) checkInstalled() error {
	if c.Settings.Installed == nil || c.Layout == lock.NoFolder || !c.Enabled(installedDrift) || lock.IsSample(c.File.Path) || lock.IsInstalled(c.File.Path) {
		return nil
	}
	var projects []*lock.Package
	var folders []string
	for _, p := range c.Packages {
		if p.Origin == lock.Project {
			projects, folders = append(projects, p), append(folders, path.Clean(p.Folder))
		}
	}
	installed, err := node.ReadInstalled(c.Settings.Installed, c.File.Dir(), folders, c.Layout)
	if err != nil || len(projects) == 0 {
		return err
	}
	present := c.matchInstalled(installed, projects[0].At)
	required := c.required(projects, present)
	if len(installed) == 0 && len(required) > 0 {
		c.reportInstalled(projects[0].At, "node_modules", "no package is installed")
		return nil
	}
	for _, p := range required {
		if !present[p] {
			c.reportInstalled(p.At, nameAndVersion(p), describe(p)+" is missing from node_modules")
		}
	}
	return nil
}

func (c *check) reportInstalled(at lock.Place, key, fault string) {
	c.report(problem{rule: installedDrift, at: at, key: key, message: fault + "; run `" + c.Install + "`"})
}

// matchInstalled reports what is invalid or extraneous, and returns the entries accounted for.
func (c *check) matchInstalled(installed []node.Installed, top lock.Place) map[*lock.Package]bool {
	entries := map[string][]*lock.Package{}
	for _, p := range c.Packages {
		key := p.Name
		if c.Layout == lock.Located {
			key = p.Folder
		}
		entries[key] = append(entries[key], p)
	}
	present := map[*lock.Package]bool{}
	for _, found := range installed {
		candidates := entries[found.Name]
		if c.Layout == lock.Located {
			candidates = entries[found.Folder]
		}
		matched := false
		for _, p := range candidates {
			if p.Origin != lock.FromRegistry || p.Name == found.Name && c.Ecosystem.SameVersion(p.Version, found.Version) {
				present[p], matched = true, true
			}
		}
		holds := quote(found.Folder) + " holds " + describe(&lock.Package{Name: found.Name, Version: found.Version})
		switch {
		case matched, found.MayLinger:
		case len(candidates) > 0:
			present[candidates[0]] = true
			c.reportInstalled(candidates[0].At, found.Folder, holds+", but "+describe(candidates[0])+" is locked")
		default:
			c.reportInstalled(top, found.Folder, holds+", which is not in the lockfile")
		}
	}
	return present
}

// required lists the downloaded packages that an installation must have.
func (c *check) required(projects []*lock.Package, present map[*lock.Package]bool) []*lock.Package {
	production, all := map[*lock.Package]bool{}, map[*lock.Package]bool{}
	forProduction := map[*lock.Package]bool{}
	for _, p := range projects {
		reach(p, production, func(n *lock.Need) bool { return !n.MayBeUninstalled && !n.Development })
		reach(p, forProduction, func(n *lock.Need) bool { return !n.Development })
		reach(p, all, func(n *lock.Need) bool { return !n.MayBeUninstalled })
	}
	hasDevelopment := slices.ContainsFunc(c.Packages, func(p *lock.Package) bool { return present[p] && !forProduction[p] && all[p] })
	return slices.DeleteFunc(slices.Clone(c.Packages), func(p *lock.Package) bool {
		return p.Origin != lock.FromRegistry || p.HashOptional || !cmp.Or(production[p], hasDevelopment && all[p])
	})
}
