package taint

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/flow/model"
)

// declaration is a function that the project's configuration describes.
type declaration struct {
	// owner is the module, package or class, or "" for any.
	owner  string
	symbol *symbol
}

// indexDeclared returns the project's own entries by the functions' names.
func indexDeclared(library model.Library) map[string][]declaration {
	index := map[string][]declaration{}
	for _, entry := range library {
		dot := strings.LastIndexByte(entry.Names, '.')
		s := &symbol{name: entry.Names}
		s.add(entry, nil)
		name := entry.Names[dot+1:]
		index[name] = append(index[name], declaration{owner: lastName(entry.Names[:max(dot, 0)]), symbol: s})
	}
	return index
}

func lastName(qualified string) string {
	return qualified[strings.LastIndexAny(qualified, "./")+1:]
}

func (a *analysis) isPredicate(name string) bool {
	return name != "" && slices.ContainsFunc(a.predicates, func(predicate string) bool {
		return len(predicate) == len(name) && predicate == coderule.PredicateName(name)
	})
}

// callDeclared makes a call of a containment function, or of one that the project describes. It is nil for any other.
func (in *interpreter) callDeclared(callee *value, k *call) *value {
	for _, name := range [...]string{k.name, callee.text} {
		if in.isPredicate(name) && k.node != nil && k.node.Arg(0).Text != "" {
			return in.callPredicate(name, k)
		}
		var sum *symbol
		for _, d := range in.declarations[name] {
			if d.owner == "" || slices.Contains(ownersOf(callee, k), d.owner) {
				if sum == nil {
					sum = &symbol{name: d.symbol.name}
				}
				sum.add(d.symbol.Entry, nil)
			}
		}
		if sum != nil {
			if k.discarded {
				sum.Asserts = sum.Sanitizes
			}
			sum.Checks, k.discarded = sum.Sanitizes, false
			return in.callLibrary(sum, callee, k)
		}
	}
	return nil
}

// ownersOf returns the names by which a function's module, package, class or object is known.
func ownersOf(callee *value, k *call) []string {
	owners := []string{lastName(callee.owner)}
	file := ""
	if k.receiver != nil {
		owners = append(owners, lastName(k.receiver.text), nameOf(k.nodeOf("this")))
		if k.receiver.typ != nil {
			owners = append(owners, k.receiver.typ.text)
		}
	}
	switch {
	case callee.closure != nil && callee.closure.fn != nil:
		file = callee.closure.home.module.Path
	case callee.later != nil && callee.later.module != nil && len(callee.later.module.Files) > 0:
		file = callee.later.module.Files[0]
	case callee.later != nil:
		file = callee.later.frame.module.Path
	}
	return append(owners, Stem(file), path.Base(path.Dir(file)))
}

func (in *interpreter) callPredicate(name string, k *call) *value {
	args := tupleOf(k.values()...)
	confined := safeFacts(args, traversal)
	if k.discarded {
		in.reportDiscarded(k, name)
	}
	if hasAny(words(name), "assert", "require", "must", "ensure") {
		in.assume(confined)
	}
	v := sanitized(&value{text: name, taints: in.derived(name, args), marks: verdict, path: model.FilePath}, traversal|option)
	v.proof = &proof{ifTrue: confined}
	return v
}
