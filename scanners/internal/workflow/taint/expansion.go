package taint

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// arithmetic reports an outsider's text in an expression. Bash evaluates a variable's text as an
// expression of its own, and runs the commands in any subscript there, as in a[$(id)].
func (sh *bash) arithmetic(x syntax.ArithmExpr) {
	switch x := x.(type) {
	case *syntax.Word:
		sh.operand(x)
	case *syntax.ParenArithm:
		sh.arithmetic(x.X)
	case *syntax.UnaryArithm:
		sh.arithmetic(x.X)
	case *syntax.BinaryArithm:
		if x.Op != syntax.Assgn {
			sh.arithmetic(x.X)
		}
		sh.arithmetic(x.Y)
	}
}

func comparesNumbers(test *syntax.BinaryTest) bool {
	return shell.Among(test.Op.String(), "-eq -ne -lt -le -gt -ge")
}

func (sh *bash) operand(word *syntax.Word) {
	at, v := sh.place(word), concat(sh.word(word)...)
	if name := word.Lit(); syntax.ValidName(name) && len(v.taints) == 0 {
		v = sh.variable(name, at)
	}
	// What has been through a program before it is counted with is nearly always a number. A branch's name cannot hold a bracket.
	v.taints = slices.DeleteFunc(slices.Clone(v.taints), func(u taint) bool { return !u.confirmed || u.shape == oneLine && u.names == branch })
	sh.evaluatedAs("is evaluated as arithmetic, which can run commands", v, at)
}

// expandBashEnv reports an outsider's text in BASH_ENV, whose value each new Bash expands as if it were in double quotes.
func (t *task) expandBashEnv() {
	for _, overlay := range slices.Backward(append([]map[string]value{t.declaredEnv}, t.overlays...)) {
		if v, ok := overlay["bash_env"]; ok {
			if u, ok := v.taints.worst(isText); ok && u.trail != nil {
				at := u.trail.At
				t.report(Flow{Kind: Script, At: at, Detail: "is in BASH_ENV, which Bash expands as code", Exploitable: true}, u,
					Hop{At: t.step.Run.Place(), Note: "Bash starts"})
			}
			return
		}
	}
}

// createContainers reports an outsider's text among the options, which the runner pastes into the command line of "docker create".
func (s *scope) createContainers(containers []model.Container) {
	for _, container := range containers {
		if container.Options == nil {
			continue
		}
		for _, x := range container.Options.Exprs {
			if u, ok := s.evaluate(container.Options, x).taints.worst(isText); ok {
				flow := Flow{Kind: Script, At: container.Options.At(x.Start, x.End), Detail: "goes among the options of this container"}
				// A branch's name cannot hold the space that would start another option.
				flow.Advice = !u.confirmed || u.shape == oneLine && u.names == branch
				flow.Exploitable = !flow.Advice
				s.report(flow, u, Hop{At: flow.At, Note: "it " + flow.Detail})
			}
		}
	}
}
