package golang

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/golang/library"
)

type workspace struct {
	tree flow.Tree
	// modules maps the path of each module in the tree to its folders. It is nil until an import needs it.
	modules  map[string][]string
	packages map[string][]string
	// routing is nil until a route's variable is read.
	routing *routing
}

func openWorkspace(tree flow.Tree) flow.Workspace {
	return &workspace{tree: tree, packages: map[string][]string{}}
}

// LibraryName returns an import path as the tables spell it.
func LibraryName(imported string) string { return withoutVersion(imported) }

func (w *workspace) Resolve(from, imported string) flow.Module {
	if imported == flow.Siblings {
		files, own := w.files(path.Dir(from), isTest(from)), systemOf(from)
		return flow.Module{Files: slices.DeleteFunc(slices.Clone(files), func(name string) bool {
			return own != "" && systemOf(name) != "" && systemOf(name) != own
		})}
	}
	if variables, ok := strings.CutPrefix(imported, library.CleaningRouter); ok {
		return w.router(strings.Fields(variables))
	}
	for module := imported; module != "." && module != "/" && !library.IsOwn(imported); module = path.Dir(module) {
		if dir, ok := w.folderOf(module, from); ok {
			if files := w.files(path.Join(dir, imported[len(module):]), false); len(files) > 0 {
				return flow.Module{Files: files}
			}
		}
	}
	return flow.Module{Library: LibraryName(imported)}
}

// folderOf returns the folder of a module, and of several with one path the one that holds the importing file.
func (w *workspace) folderOf(module, from string) (string, bool) {
	if w.modules == nil {
		w.modules = map[string][]string{}
		for _, name := range w.tree.Paths() {
			if name == "go.mod" || strings.HasSuffix(name, "/go.mod") {
				text, _ := w.tree.Read(name)
				declared := modfile.ModulePath([]byte(text))
				w.modules[declared] = append(w.modules[declared], path.Dir(name))
			}
		}
	}
	dirs := w.modules[module]
	for _, dir := range slices.Backward(dirs) {
		if rest, _ := strings.CutPrefix(from, dir+"/"); rest != from {
			return dir, true
		}
	}
	if len(dirs) == 0 {
		return "", false
	}
	return dirs[0], true
}

func (w *workspace) files(dir string, withTests bool) []string {
	all, ok := w.packages[dir]
	if !ok {
		all = slices.DeleteFunc(w.tree.List(dir), func(name string) bool { return !strings.HasSuffix(name, ".go") })
		w.packages[dir] = all
	}
	if withTests {
		return all
	}
	return slices.DeleteFunc(slices.Clone(all), isTest)
}

// systemOf returns the operating system that a file's name says it is for, or "".
func systemOf(name string) string {
	for _, word := range strings.Split(strings.TrimSuffix(path.Base(name), ".go"), "_")[1:] {
		if slices.Contains([]string{"linux", "darwin", "windows", "freebsd", "openbsd", "netbsd", "plan9", "solaris", "js", "wasip1"}, word) {
			return word
		}
	}
	return ""
}

func isTest(name string) bool { return strings.HasSuffix(name, "_test.go") }

func inFolder(name string, folders ...string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(folder string) bool { return slices.Contains(folders, folder) })
}

// IsImportable reports whether a file's package is meant for other modules to import.
func IsImportable(name, text string) bool {
	return !inFolder(name, "internal") && !isProgram(name, text)
}

func isProgram(name, text string) bool {
	return inFolder(name, "cmd") || strings.Contains("\n"+text, "\npackage main")
}

// IsProgram is never so, since a program has no Entries.
func (*workspace) IsProgram(string) bool { return false }

// Entries takes a module with a main.go at its top for an application.
func (w *workspace) Entries(name string) []string {
	entries := []string{name}
	if text, _ := w.tree.Read(name); isProgram(name, text) {
		return nil
	} else if inFolder(name, "internal") {
		entries = []string{}
	}
	for dir := path.Dir(name); ; dir = path.Dir(dir) {
		if dir == "." || w.tree.IsFile(dir+"/go.mod") {
			if w.tree.IsFile(path.Join(dir, "main.go")) {
				return nil
			}
			return entries
		}
	}
}

func (w *workspace) Role(name string) flow.Role {
	switch {
	case isTest(name):
		return flow.Test
	case path.Base(name) == "magefile.go", inFolder(name, "scripts", "hack", "examples", "example", "_examples", "magefiles", "testdata",
		"fake", "fakes", "mock", "mocks", "test", "tests", "e2e", "testutil", "testutils", "integration", "bench", "benchmarks"), strings.HasPrefix(name, "tools/"), w.isMaintainersProgram(name):
		return flow.Tool
	default:
		return flow.Shipped
	}
}

// isMaintainersProgram reports whether a file is a program among the helpers of a build, or one that builds leave out.
// Libraries have folders of these names too.
func (w *workspace) isMaintainersProgram(name string) bool {
	isAside := inFolder(name, "helpers", "build", "tools", "script", "contrib", "misc", "dev", "devtools", "ci", "release", ".github")
	if base := path.Base(name); !isAside && !strings.Contains(base, "gen") && !strings.HasPrefix(base, "mk") && base != "build.go" {
		return false
	}
	text, _ := w.tree.Read(name)
	head, _, isProgram := strings.Cut("\n"+text, "\npackage main")
	return isProgram && (isAside && !inFolder(name, "cmd") || strings.Contains(head, "\n//go:build ignore"))
}
