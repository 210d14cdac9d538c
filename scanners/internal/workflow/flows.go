package workflow

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
	"github.com/pawl/pawl/scanners/internal/workflow/taint"
)

//go:embed doc/script-injection.md
var scriptInjectionDoc string

var scriptInjection = &finding.Rule{
	ID:       "workflow/script-injection",
	Severity: finding.Error,
	Message:  "an outsider's text becomes part of this script; pass it in env and quote the variable",
	Doc:      scriptInjectionDoc,
	CWE:      94,
}

//go:embed doc/env-injection.md
var envInjectionDoc string

var envInjection = &finding.Rule{
	ID:       "workflow/env-injection",
	Severity: finding.Error,
	Message:  "an outsider's text can set any variable for later steps; use a step output, or a random delimiter",
	Doc:      envInjectionDoc,
	CWE:      74,
}

//go:embed doc/fork-code.md
var forkCodeDoc string

var forkCode = &finding.Rule{
	ID:       "workflow/fork-code",
	Severity: finding.Error,
	Message:  "a fork's code is run with the repository's secrets; build it under pull_request, or do not check it out",
	Doc:      forkCodeDoc,
	CWE:      829,
}

//go:embed doc/artifact-code.md
var artifactCodeDoc string

var artifactCode = &finding.Rule{
	ID:       "workflow/artifact-code",
	Severity: finding.Error,
	Message:  "files from a fork's artifact are run with the repository's secrets; unpack it under runner.temp and treat it as data",
	Doc:      artifactCodeDoc,
	CWE:      829,
}

//go:embed doc/agent-flow.md
var agentFlowDoc string

var agentFlow = &finding.Rule{
	ID:       "workflow/agent-flow",
	Severity: finding.Error,
	Message:  "an outsider's text steers an agent that can act; let only maintainers start the job, or take away the agent's tools and credentials",
	Doc:      agentFlowDoc,
	CWE:      1427,
}

// flows reports the flows that end in the file, and those that start in it and end in a callee.
func (c *check) flows(p *project) error {
	own, err := p.flowsFrom(c.file)
	into := map[*model.File]map[sink]taint.Flow{c.file: p.flowsInto(c.file)}
	for _, flow := range sortedFlows(into[c.file]) {
		c.reportFlow(flow)
	}
	for _, flow := range own {
		callee := flow.At.Text.File
		if callee == c.file {
			continue
		}
		if into[callee] == nil {
			into[callee] = p.flowsInto(callee)
		}
		if worst, ok := into[callee][sink{flow.Kind, flow.At}]; ok && !flow.WorseThan(worst) {
			flow = worst
		}
		c.reportFlow(flow)
	}
	return err
}

func sortedFlows(flows map[sink]taint.Flow) []taint.Flow {
	return slices.SortedFunc(maps.Values(flows), func(a, b taint.Flow) int {
		return cmp.Or(a.At.Text.Node.Span().Start-b.At.Text.Node.Span().Start, a.At.Start-b.At.Start, cmp.Compare(a.Kind, b.Kind),
			a.At.Within.Start-b.At.Within.Start)
	})
}

func (c *check) reportFlow(flow taint.Flow) {
	d := describe(flow)
	if d.Severity, d.Pedantic = finding.Warning, flow.Advice; flow.Exploitable {
		d.Severity = finding.Error
	}
	if flow.Kind == taint.Token {
		c.leaked[flow.At] = true
	}
	c.emit(d, flow.At, func(d *scan.Diagnostic) {
		// The findings of one script share the step's command as their place, so each needs a key and a message of its own.
		if in := flow.At.Within; in.File != nil {
			d.KeyV1 = cmp.Or(d.Key, flow.At.Text.File.Source.Text[d.Start:d.End])
			d.Key = in.File.Path + " " + outline(in.File.Text[in.Start:in.End])
			d.Message = fmt.Sprintf("in %s at %d:%d, %s", scan.Quote(in.File.Path), in.Line, in.Column, cmp.Or(d.Message, d.Rule.Message))
		}
		if flow.Kind == taint.Script && flow.Detail == "" && flow.At.Within.File == nil {
			d.Fix = c.fixes.MoveToEnv(flow.At)
		}
		for _, hop := range flow.Hops {
			step := scan.Step{Span: hop.At.Within.Span, File: hop.At.Within.File, Message: hop.Note}
			if step.File == nil {
				step.Span, step.File = hop.At.Span(), c.companion(hop.At)
			}
			d.Flow = append(d.Flow, step)
		}
	})
}

// outline returns a command's program and variables. Its other words may hold a password, which no key may.
func outline(command string) string {
	var words []string
	for word := range strings.FieldsFuncSeq(command, func(r rune) bool {
		return r != '$' && r != '{' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}) {
		if i := strings.IndexByte(word, '$'); i >= 0 || words == nil {
			words = append(words, strings.ReplaceAll(word[max(i, 0):], "{", ""))
		}
	}
	return strings.Join(words, " ")
}

func describe(flow taint.Flow) scan.Diagnostic {
	switch flow.Kind {
	case taint.Script:
		if flow.Detail != "" {
			advice := "; hand it to the program as an argument or a variable"
			switch {
			case strings.HasSuffix(flow.Detail, "action"):
				advice = "; leave it out of this input, or cut it down to safe characters first"
			case strings.Contains(flow.Detail, "arithmetic"):
				advice = "; first check that it is only digits"
			case strings.HasSuffix(flow.Detail, "container"), strings.Contains(flow.Detail, "BASH_ENV"):
				advice = "; pass it in a variable of its own"
			}
			return scan.Diagnostic{Rule: scriptInjection, Message: flow.Source + " " + flow.Detail + advice}
		}
		return scan.Diagnostic{Rule: scriptInjection, Message: flow.Source + " is pasted into this script, where it can run as code; pass it in env and quote the variable"}
	case taint.Environment:
		return scan.Diagnostic{Rule: envInjection, Message: flow.Source + " is written to " + flow.Detail +
			", which lets it run code in later steps; pass it in env or a step output instead"}
	case taint.ForkCode:
		if flow.Detail != "" {
			return scan.Diagnostic{Rule: forkCode, Message: "a fork's code is run with the repository's secrets, and may not be what a maintainer approved; " +
				"build it under pull_request, or check out the commit that was reviewed"}
		}
		return scan.Diagnostic{Rule: forkCode}
	case taint.Token:
		return scan.Diagnostic{Rule: persistedCredentials}
	case taint.Artifact:
		return scan.Diagnostic{Rule: artifactCode}
	default:
		// The key leaves out the action's version, so that an upgrade is not a new finding.
		key, _, _ := strings.Cut(flow.At.Source(), "@")
		return scan.Diagnostic{Rule: agentFlow, Key: key, Message: flow.Source + " steers an agent that holds " + flow.Detail +
			"; let only maintainers start the job, or take away the agent's tools and credentials"}
	}
}
