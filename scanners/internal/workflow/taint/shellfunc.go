package taint

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// shellFunc is a function, with the text that its offsets refer to.
type shellFunc struct {
	body  *syntax.Stmt
	inner *inner
	base  int
}

// exactWork is how much of a script file is followed call by call. Its helpers call each other
// so often that after this each is followed only when it is given an outsider's data anew.
const exactWork = 50_000

type callKey struct {
	body *syntax.Stmt
	// Each has a bit for standard input, and one for each argument.
	tainted, untrustedText uint64
	// places counts where an outsider's data has been put so far.
	places int
}

func (sh *bash) callKey(f shellFunc, c command) callKey {
	key := callKey{body: f.body, places: len(sh.taintedVars) + len(sh.trees)}
	for i, v := range append([]value{concat(c.stdin...)}, c.args[1:]...) {
		if len(v.taints) > 0 {
			key.tainted |= 1 << min(i, 63)
		}
		if slices.ContainsFunc(v.taints, isUntrustedText) {
			key.untrustedText |= 1 << min(i, 63)
		}
	}
	return key
}

func (sh *bash) callFunction(f shellFunc, c command) []value {
	if sh.calls == maxFunctionDepth {
		return nil
	}
	if f.inner == nil || sh.work.Used()-sh.workAtStart < exactWork {
		return sh.enter(f, c)
	}
	key := sh.callKey(f, c)
	if _, ok := sh.followed[key]; !ok {
		sh.followed[key] = opaque() // For a call to itself.
		sh.followed[key] = concat(sh.enter(f, c)...).withoutText()
	}
	return printed(sh.followed[key])
}

func (sh *bash) enter(f shellFunc, c command) []value {
	defer sh.setArguments(sh.setArguments(c.args[1:]))
	defer func(branches int) { sh.branchesAtCall = branches }(sh.branchesAtCall)
	sh.branchesAtCall = sh.branches
	return sh.within(f, c)
}

// within runs a body that may be in another file than the command.
func (sh *bash) within(f shellFunc, c command) []value {
	defer func(in *inner, base, calls int) { sh.inner, sh.base, sh.calls = in, base, calls }(sh.inner, sh.base, sh.calls)
	sh.inner, sh.base, sh.calls = nil, f.base, sh.calls+1
	if f.inner != nil {
		sh.inner = &inner{code: f.inner.code, at: c.at, file: f.inner.file}
	}
	leave, returns := sh.scopeChecks(), sh.returns
	out := sh.Statement(f.body, c.stdin)
	if sh.returns > returns {
		leave()
	}
	sh.returns = returns
	return out
}
