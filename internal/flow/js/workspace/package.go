package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
)

// npmPackage is a folder with a package.json.
type npmPackage struct {
	dir      string
	manifest *document.Node
	// entries is set on first use.
	entries *[]string
}

func (w *workspace) packageOf(dir string) *npmPackage {
	p, known := w.packages[dir]
	if known {
		return p
	}
	// A package.json that only sets the type of its folder's modules makes no package.
	if manifest := w.json(path.Join(dir, "package.json")); len(manifest.Entries()) > 1 || manifest != nil && manifest.Get("type") == nil {
		p = &npmPackage{dir: dir, manifest: manifest}
	} else if dir != "." {
		p = w.packageOf(path.Dir(dir))
	}
	w.packages[dir] = p
	return p
}

// packageNamed finds a package of the tree, whichever tool links them. Installed copies and test fixtures do not count.
func (w *workspace) packageNamed(name string) *npmPackage {
	if w.named == nil {
		w.named = map[string]*npmPackage{}
		for _, file := range w.tree.Paths() {
			if path.Base(file) != "package.json" || strings.Contains(file, "node_modules/") || inTestFolder(file) {
				continue
			}
			if p := w.packageOf(path.Dir(file)); p != nil && w.named[p.manifest.Get("name").Text()] == nil {
				w.named[p.manifest.Get("name").Text()] = p
			}
		}
		delete(w.named, "")
	}
	return w.named[name]
}

// mainOf returns the main file of a package that is imported by its folder.
func (w *workspace) mainOf(dir string) string {
	if !w.tree.IsFile(path.Join(dir, "package.json")) {
		return ""
	}
	return w.inPackage(w.packageOf(dir), ".")
}

// inPackage returns the file for a subpath, which is "." or starts with "./".
func (w *workspace) inPackage(p *npmPackage, subpath string) string {
	if p == nil {
		return ""
	}
	exports := p.manifest.Get("exports")
	if file := w.mapped(p, exports, subpath); file != "" {
		return file
	}
	if subpath != "." {
		return w.sourceOfOutput(p, subpath, path.Join("src", subpath))
	}
	var candidates []string
	if exports.Get(".") == nil {
		candidates = stringsIn(exports)
	}
	return w.sourceOfOutput(p, append(append(candidates, p.mainFields()...), "index", "src/index")...)
}

func (p *npmPackage) mainFields() []string {
	return slices.Concat(p.manifest.Get("source").Strings(), p.manifest.Get("module").Strings(), p.manifest.Get("main").Strings())
}

func (w *workspace) mapped(p *npmPackage, table *document.Node, name string) string {
	return w.sourceOfOutput(p, targets(table, name)...)
}

// sourceOfOutput returns the first of a package's files that exists, or the source that it is compiled from.
func (w *workspace) sourceOfOutput(p *npmPackage, files ...string) string {
	for _, file := range files {
		file = path.Clean(file)
		var candidates []string
		for rest := file; ; {
			var folder string
			if folder, rest, _ = strings.Cut(rest, "/"); !isOutputFolder(folder) {
				break
			}
			candidates = append(candidates, path.Join(p.dir, "src", rest), path.Join(p.dir, "source", rest), path.Join(p.dir, "lib", rest))
			if folder != "lib" {
				candidates = append(candidates, path.Join(p.dir, rest))
			}
		}
		if found := w.firstSource(append(candidates, path.Join(p.dir, file))); found != "" {
			return found
		}
	}
	return ""
}

func isOutputFolder(name string) bool {
	return slices.Contains([]string{"dist", "build", "out", "lib", "esm", "cjs", "es", "commonjs", "mjs", "distribution", "types"}, name)
}

// Entries returns the files that a published package names as its interface. A file outside any package may be imported.
func (w *workspace) Entries(file string) []string {
	p := w.packageOf(path.Dir(file))
	if p == nil {
		return []string{file}
	}
	if p.entries == nil {
		entries := w.entries(p)
		p.entries = &entries
	}
	return *p.entries
}

// IsProgram is never so, since a package that has a command still chooses what it exports.
func (*workspace) IsProgram(string) bool { return false }

func (w *workspace) entries(p *npmPackage) []string {
	if p.manifest.Get("private").IsTrue() || p.manifest.Get("engines", "vscode") != nil {
		return nil
	}
	var files []string
	add := func(file string) {
		if file != "" && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	declared := append(stringsIn(p.manifest.Get("exports")), p.mainFields()...)
	for _, target := range declared {
		add(w.sourceOfOutput(p, target))
	}
	switch {
	case len(files) > 0:
	case len(declared) > 0: // a bundle, whose name says nothing of its source
		add(w.sourceOfOutput(p, "src/index", "index", "src/main"))
	default:
		add(w.sourceOfOutput(p, "index"))
	}
	return files
}
