package codefix

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/parse/shell"
)

type goSource struct {
	text  string
	file  *ast.File
	calls map[ir.Span]*ast.CallExpr
	// fmtUses are the places that need the package fmt.
	fmtUses []token.Pos
}

func parseGo(text string) *goSource {
	// Names are resolved to their declarations, which is enough to recognise some strings.
	file, err := parser.ParseFile(token.NewFileSet(), "", text, 0)
	s := &goSource{text: text, file: file, calls: map[ir.Span]*ast.CallExpr{}}
	if err != nil {
		return s
	}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.CallExpr:
			s.calls[ir.At(offset(node.Pos()), offset(node.End()))] = node
		case *ast.SelectorExpr:
			if s.written(node.X) == "fmt" {
				s.fmtUses = append(s.fmtUses, node.Pos())
			}
		}
	}
	return s
}

// offset is for the only file of a set.
func offset(at token.Pos) int { return int(at) - 1 }

func (s *goSource) written(node ast.Node) string {
	return s.text[offset(node.Pos()):offset(node.End())]
}

func (s *goSource) spell(w word) string { return w.join(strconv.Quote) }

func (s *goSource) command(at ir.Span, _ string) *command {
	call := s.calls[at]
	if call == nil || call.Ellipsis.IsValid() {
		return nil
	}
	first := slices.Index([]string{"exec.Command", "exec.CommandContext"}, s.written(call.Fun))
	if first < 0 || first >= len(call.Args) {
		return nil
	}
	c := &command{}
	for _, arg := range call.Args[first:] {
		c.words = append(c.words, word{pieces: s.pieces(arg), start: offset(arg.Pos()), end: offset(arg.End())})
	}
	c.replace = func(words []string) *Fix {
		list := Edit{c.words[0].start, c.words[len(c.words)-1].end, strings.Join(words, ", ")}
		fix := &Fix{Edits: []Edit{list}}
		within := func(use token.Pos) bool { return list.Start <= offset(use) && offset(use) < list.End }
		fix.Last = len(s.fmtUses) > 0 && within(s.fmtUses[len(s.fmtUses)-1]) && !strings.Contains(list.Text, "fmt.")
		if fix.Last && within(s.fmtUses[0]) {
			removal, ok := s.withoutFmt()
			if fix.Edits = []Edit{removal, list}; !ok {
				return nil
			}
		}
		return fix
	}
	return c
}

// withoutFmt deletes the line that imports fmt, as an unused import does not compile.
func (s *goSource) withoutFmt() (Edit, bool) {
	i := slices.IndexFunc(s.file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"fmt"` })
	if i < 0 {
		return Edit{}, false
	}
	start := strings.LastIndexByte(s.text[:offset(s.file.Imports[i].Pos())], '\n') + 1
	line, _, _ := strings.Cut(s.text[start:], "\n")
	return Edit{start, start + len(line) + 1, ""}, strings.TrimPrefix(strings.TrimSpace(line), "import ") == `"fmt"`
}

func (s *goSource) pieces(node ast.Expr) []piece {
	switch node := ast.Unparen(node).(type) {
	case *ast.BasicLit:
		if text, err := strconv.Unquote(node.Value); err == nil {
			return []piece{{text: text}}
		}
	case *ast.BinaryExpr:
		return append(s.pieces(node.X), s.pieces(node.Y)...)
	case *ast.CallExpr:
		if pieces, ok := s.formatted(node); ok {
			return pieces
		}
	}
	return []piece{{value: s.written(node)}}
}

func (s *goSource) formatted(call *ast.CallExpr) ([]piece, bool) {
	if s.written(call.Fun) != "fmt.Sprintf" || len(call.Args) == 0 || call.Ellipsis.IsValid() {
		return nil, false
	}
	format := word{pieces: s.pieces(call.Args[0])}.constant()
	verbs := percentVerb().FindAllString(format, -1)
	if len(verbs) != len(call.Args)-1 {
		return nil, false
	}
	values := make([]piece, len(verbs))
	for i, arg := range call.Args[1:] {
		if values[i].value = s.written(arg); !s.isString(arg) {
			values[i].asText = `fmt.Sprintf("` + verbs[i] + `", ` + valueMark + ")"
		}
	}
	return interleave(format, percentVerb(), "%", values)
}

// isString has no types to go by, and knows only declarations and the commonest calls.
func (s *goSource) isString(node ast.Expr) bool {
	switch node := node.(type) {
	case *ast.CallExpr:
		callee := s.written(node.Fun)
		return shell.Among(callee[strings.LastIndexByte(callee, '.')+1:], "FormValue PostFormValue PathValue Getenv") ||
			strings.HasSuffix(callee, ".Query().Get") || strings.HasSuffix(callee, ".Header.Get") || callee == "filepath.Join"
	case *ast.Ident:
		object := node.Obj // It is unreliable only for the keys of composite literals.
		if object == nil {
			return false
		}
		switch declared := object.Decl.(type) {
		case *ast.Field:
			return s.written(declared.Type) == "string"
		case *ast.ValueSpec:
			return declared.Type != nil && s.written(declared.Type) == "string"
		case *ast.AssignStmt:
			_, isCall := declared.Rhs[0].(*ast.CallExpr)
			return isCall && len(declared.Lhs) == 1 && s.isString(declared.Rhs[0])
		}
	}
	return false
}
