package host

import (
	"os"
	"runtime"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/hook"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
	"github.com/pawl/pawl/internal/policy/surface"
)

type gemini struct{ *surface.Guard }

// Decode leaves CanAsk unset: "ask" is undocumented, and a build without it would run the command.
// Advice before a call reaches only the user, so a write is judged again afterwards, for the model.
func (g gemini) Decode(payload safejson.Value) hook.Event {
	e := decodeCommon(payload, "BeforeTool", "AfterTool", "BeforeAgent")
	e.Projects, e.PowerShell = []string{e.Dir, os.Getenv("GEMINI_PROJECT_DIR")}, runtime.GOOS == "windows"
	// The text of the files and resources that a prompt names with "@" follows this line.
	e.Prompt, _, _ = strings.Cut(e.Prompt, "--- Content from referenced files ---")
	name := payload.Get("tool_name").Text()
	tool := g.KindOf(name)
	if tool == 0 && payload.Get("mcp_context") != nil {
		tool = surface.MCPTool
	}
	setTool(&e, name, tool)
	return e
}

func (gemini) Encode(e hook.Event, v hook.Verdict) safejson.Value {
	switch {
	case v.Action == hook.Advise && e.Phase == surface.After:
		return object("systemMessage", v.Notice).With(specificKey, specific(e, "additionalContext", v.Message))
	case v.Action <= hook.Advise:
		return object("systemMessage", strings.TrimSpace(v.Message+"\n"+v.Notice))
	default:
		return object("decision", decision(v), "reason", v.Message, "systemMessage", v.Notice)
	}
}
