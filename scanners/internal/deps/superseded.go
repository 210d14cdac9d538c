package deps

import (
	"path"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
)

// lockfileOf returns the name of the lockfile that a value of "packageManager" stands for, or "".
func lockfileOf(packageManager string) string {
	switch tool, _, _ := strings.Cut(packageManager, "@"); tool {
	case "npm":
		return "package-lock.json"
	case "pnpm":
		return "pnpm-lock.yaml"
	case "yarn", "bun":
		return tool + ".lock"
	default:
		return ""
	}
}

// isSuperseded reports whether the project says that it installs with another package manager, whose lockfile covers this folder.
func (c *check) isSuperseded() bool {
	if c.Ecosystem != lock.NPM || c.File.Name() == "npm-shrinkwrap.json" { // That one is published with the package.
		return false
	}
	for dir := range lock.Upward(c.File.Dir()) {
		file, err := c.Tree.Open(path.Join(dir, "package.json"))
		if err != nil {
			continue
		}
		root, _ := document.ParseJSON(file.Text) // One that does not parse declares nothing.
		name := lockfileOf(root.Get("packageManager").Text())
		if name == "" {
			continue
		}
		other, err := c.Tree.Open(path.Join(dir, name))
		member, _ := lock.Relative(dir, c.File.Dir())
		return err == nil && name != c.File.Name() &&
			(dir == c.File.Dir() || ascii.ContainsAny(other.Text, "\n  "+member+":", "@workspace:"+member+`"`, `"`+member+`": {`))
	}
	return false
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
