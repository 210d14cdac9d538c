package behavior

import (
	"io/fs"
	"iter"
	"path"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// ContextFiles returns the paths of the instructions that a plugin's manifest names, and nil for any other file.
func ContextFiles(manifest *scan.File) (names []string) {
	if !surface.IsPluginManifest(manifest.Path) {
		return nil
	}
	root, _ := document.ParseJSON(manifest.Text) // The agent rules report a fault.
	named := root.Get("contextFileName")
	for _, item := range append([]*document.Node{named}, named.Items()...) {
		if name := path.Join(manifest.Dir(), item.Text()); item.Text() != "" && fs.ValidPath(name) {
			names = append(names, name)
		}
	}
	return names
}

// IsScriptName reports whether a file's extension is that of a script.
func IsScriptName(name string) bool {
	return shell.Among(strings.ToLower(path.Ext(name)), ".sh .bash .zsh .command .ps1 .cmd .bat .py .js .mjs .cjs .ts .mts .cts .rb .pl .php")
}

// Mentions yields each place where a page names a file that fits, of its skill or its plugin, with that file.
func Mentions(tree *scan.Tree, page *scan.File, fits func(name string) bool) iter.Seq2[scan.Span, string] {
	return func(yield func(scan.Span, string) bool) {
		const longestPath = 256
		text, files := page.Text, map[string]string{}
		for end := 0; ; {
			dot := strings.IndexByte(text[end:], '.')
			if dot < 0 {
				return
			}
			dot += end
			for end = dot + 1; end < len(text) && end-dot < len(".command") && isPathByte(text[end]) && text[end] != '.'; {
				end++
			}
			if !fits(text[dot:end]) {
				continue
			}
			start := dot
			for start > 0 && dot-start < longestPath && isPathByte(text[start-1]) {
				start--
			}
			name, known := files[text[start:end]]
			if !known {
				name = shippedFile(tree, page, text[start:end], strings.HasSuffix(text[:start], "_ROOT}"))
				files[text[start:end]] = name
			}
			if name != "" && !yield(scan.Span{Start: start, End: end}, name) {
				return
			}
		}
	}
}

func isPathByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '.' || c == '/' || c == '_' || c == '-'
}

// shippedFile resolves a path that may start with wherever the skill is installed, or leave out "scripts/".
// One that follows a variable for the plugin's root is sought in the folders above the page.
func shippedFile(tree *scan.Tree, page *scan.File, mention string, afterRoot bool) string {
	var names []string
	dir := page.Dir()
	if inPlugin, ok := strings.CutPrefix(mention, "CLAUDE_PLUGIN_ROOT"); ok || afterRoot {
		for above := page.Path; above != "."; {
			above = path.Dir(above)
			names = append(names, path.Join(above, inPlugin))
		}
	}
	if surface.Classify(page.Path).Role == surface.Skill {
		if _, rest, ok := strings.Cut(mention, path.Base(dir)+"/"); ok && dir != "." {
			mention = rest
		}
		names = append(names, path.Join(dir, mention), path.Join(dir, "scripts", path.Base(mention)))
	}
	for _, name := range names {
		if target, info := tree.Resolve(name); info != nil && info.Mode().IsRegular() && !strings.Contains(mention, "..") {
			return target
		}
	}
	return ""
}

// Shipped yields the scripts below a folder, apart from tests, installed packages and other skills.
func Shipped(tree *scan.Tree, dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for queue := []string{dir}; len(queue) > 0; queue = queue[1:] {
			entries, _ := tree.ReadDir(queue[0]) // The scan of the folder's files reports a fault.
			for _, entry := range entries {
				name := path.Join(queue[0], entry.Name())
				switch {
				case entry.IsDir():
					if !shell.Among(entry.Name(), ".git node_modules .venv venv test tests __tests__ testdata fixtures") && !tree.IsFile(name+"/SKILL.md") {
						queue = append(queue, name)
					}
				case entry.Type()&fs.ModeSymlink != 0 || isTestName(entry.Name()):
				case IsScriptName(name) || path.Ext(name) == "" && shell.Among(path.Base(queue[0]), "scripts bin hooks"):
					if !yield(name) {
						return
					}
				}
			}
		}
	}
}

func isTestName(name string) bool {
	return strings.HasPrefix(name, "test_") || ascii.ContainsAny(name, "_test.", ".test.", ".spec.", ".d.ts")
}
