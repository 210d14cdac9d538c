package lower

import (
	"slices"

	"github.com/pawl/pawl/internal/flow/ir"
	py "github.com/pawl/pawl/internal/parse/pysyntax"
)

func hasDecorator(def *py.Node, names ...string) bool {
	return slices.ContainsFunc(elements(def.Z), func(decorator *py.Node) bool { return slices.Contains(names, lastName(decorator)) })
}

// isBoundTask reports whether Celery or the like gives a function its task as the first argument.
func isBoundTask(def *py.Node) bool {
	return slices.ContainsFunc(elements(def.Z), func(decorator *py.Node) bool {
		return decorator.Is(py.Call) && lastName(argument(decorator, -1, "bind", "takes_context", "pass_context")) == "True"
	})
}

// function returns the value of a def, with its decorators applied.
func (l *lowerer) function(def *py.Node, isMethod bool) *ir.Node {
	at := span(def)
	params := def.List
	var receiver *py.Node
	if (isMethod || isBoundTask(def)) && len(params) > 0 && params[0].Kind == py.Param && !hasDecorator(def, "staticmethod") {
		receiver, params = params[0], params[1:]
	}
	// Types are evaluated outside the function, where the class's own names are not yet known to it.
	outside := l.within(func(c *context) { c.members = nil })
	var declared []ir.Param
	var result *ir.Node
	lowerTypes := func() {
		declared, result = outside.params(params, l.conventionOf(def, isMethod)), outside.typeOf(def.X)
	}
	if !l.AtTop() {
		lowerTypes()
		lowerTypes = func() {}
	}
	return l.decorated(def, l.Later(def.Text, at, func(fn *ir.Func) {
		lowerTypes()
		inner := outside.within(func(c *context) { *c = context{class: c.class, self: c.self, result: def.X} })
		if receiver != nil {
			fn.Receiver, inner.self = l.Declare(receiver.Text, span(receiver)), receiver.Text
		}
		if hasDecorator(def, "contextmanager", "asynccontextmanager") {
			inner.entered = l.Temp(at)
		}
		fn.Params, fn.Result = declared, result
		injected := append(inner.declareParams(fn, params), inner.routeDependencies(def, fn.Params)...)
		inner.declareLocals(def.Y)
		fn.Body = ir.New(ir.Block, at, append(injected, inner.block(def.Y))...)
		if inner.entered != nil {
			fn.Body.Args = append(fn.Body.Args, ir.New(ir.Return, at, inner.entered))
		}
	}))
}

func (l *lowerer) lambda(n *py.Node) *ir.Node {
	inner := l.within(func(c *context) { *c = context{class: c.class, self: c.self} })
	return l.Func("", span(n), func(fn *ir.Func) {
		fn.Params = inner.params(n.List, convention{})
		inner.declareParams(fn, n.List)
		inner.declareLocals(n.Y)
		fn.Body = ir.New(ir.Return, span(n.Y), inner.expr(n.Y))
	})
}

// named returns the parameters that have names, each with the stars before it.
func named(params []*py.Node, each func(param *py.Node, stars string)) {
	for _, n := range params {
		if n.Kind == py.Param {
			each(n, "")
		} else if n.X != nil {
			each(n.X, n.Text)
		}
	}
}

// params describes parameters as they are seen from outside the function.
func (l *lowerer) params(params []*py.Node, handler convention) []ir.Param {
	var all []ir.Param
	named(params, func(n *py.Node, stars string) {
		param := ir.Param{Name: n.Text, Span: span(n), Rest: stars == "*", Keywords: stars == "**"}
		if stars == "" {
			param.Type = handler.typeOf(n, len(all), l.fieldType(n.X, n.Y))
		}
		all = append(all, param)
	})
	return all
}

// declareParams gives the parameters their variables and defaults. It returns the statements
// that fill in those that a framework injects.
func (l *lowerer) declareParams(fn *ir.Func, params []*py.Node) (injected []*ir.Node) {
	// A default is evaluated before the parameters hide any name, as in "lambda x=x: ...".
	i := 0
	named(params, func(n *py.Node, _ string) {
		fn.Params[i].Default = l.expr(defaultOf(n.Y))
		i++
	})
	i = 0
	named(params, func(n *py.Node, _ string) {
		fn.Params[i].Var, fn.Params[i].IsInjected = l.Declare(n.Text, span(n)), dependency(n.X, n.Y) != nil
		i++
	})
	named(params, func(n *py.Node, _ string) {
		if provider, at := dependency(n.X, n.Y), span(n); provider != nil {
			injected = append(injected, ir.New(ir.Assign, at, l.Name(n.Text, at), l.typed(l.provided(at, provider, l.Name(n.Text, at), fn.Params), n.X)))
		}
	})
	return injected
}

// decorated hands a definition to each of its decorators, which may register it, and has the definition's own value.
// A wrapper takes *args and **kwargs, which would blur the parameters that frameworks read from the wrapped function.
func (l *lowerer) decorated(def *py.Node, value *ir.Node) *ir.Node {
	at := value.Span
	var decorators []*ir.Node
	if _, isRoute := routeOf(def); isRoute {
		decorators = append(decorators, fromLibrary(at, anyRoute))
	}
	if l.isShapedLikeTool(def) {
		decorators = append(decorators, fromLibrary(at, "fastmcp.tools.tool"))
	}
	if hasDecorator(def, "before_request", "before_app_request") {
		decorators = append(decorators, fromLibrary(at, beforeRoutes))
	}
	for _, decorator := range elements(def.Z) {
		switch lastName(decorator) {
		case "staticmethod", "classmethod", "abstractmethod", "override", "contextmanager", "asynccontextmanager", "dataclass", "wraps",
			"parametrize", "fixture", "patch", "object", "skipif", "asyncio", "anyio":
		case "property", "cached_property":
			value = call(at, ir.NewText(ir.Global, at, "property"), value)
		default:
			decorators = append(decorators, l.expr(decorator))
		}
	}
	if len(decorators) == 0 {
		return value
	}
	kept := l.Temp(at)
	block := ir.New(ir.Block, at, ir.New(ir.Assign, at, kept, value))
	for _, decorator := range decorators {
		block.Args = append(block.Args, call(decorator.Span, decorator, kept))
	}
	if awaitsDecorator(def) {
		wrapped := kept
		for _, decorator := range slices.Backward(decorators[1:]) {
			wrapped = call(decorator.Span, decorator, wrapped)
		}
		block.Args = append(block.Args, call(at, fromLibrary(at, wrappedRoute), wrapped))
	}
	block.Args = append(block.Args, kept)
	return block
}
