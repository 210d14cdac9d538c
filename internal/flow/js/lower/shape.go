package lower

import (
	"strings"

	js "github.com/pawl/pawl/internal/parse/jsparse"
)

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
