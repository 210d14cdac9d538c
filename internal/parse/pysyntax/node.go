// Package pysyntax parses Python 2 and 3 into a tree, and carries on after a syntax error so that
// the rest of a file can be analysed. It imports only the tokenizer.
package pysyntax

// Kind says what a node is. Each kind's comment shows what the node's fields hold.
type Kind uint8

// The expressions. Parentheses leave no node.
const (
	Bad           Kind = iota // stands for what could not be parsed
	Name                      // Text, also for True, False, None and ...
	Number                    // Text
	String                    // Text is the value; also for bytes
	Format                    // an f-string: List holds each String and Field
	Template                  // a t-string, as Format
	Field                     // {X:Text}, with the fields inside Text in List
	Attribute                 // X.Text
	Index                     // X[Y]
	Slice                     // X:Y:Z
	Call                      // X(List)
	Keyword                   // Text=X
	Star                      // Text X, where Text is * or **
	Tuple                     // (List)
	List                      // [List]
	Set                       // {List}
	Dict                      // {List}, each a Pair or Star
	Pair                      // X: Y
	Comprehension             // Text X List, where Text is the bracket and List holds each Iteration and condition
	Iteration                 // for X in Y
	Unary                     // Text X
	Binary                    // List joined by the operator Text
	Conditional               // Y if X else Z
	Walrus                    // X := Y
	Lambda                    // lambda List: Y
	Await                     // Text X, where Text is "await"
	Yield                     // yield Text X, where Text is "from" or empty
	As                        // X as Y
	ClassPattern              // X(List) in a case
	Param                     // Text: X = Y, inside a Star for *args and **kwargs
)

// The statements. An expression can stand for one too.
const (
	Block     Kind = iota + Param + 1 // List
	Assign                            // List: Y = X, with one element for each target
	AugAssign                         // X Text= Y
	Return                            // return X
	Raise                             // raise X from Y
	Assert                            // assert X, Y
	Delete                            // del X
	Pass
	Break
	Continue
	Global     // global List
	Nonlocal   // nonlocal List
	Import     // import List, each an Alias
	ImportFrom // from Text import List, where Text keeps its leading dots
	Alias      // Text as X
	If         // List holds each Clause
	Clause     // elif X: Y; else: Y; except X: Y; case X if Z: Y
	While      // while X: Y else: Z
	For        // X: Y else: Z, where X is an Iteration
	Try        // try: X, List holds each except Clause, else: Y finally: Z
	With       // with List: Y
	Match      // match X: List, each a Clause
	Def        // def Text(List) -> X: Y, with a Tuple of decorators in Z
	Class      // class Text(List): Y, with decorators as for Def
)

// Node is an expression or a statement. A part that the source leaves out is nil.
type Node struct {
	Kind Kind
	// height counts the nodes on the longest way down.
	height uint16
	// Start and End are byte offsets.
	Start, End int32
	Text       string
	X, Y, Z    *Node
	List       []*Node
}

// Is reports whether n is there and of that kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Walk calls visit on n and, wherever that returns true, on the nodes below.
func Walk(n *Node, visit func(*Node) bool) {
	if n == nil || !visit(n) {
		return
	}
	Walk(n.X, visit)
	for _, child := range n.List {
		Walk(child, visit)
	}
	Walk(n.Y, visit)
	Walk(n.Z, visit)
}
