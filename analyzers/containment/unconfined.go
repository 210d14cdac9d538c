package containment

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/flow/govalue"
)

const (
	repair = "; use safepath.Resolve or os.Root"

	withSeparator    = "home-made containment test: a prefix match sees neither \"..\" nor symbolic links" + repair
	withoutSeparator = "home-made containment test: without a separator, the root \"data\" admits \"data-old\"" + repair
	deprecated       = "filepath.HasPrefix is deprecated and ignores component boundaries" + repair
	parentPrefix     = "home-made containment test on the result of filepath.Rel; use filepath.IsLocal on it, or safepath.Resolve"
	discarded        = "the containment function's answer is thrown away; test it, and carry on with the path that it returns"
)

// checkUnconfined leaves joins alone: what gets copied from place to place is the comparison.
func checkUnconfined(c *checker, file *ast.File) {
	var last ast.Node
	ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
		var message string
		switch node := node.(type) {
		case *ast.CallExpr:
			message = c.judgeCall(node, stack)
			// In "HasPrefix(p, root) && HasPrefix(p[len(root):], sep)", the two calls are one test.
			if message != "" && last != nil && len(node.Args) > 0 && c.isRemainder(node.Args[0]) && inCondition(last, stack) {
				message = ""
			}
		case *ast.BinaryExpr:
			message = c.judgeComparison(node)
		}
		if message != "" && !c.isAssertion(node, stack) {
			last = node
			c.pass.Report(analysis.Diagnostic{
				Pos: node.Pos(), End: node.End(), Category: string(coderule.UnconfinedPathJoin), Message: message,
			})
		}
		return true
	})
}

// isAssertion reports whether all that a comparison decides is whether a test fails.
func (c *checker) isAssertion(node ast.Node, stack []ast.Node) bool {
	for _, outer := range slices.Backward(stack) {
		switch outer := outer.(type) {
		case *ast.UnaryExpr, *ast.BinaryExpr, *ast.ParenExpr:
		case *ast.IfStmt:
			if len(outer.Body.List) == 0 || !govalue.Holds(outer.Cond, node.Pos()) {
				return false
			}
			first, ok := outer.Body.List[0].(*ast.ExprStmt)
			return ok && c.failsTest(first.X)
		default:
			return c.failsTest(outer)
		}
	}
	return false
}

// failsTest recognises t.Errorf and its like, and testify's assertions.
func (c *checker) failsTest(node ast.Node) bool {
	call, ok := node.(*ast.CallExpr)
	if !ok {
		return false
	}
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return false
	}
	if strings.HasPrefix(c.ImportPath(method.X), "github.com/stretchr/testify/") {
		return true
	}
	t, ok := method.X.(*ast.Ident)
	if !ok || !c.IsLocal(t) || !strings.HasPrefix(method.Sel.Name, "Error") && !strings.HasPrefix(method.Sel.Name, "Fatal") {
		return false
	}
	declared := c.DeclaredType(t)
	if pointer, ok := declared.(*ast.StarExpr); ok {
		declared = pointer.X
	}
	return c.Member(declared, "testing") != ""
}

func inCondition(node ast.Node, stack []ast.Node) bool {
	return slices.ContainsFunc(stack, func(outer ast.Node) bool {
		_, ok := outer.(*ast.BinaryExpr)
		return ok && govalue.Holds(outer, node.Pos())
	})
}

func (c *checker) judgeCall(call *ast.CallExpr, stack []ast.Node) string {
	switch {
	case isDiscarded(call, stack) && c.isPredicate(call):
		return discarded
	case c.Member(call.Fun, filepathPackage) == "HasPrefix":
		return deprecated
	case len(call.Args) != 2:
		return ""
	}
	switch c.Member(call.Fun, "strings") {
	case "HasPrefix":
		return c.judgePrefix(call.Args[0], call.Args[1])
	case "CutPrefix":
		// With its remainder kept, the call shortens a path rather than guards it.
		if assign, ok := parentOf(stack).(*ast.AssignStmt); ok && isBlank(assign.Lhs[0]) {
			return c.judgePrefix(call.Args[0], call.Args[1])
		}
	}
	return ""
}

// judgeComparison handles `strings.Index(p, root) == 0` and `rel[:2] == ".."`.
func (c *checker) judgeComparison(e *ast.BinaryExpr) string {
	if e.Op != token.EQL && e.Op != token.NEQ {
		return ""
	}
	for _, sides := range [][2]ast.Expr{{e.X, e.Y}, {e.Y, e.X}} {
		left, right := ast.Unparen(sides[0]), sides[1]
		if call, name := c.Call(left, "strings"); name == "Index" && len(call.Args) == 2 && isZero(right) {
			return c.judgePrefix(call.Args[0], call.Args[1])
		}
		if head, ok := left.(*ast.SliceExpr); ok && (head.Low == nil || isZero(head.Low)) &&
			c.comesFrom(head.X, relative) && slices.ContainsFunc(c.Forms(right), isParent) {
			return parentPrefix
		}
	}
	return ""
}

func isZero(e ast.Expr) bool {
	literal, ok := e.(*ast.BasicLit)
	return ok && literal.Value == "0"
}

func isParent(form govalue.Form) bool {
	text, whole := form.Prefix()
	return whole && strings.TrimRight(text, `/\`) == ".."
}

func (c *checker) judgePrefix(path, prefix ast.Expr) string {
	forms := c.Forms(prefix)
	if slices.ContainsFunc(forms, isParent) && c.comesFrom(path, relative) {
		return parentPrefix
	}
	if slices.ContainsFunc(forms, func(form govalue.Form) bool { return c.endsInSeparator(path, form) }) {
		return withSeparator
	}
	if !c.isBareRoot(prefix, forms) || !c.comesFrom(path, normalised) && !c.comesFrom(prefix, normalised) {
		return ""
	}
	if slices.ContainsFunc(forms, func(form govalue.Form) bool { return strings.HasSuffix(form.Suffix(), "/") }) {
		return withSeparator
	}
	return withoutSeparator
}

// endsInSeparator reports whether a prefix is a root followed by a separator.
func (c *checker) endsInSeparator(path ast.Expr, form govalue.Form) bool {
	if len(form) == 0 {
		return false
	}
	head, last := form[:len(form)-1], form[len(form)-1]
	if !last.Known || last.Text != "/" && last.Text != `\` {
		return false
	}
	if len(head) > 0 && last.Global != "" && last.Global == head[0].Global {
		// Packages declare many prefixes, so the function itself must show that this one is a folder.
		return c.areFilePaths([]ast.Expr{path}, []string{last.Global, operandName(path)})
	}
	var roots []ast.Expr
	var names []string
	for _, part := range head {
		if !part.Known {
			roots = append(roots, part.Expr)
		}
		if !part.Known || part.Name != "" && strings.Trim(part.Text, `./\`) != "" {
			names = append(names, part.Name, operandName(part.Expr))
		}
	}
	if len(names) == 0 && (len(head) > 0 || !c.isRemainder(path)) {
		return false
	}
	return last.Separator || c.areFilePaths(append(roots, path), append(names, operandName(path)))
}

// isRemainder reports whether e has the form p[len(root):].
func (c *checker) isRemainder(e ast.Expr) bool {
	slice, ok := ast.Unparen(e).(*ast.SliceExpr)
	return ok && slice.High == nil && c.Builtin(slice.Low, "len") != nil
}

// isBareRoot reports whether a prefix can be a folder: not a literal, the start of a
// file's name, or a volume.
func (c *checker) isBareRoot(prefix ast.Expr, forms []govalue.Form) bool {
	if c.comesFrom(prefix, fragment) {
		return false
	}
	known := slices.IndexFunc(forms, func(form govalue.Form) bool { _, whole := form.Prefix(); return whole })
	if known >= 0 {
		// A constant is a root only if its name says so.
		form := forms[known]
		if len(form) == 1 && strings.Trim(form[0].Text, `./\`) != "" {
			return govalue.MeaningOf(form[0].Name) >= govalue.LikelyFile
		}
	}
	return slices.ContainsFunc(forms, func(form govalue.Form) bool { return len(form) == 1 && !form[0].Known })
}
