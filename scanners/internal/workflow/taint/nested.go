package taint

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// inner is code that a command holds in an argument, or runs from a file. All of it is placed at that command.
type inner struct {
	code string
	at   model.Place
	// file is nil unless the code is a whole script file.
	file *scan.File
}

// interpret follows the code that an interpreter is given.
func (sh *bash) interpret(c command) []value {
	switch code, _ := shell.CodeOf(c.name(), c.words(1)); code.From {
	case shell.Stdin:
		sh.evaluated(concat(c.stdin...), c.at)
		return sh.runInline(concat(c.stdin...), c)
	case shell.Inline:
		if sh.evaluated(c.valueOf(code.Word), c.at); shell.IsShell(c.name()) {
			return sh.runCode(c.valueOf(code.Word), nil, c.tail(code.Args).args, c)
		}
		return sh.runInline(c.valueOf(code.Word), c)
	case shell.Module:
		sh.execute(".", true, c.at) // Python looks for the module in the working directory first.
	case shell.File:
		return sh.runFile(c.args[code.Start:], c)
	case shell.NoCode, shell.Encoded:
	}
	return nil
}

// runCode follows the code that a command gives to a new shell, with the arguments from $0 on.
func (sh *bash) runCode(code value, file *scan.File, arguments []value, outer command) []value {
	if sh.calls == maxFunctionDepth || !sh.work.Spend(unitsPerStep+len(sh.vars)) {
		return nil
	}
	// What is not known of the code becomes a variable that holds its taints.
	const hole = "__unknown"
	s := *sh.script
	s.inner = &inner{code: strings.ReplaceAll(code.text, unknown, "${"+hole+"}"), at: outer.at, file: file}
	tree := sh.parseInner(s.inner.code)
	if tree == nil {
		return nil
	}
	s.vars = maps.Clone(sh.vars)
	sh.passOn(s.vars, outer.at)
	s.vars[hole] = code.withoutText()
	nested := newBash(&s)
	if len(arguments) > 0 {
		s.vars["0"], s.vars["BASH_SOURCE"] = arguments[0], arguments[0]
	}
	nested.setArguments(arguments[min(1, len(arguments)):])
	nested.calls = sh.calls + 1
	defer func(exited bool) { sh.mayHaveExited = exited }(sh.mayHaveExited)
	out := nested.outputOf(tree.Stmts, outer.stdin)
	sh.stderr = append(sh.stderr, nested.stderr...)
	return out
}

// parseInner parses code once for all scenarios. It returns nil for code that cannot be followed.
func (a *analysis) parseInner(code string) *syntax.File {
	tree, ok := a.innerTrees[code]
	if !ok && a.work.Spend(len(code)) {
		tree = a.parseShell(code, func(syntax.Node) {})
		a.innerTrees[code] = tree
	}
	if !a.work.Spend(len(code) / bytesPerUnit) {
		return nil
	}
	return tree
}

// startsCommand follows the programs that take a command, or code of their own, as an argument.
func (sh *bash) startsCommand(c command) {
	switch c.name() {
	case "awk", "gawk":
		if a := shell.ToolNamed("awk").Parse(c.words(1)); len(a.Operands) > 0 && !a.Has("-f") {
			sh.evaluated(c.valueOf(a.Operands[0]), c.at)
		}
	case "sed":
		// GNU sed has a command that starts a shell. Scripts escape the text for sed in too many ways to follow.
		if operands := c.operands(); len(operands) > 0 && slices.ContainsFunc(operands[0].taints, isUntrustedText) && !c.hasLetter("f") {
			sh.evaluated(operands[0].with(maybeSanitized), c.at)
		}
	case "ssh":
		if a := shell.ToolNamed("ssh").Parse(c.words(1)); len(a.Operands) > 1 {
			sh.evaluated(concat(c.tail(a.Operands[1:]).args...), c.at)
		}
	case "xargs":
		sh.xargs(c)
	case "docker", "podman":
		sh.container(c)
	}
}

func (sh *bash) runInner(c command) {
	if len(c.args) > 0 && sh.calls < maxFunctionDepth && sh.work.Spend(len(c.args)) {
		sh.calls++
		sh.exec(c.unwrapped())
		sh.calls--
	}
}

func (sh *bash) xargs(c command) {
	own, _, words := shell.ToolNamed("xargs").Unwrap(c.words(1))
	if len(words) == 0 {
		return
	}
	input, marker := concat(c.stdin...).withoutText(), strings.Join(own.Values("-I"), "")
	started := command{at: c.at}
	for _, arg := range c.tail(words).args {
		if before, after, found := strings.Cut(arg.text, marker); found && marker != "" {
			arg.text = before
			arg = concat(arg, input, literal(after))
		}
		started.args, started.parts = append(started.args, arg), append(started.parts, []value{arg})
	}
	if marker == "" {
		started.args, started.parts = append(started.args, input), append(started.parts, []value{input})
	}
	sh.runInner(started)
}

// container follows the command of "docker run", which sees the job's files only through a mount.
func (sh *bash) container(c command) {
	if c.arg(1) != "run" && c.arg(1) != "exec" {
		return
	}
	a := shell.ToolNamed("docker run").Parse(c.words(2))
	if len(a.Operands) < 2 {
		return
	}
	mount, _ := a.Get("-v --volume")
	source, _, _ := strings.Cut(mount.Text, ":")
	defer func(cwd string) { sh.cwd = cwd }(sh.cwd)
	if !strings.HasPrefix(source, unknown) {
		sh.cwd = sh.resolve(cmp.Or(source, "/container"))
	}
	sh.runInner(c.tail(a.Operands[1:]))
}
