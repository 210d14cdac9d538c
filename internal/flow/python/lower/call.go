package lower

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	py "github.com/pawl/pawl/internal/parse/pysyntax"
)

func (l *lowerer) call(n *py.Node) *ir.Node {
	if lowered := l.formCall(n); lowered != nil {
		return lowered
	}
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
	case l.isSearch(n):
		return l.search(n)
	case (l.isBuiltin(callee, "filter") || l.isBuiltin(callee, "map")) && len(n.List) == 2 && first.Is(py.Attribute) && l.isBuiltin(first.X, "str"):
		return call(at, l.expr(callee), l.textMethod(first), l.expr(n.List[1]))
	case name == "get" && getsRecord(callee):
		return call(at, field(span(callee), l.expr(callee.X), "get_by_id"), l.exprs(n.List)...)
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
	case (name == "get" || name == "getlist") && l.isNumeric(argument(n, -1, "type")): // Werkzeug's conversion
		number := ir.New(ir.Scalar, at, call(at, l.expr(callee), l.expr(first)))
		if fallback := argument(n, 1, "default"); fallback != nil {
			return ir.New(ir.Or, at, number, l.expr(fallback))
		}
		return number
	case name == "Dropdown" && admitsAnyChoice(n):
		return call(at, field(span(callee), fromLibrary(span(callee), "gradio"), "Textbox"), l.exprs(n.List)...)
	case (name == "get_form" || name == "get_serializer") && callee.Is(py.Attribute) && lastName(callee.X) == l.self:
		return l.typed(call(at, l.expr(callee), l.exprs(n.List)...), l.viewsClassOf(strings.TrimPrefix(name, "get_")))
	case name == "apply_async" && callee.Is(py.Attribute) && (first == nil || first.Kind == py.Tuple || first.Kind == py.List) && argument(n, -1, "func") == nil:
		return call(at, field(span(callee), l.expr(callee.X), "delay"), // Celery's
			ir.New(ir.Spread, at, cmp.Or(l.expr(argument(n, 0, "args")), ir.New(ir.List, at))), ir.NewText(ir.Spread, at, "**", l.expr(argument(n, 1, "kwargs"))))
	case name == "rpartition" && first != nil:
		return l.lastPartition(n)
	case name == "split" && isMinusOne(argument(n, 1, "maxsplit")) && argument(n, 0, "sep") != nil: // no limit
		return call(at, l.expr(callee), l.expr(argument(n, 0, "sep")))
	case l.callsBase(callee, first):
		return call(at, field(span(callee), ir.New(ir.Super, span(callee.X)), name), l.exprs(n.List[1:])...)
	default:
		return l.libraryCall(n)
	}
}

// libraryCall lowers the calls that the tables cannot describe, in terms of those that they can. Any other is left as it is.
func (l *lowerer) libraryCall(n *py.Node) *ir.Node {
	at, name, first := span(n), lastName(n.X), argument(n, 0)
	var receiver *py.Node
	if n.X.Is(py.Attribute) {
		receiver = n.X.X
	}
	switch {
	case !receiver.Is(py.Name) && !receiver.Is(py.Attribute):
	case (name == "put" || name == "put_nowait" || name == "set" && lastName(l.definition(receiver)) == "ContextVar") && first != nil && len(n.List) == 1:
		return call(at, l.expr(n.X), ir.NewText(ir.Leave, at, l.queueKey(receiver), l.expr(first)))
	case (name == "get" || name == "get_nowait") && first == nil:
		return ir.NewText(ir.Take, at, l.queueKey(receiver), call(at, l.expr(n.X), l.exprs(n.List)...))
	}
	switch {
	case receiver == nil || first == nil || len(n.List) > 1:
	case name == "difference":
		return l.difference(at, receiver, first)
	case name == "intersection":
		return l.overlap(at, receiver, first)
	case name == "isdisjoint":
		return not(l.overlap(at, receiver, first))
	case name == "translate":
		if replaced := l.translation(n); replaced != nil {
			return replaced
		}
	case name == "glob" && lastName(receiver) != "glob" && !startsWithText(first):
		folder := l.Temp(at)
		return call(at, field(span(n.X), ir.New(ir.Assign, at, folder, l.expr(receiver)), name), call(at, field(at, folder, "joinpath"), l.expr(first)))
	}
	callee, args := l.expr(n.X), l.exprs(n.List)
	switch isAlone := first != nil && argument(n, 1) == nil; {
	case first != nil && parsesContent(lastName(receiver), name):
		if name != "loads" {
			args[0] = call(span(first), field(span(first), args[0], "read"))
		}
		args[0] = call(span(first), fromLibrary(span(first), "<python>.decode"), args[0])
	case isAlone && (name == "save" || name == "to_json" || name == "read_json") && spellsPath(first):
		args[0] = call(span(first), fromLibrary(span(first), "os.fspath"), args[0])
	case slices.Contains([]string{"Thread", "Process", "Timer", "apply_async", "add_job"}, name) && argument(n, -1, "kwargs") != nil:
		keywords := slices.IndexFunc(args, func(arg *ir.Node) bool { return arg.Op == ir.Named && arg.Text == "kwargs" })
		args[keywords] = ir.NewText(ir.Spread, at, "**", args[keywords].Arg(0))
	case slices.Contains([]string{"mkdtemp", "mkstemp", "NamedTemporaryFile", "TemporaryDirectory"}, name) && startsWithText(argument(n, -1, "prefix")):
		// To climb from there, a folder would have to start with that text.
		args = slices.DeleteFunc(args, func(arg *ir.Node) bool { return arg.Op == ir.Named && arg.Text == "prefix" })
	}
	return call(at, callee, args...)
}

func (l *lowerer) queueKey(queue *py.Node) string {
	holder := ""
	if queue.Is(py.Attribute) {
		holder = lastName(queue.X)
	}
	if l.class != nil && holder == l.self {
		holder = l.class.Text
	}
	return ir.KeyOf("queue", queue.Text, path.Dir(l.File.Path), strings.ToLower(strings.ReplaceAll(holder, "_", "")))
}

// getsRecord tells Flask-SQLAlchemy's db.session.get(Model, key) from a dictionary's get with a default.
func getsRecord(get *py.Node) bool {
	return get.Is(py.Attribute) && get.X.Is(py.Attribute) && get.X.Text == "session" && lastName(get.X.X) == "db"
}

// parsesContent reports whether a function makes fields of a stream or of a file's content, which is no path by itself.
func parsesContent(module, function string) bool {
	return slices.Contains([]string{"json.load", "json.loads", "yaml.load", "yaml.safe_load", "csv.reader", "csv.DictReader"}, module+"."+function)
}

// callsBase recognises Base.method(self, ...).
func (l *lowerer) callsBase(callee, first *py.Node) bool {
	if l.class == nil || !callee.Is(py.Attribute) || !first.Is(py.Name) || first.Text != l.self {
		return false
	}
	return slices.ContainsFunc(l.class.List, func(base *py.Node) bool { return lastName(base) == lastName(callee.X) })
}

// lastPartition lowers rpartition to its three pieces, so that the third is known as the last, which holds no separator.
func (l *lowerer) lastPartition(n *py.Node) *ir.Node {
	at, all := span(n), l.Temp(span(n))
	pieces := ir.New(ir.List, at)
	for _, place := range []string{"0", "1", "-1"} {
		pieces.Args = append(pieces.Args, ir.New(ir.Index, at, all, ir.NewText(ir.Number, at, place)))
	}
	return ir.New(ir.Block, at, ir.New(ir.Assign, at, all, call(at, l.expr(n.X), l.exprs(n.List)...)), pieces)
}

func isMinusOne(n *py.Node) bool { return n.Is(py.Unary) && n.Text == "-" && n.X.Text == "1" }

func (l *lowerer) isNumeric(typ *py.Node) bool {
	return l.isBuiltin(typ, "int") || l.isBuiltin(typ, "float") || l.isBuiltin(typ, "bool")
}

// admitsAnyChoice reports whether Gradio's Dropdown may be told to take values that are not on its list.
func admitsAnyChoice(dropdown *py.Node) bool {
	custom := argument(dropdown, -1, "allow_custom_value")
	return custom != nil && lastName(custom) != "False" || slices.ContainsFunc(dropdown.List, func(arg *py.Node) bool { return arg.Kind == py.Star })
}
