package taint

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// runOwnScript follows a shell script of the repository, with the arguments from $0 on, and returns
// what it prints. Only a run in which an outsider has something to gain is worth that work.
func (sh *bash) runOwnScript(name string, arguments []value, c command) []value {
	name = sh.resolve(name)
	if !sh.privileged() || !sh.externallyTriggered && !sh.externallyAuthored || sh.treeAt(name) != nil {
		return nil
	}
	var file *scan.File
	if inAction, ok := strings.CutPrefix(name, actionFiles); ok {
		file = sh.repo.Script(inAction)
	} else if inWorkspace, ok := strings.CutPrefix(name, workspace+"/"); ok {
		file = sh.repo.Script(sh.file.FromRoot(inWorkspace))
	}
	switch {
	case file == nil:
		return nil
	case isSource(c.name()):
		return sh.include(file, arguments, c)
	case !shell.IsShell(c.name()) && !startsInShell(file, c), !sh.isReachedByTaint(file.Text, concat(slices.Concat(arguments, c.stdin)...)):
		return nil
	default:
		return sh.runCode(literal(file.Text), file, arguments, c)
	}
}

// startsInShell reports whether the command runs the file by its name, and the file is a shell script.
// The launchers that build tools generate use eval to quote their arguments, and count as those tools.
func startsInShell(file *scan.File, c command) bool {
	if shell.ToolNamed(c.name()).Role == shell.Interpreter || shell.Among(file.Name(), "gradlew mvnw configure") {
		return false
	}
	if program := file.Interpreter(); program != "" {
		return shell.IsShell(program)
	}
	return file.Ext() == "" || shell.IsShell(file.Ext()[1:])
}

// include runs a file in the shell itself, which keeps its functions and variables.
func (sh *bash) include(file *scan.File, arguments []value, c command) []value {
	tree := sh.parseInner(file.Text)
	if tree == nil || sh.calls == maxFunctionDepth {
		return nil
	}
	// A file may return before it reaches an exit.
	defer func(name value, fails bool) { sh.vars["BASH_SOURCE"], sh.fails = name, fails }(sh.variable("BASH_SOURCE", c.at), sh.fails)
	sh.vars["BASH_SOURCE"] = arguments[0]
	if len(arguments) > 1 {
		defer sh.setArguments(sh.setArguments(arguments[1:]))
	}
	return sh.within(shellFunc{body: &syntax.Stmt{Cmd: &syntax.Block{Stmts: tree.Stmts}}, inner: &inner{code: file.Text, file: file}}, c)
}

// isReachedByTaint reports whether a script that is given a value has any way to an outsider's data.
func (sh *bash) isReachedByTaint(code string, given value) bool {
	for _, values := range []map[string]value{sh.environment(), sh.vars, sh.files} {
		sh.work.Spend(len(values))
		for _, v := range values {
			given.taints = given.taints.union(v.taints)
		}
	}
	for _, tree := range sh.trees {
		if tree != nil {
			return true
		}
	}
	return len(given.taints) > 0 ||
		ascii.ContainsAny(code, "GITHUB_EVENT_PATH", "GITHUB_HEAD_REF", "gh issue", "gh pr", "gh api", "gh search", "gh run download")
}
