package lower

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	py "github.com/pawl/pawl/internal/parse/pysyntax"
	"github.com/pawl/pawl/internal/text/ascii"
)

// Python's web frameworks mark a handler by its shape: a decorator with a route, a method named for
// an HTTP verb, or a first parameter named request. The application object is often a parameter or
// comes from a plug-in's host, so these shapes are matched and not the object.
const (
	anyRoute     = "<web>.route"
	beforeRoutes = "<web>.before"
	wrappedRoute = "<web>.wrapped"
	anyRequest   = "<web>.Request"
	requestText  = "<web>.Text"
	segment      = "<web>.Segment"
	converted    = "<web>.Converted"
	notInput     = "<web>.Injected"
)

func isVerb(name string) bool {
	return slices.Contains([]string{"get", "post", "put", "patch", "delete", "head", "options"}, name)
}

// route is what a decorator such as @app.get("/files/{name}") says.
type route struct {
	// pattern is "" if it is not a literal.
	pattern string
	// onlyVariables is set if the framework passes nothing but the pattern's variables, as Flask does.
	onlyVariables bool
}

func routeOf(def *py.Node) (r route, found bool) {
	if def.Kind != py.Def {
		return r, false
	}
	for _, decorator := range elements(def.Z) {
		name := lastName(decorator)
		if decorator.Kind != py.Call || !isVerb(name) && name != "route" && name != "api_route" && name != "websocket" {
			continue
		}
		switch pattern := argument(decorator, 0, "path", "rule"); {
		case name == "route" && namesVerbs(pattern) && argument(decorator, 1).Is(py.String):
			r.pattern += decorator.List[1].Text // aiohttp's route("GET", pattern)
		case pattern.Is(py.String) && (pattern.Text == "" || pattern.Text[0] == '/' || name == "route"):
			r.pattern += pattern.Text
		case pattern == nil || pattern.Kind == py.String || name == "patch": // mock.patch takes a dotted name
			continue
		}
		r.onlyVariables, found = name == "route", true
	}
	return r, found
}

// awaitsDecorator reports whether a route has a parameter that only one of its decorators can fill.
func awaitsDecorator(def *py.Node) bool {
	r, _ := routeOf(def)
	return r.onlyVariables && r.pattern != "" && len(elements(def.Z)) > 1 && slices.ContainsFunc(def.List, func(param *py.Node) bool {
		_, inRoute := variable(r.pattern, param.Text)
		return param.Kind == py.Param && param.Y == nil && !inRoute && param.Text != "self" && param.Text != "request"
	})
}

func namesVerbs(n *py.Node) bool {
	if (n.Is(py.List) || n.Is(py.Tuple)) && len(n.List) > 0 {
		n = n.List[0]
	}
	return isVerb(strings.ToLower(textOf(n)))
}

// isShapedLikeTool reports whether a function takes an MCP server's context, and has parameters that are described for a model.
// Servers often register such a tool through a wrapper of their own.
func (l *lowerer) isShapedLikeTool(def *py.Node) bool {
	if def.Kind != py.Def || hasDecorator(def, "tool", "mcp_tool", "resource", "prompt") {
		return false
	}
	var hasContext, isDescribed bool
	for _, param := range def.List {
		if param.Kind == py.Param {
			hasContext = hasContext || param.X.Is(py.Name) && param.X.Text == "Context"
			isDescribed = isDescribed || l.describes(param.X) || l.describes(param.Y)
		}
	}
	return hasContext && isDescribed && ImportsMCP(l.File.Text)
}

// describes reports whether a parameter's type or default holds a description.
func (l *lowerer) describes(n *py.Node) bool {
	if n == nil {
		return false
	}
	_, arguments, _ := strings.Cut(l.File.Text[span(n).Start:span(n).End], "Field(")
	return strings.Contains(arguments, "description")
}

// ImportsMCP reports whether a file takes names from a library for MCP servers.
func ImportsMCP(text string) bool {
	return strings.Contains(text, "from mcp.server") || strings.Contains(text, "from fastmcp")
}

// variable returns the type of the pattern's variable, in Flask's and Django's form or in Starlette's.
func variable(pattern, name string) (string, bool) {
	has := func(forms ...string) bool {
		return slices.ContainsFunc(forms, func(form string) bool { return strings.Contains(pattern, form) })
	}
	switch {
	case has("<path:"+name+">", "{"+name+":path}", "<"+name+":path>", "<"+name+":re:"):
		return requestText, true
	case has("<"+name+">", "<string:"+name+">", "<str:"+name+">", "<"+name+":str>", "{"+name+"}", "{"+name+":str}"):
		return segment, true
	case has(":"+name+">", "<"+name+":", "{"+name+":"): // a number, a UUID, or the application's own converter
		return converted, true
	default:
		return "", false
	}
}

// convention is what the shape of a function says about its parameters.
type convention struct {
	route   route
	isRoute bool
	// takesRequest is set where an undeclared first parameter named request may be one.
	takesRequest bool
	// arguments is the type of the other parameters, if they are all input.
	arguments string
	isRPC     bool
	// form is the class of the form or the serializer that a generic view passes first.
	form *ir.Node
	// groups are the patterns that the file gives to named groups, which may be the routes' variables.
	groups map[string]string
}

// namedGroups returns the plain patterns in the (?P<name>...) of a text.
func namedGroups(text string) map[string]string {
	groups := map[string]string{}
	for _, rest := range strings.Split(text, "(?P<")[1:] {
		name, rest, _ := strings.Cut(rest, ">")
		// Tornado decodes a variable after matching it, so one that admits "%" admits everything.
		if pattern, _, _ := strings.Cut(rest, ")"); !strings.ContainsAny(pattern, "(^%") {
			groups[name] = pattern
		}
	}
	return groups
}

func (l *lowerer) conventionOf(def *py.Node, isMethod bool) convention {
	class := l.class
	c := convention{takesRequest: !hasDecorator(def, "fixture") && !strings.HasPrefix(def.Text, "test_")}
	c.route, c.isRoute = routeOf(def)
	switch {
	case !isMethod:
	case hasBase(class, "Servicer"):
		c.isRPC = true
	case isVerb(def.Text) && hasBase(class, "Handler"):
		c.arguments, c.groups = requestText, l.groups()
	case isVerb(def.Text) && (hasBase(class, "View") || hasBase(class, "Resource")):
		c.arguments = segment
		if strings.Contains(l.File.Text, "<path:") {
			c.route.pattern = l.File.Text // The class is given its routes somewhere in the file.
		}
	case hasDecorator(def, "expose", "whitelist"), receivesMessages(class, def.Text):
		c.arguments = requestText
	case def.Text == "form_valid":
		c.form = l.typeOf(l.viewsClassOf("form"))
	case def.Text == "perform_create", def.Text == "perform_update":
		c.form = l.typeOf(l.viewsClassOf("serializer"))
	}
	return c
}

// receivesMessages reports whether Tornado or Django Channels calls a method with what a client sent over an open connection.
func receivesMessages(class *py.Node, method string) bool {
	switch method {
	case "on_message":
		return hasBase(class, "WebSocketHandler")
	case "data_received":
		return hasBase(class, "Handler")
	case "receive", "receive_json":
		return hasBase(class, "WebsocketConsumer")
	default:
		return false
	}
}

// viewsClassOf returns what the current class gives as its form_class or its serializer_class, or nil.
func (l *lowerer) viewsClassOf(kind string) *py.Node {
	if l.class == nil {
		return nil
	}
	for _, n := range l.class.Y.List {
		if n.Kind == py.Assign && lastName(n.List[0]) == kind+"_class" {
			return n.X
		}
	}
	return nil
}

// typeOf returns the type of the parameter at a position, given the one that it declares.
func (c convention) typeOf(param *py.Node, position int, declared *ir.Node) *ir.Node {
	isRequest := position == 0 && (param.Text == "request" || param.Text == "req")
	name, inRoute := variable(c.route.pattern, param.Text)
	switch {
	case c.isRPC && isRequest:
		name = requestText
	case c.isRoute && c.route.onlyVariables && !inRoute && declared != nil && namesService(declared):
		name = notInput
	case declared != nil:
		return declared
	case c.form != nil && position == 0:
		return c.form
	case inRoute:
	case param.Text == "environ":
		name = "<web>.Environ"
	case isRequest && c.takesRequest && param.X == nil:
		name = anyRequest
	case c.isRoute && c.route.onlyVariables && c.route.pattern != "":
		name = notInput
	case c.arguments == requestText && c.groups[param.Text] != "":
		return matching(ir.NewText(ir.String, span(param), "^(?:"+c.groups[param.Text]+")$"))
	case c.arguments != "":
		name = c.arguments
	default:
		return nil
	}
	return fromLibrary(span(param), name)
}

// namesService reports whether a type is named as a part of the application is, which no decorator reads from a request.
func namesService(typ *ir.Node) bool {
	return slices.ContainsFunc([]string{"Context", "Service", "Repository", "Manager", "Client", "Session", "Store"}, func(suffix string) bool {
		return typ.Op != ir.String && strings.HasSuffix(typ.Text, suffix)
	})
}

// djangoRoute lowers path(pattern, view). Only a "path" converter or a wildcard lets a variable hold a slash.
func (l *lowerer) djangoRoute(n *py.Node) *ir.Node {
	at, callee := span(n), l.expr(n.X)
	pattern := n.List[0].Text
	hasSlashes := ascii.ContainsAny(pattern, "<path:", ">.*", ">.+", ">.{", "(.*", "(.+")
	if hasSlashes {
		callee = field(callee.Span, callee, "withSlashes")
	}
	args := l.exprs(n.List)
	// All of a view's keywords get the same type, so its class is followed only for a lone variable.
	if view := n.List[1]; lastName(view) == "as_view" && view.Is(py.Call) && view.X.Is(py.Attribute) && strings.Count(pattern, "<") == 1 && hasSlashes {
		args[1] = l.expr(view.X.X)
	}
	return call(at, callee, args...)
}

// viewVariables lowers a Django view's self.kwargs: the method's own keywords, and the variables that the file's routes let hold a slash.
func (l *lowerer) viewVariables(at ir.Span, own *ir.Node) *ir.Node {
	if keywords := l.Name("kwargs", at); keywords.Op == ir.Local {
		own = keywords
	}
	all := ir.New(ir.Object, at, ir.NewText(ir.Spread, at, "**", own))
	for _, name := range l.pathVariables() {
		all.Args = append(all.Args, ir.NewText(ir.Named, at, name, readOf(at, requestText, name)))
	}
	return all
}

// pathVariablesIn returns the first of the variables that a file's Django routes let hold a slash.
func pathVariablesIn(text string) (names []string) {
	const most = 16
	for _, rest := range strings.SplitN(text, "<path:", most)[1:] {
		name, _, _ := strings.Cut(rest, ">")
		names = append(names, name)
	}
	return names
}
