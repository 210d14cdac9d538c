// Package dynamic holds the parts of the code rules that JavaScript and Python have in common.
// A Language tells them what the libraries of each are called.
package dynamic

import (
	"slices"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/code/program"
	"github.com/pawl/pawl/scanners/internal/code/rules"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// MaxSize is the largest file, in bytes, that is tokenized.
const MaxSize = 32 << 20

// Rules returns the rules that a Checker reports.
func Rules() []*finding.Rule {
	return []*finding.Rule{rules.UnconfinedPathJoin, rules.UntrustedPathJoin, rules.ShellSpawn}
}

// Role is what a library function or value means to the rules.
type Role uint16

// The roles. One function can have several.
const (
	// Normalises returns a tidied form of its path.
	Normalises Role = 1 << iota
	// Joins puts its arguments together as a path.
	Joins
	// Relates returns one path relative to another.
	Relates
	// Converts returns its first argument in another form.
	Converts
	// Locates is, or returns, the path of a folder or file.
	Locates
	// Separates is the platform's path separator.
	Separates
	// Defuses returns text that means nothing to a shell.
	Defuses
	// Opens takes a path to the file system as its first argument.
	Opens
	// Moves takes one as its second argument.
	Moves
	// Untrusted comes from a request or an archive.
	Untrusted
)

// Language describes a language's libraries.
type Language struct {
	// Role returns the roles of an origin.
	Role func(origin string) Role
	// MethodRole returns the roles of a method or property whatever its receiver, which counts as the first argument.
	MethodRole func(name string) Role
	// IsSeparator reports whether an expression is the platform's separator.
	IsSeparator func(program.Expr) bool
	// IsStatement reports whether nothing uses the value of a call.
	IsStatement func(program.Call) bool
	// Confine and Spawn are the repairs, for messages.
	Confine, Spawn string
}

// Checker reports the findings of one script.
type Checker struct {
	*Language
	pass       *scan.Pass
	predicates []string
	fixed      map[scan.Span]bool
}

// NewChecker returns a checker that reports to the pass.
func NewChecker(language *Language, pass *scan.Pass) *Checker {
	return &Checker{Language: language, pass: pass, predicates: rules.Predicates(pass.Settings), fixed: map[scan.Span]bool{}}
}

// CheckCalls runs on each call the check, if any, that checkFor gives for the name of its function.
func CheckCalls(f *program.File, needs Need, checkFor func(name string) func(program.Call)) {
	checked := -1
	for open, name := range f.Calls(needs == PrefixTest) {
		if check := checkFor(name); check != nil && open != checked {
			if call, ok := f.CallAt(open); ok {
				check(call)
			}
			checked = open
		}
	}
}

// IsPredicate reports whether the name is that of a containment function.
func (c *Checker) IsPredicate(name string) bool { return slices.Contains(c.predicates, name) }

// has reports whether e may be something with one of the roles.
func (c *Checker) has(e program.Expr, roles Role) bool {
	return slices.ContainsFunc(e.Origins(), func(origin string) bool { return c.Role(origin)&roles != 0 })
}

// applied returns the operands of e, if it is a call with one of the roles.
func (c *Checker) applied(e program.Expr, roles Role) ([]program.Expr, bool) {
	call, ok := e.Call()
	switch {
	case !ok:
		return nil, false
	case c.has(call.Callee, roles):
		return call.Args, true
	case call.Method != "" && c.MethodRole(call.Method)&roles != 0 && !c.has(call.Callee, ^Untrusted):
		return append([]program.Expr{call.Receiver}, call.Args...), true
	default:
		return nil, false
	}
}

// traces reports whether test accepts a value of e, or something from which a call with one of the roles made it.
func (c *Checker) traces(e program.Expr, through Role, test func(program.Expr) bool) bool {
	var search program.Search
	var visit func(program.Expr) bool
	visit = func(value program.Expr) bool {
		if test(value) {
			return true
		}
		operands, _ := c.applied(value, through)
		return len(operands) > 0 && search.Any(operands[0], visit)
	}
	return search.Any(e, visit)
}

// comesFrom reports whether e may be the result of a call with one of the roles.
func (c *Checker) comesFrom(e program.Expr, roles Role) bool {
	return c.traces(e, Converts, func(value program.Expr) bool {
		_, ok := c.applied(value, roles)
		return ok
	})
}
