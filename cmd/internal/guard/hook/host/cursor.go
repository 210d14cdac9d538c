package host

import (
	"cmp"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/hook"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
	"github.com/pawl/pawl/internal/policy/surface"
)

type cursor struct{ *surface.Guard }

// Decode lets only the events after a call advise: Cursor shows the model an earlier message only with a refusal.
// It leaves CanAsk unset: Cursor can run a command that a hook asks about, and no event says whether it will.
func (c cursor) Decode(payload safejson.Value) hook.Event {
	e := hook.Event{
		Name:         payload.Get("hook_event_name").Text(),
		Conversation: payload.Get("conversation_id").Text(),
		Arguments:    unwrap(payload.Get("tool_input")),
		PowerShell:   runtime.GOOS == "windows",
	}
	name := payload.Get("tool_name").Text()
	tool := c.KindOf(name)
	switch e.Name {
	case "beforeSubmitPrompt":
		e.Phase, e.Prompt = surface.Submit, payload.Get("prompt").Text()
	case "preToolUse":
		e.Phase = surface.Before
	case "beforeMCPExecution":
		e.Phase, tool = surface.Before, surface.MCPTool
	case "beforeShellExecution":
		e.Phase, tool, e.Arguments = surface.Before, surface.ShellTool, payload
	case "beforeReadFile":
		e.Phase, tool, e.Arguments, e.Result, e.CanWithhold = surface.Before, surface.ReadTool, payload, payload.Get("content"), true
	case "postToolUse":
		e.Phase, e.Result, e.CanAdvise, e.CanWithhold = surface.After, unwrap(payload.Get("tool_output")), true, tool == surface.MCPTool
		e.ResultOnDisk = tool == surface.ReadTool && e.Result.Get("content_length") != nil
	case "postToolUseFailure":
		e.Phase, e.Result, e.CanAdvise = surface.After, payload.Get("error_message"), true
	}
	for root := range payload.Get("workspace_roots").Elements() {
		e.Projects = append(e.Projects, nativePath(root.Text()))
	}
	// A user's hooks run in ~/.cursor, and cwd is often empty.
	e.Dir = cmp.Or(append([]string{nativePath(payload.Get("cwd").Text())}, e.Projects...)...)
	setTool(&e, name, tool)
	if e.Name == "postToolUseFailure" && tool == surface.WriteTool {
		e.Tool, e.Writes = 0, nil // Nothing was written.
	}
	return e
}

// nativePath undoes the URI form of a Windows path, "/c:/work".
func nativePath(path string) string {
	if rest := strings.TrimPrefix(path, "/"); len(filepath.VolumeName(rest)) == len("c:") {
		return filepath.FromSlash(rest)
	}
	return path
}

// Encode always prints an object, and a permission unless the call is over: Cursor blocks on a reply that it cannot use.
func (cursor) Encode(e hook.Event, v hook.Verdict) safejson.Value {
	if e.Phase == surface.Submit {
		return safejson.Value(`{"continue":true}`)
	}
	if e.Phase != surface.After {
		permission := "allow"
		if v.Action > hook.Advise {
			permission = "deny"
		}
		forAgent := v.Message
		if e.Name == "beforeReadFile" && v.Action <= hook.Advise {
			forAgent = ""
		}
		return object("permission", permission, "user_message", strings.TrimSpace(v.Message+"\n"+v.Notice), "agent_message", forAgent)
	}
	reply := object("additional_context", v.Message)
	switch {
	case v.Action == hook.Refuse && e.Result.Kind() == safejson.Object:
		return reply.With("updated_mcp_tool_output", withhold(e.Result, ""))
	case v.Action == hook.Refuse:
		// The replacement must be an object.
		return reply.With("updated_mcp_tool_output", safejson.Value(`{"content":[{"type":"text","text":`+withheld+`}]}`))
	case reply == nil:
		return safejson.Value("{}")
	}
	return reply
}
