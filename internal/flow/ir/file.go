package ir

// File is a lowered source file.
type File struct {
	// Path is slash-separated and relative to the root of the tree.
	Path string
	Text string
	// Top is the code that runs when the file is loaded. Its names are Globals.
	Top *Func
	// Bindings are Globals that are evaluated on first use, wherever they stand in the file:
	// imports, hoisted functions, and all of Go's declarations.
	Bindings map[string]*Node
	// Exports are what importers see beside the members of the Exports object, evaluated on first
	// use. The default export is named "default".
	Exports map[string]*Node
	// Wildcards are the modules all of whose names this file takes: "from m import *", "export * from".
	Wildcards []string
	// Funcs are the functions and methods outside any other function. The Builder collects them.
	Funcs []*Func
	// Pending, if set, holds declarations that add to Bindings once they are lowered.
	Pending Pending
	// Skipped is the text that could not be parsed. It makes the scan incomplete if it holds a trigger.
	Skipped []Span
	// SkipCause says why, if it was not a syntax error.
	SkipCause string
}

// Pending lowers declarations on demand.
type Pending interface {
	// Named lowers those that declare a name.
	Named(name string)
	// Within lowers those whose span is needed.
	Within(needed func(Span) bool)
}

// Func is a function, method or lambda.
type Func struct {
	// Name is "" for an anonymous function. A lambda that is assigned to a name should take it.
	Name string
	// Span is the whole declaration.
	Span
	// Receiver is the Local for this or self, if the function has one of its own. It is not among Params.
	Receiver *Node
	// ReceiverType names the class of a method that is declared outside it, as Go's are.
	ReceiverType *Node
	Params       []Param
	// Result is the declared type of the (first) result, if any. It is used when the body is not followed.
	Result *Node
	Body   *Node
	// Slots counts the function's variables.
	Slots int32
	// Lower, if set, fills in Receiver, Params, Result and Body on first use. See Builder.Later.
	Lower func()
}

// Param is a parameter. A destructuring one is a Builder.Temp that the body's first statements take apart.
type Param struct {
	// Name matches keyword arguments.
	Name string
	Span
	// Var is the Local that receives the argument.
	Var *Node
	// Type is an expression for the declared type, evaluated outside the function: a class of the tree, or a name
	// in a library table such as Field(Import("express"), "Request") or Global("int"). Leave out pointers,
	// Optional and Promise. A List of one type is a list of it; an Object of types is a record; a String or an Or
	// of them is an enumeration; a Scalar is any number or boolean.
	Type *Node
	// Default is evaluated inside the function when the argument is missing.
	Default *Node
	// Rest collects the remaining positional arguments, and Keywords the remaining named ones.
	Rest, Keywords bool
	// IsInjected is set if the body starts by giving the parameter its value.
	IsInjected bool
}

// Setter follows the name of a property in that of the method which runs when it is assigned to.
const Setter = " setter"

// Class is a class, a struct, or an interface that declares fields.
type Class struct {
	Name string
	Span
	// Bases are base classes and embedded types.
	Bases []*Node
	// Members are Named nodes: methods (a Function, or a decorator's Call on one) and initial values of fields.
	// Static members are among them. An initial value that uses "this" belongs in the constructor.
	Members []*Node
	// Fields are the declared fields, in order, with Name and Type. A class that has no constructor takes
	// them as its arguments, as a dataclass does.
	Fields []Param
	// Constructor is the name of the member that initialises an instance.
	Constructor string
}
