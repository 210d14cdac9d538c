package agent

import (
	_ "embed"
	"path"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/agent/setup"
	"github.com/pawl/pawl/scanners/internal/scan"
)

//go:embed doc/unpinned-package.md
var unpinnedPackageDoc string

var unpinnedPackage = &finding.Rule{
	ID:       "agent/unpinned-package",
	Severity: finding.Warning,
	Message:  "the agent runs whichever version of this plugin is newest; pin an exact version",
	Doc:      unpinnedPackageDoc,
	CWE:      1357,
}

// checkPackages leaves alone the "npx prettier" of a hook, which runs the project's own copy.
func checkPackages(pass *scan.Pass, s *subject) {
	for _, plugin := range s.Plugins {
		if plugin.Floats() {
			pass.Report(unpinnedPackage, plugin.Start, plugin.End)
		}
	}
	for _, e := range s.unasked() {
		for _, c := range e.Commands {
			for _, p := range c.Packages() {
				name, version := p.Split()
				fetched := e.trigger == setup.ServerTrigger || p.Unasked || version == "latest"
				if !fetched || !p.Floats() || version == "" && s.usesOwnCopy(c, p) {
					continue
				}
				if strings.Contains(p.Text, "://") {
					name = shell.Host(p.Text) // the rest may hold a password
				}
				pass.Emit(e.diagnostic(unpinnedPackage, p.Span, "runs whichever version of "+scan.Quote(name)+" is newest", "pin an exact version"))
			}
		}
	}
}

// usesOwnCopy reports whether the command prefers an installed package, and the project depends on this one.
func (s *subject) usesOwnCopy(c *shell.Command, p shell.Package) bool {
	if c.Name != "npx" && c.Name != "npm" && c.Name != "bunx" && c.Name != "bun" {
		return false
	}
	for _, dir := range [...]string{s.kind.Root, "."} {
		root := manifestAt(s.tree, path.Join(dir, "package.json")).root
		for _, section := range [...]string{"dependencies", "devDependencies"} {
			for _, dependency := range root.Get(section).Entries() {
				// A scoped package often names its program after the scope, as @playwright/test does.
				if dependency.Name() == p.Text || strings.HasPrefix(dependency.Name(), "@"+p.Text+"/") {
					return true
				}
			}
		}
	}
	return false
}
