package rewrite

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/workflow/expr"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// variable is what an expression becomes.
type variable struct {
	name string
	// isSet tells that the step has it already, with that value.
	isSet bool
}

// nameVariables names every expression of the script, by its start, so that no two fixes choose one name.
func (s *script) nameVariables() map[int]variable {
	step := s.steps[0]
	mentioned, taken := map[string]bool{}, map[string]bool{}
	for word := range strings.FieldsFuncSeq(strings.ToUpper(step.Run.Masked()), isNotInName) {
		mentioned[word], taken[word] = true, true
	}
	for _, placed := range s.steps {
		for _, entry := range s.envOf(placed) {
			taken[strings.ToUpper(entry.Name)] = true
		}
	}
	variables, byValue, repeats := map[int]variable{}, map[string]variable{}, map[string]int{}
	for _, x := range step.Run.Exprs {
		value := valueOf(step.Run, x)
		v, known := byValue[value]
		if !known {
			if v, known = s.existing(x, value); !known || mentioned[strings.ToUpper(v.name)] && s.mayAssign(v.name) {
				stem := nameFor(x, value)
				for v = (variable{name: stem}); taken[v.name] || s.isExported(v.name); {
					repeats[stem]++
					v.name = fmt.Sprintf("%s_%d", stem, repeats[stem]+1)
				}
			}
			taken[v.name], byValue[value] = true, v
		}
		variables[x.Start] = v
	}
	return variables
}

func isNotInName(r rune) bool { return r > 0x7f || !ascii.IsWord(byte(r)) }

// valueOf is the same for two expressions that are spelled alike.
func valueOf(text *model.Text, x expr.Expr) string {
	return strings.TrimSpace(text.String()[x.Start+len("${{") : x.End-len("}}")])
}

// envOf lists the variables that a step is given, the innermost first.
func (s *script) envOf(step placedStep) model.Vars {
	if step.job == nil {
		return step.Env
	}
	env := slices.Concat(step.Env, step.job.Env, s.file.Env)
	for _, container := range step.job.Containers {
		env = append(env, container.Env...)
	}
	return env
}

// existing finds the variable that env.NAME reads, or one of the step's own that has the same expression.
func (s *script) existing(x expr.Expr, value string) (variable, bool) {
	usable := func(name string) (variable, bool) {
		return variable{name: name, isSet: true}, name != "" && !ascii.IsDigit(name[0]) && !strings.ContainsFunc(name, isNotInName)
	}
	if name, ok := strings.CutPrefix(expr.Path(x.Node), "env."); ok {
		// Expressions ignore case and shells do not, so the definition decides.
		for _, entry := range s.envOf(s.steps[0]) {
			if entry.Name == name && len(s.steps) == 1 {
				return usable(entry.Key.String())
			}
		}
	}
	for _, entry := range s.steps[0].Env {
		if whole, ok := entry.Value.Whole(); ok && valueOf(entry.Value, whole) == value && !strings.Contains(value, "env") {
			return usable(entry.Key.String())
		}
	}
	return variable{}, false
}

// mayAssign reports whether the script has the name other than to read it.
func (s *script) mayAssign(name string) bool {
	text := s.steps[0].Run.Masked()
	for _, read := range []string{"$" + name, "${" + name + "}", "${" + name + ":+", "${env:" + name + "}"} {
		text = strings.ReplaceAll(text, read, " ")
	}
	return slices.Contains(strings.FieldsFunc(text, isNotInName), name)
}

// isExported reports whether some step may set the variable for later ones, whose programs may read it.
func (s *script) isExported(name string) bool {
	return strings.Contains(s.file.Source.Text, name+"=") || strings.Contains(s.file.Source.Text, name+"<<")
}

var wordBreak = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([a-z])([A-Z])`) })

// nameFor names a value after the first context that it reads. The name says where the value is from,
// so that it is not one that programs obey, such as GIT_DIR.
func nameFor(x expr.Expr, written string) string {
	path := "text"
	expr.Any(x.Node, func(node, _ expr.Node) bool {
		if found := expr.Path(node); found != "" {
			path = found
			return true
		}
		return false
	})
	name := strings.NewReplacer(
		"github.event.inputs.", "inputs.", "github.event.pull_request.", "pr.", "github.event.workflow_run.", "run.",
		"github.event.", "", "github.head_ref", "head_ref", "github.", "context.", "steps.", "step.", ".outputs.", ".",
	).Replace(path)
	words := strings.FieldsFunc(strings.ToUpper(name), isNotInName)
	// The path has lost the capitals that set apart the words of dryRun.
	for spelling := range strings.FieldsFuncSeq(written, isNotInName) {
		if i := slices.Index(words, strings.ToUpper(spelling)); i >= 0 {
			words[i] = strings.ToUpper(wordBreak().ReplaceAllString(spelling, "${1}_$2"))
		}
	}
	if len(words) == 1 && !strings.Contains(words[0], "_") {
		words = append(words, "VALUE")
	}
	return strings.Join(words, "_")
}
