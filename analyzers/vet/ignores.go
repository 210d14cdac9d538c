package vet

import (
	"fmt"
	"go/ast"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/pawl/pawl/internal/finding"
)

// Ignore excuses a rule or a family in one file.
type Ignore struct {
	// Is reports whether a file's name, as the driver gives it, is that of the ignored file.
	Is   func(filename string) bool
	Rule finding.Selector
}

// usedIgnores is the result of a rule's analyzer: the indexes of the ignores that excused something.
type usedIgnores map[int]bool

// ignoreFor returns the index of the ignore that covers the rule in the file, or -1.
func (p Policy) ignoreFor(pass *analysis.Pass, file *ast.File, rule finding.RuleID) int {
	return slices.IndexFunc(p.Ignores, func(ignore Ignore) bool {
		return ignore.Rule.Selects(rule) && ignore.Is(sourceName(pass.Fset, file))
	})
}

// staleAnalyzer judges an ignore only when every rule that it names has run.
func (p Policy) staleAnalyzer(rules []*analysis.Analyzer) *analysis.Analyzer {
	run := func(pass *analysis.Pass) (any, error) {
		for i, ignore := range p.Ignores {
			used := slices.ContainsFunc(rules, func(rule *analysis.Analyzer) bool { return pass.ResultOf[rule].(usedIgnores)[i] })
			skipped := slices.ContainsFunc(Rules(), func(rule finding.RuleID) bool { return ignore.Rule.Selects(rule) && !p.runs(rule) })
			for _, file := range pass.Files {
				if !used && !skipped && ignore.Is(sourceName(pass.Fset, file)) {
					report(pass, analysis.Diagnostic{
						Pos: file.Package, Category: stale,
						Message: fmt.Sprintf("the ignore of %s in this file excuses nothing; delete it", ignore.Rule),
					})
				}
			}
		}
		return nil, nil
	}
	return &analysis.Analyzer{
		Name: "staleignores", Doc: "report ignores that excuse nothing", Requires: rules, RunDespiteErrors: true, Run: run,
	}
}
