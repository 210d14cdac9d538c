package library

import "github.com/pawl/pawl/internal/flow/model"

// mcp covers the official SDK and the fastmcp package. A server is often handed to the function that
// registers its tools, so their methods are known on any value.
func mcp() model.Library {
	argument := model.Input{Source: model.ToolArgument}
	return model.Library{
		{Names: "?.{tool,resource,prompt,add_tool,call_tool,read_resource,get_prompt}", Handler: &model.Handler{Func: "0|fn=", Rest: argument}},
		{Names: "fastmcp.{tools.tool,resources.resource,prompts.prompt,contrib.mcp_mixin.mcp_tool} ?.from_function", Handler: &model.Handler{Func: "0|fn=", Rest: argument}},
		{Names: "mcp.server.{Server,lowlevel.Server,lowlevel.server.Server}", Handler: &model.Handler{
			Func: "on_call_tool=", Params: []model.Input{{Type: "fastmcp.Context"}, argument},
		}},
		{Names: "mcp.server.{fastmcp,fastmcp.server,mcpserver}.Context fastmcp.server.{Context,context.Context}", Is: "fastmcp.Context"},
		{Names: "fastmcp.Context pydantic_ai.{,tools.}RunContext", Does: model.Fresh},
		{Names: "{mcp,mcp.types,mcp_types}.CallToolRequestParams.arguments {mcp,mcp.types,mcp_types}.CallToolRequest.params", Source: model.ToolArgument},
		{Names: "fastmcp.utilities.types.{Image,Audio,File} mcp.server.{fastmcp,mcpserver}.{Image,Audio}", Sinks: opens("0|path=")},
	}
}
