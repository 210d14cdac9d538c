package lower

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	py "github.com/pawl/pawl/internal/parse/pysyntax"
)

func (l *lowerer) call(n *py.Node) *ir.Node {
	at, callee, first := span(n), n.X, argument(n, 0)
	switch name := lastName(callee); {
	case l.isBuiltin(callee, "super"):
		return ir.New(ir.Super, at)
	case (name == "__import__" || name == "import_module") && first.Is(py.String):
		return ir.NewText(ir.Import, at, first.Text)
	case l.isBuiltin(callee, "dict") && (first == nil || first.Kind == py.Star):
		return ir.New(ir.Object, at, l.exprs(n.List)...)
	case l.isBuiltin(callee, "getattr") && len(n.List) == 2 && n.List[1].Kind == py.String:
		return field(at, l.expr(first), n.List[1].Text)
	case name == "cast" && len(n.List) == 2 && argument(n, 1) != nil:
		return l.typed(l.expr(n.List[1]), first)
	case name == "namedtuple" && first.Is(py.String) && len(n.List) > 1:
		return namedTuple(n)
	case (name == "path" || name == "re_path" || name == "url") && first.Is(py.String) && len(n.List) > 1:
		return l.djangoRoute(n)
	case name == "add_url_rule" && first.Is(py.String) && strings.Contains(first.Text, "<path:"):
		return call(at, fromLibrary(at, anyRoute), l.expr(argument(n, 2, "view_func")))
	case name == "quote" && argument(n, 1, "safe").Is(py.String) && !strings.Contains(argument(n, 1, "safe").Text, "/"):
		return call(at, fromLibrary(span(callee), "urllib.parse.quote_plus"), l.expr(first))
	case name == "expanduser" && first.Is(py.String) && strings.HasPrefix(first.Text, "~"):
		home := call(at, fromLibrary(span(callee), "pathlib.Path.home"))
		return ir.New(ir.Concat, at, home, ir.NewText(ir.String, span(first), first.Text[1:]))
	case l.callsBase(callee, first):
		return call(at, field(span(callee), ir.New(ir.Super, span(callee.X)), name), l.exprs(n.List[1:])...)
	default:
		return call(at, l.expr(callee), l.exprs(n.List)...)
	}
}

// callsBase recognises Base.method(self, ...).
func (l *lowerer) callsBase(callee, first *py.Node) bool {
	if l.class == nil || !callee.Is(py.Attribute) || !first.Is(py.Name) || first.Text != l.self {
		return false
	}
	return slices.ContainsFunc(l.class.List, func(base *py.Node) bool { return lastName(base) == lastName(callee.X) })
}
