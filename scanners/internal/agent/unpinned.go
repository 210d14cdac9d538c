package agent

import (
	_ "embed"
	"path"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/agent/setup"
	"github.com/pawl/pawl/scanners/internal/behavior/address"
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
			for _, p := range append(c.Packages(), installedByAddress(c)...) {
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

// installedByAddress returns what a package manager is told to install from a URL, which runs its set-up code.
// One for which nobody answers is left to agent/dangerous-auto-run.
func installedByAddress(c *shell.Command) (packages []shell.Package) {
	tool, args := shell.ToolNamed(c.Name), c.Args
	if strings.HasPrefix(c.Name, "python") && len(args) > 2 && args[0].Text == "-m" {
		tool, args = shell.ToolNamed(args[1].Text), args[2:]
	}
	if tool.Role != shell.PackageManager || !shell.HasWord(args, "install add i") {
		return nil
	}
	a := tool.Parse(args)
	if editable, ok := a.Get("-e --editable"); ok {
		a.Operands = append(a.Operands, editable)
	}
	for _, word := range a.Operands {
		before, _, isURL := strings.Cut(word.Text, "://")
		word.Text = word.Text[strings.LastIndexAny(before, "@ ")+1:] // As in "name @ URL".
		word.Text, _, _ = strings.Cut(word.Text, "#egg=")
		isHarm := len(args) == len(c.Args) && address.IsProgram(word.Text) && address.Untraceable(word.Text)
		if isURL && address.Of(word.Text).Outside() && !isHarm {
			packages = append(packages, shell.Package{Word: word, Ecosystem: tool.Ecosystem, Unasked: true})
		}
	}
	return packages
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
