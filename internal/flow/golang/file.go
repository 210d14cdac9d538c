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
)

// lowerer lowers the declarations of one file.
type lowerer struct {
	*ir.Builder
	// imports maps a package's name in the file to its path.
	imports map[string]string
	// shift turns a position in the declaration at hand into an offset in the file.
	shift    int
	declared ir.Span
	depth    int
	fn       *function
}

// function is what the statements of the function at hand need to know.
type function struct {
	results      []*ir.Node
	returnsError bool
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
	if spec.Name != nil {
		name = spec.Name.Name
	} else if base := path.Base(imported); base != path.Base(withoutVersion(imported)) {
		l.imports[base] = imported // An API's package is named after its version.
	}
	if name == "." {
		l.File.Wildcards = append(l.File.Wildcards, imported)
	}
	l.imports[strings.ReplaceAll(name, "-", "_")] = imported
}

// withoutVersion drops the major version from an import path.
func withoutVersion(imported string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(imported, "/"), func(element string) bool {
		return len(element) > 1 && element[0] == 'v' && strings.Trim(element[1:], "0123456789") == ""
	}), "/")
}

func (l *lowerer) typeSpec(spec *ast.TypeSpec) *ir.Node {
	if spec.Assign.IsValid() {
		return l.typ(spec.Type)
	}
	return l.class(spec.Name.Name, spec.Type)
}

func (l *lowerer) class(name string, typ ast.Expr) *ir.Node {
	c := &ir.Class{Name: name, Span: l.at(typ)}
	if fields, ok := typ.(*ast.StructType); ok {
		for _, field := range fields.Fields.List {
			declared := l.typ(field.Type)
			if field.Tag != nil && isConstrained(field.Tag.Value) {
				declared = ir.New(ir.Scalar, c.Span)
			}
			for _, name := range field.Names {
				c.Fields = append(c.Fields, ir.Param{Name: name.Name, Type: declared})
			}
			if len(field.Names) == 0 && declared != nil {
				c.Bases, c.Fields = append(c.Bases, declared), append(c.Fields, ir.Param{Name: declared.Text, Type: declared})
			}
		}
	} else if base := l.typ(typ); base != nil && base.Op == ir.Scalar {
		c.Bases = []*ir.Node{builtin(c.Span, "int")}
	} else if base != nil {
		c.Bases = []*ir.Node{base}
	}
	return &ir.Node{Op: ir.ClassOf, Span: c.Span, Class: c}
}

// isConstrained reports whether a field's tag has a validator admit only harmless text.
func isConstrained(tag string) bool {
	return (strings.Contains(tag, `binding:"`) || strings.Contains(tag, `validate:"`)) &&
		slices.ContainsFunc([]string{"oneof=", "uuid", "alpha", "numeric", "hexadecimal"}, func(rule string) bool { return strings.Contains(tag, rule) })
}

func builtin(at ir.Span, name string) *ir.Node { return member(at, "builtin", name) }

func member(at ir.Span, module, name string) *ir.Node {
	return ir.NewText(ir.Field, at, name, ir.NewText(ir.Import, at, module))
}

func isScalarType(name string) bool {
	switch strings.TrimRight(name, "0123456789") {
	case "int", "uint", "float", "complex", "bool", "uintptr":
		return true
	default:
		return false
	}
}

func isTextType(name string) bool {
	return name == "string" || name == "byte" || name == "rune" || name == "any" || name == "error"
}

// typ lowers a type. It is nil for one that says nothing.
func (l *lowerer) typ(e ast.Expr) *ir.Node {
	switch e := e.(type) {
	case *ast.Ident:
		if isScalarType(e.Name) {
			return ir.New(ir.Scalar, l.at(e))
		}
		if !isTextType(e.Name) {
			return l.expr(e)
		}
	case *ast.SelectorExpr:
		return l.expr(e)
	case *ast.StarExpr:
		return l.typ(e.X)
	case *ast.ParenExpr:
		return l.typ(e.X)
	case *ast.IndexExpr:
		return l.typ(e.X)
	case *ast.IndexListExpr:
		return l.typ(e.X)
	case *ast.ArrayType:
		return l.typ(e.Elt)
	case *ast.Ellipsis:
		return l.typ(e.Elt)
	case *ast.StructType:
		return l.class("", e)
	}
	return nil
}

// zero lowers a variable that is declared without a value.
func (l *lowerer) zero(typ ast.Expr) *ir.Node {
	at := l.at(typ)
	switch e := typ.(type) {
	case *ast.ArrayType, *ast.ChanType:
		return ir.New(ir.List, at)
	case *ast.MapType:
		return ir.New(ir.Object, at)
	case *ast.StarExpr, *ast.FuncType, *ast.InterfaceType:
		return ir.New(ir.Nil, at)
	case *ast.Ident:
		switch e.Name {
		case "string":
			return ir.NewText(ir.String, at, "")
		case "bool":
			return ir.New(ir.False, at)
		case "error", "any":
			return ir.New(ir.Nil, at)
		}
	case *ast.SelectorExpr:
		if l.isBuffer(e) {
			return ir.New(ir.List, at)
		}
	}
	return ir.New(ir.Typed, at, nil, l.typ(typ))
}

func (l *lowerer) isBuffer(typ ast.Expr) bool {
	name := l.qualified(typ)
	return name == "strings.Builder" || name == "bytes.Buffer"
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
