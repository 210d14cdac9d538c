package lower

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	js "github.com/pawl/pawl/internal/parse/jsparse"
)

// parameterType returns the type of a function's parameter: from its decorator, from the place of the
// function in a framework, as declared, or as a last resort from the customary names of a handler's parameters.
func (l *lowerer) parameterType(function js.Node, i int, param js.Node) *ir.Node {
	if decorator := sourceDecorator(param); decorator.Exists() {
		if isParsed(decorator) {
			return ir.New(ir.Scalar, at(decorator))
		}
		return l.typeName(decorator.Child(0))
	}
	if l.isAction(function) {
		return library(at(param.Child(0)), actionArgument)
	}
	if types := l.routed[function]; i < len(types) {
		return library(at(param.Child(0)), types[i])
	}
	declared := param.Child(1)
	if name := customaryType(function, i); name != "" && (!declared.Exists() || declared.Source() == "any") {
		return library(at(param.Child(0)), name)
	}
	return l.typ(declared)
}

// sourceDecorator returns the decorator with which NestJS and its kin pass a part of the request.
func sourceDecorator(param js.Node) js.Node {
	for decorator := range param.Child(3).Children() {
		switch decoratorName(decorator) {
		case "Query", "Param", "Body", "Headers", "UploadedFile", "UploadedFiles", "Req", "Request", "Res", "Response", "Args",
			"MessageBody", "QueryParam", "QueryParams", "Params", "BodyParam", "HeaderParam", "Path", "Header", "BodyProp":
			if decorator.Kind() == js.Call {
				return decorator
			}
		}
	}
	return js.Node{}
}

// isParsed reports whether a decorator names a pipe that lets only numbers, ids or an enumeration through.
func isParsed(decorator js.Node) bool {
	for pipe := range decorator.From(1) {
		if pipe.Kind() == js.New {
			pipe = pipe.Child(0)
		}
		switch lastName(pipe) {
		case "ParseIntPipe", "ParseFloatPipe", "ParseBoolPipe", "ParseUUIDPipe", "ParseEnumPipe", "ParseDatePipe":
			return true
		}
	}
	return false
}

// customaryType serves the handlers whose registration cannot be seen.
func customaryType(function js.Node, i int) string {
	params := function.Child(1)
	nameAt := func(i int) string { return strings.TrimPrefix(params.Child(i).Child(0).Source(), "_") }
	isRequest := func(i int) bool { return nameAt(i) == "req" || nameAt(i) == "request" }
	isResponse := func(i int) bool { return slices.Contains([]string{"res", "resp", "response", "reply", "h"}, nameAt(i)) }
	switch {
	case isRequest(i) && isResponse(i+1):
		return "express.Request"
	case isResponse(i) && isRequest(i-1):
		return "express.Response"
	case nameAt(i) == "req":
		return "express.LikelyRequest"
	case nameAt(i) == "ctx" && i == 0 && (params.Len() == 1 || nameAt(1) == "next"):
		return "koa.LikelyContext"
	case nameAt(i) == "c" && i == 0 && strings.Contains(function.Source(), "c.req."):
		return "hono.Context"
	default:
		return ""
	}
}

// findHandler gives types to the function in app.get("/path", (a, b) => ...), wherever the app came from.
func (l *lowerer) findHandler(call js.Node, method string) {
	handler := call.Child(call.Len() - 1)
	params := handler.Child(1)
	if address, _ := constant(call.Child(1)); !strings.HasPrefix(address, "/") || handler.Kind() != js.Function || params.Len() < 2 {
		return
	}
	// A client's callback gets an error first, and Koa's handlers get one context.
	if first := params.Child(0); slices.Contains([]string{"get", "post", "put", "patch", "delete", "all"}, method) &&
		!first.Child(1).Exists() && !strings.HasPrefix(first.Source(), "e") && params.Child(1).Source() != "next" {
		l.route(handler, "express.Request", "express.Response")
	}
}

// typeHandler gives the parameters of a function the types that its variable's type implies.
func (l *lowerer) typeHandler(value, typ js.Node) {
	switch lastName(typ.Child(0)) {
	case "RequestHandler", "NextApiHandler":
		if types := l.routed[bare(value)]; types == nil && bare(value).Child(1).Len() > 1 {
			l.route(value, "express.Request", "express.Response")
		}
	case "APIRoute", "PageServerLoad", "LoaderFunction", "ActionFunction":
		l.route(value, "next.RouteEvent")
	}
}

// findRoutes finds the exports that a framework serves because of their name and the file's place.
func (l *lowerer) findRoutes(root js.Node) {
	for statement := range root.Children() {
		inner := statement.Child(0)
		switch {
		case statement.Kind() == js.ExportDefault && strings.Contains("/"+l.File.Path, "/pages/api/"):
			l.route(inner, "express.Request", "express.Response")
		case statement.Kind() == js.ExportDefault && IsPage(l.File.Path):
			l.route(inner, "next.PageProps")
		case statement.Kind() != js.Exported:
		case inner.Kind() == js.Function:
			l.route(inner, l.routeTypes(inner.Child(0).Source())...)
		case inner.Kind() == js.Declaration:
			for variable := range inner.Children() {
				l.route(variable.Child(2), l.routeTypes(variable.Child(0).Source())...)
			}
		}
	}
}

// IsPage reports whether a file is a page of Next.js's app router.
func IsPage(file string) bool {
	return strings.HasPrefix(path.Base(file), "page.") && strings.Contains("/"+file, "/app/")
}

func (l *lowerer) routeTypes(export string) []string {
	file, _, _ := strings.Cut(path.Base(l.File.Path), ".")
	switch export {
	case "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "ALL":
		if file == "+server" || file != "route" && strings.Contains("/"+l.File.Path, "/pages/") {
			return []string{"next.RouteEvent"} // SvelteKit and Astro
		}
		return []string{"next.NextRequest", "next.RouteEvent"}
	case "getServerSideProps":
		return []string{"next.GetServerSidePropsContext"}
	case "loader", "action":
		if strings.Contains("/"+l.File.Path, "/routes/") {
			return []string{"next.RouteEvent"} // Remix and React Router
		}
	case "load":
		if strings.HasPrefix(file, "+") && strings.Contains(l.File.Path, ".server.") {
			return []string{"next.RouteEvent"}
		}
	}
	return nil
}

// route records the types of a handler's parameters. The handler may be the last argument of wrappers.
func (l *lowerer) route(handler js.Node, types ...string) {
	for handler = bare(handler); handler.Kind() == js.Call && handler.Len() > 1; {
		handler = bare(handler.Child(handler.Len() - 1))
	}
	if handler.Kind() == js.Function && len(types) > 0 {
		l.routed[handler] = types
	}
}
