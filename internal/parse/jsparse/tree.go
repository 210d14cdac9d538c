package jsparse

import (
	"iter"
	"strconv"
	"strings"
)

// Kind is the syntactic class of a node.
type Kind uint8

// The kinds of node, each with its children. A part that the source leaves out is a None.
// A pattern is written as the expression that it looks like, with an Assign for a default.
const (
	None Kind = iota
	List      // any number of nodes

	Name     // also this, super and import
	Constant // true, false or null
	Number
	String
	Regexp
	Text        // the literal part of a template
	Template    // Text, expression, Text, ...
	Tagged      // tag, Template
	Array       // elements
	Object      // Property or Spread, ...
	Property    // key, value, type, List of decorators; also a member of a class, an enum or an object type
	Function    // name, List of Param, return type, body
	Param       // pattern, type, default, List of decorators
	Class       // name, superclass, List of Property or Block, List of decorators
	Member      // object, Name
	Index       // object, key
	Call        // callee, arguments...
	New         // callee, arguments...
	Unary       // operand
	Binary      // two or more operands of one operator
	Assign      // target, value
	Conditional // test, then, else
	Sequence    // expressions
	Spread      // operand
	Cast        // operand, type
	Element     // the expressions in a JSX element

	Block       // statements
	Expression  // expression
	Declaration // Param, ...
	If          // test, then, else
	Loop        // init, test, update, body
	ForIn       // target or Declaration, object, body
	ForOf       // target or Declaration, collection, body
	Switch      // value, Case, ...
	Case        // test, statements...
	Try         // Block, pattern, catch Block, finally Block
	Labeled     // Name, statement
	Break       // label
	Continue    // label
	Return      // value
	Throw       // value
	Import      // String, Specifier, ...
	Export      // String or None, Specifier, ...
	Specifier   // the name in the other module, or Star or Default; the name that it is given
	Star        // a whole module
	Default     // a module's default export
	Exported    // declaration
	// ExportDefault holds a declaration or an expression. With the Whole flag it is TypeScript's "export =".
	ExportDefault
	Namespace // name, Block
	Enum      // name, Property, ...
	TypeAlias // name, type; also an interface

	TypeName     // Name or Member, type arguments...
	Union        // types
	Intersection // types
	ArrayType    // element
	ObjectType   // Property, ...
	OtherType    // a type whose structure is not kept. A literal type is a String, Number or Constant.
)

// Flags qualify a node.
type Flags uint8

// The flags, with the kinds that carry them.
const (
	Computed Flags = 1 << iota // Property
	Static                     // Property
	Getter                     // Property
	Private                    // Property
	Field                      // Param of a constructor that also declares a field
	Arrow                      // Function
	Rest                       // Param
	Setter                     // Property

	Var       Flags = 1 // Declaration
	Const     Flags = 2 // Declaration
	Whole     Flags = 1 // ExportDefault
	BodyFirst Flags = 1 // Loop
)

// node holds no pointer, so that the garbage collector never walks a tree.
type node struct {
	kind Kind
	// detail is Flags or an Operator.
	detail       uint8
	height       uint16
	start, end   int32
	first, count int32
}

// Tree is a parsed script.
type Tree struct {
	// Errors holds the offsets of the first syntax errors. Parsing resumed after each.
	Errors []int
	// Limit names the limit at which a part of the script was given up, or is empty.
	Limit string

	src   string
	nodes []node
}

// Root returns the Block of the script's statements.
func (t *Tree) Root() Node { return Node{t, int32(len(t.nodes) - 1)} }

// Node is a place in a tree. The zero Node is a None with no children.
type Node struct {
	tree  *Tree
	index int32
}

var absent node

func (n Node) get() *node {
	if n.tree == nil {
		return &absent
	}
	return &n.tree.nodes[n.index]
}

// Kind returns the node's class.
func (n Node) Kind() Kind { return n.get().kind }

// Exists reports whether the source has this part.
func (n Node) Exists() bool { return n.Kind() != None }

// Has reports whether the node carries one of the flags.
func (n Node) Has(flags Flags) bool { return Flags(n.get().detail)&flags != 0 }

// Operator returns the operator of a Unary, Binary or Assign. That of "+=" is Plus.
func (n Node) Operator() Operator { return Operator(n.get().detail) }

// Start returns the offset of the node's first byte.
func (n Node) Start() int { return int(n.get().start) }

// End returns the offset after the node.
func (n Node) End() int { return int(n.get().end) }

// Len returns the number of children.
func (n Node) Len() int { return int(n.get().count) }

// Child returns a child, or a None.
func (n Node) Child(i int) Node {
	if parent := n.get(); uint(i) < uint(parent.count) {
		return Node{n.tree, parent.first + int32(i)}
	}
	return Node{}
}

// Children yields the children in order.
func (n Node) Children() iter.Seq[Node] { return n.From(0) }

// From yields the children from the given one on.
func (n Node) From(first int) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i := first; i < n.Len(); i++ {
			if !yield(n.Child(i)) {
				return
			}
		}
	}
}

// Source returns the node as it is written.
func (n Node) Source() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.src[n.Start():n.End()]
}

// Value returns what a String or Text stands for, and any other node as it is written.
func (n Node) Value() string {
	text := n.Source()
	if kind := n.Kind(); kind == String {
		text = strings.TrimSuffix(text[1:], text[:1])
	} else if kind != Text {
		return text
	}
	if !strings.Contains(text, `\`) {
		return text
	}
	var value strings.Builder
	for text != "" {
		r, _, rest, err := strconv.UnquoteChar(text, 0)
		if err != nil {
			// An escape that Go does not know stands for its character.
			r, _, rest, _ = strconv.UnquoteChar(text[1:], 0)
		}
		value.WriteRune(r)
		text = rest
	}
	return value.String()
}
