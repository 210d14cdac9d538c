package lower

import (
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	js "github.com/pawl/pawl/internal/parse/jsparse"
)

// replaceByFunction lowers text.replace(pattern, function), which calls the function with a match and its groups.
func (l *lowerer) replaceByFunction(span ir.Span, replace, pattern, function *ir.Node, params int) *ir.Node {
	text, match, callback := l.Temp(span), l.Temp(span), l.Temp(span)
	each := ir.New(ir.Call, span, callback)
	for i := range params {
		each.Args = append(each.Args, ir.New(ir.Index, span, match, ir.NewText(ir.Number, span, strconv.Itoa(i))))
	}
	return ir.New(ir.Block, span, assign(span, text, replace.Arg(0)), assign(span, callback, function),
		assign(span, match, ir.New(ir.Call, span, field(span, text, "match"), pattern)),
		ir.New(ir.If, span, ir.New(ir.Scalar, span), each, nil),
		ir.New(ir.Call, span, field(replace.Span, text, replace.Text), pattern, callback))
}

// parsesForm recognises formidable's parse without a callback, which gives the fields and the files.
func (l *lowerer) parsesForm(call js.Node) bool {
	request, parser := lastName(call.Child(1)), strings.ToLower(call.Child(0).Source())
	return call.Len() == 2 && (request == "req" || request == "request") && strings.Contains(parser, "form") && strings.Contains(l.File.Text, "formidable")
}

// findConnection gives a type to the socket in io.on("connection", socket => ...), wherever the server came from.
func (l *lowerer) findConnection(call js.Node) {
	if event, _ := constant(call.Child(1)); event == "connection" && lastName(call.Child(0).Child(0)) == "io" {
		l.route(call.Child(2), "(socket).Client")
	}
}

// findResolvers gives a type to the arguments of the GraphQL resolvers in a member named Query or Mutation.
func (l *lowerer) findResolvers(property js.Node) {
	if key := keyOf(property); key != "Query" && key != "Mutation" || property.Child(1).Kind() != js.Object {
		return
	}
	for resolver := range property.Child(1).Children() {
		if resolver.Kind() == js.Property {
			l.route(resolver.Child(1), "(resolver).Parent", "(resolver).Arguments")
		}
	}
}
