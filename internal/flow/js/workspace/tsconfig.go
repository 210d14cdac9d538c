package workspace

import (
	"path"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
)

// config is what a tsconfig.json or jsconfig.json, with those that it extends, says about imports.
type config struct {
	// baseURL and pathsDir are relative to the root of the tree. Without a baseURL, paths start from pathsDir.
	baseURL, pathsDir string
	paths             *document.Node
}

func (w *workspace) configOf(dir string) *config {
	c, known := w.configs[dir]
	if known {
		return c
	}
	// The last two are where Vite and Nx keep their paths.
	for _, name := range []string{"tsconfig.json", "jsconfig.json", "tsconfig.app.json", "tsconfig.base.json"} {
		if file := path.Join(dir, name); w.tree.IsFile(file) && c == nil {
			var read config
			if w.readConfig(&read, file, map[string]bool{}); read != (config{}) {
				c = &read
			}
		}
	}
	if c == nil && dir != "." {
		c = w.configOf(path.Dir(dir))
	}
	w.configs[dir] = c
	return c
}

func (w *workspace) readConfig(c *config, file string, seen map[string]bool) {
	if !w.tree.IsFile(file) {
		file += ".json"
	}
	if seen[file] {
		return
	}
	seen[file] = true
	root, dir := w.json(file), path.Dir(file)
	for _, base := range root.Get("extends").Strings() {
		if strings.HasPrefix(base, ".") {
			w.readConfig(c, path.Join(dir, base), seen)
		} else if name, subpath := splitSpecifier(base); w.packageNamed(name) != nil {
			if subpath == "." {
				subpath = "tsconfig.json"
			}
			w.readConfig(c, path.Join(w.packageNamed(name).dir, subpath), seen)
		}
	}
	if base := root.Get("compilerOptions", "baseUrl"); base != nil {
		c.baseURL = path.Join(dir, base.Text())
	}
	if paths := root.Get("compilerOptions", "paths"); paths != nil {
		c.paths, c.pathsDir = paths, dir
	}
}

// aliased returns the file that a configuration, or a framework's convention, maps a module to.
func (w *workspace) aliased(dir, module string) string {
	var candidates []string
	if c := w.configOf(dir); c != nil {
		from := c.baseURL
		if from == "" {
			from = c.pathsDir
		}
		for _, target := range targets(c.paths, module) {
			candidates = append(candidates, path.Join(from, target))
		}
		if c.baseURL != "" {
			candidates = append(candidates, path.Join(c.baseURL, module))
		}
	}
	// Nuxt and SvelteKit generate their configuration, so it is not in the tree.
	if alias, rest, _ := strings.Cut(module, "/"); w.packageOf(dir) != nil {
		switch root := w.packageOf(dir).dir; alias {
		case "@", "~", "~~":
			candidates = append(candidates, path.Join(root, "src", rest), path.Join(root, rest), path.Join(root, "app", rest))
		case "$lib":
			candidates = append(candidates, path.Join(root, "src/lib", rest))
		}
	}
	return w.firstSource(candidates)
}

func (w *workspace) firstSource(candidates []string) string {
	for _, candidate := range candidates {
		if file := w.source(candidate); file != "" {
			return file
		}
	}
	return ""
}
