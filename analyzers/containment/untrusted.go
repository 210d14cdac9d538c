package containment

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/flow/govalue"
)

// checkUntrusted works back from each use of the file system to the joins that made its
// path, and from those to the names that came from outside.
func checkUntrusted(c *checker, file *ast.File) {
	if !c.Imports(file.Pos(), func(_ *ast.ImportSpec, path string) bool { return coderule.BringsOutsideNames(path) }) {
		return
	}
	for _, decl := range file.Decls {
		var guards guardSet
		reported := map[ast.Expr]bool{}
		ast.Inspect(decl, func(node ast.Node) bool {
			sink, ok := node.(*ast.CallExpr)
			if !ok {
				return true
			}
			for _, name := range c.joinedNames(sink) {
				if guards == nil {
					guards = c.guardsIn(decl)
				}
				if !reported[name.join] && !guards.clears(name.source, sink) {
					reported[name.join] = true
					c.reportUntrusted(name, sink)
				}
			}
			return true
		})
	}
}

func (c *checker) reportUntrusted(name outsideName, sink *ast.CallExpr) {
	what := "a value from the HTTP request"
	if name.kind == entryName {
		what = "an archive entry's name"
	}
	c.pass.Report(analysis.Diagnostic{
		Pos: name.join.Pos(), End: name.join.End(), Category: string(coderule.UntrustedPathJoin),
		Message: what + " is joined to a root, which \"..\" can leave; use safepath.Resolve or os.Root, or test it with filepath.IsLocal",
		Related: []analysis.RelatedInformation{
			{Pos: name.source.Pos(), End: name.source.End(), Message: "the name comes from outside"},
			{Pos: sink.Pos(), End: sink.End(), Message: "the path reaches the file system"},
		},
	})
}

// joinedNames returns the outside names that reach the file system in this call, below a root.
func (c *checker) joinedNames(call *ast.CallExpr) []outsideName {
	paths, servesFile := c.pathsOf(call)
	var names []outsideName
	for _, path := range paths {
		names = append(names, c.outsideNames(path)...)
	}
	return slices.DeleteFunc(names, func(name outsideName) bool {
		// http.ServeFile refuses a request whose own path holds "..", and os.Stat is its usual prelude.
		return name.join == nil || servesFile && name.kind == requestPath
	})
}

func (c *checker) pathsOf(call *ast.CallExpr) (paths []ast.Expr, servesFile bool) {
	args := call.Args
	if len(args) == 0 {
		return nil, false
	}
	if name := c.Member(call.Fun, "os", "io/ioutil"); name == "Symlink" {
		return args[1:], false // The target is only stored.
	} else if name != "" {
		return args[:min(len(args), coderule.PathArguments(name))], name == "Stat"
	}
	if c.Member(call.Fun, "net/http") == "ServeFile" {
		return args[len(args)-1:], true
	}
	if name := c.Member(call.Fun, filepathPackage); name == "Walk" || name == "WalkDir" {
		return args[:1], false
	}
	if method, ok := call.Fun.(*ast.SelectorExpr); ok {
		switch method.Sel.Name {
		case "File", "FileAttachment", "Attachment", "SendFile", "Download":
			paths = args[:1]
		case "SaveUploadedFile", "SaveFile":
			paths = args[len(args)-1:]
		}
		if paths != nil && c.kindOf(c.Trail(), method.X) == webContext {
			return paths, false
		}
	}
	return nil, false
}

// outsideName is text from a request or an archive.
type outsideName struct {
	source ast.Expr
	kind   kind
	// join is the first place that puts it below a root, or nil.
	join ast.Expr
}

// outsideNames returns the outside text that e may hold with its ".." intact. A function
// that is not known here may well be a sanitiser, so nothing passes through it.
func (c *checker) outsideNames(e ast.Expr) []outsideName {
	flow := nameFlow{checker: c, trail: c.Trail()}
	flow.follow(e, nil)
	return flow.found
}

type nameFlow struct {
	*checker
	trail *govalue.Trail
	found []outsideName
}

func (f *nameFlow) follow(e, join ast.Expr) {
	e = ast.Unparen(e)
	if _, isName := e.(*ast.Ident); !isName {
		if kind := f.kindOf(f.Trail(), e); kind.isText() {
			f.found = append(f.found, outsideName{source: e, kind: kind, join: join})
			return
		}
	}
	switch e := e.(type) {
	case *ast.Ident:
		f.followVariable(e, join)
	case *ast.BinaryExpr:
		if e.Op == token.ADD {
			f.followParts(e, operands(e), join)
		}
	case *ast.SliceExpr:
		f.follow(e.X, join)
	case *ast.IndexExpr:
		f.follow(e.X, join)
	case *ast.StarExpr:
		f.follow(e.X, join)
	case *ast.CallExpr:
		f.followCall(e, join)
	}
}

func (f *nameFlow) followVariable(use *ast.Ident, join ast.Expr) {
	if !f.IsLocal(use) {
		return
	}
	f.trail.Any(use, func(write *govalue.Write) bool {
		switch write.How {
		case govalue.Append:
			f.follow(write.Target, join)
			f.follow(write.Value, write.Value)
		case govalue.Set, govalue.Element:
			if _, name := f.Call(write.Value, "strings"); write.Result == 0 || name == "Cut" && write.Result == 1 {
				f.follow(write.Value, join)
			}
		}
		return false
	})
}

func operands(e ast.Expr) []ast.Expr {
	if sum, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && sum.Op == token.ADD {
		return append(operands(sum.X), sum.Y)
	}
	return []ast.Expr{e}
}

// followParts takes whatever is not the first part to be joined to a root. A lone slash is none.
func (f *nameFlow) followParts(whole ast.Expr, parts []ast.Expr, join ast.Expr) {
	for i, part := range parts {
		if i == 0 || i == 1 && f.isSlash(parts[0]) {
			f.follow(part, join)
		} else {
			f.follow(part, whole)
		}
	}
}

func (f *nameFlow) followCall(call *ast.CallExpr, join ast.Expr) {
	if len(call.Args) == 0 {
		return
	}
	switch f.Member(call.Fun, filepathPackage, "path") {
	case "Join":
		if !f.isRooted(call.Args[0]) {
			f.followParts(call, call.Args, join)
		}
	case "Clean":
		if !f.isRooted(call.Args[0]) {
			f.follow(call.Args[0], join)
		}
	case "Abs", "Dir", "EvalSymlinks", "FromSlash", "ToSlash":
		f.follow(call.Args[0], join)
	}
	if f.Member(call.Fun, "fmt") == "Sprintf" {
		f.followFormat(call, join)
	} else if f.keepsDots(call) {
		f.follow(call.Args[0], join)
	}
}

// isRooted reports whether e is a slash, or a slash put before a name. Cleaning that drops every "..".
func (c *checker) isRooted(e ast.Expr) bool {
	return !slices.ContainsFunc(c.Forms(e), func(form govalue.Form) bool {
		return len(form) == 0 || !form[0].Known || form[0].Text != "/"
	})
}

func (c *checker) isSlash(e ast.Expr) bool { return len(operands(e)) == 1 && c.isRooted(e) }

func (f *nameFlow) followFormat(call *ast.CallExpr, join ast.Expr) {
	for _, form := range f.Forms(call) {
		for i, part := range form {
			switch {
			case part.Known || part.Expr == call:
			case i == 0:
				f.follow(part.Expr, join)
			default:
				f.follow(part.Expr, call)
			}
		}
	}
}

// keepsDots reports whether a call can return its first argument's "../" unharmed.
func (c *checker) keepsDots(call *ast.CallExpr) bool {
	switch c.Member(call.Fun, "strings", "net/url") {
	case "TrimPrefix", "TrimSuffix", "TrimSpace", "Trim", "TrimLeft", "TrimRight", "CutPrefix", "CutSuffix", "Cut",
		"ToLower", "ToUpper", "Clone", "Join", "SplitN", "Fields", "PathUnescape", "QueryUnescape":
		return true
	case "Split", "Replace", "ReplaceAll":
		// Taking out "../" leaves one behind in "....//". Taking out slashes or ".." does not.
		removed, _ := c.Literal(call.Args[min(1, len(call.Args)-1)])
		return removed != "/" && removed != ".." && removed != "."
	}
	return c.Builtin(call, "string") != nil
}
