// Package vet adds pawl's exceptions to the Go analyzers, for drivers other than pawl scan. It may
// import analyzers and internal.
package vet

import (
	"fmt"
	"go/ast"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/pawl/pawl/analyzers"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/policy/allow"
)

// Rules lists the rules that have a Go analyzer, in the order of [analyzers.Suite].
func Rules() []finding.RuleID {
	return []finding.RuleID{coderule.UnconfinedPathJoin, coderule.UntrustedPathJoin, coderule.ShellSpawn, coderule.ArgumentInjection}
}

// Policy is a project's choices. The zero value runs every rule and ignores nothing.
type Policy struct {
	// Only, if not empty, names the rules to run.
	Only      []finding.Selector
	Functions analyzers.Functions
	Ignores   []Ignore
}

func (p Policy) runs(rule finding.RuleID) bool {
	return len(p.Only) == 0 || slices.ContainsFunc(p.Only, func(s finding.Selector) bool { return s.Selects(rule) })
}

// Analyzers returns the rules' analyzers with exceptions applied, and one that checks the
// form of allow comments. Each message ends with its rule's id, which a comment must name.
func Analyzers(policy Policy) []*analysis.Analyzer {
	var list []*analysis.Analyzer
	for i, analyzer := range policy.Functions.Suite() {
		if rule := Rules()[i]; policy.runs(rule) {
			analyzer.Run, analyzer.ResultType = policy.excusing(rule, analyzer.Run), reflect.TypeFor[usedIgnores]()
			list = append(list, analyzer)
		}
	}
	if len(policy.Ignores) > 0 {
		list = append(list, policy.staleAnalyzer(slices.Clone(list)))
	}
	return append(list, commentAnalyzer())
}

func (p Policy) excusing(rule finding.RuleID, run func(*analysis.Pass) (any, error)) func(*analysis.Pass) (any, error) {
	return func(pass *analysis.Pass) (any, error) {
		// The analyzers report in the file that they are walking, so each diagnostic has one.
		byFile := map[*ast.File][]analysis.Diagnostic{}
		quiet := *pass
		quiet.Report = func(d analysis.Diagnostic) {
			for _, file := range pass.Files {
				if file.FileStart <= d.Pos && d.Pos <= file.FileEnd {
					byFile[file] = append(byFile[file], d)
				}
			}
		}
		if _, err := run(&quiet); err != nil {
			return nil, err
		}
		used := usedIgnores{}
		for _, file := range pass.Files {
			left, err := applyComments(pass, file, rule, byFile[file])
			if err != nil {
				return nil, err
			}
			if len(left) == 0 {
				continue
			}
			if ignore := p.ignoreFor(pass, file, rule); ignore >= 0 {
				used[ignore] = true
				continue
			}
			for _, d := range left {
				report(pass, d)
			}
		}
		return used, nil
	}
}

// applyComments returns the diagnostics that no comment excuses, and reports the comments left over.
func applyComments(pass *analysis.Pass, file *ast.File, rule finding.RuleID, diagnostics []analysis.Diagnostic) ([]analysis.Diagnostic, error) {
	requests, places, err := requestsIn(pass.Fset, file)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(diagnostics, func(a, b analysis.Diagnostic) int { return int(a.Pos - b.Pos) })
	findings := make([]finding.Finding, len(diagnostics))
	for i, d := range diagnostics {
		findings[i] = finding.Finding{Rule: &finding.Rule{ID: rule}, Location: locate(pass.Fset, d.Pos, d.End)}
	}
	excused := make([]bool, len(diagnostics))
	for i, paired := range allow.Pair(requests, findings) {
		if paired != allow.Unpaired {
			excused[paired] = true
		} else if requests[i].Rule == rule && requests[i].Reason != "" {
			report(pass, analysis.Diagnostic{
				Pos: places[i], Category: unusedAllow,
				Message: "this allow comment excuses nothing; delete it, or move it to the finding's line or the line above",
			})
		}
	}
	var left []analysis.Diagnostic
	for i, d := range diagnostics {
		if !excused[i] {
			left = append(left, d)
		}
	}
	return left, nil
}

// report leaves out related places, which golangci-lint would count as further findings.
func report(pass *analysis.Pass, d analysis.Diagnostic) {
	d.Message, d.Related = fmt.Sprintf("%s [%s]", d.Message, d.Category), nil
	pass.Report(d)
}
