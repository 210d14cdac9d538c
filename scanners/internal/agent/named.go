package agent

import (
	"errors"
	"path"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/scanners/internal/agent/setup"
	"github.com/pawl/pawl/scanners/internal/behavior"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// bundledTrigger marks the scripts that a skill has the model run.
const bundledTrigger = "skill"

// followBundledScripts reads the scripts that a skill names, and then all others that it or a plugin ships.
func (f *follower) followBundledScripts() {
	if f.kind.Role == surface.Skill || f.kind.Role.Prose() && strings.Contains(f.file.Text, "PLUGIN_ROOT") {
		prose := &execution{trigger: bundledTrigger, locate: samePlace}
		for mention, name := range behavior.Mentions(f.tree, f.file, behavior.IsScriptName) {
			if !f.opened[name] {
				f.followFile(prose, &shell.Command{Span: mention}, name)
			}
		}
	}
	for _, folder := range f.shippedFolders() {
		for name := range behavior.Shipped(f.tree, folder) {
			if !f.opened[name] {
				route := []scan.Step{{Span: f.firstLine(), Message: "ships " + scan.Quote(name)}}
				f.open(&execution{trigger: bundledTrigger, file: &scan.File{Path: name}, route: route}, false)
			}
		}
	}
}

func (f *follower) shippedFolders() []string {
	in := func(name string) string { return path.Join(f.kind.Root, name) }
	switch {
	case f.kind.Role == surface.Skill:
		return []string{f.file.Dir()}
	case !surface.IsPluginManifest(f.file.Path):
		return nil
	case f.kind.Root == "." && f.tree.IsFile("package.json") && !f.whole:
		// In a package's own repository the other folders hold its build. What the plugin uses of them, it names.
		return []string{"hooks"}
	}
	return []string{in("scripts"), in("hooks"), in("bin")}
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
