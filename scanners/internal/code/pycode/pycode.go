// Package pycode checks Python against the code rules.
package pycode

import (
	"strings"

	"github.com/pawl/pawl/internal/parse/pytoken"
	"github.com/pawl/pawl/scanners/internal/code/dynamic"
	"github.com/pawl/pawl/scanners/internal/code/program"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/syntax"
)

// Scanner checks Python files, and scripts that name Python on their first line.
var Scanner = &scan.Scanner{
	Name:     "Python",
	Rules:    dynamic.Rules(),
	Wants:    wants,
	Literals: func(settings *scan.Settings) []string { return gate.Literals(settings) },
	MaxSize:  dynamic.MaxSize,
	Run:      run,
}

func wants(file *scan.File, _ *scan.Settings) scan.Interest {
	if file.Binary || syntax.Of(file) != syntax.Python {
		return scan.Never
	}
	return scan.OnHit
}

var gate = dynamic.Gate{
	{Literal: "startswith", Need: dynamic.PrefixTest, Near: dynamic.MayTestPrefix},
	{Literal: "startswith", Need: dynamic.PrefixTest, Near: dynamic.TestsSlash, Also: slicesByLength},
	{Literal: ".find", Need: dynamic.PrefixTest, Near: dynamic.MayCompareWithZero},
	{Literal: "relpath", Need: dynamic.PrefixTest},
	{Literal: "commonprefix", Need: dynamic.Containment},
	{Literal: "is_relative_to", Need: dynamic.Containment},

	{Literal: "subprocess", Need: dynamic.Shell},
	{Literal: "system", Need: dynamic.Shell},
	{Literal: "popen", Need: dynamic.Shell},
	{Literal: "execv", Need: dynamic.Shell},
	{Literal: "execl", Need: dynamic.Shell},

	{Literal: "request", Need: dynamic.Join},
	{Literal: "route(", Need: dynamic.Join, Near: followsDecorator},
	{Literal: ".get(", Need: dynamic.Join, Near: followsDecorator},
	{Literal: ".post(", Need: dynamic.Join, Near: followsDecorator},
	{Literal: ".put(", Need: dynamic.Join, Near: followsDecorator},
	{Literal: ".patch(", Need: dynamic.Join, Near: followsDecorator},
	{Literal: ".delete(", Need: dynamic.Join, Near: followsDecorator},
	{Literal: "namelist", Need: dynamic.Join},
	{Literal: "infolist", Need: dynamic.Join},
	{Literal: "tarfile", Need: dynamic.Join},
	{Literal: "getmembers", Need: dynamic.Join},
	{Literal: "getnames", Need: dynamic.Join},
}

func slicesByLength(text string) bool { return strings.Contains(text, "[len(") }

func followsDecorator(before, _ string) bool {
	const reach = 100
	return strings.Contains(before[max(len(before)-reach, 0):], "@")
}

func run(pass *scan.Pass) error {
	needs := gate.Needs(pass)
	if needs == 0 {
		return nil
	}
	c := checker{Checker: dynamic.NewChecker(&language, pass), needs: needs}
	return program.Analyze(grammar{}, pytoken.All(pass.File.Text), scan.Span{End: len(pass.File.Text)}, func(f *program.File) {
		bind(f, pass.File.Text)
		dynamic.CheckCalls(f, needs, c.checkFor)
	})
}

type checker struct {
	*dynamic.Checker
	needs dynamic.Need
}

// checkFor returns the check for calls of a function with that name, or nil.
func (c checker) checkFor(name string) func(program.Call) {
	switch {
	case c.needs&dynamic.PrefixTest != 0 && (name == "startswith" || name == "find"):
		return c.checkPrefixTest
	case c.needs&dynamic.PrefixTest != 0 && name == "split":
		return c.CheckFirstPart
	case c.needs&dynamic.Containment != 0 && name == "commonprefix":
		return c.checkCommonPrefix
	case c.needs&dynamic.Containment != 0 && (name == "is_relative_to" || c.IsPredicate(name)):
		return func(call program.Call) { c.CheckDiscarded(call, name) }
	case c.needs&dynamic.Shell != 0 && starterOf(name) != none:
		return c.checkProcess
	case c.needs&dynamic.Join != 0 && (accessRole(name)|methodRole(name))&(dynamic.Opens|dynamic.Moves) != 0:
		return c.CheckAccess
	default:
		return nil
	}
}

func (c checker) checkPrefixTest(call program.Call) {
	test, isTest := call.Expr, true
	if call.Method == "find" {
		test, isTest = dynamic.ComparedWithZero(call)
	}
	if isTest && call.Method != "" && len(call.Args) == 1 && c.IsContainmentTest(call.Receiver, call.Arg(0)) {
		c.ReportComparison(test)
	}
}

// checkCommonPrefix reports a common prefix of two paths that is compared with a root.
func (c checker) checkCommonPrefix(call program.Call) {
	paths, _ := call.Arg(0).Elements()
	if len(paths) != 2 || !call.Callee.Is("os.path.commonprefix") {
		return
	}
	f, function := call.File, call.Function()
	isPrefix := func(e program.Expr) bool { return e.Any(func(value program.Expr) bool { return value == call.Expr }) }
	for i := max(call.Start-1, 1); i < function.End && f.Spend(); i++ {
		if !dynamic.IsEquality(f.Text(i)) {
			continue
		}
		right := f.Until(i + 1)
		if end := right.Find(":", "and", "or", "if", "else"); end > 0 {
			right = right.To(end)
		}
		if left := f.Operand(i - 1); isPrefix(left) && !isText(right) || isPrefix(right) && !isText(left) {
			c.ReportComparison(call.Expr)
			return
		}
	}
}

// isText accepts a literal that is no path.
func isText(e program.Expr) bool {
	text, ok := e.Literal()
	return ok && (text == "/" || !strings.Contains(text, "/"))
}
