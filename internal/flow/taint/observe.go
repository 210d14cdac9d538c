package taint

import (
	"hash/maphash"
	"maps"
	"slices"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

// Observer answers questions that tables cannot, because they depend on a call's arguments:
// open("~/.ssh/id_rsa") is a source, and open("notes.txt") is not.
type Observer interface {
	// Call sees each call of a name in the tables, and may replace its result.
	Call(Call) (result Answer, replaces bool)
}

// Answer is the result of a call, as an Observer has it.
type Answer struct {
	// Text, if set, makes it a constant.
	Text string
	// Source, if set, taints it with an origin of this Name.
	Source model.Source
	Name   string
	// Keeps adds the taints of the call's arguments and receiver.
	Keeps bool
}

// Script says what Observe is to run.
type Script struct {
	Tree flow.Tree
	// Focus holds, for the script and for each module that it imports, the ordered spans whose functions are
	// run even if nothing calls them. The top level of each of these files is run too.
	Focus map[string][]ir.Span
	// FollowsEveryCall also follows the calls that are given nothing untrusted, which takes much longer.
	FollowsEveryCall bool
}

// Observe runs a script for an observer. It makes no findings.
func (e *Engine) Observe(script Script, observer Observer) (problems []Problem) {
	tree, focus := script.Tree, func(path string) []ir.Span { return script.Focus[path] }
	a := &analysis{
		language: e.language, options: Options{Tree: tree, Focus: focus, Hits: focus}, tree: tree, symbols: e.symbols(), seed: maphash.MakeSeed(),
		workspace: e.language.Open(tree), observer: observer, followsEveryCall: script.FollowsEveryCall, expressions: map[string]*expression{},
		kept: map[hitKey]int{}, passages: map[passage]bool{}, dropped: map[string]bool{}, problems: map[string]Problem{}, functions: map[Place]*funcInfo{},
		interfaces: map[string]map[Place]bool{}, mail: map[string]*mailbox{}, allowance: 20 * stepsPerRun,
	}
	in := a.newInterpreter()
	for _, path := range slices.Sorted(maps.Keys(script.Focus)) {
		if !in.survives(path, func() { in.runFile(path, focus(path), false) }) {
			break
		}
	}
	for _, name := range slices.Sorted(maps.Keys(a.problems)) {
		problems = append(problems, a.problems[name])
	}
	return problems
}

// CanonicalNames returns the names under which an Observer sees the calls of a table's names, which may be aliases.
func (e *Engine) CanonicalNames(names string) (canonical []string) {
	for _, name := range expand(names) {
		if s := e.symbols().find(name); s != nil {
			canonical = append(canonical, s.name)
		}
	}
	return canonical
}

// observeUnknown shows the observer a call of a function that cannot be traced, if the tables have "unknown." and its name.
func (in *interpreter) observeUnknown(k *call) *value {
	if in.observer == nil || in.symbols.find("unknown."+k.name) == nil {
		return nil
	}
	return in.observe(in.symbols.find("unknown."+k.name), k)
}

// observe returns the observer's result for a call, or nil.
func (in *interpreter) observe(s *symbol, k *call) *value {
	if in.observer == nil {
		return nil
	}
	answer, replaces := in.observer.Call(Call{Name: s.name, Place: in.site(k.at).place(), in: in, s: s, k: k})
	if !replaces {
		return nil
	}
	v := opaque(k.name)
	if answer.Text != "" {
		v = newConstant(answer.Text)
	}
	if answer.Source != "" {
		v.taints = in.sourced(answer.Source, answer.Name, k.at)
	}
	if answer.Keeps {
		v.taints = addTaints(slices.Clone(v.taints), taintsOf(k.valuesAndReceiver()...))
	}
	v.symbol, v.path = s.returns, s.Path&^model.Restarts
	in.callBack(k, v)
	return v
}
