package golang

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
)

// libraryCall lowers the calls that the tables cannot describe, in terms of those that they can. Any other is left as it is.
func (l *lowerer) libraryCall(e *ast.CallExpr, call *ir.Node) *ir.Node {
	at, callee, args := call.Span, call.Arg(0), call.Args[1:]
	if callee == nil || callee.Op != ir.Field || len(args) == 0 {
		return call
	}
	if lowered := l.handover(e, call); lowered != nil {
		return lowered
	}
	write := func(text *ir.Node) *ir.Node { return method(at, args[0], "WriteString", text) }
	switch name := l.qualified(ast.Unparen(e.Fun)); {
	case strings.HasPrefix(name, "fmt.Fprint") && len(args) > 1:
		return write(ir.New(ir.Call, at, append([]*ir.Node{member(at, "fmt", "S"+callee.Text[1:])}, args[1:]...)...))
	case name == "io.WriteString" && len(args) == 2:
		return write(args[1])
	case (name == "io.Copy" || name == "io.CopyN" || callee.Text == "Execute") && len(args) > 1 && namesBuffer(e.Args[0]):
		return write(ir.New(ir.Unknown, at, args[1]))
	case callee.Text == "ExecuteTemplate" && len(args) == 3 && namesBuffer(e.Args[0]):
		return write(ir.New(ir.Unknown, at, args[2]))
	case name == "strings.Map" && len(args) == 2:
		return l.mappedText(at, args[0], args[1])
	case name == "errors.Join" && !e.Ellipsis.IsValid():
		return l.joinedErrors(at, args)
	case name == "strings.LastIndexAny" && len(args) == 2 && args[1] != nil && args[1].Op == ir.String && strings.Trim(args[1].Text, `\`) == "/":
		return ir.New(ir.Call, at, member(at, "strings", "LastIndex"), args[0], ir.NewText(ir.String, at, "/"))
	case strings.HasPrefix(name, "k8s.io/apimachinery/pkg/util/validation.IsDNS"): // They return a list of complaints.
		complaints := l.Temp(at)
		complain := ir.New(ir.If, at, ir.New(ir.Not, at, call), ir.New(ir.Append, at, complaints, ir.NewText(ir.String, at, "invalid")))
		return ir.New(ir.Block, at, ir.New(ir.Assign, at, complaints, ir.New(ir.List, at)), complain, complaints)
	case callee.Text == "Var" && len(args) == 2 && args[1] != nil && args[1].Op == ir.String && name == "" && args[0] != nil && args[0].Op != ir.Call: // go-playground/validator's
		if passes := passing(at, strings.Split(args[1].Text, ","), args[0]); passes != nil {
			return ir.New(ir.If, at, passes, ir.New(ir.Nil, at), ir.New(ir.Or, at, ir.New(ir.Unknown, at, args[0]), ir.New(ir.Call, at, builtin(at, "fail"))))
		}
	case (name == "unicode.In" || name == "unicode.Is") && slices.ContainsFunc(args, holdsPunctuation):
		return ir.New(ir.Scalar, at, args...)
	case name == "github.com/gorilla/mux.Vars":
		return l.routeVariables(call)
	case callee.Text == "FindAllStringSubmatch":
		return ir.New(ir.If, at, ir.New(ir.Scalar, at), ir.New(ir.List, at), ir.New(ir.List, at, method(at, callee.Arg(0), "FindStringSubmatch", args[0])))
	case (callee.Text == "Param" || callee.Text == "ByName") && l.isWildcard(args[0]):
		return decoded(call)
	case parsesContent(name) && l.readsUpload:
		args[0] = decoded(args[0])
	}
	return call
}

// joinedErrors lowers errors.Join, whose arguments all run before any is looked at.
func (l *lowerer) joinedErrors(at ir.Span, args []*ir.Node) *ir.Node {
	var steps, errs []*ir.Node
	for _, arg := range args {
		err := l.Temp(at)
		steps, errs = append(steps, ir.New(ir.Assign, at, err, arg)), append(errs, err)
	}
	return ir.New(ir.Block, at, append(steps, anyOf(at, errs))...)
}

func method(at ir.Span, receiver *ir.Node, name string, arg *ir.Node) *ir.Node {
	return ir.New(ir.Call, at, ir.NewText(ir.Field, at, name, receiver), arg)
}

func decoded(text *ir.Node) *ir.Node {
	if text == nil {
		return nil
	}
	return ir.New(ir.Call, text.Span, builtin(text.Span, "decode"), text)
}

func holdsPunctuation(table *ir.Node) bool {
	if table != nil && table.Op == ir.Spread {
		table = table.Arg(0)
	}
	return table != nil && table.Op == ir.Field && slices.Contains([]string{"PrintRanges", "GraphicRanges", "Punct", "P", "Symbol", "S", "Common"}, table.Text)
}

// namesBuffer tells a writer that keeps its text from a file, a hash or a connection.
func namesBuffer(e ast.Expr) bool {
	if address, ok := e.(*ast.UnaryExpr); ok {
		return address.Op == token.AND
	}
	name, ok := e.(*ast.Ident)
	return ok && strings.Contains(strings.ToLower(name.Name), "buf")
}

// parsesContent reports whether a function makes fields of an upload's content, which is no path or command by itself.
func parsesContent(function string) bool {
	return slices.ContainsFunc([]string{".Unmarshal", ".NewDecoder", "/csv.NewReader"}, func(end string) bool { return strings.HasSuffix(function, end) })
}

// mappedText lowers strings.Map to a loop, so that the function counts for the characters that it keeps out.
func (l *lowerer) mappedText(at ir.Span, function, text *ir.Node) *ir.Node {
	mapped := l.Temp(at)
	each := ir.New(ir.Append, at, mapped, ir.New(ir.Call, at, function, ir.New(ir.Element, at, ir.New(ir.Unknown, at, text))))
	return ir.New(ir.Block, at, ir.New(ir.Assign, at, mapped, ir.New(ir.List, at)), ir.New(ir.Loop, at, each), ir.New(ir.Unknown, at, mapped))
}
