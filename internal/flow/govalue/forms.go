package govalue

import (
	"go/ast"
	"go/constant"
	"go/token"
	"slices"
	"strings"
)

// Part is a stretch of a string.
type Part struct {
	// Expr gives the part. It is nil for the text of a format.
	Expr ast.Expr
	// Text is the value, if Known.
	Text  string
	Known bool
	// Separator is set for the platform's path separator, whose Text is "/".
	Separator bool
	// Name is the outermost constant or variable that stands for exactly this part, or "".
	Name string
	// Global is the outermost package-level name that the part was reached through, or "".
	Global string
}

// Form is one way in which a string may be put together.
type Form []Part

// Prefix returns the known text at the start, and whether that is the whole string.
func (f Form) Prefix() (text string, whole bool) {
	for _, part := range f {
		if !part.Known {
			return text, false
		}
		text += part.Text
	}
	return text, true
}

// Suffix returns the known text at the end.
func (f Form) Suffix() (text string) {
	for _, part := range slices.Backward(f) {
		if !part.Known {
			break
		}
		text = part.Text + text
	}
	return text
}

const (
	maxForms     = 16
	maxFormSteps = 256
)

// Forms returns the ways in which a string may be put together by "+", "+=" and
// fmt.Sprintf, through constants and variables. There is at least one.
func (x *Index) Forms(e ast.Expr) []Form {
	reader := formReader{Index: x}
	return reader.forms(e)
}

type formReader struct {
	*Index
	steps int
	open  []*Write // being read, so that a loop is not followed round
}

func (r *formReader) forms(e ast.Expr) []Form {
	e = ast.Unparen(e)
	opaque := []Form{{{Expr: e}}}
	if r.steps++; r.steps > maxFormSteps {
		return opaque
	}
	if r.Member(e, "os") == "PathSeparator" || r.Member(e, "path/filepath") == "Separator" {
		return []Form{{{Expr: e, Text: "/", Known: true, Separator: true}}}
	}
	switch e := e.(type) {
	case *ast.BasicLit:
		if e.Kind == token.STRING || e.Kind == token.CHAR {
			return []Form{{constantPart(e, constant.MakeFromLiteral(e.Value, e.Kind, 0))}}
		}
	case *ast.BinaryExpr:
		if e.Op == token.ADD {
			right := r.forms(e.Y)
			return concat(r.forms(e.X), right)
		}
	case *ast.CallExpr:
		if args := r.Builtin(e, "string"); len(args) == 1 {
			return r.forms(args[0])
		}
		if _, name := r.Call(e, "fmt"); name == "Sprintf" && !e.Ellipsis.IsValid() {
			return r.formatted(e)
		}
	case *ast.SelectorExpr:
		if r.importedConstant(e) {
			return named([]Form{{constantPart(e, r.info.Types[e].Value)}}, e.Sel.Name, true)
		}
	case *ast.Ident:
		if forms := r.variable(e); len(forms) > 0 {
			return named(forms, e.Name, !r.IsLocal(e))
		}
	}
	return opaque
}

func constantPart(e ast.Expr, value constant.Value) Part {
	if value != nil && value.Kind() == constant.String {
		return Part{Expr: e, Text: constant.StringVal(value), Known: true}
	}
	if value != nil && value.Kind() == constant.Int {
		char, ok := constant.Int64Val(value)
		return Part{Expr: e, Text: string(rune(char)), Known: ok}
	}
	return Part{Expr: e}
}

func named(forms []Form, name string, global bool) []Form {
	for _, form := range forms {
		for i := 0; global && i < len(form); i++ {
			form[i].Global = name
		}
		if len(form) == 1 {
			form[0].Name = name
		}
	}
	return forms
}

func (r *formReader) variable(use *ast.Ident) []Form {
	var forms []Form
	for _, write := range r.Reaching(use) {
		if len(forms) >= maxForms || write.How == Zero || slices.Contains(r.open, write) {
			continue
		}
		r.open = append(r.open, write)
		switch {
		case write.How == Set && write.Result == 0:
			forms = append(forms, r.forms(write.Value)...)
		case write.How == Append:
			tail := r.forms(write.Value)
			forms = append(forms, concat(r.forms(write.Target), tail)...)
		default:
			forms = append(forms, Form{{Expr: use}})
		}
		r.open = r.open[:len(r.open)-1]
	}
	return forms
}

// formatted keeps the operands that can carry any text, and makes the others opaque.
func (r *formReader) formatted(call *ast.CallExpr) []Form {
	format, whole := r.forms(call.Args[0])[0].Prefix()
	if !whole || strings.Contains(format, "%[") || strings.Count(format, "%") > maxFormSteps {
		return []Form{{{Expr: call}}}
	}
	forms, args := []Form{nil}, call.Args[1:]
	for format != "" {
		text, rest, _ := strings.Cut(format, "%")
		if text != "" {
			forms = concat(forms, []Form{{{Text: text, Known: true}}})
		}
		if rest = strings.TrimLeft(rest, "+-# .0123456789"); rest == "" {
			break
		}
		operand := []Form{{{Expr: call.Fun}}}
		if rest[0] == '%' {
			operand = []Form{{{Text: "%", Known: true}}}
		} else if len(args) > 0 {
			if strings.IndexByte("svc", rest[0]) >= 0 {
				operand = r.forms(args[0])
			}
			args = args[1:]
		}
		forms, format = concat(forms, operand), rest[1:]
	}
	return forms
}

func concat(heads, tails []Form) []Form { return Product(heads, tails, maxForms) }

// Product returns each head followed by each tail, up to the limit.
func Product[S ~[]E, E any](heads, tails []S, limit int) []S {
	var product []S
	for _, head := range heads {
		for _, tail := range tails {
			if len(product) < limit {
				product = append(product, slices.Concat(head, tail))
			}
		}
	}
	return product
}
