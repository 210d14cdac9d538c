package host

import (
	"cmp"
	"os"
	"runtime"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/hook"
	"github.com/pawl/pawl/cmd/internal/guard/hook/checkout"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
	"github.com/pawl/pawl/internal/policy/surface"
)

type gemini struct{ *surface.Guard }

// Decode leaves CanAsk unset: "ask" is undocumented, and a build without it would run the command.
// Advice before a call reaches only the user, so a write is judged again afterwards, for the model.
func (g gemini) Decode(payload safejson.Value) hook.Event {
	e := decodeCommon(payload, "BeforeTool", "AfterTool")
	e.Projects = []string{e.Dir, os.Getenv("GEMINI_PROJECT_DIR")}
	setTool(&e, g.KindOf(payload.Get("tool_name").Text()))
	switch {
	case e.Tool == surface.ShellTool:
		e.Dir, e.PowerShell = checkout.Anchor(cmp.Or(e.Dir, "."), e.Arguments.Get("dir_path").Text()), runtime.GOOS == "windows"
	case e.Tool == 0 && payload.Get("mcp_context") != nil:
		e.Tool = surface.MCPTool
	}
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
