// Package model is the format of the tables that tell the flow engine what libraries do:
// their sources, sinks and sanitizers. It imports only the standard library.
package model

// Library is the table of one library or framework.
type Library []Entry

// Entry says what some names of a library are or do. Several entries may give the same name; they add up.
//
// A name is a module as Language.Resolve spells it, then members, with dots between. Calls leave no
// mark, and a class is named as its instances are: git.Repo(".").git.log is "git.Repo.git.log", and so
// is repo.git.log where repo is declared as a git.Repo. A built-in has no module: "open". A default
// import is the module itself. "*" stands for any one member that has no entry of its own.
// "?.name" is a method of any value that has no better match, such as a string or a list.
//
// A call that has no entry passes taint from its receiver and arguments to its result, and calls
// the functions among its arguments with that taint.
type Entry struct {
	// Names are separated by spaces, and braces list alternatives: "fs.{read,write}File{,Sync}".
	Names string

	// Is makes these names aliases of another, with all its members: "fs/promises" is "fs".
	Is string
	// Returns names the type of a call's (first) result, or of a field's value or elements, when it is not the name itself.
	Returns string

	// Source makes the value untrusted, with all that is read from it or returned by calling it.
	// A member with an entry of its own is judged by that. As a parameter's type, it taints the parameter.
	Source Source
	// Segment marks a Source that is a route's parameter, which holds no slash unless the route says so.
	// Unless it is named as a path or is decoded, it only gives a warning at a file sink.
	Segment bool
	// Starred marks a Segment whose router names the rest of a path "*", so that other names say nothing.
	Starred bool
	// Content marks a Source that is the content of a zip entry. Of the file calls, it counts only at those that make a link.
	Content bool
	// Keeps marks an object that lasts for one request. What middleware stores on it is there for the handlers after it.
	Keeps bool
	// Fills is the argument that a call fills with its Source, or else with the taint of its
	// receiver and other arguments: a decoder's target.
	Fills Arg
	// Sanitizes lists what the result is safe from. As a declared type, it says what the value cannot hold.
	Sanitizes Danger
	// Checks lists what the operands are safe from where the result is true, or an error that is nil.
	Checks Danger
	// Asserts lists what the operands are safe from once the call has returned.
	Asserts Danger

	// Does is what a call computes from its operands.
	Does Effect
	// Test is the question that Locates asks.
	Test Effect
	// Unless is an argument with which the entry does not apply, such as an option that turns a check off. A plain true does not count.
	Unless Arg
	// Limit is the argument with which a call that Splits leaves the rest of the text as its last piece.
	Limit Arg
	// Path is what is known of a result that is a file path.
	Path PathTrait
	// Of are the operands of Does, Sanitizes, Checks and Asserts, in order.
	// The default is {"this", "0+"} for a "?." name, and {"0+"} otherwise.
	Of []Arg
	// Text is the value of a constant, such as "/" for a path separator.
	Text string

	Sinks   []Sink
	Process *Process
	Handler *Handler
}

// Arg picks arguments of a call:
//
//	"0", "1"    by position        "1+"      that one and all later ones
//	"last"      the last one       "this"    the receiver
//	"cwd="      a keyword          "0|file=" the first of these that is given
//	"args=*"    the elements of one
//	"1.cwd"     a field of one     "0+.cwd"  that field of any that has it
type Arg string

// Source is a kind of untrusted or otherwise notable value. Other questions add their own kinds.
type Source string

// The sources of the code rules.
const (
	Request      Source = "request"       // any part of an HTTP or RPC request, or an upload's name
	ToolArgument Source = "tool-argument" // an argument of an MCP tool, or a variable of a resource's address
	ArchiveEntry Source = "archive-entry" // an entry's name or link target
	Declared     Source = "declared"      // what the project's configuration calls a source

	Reply     Source = "reply"     // what a remote server answers
	Listing   Source = "listing"   // a name from a folder
	Parameter Source = "parameter" // a parameter of a library's exported function; the engine finds these

	// Own is what the program's user gives it: its arguments, environment and configuration.
	Own Source = "own"
)

// Danger is a set of ways in which a value can do harm.
type Danger uint16

// The dangers. Other questions add their own, below the highest bit.
const (
	Traversal Danger = 1 << iota // it names a file outside the intended folder
	Shell                        // a shell reads it as syntax
	Option                       // a program reads it as an option

	// Everything is what a number, a boolean, a hash or an enumeration is safe from.
	Everything = ^Danger(0)
)

// Sink is an argument that must not be untrusted.
type Sink struct {
	Danger Danger
	Arg    Arg
	// Unless is an option that makes the call safe if it is given and is not false or nil: sendFile's "1.root".
	Unless Arg
	// If, when set, is an option without which the call is safe.
	If Arg
	// Except is the one constant of Unless that does not make it safe: "fully_trusted".
	Except string
	// Refuses is a source, by its name in the tables, that the call checks itself.
	Refuses string
	// Extracts marks a call that unpacks the archive in Arg without confining its entries.
	Extracts bool
	// AnyArchive makes the entries untrusted wherever the archive came from.
	AnyArchive bool
	// Format is the argument that names the archive's format, where a zip is safe. An archive that is not input then only gives a warning.
	Format Arg
	// OnlyPaths marks a method with a common name, which counts only if its argument is seen to be a file path.
	OnlyPaths bool
	// OnlyFolder marks a call that only lists or makes a folder. Given a whole path, as by a folder picker, it gives a warning.
	OnlyFolder bool
	// Clears marks a call that removes a folder with all that is in it, for which even a name without a slash can be too much: "..".
	Clears bool
	// Probes marks a call that only asks whether a file exists, or for its size. It is not reported
	// by itself, but a containment test before it guards file access.
	Probes bool
}

// Folder returns the sink of a call that lists or makes the folder in an argument.
func Folder(arg Arg) []Sink { return []Sink{{Danger: Traversal, Arg: arg, OnlyFolder: true}} }

// Tree returns the sink of a call that removes the folder in an argument, and all that is in it.
func Tree(arg Arg) []Sink { return []Sink{{Danger: Traversal, Arg: arg, Clears: true}} }

// IfPath returns the sink of a call that opens an argument only if that is seen to be a file path.
func IfPath(arg Arg) []Sink { return []Sink{{Danger: Traversal, Arg: arg, OnlyPaths: true}} }

// Process describes a call that starts a program. The engine judges shells, wrappers such as sudo,
// batch files and options. The result remembers the program, for WritesInput.
type Process struct {
	// Prefix are constant words that come before Words. "$name" is the called member's own name,
	// with "_" as "-", so {"git", "$name"} describes every method of GitPython's repo.git.
	Prefix []string
	// Words are the program and its arguments. Lists among them are flattened, and objects and functions left out.
	Words []Arg
	// Line is a command that a shell always parses, as exec's and os.system's. It replaces Words.
	Line Arg
	// Shell is the option that, unless it is missing or false, has a shell parse the Words.
	Shell Arg
	// Splits is set when the call cuts each of its Words at spaces, without a shell. In a tagged template,
	// only the constant parts are cut: set Template too.
	Splits, Template bool
	// Argv0 is set when the first argument only repeats the program's name.
	Argv0 bool
	// QuotesBatch is set when the call escapes the arguments of a Windows batch file.
	QuotesBatch bool
	// Input is the text for the program's standard input.
	Input Arg
}

// Handler describes a call, or a decorator, that registers functions for a framework to call.
// As "@app.get(path)" is app.get(path)(function), and calls leave no mark in names, one entry
// serves the decorator with and without arguments. The call returns the function.
type Handler struct {
	// Func picks the functions, also within lists. Of a class or an object, it takes the Methods.
	Func    Arg
	Methods []string
	// When, if set, is a condition: argument "0" is this constant text, or this name of a library.
	When string
	// Params describe the function's parameters in order, and Rest all further ones. A parameter whose
	// declared type has an entry or is a scalar is judged by its type. So is one whose Default is a call of an entry
	// that Sanitizes, such as FastAPI's Depends.
	Params []Input
	Rest   Input
	// Collects is set for a listener that gathers a stream. What it stores is there for the listeners after it.
	Collects bool
	// Precedes is set for a function that runs before the other handlers of its file. They run only if it returns nothing.
	Precedes bool
	// Schema picks an object of schemas, or a schema, that the first untrusted parameter has passed.
	Schema Arg
	// Types picks a list of the parameters' types, in order.
	Types Arg
}

// Input is what a framework passes to a handler: an instance of a type, or a value that is untrusted as a whole.
type Input struct {
	Type   string
	Source Source
}
