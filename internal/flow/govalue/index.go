// Package govalue answers the Go analyzers' questions about where a value came from.
//
// It uses only scopes and constants, never the types of expressions. So the answers are
// the same for a package that builds and for one whose imports are empty stand-ins.
package govalue

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strconv"

	"golang.org/x/tools/go/analysis"
)

// Analyzer gives its dependents an [*Index].
var Analyzer = &analysis.Analyzer{
	Name:             "govalue",
	Doc:              "index the assignments to each variable",
	ResultType:       reflect.TypeFor[*Index](),
	RunDespiteErrors: true,
	Run:              func(pass *analysis.Pass) (any, error) { return NewIndex(pass.Files, pass.TypesInfo), nil },
}

// Of returns the index of a pass whose analyzer requires [Analyzer].
func Of(pass *analysis.Pass) *Index { return pass.ResultOf[Analyzer].(*Index) }

// Index knows the imports and assignments of a package. Queries do not change it.
type Index struct {
	// Missing, if set, hears of each undeclared name that an answer depended on. The path
	// is that of an imported package, or "" for this one.
	Missing func(path, name string)

	info    *types.Info
	files   []*ast.File
	writes  map[types.Object][]*Write
	typeOf  map[types.Object]ast.Expr
	closure map[*ast.Ident]*ast.FuncLit // for uses of a variable from outside the literal
}

// NewIndex indexes files. Of info, it needs Defs, Uses and Types.
func NewIndex(files []*ast.File, info *types.Info) *Index {
	x := &Index{
		info: info, files: files,
		writes:  map[types.Object][]*Write{},
		typeOf:  map[types.Object]ast.Expr{},
		closure: map[*ast.Ident]*ast.FuncLit{},
	}
	for _, file := range files {
		ast.PreorderStack(file, nil, x.record)
	}
	return x
}

// Member returns the name that e selects from a package with one of the paths, or "".
func (x *Index) Member(e ast.Expr, paths ...string) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		if slices.Contains(paths, x.ImportPath(e.X)) {
			return e.Sel.Name
		}
	case *ast.Ident:
		if obj := x.info.Uses[e]; obj != nil {
			if obj.Pkg() == nil || obj.Parent() != obj.Pkg().Scope() || !slices.Contains(paths, obj.Pkg().Path()) {
				return ""
			}
		}
		dotted := func(spec *ast.ImportSpec, path string) bool {
			return spec.Name != nil && spec.Name.Name == "." && slices.Contains(paths, path)
		}
		if e.IsExported() && x.Imports(e.Pos(), dotted) {
			return e.Name
		}
	}
	return ""
}

// ImportPath returns the path of the package that e names, or "".
func (x *Index) ImportPath(e ast.Expr) string {
	if id, ok := e.(*ast.Ident); ok {
		if name, ok := x.info.Uses[id].(*types.PkgName); ok {
			return name.Imported().Path()
		}
	}
	return ""
}

// Imports reports whether the file that holds pos has an import that matches.
func (x *Index) Imports(pos token.Pos, match func(spec *ast.ImportSpec, path string) bool) bool {
	for _, file := range x.files {
		if file.FileStart <= pos && pos <= file.FileEnd {
			return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
				path, _ := strconv.Unquote(spec.Path.Value)
				return match(spec, path)
			})
		}
	}
	return false
}

// Call returns e as a call with arguments to a function of one of the packages, and
// that function's name. The name is "" for anything else.
func (x *Index) Call(e ast.Expr, paths ...string) (*ast.CallExpr, string) {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && len(call.Args) > 0 {
		return call, x.Member(call.Fun, paths...)
	}
	return nil, ""
}

// Builtin returns the arguments of e, if it calls the predeclared function or type.
func (x *Index) Builtin(e ast.Expr, name string) []ast.Expr {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		if id, ok := call.Fun.(*ast.Ident); ok && id.Name == name && x.info.Uses[id] == types.Universe.Lookup(name) {
			return call.Args
		}
	}
	return nil
}

// Object returns what an identifier declares or refers to, or nil.
func (x *Index) Object(id *ast.Ident) types.Object { return x.info.ObjectOf(id) }

// IsLocal reports whether an identifier is declared within a function.
func (x *Index) IsLocal(id *ast.Ident) bool {
	obj := x.Object(id)
	return obj != nil && obj.Pkg() != nil && !isGlobal(obj)
}

// DeclaredType returns the type that is written in a variable's declaration, or nil.
func (x *Index) DeclaredType(id *ast.Ident) ast.Expr { return x.typeOf[x.Object(id)] }

// Holds reports whether pos lies within the node.
func Holds(node ast.Node, pos token.Pos) bool { return node.Pos() <= pos && pos < node.End() }
