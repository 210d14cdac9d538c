// Package flowscan makes a scanner of a language's front end: it picks the files to start from, runs the
// flow engine on them together, and reports its findings. It may import internal/flow and the code rules.
package flowscan

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/codefix"
	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/taint"
	"github.com/pawl/pawl/scanners/internal/code/rules"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// Advice is how the language's users fix each kind of finding.
type Advice = taint.Advice

// maxSize is the largest file that is parsed, in bytes.
const maxSize = 32 << 20

type scanner struct {
	language *flow.Language
	engine   *taint.Engine
	advice   Advice
	outlines outlines
}

// New returns the scanner of a language. It also takes the scripts whose "#!" line names one of the interpreters.
func New(language *flow.Language, advice Advice, interpreters ...string) *scan.Scanner {
	s := &scanner{language: language, engine: taint.New(language), advice: advice}
	return &scan.Scanner{
		Name:  language.Name,
		Rules: rules.Flow,
		Wants: func(file *scan.File, _ *scan.Settings) scan.Interest {
			if language.Owns(file.Path) || file.Ext() == "" && slices.Contains(interpreters, strings.TrimRight(file.Interpreter(), "0123456789.")) {
				return scan.OnHit
			}
			return scan.Never
		},
		Literals: s.literals,
		MaxSize:  maxSize,
		Run: func(pass *scan.Pass) error {
			s.projectOf(pass.Tree, pass.Settings, pass.Exhaustive).note(pass.File, pass.Hits)
			return nil
		},
		Finish:   s.finish,
		Affected: s.affected,
		Places:   s.places,
	}
}

// literals lists the language's triggers, then the names that the project's settings make notable.
func (s *scanner) literals(settings *scan.Settings) []string {
	all := slices.Clone(s.language.Triggers)
	for _, name := range rules.Predicates(settings) {
		all = append(all, coderule.FunctionName(name))
	}
	for _, entry := range coderule.Declared(settings.Sources, settings.Sinks, nil) {
		all = append(all, coderule.FunctionName(entry.Names))
	}
	return slices.DeleteFunc(all, func(literal string) bool { return len(literal) < 2 })
}

func (s *scanner) finish(pass *scan.Pass, paths []string) {
	p := s.projectOf(pass.Tree, pass.Settings, pass.Exhaustive)
	scanned := p.markScanned(paths)
	starts := map[string][]ir.Span{}
	for _, path := range scanned {
		if focus := p.triggersOf(path).focus; len(focus) > 0 {
			starts[path] = focus
		}
	}
	result := p.analyze(starts)
	files := map[string]*scan.File{}
	open := func(path string) *scan.File {
		if _, ok := files[path]; !ok {
			files[path] = p.open(path)
		}
		return files[path]
	}
	isScanned := func(path string) bool {
		_, found := slices.BinarySearch(scanned, path)
		return found && open(path) != nil
	}
	var fixer codefix.Fixer
	for _, f := range result.Findings {
		// In a file that was not scanned, only what is seen to come from a source is known.
		i := slices.IndexFunc(rules.Flow, func(rule *finding.Rule) bool { return rule.ID == f.Rule() })
		if i >= 0 && (isScanned(f.Path) || f.Source != "" && open(f.Path) != nil) {
			d := s.diagnostic(rules.Flow[i], &f, open)
			d.Fix = asScanFix(fixer.Fix(s.language.Name, d.File.Text, &f))
			pass.Emit(d)
		}
	}
	for _, path := range result.Dropped {
		pass.Gap(finding.Gap{Kind: finding.PartlyChecked, Subject: "input in long chains of calls", Path: path})
	}
	for _, problem := range result.Problems {
		if isScanned(problem.Path) {
			file := open(problem.Path)
			pass.Fail(file, scan.Unparsable(min(problem.Offset, len(file.Text)), problem.Cause))
		}
	}
}

func (s *scanner) diagnostic(rule *finding.Rule, f *taint.Finding, open func(string) *scan.File) scan.Diagnostic {
	file := open(f.Path)
	d := scan.Diagnostic{Rule: rule, File: file, Span: spanIn(file, f.Place), Message: f.Message(s.advice)}
	d.Key, d.FormerKey = strings.Join([]string{f.Name, f.Program, string(f.Detail)}, "|"), f.FormerKey
	d.Ends = &finding.Ends{Sources: endsOf(f.Sources), Sinks: endsOf(f.Sinks)}
	if !f.Fails {
		d.Severity = finding.Warning
	}
	// Version 1 knew a finding by its text, and a shell in JavaScript or Python by its callee and first argument.
	d.KeyV1 = file.Text[d.Start:d.End]
	if sink := open(f.Sink.Path); f.Kind == taint.ShellText && sink != nil {
		text := func(place taint.Place) string { return sink.Text[spanIn(sink, place).Start:spanIn(sink, place).End] }
		if d.KeyV1 = text(f.Sink); !s.language.DetachedMethods {
			d.KeyV1 = text(taint.Place{Span: f.Callee}) + text(taint.Place{Span: f.FirstArgument})
		}
	}
	for _, step := range f.Steps {
		if in := open(step.Path); in != nil {
			d.Flow = append(d.Flow, scan.Step{File: in, Span: spanIn(in, step.Place), Message: f.StepMessage(step)})
		}
	}
	return d
}

// spanIn keeps a place within a file, which may have been edited since it was analysed.
func spanIn(file *scan.File, place taint.Place) scan.Span {
	end := min(int(place.End), len(file.Text))
	return scan.Span{Start: min(int(place.Start), end), End: end}
}
