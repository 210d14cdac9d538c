package agent

import (
	"cmp"
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/behavior"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/syntax"
)

//go:embed doc/dangerous-auto-run.md
var dangerousAutoRunDoc string

var dangerousAutoRun = &finding.Rule{
	ID:       "agent/dangerous-auto-run",
	Severity: finding.Error,
	Message:  "a command that runs without approval does something dangerous; remove it",
	Doc:      dangerousAutoRunDoc,
	CWE:      829,
}

// unasked returns the executions that need no approval.
func (s *subject) unasked() []*execution {
	return slices.DeleteFunc(slices.Clone(s.runs), func(e *execution) bool { return e.trigger == bundledTrigger })
}

// checkAutoRun leaves alone a guard that only names dangerous commands: it judges what would run.
func checkAutoRun(pass *scan.Pass, s *subject) {
	for _, e := range s.runs {
		for _, harm := range e.Harms {
			pass.Emit(e.report(harm, s.file))
		}
	}
}

func (e *execution) report(harm behavior.Harm, subject *scan.File) scan.Diagnostic {
	action, fix := harm.Kind.String(), "remove it"
	switch harm.Kind {
	case behavior.Download:
		fix = "commit the script, or check its checksum first"
	case behavior.Obfuscation:
		fix = "write the command out"
	default:
	}
	d := e.diagnostic(dangerousAutoRun, harm.Span, action, fix)
	if d.File = cmp.Or(harm.File, d.File); !e.IsShell && e.file != nil {
		d.KeyV1 = statementKey(cmp.Or(d.File, subject), d.Span)
	}
	if e.trigger == bundledTrigger && harm.HasHonestUses() || harm.Kind == behavior.ProjectWipe && e.file != nil {
		d.Severity = finding.Warning // Honest scripts do the same, and the user is asked before a skill's is run.
	}
	d.Flow = slices.Clip(e.route)
	if source := harm.Source; source.End <= harm.Start || source.File != harm.File {
		d.Flow = append(d.Flow, scan.Step{Span: e.locate(source.Span), File: cmp.Or(source.File, e.file), Message: "the data comes from here"})
	}
	if len(d.Flow) > 0 {
		d.Flow = append(d.Flow, scan.Step{Span: d.Span, File: d.File, Message: action})
	}
	return d
}

// statementKey returns the text by which version 1 knew a call in Python or JavaScript:
// the quoted command if the call hands one to a shell, and else the whole statement.
func statementKey(file *scan.File, call scan.Span) string {
	text := file.Text[call.Start:call.End]
	callee, _, _ := strings.Cut(text, "(")
	if strings.HasPrefix(text, "$`") || spawningCall().MatchString(callee) {
		for _, region := range syntax.Regions(&scan.File{Path: file.Path, Text: text}) {
			if literal := text[region.Start:region.End]; region.Kind == syntax.String && strings.Contains(literal, " ") {
				return literal
			}
		}
	}
	return file.Text[file.Line(call.Start).Start:file.Line(call.End).End]
}

var spawningCall = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`system|popen|getoutput|exec|spawn|subprocess`) })

// diagnostic reports what the code does, with the way to it from the configuration.
func (e *execution) diagnostic(rule *finding.Rule, span shell.Span, action, fix string) scan.Diagnostic {
	d := scan.Diagnostic{Rule: rule, Span: e.locate(span), File: e.file}
	d.Message = "this " + e.trigger + " " + action + "; " + fix
	if len(e.route) > 0 {
		d.Message = "this script, which an agent runs unasked, " + action + "; " + fix
		if e.trigger == bundledTrigger {
			d.Message = "this script, which a skill or plugin ships, " + action + "; " + fix
		}
		d.Flow = append(slices.Clip(e.route), scan.Step{Span: d.Span, File: e.file, Message: action})
	}
	return d
}
