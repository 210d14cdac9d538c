package shellspawn

import (
	"go/ast"
	"slices"

	"github.com/pawl/pawl/internal/flow/govalue"
)

// word is one argument, or a list of them that cannot be seen into.
type word struct {
	ast.Expr
	many bool
}

// vector is a list of arguments.
type vector []word

const (
	maxVectors     = 32
	maxVectorSteps = 256
)

// vectors returns the ways in which a []string may be put together from literals and appends.
func (c checker) vectors(list ast.Expr) []vector {
	reader := vectorReader{checker: c}
	return reader.list(list)
}

type vectorReader struct {
	checker
	steps int
	open  []*govalue.Write // being read, so that a loop is not followed round
}

func (r *vectorReader) list(e ast.Expr) []vector {
	if e == nil {
		return []vector{nil}
	}
	opaque := []vector{{{Expr: e, many: true}}}
	if r.steps++; r.steps > maxVectorSteps {
		return opaque
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.CompositeLit:
		return r.arguments(e.Elts, false)
	case *ast.CallExpr:
		if args := r.Builtin(e, "append"); len(args) > 0 {
			return product(r.list(args[0]), r.arguments(args[1:], e.Ellipsis.IsValid()))
		}
		if args := r.Builtin(e, "make"); len(args) > 1 && isNumber(args[1], "0") {
			return []vector{nil}
		}
		if _, name := r.Call(e, "slices"); name == "Concat" && !e.Ellipsis.IsValid() {
			vectors := []vector{nil}
			for _, arg := range e.Args {
				vectors = product(vectors, r.list(arg))
			}
			return vectors
		}
	case *ast.Ident:
		return r.variable(e)
	}
	return opaque
}

func (r *vectorReader) variable(use *ast.Ident) []vector {
	if !r.IsLocal(use) {
		return []vector{{{Expr: use, many: true}}}
	}
	var vectors []vector
	for _, write := range r.Reaching(use) {
		switch {
		case len(vectors) >= maxVectors || slices.Contains(r.open, write):
		case write.How == govalue.Zero:
			vectors = append(vectors, nil)
		case write.How == govalue.Set && write.Result == 0:
			r.open = append(r.open, write)
			vectors = append(vectors, r.list(write.Value)...)
			r.open = r.open[:len(r.open)-1]
		default:
			vectors = append(vectors, vector{{Expr: use, many: true}})
		}
	}
	return vectors
}

// arguments reads expressions of which the last may be spread with "...".
func (r *vectorReader) arguments(args []ast.Expr, spread bool) []vector {
	tails := []vector{nil}
	if spread && len(args) > 0 {
		args, tails = args[:len(args)-1], r.list(args[len(args)-1])
	}
	head := make(vector, len(args))
	for i, arg := range args {
		head[i].Expr = arg
	}
	return product([]vector{head}, tails)
}

func product(heads, tails []vector) []vector { return govalue.Product(heads, tails, maxVectors) }
