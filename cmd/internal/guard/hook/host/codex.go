package host

import (
	"runtime"

	"github.com/pawl/pawl/cmd/internal/guard/hook"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
	"github.com/pawl/pawl/internal/policy/surface"
)

type codex struct{ *surface.Guard }

// Decode leaves CanAsk unset: Codex takes "ask" for a broken hook, and runs the command.
func (c codex) Decode(payload safejson.Value) hook.Event {
	e := decodeCommon(payload, "PreToolUse", "PostToolUse")
	setTool(&e, c.KindOf(payload.Get("tool_name").Text()))
	e.PowerShell = runtime.GOOS == "windows"
	if e.Tool == surface.WriteTool {
		e.Writes = hook.ParsePatch(e.Arguments.Get("command").Text())
	}
	return skipFinishedWrite(e)
}

func (codex) Encode(e hook.Event, v hook.Verdict) safejson.Value { return encodeCommon(e, v) }
