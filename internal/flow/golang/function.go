package golang

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/golang/library"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/text/ascii"
)

func (l *lowerer) literal(name string, e *ast.FuncLit) *ir.Node {
	return l.Func(name, l.at(e), func(fn *ir.Func) { l.function(fn, nil, e.Type, e.Body) })
}

func (l *lowerer) function(fn *ir.Func, receiver *ast.FieldList, signature *ast.FuncType, body *ast.BlockStmt) {
	outer := l.fn
	l.fn = &function{}
	defer func() { l.fn = outer }()
	params, results := fieldsOf(signature.Params), fieldsOf(signature.Results)
	// Types come first, since a parameter may hide a package.
	for _, p := range params {
		if _, isChannel := p.typ.(*ast.ChanType); isChannel {
			l.fn.channels = append(l.fn.channels, p.name)
		}
		_, isRest := p.typ.(*ast.Ellipsis)
		fn.Params = append(fn.Params, ir.Param{Name: p.name, Span: l.at(p.node), Type: outside(l.typ(p.typ)), Rest: isRest})
	}
	var zeros []*ir.Node
	for i, r := range results {
		if zeros = append(zeros, l.zero(r.typ)); i == 0 {
			fn.Result = outside(l.typ(r.typ))
		}
		name, ok := r.typ.(*ast.Ident)
		l.fn.returnsError = ok && name.Name == "error"
	}
	input, source := l.inputOf(fn.Name, receiver, params, results)
	if self := fieldsOf(receiver); len(self) == 1 {
		fn.ReceiverType = l.typ(self[0].typ)
		fn.Receiver = l.Declare(self[0].name, l.at(self[0].node))
	}
	var prologue []*ir.Node
	for i := range fn.Params {
		p := &fn.Params[i]
		if p.Var = l.Declare(p.Name, p.Span); p.Name == "_" {
			p.Var = l.Temp(p.Span)
		}
		if i == input {
			if declared := l.typ(params[i].typ); declared != nil {
				prologue = append(prologue, ir.New(ir.Assign, p.Span, p.Var, ir.New(ir.Typed, p.Span, p.Var, declared)))
			}
			p.Type = member(p.Span, "builtin", source)
		}
	}
	for _, p := range append(fieldsOf(receiver), params...) {
		if _, isPointer := p.typ.(*ast.StarExpr); !isPointer && body != nil && setsFieldOf(body, p.name) && !l.namesPointer(p.typ) {
			at := l.at(p.node)
			prologue = append(prologue, ir.New(ir.Assign, at, l.Name(p.name, at), copied(at, l.Name(p.name, at))))
		}
	}
	for i, r := range results {
		if r.node != r.typ {
			variable := l.Declare(r.name, l.at(r.node))
			l.fn.results, prologue = append(l.fn.results, variable), append(prologue, ir.New(ir.Assign, variable.Span, variable, zeros[i]))
		}
	}
	if body == nil {
		fn.Body = ir.New(ir.Return, fn.Span, ir.New(ir.Unknown, fn.Span))
		return
	}
	fn.Body = ir.New(ir.Block, fn.Span, append(prologue, l.statements(body.List)...)...)
}

func copied(at ir.Span, value *ir.Node) *ir.Node {
	return ir.New(ir.Call, at, builtin(at, "copy"), value)
}

func (l *lowerer) namesPointer(typ ast.Expr) bool {
	name, isName := typ.(*ast.Ident)
	if isName && l.pointerTypes == nil {
		l.pointerTypes = pointerTypesIn(l.File.Text)
	}
	return isName && l.pointerTypes[name.Name]
}

func pointerTypesIn(text string) map[string]bool {
	names := map[string]bool{}
	for {
		_, rest, found := strings.Cut(text, "type ")
		if !found {
			return names
		}
		if end := wordEnd(rest, 0); ascii.HasAnyPrefix(rest[end:], " = *", " *") {
			names[rest[:end]] = true
		}
		text = rest
	}
}

// setsFieldOf reports whether a body assigns to a field of a variable. If that is a struct, it is not the caller's.
func setsFieldOf(body *ast.BlockStmt, variable string) (sets bool) {
	isField := func(e ast.Expr) bool {
		field, ok := e.(*ast.SelectorExpr)
		if !ok {
			return false
		}
		owner, ok := field.X.(*ast.Ident)
		return ok && owner.Name == variable
	}
	ast.Inspect(body, func(n ast.Node) bool {
		s, isAssignment := n.(*ast.AssignStmt)
		sets = sets || isAssignment && slices.ContainsFunc(s.Lhs, isField)
		_, isExpression := n.(ast.Expr)
		return !sets && !isExpression
	})
	return sets
}

// outside drops a type that is declared in a function, since a signature is evaluated outside its own.
func outside(typ *ir.Node) *ir.Node {
	if typ != nil && (typ.Op == ir.Local || typ.Op == ir.ClassOf) {
		return nil
	}
	return typ
}

type field struct {
	name string
	node ast.Node
	typ  ast.Expr
}

func fieldsOf(list *ast.FieldList) (all []field) {
	if list == nil {
		return nil
	}
	for _, f := range list.List {
		for _, name := range f.Names {
			all = append(all, field{name: name.Name, node: name, typ: f.Type})
		}
		if len(f.Names) == 0 {
			all = append(all, field{name: "_", node: f.Type, typ: f.Type})
		}
	}
	return all
}

// inputOf returns the parameter that a signature shows to be decoded input, or -1, and its type in the tables.
func (l *lowerer) inputOf(name string, receiver *ast.FieldList, params, results []field) (int, string) {
	if len(params) == 2 && receiver != nil && isStream(l.qualified(params[1].typ)) {
		return 0, library.RPCInput
	}
	if len(params) == 1 && receiver != nil && isStream(l.qualified(params[0].typ)) {
		return 0, library.RPCStream
	}
	if len(params) == 2 && len(results) == 1 && receiver != nil && l.fn.returnsError && token.IsExported(name) && l.isRPCMethod(receiver, params) {
		return 0, library.RPCInput
	}
	if len(params) < 2 || l.qualified(params[0].typ) != "context.Context" || len(results) < 2 {
		return -1, ""
	}
	request, reply := l.qualified(params[1].typ), l.qualified(results[0].typ)
	if len(params) == 3 && strings.HasSuffix(request, "mcp.CallToolRequest") && strings.HasSuffix(reply, "mcp.CallToolResult") {
		return 2, library.ToolInput
	}
	self := fieldsOf(receiver)
	if len(params) != 2 || len(self) != 1 || !token.IsExported(name) || reply == "" {
		return -1, ""
	}
	if !strings.HasSuffix(request, "Request") && (!strings.Contains(l.File.Text, ".Unimplemented") || !strings.Contains(request, "pb.") && !strings.Contains(request, "proto")) {
		return -1, ""
	}
	// A gRPC method takes a message of a generated package. A client's has the same form.
	owner := strings.ToLower(l.File.Text[l.at(self[0].typ).Start:l.at(self[0].typ).End])
	generated := slices.ContainsFunc([]string{"pb", "proto", "rpc", "/gen/"}, func(sign string) bool { return strings.Contains(request, sign) })
	if strings.Contains(owner, "client") || !generated && !strings.Contains(l.File.Text, ".Unimplemented") {
		return -1, ""
	}
	return 1, library.RPCInput
}

// isRPCMethod reports whether a method has the form that net/rpc serves: arguments, and a pointer that is named as their reply.
func (l *lowerer) isRPCMethod(receiver *ast.FieldList, params []field) bool {
	owner := strings.ToLower(l.File.Text[l.at(receiver).Start:l.at(receiver).End])
	_, isPointer := params[1].typ.(*ast.StarExpr)
	header, _, _ := strings.Cut(l.File.Text, "\nfunc ")
	return isPointer && slices.Contains([]string{"reply", "result", "res", "resp", "response", "out"}, params[1].name) &&
		l.qualified(params[0].typ) != "context.Context" && servesRPC(header) && !strings.HasSuffix(owner, "client)")
}

func servesRPC(header string) bool {
	return strings.Contains(header, `"net/rpc"`) || strings.Contains("\n"+header, "\npackage rpc\n")
}

// isStream reports whether a type is the server's end of a gRPC stream, such as Files_UploadServer.
func isStream(typ string) bool {
	name := typ[strings.LastIndexByte(typ, '.')+1:]
	return strings.HasSuffix(name, "Server") && strings.Contains(name, "_") || strings.HasSuffix(name, "StreamingServer")
}

func (l *lowerer) returnStatement(s *ast.ReturnStmt) *ir.Node {
	at, values := l.at(s), l.fn.results
	if len(s.Results) > 0 {
		values = l.exprs(s.Results)
		if last := len(values) - 1; l.fn.returnsError && l.isFailure(s.Results) {
			values[last] = ir.New(ir.Call, at, builtin(at, "fail"), values[last])
		}
	}
	if len(values) > 1 {
		return ir.New(ir.Return, at, ir.New(ir.Results, at, values...))
	}
	return ir.New(ir.Return, at, values...)
}

// isFailure reports whether the error among some results is plainly not nil.
func (l *lowerer) isFailure(results []ast.Expr) bool {
	isError := func(name string) bool { return len(name) > len("err") && strings.EqualFold(name[:len("err")], "err") }
	switch e := results[len(results)-1].(type) {
	case *ast.Ident:
		return isError(e.Name) && l.Name(e.Name, ir.Span{}).Op == ir.Global
	case *ast.SelectorExpr:
		return isError(e.Sel.Name)
	case *ast.UnaryExpr, *ast.CompositeLit:
		return true
	case *ast.CallExpr:
		name := l.File.Text[l.at(e.Fun).Start:l.at(e.Fun).End]
		return l.fn.arms > 0 && (len(results) > 1 && isZero(results[0]) || strings.Contains(strings.ToLower(name), "err"))
	default:
		return false
	}
}

func isZero(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name == "nil" || e.Name == "false"
	case *ast.BasicLit:
		return e.Value == `""` || e.Value == "0"
	default:
		return false
	}
}
