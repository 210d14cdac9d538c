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

// pathOfAddress lowers a URL's pathname. It cannot climb out of a folder that it is put below, but it is absolute.
func pathOfAddress(span ir.Span, address *ir.Node) *ir.Node {
	normalised := ir.New(ir.Call, span, library(span, "(address).normalise"), ir.NewText(ir.String, span, "/"), field(span, address, "(path)"))
	return ir.New(ir.Unknown, span, normalised) // Unlike a normalised file path, it hides no ".." between backslashes.
}
