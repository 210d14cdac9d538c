// Package host holds what is particular to each coding agent: its wire format, and where it keeps its hooks.
package host

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/hook"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// Agent is a coding agent that pawl can guard.
type Agent struct {
	hook.Host
	// Name is its word on pawl's command line, and Title the vendor's name for it.
	Name, Title string

	// Folder holds SettingsFile, in a project and in the user's home.
	Folder, SettingsFile string
	// FolderVariable may name another place for the user's Folder, and HomeVariable another home.
	FolderVariable, HomeVariable string
	// Instructions is the file of standing instructions. The user's is in Folder, if UserInstructions is set.
	Instructions     string
	UserInstructions bool

	Subscriptions []Subscription
	// Flat settings list handlers directly under each event, and carry a version.
	Flat bool
	// Milliseconds is set if timeouts are not in seconds.
	Milliseconds bool
}

// Subscription is an event that pawl asks for, with a pattern for the tools' names, or "" for all.
type Subscription struct {
	Event, Matcher string
}

// All returns the agents.
func All() []Agent { return []Agent{claudeCode(), cursorAgent(), geminiCLI(), codexCLI()} }

// Named returns the agent of that Name.
func Named(name string) (Agent, bool) {
	for _, agent := range All() {
		if agent.Name == name {
			return agent, true
		}
	}
	return Agent{}, false
}

// Sender returns the agent's own wire format, or that of the agent whose event the payload is.
// Cursor also runs the hooks in Claude Code's settings, and people copy settings between agents.
func (a Agent) Sender(payload safejson.Value) hook.Host {
	event := payload.Get("hook_event_name").Text()
	for _, agent := range append([]Agent{a}, All()...) {
		if slices.ContainsFunc(agent.Subscriptions, func(s Subscription) bool { return s.Event == event }) {
			return agent.Host
		}
	}
	return a.Host
}

// decodeCommon reads the fields that Claude Code introduced and Gemini CLI and Codex share.
func decodeCommon(payload safejson.Value, before, after string) hook.Event {
	e := hook.Event{
		Name:         payload.Get("hook_event_name").Text(),
		Conversation: payload.Get("session_id").Text(),
		Subagent:     payload.Get("agent_id").Text() != "",
		Dir:          payload.Get("cwd").Text(),
		Arguments:    payload.Get("tool_input"),
		CanAdvise:    true,
	}
	result := payload.Get("tool_response")
	switch {
	case e.Name == after, e.Name == "" && result != nil:
		e.Name, e.Phase, e.Result, e.CanWithhold = after, hook.After, result, true
	case e.Name == before, e.Name == "" && payload.Get("tool_name") != nil:
		e.Name, e.Phase = before, hook.Before
	}
	return e
}

// setTool fills in what the arguments mean for a kind of tool. The hosts name them nearly alike.
func setTool(e *hook.Event, tool hook.Tool) {
	text := func(key string) string { return e.Arguments.Get(key).Text() }
	path := cmp.Or(text("file_path"), text("notebook_path"), text("absolute_path"), text("path"))
	switch e.Tool = tool; tool {
	case hook.Shell:
		e.Command = text("command")
	case hook.Reader:
		e.Path = path
	case hook.Writer:
		write := hook.Write{Path: path, Text: cmp.Or(text("content"), text("contents"))}
		if cell := text("new_source"); cell != "" {
			write.Text, write.Partial = cell, true
		}
		addEdit := func(edit safejson.Value) {
			if replacement := edit.Get("new_string"); replacement != nil {
				write.Edits = append(write.Edits, hook.Edit{Old: edit.Get("old_string").Text(), New: replacement.Text()})
			}
		}
		addEdit(e.Arguments)
		for edit := range e.Arguments.Get("edits").Elements() {
			addEdit(edit)
		}
		e.Writes = []hook.Write{write}
	case hook.MCP:
	}
}

// skipFinishedWrite ignores the event after a write, on a host that took the advice before it.
func skipFinishedWrite(e hook.Event) hook.Event {
	if e.Phase == hook.After && e.Tool == hook.Writer {
		e.Phase = 0
	}
	return e
}

// unwrap returns the JSON that a string holds, and any other value as it is.
func unwrap(value safejson.Value) safejson.Value {
	if inner := []byte(strings.TrimSpace(value.Text())); json.Valid(inner) {
		return inner
	}
	return value
}

// object returns the JSON object of alternating keys and texts, without the empty texts. With none it is nil.
func object(pairs ...string) (value safejson.Value) {
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			value = value.With(pairs[i], safejson.Quote(pairs[i+1]))
		}
	}
	return value
}

// specific returns the hookSpecificOutput member's value.
func specific(e hook.Event, pairs ...string) safejson.Value {
	return object(append([]string{"hookEventName", e.Name}, pairs...)...)
}

// encodeCommon writes the replies that Claude Code and Codex share.
func encodeCommon(e hook.Event, v hook.Verdict) safejson.Value {
	reply := object("systemMessage", v.Notice)
	switch {
	case v.Action == 0:
		return reply
	case v.Action == hook.Advise:
		return reply.With(specificKey, specific(e, "additionalContext", v.Message))
	case e.Phase == hook.After:
		return object("systemMessage", v.Notice, "decision", "block", "reason", v.Message)
	default:
		return reply.With(specificKey, specific(e, "permissionDecision", decision(v), "permissionDecisionReason", v.Message))
	}
}

const specificKey = "hookSpecificOutput"

// decision is every host's word for a verdict that stops a call.
func decision(v hook.Verdict) string {
	if v.Action == hook.Ask {
		return "ask"
	}
	return "deny"
}
