package host

import (
	"os"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"github.com/pawl/pawl/cmd/internal/guard/hook"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
	"github.com/pawl/pawl/internal/policy/surface"
)

type claude struct{ *surface.Guard }

// Decode also reads the events of VS Code's Copilot, which runs the hooks in Claude Code's settings.
func (c claude) Decode(payload safejson.Value) hook.Event {
	e := decodeCommon(payload, "PreToolUse", "PostToolUse", "UserPromptSubmit")
	e.Projects = []string{os.Getenv("CLAUDE_PROJECT_DIR")}
	// In these modes nobody may be watching, and some builds run a call that a hook asks about.
	e.CanAsk = !slices.Contains([]string{"bypassPermissions", "dontAsk", "auto"}, payload.Get("permission_mode").Text())
	// Scripts, schedules and other agents send prompts too. Where no source is given, theirs start with a tag.
	if source := payload.Get("source").Text(); source != "user" && (source != "" || strings.HasPrefix(e.Prompt, "<")) {
		e.Prompt = ""
	}
	// The output of a command that fails comes here, and cannot be replaced.
	if e.Name == "PostToolUseFailure" {
		e.Phase, e.Result = surface.After, payload.Get("error")
	}
	name := payload.Get("tool_name").Text()
	isCopilot := name != "" && unicode.IsLower(rune(name[0])) && !strings.HasPrefix(name, "mcp__")
	// Monitor watches either a shell command or a socket.
	if name != "Monitor" || e.Arguments.Get("command") != nil {
		setTool(&e, name, c.KindOf(name))
		e.PowerShell = name == "PowerShell" || isCopilot && runtime.GOOS == "windows"
	}
	// Copilot only adds a note to a result that a hook blocks.
	e.CanWithhold = e.CanWithhold && !isCopilot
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
