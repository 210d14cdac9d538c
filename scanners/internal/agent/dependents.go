package agent

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// dependents names the files that may run a changed script, or import a changed text. It looks
// in the projects that hold the changed files, so its time does not grow with the repository.
func dependents(tree *scan.Tree, changed []string) (names []string) {
	var scripts, texts bool
	seen := map[string]bool{}
	for _, name := range changed {
		isScript, isText := usesOf(name)
		scripts, texts = scripts || isScript, texts || isText
		for dir := path.Dir(name); (isScript || isText) && !seen[dir]; dir = path.Dir(dir) {
			seen[dir] = true
			names = append(names, projectFiles(tree, dir)...)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		switch surface.Classify(name).Role {
		case 0, surface.Reference:
			return true
		case surface.Instructions:
			return !texts
		default:
			return !scripts
		}
	})
}

// usesOf says whether a file of this name can be run, and whether it can be imported.
func usesOf(name string) (isScript, isText bool) {
	switch ext := strings.ToLower(path.Ext(name)); ext {
	case ".md", ".mdx", ".txt":
		return false, true
	case ".json":
		return path.Base(name) == "package.json" || strings.Contains(name, "hook"), false
	default:
		// An interpreter runs a file of any name, and hooks keep theirs in hidden folders.
		return ext == "" || hasScriptExtension(name) || strings.Contains("/"+name, "/."), false
	}
}

func hasScriptExtension(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".sh", ".bash", ".zsh", ".ps1", ".cmd", ".bat", ".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".rb", ".pl", ".php":
		return true
	}
	return false
}

// projectFiles lists a folder's own files, and those in the folders that it keeps for agents.
// A folder that cannot be listed is reported by whoever lists it for the scan.
func projectFiles(tree *scan.Tree, dir string) (names []string) {
	entries, _ := tree.ReadDir(dir)
	isPlugin := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".claude-plugin" })
	for _, entry := range entries {
		switch base, name := entry.Name(), path.Join(dir, entry.Name()); {
		case !entry.IsDir():
			names = append(names, name)
		case base == "hooks":
			names = append(names, name+"/hooks.json")
		case surface.IsHostFolder(base), isPlugin && (base == "commands" || base == "agents" || base == "skills"):
			names = appendFilesBelow(names, tree, name)
		}
	}
	return names
}

func appendFilesBelow(names []string, tree *scan.Tree, dir string) []string {
	entries, _ := tree.ReadDir(dir)
	for _, entry := range entries {
		switch name := dir + "/" + entry.Name(); {
		case !entry.IsDir():
			names = append(names, name)
		case entry.Name() != "node_modules" && entry.Name() != "worktrees":
			names = appendFilesBelow(names, tree, name)
		}
	}
	return names
}
