package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// task is one step in progress.
type task struct {
	*scope
	step    *model.Step
	outputs value
	// certain is set when the step is known to run, and fails when it is known to fail if it does.
	certain, fails bool
	// cwd is the working directory, and branches counts the conditions around the current command.
	cwd      string
	branches int
	// shellVars, if set, are the variables that one shell keeps between the scripts that it is given.
	shellVars map[string]value
	// blocks are the multi-line values being written, by runner file.
	blocks map[string]*block
	// sawLogin and sawAssociation are set once the script has read who the outsider is.
	sawLogin, sawAssociation bool
	// sawAuthor is set once it has read the login of the thread's author, when that is someone else.
	sawAuthor bool
	// mayHaveExited is set after an exit, from which point every command is conditional.
	mayHaveExited bool
	// errexit is set while a command that fails ends the script, as after set -e.
	errexit bool
	// askedPermission is set once a command has looked up the outsider, and mayHaveRefused at an exit after that.
	askedPermission, mayHaveRefused bool
}

func (t *task) perform() {
	t.cwd, t.blocks = workspace, map[string]*block{}
	if t.step.Run == nil {
		t.use()
		return
	}
	if t.step.Dir != nil {
		t.cwd = t.resolve(t.expandString(t.step.Dir).text)
	}
	// GitHub adds -e unless the step spells out the shell's command line.
	words := strings.Fields(t.step.Shell.Text())
	t.errexit = len(words) <= 1 || errexitAfter(words[1:], false, true)
	if t.step.Language == model.Shell {
		t.expandBashEnv()
	}
	t.runScript(t.step.Run, t.step.Language)
}

// script is a scalar that is run, with the values that GitHub pastes into it first.
type script struct {
	*task
	text   *model.Text
	parsed *parsedScript
	// pasted has one value for each of text.Exprs.
	pasted []value
	vars   map[string]value
	// taintedVars names the variables that have held an outsider's data.
	taintedVars map[string]bool
	// inner is set while the code being followed is not the script's own text.
	inner *inner
}

func (t *task) runScript(text *model.Text, language model.Language) {
	if text == nil || !t.work.Spend(len(text.String())/bytesPerUnit) {
		return
	}
	parsed := t.scripts[text]
	if parsed == nil || parsed.language != language {
		parsed = t.parseScript(text, language)
		t.scripts[text] = parsed
	}
	s := &script{task: t, text: text, parsed: parsed, vars: map[string]value{}, taintedVars: map[string]bool{}}
	if t.shellVars != nil {
		s.vars = t.shellVars
	}
	s.pasted = make([]value, 0, len(text.Exprs))
	for _, x := range text.Exprs {
		v := t.evaluate(text, x)
		s.pasted = append(s.pasted, concat(v))
		t.noteIdentity(v)
		// JSON cannot leave a place where it stands as a value of its own.
		escapes := func(u taint) bool { return isText(u) && (u.shape != quoted || !parsed.takesJSON(x.Start)) }
		if u, ok := v.taints.worst(escapes); ok {
			at := text.At(x.Start, x.End)
			t.report(Flow{Kind: Script, At: at, Exploitable: true}, u, Hop{At: at, Note: "it is pasted into the script"})
		}
	}
	switch {
	case language == model.JavaScript, language == model.Python:
		s.runProgram()
	case parsed.tree != nil:
		newBash(s).run(parsed.tree.Stmts)
	default:
		s.runLines()
	}
	t.applyAccessCheck(text.String())
}

// evaluated reports a value that a script hands to an interpreter by itself.
func (s *script) evaluated(code value, at model.Place) { s.evaluatedAs("is run as code", code, at) }

func (s *script) evaluatedAs(detail string, code value, at model.Place) {
	u, ok := code.taints.worst(isText)
	// An expression pasted into the command has a report of its own, unless that is a lesser one.
	covers := func(v value) bool {
		return slices.ContainsFunc(v.taints, func(pasted taint) bool { return isText(pasted) && pasted.rank() >= u.rank() })
	}
	if ok && (at.Within.File != nil || !slices.ContainsFunc(s.pastedIn(at.Start, at.End), covers)) {
		s.report(Flow{Kind: Script, At: at, Detail: detail, Exploitable: true}, u, Hop{At: at, Note: "it " + detail})
	}
}

// firstExpr returns the index of the first expression that ends after the offset.
func (s *script) firstExpr(offset int) int {
	i, _ := slices.BinarySearchFunc(s.text.Exprs, offset, endsAfter)
	return i
}

func (s *script) pastedIn(start, end int) []value {
	first := s.firstExpr(start)
	last := first
	for last < len(s.pasted) && s.text.Exprs[last].Start < end {
		last++
	}
	return s.pasted[first:last]
}

// source returns a part of the script as GitHub expands it.
func (s *script) source(start, end int) []value {
	if s.inner != nil {
		end = min(end, len(s.inner.code))
		return []value{literal(s.inner.code[min(start, end):end])}
	}
	raw := s.text.String()
	end = min(end, len(raw))
	parts := make([]value, 0, 2*len(s.pastedIn(start, end))+1)
	for i := s.firstExpr(start); i < len(s.pasted) && s.text.Exprs[i].Start < end; i++ {
		x := s.text.Exprs[i]
		parts = append(parts, literal(raw[start:max(start, x.Start)]), s.pasted[i])
		start = x.End
	}
	return append(parts, literal(raw[min(start, end):end]))
}

// variable returns a script's own variable, or else one from its environment.
func (s *script) variable(name string, at model.Place) value {
	v, ok := s.vars[name]
	if !ok {
		v = evaluator{s.scope, at}.processEnv(name)
	}
	s.noteIdentity(v)
	s.work.Spend(len(v.text) / bytesPerUnit)
	return v
}

func (s *script) assign(name string, v value, at model.Place) {
	v = v.via(at, "it goes into a variable of the script")
	if s.branches > 0 {
		old, ok := s.vars[name]
		if inherited := s.getenv(strings.ToLower(name)); !ok && len(inherited.taints) > 0 {
			old, ok = inherited, true
		}
		if ok {
			v = either(old, v)
		}
		v.conditional = true
	}
	if len(v.taints) > 0 {
		s.taintedVars[name] = true
	}
	s.vars[name] = v
}
