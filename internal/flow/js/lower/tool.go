package lower

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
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

// toolModule defines the tool of a file that a server loads by its place, and that exports a schema and its function.
func (l *lowerer) toolModule() []*ir.Node {
	schema, handler := l.File.Exports["schema"], cmp.Or(l.File.Exports["handler"], l.File.Exports["default"])
	if schema == nil || handler == nil || !IsToolModule(l.File.Path, l.File.Text) {
		return nil
	}
	span := handler.Span
	definition := ir.New(ir.Object, span, ir.NewText(ir.Named, span, "schema", schema), ir.NewText(ir.Named, span, "handler", handler))
	return []*ir.Node{ir.New(ir.Call, span, library(span, toolDefinition), definition)}
}

// IsToolModule reports whether a file stands among the tools of an MCP server.
func IsToolModule(path, text string) bool {
	return strings.Contains("/"+path, "/tools/") && (strings.Contains(path, "mcp") || strings.Contains(text, "xmcp") || strings.Contains(text, "@modelcontextprotocol/"))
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
