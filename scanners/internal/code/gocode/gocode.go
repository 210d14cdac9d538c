// Package gocode runs the Go analyzers inside a scan, with no Go toolchain.
//
// A text test picks the declarations in which a finding is possible. Only those are parsed
// and type-checked, against stand-in imports, with the constants that they turn out to need.
package gocode

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/code/rules"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// Scanner checks Go files, whatever platform they are for.
var Scanner = &scan.Scanner{
	Name:  "Go",
	Rules: []*finding.Rule{rules.UnconfinedPathJoin, rules.UntrustedPathJoin, rules.ShellSpawn},
	Wants: func(file *scan.File, _ *scan.Settings) scan.Interest {
		if isGo(file.Path) {
			return scan.OnHit
		}
		return scan.Never
	},
	Literals:   literals,
	MaxSize:    scan.MaxCompanionSize,
	Dependents: dependents,
	Run:        run,
}

func isGo(name string) bool { return strings.HasSuffix(name, ".go") }

// dependents names the changed files' siblings, which may use their constants.
func dependents(tree *scan.Tree, changed []string) []string {
	var names []string
	seen := map[string]bool{}
	for _, name := range changed {
		if dir := path.Dir(name); isGo(name) && !seen[dir] {
			seen[dir] = true
			siblings, _ := goFiles(tree, dir) // The folder may have gone with the file.
			names = append(names, siblings...)
		}
	}
	return names
}

func run(pass *scan.Pass) error {
	file := &unit{
		pass:    pass,
		imports: sync.OnceValue(func() imports { return importsOf(pass.File.Text) }),
	}
	picked := file.pick()
	if pass.Exhaustive {
		// If the whole does not parse, what counts is whether the part that matters does.
		everything := whole(pass.File.Text)
		if file.analyse(excerpt{outline: &everything}) == nil {
			return nil
		}
	}
	if picked.outline == nil {
		return nil
	}
	return file.analyse(picked)
}

// unit is the work on one file.
type unit struct {
	pass    *scan.Pass
	imports func() imports
	// outlined is nil until the method self is called, which most files never need.
	outlined *sibling
	// constants remembers the answers of the method constant.
	constants map[reference]phrase
}

func (u *unit) self() *sibling {
	if u.outlined == nil {
		u.outlined = newSibling(u.pass.File.Path, split(u.pass.File.Text))
	}
	return u.outlined
}

// maxSuspects is how many places in one declaration are tested. With more, it is parsed.
const maxSuspects = 64

// pick returns the part of the file that must be parsed, which has no outline if there is none.
func (u *unit) pick() excerpt {
	s := sifter{unit: u, text: u.pass.File.Text}
	s.sift()
	slices.SortFunc(s.suspects, func(a, b suspect) int { return a.offset - b.offset })
	var picked excerpt
	for rest := s.suspects; len(rest) > 0; {
		n, holds := u.testFirst(rest)
		if holds {
			picked.outline = &u.self().outline
			if decl := picked.find(rest[0].offset); decl >= 0 {
				picked.keep(decl)
			}
		}
		rest = rest[n:]
	}
	return picked
}

// testFirst tests the first n suspects, which are those of one declaration.
func (u *unit) testFirst(suspects []suspect) (n int, holds bool) {
	var words phrase
	var end int
	if u.outlined == nil {
		words, end = functionAt(u.pass.File.Text, suspects[0].offset)
	}
	if words == nil {
		o := u.self()
		decl := o.find(suspects[0].offset)
		span := o.header
		if decl >= 0 {
			span = o.decls[decl].Span
		}
		if end = span.End; end-span.Start <= maxParsed {
			words = lex(o.textOf(span))
		}
	}
	for n = 1; n < len(suspects) && suspects[n].offset < end; {
		n++
	}
	if n > maxSuspects || words == nil || slices.ContainsFunc(suspects[:n], func(s suspect) bool { return s.test == nil }) {
		return n, true
	}
	in := newSketch(words, u.imports())
	return n, slices.ContainsFunc(suspects[:n], func(s suspect) bool { return s.test(in) })
}
