package deps

import (
	"cmp"
	"maps"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// workspace is what the folders at and above a manifest say about the source of its dependencies.
type workspace struct {
	// own holds the names that no registry serves.
	own map[string]bool
	// members maps the path of each npm member's manifest to its name.
	members map[string]string
	// indexes maps a Python name to the index that a parent project pins it to.
	indexes map[string]string
}

func workspaceOf(tree *scan.Tree, file string) *workspace {
	w := &workspace{own: map[string]bool{}, members: map[string]string{}, indexes: map[string]string{}}
	for dir := range lock.Upward(path.Dir(file)) {
		switch path.Base(file) {
		case "package.json", pnpmWorkspace:
			maps.Copy(w.members, npmMembers(tree, dir))
		case "Cargo.toml":
			w.addPatches(companion(tree, path.Join(dir, "Cargo.toml"), document.ParseTOML))
		case "pyproject.toml":
			w.addUVSources(companion(tree, path.Join(dir, "pyproject.toml"), document.ParseTOML))
		}
	}
	for _, name := range w.members {
		w.own[name] = true
	}
	return w
}

// companion returns nil for a file that is missing or broken, and so declares nothing.
func companion(tree *scan.Tree, name string, parse func(string) (*document.Node, error)) *document.Node {
	file, err := tree.Open(name)
	if err != nil {
		return nil
	}
	root, err := parse(file.Text)
	if err != nil {
		return nil
	}
	return root
}

func (w *workspace) addPatches(cargo *document.Node) {
	for _, entry := range cargo.Get("patch", "crates-io").Entries() {
		if cmp.Or(entry.Value.Get("path"), entry.Value.Get("git")) != nil {
			w.own[cmp.Or(entry.Value.Get("package").Text(), entry.Name())] = true
		}
	}
}

func (w *workspace) addUVSources(pyproject *document.Node) {
	uv := pyproject.Get("tool", "uv")
	if uv.Get("workspace") == nil {
		return
	}
	for _, entry := range uv.Get("sources").Entries() {
		name, source := manifest.NormalizePython(entry.Name()), entry.Value
		if source.Kind() == document.Sequence && len(source.Items()) > 0 {
			source = source.Items()[0]
		}
		if index := source.Get("index").Text(); index != "" {
			w.indexes[name] = index
		} else {
			w.own[name] = true
		}
	}
}

type npmMembersKey string

// npmMembers returns the members of the workspace whose root is dir, if it is one.
func npmMembers(tree *scan.Tree, dir string) map[string]string {
	return scan.Shared(tree, npmMembersKey(dir), func() map[string]string {
		globs := manifest.NewPackageJSON(companion(tree, path.Join(dir, "package.json"), document.ParseJSON)).Workspaces
		globs = append(globs, companion(tree, path.Join(dir, pnpmWorkspace), document.ParseYAML).Get("packages").Strings()...)
		globs = append(globs, companion(tree, path.Join(dir, "lerna.json"), document.ParseJSON).Get("packages").Strings()...)
		if len(globs) == 0 {
			return nil
		}
		// Without the list there are no members, and their names are looked up like any other.
		paths, _ := tree.Paths()
		members := map[string]string{}
		for _, file := range paths {
			relative, below := strings.CutPrefix(file, dir+"/")
			if path.Base(file) == "package.json" && (below || dir == ".") && !strings.Contains("/"+relative, "/node_modules/") && globsTake(globs, path.Dir(relative)) {
				members[file] = companion(tree, file, document.ParseJSON).Get("name").Text()
			}
		}
		return members
	})
}

func globsTake(globs []string, folder string) (taken bool) {
	for _, glob := range globs {
		glob, negated := strings.CutPrefix(glob, "!")
		if doublestar.MatchUnvalidated(path.Clean(glob), folder) {
			taken = !negated
		}
	}
	return taken
}
