package node

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// Installed is a package in a node_modules.
type Installed struct {
	// Folder is relative to the lockfile's.
	Folder string
	// Version is "" if the folder has no readable package.json.
	Name, Version string
	// MayLinger is set for what a correct installation may hold without an entry:
	// a package that another bundles, or an old one in a store.
	MayLinger bool
}

// ReadInstalled lists the packages below the projects' folders, which are relative to root.
// It follows no link, but reads where one into a store leads.
func ReadInstalled(fsys fs.FS, root string, projects []string, layout lock.Layout) ([]Installed, error) {
	w := modulesWalker{fsys: fsys, tree: scan.NewTree(fsys), root: root, layout: layout}
	slices.Sort(projects)
	for _, project := range slices.Compact(projects) {
		w.walk(project, false)
	}
	if layout == lock.Store {
		for _, store := range [...]string{"node_modules/.pnpm", "node_modules/.store", "node_modules/.bun"} {
			for _, entry := range w.list(store) {
				if folder := path.Join(store, entry.Name()); entry.IsDir() && entry.Name() != "node_modules" {
					w.walk(folder, true)
					if w.tree.IsFile(path.Join(root, folder, "package/package.json")) {
						w.read(path.Join(folder, "package"), "", true)
					}
				}
			}
		}
	}
	return w.found, w.err
}

type modulesWalker struct {
	fsys   fs.FS
	tree   *scan.Tree
	root   string
	layout lock.Layout
	found  []Installed
	err    error
}

func (w *modulesWalker) list(folder string) []fs.DirEntry {
	name := path.Join(w.root, folder)
	if info, err := fs.Lstat(w.fsys, name); err != nil || !info.IsDir() {
		return nil
	}
	entries, err := w.tree.ReadDir(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		w.err = scan.Unparsable(0, "the folder "+scan.Quote(folder)+" cannot be listed")
	}
	return entries
}

func (w *modulesWalker) walk(owner string, mayLinger bool) {
	modules := path.Join(owner, "node_modules")
	for _, entry := range w.list(modules) {
		if !strings.HasPrefix(entry.Name(), "@") {
			w.visit(modules, entry.Name(), entry, mayLinger)
			continue
		}
		for _, scoped := range w.list(path.Join(modules, entry.Name())) {
			w.visit(modules, entry.Name()+"/"+scoped.Name(), scoped, mayLinger)
		}
	}
}

func (w *modulesWalker) visit(modules, key string, entry fs.DirEntry, mayLinger bool) {
	folder := path.Join(modules, key)
	switch {
	case strings.HasPrefix(entry.Name(), "."):
	case entry.IsDir():
		bundles := w.read(folder, key, mayLinger)
		w.walk(folder, mayLinger || bundles && w.layout != lock.Located)
	case entry.Type() == fs.ModeSymlink && w.layout == lock.Store && !mayLinger:
		target, err := fs.ReadLink(w.fsys, path.Join(w.root, folder))
		if target = path.Join(path.Dir(folder), target); err == nil && strings.HasPrefix(target, "node_modules/.") {
			w.read(target, key, false)
			w.found[len(w.found)-1].Folder = folder
		}
	}
}

// read records the package in a folder, and reports whether it bundles others.
func (w *modulesWalker) read(folder, key string, mayLinger bool) (bundles bool) {
	var root *document.Node
	if file, err := w.tree.Open(path.Join(w.root, folder, "package.json")); err == nil {
		// A broken manifest leaves the version empty, which matches no entry.
		root, _ = document.ParseJSON(file.Text)
	}
	found := Installed{Folder: folder, Name: key, Version: root.Get("version").Text(), MayLinger: mayLinger}
	if name := root.Get("name").Text(); name != "" {
		found.Name = name
	}
	w.found = append(w.found, found)
	return root.Get("bundleDependencies") != nil || root.Get("bundledDependencies") != nil
}
