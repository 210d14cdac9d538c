package host

import (
	"os"

	"github.com/pawl/pawl/cmd/internal/guard/hook"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
	"github.com/pawl/pawl/internal/policy/surface"
)

type claude struct{ *surface.Guard }

func (c claude) Decode(payload safejson.Value) hook.Event {
	e := decodeCommon(payload, "PreToolUse", "PostToolUse")
	e.Projects, e.CanAsk = []string{os.Getenv("CLAUDE_PROJECT_DIR")}, true
	// The output of a command that fails comes here, and cannot be replaced.
	if e.Name == "PostToolUseFailure" {
		e.Phase, e.Result = surface.After, payload.Get("error")
	}
	// Monitor watches either a shell command or a socket.
	if name := payload.Get("tool_name").Text(); name != "Monitor" || e.Arguments.Get("command") != nil {
		setTool(&e, c.KindOf(name))
		e.PowerShell = name == "PowerShell"
	}
	return skipFinishedWrite(e)
}

// Encode never says "allow", which would skip the user's own prompt.
func (claude) Encode(e hook.Event, v hook.Verdict) safejson.Value {
	reply := encodeCommon(e, v)
	if e.Phase == surface.After && v.Action == hook.Refuse && e.Result != nil {
		// By itself "block" only adds feedback.
		replaced := specific(e, "additionalContext", v.Message).With("updatedToolOutput", withhold(e.Result, e.Path))
		reply = reply.With(specificKey, replaced)
	}
	return reply
}
