package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow"
)

func (w *workspace) Role(file string) flow.Role {
	switch {
	case IsTest(file), w.isBrowserSuite(w.packageOf(path.Dir(file))):
		return flow.Test
	case isVendored(file), !isServed(file) && w.isTool(file, strings.ToLower(stem(file))):
		return flow.Tool
	default:
		return flow.Shipped
	}
}

// isBrowserSuite reports whether a package in a folder of its own only holds tests: it sets up Playwright or Cypress, and builds and starts nothing.
func (w *workspace) isBrowserSuite(p *npmPackage) bool {
	if p == nil || p.dir == "." || p.manifest.Get("bin") != nil || w.mainOf(p.dir) != "" ||
		slices.ContainsFunc([]string{"build", "start", "dev", "serve"}, func(script string) bool { return p.manifest.Get("scripts", script) != nil }) {
		return false
	}
	return w.source(path.Join(p.dir, "playwright.config")) != "" || w.source(path.Join(p.dir, "cypress.config")) != ""
}

// IsTest reports whether a file is named or placed as test runners expect.
func IsTest(file string) bool {
	return hasSuffix(stem(file), ".test", ".spec", "_test", ".e2e", ".e2e-spec", ".cy") || inTestFolder(file) && !isServed(file)
}

// isServed reports whether a web framework turns the file's folders into an address, as in api/test/route.ts.
func isServed(file string) bool {
	name := stem(file)
	return name == "route" || name == "page" || strings.HasPrefix(name, "+") || strings.Contains("/"+file, "/pages/api/")
}

// isVendored reports whether a file is a copy of someone else's, which maintainers replace and do not edit.
func isVendored(file string) bool {
	return hasSuffix(stem(file), ".min", "-bundle", ".bundle") || slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
		return folder == "vendor" || folder == "third_party" || folder == ".yarn"
	})
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func hasSuffix(name string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

func inTestFolder(file string) bool {
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		switch folder {
		case "test", "tests", "__tests__", "e2e", "__mocks__", "__fixtures__", "fixtures", "testdata", "cypress", "test-utils", "__utils__":
			return true
		}
		if hasSuffix(folder, "-tests", "_tests", "-e2e", "test-helpers", "e2e-utils") {
			return true
		}
	}
	return false
}

// isTool reports whether only maintainers run a file. What a package names as its program or interface is shipped.
func (w *workspace) isTool(file, name string) bool {
	p, root := w.packageOf(path.Dir(file)), "."
	if p != nil {
		root = p.dir
		isProgram := func(target string) bool { return path.Join(root, target) == file }
		if slices.ContainsFunc(append(stringsIn(p.manifest.Get("bin")), p.mainFields()...), isProgram) && !inExampleFolder(file) {
			return false
		}
	}
	// Beside a folder of sources, a package's loose files set up its build.
	if path.Dir(file) == root && (strings.Contains(name, ".config") || strings.HasSuffix(name, ".conf") ||
		slices.Contains([]string{"gulpfile", "gruntfile", "dangerfile", "makefile", "build", "release", "publish", "esbuild"}, name) ||
		p != nil && w.source(path.Join(root, "src/index")) != "" && name != "index" && name != "server" && name != "cli" && !p.ships(file)) {
		return true
	}
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		switch parent := path.Dir(dir); path.Base(dir) {
		case "scripts", "script":
			// An agent's skill ships its scripts.
			if path.Base(parent) != "src" && !w.tree.IsFile(path.Join(parent, "SKILL.md")) {
				return true
			}
		case "tools", "build", "tasks", "dev", "extra", "hack", "ci", "evals", "docs", "website", "tooling", "contrib", "misc", "devtools":
			if (parent == root || parent == ".") && !p.ships(dir) {
				return true
			}
		case "bin":
			if parent == "." && p != nil && p.manifest.Get("bin") == nil || dir == root && p.manifest.Get("bin") == nil {
				return true
			}
		case ".github", ".husky", ".ci", ".buildkite", ".circleci", "migrations":
			return true
		}
	}
	return inExampleFolder(file)
}

func inExampleFolder(file string) bool {
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		switch folder {
		case "example", "examples", "bench", "benchmark", "benchmarks", "demo", "samples", "playground":
			return true
		}
	}
	return false
}

// ships reports whether the package's manifest names a file or folder, or something in it, as part of what users get.
func (p *npmPackage) ships(dir string) bool {
	return p != nil && slices.ContainsFunc(slices.Concat(p.manifest.Get("files").Strings(), stringsIn(p.manifest.Get("bin")), p.mainFields()),
		func(name string) bool {
			for name = path.Join(p.dir, name); name != dir && name != path.Dir(name); {
				name = path.Dir(name)
			}
			return name == dir
		})
}
