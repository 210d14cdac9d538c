package taint

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// bash is the shell.Analysis that follows taints.
// What a command prints is a list of values, so that each line keeps its own taints.
type bash struct {
	*script
	control shell.Walker[[]value]
	// base is the offset in the script of the text that was parsed.
	base      int
	functions map[string]shellFunc
	calls     int
	// branchesAtCall is the count of branches where the arguments were given.
	branchesAtCall int
	// optionVariable is the one that getopts sets.
	optionVariable string
	// routes lead to the current command. There are none where it cannot be reached.
	routes  []route
	targets targets
	// checked has the keys of the variables that a check has looked at, and changed of those that the current subshell has set.
	checked, changed map[string]bool
	arrays           map[string]bool
	// locals holds, for each function that is running, the values that its local variables hide.
	locals []map[string]*value
	// inCondition is set where the script tests a status, so that a failure does not end it.
	inCondition bool
	// stderr is what has been printed to standard error.
	stderr []value
	// followed holds what calls printed, once exactWork has been spent since workAtStart.
	followed    map[callKey]value
	workAtStart int
}

// maxFunctionDepth ends recursion.
const maxFunctionDepth = 8

func newBash(s *script) *bash {
	sh := &bash{script: s, functions: map[string]shellFunc{}, followed: map[callKey]value{}, branchesAtCall: s.branches, workAtStart: s.work.Used()}
	sh.checked, sh.arrays = map[string]bool{}, map[string]bool{"BASH_REMATCH": true}
	sh.control = shell.Walker[[]value]{Analysis: sh, Branches: &s.branches, SetAside: sh.setAside}
	sh.routes = []route{{}}
	return sh
}

// run walks a script, or a part of one that shares its variables with the next.
func (sh *bash) run(stmts []*syntax.Stmt) {
	sh.control.List(stmts, nil)
	sh.passOn(sh.vars, sh.text.Place())
	sh.routes = []route{{}}
}

func (sh *bash) place(node syntax.Node) model.Place {
	if sh.inner == nil {
		return sh.text.At(sh.base+start(node), sh.base+end(node))
	}
	at := sh.inner.at
	if file := sh.inner.file; file != nil {
		span := scan.Span{Start: min(start(node), len(file.Text)), End: min(end(node), len(file.Text))}
		at.Within = model.ScriptPlace{File: file, Span: span, Line: node.Pos().Line(), Column: node.Pos().Col()}
	}
	return at
}

func (sh *bash) Join(first, second []value) []value { return append(first, second...) }

func (sh *bash) Pipeline(stages []*syntax.Stmt, stdin []value) []value {
	for _, stage := range stages {
		leave := sh.isolate(false)
		stdin = sh.Statement(stage, stdin)
		leave()
	}
	return stdin
}

func (sh *bash) Statement(stmt *syntax.Stmt, stdin []value) []value {
	if !sh.work.Spend(1) {
		return nil
	}
	var output *syntax.Redirect
	var toStderr, withStderr bool
	for _, r := range stmt.Redirs {
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			stdin = sh.word(r.Hdoc)
		case syntax.WordHdoc:
			stdin = append(sh.word(r.Word), literal("\n"))
		case syntax.RdrIn:
			name := concat(sh.word(r.Word)...)
			stdin = []value{sh.read(name.text, sh.place(r))}
		case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll, syntax.RdrClob:
			if r.N == nil || r.N.Value == "1" {
				output = r
			}
			withStderr = withStderr || r.Op == syntax.RdrAll || r.Op == syntax.AppAll
		case syntax.DplOut:
			toStderr = toStderr || r.Word.Lit() == "2" && (r.N == nil || r.N.Value == "1")
			withStderr = withStderr || r.Word.Lit() == "1" && r.N != nil && r.N.Value == "2"
		default:
		}
	}
	earlier := len(sh.stderr)
	out := sh.checkedCommand(stmt, stdin)
	if withStderr {
		out, sh.stderr = slices.Concat(out, sh.stderr[earlier:]), sh.stderr[:earlier]
	}
	sh.work.Spend(len(out))
	if output == nil && toStderr {
		sh.stderr = append(sh.stderr, out...)
		return nil
	}
	if output == nil {
		return out
	}
	sh.write(concat(sh.word(output.Word)...).text, out, output.Op == syntax.AppOut || output.Op == syntax.AppAll, sh.place(stmt))
	return nil
}

func (sh *bash) Evaluate(node syntax.Node, stdin []value) []value {
	switch c := node.(type) {
	case *syntax.CallExpr:
		return sh.call(c, stdin)
	case *syntax.WordIter:
		sh.assign(c.Name.Value, concat(sh.words(c.Items)...).withoutText().with(flattened), sh.place(c))
	case *syntax.CaseClause:
		return sh.caseClause(c, stdin)
	case *syntax.DeclClause:
		if c.Variant.Value == "local" && len(sh.locals) > 0 {
			sh.declareLocal(c.Args)
		} else {
			sh.assignAll(c.Args, true)
		}
	case *syntax.FuncDecl:
		if c.Name != nil {
			sh.functions[c.Name.Value] = shellFunc{c.Body, sh.inner, sh.base}
		}
	case *syntax.ArithmCmd:
		sh.arithmetic(c.X)
		sh.forgetNumbers()
	case *syntax.LetClause:
		for _, x := range c.Exprs {
			sh.arithmetic(x)
		}
		sh.forgetNumbers()
	case *syntax.CStyleLoop:
		sh.arithmetic(c.Init)
		sh.arithmetic(c.Cond)
	case *syntax.TestClause:
		if matches := sh.test(c.X); len(matches) > 0 {
			if sh.alternatives[c] {
				matches = append(matches, sh.vars["BASH_REMATCH"])
			}
			sh.vars["BASH_REMATCH"] = concat(matches...).withoutText()
		}
	}
	return nil
}

func (sh *bash) Subshell(stmts []*syntax.Stmt, stdin []value) []value {
	defer sh.isolate(true)()
	cwd, fails, errexit := sh.cwd, sh.fails, sh.errexit
	defer func() { sh.cwd, sh.fails, sh.errexit = cwd, fails, errexit }()
	return sh.control.List(stmts, stdin)
}

// outputOf follows $( ) or a new shell, neither of which inherits set -e.
func (sh *bash) outputOf(stmts []*syntax.Stmt, stdin []value) []value {
	defer sh.isolate(false)()
	defer func(errexit bool) { sh.errexit = errexit }(sh.errexit)
	sh.errexit = false
	return sh.Subshell(stmts, stdin)
}

// test expands the words of [[ ]], and returns what each regular expression in it matches.
func (sh *bash) test(test syntax.TestExpr) []value {
	switch x := test.(type) {
	case *syntax.Word:
		sh.word(x)
	case *syntax.UnaryTest:
		return sh.test(x.X)
	case *syntax.ParenTest:
		return sh.test(x.X)
	case *syntax.BinaryTest:
		subject, isWord := x.X.(*syntax.Word)
		pattern, isPattern := x.Y.(*syntax.Word)
		if comparesNumbers(x) {
			return nil // Its words are expanded once it is known what the terms before it have checked.
		}
		if x.Op != syntax.TsReMatch || !isWord || !isPattern {
			return append(sh.test(x.X), sh.test(x.Y)...)
		}
		matched := concat(sh.word(subject)...).withoutText()
		if isStrictPattern(concat(sh.word(pattern)...).text) {
			matched = matched.with(sanitized)
		}
		return []value{matched}
	}
	return nil
}

// assignAll makes assignments, which last unless they are only for the command after them.
func (sh *bash) assignAll(assigns []*syntax.Assign, last bool) {
	for _, a := range assigns {
		if a.Name != nil && !a.Naked {
			v, whole := sh.assigned(a), ""
			if last && !a.Append && a.Index == nil && slices.ContainsFunc(v.taints, isText) {
				whole = sh.wholeOf(a.Value)
			}
			if sh.assignOne(a, v, sh.copied(a.Value), last); !sh.arrays[a.Name.Value] {
				sh.notePiece(a.Name.Value, whole)
			}
		}
	}
}

func (sh *bash) assigned(a *syntax.Assign) value {
	parts := sh.word(a.Value)
	if a.Array != nil {
		for _, element := range a.Array.Elems {
			parts = append(append(parts, sh.word(element.Value)...), literal(" "))
		}
	}
	if a.Append {
		parts = append([]value{sh.variable(a.Name.Value, sh.place(a))}, parts...)
	}
	return concat(parts...)
}

func (sh *bash) assignOne(a *syntax.Assign, v value, source string, lasts bool) {
	sh.assign(a.Name.Value, v, sh.place(a))
	switch {
	case a.Array != nil || a.Index != nil:
		sh.arrays[a.Name.Value] = true
	case lasts && !a.Append && !sh.arrays[a.Name.Value]:
		sh.learn(a.Name.Value, v, source)
	}
}

func (sh *bash) call(call *syntax.CallExpr, stdin []value) []value {
	sh.assignAll(call.Assigns, len(call.Args) == 0)
	if len(call.Args) == 0 {
		return nil
	}
	c := command{stdin: stdin, at: sh.place(call)}
	for _, word := range call.Args {
		if p := soleParameter(word); p != nil && p.Param.Value == "@" && p.Exp == nil {
			for _, argument := range sh.arguments() {
				c.parts, c.args = append(c.parts, []value{argument}), append(c.args, argument)
			}
			continue
		}
		parts := sh.word(word)
		c.parts, c.args = append(c.parts, parts), append(c.args, concat(parts...))
		// The shell splits an unquoted variable or expression that holds a list of known words.
		if last := len(c.args) - 1; len(word.Parts) == 1 && len(c.args[last].taints) == 0 && splits(word) {
			text := c.args[last].text
			c.parts, c.args = c.parts[:last], c.args[:last]
			for field := range strings.FieldsSeq(text) {
				c.parts, c.args = append(c.parts, []value{literal(field)}), append(c.args, literal(field))
			}
		}
	}
	if len(c.args) == 0 || !sh.work.Spend(len(c.args)) {
		return nil
	}
	if f, ok := sh.functions[c.args[0].text]; ok {
		return sh.callFunction(f, c, call.Args[1:])
	}
	return sh.exec(c.unwrapped())
}

func splits(word *syntax.Word) bool {
	p, quoted := shell.SoleParameter(word)
	if p == nil || !quoted {
		return p != nil || word.Lit() != ""
	}
	index, ok := p.Index.(*syntax.Word)
	return ok && index.Lit() == "@"
}

// forgetNumbers stands for arithmetic, which can change any variable that holds a number.
func (sh *bash) forgetNumbers() {
	sh.forgetConstants()
	sh.work.Spend(len(sh.vars))
	for name, v := range sh.vars {
		if strings.Trim(v.text, "-0123456789") == "" {
			sh.vars[name] = opaque()
		}
	}
}
