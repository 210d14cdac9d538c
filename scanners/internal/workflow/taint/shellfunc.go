package taint

import (
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pawl/pawl/internal/parse/shell"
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

// callFunction is given the words of the arguments too.
func (sh *bash) callFunction(f shellFunc, c command, words []*syntax.Word) []value {
	sh.setStatus(shell.AnyStatus)
	if sh.calls == maxFunctionDepth {
		return nil
	}
	if f.inner == nil || sh.work.Used()-sh.workAtStart < exactWork {
		return sh.enter(f, c, words)
	}
	key := sh.callKey(f, c)
	if _, ok := sh.followed[key]; !ok {
		sh.followed[key] = opaque() // For a call to itself.
		reached := len(sh.routes) > 0
		sh.followed[key] = concat(sh.enter(f, c, words)...).withoutText()
		if reached && len(sh.routes) == 0 {
			defer delete(sh.followed, key) // The next call has to exit too.
		}
	}
	return printed(sh.followed[key])
}

func (sh *bash) enter(f shellFunc, c command, words []*syntax.Word) []value {
	// A word that may be split leaves open which argument each later one is.
	var sources []string
	for _, word := range words {
		if p, _ := shell.SoleParameter(word); p != nil && (splits(word) || soleVariable(word) == "@") {
			break
		}
		sources = append(sources, sh.copied(word))
	}
	sh.locals = append(sh.locals, map[string]*value{})
	defer sh.dropLocals()
	defer sh.setArguments(sh.setArguments(c.args[1:]))
	for i, argument := range c.args[1:min(len(sources)+1, len(c.args))] {
		sh.learn(strconv.Itoa(i+1), argument, sources[i])
	}
	defer func(branches int) { sh.branchesAtCall = branches }(sh.branchesAtCall)
	sh.branchesAtCall = sh.branches
	return sh.within(f, c)
}

func (sh *bash) declareLocal(assigns []*syntax.Assign) {
	for _, a := range assigns {
		if a.Name == nil {
			continue
		}
		name, v, source := a.Name.Value, sh.assigned(a), sh.copied(a.Value)
		locals := sh.locals[len(sh.locals)-1]
		if _, isLocal := locals[name]; !isLocal {
			locals[name] = nil
			if hidden, ok := sh.vars[name]; ok {
				locals[name] = &hidden
			}
		}
		if !a.Naked {
			sh.assignOne(a, v, source, true)
		}
	}
}

func (sh *bash) dropLocals() {
	last := len(sh.locals) - 1
	for name, hidden := range sh.locals[last] {
		sh.forget(sh.key(name))
		if delete(sh.vars, name); hidden != nil {
			sh.vars[name] = *hidden
		}
	}
	sh.locals = sh.locals[:last]
}

// within runs a body that may be in another file than the command.
func (sh *bash) within(f shellFunc, c command) []value {
	defer func(in *inner, base, calls int) { sh.inner, sh.base, sh.calls = in, base, calls }(sh.inner, sh.base, sh.calls)
	sh.inner, sh.base, sh.calls = nil, f.base, sh.calls+1
	if f.inner != nil {
		sh.inner = &inner{code: f.inner.code, at: c.at, file: f.inner.file}
	}
	var returned []route
	outer := sh.targets
	sh.targets = targets{subshell: outer.subshell, function: &returned}
	out := sh.Statement(f.body, c.stdin)
	sh.routes, sh.targets = sh.join(sh.routes, returned), outer
	return out
}
