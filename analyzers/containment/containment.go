// Package containment holds the analyzers for paths that may leave their root.
package containment

import (
	"go/ast"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/flow/govalue"
)

const (
	filepathPackage = "path/filepath"
	safepathPackage = "github.com/pawl/pawl/safepath"
)

// Unconfined returns the analyzer for code/no-unconfined-path-join. The predicates name
// further containment functions, as does the analyzer's flag of that name.
func Unconfined(predicates ...string) *analysis.Analyzer {
	return newAnalyzer("unconfinedpathjoin", `report home-made path containment tests and discarded containment answers

A prefix comparison of paths misses component boundaries, ".." or symbolic links.
Call safepath.Resolve or use os.Root, and carry on with the result.`, predicates, checkUnconfined)
}

// Untrusted returns the analyzer for code/untrusted-path-join. The predicates name
// further containment functions, as does the analyzer's flag of that name.
func Untrusted(predicates ...string) *analysis.Analyzer {
	return newAnalyzer("untrustedpathjoin", `report names from requests and archives that reach the file system unconfined

Joining a name to a root does not keep it there. Call safepath.Resolve, open
through os.Root, or test the name with filepath.IsLocal.`, predicates, checkUntrusted)
}

// checker is one run of either analyzer.
type checker struct {
	*govalue.Index
	pass       *analysis.Pass
	predicates []string
}

func newAnalyzer(name, doc string, extra []string, check func(*checker, *ast.File)) *analysis.Analyzer {
	var predicates []string
	add := func(names []string) {
		for _, name := range names {
			predicates = append(predicates, coderule.PredicateName(strings.TrimSpace(name)))
		}
	}
	add(coderule.Predicates(extra))
	analyzer := &analysis.Analyzer{
		Name:             name,
		Doc:              doc,
		Requires:         []*analysis.Analyzer{govalue.Analyzer},
		RunDespiteErrors: true,
		Run: func(pass *analysis.Pass) (any, error) {
			c := &checker{Index: govalue.Of(pass), pass: pass, predicates: predicates}
			for _, file := range pass.Files {
				check(c, file)
			}
			return nil, nil
		},
	}
	analyzer.Flags.Func("predicates", "comma-separated `names` of further containment functions", func(list string) error {
		add(strings.Split(list, ","))
		return nil
	})
	return analyzer
}

// isPredicate reports whether a call asks a containment function.
func (c *checker) isPredicate(call *ast.CallExpr) bool {
	switch c.Member(call.Fun, filepathPackage, safepathPackage) {
	case "IsLocal", "Localize", "Resolve", "TryResolve", "Lexical", "TryLexical":
		return true
	}
	if _, ofResult := ast.Unparen(call.Fun).(*ast.CallExpr); ofResult {
		return false
	}
	name := govalue.Name(call.Fun)
	return name != "" && slices.Contains(c.predicates, coderule.PredicateName(name))
}

// isDiscarded reports whether any result of a call is thrown away. The stack leads to the call.
func isDiscarded(call *ast.CallExpr, stack []ast.Node) bool {
	switch parent := parentOf(stack).(type) {
	case *ast.ExprStmt, *ast.GoStmt, *ast.DeferStmt:
		return true
	case *ast.AssignStmt:
		return anyBlank(parent.Lhs, parent.Rhs, call)
	case *ast.ValueSpec:
		return anyBlank(parent.Names, parent.Values, call)
	}
	return false
}

func anyBlank[E ast.Expr](targets []E, values []ast.Expr, call *ast.CallExpr) bool {
	for i, target := range targets {
		if isBlank(target) && len(values) > 0 && ast.Unparen(values[min(i, len(values)-1)]) == call {
			return true
		}
	}
	return false
}

func isBlank(e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return ok && id.Name == "_"
}

// parentOf returns the innermost node of the stack that is more than parentheses.
func parentOf(stack []ast.Node) ast.Node {
	for _, node := range slices.Backward(stack) {
		if _, ok := node.(*ast.ParenExpr); !ok {
			return node
		}
	}
	return nil
}
