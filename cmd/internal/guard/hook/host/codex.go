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
	e := decodeCommon(payload, "PreToolUse", "PostToolUse", "UserPromptSubmit")
	if e.Subagent {
		e.Prompt = "" // The main agent wrote it.
	}
	name := payload.Get("tool_name").Text()
	setTool(&e, name, c.KindOf(name))
	e.PowerShell = runtime.GOOS == "windows"
	if e.Tool == surface.ShellTool {
		// Codex leaves the call's workdir out of the event, and raises none for write_stdin.
		e.DirUncertain, e.InputUnchecked = e.Arguments.Get("workdir") == nil, true
	}
	return skipFinishedWrite(e)
}

func (codex) Encode(e hook.Event, v hook.Verdict) safejson.Value { return encodeCommon(e, v) }
