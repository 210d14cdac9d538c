package govalue

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// How is the way in which a write gives a variable its value.
type How uint8

// The ways to write.
const (
	// Unknown is a parameter, or a write that is not understood. It has no Value.
	Unknown How = iota
	// Zero is a declaration without a value.
	Zero
	// Set assigns Value, or its result number Result.
	Set
	// Append is "+= Value".
	Append
	// Element takes the elements of Value in a range loop.
	Element
	// Filled hands the variable's address to the call in Value.
	Filled
)

// Write is one place that gives a variable or constant a value.
type Write struct {
	How    How
	Value  ast.Expr
	Result int
	// Target is the name that is written to.
	Target *ast.Ident

	after token.Pos // where the write has taken effect
	block ast.Node  // within it, the write precedes all that follows; nil for a partial write
	loop  ast.Node  // the outermost loop or function literal that can repeat it, or nil
}

// maxWrites keeps the work for one use bounded. A variable with more is unknown.
const maxWrites = 256

func (x *Index) record(node ast.Node, stack []ast.Node) bool {
	switch node := node.(type) {
	case *ast.Field:
		for _, name := range node.Names {
			x.typeOf[x.Object(name)] = node.Type
			x.add(name, Write{after: node.End()}, stack)
		}
	case *ast.ValueSpec:
		for i, name := range node.Names {
			x.typeOf[x.Object(name)] = node.Type
			x.add(name, assignment(node, node.Values, i, len(node.Names)), stack)
		}
	case *ast.AssignStmt:
		for i, target := range node.Lhs {
			write := assignment(node, node.Rhs, i, len(node.Lhs))
			if node.Tok != token.ASSIGN && node.Tok != token.DEFINE {
				write.How = Append
			}
			x.add(target, write, stack)
		}
	case *ast.RangeStmt:
		stack = append(stack, node)
		x.add(node.Key, Write{after: node.Body.Pos()}, stack)
		x.add(node.Value, Write{How: Element, Value: node.X, after: node.Body.Pos()}, stack)
	case *ast.UnaryExpr:
		if node.Op == token.AND {
			write := Write{How: Filled, Value: node, after: node.End()}
			if call, ok := stack[len(stack)-1].(*ast.CallExpr); ok {
				write.Value = call
			}
			x.add(node.X, write, stack)
		}
	case *ast.Ident:
		x.recordCapture(node, stack)
	}
	return true
}

func assignment(node ast.Node, values []ast.Expr, i, targets int) Write {
	switch len(values) {
	case targets:
		return Write{How: Set, Value: values[i], after: node.End()}
	case 0:
		return Write{How: Zero, after: node.End()}
	default:
		return Write{How: Set, Value: values[0], Result: i, after: node.End()}
	}
}

func (x *Index) add(target ast.Expr, write Write, stack []ast.Node) {
	partial := write.How == Filled
	if element, ok := target.(*ast.IndexExpr); ok {
		target, write, partial = element.X, Write{after: write.after}, true
	}
	id, ok := ast.Unparen(target).(*ast.Ident)
	if !ok {
		return
	}
	obj := x.Object(id)
	// Of a package's variable only the initial value is known, whichever files are at hand.
	if obj == nil || isGlobal(obj) && obj.Pos() != id.Pos() {
		return
	}
	write.Target = id
	for _, outer := range slices.Backward(stack) {
		switch outer.(type) {
		case *ast.ForStmt, *ast.RangeStmt, *ast.FuncLit:
			if obj.Pos() < outer.Pos() {
				write.loop = outer
			}
		}
		switch outer.(type) {
		case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause, *ast.IfStmt, *ast.SwitchStmt, *ast.ForStmt, *ast.RangeStmt:
			if write.block == nil && !partial {
				write.block = outer
			}
		}
	}
	x.writes[obj] = append(x.writes[obj], &write)
}

func (x *Index) recordCapture(id *ast.Ident, stack []ast.Node) {
	if variable, ok := x.info.Uses[id].(*types.Var); ok {
		for _, outer := range slices.Backward(stack) {
			if outer.Pos() < variable.Pos() {
				return
			}
			if literal, ok := outer.(*ast.FuncLit); ok {
				x.closure[id] = literal
				return
			}
		}
	}
}

func isGlobal(obj types.Object) bool { return obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope() }

// Reaching returns the writes whose value a use of a name may see, the latest first.
// An Append hides earlier writes as a Set does: its Target is a use that sees them.
func (x *Index) Reaching(use *ast.Ident) []*Write {
	obj := x.Object(use)
	if obj == nil && x.Missing != nil {
		x.Missing("", use.Name)
	}
	writes := x.writes[obj]
	if len(writes) == 0 || len(writes) > maxWrites {
		return []*Write{{Target: use}}
	}
	if isGlobal(obj) {
		if _, ok := obj.(*types.Var); ok {
			return []*Write{writes[0], {Target: use}}
		}
		return writes
	}
	var reaching []*Write
	hidden := obj.Pos() // what is written before this place cannot be seen
	for _, write := range slices.Backward(writes) {
		if write.after <= use.Pos() {
			reaching = append(reaching, write)
			if write.block != nil && Holds(write.block, use.Pos()) {
				hidden = write.after
				break
			}
		}
	}
	closure := x.closure[use]
	runsLater := closure != nil && hidden <= closure.Pos()
	for _, write := range writes {
		repeats := write.loop != nil && Holds(write.loop, use.Pos()) && hidden <= write.loop.Pos()
		if write.after > use.Pos() && (repeats || runsLater) {
			reaching = append(reaching, write)
		}
	}
	return reaching
}

// maxSteps bounds the writes that one question follows.
const maxSteps = 1024

// Trail follows variables for one question, and visits each write once.
type Trail struct {
	*Index
	seen map[*Write]bool
}

// Trail starts a question.
func (x *Index) Trail() *Trail { return &Trail{Index: x, seen: map[*Write]bool{}} }

// Any reports whether a write that reaches the use, and is new to the trail, passes the test.
// Past the trail's limit, every value is Unknown.
func (t *Trail) Any(use *ast.Ident, test func(*Write) bool) bool {
	if len(t.seen) >= maxSteps {
		return test(&Write{Target: use})
	}
	for _, write := range t.Reaching(use) {
		if !t.seen[write] {
			if t.seen[write] = true; test(write) {
				return true
			}
		}
	}
	return false
}
