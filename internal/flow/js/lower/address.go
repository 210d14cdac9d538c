package lower

import (
	"github.com/pawl/pawl/internal/flow/ir"
	js "github.com/pawl/pawl/internal/parse/jsparse"
)

// addressMark follows a variable's name in that of a second one, which shows in the same scope that the first holds a URL.
const addressMark = " is a URL"

// isAddress reports whether an expression is new URL(...), or a function's variable that was declared as one.
func (l *lowerer) isAddress(n js.Node) bool {
	if n.Kind() != js.Name {
		return n.Kind() == js.New && lastName(n.Child(0)) == "URL"
	}
	mark := l.Name(n.Source()+addressMark, at(n))
	return mark.Op == ir.Local && mark.Up == l.Name(n.Source(), at(n)).Up
}

// markAbsolute changes the arguments of a call that are a URL's pathname. One cannot climb out of a folder that it is
// put below, but it is absolute. That is only noted for a method, such as those of fs and path: a helper may make it relative.
func (l *lowerer) markAbsolute(call js.Node, args []*ir.Node) {
	for i, arg := range args {
		if arg == nil || arg.Op != ir.Field || arg.Text != "pathname" || !l.isAddress(call.Child(i+1).Child(0)) {
			continue
		}
		span := arg.Span
		args[i] = ir.New(ir.Call, span, library(span, "(address).normalise"), ir.NewText(ir.String, span, "/"), field(span, arg.Arg(0), "(path)"))
	}
}
