// Package analyzers offers pawl's code rules for Go as go/analysis passes, on the flow engine of pawl scan.
// It may import internal/flow and its own folders.
//
// The passes report every finding, whatever its level, with the rule's id as the diagnostic's category.
// Allow comments are applied by pawl scan, pawl-vet and the golangci-lint plugin.
package analyzers

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/pawl/pawl/analyzers/internal/gopackage"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/flow/codefix"
	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/flow/golang"
	"github.com/pawl/pawl/internal/flow/taint"
)

// Suite returns a new analyzer for each rule. The predicates name a project's own
// containment functions, in addition to the default ones.
func Suite(predicates ...string) []*analysis.Analyzer {
	return Functions{Predicates: predicates}.Suite()
}

// Functions describes a project's own functions to the rules, in the words of [code] in .pawl.toml.
type Functions struct {
	// Predicates are containment functions: "insideJail".
	Predicates []string
	// Sources return outside input: "queue.Receive".
	Sources []string
	// Sinks must not be given it: "path:blobs.Put:1".
	Sinks []string
	// Sanitizers make it safe: "option:checkRef".
	Sanitizers []string
}

// Check returns what is wrong with the first malformed source, sink or sanitizer.
func (f Functions) Check() error {
	if key, err := coderule.CheckDeclared(f.Sources, f.Sinks, f.Sanitizers); err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	return nil
}

// Suite returns a new analyzer for each rule, which fails if [Functions.Check] does.
func (f Functions) Suite() []*analysis.Analyzer {
	return []*analysis.Analyzer{
		newAnalyzer(coderule.UnconfinedPathJoin, "unconfinedpathjoin", f, `report home-made path containment tests and discarded containment answers

A prefix comparison of paths misses component boundaries, ".." or symbolic links.
Call safepath.Resolve or use os.Root, and carry on with the result.`),
		newAnalyzer(coderule.UntrustedPathJoin, "untrustedpathjoin", f, `report untrusted names that reach the file system unconfined

Joining a name to a root does not keep it there. Call safepath.Resolve, open
through os.Root, or test the name with filepath.IsLocal.`),
		newAnalyzer(coderule.ShellSpawn, "shellspawn", f, `report shells that are started on text built at run time

A shell parses its text again, so data becomes commands. Start the program from an
argument list, or keep the script constant and pass values as positional parameters.`),
		newAnalyzer(coderule.ArgumentInjection, "argumentinjection", f, `report untrusted values that git, ssh or tar can read as an option

Such programs have options that run commands or write files. Put "--" before
the value, or refuse one that starts with "-".`),
	}
}

func newAnalyzer(rule finding.RuleID, name string, own Functions, doc string) *analysis.Analyzer {
	analyzer := &analysis.Analyzer{
		Name: name, Doc: doc, Requires: []*analysis.Analyzer{gopackage.Analyzer}, RunDespiteErrors: true,
		Run: func(pass *analysis.Pass) (any, error) {
			if err := own.Check(); err != nil {
				return nil, err
			}
			program, _ := pass.ResultOf[gopackage.Analyzer].(*gopackage.Program)
			reported := map[taint.Place]bool{}
			var fixer codefix.Fixer
			for _, f := range program.Findings(own.Predicates, own.Sources, own.Sinks, own.Sanitizers) {
				if at, ok := placeIn(program, &f); ok && f.Rule() == rule && !reported[at] {
					reported[at] = true
					d := diagnostic(program, &f, at)
					d.SuggestedFixes = suggestedFixes(&fixer, program, &f)
					pass.Report(d)
				}
			}
			return nil, nil
		},
	}
	addFlag := func(name, usage string, list *[]string) {
		*list = slices.Clone(*list)
		analyzer.Flags.Func(name, "comma-separated "+usage, func(entries string) error {
			for entry := range strings.SplitSeq(entries, ",") {
				if entry = strings.TrimSpace(entry); entry != "" {
					*list = append(*list, entry)
				}
			}
			return own.Check()
		})
	}
	addFlag("predicates", "`names` of further containment functions", &own.Predicates)
	addFlag("sources", "`names` of functions that return outside input", &own.Sources)
	addFlag("sinks", "`entries` for functions that must not get outside input, as in path:blobs.Put:1", &own.Sinks)
	addFlag("sanitizers", "`entries` for functions that make a value safe, as in option:checkRef", &own.Sanitizers)
	return analyzer
}

// placeIn returns where a package's pass reports a finding: at its place, or else at the call by which the value leaves the package.
func placeIn(program *gopackage.Program, f *taint.Finding) (taint.Place, bool) {
	if program.Files[f.Path] != nil {
		return f.Place, true
	}
	for _, step := range slices.Backward(f.Steps) {
		if program.Files[step.Path] != nil {
			return step.Place, true
		}
	}
	return f.Place, false
}

func diagnostic(program *gopackage.Program, f *taint.Finding, at taint.Place) analysis.Diagnostic {
	file := program.Files[at.Path]
	d := analysis.Diagnostic{Pos: file.Pos(int(at.Start)), End: file.Pos(int(at.End)), Category: string(f.Rule()), Message: f.Message(golang.Advice)}
	for _, step := range f.Steps {
		if file := program.Files[step.Path]; file != nil && step.Place != at {
			d.Related = append(d.Related, analysis.RelatedInformation{Pos: file.Pos(int(step.Start)), End: file.Pos(int(step.End)), Message: f.StepMessage(step)})
		}
	}
	return d
}
