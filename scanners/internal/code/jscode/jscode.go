// Package jscode checks JavaScript and TypeScript against the code rules.
package jscode

import (
	"strings"

	"github.com/pawl/pawl/internal/parse/jstoken"
	"github.com/pawl/pawl/internal/parse/token"
	"github.com/pawl/pawl/scanners/internal/code/dynamic"
	"github.com/pawl/pawl/scanners/internal/code/program"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/syntax"
)

// Scanner checks scripts, and the script blocks of Vue, Svelte and Astro components.
var Scanner = &scan.Scanner{
	Name:     "JavaScript",
	Rules:    dynamic.Rules(),
	Wants:    wants,
	Literals: func(settings *scan.Settings) []string { return gate.Literals(settings) },
	MaxSize:  dynamic.MaxSize,
	Run:      run,
}

func wants(file *scan.File, _ *scan.Settings) scan.Interest {
	switch syntax.Of(file) {
	case syntax.JavaScript, syntax.TypeScript, syntax.TSX, syntax.Component:
		if !file.Binary {
			return scan.OnHit
		}
	}
	return scan.Never
}

func run(pass *scan.Pass) error {
	needs := gate.Needs(pass)
	if needs == 0 {
		return nil
	}
	c := checker{Checker: dynamic.NewChecker(&language, pass), needs: needs}
	for _, script := range syntax.Scripts(pass.File) {
		dialect := jstoken.JSX
		if script.Language == syntax.TypeScript {
			dialect = jstoken.TypeScript
		}
		tokens := jstoken.All(pass.File.Text[script.Start:script.End], dialect)
		if err := program.Analyze(grammar{}, tokens, script.Span, c.check); err != nil {
			return err
		}
	}
	return nil
}

type checker struct {
	*dynamic.Checker
	needs dynamic.Need
	// renamed holds the keys under which objects may keep a function that starts a process.
	renamed map[string]bool
}

func (c checker) check(f *program.File) {
	bind(f)
	if c.needs&dynamic.Shell != 0 {
		c.renamed = renamedStarters(f)
	}
	dynamic.CheckCalls(f, c.needs, c.checkFor)
}

// checkFor returns the check for calls of a function with that name, or nil.
func (c checker) checkFor(name string) func(program.Call) {
	switch {
	case c.needs&dynamic.PrefixTest != 0 && (name == "startsWith" || name == "indexOf" || name == "lastIndexOf"):
		return c.checkPrefixTest
	case c.needs&dynamic.PrefixTest != 0 && name == "test":
		return c.checkPatternTest
	case c.needs&dynamic.PrefixTest != 0 && (name == "split" || name == "slice" || name == "substring" || name == "substr"):
		return c.CheckFirstPart
	case c.needs&dynamic.Containment != 0 && c.IsPredicate(name):
		return func(call program.Call) { c.CheckDiscarded(call, name) }
	case c.needs&dynamic.Shell != 0 && mayStartProcess(name):
		return c.checkProcess
	case c.needs&dynamic.Join != 0 && (fsRole(name) != 0 || name == "sendFile" || name == "download"):
		return c.CheckAccess
	case c.renamed[name]:
		return c.checkProcess
	default:
		return nil
	}
}

func (c checker) checkPrefixTest(call program.Call) {
	test, isTest := call.Expr, true
	if call.Method != "startsWith" {
		test, isTest = dynamic.ComparedWithZero(call)
	}
	args := 1
	if call.Method == "lastIndexOf" {
		args = 2
	}
	if isTest && call.Method != "" && len(call.Args) == args && c.IsContainmentTest(call.Receiver, call.Arg(0)) &&
		!makesSpecifier(call) {
		c.ReportComparison(test)
	}
}

// makesSpecifier recognises the test for "../" that goes with one for "./", before an import path is given its dot.
func makesSpecifier(call program.Call) bool {
	const reach = 12
	text, _ := call.Arg(0).Literal()
	for i := max(call.Start-reach, 0); text == "../" && i < call.End+reach; i++ {
		if other, _ := call.File.Range(i, i+1).Literal(); other == "./" {
			return true
		}
	}
	return false
}

const parentPattern = `/^\.\.`

// checkPatternTest reports a regular expression that looks for ".." at the start of a relative path.
func (c checker) checkPatternTest(call program.Call) {
	pattern := call.File.Token(call.Start)
	if pattern.Kind == token.Regexp && strings.HasPrefix(pattern.Text, parentPattern) && c.IsRelative(call.Arg(0)) {
		c.ReportComparison(call.Expr)
	}
}
