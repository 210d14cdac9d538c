// Package workspace finds what an import means among the files of a JavaScript or TypeScript project, and what
// a file is for. It imports the flow engine and the JSON parser.
package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/parse/document"
)

type workspace struct {
	tree flow.Tree
	// packages and configs hold, for a folder, the nearest at or above it.
	packages map[string]*npmPackage
	configs  map[string]*config
	// named holds the tree's packages by name, once an import has asked for one.
	named map[string]*npmPackage
}

// Open returns the view of a tree.
func Open(tree flow.Tree) flow.Workspace {
	return &workspace{tree: tree, packages: map[string]*npmPackage{}, configs: map[string]*config{}}
}

// json returns nil for a file that is missing or malformed. The dependency rules report the latter.
func (w *workspace) json(file string) *document.Node {
	text, _ := w.tree.Read(file)
	root, _ := document.ParseJSON(text)
	return root
}

func (w *workspace) Resolve(from, module string) flow.Module {
	if module == flow.Siblings {
		return flow.Module{}
	}
	module, _, _ = strings.Cut(module, "?")
	dir, file := path.Dir(from), ""
	name, subpath := splitSpecifier(module)
	switch {
	case name == "." || name == "..":
		file = w.source(path.Join(dir, module))
		if file == "" {
			file = w.mainOf(path.Join(dir, module))
		}
	case strings.Contains(module, ":") || isBuiltIn(name):
	default:
		file = w.aliased(dir, module)
		if own := w.packageOf(dir); file == "" && own != nil && strings.HasPrefix(module, "#") {
			file = w.mapped(own, own.manifest.Get("imports"), module)
		}
		if file == "" {
			file = w.inPackage(w.packageNamed(name), subpath)
		}
	}
	if file != "" {
		return flow.Module{Files: []string{file}}
	}
	return flow.Module{Library: libraryName(module)}
}

// splitSpecifier cuts "@a/b/c" into the package "@a/b" and "./c".
func splitSpecifier(module string) (name, subpath string) {
	name, rest, _ := strings.Cut(module, "/")
	if strings.HasPrefix(name, "@") {
		inScope, _, _ := strings.Cut(rest, "/")
		name += "/" + inScope
	}
	return name, "." + strings.TrimPrefix(module, name)
}

// libraryName returns the name under which the tables know a module: its package, without a prefix or a version.
func libraryName(module string) string {
	for _, prefix := range []string{"node:", "npm:", "jsr:"} {
		module = strings.TrimPrefix(module, prefix)
	}
	name, _ := splitSpecifier(module)
	if name == "" || name[0] == '.' {
		return "(missing)"
	}
	if version := strings.LastIndexByte(name, '@'); version > 0 {
		name = name[:version]
	}
	return name
}

// isBuiltIn lists those of Node's modules whose names a project's own folders often have.
func isBuiltIn(name string) bool {
	return slices.Contains([]string{
		"assert", "child_process", "crypto", "events", "fs", "http", "http2", "https", "module", "net", "os", "path", "process",
		"querystring", "stream", "url", "util",
	}, name)
}

// source returns the file that a path without an extension, a folder, or the name of compiled output stands for.
func (w *workspace) source(name string) string {
	stem := name
	switch ext := path.Ext(name); ext {
	case ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".vue", ".svelte", ".astro":
		stem = strings.TrimSuffix(name, ext)
		if w.tree.IsFile(name) && !strings.HasSuffix(stem, ".d") {
			return name
		}
		stem = strings.TrimSuffix(stem, ".d")
	}
	for _, base := range []string{stem, path.Join(name, "index")} {
		for _, ext := range []string{".ts", ".js", ".tsx", ".jsx", ".mts", ".mjs", ".cts", ".cjs"} {
			if w.tree.IsFile(base + ext) {
				return base + ext
			}
		}
	}
	return ""
}

// matchStar matches a name against a pattern with at most one "*", and returns what that stands for.
func matchStar(pattern, name string) (string, bool) {
	prefix, suffix, hasStar := strings.Cut(pattern, "*")
	if !hasStar {
		return "", pattern == name
	}
	rest, hasPrefix := strings.CutPrefix(name, prefix)
	middle, hasSuffix := strings.CutSuffix(rest, suffix)
	return middle, hasPrefix && hasSuffix
}

// targets returns what a table of patterns maps a name to. The pattern with the longest prefix wins.
func targets(table *document.Node, name string) []string {
	var best document.Entry
	star, longest := "", -1
	for _, entry := range table.Entries() {
		prefix, _, _ := strings.Cut(entry.Name(), "*")
		if middle, ok := matchStar(entry.Name(), name); ok && len(prefix) > longest {
			best, star, longest = entry, middle, len(prefix)
		}
	}
	found := stringsIn(best.Value)
	for i := range found {
		found[i] = strings.ReplaceAll(found[i], "*", star)
	}
	return found
}

// stringsIn returns the strings at any depth, such as those for each condition of an export.
func stringsIn(n *document.Node) []string {
	var found []string
	for entry := range n.All() {
		if entry.Value.Kind() == document.String {
			found = append(found, entry.Value.Text())
		}
	}
	return found
}
