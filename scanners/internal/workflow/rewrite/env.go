// Package rewrite works out the fixes for workflows: it moves an expression from a script into env, and pins an action.
// It may import model, expr and what the scanners share.
package rewrite

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/workflow/expr"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// Fixer reads each script once, however many findings it has. The zero value is ready.
type Fixer struct {
	steps   map[*model.File]map[*model.Text][]placedStep
	scripts map[*model.Text]*script
}

// placedStep is a step and its job, which is nil in an action.
type placedStep struct {
	*model.Step
	job *model.Job
}

// script is the "run" of a step that can be given a variable.
type script struct {
	file *model.File
	// steps are all one mapping, which aliases may repeat.
	steps []placedStep
	// reference returns what reads a variable in place of an expression, or false if nothing means the same.
	reference func(x expr.Expr, name string) (replacement, bool)
	variables map[int]variable
}

// replacement is text for a part of a script's value.
type replacement struct {
	start, end int
	text       string
}

// MoveToEnv returns the fix that has a script read an expression's value from a variable, or nil.
func (f *Fixer) MoveToEnv(at model.Place) *scan.Fix {
	i, found := slices.BinarySearchFunc(at.Text.Exprs, at.Start, func(x expr.Expr, start int) int { return x.Start - start })
	if !found || at.Text.Exprs[i].End != at.End {
		return nil
	}
	s, x := f.scriptOf(at.Text), at.Text.Exprs[i]
	if s == nil || s.holdsSyntax(x) {
		return nil
	}
	v := s.variables[x.Start]
	use, ok := s.reference(x, v.name)
	if !ok {
		return nil
	}
	source := s.file.Source.Text
	switch source[at.Text.Node.Span().Start] {
	case '"':
		use.text = strings.ReplaceAll(use.text, `"`, `\"`)
	case '\'':
		use.text = strings.ReplaceAll(use.text, "'", "''")
	}
	fix := &scan.Fix{Title: "Pass the value in env", Edits: []scan.Edit{{Span: at.Text.At(use.start, use.end).Span(), Text: use.text}}}
	if !v.isSet {
		definition := s.define(v.name, at.Source())
		if definition == nil || s.readsOwnEnv(x) {
			return nil
		}
		fix.Edits = append(fix.Edits, definition...)
	}
	return fix
}

func (f *Fixer) scriptOf(run *model.Text) *script {
	if f.scripts == nil {
		f.steps, f.scripts = map[*model.File]map[*model.Text][]placedStep{}, map[*model.Text]*script{}
	}
	if f.steps[run.File] == nil {
		f.steps[run.File] = stepsByScript(run.File)
	}
	if _, known := f.scripts[run]; !known {
		f.scripts[run] = newScript(run, f.steps[run.File][run])
	}
	return f.scripts[run]
}

func stepsByScript(file *model.File) map[*model.Text][]placedStep {
	steps := map[*model.Text][]placedStep{}
	for _, step := range file.Steps {
		steps[step.Run] = append(steps[step.Run], placedStep{step, nil})
	}
	for _, job := range file.Jobs {
		for _, step := range job.Steps {
			steps[step.Run] = append(steps[step.Run], placedStep{step, job})
		}
	}
	return steps
}

// newScript returns nil for a script that another step shares, since that one would lack the variable.
func newScript(run *model.Text, steps []placedStep) *script {
	if len(steps) == 0 || !isWrittenIn(run.File.Source.Text, steps[0].Node, steps[0].Node.Entry("run")) {
		return nil
	}
	language := shellOf(steps[0])
	if slices.ContainsFunc(steps, func(s placedStep) bool { return s.Node != steps[0].Node || shellOf(s) != language }) {
		return nil
	}
	s := &script{file: run.File, steps: steps}
	switch language {
	case posix:
		s.reference = s.shellReferences()
	case powerShell:
		s.reference = s.powerShellReferences()
	default:
		return nil
	}
	s.variables = s.nameVariables()
	return s
}

// isWrittenIn reports whether an entry stands in the mapping itself, with no anchor, alias or merge.
func isWrittenIn(source string, mapping *document.Node, entry document.Entry) bool {
	within, key, value := mapping.Span(), entry.Key.Span(), entry.Value.Span()
	if key.Start < within.Start || key.End > within.End || value.Start < key.End {
		return false
	}
	for line := range strings.Lines(source[key.End:min(value.Start+1, len(source))]) {
		if code, _, _ := strings.Cut(line, "#"); strings.ContainsAny(code, "&*!") {
			return entry.Value.Kind() == document.Null
		}
	}
	return true
}

// holdsSyntax reports whether the author's own part of a value is meant for the shell to read, as "$HOME/bin" is.
func (s *script) holdsSyntax(x expr.Expr) bool {
	special := func(text string) bool { return strings.ContainsAny(text, "$`\\\"'") }
	return expr.Any(x.Node, func(node, _ expr.Node) bool {
		if literal, ok := expr.Literal(node); ok {
			return special(literal)
		}
		name, isInput := strings.CutPrefix(expr.Path(node), "inputs.")
		return isInput && slices.ContainsFunc(s.file.Inputs, func(input model.Input) bool {
			return input.Name == name && input.Default != nil && special(input.Default.Masked())
		})
	})
}

// readsOwnEnv reports whether an expression may read one of the step's variables, which its other variables cannot.
func (s *script) readsOwnEnv(x expr.Expr) bool {
	return len(s.steps[0].Env) > 0 && expr.Any(x.Node, func(node, parent expr.Node) bool {
		name, isNamed := strings.CutPrefix(expr.Path(parent), "env.")
		return expr.Path(node) == "env" && (!isNamed || name == "*" || s.steps[0].Env.Get(name) != nil)
	})
}

// define returns the edits that add a variable to the step's env, or nil.
func (s *script) define(name, expression string) []scan.Edit {
	if strings.Contains(expression, "\n") {
		if strings.Contains(expression, "'") {
			return nil // The line break may be in a string.
		}
		expression = strings.Join(strings.Fields(expression), " ")
	}
	file, step := s.file.Source, s.steps[0].Node
	plain, quoted := name+": "+expression, name+": "+strconv.Quote(expression)
	if strings.Contains(expression, ": ") || strings.Contains(expression, " #") || strings.Contains(expression, "\t") {
		plain = quoted
	}
	indent := func(node *document.Node) string {
		return strings.Repeat(" ", node.Span().Start-file.Line(node.Span().Start).Start)
	}
	env, run := step.Entry("env"), step.Entry("run")
	switch {
	case env.Key == nil && isFlow(file.Text, step):
		key := run.Key.Span()
		return []scan.Edit{scan.Replace(key.Start, key.End, "env: {"+quoted+"}, "+file.Text[key.Start:key.End])}
	case env.Key == nil:
		end := file.Line(run.Value.Span().End).End
		return []scan.Edit{scan.Insert(end, "\n"+indent(run.Key)+"env:"), scan.Insert(end, "\n"+indent(run.Key)+s.indentStep()+plain)}
	case !isWrittenIn(file.Text, step, env) || env.Value.Kind() != document.Mapping:
		return nil
	case file.Text[env.Value.Span().Start] == '{' && len(env.Value.Entries()) == 0:
		return []scan.Edit{{Span: env.Value.Span(), Text: "{" + quoted + "}"}}
	case file.Text[env.Value.Span().Start] == '{':
		return []scan.Edit{scan.Insert(env.Value.Span().Start+1, quoted+", ")}
	default:
		return []scan.Edit{scan.Insert(file.Line(env.Key.Span().End).End, "\n"+indent(env.Value)+plain)}
	}
}

func isFlow(source string, mapping *document.Node) bool {
	start := mapping.Span().Start
	opening, _, _ := strings.Cut(source[start:mapping.Span().End], ":")
	return strings.Contains(opening, "{")
}

// indentStep returns the indentation of the file's first nested line.
func (s *script) indentStep() string {
	for line := range strings.Lines(s.file.Source.Text) {
		if content := strings.TrimLeft(line, " "); len(content) < len(line) && !strings.ContainsAny(content[:min(len(content), 1)], "#-\n") {
			return line[:len(line)-len(content)]
		}
	}
	return "  "
}
