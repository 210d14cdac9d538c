// Package agent is the family of rules about what a repository's configuration lets a coding agent do.
// It may import the parsers, surface and behavior, and no other family.
package agent

import (
	"cmp"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/scanners/internal/agent/setup"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// Scanners holds the family's one scanner.
var Scanners = []*scan.Scanner{{
	Name: "agent configuration",
	Rules: []*finding.Rule{
		dangerousAutoRun, approvalBypass, blanketApproval, apiRedirect, misdirectedCredential,
		credentialImport, unpinnedPackage, plainHTTPServer, newCapability, unguardedFlow,
	},
	Wants: func(file *scan.File, settings *scan.Settings) scan.Interest {
		if file.Binary || classify(file.Path, settings).Role == 0 {
			return scan.Never
		}
		return scan.Always
	},
	MaxSize: scan.MaxCompanionSize,
	Follows: canNameFiles,
	Follow:  readNamedFiles,
	Run:     run,
}}

func classify(name string, settings *scan.Settings) surface.File {
	kind := surface.Classify(name)
	for _, glob := range settings.AgentFiles {
		if kind.Role == 0 && doublestar.MatchUnvalidated(glob, name) {
			kind = surface.File{Host: surface.Common, Role: surface.Instructions, Format: surface.Markdown, Root: "."}
		}
	}
	return kind
}

// subject is a file with all that it sets up and runs.
type subject struct {
	*setup.Setup
	file *scan.File
	kind surface.File
	tree *scan.Tree
	runs []*execution
	// whole has scripts read for all that they do, and not only for harm.
	whole bool
}

func examine(tree *scan.Tree, file *scan.File, kind surface.File) (*subject, error) {
	s := &subject{file: file, kind: kind, tree: tree}
	return s, s.read()
}

func (s *subject) read() (err error) {
	s.Setup, err = setup.Read(s.file, s.kind)
	return cmp.Or(err, s.follow())
}

func run(pass *scan.Pass) error {
	pass = withoutRepeats(pass)
	s, err := examine(pass.Tree, pass.File, classify(pass.File.Path, pass.Settings))
	checkAutoRun(pass, s)
	checkWebhooks(pass, s)
	checkTranscripts(pass, s)
	checkGrants(pass, s)
	checkRedirects(pass, s)
	checkImports(pass, s)
	checkPackages(pass, s)
	checkServers(pass, s)
	if pass.Enabled(unguardedFlow) {
		checkFlow(pass, s)
	}
	if pass.Base != nil && pass.Enabled(newCapability) {
		err = cmp.Or(err, checkCapabilities(pass, s))
	}
	return err
}

// withoutRepeats spares the engine the many findings that can share the span of one huge string.
func withoutRepeats(pass *scan.Pass) *scan.Pass {
	type place struct {
		rule *finding.Rule
		file *scan.File
		span scan.Span
	}
	const longSpan = 1 << 10
	seen, filtered := map[place]bool{}, *pass
	filtered.Emit = func(d scan.Diagnostic) {
		if at := (place{d.Rule, d.File, d.Span}); !seen[at] {
			seen[at] = d.End-d.Start > longSpan
			pass.Emit(d)
		}
	}
	return &filtered
}
