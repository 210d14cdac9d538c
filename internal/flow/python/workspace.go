package python

import (
	"path"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/python/library"
)

type workspace struct {
	tree flow.Tree
	// packages maps the name of each outermost package to the folders that have it. It is filled on first need.
	packages map[string][]string
	// folders holds those with Python files in or below them.
	folders map[string]bool
	// projects remembers the project of each folder.
	projects map[string]project
	hasInit  map[string]bool
}

func open(tree flow.Tree) flow.Workspace {
	return &workspace{tree: tree, projects: map[string]project{}, hasInit: map[string]bool{}}
}

func initFile(dir string) string { return path.Join(dir, "__init__.py") }

func (w *workspace) isPackage(dir string) bool {
	is, known := w.hasInit[dir]
	if !known {
		is = w.tree.IsFile(initFile(dir))
		w.hasInit[dir] = is
	}
	return is
}

// Resolve also takes "/dir/a.b", for the module a.b below a folder of the tree.
func (w *workspace) Resolve(from, module string) flow.Module {
	switch name := strings.TrimLeft(module, "."); {
	case module == flow.Siblings || module == "":
		return flow.Module{}
	case module == "tarfile" && w.projectOf(path.Dir(from)).filtersTar:
		return flow.Module{Library: library.FilteringTarfile}
	case module == "gradio" && w.checksChoices(path.Dir(from)):
		return flow.Module{Library: library.CheckingGradio}
	case module[0] == '/':
		dir, name := path.Split(module[1:])
		return w.below(dir, name)
	case name != module:
		return w.below(path.Join(from, strings.Repeat("../", len(module)-len(name))), name)
	}
	top, _, _ := strings.Cut(module, ".")
	if root, ok := w.rootOf(from, top); ok {
		if found := w.below(root, module); len(found.Files) > 0 || found.Submodules != "" {
			return found
		}
	}
	return flow.Module{Library: module}
}

// below returns the module with a dotted name, which may be empty, in a folder.
func (w *workspace) below(dir, name string) flow.Module {
	base := path.Join(".", dir, strings.ReplaceAll(name, ".", "/"))
	switch {
	case w.isPackage(base):
		return flow.Module{Files: []string{initFile(base)}, Submodules: "/" + base + "/"}
	case name != "" && w.tree.IsFile(base+".py"):
		return flow.Module{Files: []string{base + ".py"}}
	case name == "" || w.index().folders[base]:
		return flow.Module{Submodules: "/" + base + "/"}
	default:
		return flow.Module{}
	}
}

// rootOf returns the folder in which a file finds a top-level module. Which folders are on sys.path is
// decided when a program starts, so it takes the nearest that has the module.
func (w *workspace) rootOf(from, top string) (string, bool) {
	isLibrary := library.Has(top)
	var fallback []string
	for dir := path.Dir(from); ; dir = path.Dir(dir) {
		for _, root := range []string{dir, path.Join(dir, "src")} {
			base := path.Join(root, top)
			switch isPackage := w.isPackage(base); {
			case isLibrary && isPackage && !w.isPackage(root) && strings.HasPrefix(from, base+"/"):
				return root, true // within the library's own source
			case isLibrary:
			case !isPackage && (base+".py" == from || !w.tree.IsFile(base+".py")):
				if w.index().folders[base] {
					fallback = append(fallback, root)
				}
			case w.isPackage(root):
				fallback = append(fallback, root)
			default:
				return root, true
			}
		}
		if dir == "." {
			break
		}
	}
	if isLibrary {
		return "", false
	}
	if others := w.index().packages[top]; len(others) == 1 { // another project of a monorepo
		return others[0], true
	}
	if len(fallback) > 0 {
		return fallback[0], true
	}
	return "", false
}

func (w *workspace) index() *workspace {
	if w.packages != nil {
		return w
	}
	w.packages, w.folders = map[string][]string{}, map[string]bool{}
	for _, file := range w.tree.Paths() {
		if !strings.HasSuffix(file, ".py") {
			continue
		}
		dir := path.Dir(file)
		if root := path.Dir(dir); path.Base(file) == "__init__.py" && !w.isPackage(root) && w.Role(file) == flow.Shipped {
			w.packages[path.Base(dir)] = append(w.packages[path.Base(dir)], root)
		}
		for ; !w.folders[dir]; dir = path.Dir(dir) {
			w.folders[dir] = true
		}
	}
	return w
}
