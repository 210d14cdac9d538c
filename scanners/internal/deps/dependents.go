package deps

import (
	"path"
	"slices"

	"github.com/pawl/pawl/scanners/internal/deps/lock"
	"github.com/pawl/pawl/scanners/internal/deps/python"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// pylock also stands for the names of the form pylock.NAME.toml.
const pylock = "pylock.toml"

// dependents names the lockfiles that a changed manifest or setting bears on.
func dependents(tree *scan.Tree, changed []string) []string {
	var affected []string
	below := map[string][]string{}
	for _, name := range changed {
		dir := path.Dir(name)
		if path.Base(dir) == ".cargo" {
			dir = path.Dir(dir)
		}
		lockfiles, reachesDown := readersOf(name)
		// A manifest may be that of a member of any workspace above it.
		for above := range lock.Upward(dir) {
			for _, lockfile := range lockfiles {
				affected = append(affected, path.Join(above, lockfile))
			}
		}
		if reachesDown {
			below[dir] = append(below[dir], lockfiles...)
		}
	}
	affected = append(affected, lockfilesBelow(tree, below)...)
	slices.Sort(affected)
	return slices.Compact(affected)
}

// readersOf names the lockfiles whose checks read a file, and says whether it also
// applies to the projects in the folders below it.
func readersOf(name string) (lockfiles []string, reachesDown bool) {
	switch base := path.Base(name); base {
	case "package.json", ".pnpmfile.cjs", ".pnpmfile.mjs", "bunfig.toml", ".npmrc", ".yarnrc", ".yarnrc.yml", "pnpm-workspace.yaml":
		return []string{"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"}, base != "package.json"
	case "go.mod", "go.sum", "go.work", "go.work.sum":
		return []string{"go.mod", "go.sum"}, base == "go.work" || base == "go.work.sum"
	case "Cargo.toml":
		return []string{"Cargo.lock"}, false
	case "config", "config.toml":
		if path.Base(path.Dir(name)) == ".cargo" {
			return []string{"Cargo.lock"}, true
		}
	case "pyproject.toml", "uv.toml":
		return []string{"uv.lock", "poetry.lock", pylock}, true
	}
	return nil, false
}

func lockfilesBelow(tree *scan.Tree, wanted map[string][]string) []string {
	if len(wanted) == 0 {
		return nil
	}
	// The engine reports a tree that cannot be listed.
	paths, _ := tree.Paths()
	var found []string
	for _, name := range paths {
		if formatOf(path.Base(name)).parse == nil {
			continue
		}
		for dir := range lock.Upward(path.Dir(name)) {
			if slices.Contains(wanted[dir], path.Base(name)) || python.IsPylock(path.Base(name)) && slices.Contains(wanted[dir], pylock) {
				found = append(found, name)
			}
		}
	}
	return found
}
