package host

import (
	"runtime"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/hook"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

func codexCLI() Agent {
	return Agent{
		Host: codex{}, Name: "codex", Title: "Codex",
		Folder: ".codex", SettingsFile: "hooks.json", FolderVariable: "CODEX_HOME",
		Instructions: "AGENTS.md", UserInstructions: true,
		Subscriptions: []Subscription{
			{"PreToolUse", "^(Bash|apply_patch|mcp__.*)$"},
			{"PostToolUse", "^(Bash|mcp__.*)$"},
		},
	}
}

type codex struct{}

// Decode leaves CanAsk unset: Codex takes "ask" for a broken hook, and runs the command.
func (codex) Decode(payload safejson.Value) hook.Event {
	e := decodeCommon(payload, "PreToolUse", "PostToolUse")
	switch name := payload.Get("tool_name").Text(); {
	case name == "Bash":
		setTool(&e, hook.Shell)
		e.PowerShell = runtime.GOOS == "windows"
	case name == "apply_patch":
		e.Tool, e.Writes = hook.Writer, hook.ParsePatch(e.Arguments.Get("command").Text())
	case strings.HasPrefix(name, "mcp__"):
		e.Tool = hook.MCP
	}
	return skipFinishedWrite(e)
}

func (codex) Encode(e hook.Event, v hook.Verdict) safejson.Value { return encodeCommon(e, v) }
