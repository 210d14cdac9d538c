// Package flow is the data-flow engine: it follows untrusted values through lowered code to the calls that
// they must not reach. It may import its own folders and internal/parse; each language's front end imports it.
package flow

import (
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

// Language is a front end. It keeps no state.
type Language struct {
	// Name is for messages: "Go".
	Name string
	// Owns reports whether a path has one of the language's extensions.
	Owns func(path string) bool

	// Triggers are the literals that make a file worth starting from, ignoring ASCII case: those without which it
	// can hold no source of outside input or replies, no process, no extraction and no containment test.
	// File sinks need none, since values are followed there.
	Triggers []string
	// Focus, if set, is given the triggers' occurrences in a file, in order, and returns the spans that matter, in order.
	// Only functions that overlap one are run by themselves. With none, the file is not parsed unless a value goes there.
	Focus func(path, text string, hits []ir.Span) []ir.Span

	// Lower parses and lowers a file, and may be called for many at once. It skips what it cannot parse, and notes
	// that in File.Skipped. An error, best a *LimitError, means that there is no result at all.
	// Nodes may be nested MaxDepth deep; the engine does not look below that.
	Lower func(path, text string) (*ir.File, error)

	// Libraries returns the tables. It is called once, on first need.
	Libraries func() []model.Library

	// Open returns the language's view of one tree. Its methods are never called at once, so it can cache freely.
	Open func(Tree) Workspace

	// Handover says from the text around a name whether code may leave a value under it, or take one. See ir.Leave.
	Handover func(before, name, after string) Handover
	// Getters are texts without which a file has no function that returns what it takes.
	Getters []string

	// Private reports whether a name of a function, class or method is not for other packages' use.
	Private func(name string) bool
	// ExportsGlobals is set when importers see every Global of a file, as in Go and Python.
	ExportsGlobals bool
	// DetachedMethods is set when a package's files share their Globals, and method M of type T is the Global "T.M".
	// MayDeclare then tells from a file's text whether it can have a Global. In any language, it may be asked about a method, ".M".
	DetachedMethods bool
	MayDeclare      func(text, name string) bool
}

// Handover is what code does with a name under which values pass between functions that do not call each other.
type Handover uint8

// The parts in a handover. The zero value is none.
const (
	Leaves Handover = iota + 1
	Takes
	// TakesNearby takes only what code in the same folder leaves.
	TakesNearby
)

// MaxDepth is how deeply nodes can be nested.
const MaxDepth = 2000

// TooDeep is the cause of a problem with a file that passes MaxDepth.
const TooDeep = "it has more than 2000 levels of nesting, which is the limit"

// Tree gives a front end the files around the one at hand. Paths are slash-separated, and "." is the root.
type Tree interface {
	// Read returns a file's decoded text, and whether there is such a file.
	Read(path string) (string, bool)
	IsFile(path string) bool
	// List returns the paths of the files in a folder, sorted.
	List(dir string) []string
	// Paths returns every file's path, sorted. It takes time in proportion to the tree.
	Paths() []string
}

// Workspace knows how the files of one tree find each other.
type Workspace interface {
	// Resolve says what the Text of an Import means in a file.
	Resolve(from, module string) Module
	// Entries returns the files whose exports are the public interface of the library that a file is
	// part of: a package's main files, or the file itself if others may import it. It is nil for an application,
	// and empty for a part of a library that only its other packages can import.
	Entries(path string) []string
	// IsProgram reports whether a file that has Entries is part of a program, which was not made to be imported.
	IsProgram(path string) bool
	// Role says what a file is for.
	Role(path string) Role
}

// Module is the target of an import.
type Module struct {
	// Files are the module's files in the tree: one, or in Go those of a package.
	Files []string
	// Library is the module's name in the tables, if it is not in the tree: "fs" for "node:fs".
	Library string
	// Submodules, if set, is what to put before a member's name to import it, when the Files lack that
	// member: "pkg." for Python's package pkg. A namespace package has this and no Files.
	Submodules string
}

// Siblings is the module that Resolve is asked for to find the files that share a file's Globals,
// as those of a Go package do. Other languages answer with the zero Module.
const Siblings = "<siblings>"

// Role is what a file is for. It decides a finding's level.
type Role uint8

// The roles.
const (
	// Shipped code is the program or library itself.
	Shipped Role = iota
	// Tool is a maintainer's script: a build, a release, a benchmark or an example.
	Tool
	// Test is a test, or its helper.
	Test
)

// LimitError says why a file cannot be analysed at all.
type LimitError struct {
	Offset int
	// Cause is shown to users, as in "it has more than 2000 levels of brackets, which is the limit".
	Cause string
}

func (e *LimitError) Error() string { return e.Cause }
