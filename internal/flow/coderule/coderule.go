// Package coderule holds what the Go analyzers and the scanners of every language
// must agree on: rule ids, shells, containment functions and a project's own declarations.
// It may import only the finding and model packages.
package coderule

import (
	"slices"

	"github.com/pawl/pawl/internal/finding"
)

// The ids of the code rules.
const (
	UnconfinedPathJoin finding.RuleID = "code/no-unconfined-path-join"
	UntrustedPathJoin  finding.RuleID = "code/untrusted-path-join"
	ShellSpawn         finding.RuleID = "code/no-shell-spawn"
	ArgumentInjection  finding.RuleID = "code/argument-injection"
	DownloadToShell    finding.RuleID = "code/download-to-shell"
)

// Predicates returns the default names of containment functions, followed by a project's own.
func Predicates(extra []string) []string {
	names := []string{
		"assertWithinRoot", "tryWithinRoot", "assertWithinRootLexical", "tryWithinRootLexical",
		"requireSafePath", "isPathConfined", "isContainedIn", "assertDestWithinConfigHome",
	}
	for _, name := range extra {
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
