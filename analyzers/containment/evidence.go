package containment

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/flow/govalue"
)

// origin is what the call that made a string says about it.
type origin uint8

const (
	normalised origin = 1 << iota // a whole file path, made ready for comparison
	relative                      // the result of filepath.Rel
	filePath                      // any file path
	slashPath                     // made by the path package, which is not meant for files
	fragment                      // a volume, or the start of a file's name
)

// comesFrom reports whether e may have the origin, within its function.
func (c *checker) comesFrom(e ast.Expr, want origin) bool { return c.trace(c.Trail(), e, want) }

func (c *checker) trace(trail *govalue.Trail, e ast.Expr, want origin) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return c.IsLocal(e) && trail.Any(e, func(write *govalue.Write) bool {
			if write.How == govalue.Append {
				return c.trace(trail, write.Target, want)
			}
			return write.How == govalue.Set && write.Result == 0 && c.trace(trail, write.Value, want)
		})
	case *ast.BinaryExpr:
		return c.trace(trail, e.X, want)
	case *ast.SliceExpr:
		return want == filePath && c.trace(trail, e.X, want)
	case *ast.CallExpr:
		got, passesOn := c.originOf(e)
		return got&want != 0 || passesOn&want != 0 && c.trace(trail, e.Args[0], want)
	}
	return false
}

// originOf returns a call's own origin, and those of its first argument that it keeps.
func (c *checker) originOf(call *ast.CallExpr) (own, passesOn origin) {
	const all = ^origin(0)
	switch c.Member(call.Fun, "os") {
	case "Getwd", "TempDir", "MkdirTemp", "UserHomeDir", "UserCacheDir", "UserConfigDir", "Executable", "Readlink":
		return filePath, 0
	}
	if len(call.Args) == 0 {
		return 0, 0
	}
	switch c.Member(call.Fun, filepathPackage) {
	case "Join":
		if last, ok := call.Args[len(call.Args)-1].(*ast.BasicLit); ok && strings.ContainsAny(last.Value[max(len(last.Value)-2, 0):], "-_") {
			return fragment | normalised | filePath, 0
		}
		return normalised | filePath, 0
	case "Clean":
		return normalised | filePath, relative
	case "Abs", "EvalSymlinks":
		return normalised | filePath, 0
	case "Rel":
		return relative | filePath, 0
	case "Dir", "ToSlash", "FromSlash":
		return filePath, all
	case "Base", "Ext", "VolumeName":
		return fragment, 0
	}
	switch c.Member(call.Fun, "path") {
	case "Join", "Clean", "Dir":
		return slashPath, filePath | relative
	}
	switch c.Member(call.Fun, "strings") {
	case "ToLower", "ToUpper", "TrimSpace", "TrimSuffix", "TrimRight", "ReplaceAll", "Replace":
		return 0, all
	}
	if c.Builtin(call, "string") != nil {
		return 0, all
	}
	return 0, 0
}

// areFilePaths decides whether a literal slash separates files. Origins outweigh names.
func (c *checker) areFilePaths(operands []ast.Expr, names []string) bool {
	anyFrom := func(want origin) bool {
		return slices.ContainsFunc(operands, func(e ast.Expr) bool { return c.comesFrom(e, want) })
	}
	if anyFrom(filePath) {
		return true
	}
	best, otherTree := govalue.Neutral, false
	for _, name := range names {
		otherTree = otherTree || slices.ContainsFunc(govalue.Words(name), coderule.NamesTreeNode)
		meaning := govalue.MeaningOf(name)
		if meaning == govalue.NotFile {
			return false
		}
		best = max(best, meaning)
	}
	return best == govalue.SurelyFile || best == govalue.LikelyFile && !otherTree && !anyFrom(slashPath)
}

// operandName is like govalue.Name, but also says whose Path a field is, and looks
// through functions that only trim.
func operandName(e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		if e.Sel.Name == "Path" || e.Sel.Name == "Root" {
			return govalue.Name(e.X) + e.Sel.Name
		}
	case *ast.SliceExpr:
		return operandName(e.X)
	case *ast.CallExpr:
		if name := govalue.Name(e); len(e.Args) > 0 && (strings.HasPrefix(name, "Trim") || name == "string" || name == "Clean") {
			return operandName(e.Args[0])
		}
	}
	return govalue.Name(e)
}
