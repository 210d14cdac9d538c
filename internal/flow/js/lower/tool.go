package lower

import (
	"slices"
	"strings"

	js "github.com/pawl/pawl/internal/parse/jsparse"
)

// Many MCP servers keep their tools in a registry of their own, through which the call cannot be followed.
// Such a tool is known by its definition. These are the names that the tables have for it.
const (
	toolDefinition = "(tool).define"
	toolArguments  = "(tool).Arguments"
)

var toolMethods = []string{"handler", "execute", "run", "handle", "call", "callback", "cb", "invoke"}

func answersToolCalls(text string) bool {
	return slices.ContainsFunc([]string{"case ", "== "}, func(before string) bool {
		return strings.Contains(text, before+`"tools/call"`) || strings.Contains(text, before+`'tools/call'`)
	})
}

// definesTool reports whether an object, or the body of a class, has a tool's schema and its function.
func (l *lowerer) definesTool(members js.Node) bool {
	var hasInputSchema, hasSchema, isDescribed, runs bool
	for property := range members.Children() {
		if property.Kind() == js.Property {
			key := keyOf(property)
			hasInputSchema, hasSchema = hasInputSchema || key == "inputSchema", hasSchema || key == "schema" || key == "parameters"
			isDescribed, runs = isDescribed || key == "description", runs || slices.Contains(toolMethods, key)
		}
	}
	if !runs || !hasInputSchema && (!hasSchema || !isDescribed) {
		return false
	}
	// Libraries for agents define tools in the same way.
	text := l.File.Text
	return strings.Contains(text, "@modelcontextprotocol/") || strings.Contains(l.File.Path, "mcp") || strings.Contains(members.Source(), "content:") &&
		strings.Contains(members.Source(), "text")
}

// routeTool gives the method of a tool's class its arguments.
func (l *lowerer) routeTool(class js.Node) {
	if lastName(class.Child(1)) != "MCPTool" && !l.definesTool(class.Child(2)) {
		return
	}
	for property := range class.Child(2).Children() {
		if property.Kind() == js.Property && slices.Contains(toolMethods, keyOf(property)) {
			l.route(property.Child(1), toolArguments)
		}
	}
}
