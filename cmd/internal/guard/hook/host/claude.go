package host

import (
	"os"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/hook"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

func claudeCode() Agent {
	const results = "^(Read|Grep|Glob|WebFetch|WebSearch|Bash|PowerShell|BashOutput|TaskOutput|(Read|List)McpResource.*|mcp__.*)$"
	return Agent{
		Host: claude{}, Name: "claude", Title: "Claude Code",
		Folder: ".claude", SettingsFile: "settings.json", FolderVariable: "CLAUDE_CONFIG_DIR",
		Instructions: "CLAUDE.md", UserInstructions: true,
		Subscriptions: []Subscription{
			{"PreToolUse", "^(Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell|Monitor|mcp__.*)$"},
			{"PostToolUse", results},
			{"PostToolUseFailure", results},
		},
	}
}

type claude struct{}

func (claude) Decode(payload safejson.Value) hook.Event {
	e := decodeCommon(payload, "PreToolUse", "PostToolUse")
	e.Projects, e.CanAsk = []string{os.Getenv("CLAUDE_PROJECT_DIR")}, true
	// The output of a command that fails comes here, and cannot be replaced.
	if e.Name == "PostToolUseFailure" {
		e.Phase, e.Result = hook.After, payload.Get("error")
	}
	switch name := payload.Get("tool_name").Text(); name {
	case "Bash", "PowerShell":
		setTool(&e, hook.Shell)
		e.PowerShell = name == "PowerShell"
	case "Monitor":
		// It watches either a shell command or a socket.
		if e.Arguments.Get("command") != nil {
			setTool(&e, hook.Shell)
		}
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		setTool(&e, hook.Writer)
	case "Read":
		setTool(&e, hook.Reader)
	default:
		if strings.HasPrefix(name, "mcp__") {
			e.Tool = hook.MCP
		}
	}
	return skipFinishedWrite(e)
}

// Encode never says "allow", which would skip the user's own prompt.
func (claude) Encode(e hook.Event, v hook.Verdict) safejson.Value {
	reply := encodeCommon(e, v)
	if e.Phase == hook.After && v.Action == hook.Refuse && e.Result != nil {
		// By itself "block" only adds feedback.
		replaced := specific(e, "additionalContext", v.Message).With("updatedToolOutput", withhold(e.Result, e.Path))
		reply = reply.With(specificKey, replaced)
	}
	return reply
}
