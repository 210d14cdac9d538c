package inject

import (
	"cmp"
	"errors"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/behavior"
	"github.com/pawl/pawl/scanners/internal/inject/grammar"
	"github.com/pawl/pawl/scanners/internal/scan"
)

const (
	// maxHops is how deep agents follow imports.
	maxHops = 4
	// maxImports is the most paths that are tried for one file, with those of its imports.
	maxImports = 10_000
	// Reading up to fewChanges files is quicker than finding and reading every agent file.
	fewChanges = 32
)

// walkImports visits each file that the file brings in with "@path", through any links.
// An agent file among them is not visited, since it has a pass of its own.
func walkImports(tree *scan.Tree, file *scan.File, visit func(name string, imported *scan.File)) error {
	root := cmp.Or(surface.Classify(file.Path).Root, ".")
	tried := map[string]bool{file.Path: true}
	importing := []*scan.File{file}
	for range maxHops {
		var next []*scan.File
		for _, from := range importing {
			for name := range importedPaths(tree, from, root) {
				if tried[name] {
					continue
				}
				if tried[name] = true; len(tried) > maxImports {
					return scan.OverLimit(0, "imports", maxImports)
				}
				target, info := tree.Resolve(name)
				if info == nil || !info.Mode().IsRegular() || target != name && tried[target] || surface.Classify(target).Role.Prose() {
					continue
				}
				tried[target] = true
				imported, err := tree.Open(target)
				if err != nil && !errors.Is(err, fs.ErrNotExist) {
					return scan.Unparsable(0, "its import "+scan.Quote(name)+" cannot be read")
				}
				if err == nil {
					visit(name, imported)
					next = append(next, imported)
				}
			}
		}
		importing = next
	}
	return nil
}

// importedPaths yields what each "@path" may name: agents resolve it from the file's folder
// or from the project's. One in code counts too, as agents differ on whether it is read.
// A manifest brings in its context files, and a skill the documents of its folder that it names.
func importedPaths(tree *scan.Tree, file *scan.File, root string) iter.Seq[string] {
	return func(yield func(string) bool) {
		named := behavior.ContextFiles(file)
		// At the top of a repository, a skill's neighbours are the project's own documents.
		if surface.Classify(file.Path).Role == surface.Skill && file.Dir() != "." {
			for _, name := range behavior.Mentions(tree, file, func(ending string) bool { return ending == ".md" || ending == ".txt" }) {
				named = append(named, name)
			}
		}
		if slices.ContainsFunc(named, func(name string) bool { return !yield(name) }) || surface.IsPluginManifest(file.Path) {
			return
		}
		for rest := file.Text; ; {
			before, after, ok := strings.Cut(rest, "@")
			if !ok {
				return
			}
			rest = after
			if before != "" && ascii.IsAlnum(before[len(before)-1]) {
				continue
			}
			name := importedName(after)
			if name == "" {
				continue
			}
			for _, dir := range [...]string{file.Dir(), root} {
				if joined := path.Join(dir, name); fs.ValidPath(joined) && !yield(joined) {
					return
				}
			}
		}
	}
}

// importedName returns the relative path that s begins with, or "".
func importedName(s string) string {
	const longestPath = 1 << 10
	s = strings.TrimPrefix(s[:min(len(s), longestPath)], "{")
	end := 0
	for end < len(s) && (s[end] > ' ' && strings.IndexByte("@#`\"'<>()[]{}*,;|", s[end]) < 0 || end > 0 && s[end-1:end+1] == `\ `) {
		end++
	}
	name := strings.TrimRight(s[:end], ".:!?")
	if strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~") {
		return ""
	}
	return strings.ReplaceAll(name, `\ `, " ")
}

// mattersIfImported reports whether the file, or one that it imports in its turn, has a candidate.
func mattersIfImported(tree *scan.Tree, name string) bool {
	const largestQuickRead = 256 << 10
	if surface.Classify(name).Role.Prose() {
		return false
	}
	target, info := tree.Resolve(name)
	if info == nil || info.IsDir() {
		return info != nil // a link to a folder can lead to anything
	}
	file, err := tree.Open(target)
	if err != nil {
		return false
	}
	matters := false
	look := func(_ string, f *scan.File) {
		if matters = matters || len(f.Text) > largestQuickRead; !matters {
			d := newDetector(grammar.Covert)
			d.detect(f.Text, 0, func(candidate) { matters = true })
			matters = matters || len(d.anchors) > 0
		}
	}
	look(name, file)
	return walkImports(tree, file, look) != nil || matters
}

func anyMattersIfImported(tree *scan.Tree, changed []string) bool {
	return len(changed) > fewChanges || slices.ContainsFunc(changed, func(name string) bool { return mattersIfImported(tree, name) })
}

func canImport(name string, settings *scan.Settings) bool {
	return goesToModel(&scan.File{Path: name}, settings) || surface.IsPluginManifest(name)
}

func readImports(tree *scan.Tree, name string, _ *scan.Settings) {
	target, _ := tree.Resolve(name)
	if file, err := tree.Open(target); err == nil {
		file.Path = name
		_ = walkImports(tree, file, func(string, *scan.File) {}) // The file's own pass reports a fault.
	}
}
