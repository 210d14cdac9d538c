package containment

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/govalue"
)

// guard is a test of an outside name. Whether it is a good test is not judged here:
// a home-made one is the other rule's finding, and one offence should give one finding.
type guard struct {
	pos token.Pos
	// arms are the branches around it, each with the statement that chooses it.
	arms []arm
	// within, if set, is the only part of the function that the test protects.
	within ast.Node
}

type arm struct{ choice, body ast.Node }

// guardSet holds one function's guards by the text of the name's source, since
// "entry.Name" is one name wherever it is written.
type guardSet map[string][]guard

func (s guardSet) clears(source ast.Expr, sink ast.Node) bool {
	at := sink.Pos()
	return slices.ContainsFunc(s[types.ExprString(source)], func(g guard) bool {
		elsewhere := func(a arm) bool { return govalue.Holds(a.choice, at) && !govalue.Holds(a.body, at) }
		return g.pos < at && (g.within == nil || govalue.Holds(g.within, at)) && !slices.ContainsFunc(g.arms, elsewhere)
	})
}

func (c *checker) guardsIn(decl ast.Decl) guardSet {
	set := guardSet{}
	ast.PreorderStack(decl, nil, func(node ast.Node, stack []ast.Node) bool {
		for _, tested := range c.testedBy(node, stack) {
			for _, name := range c.outsideNames(tested) {
				key := types.ExprString(name.source)
				set[key] = append(set[key], c.newGuard(node, stack, name.source))
			}
		}
		return true
	})
	return set
}

func (c *checker) newGuard(test ast.Node, stack []ast.Node, source ast.Expr) guard {
	g := guard{pos: test.Pos()}
	for i, node := range stack {
		switch node := node.(type) {
		case *ast.FuncLit:
			if govalue.Holds(node, source.Pos()) {
				g.within = node // The next handler has a request of its own.
			}
		case *ast.CaseClause:
			if test.Pos() > node.Colon {
				g.arms = append(g.arms, arm{choice: stack[i-1], body: node})
			}
		case *ast.IfStmt:
			if govalue.Holds(node.Body, test.Pos()) {
				g.arms = append(g.arms, arm{choice: node, body: node.Body})
			} else if govalue.Holds(node.Cond, test.Pos()) && c.onlyComplains(node.Body) {
				g.within = node
			}
		}
	}
	return g
}

// onlyComplains reports whether a branch logs or replies, and then forgets to return.
func (c *checker) onlyComplains(body *ast.BlockStmt) bool {
	return !slices.ContainsFunc(body.List, func(stmt ast.Stmt) bool {
		expr, ok := stmt.(*ast.ExprStmt)
		if !ok {
			return true
		}
		_, name := c.Call(expr.X, "log", "log/slog", "fmt", "net/http")
		return name == "" || strings.HasPrefix(name, "Fatal") || strings.HasPrefix(name, "Panic")
	})
}

// testedBy returns the values that a node puts to a test.
func (c *checker) testedBy(node ast.Node, stack []ast.Node) []ast.Expr {
	switch node := node.(type) {
	case *ast.CallExpr:
		return c.testedByCall(node, stack)
	case *ast.IndexExpr: // allowed[name]
		if isTested(node, stack) {
			return []ast.Expr{node.Index}
		}
	case *ast.SwitchStmt:
		if node.Tag != nil && c.listsEveryValue(node) {
			return []ast.Expr{node.Tag}
		}
	case *ast.BinaryExpr:
		if node.Op != token.EQL && node.Op != token.NEQ {
			return nil
		}
		for _, sides := range [][2]ast.Expr{{node.X, node.Y}, {node.Y, node.X}} {
			if _, name := c.Call(sides[0], filepathPackage, "path"); name == "Base" && !c.isLiteral(sides[1]) {
				return sides[1:]
			}
		}
	}
	return nil
}

func (c *checker) isLiteral(e ast.Expr) bool {
	_, ok := c.Literal(e)
	return ok
}

// listsEveryValue reports whether a switch turns away what its cases do not name.
func (c *checker) listsEveryValue(choice *ast.SwitchStmt) bool {
	return slices.ContainsFunc(choice.Body.List, func(stmt ast.Stmt) bool {
		clause, ok := stmt.(*ast.CaseClause)
		if !ok || clause.List != nil || len(clause.Body) == 0 {
			return false
		}
		switch clause.Body[len(clause.Body)-1].(type) {
		case *ast.ReturnStmt, *ast.BranchStmt:
			return true
		}
		return false
	})
}

func isTested(lookup *ast.IndexExpr, stack []ast.Node) bool {
	switch parent := parentOf(stack).(type) {
	case *ast.IfStmt, *ast.UnaryExpr:
		return !isDuplicateCheck(lookup)
	case *ast.AssignStmt:
		return len(parent.Lhs) == 2 && len(parent.Rhs) == 1 && parent.Rhs[0] == lookup && !isDuplicateCheck(lookup)
	}
	return false
}

func isDuplicateCheck(lookup *ast.IndexExpr) bool {
	return hasWord(govalue.Name(lookup.X), "seen", "made", "created", "done", "visited", "cache", "skip", "exclude", "ignore")
}

func (c *checker) testedByCall(call *ast.CallExpr, stack []ast.Node) []ast.Expr {
	if len(call.Args) == 0 {
		return nil
	}
	if c.isPredicate(call) {
		// Keeping only the verdict is the other rule's finding, but it is a test.
		if assign, ok := parentOf(stack).(*ast.AssignStmt); isDiscarded(call, stack) && (!ok || isBlank(assign.Lhs[len(assign.Lhs)-1])) {
			return nil
		}
		return call.Args
	}
	switch c.Member(call.Fun, "strings", filepathPackage) {
	case "":
	case "Rel":
		return call.Args
	case "Contains", "ContainsRune", "Index", "IndexByte":
		return c.ifAnyText(call, func(text string) bool { return text == "/" || strings.Trim(text, `/\`) == ".." })
	case "ContainsAny", "IndexAny":
		return c.ifAnyText(call, func(text string) bool { return strings.Contains(text, "/") })
	case "HasPrefix", "CutPrefix":
		return c.testedByPrefix(call)
	default:
		return nil
	}
	name := govalue.Name(call.Fun)
	if c.Member(call.Fun, "strconv") != "" && (name == "Atoi" || strings.HasPrefix(name, "Parse")) ||
		c.Member(call.Fun, "slices") == "Contains" || c.Member(call.Fun, "github.com/google/uuid") == "Parse" ||
		name == "MatchString" || name == "FindStringSubmatch" || isValidator(name) {
		if _, alone := parentOf(stack).(*ast.ExprStmt); !alone || hasWord(name, "must", "assert", "ensure") {
			return call.Args
		}
	}
	return nil
}

// testedByPrefix accepts a test of a joined path against its root, or of a cleaned name for "..".
func (c *checker) testedByPrefix(call *ast.CallExpr) []ast.Expr {
	if !c.comesFrom(call.Args[0], normalised|slashPath) {
		return nil
	}
	if slices.ContainsFunc(c.outsideNames(call.Args[0]), func(name outsideName) bool { return name.join != nil }) {
		return call.Args[:1]
	}
	return c.ifAnyText(call, func(text string) bool { return strings.HasPrefix(text, "..") })
}

// ifAnyText returns a call's first argument if its last can start with a text that matches.
func (c *checker) ifAnyText(call *ast.CallExpr, match func(string) bool) []ast.Expr {
	for _, form := range c.Forms(call.Args[len(call.Args)-1]) {
		if text, _ := form.Prefix(); match(text) {
			return call.Args[:1]
		}
	}
	return nil
}

func isValidator(name string) bool {
	if hasWord(name, "ext", "extension", "type", "size", "length", "string", "utf") {
		return false // It tests something other than where the name leads.
	}
	return hasWord(name, "valid", "invalid", "validate", "safe", "unsafe", "secure", "sanitize", "within", "inside", "outside",
		"contained", "confined", "traversal", "escapes", "local", "allowed", "illegal", "slip", "subpath", "subdir") ||
		strings.Contains(name, "DotDot") || hasWord(name, "sub") && hasWord(name, "path", "dir") ||
		hasWord(name, "check", "verify", "ensure") && hasWord(name, "path", "name", "filename", "id")
}

func hasWord(name string, words ...string) bool {
	return slices.ContainsFunc(govalue.Words(name), func(word string) bool { return slices.Contains(words, word) })
}
