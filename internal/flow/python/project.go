package python

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/parse/document"
)

// Entries takes every module of a published package for public, unless its name or a folder's starts
// with an underscore. Then the packages around it can still export what it defines.
func (w *workspace) Entries(file string) []string {
	if path.Base(file) == "__main__.py" || w.Role(file) != flow.Shipped || !w.projectOf(path.Dir(file)).published {
		return nil
	}
	var entries []string
	isPublic := func(file string) bool { return !strings.Contains("/"+strings.TrimSuffix(file, "__init__.py"), "/_") }
	if isPublic(file) {
		entries = append(entries, file)
	}
	for dir := path.Dir(file); dir != "." && w.isPackage(dir); dir = path.Dir(dir) {
		if init := initFile(dir); init != file && isPublic(init) {
			entries = append(entries, init)
		}
	}
	return entries
}

// IsProgram reports whether a file's project installs a command, or has a file by which it is started.
func (w *workspace) IsProgram(file string) bool { return w.projectOf(path.Dir(file)).isProgram }

// project is what a pyproject.toml or a setup.py says.
type project struct {
	// published is set if it builds a distribution.
	published bool
	isProgram bool
	// filtersTar is set if it needs Python 3.14 or later.
	filtersTar bool
}

// projectOf returns the nearest project around a folder.
func (w *workspace) projectOf(dir string) project {
	p, known := w.projects[dir]
	if known {
		return p
	}
	text, hasManifest := w.tree.Read(path.Join(dir, "pyproject.toml"))
	hasSetup := w.tree.IsFile(path.Join(dir, "setup.py")) && !w.isPackage(dir)
	if hasManifest || hasSetup {
		p = parseProject(text)
		p.published = p.published || hasSetup
		p.isProgram = p.isProgram || w.hasCommand(dir)
	} else if dir != "." {
		p = w.projectOf(path.Dir(dir))
	}
	w.projects[dir] = p
	return p
}

// hasCommand looks for a command outside pyproject.toml.
func (w *workspace) hasCommand(dir string) bool {
	return slices.ContainsFunc([]string{"manage.py", "main.py", "app.py"}, func(name string) bool { return w.tree.IsFile(path.Join(dir, name)) }) ||
		slices.ContainsFunc([]string{"setup.py", "setup.cfg"}, func(name string) bool {
			text, _ := w.tree.Read(path.Join(dir, name))
			return strings.Contains(text, "console_scripts") || strings.Contains(text, "gui_scripts")
		})
}

func parseProject(text string) project {
	const firstFiltering = 14
	root, err := document.ParseTOML(text)
	if err != nil {
		return project{} // The dependency rules report it.
	}
	p := project{published: root.Get("build-system") != nil && !strings.Contains(text, "Private ::") &&
		!root.Get("tool", "poetry", "package-mode").IsFalse() && !root.Get("tool", "uv", "package").IsFalse()}
	p.isProgram = root.Get("project", "scripts") != nil || root.Get("project", "gui-scripts") != nil || root.Get("tool", "poetry", "scripts") != nil
	for bound := range strings.SplitSeq(root.Get("project", "requires-python").Text(), ",") {
		var minor int
		if _, err := fmt.Sscanf(strings.TrimLeft(bound, " >~="), "3.%d", &minor); err == nil && minor >= firstFiltering {
			p.filtersTar = true
		}
	}
	return p
}

// gradioRequirement finds what follows Gradio's name in a list of requirements.
var gradioRequirement = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(?:^|["'])gradio(?:\[[^]]*])? *(?:(?:==|>=|~=|= *"[\^~>=]*) *(\d+)|\r?$)`)
})

// checksChoices reports whether the nearest requirement of Gradio around a folder gives version 5 or later.
func (w *workspace) checksChoices(dir string) bool {
	const firstChecking = 5
	for _, name := range []string{"pyproject.toml", "requirements.txt"} {
		text, _ := w.tree.Read(path.Join(dir, name))
		if found := gradioRequirement().FindStringSubmatch(text); found != nil {
			major, _ := strconv.Atoi(found[1])
			return found[1] == "" || major >= firstChecking
		}
	}
	return dir != "." && w.checksChoices(path.Dir(dir))
}

// holdsSources reports whether the project at the top keeps its code in a folder "src".
func (w *workspace) holdsSources() bool {
	paths := w.tree.Paths()
	for i, _ := slices.BinarySearch(paths, "src/"); i < len(paths) && strings.HasPrefix(paths[i], "src/"); i++ {
		if path.Base(paths[i]) == "__init__.py" {
			return true
		}
	}
	return false
}

func isTest(file string) bool {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test") || name == "conftest" || name == "tests" ||
		slices.ContainsFunc([]string{"/test/", "/tests/", "/testing/", "/testsuite/", "/__tests__/", "/e2e/",
			"/acceptance_tests/", "/integration_tests/", "/functional_tests/", "/unit_tests/"}, func(folder string) bool { return strings.Contains("/"+file, folder) })
}

// Role takes a script or a folder of them for a maintainer's only if it is not inside a package.
func (w *workspace) Role(file string) flow.Role {
	if isTest(file) {
		return flow.Test
	}
	if path.Base(file) == "_version.py" || isStarlark(file) { // The first is written by a release tool, and replaced in a distribution.
		return flow.Tool
	}
	if path.Dir(file) == "." && w.projectOf(".").published && w.holdsSources() { // The distribution is made of that folder alone.
		return flow.Tool
	}
	for name := file; name != "."; name = path.Dir(name) {
		switch path.Base(name) {
		case "setup.py", "noxfile.py", "fabfile.py", "pavement.py", "hatch_build.py", "versioneer.py", "SConstruct", "SConscript",
			"scripts", "script", "examples", "example", "samples", "docs", "doc", "benchmarks", "benchmark", "bench", "experiment", "experiments",
			".github", "ci", ".ci", "hack", "dev", "devtools", "release", "packaging", "build_tools", "contrib", "misc", "tooling", "maintenance", "toxfile.py":
			if dir := path.Dir(name); dir == "." || !w.isPackage(dir) {
				return flow.Tool
			}
		case "tools", "utils": // also the names of a program's own packages
			if path.Dir(name) == "." && !w.isPackage(name) && w.projectOf(".").published {
				return flow.Tool
			}
		}
	}
	return flow.Shipped
}
