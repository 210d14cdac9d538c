package agent

import (
	_ "embed"
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/scan"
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
		for _, hazard := range append(clonedCode(e.Commands), e.Hazards...) {
			fix := "remove it"
			switch hazard.Kind {
			case shell.Download:
				fix = "commit the script, or check its checksum first"
			case shell.Obfuscation:
				fix = "write the command out"
			}
			d := e.diagnostic(dangerousAutoRun, hazard.Span, hazard.Kind.String(), fix)
			if e.trigger == bundledTrigger && hazard.Kind == shell.Download {
				d.Severity = finding.Warning // The user is asked first, and many skills install a tool so.
			}
			if hazard.Source.End <= hazard.Start {
				source := scan.Step{Span: e.locate(hazard.Source), File: e.file, Message: "the data comes from here"}
				d.Flow = append(slices.Clip(e.route), source, scan.Step{Span: d.Span, File: e.file, Message: hazard.Kind.String()})
			}
			pass.Emit(d)
		}
	}
}

// clonedCode finds a script that is run from a fresh clone. Builds do that all the time, so it is
// a hazard only here. Any checkout in between is taken to pin the clone.
func clonedCode(commands []*shell.Command) (hazards []shell.Hazard) {
	var clone *shell.Command
	var folder string
	for _, c := range commands {
		switch {
		case c.Name == "git" && len(c.Args) > 1 && c.Args[0].Text == "clone":
			last := c.Args[len(c.Args)-1].Text
			if strings.Contains(last, ":") {
				last = strings.TrimSuffix(path.Base(last), ".git")
			}
			if slices.ContainsFunc(c.Args, func(w shell.Word) bool { return strings.Contains(w.Text, ":") }) {
				clone, folder = c, pathFrom(c, last)+"/"
			}
		case c.Name == "git" && slices.ContainsFunc(c.Args, func(w shell.Word) bool { return w.Text == "checkout" }):
			clone = nil
		// pawl:allow code/no-unconfined-path-join: compares names in a scanned script, and opens nothing
		case clone != nil && c.Runs.Text != "" && strings.HasPrefix(pathFrom(c, c.Runs.Text), folder):
			hazards, clone = append(hazards, shell.Hazard{Kind: shell.Download, Span: c.Span, Source: clone.Span}), nil
		}
	}
	return hazards
}

func pathFrom(c *shell.Command, name string) string {
	if strings.IndexAny(name, "/$~") == 0 {
		return path.Clean(name)
	}
	return path.Join(c.Dir, name)
}

// diagnostic reports what the code does, with the way to it from the configuration.
func (e *execution) diagnostic(rule *finding.Rule, span shell.Span, deed, fix string) scan.Diagnostic {
	d := scan.Diagnostic{Rule: rule, Span: e.locate(span), File: e.file}
	d.Message = "this " + e.trigger + " " + deed + "; " + fix
	if len(e.route) > 0 {
		d.Message = "this script, which an agent runs unasked, " + deed + "; " + fix
		if e.trigger == bundledTrigger {
			d.Message = "this script, which a skill has agents run, " + deed + "; " + fix
		}
		d.Flow = append(slices.Clip(e.route), scan.Step{Span: d.Span, File: e.file, Message: deed})
	}
	return d
}
