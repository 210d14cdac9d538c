package golang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/taint"
)

// lowerer lowers the declarations of one file.
type lowerer struct {
	*ir.Builder
	// imports maps a package's name in the file to its path.
	imports map[string]string
	// hyphenated are the keys of imports that are only folders' names.
	hyphenated []string
	// shift turns a position in the declaration at hand into an offset in the file.
	shift    int
	declared ir.Span
	// readsUpload is set if that declaration asks for an uploaded file.
	readsUpload bool
	// wildcards are the names that the file's routes give to the rest of a path, once they are needed.
	wildcards map[string]bool
	// pointerTypes are those that the file declares, once they are needed.
	pointerTypes map[string]bool
	depth        int
	fn           *function
}

// function is what the statements of the function at hand need to know.
type function struct {
	results      []*ir.Node
	returnsError bool
	// channels are the parameters that are declared as such.
	channels []string
	// arms counts the conditions around the statement at hand.
	arms int
}

func lowerFile(name, text string) (*ir.File, error) {
	l := &lowerer{Builder: ir.NewBuilder(name, text), imports: map[string]string{}}
	declarations, later := outline(text), &pending{lowerer: l}
	l.File.Pending = later
	if len(declarations) == 0 || declarations[0].keyword != "package" {
		l.File.Skipped = []ir.Span{l.File.Top.Span}
	}
	for _, d := range declarations {
		switch d.keyword {
		case "import":
			l.general(d)
		case "func":
			l.declareFunction(d)
		case "package":
			if strings.Contains(text[d.Start:d.End], "\n") {
				l.File.Skipped = append(l.File.Skipped, d.Span)
			}
		default:
			later.declarations = append(later.declarations, &d)
		}
	}
	l.nameHyphenated()
	return l.File, nil
}

// parse returns a declaration as far as it can be parsed, or nil.
func (l *lowerer) parse(d declaration) ast.Decl {
	const header = "package p;"
	text := l.File.Text[d.Start:d.End]
	if isTooDeep(text) {
		l.File.SkipCause = flow.TooDeep
		l.File.Skipped = append(l.File.Skipped, d.Span)
		return nil
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", header+text, parser.SkipObjectResolution)
	if err != nil {
		l.File.Skipped = append(l.File.Skipped, d.Span)
	}
	if file == nil || len(file.Decls) == 0 {
		return nil
	}
	l.shift, l.declared = int(d.Start)-len(header)-int(file.FileStart), d.Span
	l.readsUpload = strings.Contains(l.File.Text[d.Start:d.End], "FormFile(")
	return file.Decls[0]
}

// isTooDeep spares the parser's stack, which takes about a kilobyte for each level.
func isTooDeep(text string) bool {
	depth := 0
	for i := 0; len(text) > flow.MaxDepth && i < len(text) && depth < flow.MaxDepth; i++ {
		switch text[i] {
		case '(', '{', '[':
			depth++
		case ')', '}', ']':
			depth--
		case '/':
			i = max(i, commentEnd(text, i)-1)
		case '"', '\'', '`':
			i = literalEnd(text, i) - 1
		}
	}
	return depth >= flow.MaxDepth
}

func (l *lowerer) at(n ast.Node) ir.Span {
	end := min(max(int(n.End())+l.shift, 0), len(l.File.Text))
	return ir.At(min(max(int(n.Pos())+l.shift, 0), end), end)
}

func (l *lowerer) declareFunction(d declaration) {
	receiver, name := functionName(l.File.Text[d.Start:d.End])
	node := l.Later(name, d.Span, func(fn *ir.Func) {
		if decl, ok := l.parse(d).(*ast.FuncDecl); ok {
			l.function(fn, decl.Recv, decl.Type, decl.Body)
		}
	})
	if receiver != "" {
		name = receiver + "." + name
	}
	l.File.Bindings[name] = node
}

func (l *lowerer) general(d declaration) {
	decl, ok := l.parse(d).(*ast.GenDecl)
	if !ok {
		return
	}
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.ImportSpec:
			l.importSpec(spec)
		case *ast.TypeSpec:
			l.File.Bindings[spec.Name.Name] = l.typeSpec(spec)
		case *ast.ValueSpec:
			for i, name := range spec.Names {
				key := name.Name
				if key == "_" {
					key += strconv.Itoa(int(l.at(name).Start))
				}
				l.File.Bindings[key] = l.packageValue(spec, i, decl.Tok == token.CONST)
			}
		}
	}
}

// packageValue lowers a constant or a variable of the package. Flags and other packages may change a variable's text.
func (l *lowerer) packageValue(spec *ast.ValueSpec, i int, isConstant bool) *ir.Node {
	at, name := l.at(spec), spec.Names[i].Name
	var v *ir.Node
	switch {
	case len(spec.Values) == len(spec.Names):
		if literal, ok := spec.Values[i].(*ast.FuncLit); ok {
			return l.literal(name, literal)
		}
		v = l.expr(spec.Values[i])
	case len(spec.Values) == 1:
		v = ir.NewText(ir.Result, at, strconv.Itoa(i), l.expr(spec.Values[0]))
	case isConstant:
		return ir.New(ir.Scalar, at)
	default:
		return ir.New(ir.Typed, at, ir.NewText(ir.Unknown, at, name), l.typ(spec.Type))
	}
	if !isConstant && v != nil && v.Op == ir.String {
		return ir.New(ir.If, at, ir.New(ir.Scalar, at), v, ir.NewText(ir.Unknown, at, name))
	}
	return ir.New(ir.Block, at, v)
}

func (l *lowerer) importSpec(spec *ast.ImportSpec) {
	imported, _ := strconv.Unquote(spec.Path.Value)
	name, _, _ := strings.Cut(path.Base(withoutVersion(imported)), ".")
	name = strings.TrimSuffix(strings.TrimPrefix(name, "go-"), "-go")
	if imported == "github.com/json-iterator/go" {
		name = "jsoniter"
	}
	if spec.Name != nil {
		name = spec.Name.Name
	} else if base := path.Base(imported); base != path.Base(withoutVersion(imported)) {
		l.imports[base] = imported // An API's package is named after its version.
	}
	if name == "." {
		l.File.Wildcards = append(l.File.Wildcards, imported)
	}
	if strings.Contains(name, "-") {
		l.hyphenated = append(l.hyphenated, name)
	}
	l.imports[name] = imported
}

// nameHyphenated finds the names of packages whose folders' names are no identifiers. A file must use what it imports,
// so each is the likeliest spelling that qualifies something, and that no other import has.
func (l *lowerer) nameHyphenated() {
	text := l.File.Text
	qualifies := func(name string) bool {
		return name != "" && l.imports[name] == "" && slices.ContainsFunc(taint.Mentions(text, name), func(use ir.Span) bool {
			rest, isSelected := strings.CutPrefix(text[use.End:], ".")
			return isSelected && token.IsExported(rest)
		})
	}
	for _, folder := range l.hyphenated {
		words := strings.FieldsFunc(folder, func(r rune) bool { return r == '-' })
		names := []string{strings.Join(words, "_"), strings.Join(words, "")}
		slices.Reverse(words)
		names = append(names, words...)
		if i := slices.IndexFunc(names, qualifies); i >= 0 {
			l.imports[names[i]] = l.imports[folder]
		}
	}
}

// withoutVersion drops the major version from an import path.
func withoutVersion(imported string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(imported, "/"), func(element string) bool {
		return len(element) > 1 && element[0] == 'v' && strings.Trim(element[1:], "0123456789") == ""
	}), "/")
}

// qualified returns "path.Name" for a member of an imported package, and else "".
func (l *lowerer) qualified(e ast.Expr) string {
	if pointer, ok := e.(*ast.StarExpr); ok {
		e = pointer.X
	}
	if selector, ok := e.(*ast.SelectorExpr); ok {
		if owner, ok := selector.X.(*ast.Ident); ok && l.imports[owner.Name] != "" && l.Name(owner.Name, ir.Span{}).Op == ir.Global {
			return l.imports[owner.Name] + "." + selector.Sel.Name
		}
	}
	return ""
}
