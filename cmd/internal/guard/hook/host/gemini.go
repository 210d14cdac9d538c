package host

import (
	"cmp"
	"os"
	"runtime"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/hook"
	"github.com/pawl/pawl/cmd/internal/guard/hook/checkout"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

func geminiCLI() Agent {
	return Agent{
		Host: gemini{}, Name: "gemini", Title: "Gemini CLI",
		Folder: ".gemini", SettingsFile: "settings.json", HomeVariable: "GEMINI_CLI_HOME",
		Instructions: "GEMINI.md", UserInstructions: true,
		Milliseconds: true,
		Subscriptions: []Subscription{
			{"BeforeTool", "^(write_file|replace|run_shell_command|mcp_.*)$"},
			{"AfterTool", "^(write_file|replace|read_file|read_many_files|grep_search|search_file_content|glob|list_directory|" +
				"web_fetch|google_web_search|run_shell_command|read_mcp_resource|mcp_.*)$"},
		},
	}
}

type gemini struct{}

// Decode leaves CanAsk unset: "ask" is undocumented, and a build without it would run the command.
// Advice before a call reaches only the user, so a write is judged again afterwards, for the model.
func (gemini) Decode(payload safejson.Value) hook.Event {
	e := decodeCommon(payload, "BeforeTool", "AfterTool")
	e.Projects = []string{e.Dir, os.Getenv("GEMINI_PROJECT_DIR")}
	switch name := payload.Get("tool_name").Text(); {
	case name == "run_shell_command":
		setTool(&e, hook.Shell)
		e.Dir, e.PowerShell = checkout.Anchor(cmp.Or(e.Dir, "."), e.Arguments.Get("dir_path").Text()), runtime.GOOS == "windows"
	case name == "write_file" || name == "replace":
		setTool(&e, hook.Writer)
	case name == "read_file":
		setTool(&e, hook.Reader)
	case strings.HasPrefix(name, "mcp_") || payload.Get("mcp_context") != nil:
		e.Tool = hook.MCP
	}
	return e
}

func (gemini) Encode(e hook.Event, v hook.Verdict) safejson.Value {
	switch {
	case v.Action == hook.Advise && e.Phase == hook.After:
		return object("systemMessage", v.Notice).With(specificKey, specific(e, "additionalContext", v.Message))
	case v.Action <= hook.Advise:
		return object("systemMessage", strings.TrimSpace(v.Message+"\n"+v.Notice))
	default:
		return object("decision", decision(v), "reason", v.Message, "systemMessage", v.Notice)
	}
}
