package library

import "github.com/pawl/pawl/internal/flow/model"

// toolHandler describes a call whose function gets a tool's arguments, after they have passed the schema.
func toolHandler(function, schema model.Arg) *model.Handler {
	return &model.Handler{Func: function, Params: []model.Input{{Source: model.ToolArgument}}, Schema: schema}
}

// mcp is the official SDK. Its distinctive methods are known on any receiver, as servers are often passed around untyped.
func mcp() model.Library {
	const sdk = "@modelcontextprotocol/sdk"
	const server, request = sdk + ".McpServer", sdk + ".CallToolRequest"
	table := model.Library{
		{Names: "@modelcontextprotocol/server @modelcontextprotocol/core", Is: sdk},
		{Names: sdk + ".Server " + server + ".server", Is: server},
		{Names: sdk + ".{ReadResourceRequest,GetPromptRequest}", Is: request},
		{Names: request + ".params.{arguments,uri}", Source: model.ToolArgument},
		{Names: "{" + server + ",?}.registerTool", Handler: toolHandler("2", "1.inputSchema")},
		{Names: "{" + server + ",?}.registerPrompt", Handler: toolHandler("2", "1.argsSchema")},
		{Names: "{" + server + ",?}.tool " + server + ".prompt", Handler: toolHandler("1+", "1+")},
		{
			Names:   "{" + server + ",?}.registerResource " + server + ".resource",
			Handler: &model.Handler{Func: "last", Params: []model.Input{{Source: model.ToolArgument}, {Source: model.ToolArgument}}},
		},
	}
	for _, kind := range []string{
		sdk + ".CallToolRequestSchema", sdk + ".ReadResourceRequestSchema", sdk + ".GetPromptRequestSchema", "tools/call", "resources/read", "prompts/get",
	} {
		table = append(table, model.Entry{Names: "{" + server + ",?}.setRequestHandler", Handler: on(kind, model.Input{Type: request})})
	}
	return table
}

// fastMCP also covers the other frameworks that build on the SDK, and tools that are known by their definition.
func fastMCP() model.Library {
	return model.Library{
		{Names: "{fastmcp.FastMCP,litemcp.LiteMCP,?}.addTool", Handler: toolHandler("0.execute", "0.parameters")},
		{Names: "fastmcp.FastMCP.{addResourceTemplate,addPrompt}", Handler: toolHandler("0.load", "")},
		{Names: "(tool).Arguments", Source: model.ToolArgument},
		{Names: "(tool).define", Handler: &model.Handler{
			Func: "0", Methods: []string{"handler", "execute", "run", "handle", "call", "callback", "cb", "invoke"},
			Params: []model.Input{{Source: model.ToolArgument}}, Schema: "0.inputSchema|0.schema|0.parameters",
		}},
		{Names: "@rekog/mcp-nest.Tool", Handler: toolHandler("0", "")},
		{Names: "@anthropic-ai/claude-agent-sdk.tool", Handler: toolHandler("3", "2")},
	}
}
