package agent

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/scanners/internal/agent/setup"
	"github.com/pawl/pawl/scanners/internal/scan"
)

//go:embed doc/new-capability.md
var newCapabilityDoc string

var newCapability = &finding.Rule{
	ID:       "agent/new-capability",
	Severity: finding.Warning,
	Message:  "this change gives agents something new; check that it is meant to",
	Doc:      newCapabilityDoc,
	Needs:    finding.BaseTree,
}

// capability is one thing that a file gives an agent.
type capability struct {
	scan.Span
	// file is nil for the subject's own.
	file *scan.File
	// key is the same wherever, and in whatever layout, the capability is written.
	key string
	// what completes "this change ...".
	what string
	// scoped capabilities last only while a skill or command is in use.
	scoped bool
}

// capabilitySet holds the keys of capabilities, each with whether it outlasts a skill or command.
type capabilitySet map[string]bool

func (h capabilitySet) add(s *subject) {
	for _, c := range s.capabilities() {
		h[c.key] = h[c.key] || !c.scoped
	}
}

// covers is false when something that only a skill had becomes standing.
func (h capabilitySet) covers(c capability) bool {
	standing, held := h[c.key]
	return standing || held && c.scoped
}

// checkCapabilities compares with the whole base tree, so what only moved is not new.
func checkCapabilities(pass *scan.Pass, s *subject) error {
	report := func(c capability) {
		message := "this change " + c.what + "; check that it is meant to"
		// A command line can hold a secret, which must not reach a fingerprint.
		pass.Emit(scan.Diagnostic{Rule: newCapability, Span: c.Span, File: c.file, Key: c.what, Message: message})
	}
	held := capabilitySet{}
	if before, ok := examineAt(pass.Base, s.file.Path, pass.Settings); ok {
		held.add(before)
		kept := slices.Sorted(slices.Values(s.Denials))
		for _, denial := range before.Denials {
			if _, ok := slices.BinarySearch(kept, denial); !ok && !capabilitiesOf(pass.Tree, pass.Settings).denials[denial] {
				report(capability{Span: s.firstLine(), key: "denial " + denial, what: "lifts the restriction on " + scan.Quote(denial)})
			}
		}
	}
	for _, c := range s.capabilities() {
		if held.covers(c) {
			continue
		}
		base := capabilitiesOf(pass.Base, pass.Settings)
		if base.err != nil {
			return base.err
		}
		if !base.covers(c) {
			held[c.key] = true
			report(c)
		}
	}
	return nil
}

// examineAt reads a file for comparison. What it cannot read counts as not there, so that more is reported.
func examineAt(tree *scan.Tree, name string, settings *scan.Settings) (*subject, bool) {
	kind := classify(name, settings)
	if kind.Role == 0 {
		return nil, false
	}
	target, _ := regularFile(tree, name)
	file, err := tree.Open(target)
	if err != nil {
		return nil, false
	}
	file.Path = name
	s, _ := examine(tree, file, kind)
	return s, true
}

// treeCapabilities is what a whole tree gives and denies.
type treeCapabilities struct {
	capabilitySet
	denials map[string]bool
	err     error
}

func capabilitiesOf(tree *scan.Tree, settings *scan.Settings) treeCapabilities {
	type key struct{}
	return scan.Shared(tree, key{}, func() treeCapabilities {
		paths, err := tree.Paths()
		all := treeCapabilities{capabilitySet{}, map[string]bool{}, err}
		for _, name := range paths {
			if s, ok := examineAt(tree, name, settings); ok {
				all.add(s)
				for _, denial := range s.Denials {
					all.denials[denial] = all.denials[denial] || !s.kind.Role.Prose()
				}
			}
		}
		return all
	})
}

// firstLine stands for the file as a whole.
func (s *subject) firstLine() scan.Span {
	return s.file.Line(len(s.file.Text) - len(strings.TrimLeft(s.file.Text, " \t\n")))
}

func (s *subject) capabilities() (all []capability) {
	scoped := s.kind.Role.Prose()
	add := func(span scan.Span, key, what string) {
		all = append(all, capability{Span: span, key: key, what: what, scoped: scoped})
	}
	if s.kind.Role == surface.Program {
		add(s.firstLine(), "program "+s.file.Name(), "adds a program that agents run without approval")
	}
	for _, c := range s.Commands {
		if c.Trigger != setup.ServerTrigger {
			add(c.Span, "command "+c.Line(), "adds a command that runs without approval ("+c.Trigger+")")
		}
	}
	for _, server := range s.Servers {
		what := "gives agents the MCP server " + scan.Quote(server.Name.Value) + ", or changes what it runs"
		for _, c := range server.Commands {
			add(server.Name.Span, "server "+c.Line(), what)
		}
		for _, url := range server.URLs {
			add(server.Name.Span, "server "+strings.TrimSuffix(url.Value, "/"), what)
		}
	}
	for _, grant := range s.Grants {
		add(grant.Span, "grant "+grant.Name, "grants agents "+scan.Quote(grant.Name))
	}
	return append(all, s.hosts()...)
}
