package lower

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	js "github.com/pawl/pawl/internal/parse/jsparse"
)

// event lowers a call that emits one of the program's own events, or listens to one. It returns nil for any other.
func (l *lowerer) event(call js.Node, method string, function *ir.Node, args []*ir.Node) *ir.Node {
	emits := method == "emit"
	if len(args) < 2 || !emits && method != "on" && method != "once" && method != "addListener" {
		return nil
	}
	name, isText := constant(call.Child(1))
	if !isText {
		name = lastName(call.Child(1))
	}
	// Libraries emit these, and a socket's events go to its other end.
	isCommon := slices.Contains([]string{"", "data", "error", "message", "end", "close", "change", "progress", "event", "eventName", "name", "type"}, name)
	emitter := lastName(call.Child(0).Child(0))
	if isCommon || slices.Contains([]string{"socket", "io", "ws", "client", "broadcast"}, emitter) || emits && call.Child(0).Child(0).Kind() == js.Call {
		return nil
	}
	const mostInner = 3 // Each level of listeners doubles the work.
	if !emits && strings.Count(call.Child(2).Source(), "."+method+"(") > mostInner {
		return nil
	}
	span, key, kept := at(call), ir.KeyOf("event", name, "", emitter), l.Temp(at(call))
	if emits {
		left := ir.NewText(ir.Leave, span, key, ir.New(ir.List, span, args[1:]...))
		return ir.New(ir.Call, span, function, args[0], ir.New(ir.Spread, span, left))
	}
	taken := ir.NewText(ir.Take, span, key)
	listens := ir.New(ir.If, span, taken, ir.New(ir.Discard, span, ir.New(ir.Call, span, kept, ir.New(ir.Spread, span, taken))))
	args[1] = ir.New(ir.Block, span, assign(span, kept, args[1]), listens, kept)
	return ir.New(ir.Call, span, append([]*ir.Node{function}, args...)...)
}
