package agent

import (
	"errors"
	"path"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/scanners/internal/agent/setup"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// bundledTrigger marks the scripts that a skill has the model run.
const bundledTrigger = "skill"

// followBundledScripts follows the scripts in a skill's folder that its text names.
func (f *follower) followBundledScripts() {
	if f.kind.Role != surface.Skill {
		return
	}
	text, prose := f.file.Text, &execution{trigger: bundledTrigger, locate: samePlace}
	for at := range occurrences(text, ".") {
		const longestPath, longestExtension = 256, len(".bash")
		end := at + 1
		for end < len(text) && end-at <= longestExtension && isPathByte(text[end]) && text[end] != '.' {
			end++
		}
		if !hasScriptExtension(text[at:end]) {
			continue
		}
		start := at
		for start > 0 && at-start < longestPath && isPathByte(text[start-1]) {
			start--
		}
		if name := f.bundledFile(text[start:end]); name != "" && !f.opened[name] {
			f.followFile(prose, &shell.Command{Span: shell.Span{Start: start, End: end}}, name)
		}
	}
}

func isPathByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '.' || c == '/' || c == '_' || c == '-'
}

// bundledFile resolves a path that may start with wherever the skill is installed.
func (f *follower) bundledFile(mention string) string {
	dir := f.file.Dir()
	if _, rest, ok := strings.Cut(mention, path.Base(dir)+"/"); ok && dir != "." {
		mention = rest
	}
	if strings.Contains(mention, "..") {
		return ""
	}
	return f.lookup(path.Join(dir, mention))
}

// followHookLocation reads the hooks in a file or a folder that a setting adds.
func (f *follower) followHookLocation(location setup.Text) {
	where := path.Join(f.kind.Root, location.Value)
	names := []string{where}
	entries, _ := f.tree.ReadDir(where) // It may be a file, or lie outside the tree.
	for _, entry := range entries {
		names = append(names, path.Join(where, entry.Name()))
	}
	for _, name := range names {
		// A file that agents load anyway has a pass of its own.
		if path.Ext(name) != ".json" || surface.Classify(name).Role != 0 {
			continue
		}
		route := []scan.Step{{Span: location.Span, Message: "loads the hooks in " + scan.Quote(name)}}
		if name = f.lookup(name); name == "" || !f.first(&execution{route: route}, name) {
			continue
		}
		file, err := f.tree.Open(name)
		if err != nil {
			f.fail(&execution{file: &scan.File{Path: name}, route: route}, 0, "that cannot be read")
			continue
		}
		hooks, err := setup.Read(file, surface.File{Host: surface.Common, Role: surface.Hooks, Format: surface.JSON})
		if fault, ok := errors.AsType[*scan.ParseError](err); ok {
			f.fail(&execution{file: file, route: route}, 0, fault.Cause)
		}
		for _, c := range hooks.Commands {
			f.addCommand(&execution{file: file, route: route}, c)
		}
	}
}

func hasScriptExtension(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".sh", ".bash", ".zsh", ".ps1", ".cmd", ".bat", ".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".rb", ".pl", ".php":
		return true
	}
	return false
}
