// Package ir is the small instruction set that every language is lowered to for data-flow analysis.
// It imports only the standard library.
package ir

import "sort"

// Span is the bytes Text[Start:End] of a file.
type Span struct {
	Start, End int32
}

// At returns the span between two offsets.
func At(start, end int) Span { return Span{Start: int32(start), End: int32(end)} }

// Overlaps reports whether one of the ordered spans overlaps another.
func Overlaps(spans []Span, with Span) bool {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].End > with.Start })
	return i < len(spans) && spans[i].Start < with.End
}

// Node is one instruction. Every node has a value; that of a statement is unknown.
// A nil *Node is allowed anywhere, and is an unknown value that does nothing.
type Node struct {
	Op Op
	// Indirect marks an argument that is passed by its address, and the target of an Assign that is a pointer to write through.
	Indirect bool
	Span
	Text string
	Args []*Node
	// Up and Slot address a variable: slot Slot of the function Up levels further out.
	Up, Slot int32
	Func     *Func
	Class    *Class
}

// Op says what a node does with its Text and Args.
type Op uint8

// The values.
const (
	// Unknown is an operation that is not modelled. Taint passes from Args to the result.
	Unknown Op = iota
	// Scalar is a number or boolean computed from Args: arithmetic, typeof, instanceof. It carries no taint.
	Scalar
	// String is the constant Text, with escapes decoded.
	String
	// Number is the numeric constant Text. Write a negative one as a single node: "-1".
	Number
	// True is the boolean.
	True
	// False is the boolean.
	False
	// Nil is nil, null, undefined or None.
	Nil
	// Regexp is a regular-expression literal, whose pattern is Text.
	Regexp
	// Local is a variable of a function. Builder.Name makes it.
	Local
	// Global is the name Text: the file's own, else one from File.Wildcards or a sibling file, else a built-in.
	Global
	// Import is the module Text: a file of the tree if the language resolves it, else a library.
	Import
	// Exports is the object that importers of this file see, as module.exports is. It can be assigned to.
	Exports
	// Field is Args[0].Text.
	Field
	// Index is Args[0][Args[1]]. With a constant it is a field, or a place in a list.
	Index
	// Result is the result number Text of the call Args[0]. A library function's first result is its
	// value; its others are unknown, and true where the call succeeded.
	Result
	// Slice is Args[0][Args[1]:Args[2]]. Either bound may be nil.
	Slice
	// Element is any element of Args[0], as a loop sees it. Of an object or a map, it is any value.
	Element
	// Key is any key of Args[0].
	Key
	// Call calls Args[0] with Args[1:], which may be Named or Spread. If Args[0] is a Field, its
	// object is the receiver. Calling a class makes an instance, so "new" is a plain call. So are
	// a decorator, d(function), and a tagged template, tag(Concat). "await x" is x.
	Call
	// Named is Args[0] under the name Text: a keyword argument, or a member of an Object.
	// A member with a computed name has the Text "", and may have that name as Args[1].
	Named
	// Spread is ...Args[0] or *Args[0] in a Call, List or Object. With the Text "**" it spreads keywords.
	Spread
	// Concat is the text of Args, one after another: a template or an f-string.
	Concat
	// Add is Args[0] + Args[1], for text, lists or numbers.
	Add
	// List is a list, tuple or set of Args.
	List
	// Results are the several results of a function, in a language that has no tuples.
	Results
	// Object is a record or map of Args, which are Named or Spread.
	Object
	// Typed is Args[0] with the declared type Args[1]. See Param.Type. With a nil Args[0], it is a fresh
	// value of the type. It makes an Object an instance of a class, as Go's T{...} does.
	Typed
	// Function is a closure of Func.
	Function
	// ClassOf is the class Class.
	ClassOf
	// Leave leaves Args[0] under the key Text, for code that this does not call: on a channel, in a context, with an event.
	// KeyOf makes it.
	Leave
	// Take is what any code leaves under the key Text, or Args[0]. With neither it is nil, and an If on it skips its first arm.
	Take
	// Super is the receiver, with methods looked up from the base classes on. Calling it calls their constructor.
	Super
)

// The conditions. Write a != b as Not(Equal), a > b as Less(b, a), and a >= b as Not(Less).
const (
	// Not is !Args[0].
	Not Op = iota + Super + 1
	// And is Args[0] && Args[1], and yields one of them.
	And
	// Or is Args[0] || Args[1], or ??, and yields one of them.
	Or
	// Equal is Args[0] == Args[1].
	Equal
	// Less is Args[0] < Args[1].
	Less
	// In asks whether Args[0] is an element, key or substring of Args[1].
	In
)

// The statements.
const (
	// Block runs Args in order, and has the value of the last.
	Block Op = iota + In + 1
	// Assign stores Args[1] in Args[0], a Local, Global, Field, Index or Exports, and has that value.
	// Lower destructuring to a Builder.Temp, and one Assign for each name.
	Assign
	// Append adds Args[1:], which may be Spread, to the list Args[0] in place. It serves comprehensions.
	Append
	// If runs Args[1] if Args[0] holds, else Args[2], and has the value of either: it is also ?: and
	// the arms of a switch. Args[2] may be nil.
	If
	// Loop runs Args any number of times. Start with If(Not(condition), Break), or assign an Element.
	Loop
	// Switch runs Args once, and is what a Break within it leaves. Its body is a chain of If. Text is its label, if any.
	Switch
	// Break leaves the innermost Loop or Switch that has the label Text, or that has none.
	Break
	// Continue starts the innermost Loop again.
	Continue
	// Return leaves the function with Args[0], if there is one.
	Return
	// Yield adds Args[0] to the list that the function returns.
	Yield
	// Throw evaluates Args and leaves by an exception or a panic.
	Throw
	// Try runs Args[0], then Args[1] if that throws, then Args[2] in any case. Args[1] is nil
	// if nothing is caught. Several handlers are a chain of If on unknown conditions.
	Try
	// Discard is an expression statement: it evaluates Args[0], whose value nothing uses.
	Discard
	// Unparsed stands for text that the parser had to skip.
	Unparsed
)

// ErrorResult follows the number of a Result that is an error, and so is nil where the call succeeded.
const ErrorResult = "!"

// New returns a node without a Text.
func New(op Op, at Span, args ...*Node) *Node { return &Node{Op: op, Span: at, Args: args} }

// NewText returns a node with a Text.
func NewText(op Op, at Span, text string, args ...*Node) *Node {
	return &Node{Op: op, Span: at, Text: text, Args: args}
}

// Arg returns Args[i], or nil if there is none.
func (n *Node) Arg(i int) *Node {
	if n == nil || i >= len(n.Args) {
		return nil
	}
	return n.Args[i]
}
