package golang

import (
	"go/ast"
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/text/ascii"
)

// handover lowers a call that leaves a value in a request's context, or takes one. It returns nil for any other.
func (l *lowerer) handover(e *ast.CallExpr, call *ir.Node) *ir.Node {
	owner, args := call.Arg(0).Arg(0), call.Args[1:]
	if owner == nil {
		return nil
	}
	// Frameworks keep values on their own contexts, under names that are texts.
	isFrameworks := owner.Op == ir.Local && slices.Contains([]string{"c", "ctx", "context", "gc", "ec"}, owner.Text)
	switch name := call.Arg(0).Text; {
	case len(args) == 3 && l.qualified(e.Fun) == "context.WithValue":
		args[2] = leave(l.contextKey(args[1], ""), args[2])
		return call
	case len(args) == 2 && isFrameworks && (name == "Set" || name == "Locals"):
		args[1] = leave(l.contextKey(args[0], ""), args[1])
		return call
	case len(args) == 1 && (name == "Value" || isFrameworks && slices.Contains(contextGetters, name)):
		return take(l.contextKey(args[0], ""), call)
	default:
		return nil
	}
}

var contextGetters = []string{"Value", "Get", "MustGet", "GetString", "GetStringSlice", "Locals"}

// contextKey returns the key for a text, a constant, an empty struct or a converted text, or else "".
func (l *lowerer) contextKey(key *ir.Node, converted string) string {
	switch {
	case key == nil:
		return ""
	case key.Op == ir.String:
		return ir.KeyOf("context", key.Text, "", "")
	case key.Op == ir.Global:
		return ir.KeyOf("context", key.Text, converted, path.Base(path.Dir(l.File.Path)))
	case key.Op == ir.Field && key.Arg(0) != nil && key.Arg(0).Op == ir.Import:
		return ir.KeyOf("context", key.Text, converted, path.Base(key.Arg(0).Text))
	case key.Op == ir.Typed:
		return l.contextKey(key.Arg(1), "")
	case key.Op == ir.Call && len(key.Args) == 2 && key.Arg(1) != nil && key.Arg(1).Op != ir.Local:
		return l.contextKey(key.Arg(0), key.Arg(1).Text)
	default:
		return ""
	}
}

// channelKey knows a variable by its name within a declaration, and a field or a global by its name within a package.
func (l *lowerer) channelKey(channel *ir.Node) string {
	const longest = 200
	header, _, _ := strings.Cut(l.File.Text[l.declared.Start:min(l.declared.End, l.declared.Start+longest)], "\n")
	switch {
	case channel == nil:
		return ""
	case channel.Op == ir.Local:
		return ir.KeyOf("channel", channel.Text, l.File.Path+strings.ReplaceAll(header, "\t", " "), "")
	case channel.Op == ir.Field && channel.Arg(0) != nil && strings.HasPrefix(header, "func ("+channel.Arg(0).Text+" "):
		receiver, _ := functionName(header)
		return ir.KeyOf("channel", channel.Text, path.Dir(l.File.Path), receiver)
	case channel.Op == ir.Field || channel.Op == ir.Global:
		return ir.KeyOf("channel", channel.Text, path.Dir(l.File.Path), "")
	default:
		return ""
	}
}

func leave(key string, value *ir.Node) *ir.Node {
	if key == "" || value == nil {
		return value
	}
	return ir.NewText(ir.Leave, value.Span, key, value)
}

func take(key string, otherwise *ir.Node) *ir.Node {
	if key == "" {
		return otherwise
	}
	return ir.NewText(ir.Take, otherwise.Span, key, otherwise)
}

func partInHandover(before, _, after string) flow.Handover {
	head := strings.TrimSuffix(ascii.TrimQualifier(before), `"`)
	line := before[max(len(before)-80, 0):]
	line = line[strings.LastIndexByte(line, '\n')+1:]
	isArgumentOf := func(method string) bool {
		return strings.HasSuffix(head, "(") && strings.HasSuffix(head[:len(head)-1], "."+method)
	}
	isFollowed := strings.HasPrefix(strings.TrimPrefix(after, `"`), ",")
	switch {
	case strings.HasPrefix(after, " <-"), strings.Contains(line, "WithValue("), isFollowed && (isArgumentOf("Set") || isArgumentOf("Locals")):
		return flow.Leaves
	case strings.HasPrefix(after, "."):
		return 0
	case strings.HasSuffix(head, "<-"), strings.HasSuffix(head, "range "):
		return flow.TakesNearby
	case slices.ContainsFunc(contextGetters, isArgumentOf) && !strings.HasSuffix(head, ").Get(") && !strings.HasSuffix(head, "Header.Get("):
		return flow.Takes
	default:
		return 0
	}
}
