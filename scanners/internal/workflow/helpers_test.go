package workflow

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

const (
	mainPath = ".github/workflows/main.yml"
	pin      = "3f1c5a9e7b2d4c6081a3e5f7092b4d6f8a1c3e57"
)

// example is a workflow with one job. Its steps, and the job's other keys, are written without indentation.
type example struct {
	name, on, steps, job string
	// jobs are further jobs, and files further files.
	jobs  string
	files map[string]string
}

func indent(text string, width int) string {
	var b strings.Builder
	for line := range strings.Lines(strings.TrimPrefix(text, "\n")) {
		b.WriteString(strings.Repeat(" ", width) + strings.TrimSuffix(line, "\n") + "\n")
	}
	return b.String()
}

func (e example) text() string {
	text := "on: " + e.on + "\njobs:\n  main:\n" + indent(e.job, 4)
	if e.steps != "" {
		text += "    steps:\n" + indent(e.steps, 6)
	}
	return strings.ReplaceAll(text+indent(e.jobs, 2), "@PIN", "@"+pin)
}

func (e example) testCase() scantest.Case {
	return scantest.Case{Name: e.name, Path: mainPath, Text: e.text(), Files: e.files, Default: true}
}

// expect checks that the marked spans are the only findings, all of this rule and severity.
func expect(t *testing.T, rule *finding.Rule, severity finding.Severity, examples []example) {
	t.Helper()
	cases := make([]scantest.Case, len(examples))
	for i, e := range examples {
		cases[i] = e.testCase()
		cases[i].Rule, cases[i].Severity = rule.ID, severity
	}
	scantest.Run(t, Scanners, cases)
}

func expectQuiet(t *testing.T, examples []example) {
	t.Helper()
	expect(t, scriptInjection, 0, examples)
}

func composite(steps, rest string) string {
	return "name: helper\n" + rest + "runs:\n  using: composite\n  steps:\n" + indent(steps, 4)
}
