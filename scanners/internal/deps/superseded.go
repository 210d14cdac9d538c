package deps

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
	"github.com/pawl/pawl/scanners/internal/deps/node"
)

// whyUnused returns the evidence that nothing installs from the lockfile, or "".
func (c *check) whyUnused() string {
	// A shrinkwrap has no installer here, since it is published with the package.
	i := slices.IndexFunc(installers[:], func(each installer) bool { return each.lockfile == c.File.Name() })
	if i < 0 {
		return ""
	}
	own := installers[i]
	declared, covers := c.declaredInstaller()
	switch {
	case covers && declared.name != own.name:
		return "packageManager names " + declared.name
	case own.name == "npm" && node.IgnoresLockfile(&lock.Reader{File: c.File, Tree: c.Tree}) && len(buildFilesWith(c.Tree, npmCleanInstall+`|--package-lock( |=true|$)`)) == 0:
		return ".npmrc sets package-lock=false"
	case declared.name == own.name:
		return ""
	default:
		return c.otherInstall(own)
	}
}

// declaredInstaller returns the one that the nearest "packageManager" names, and whether its lockfile covers this folder.
func (c *check) declaredInstaller() (declared installer, covers bool) {
	for dir := range lock.Upward(c.File.Dir()) {
		tool, _, _ := strings.Cut(c.packageJSON(dir).Get("packageManager").Text(), "@")
		for _, each := range installers {
			if each.name != tool || each.ecosystem != c.Ecosystem {
				continue
			}
			other, err := c.Tree.Open(path.Join(dir, each.lockfile))
			member, _ := lock.Relative(dir, c.File.Dir())
			return each, err == nil && (dir == c.File.Dir() || ascii.ContainsAny(other.Text, "\n  "+member+":", "@workspace:"+member+`"`, `"`+member+`": {`))
		}
	}
	return installer{}, false
}

// packageJSON returns nil for one that is absent or does not parse, and so declares nothing.
func (c *check) packageJSON(dir string) *document.Node {
	root, _ := lock.Load(&lock.Reader{File: c.File, Tree: c.Tree}, path.Join(dir, "package.json"), document.ParseJSON)
	return root
}

// otherInstall says where CI or an image installs from a lockfile beside this one, if nothing in the tree may use this one's tool.
func (c *check) otherInstall(own installer) string {
	for _, other := range installers {
		if other == own || other.ecosystem != own.ecosystem || !c.Tree.IsFile(path.Join(c.File.Dir(), other.lockfile)) {
			continue
		}
		if len(buildFilesWith(c.Tree, own.mayInstall)) > 0 {
			return ""
		}
		for _, f := range buildFilesWith(c.Tree, other.installs) {
			if (f.isCI || f.isImage) && f.mayBuild(c.File.Dir()) {
				return quote(f.path) + " installs with " + other.name
			}
		}
	}
	return ""
}

// addedEntries returns the places of the packages that the change brings in. Neglect of a lockfile does not explain those.
func (c *check) addedEntries() map[lock.Place]bool {
	if c.base == nil {
		return nil
	}
	before, added := map[string]bool{}, map[lock.Place]bool{}
	if c.base.lockfile != nil {
		for _, p := range c.base.lockfile.Packages {
			before[p.Name] = true
		}
	}
	for _, p := range c.Packages {
		added[p.At] = p.Origin != lock.Project && !before[p.Name]
	}
	return added
}
