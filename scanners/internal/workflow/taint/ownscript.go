package taint

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// runOwnScript follows a shell script of the repository, with the arguments from $0 on, and returns
// what it prints. Only a run in which an outsider has something to gain is worth that work.
func (sh *bash) runOwnScript(name string, arguments []value, c command) []value {
	name = sh.resolve(name)
	if !model.IsScriptPath(name) || !sh.privileged() || !sh.externallyTriggered && !sh.externallyAuthored || sh.treeAt(name) != nil {
		return nil
	}
	var code string
	if inAction, ok := strings.CutPrefix(name, actionFiles); ok {
		code = sh.repo.Script(inAction)
	} else if inWorkspace, ok := strings.CutPrefix(name, workspace+"/"); ok {
		code = sh.repo.Script(sh.file.FromRoot(inWorkspace))
	}
	if isSource(c.name()) {
		return sh.include(code, arguments, c)
	}
	if code == "" || !sh.isReachedByTaint(code, concat(slices.Concat(arguments, c.stdin)...)) {
		return nil
	}
	return sh.runCode(literal(code), arguments, c)
}

// include runs a file in the shell itself, which keeps its functions and variables.
func (sh *bash) include(code string, arguments []value, c command) []value {
	tree := sh.parseInner(code)
	if tree == nil || sh.calls == maxFunctionDepth {
		return nil
	}
	// A file may return before it reaches an exit.
	defer func(name value, fails bool) { sh.vars["BASH_SOURCE"], sh.fails = name, fails }(sh.variable("BASH_SOURCE", c.at), sh.fails)
	sh.vars["BASH_SOURCE"] = arguments[0]
	if len(arguments) > 1 {
		defer sh.setArguments(sh.setArguments(arguments[1:]))
	}
	return sh.within(shellFunc{body: &syntax.Stmt{Cmd: &syntax.Block{Stmts: tree.Stmts}}, inner: &inner{code: code}}, c)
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
		containsAny(code, "GITHUB_EVENT_PATH", "GITHUB_HEAD_REF", "gh issue", "gh pr", "gh api", "gh search", "gh run download")
}
