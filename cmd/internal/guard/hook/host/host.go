// Package host translates between each coding agent's wire format and the hook's events. It may import
// packages hook and effect, and takes the agents' events and tools from the table in package surface.
package host

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/hook"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
	"github.com/pawl/pawl/internal/policy/surface"
)

// Agent is a coding agent that pawl can guard.
type Agent struct {
	hook.Host
	*surface.Guard
	// Title is the vendor's name for it.
	Title string
}

// All returns the agents.
func All() (agents []Agent) {
	for i := range surface.Hosts {
		if guard := surface.Hosts[i].Guard; guard != nil {
			agents = append(agents, Agent{Host: dialectOf(guard), Guard: guard, Title: surface.Hosts[i].Name})
		}
	}
	return agents
}

func dialectOf(guard *surface.Guard) hook.Host {
	return [...]hook.Host{
		surface.ClaudeDialect: claude{guard},
		surface.CodexDialect:  codex{guard},
		surface.CursorDialect: cursor{guard},
		surface.GeminiDialect: gemini{guard},
	}[guard.Dialect]
}

// Names returns each agent's Name.
func Names() (names []string) {
	for _, agent := range All() {
		names = append(names, agent.Name)
	}
	return names
}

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
		if slices.ContainsFunc(agent.Events, func(e surface.Event) bool { return e.Name == event }) {
			return agent.Host
		}
	}
	return a.Host
}

// decodeCommon reads the fields that Claude Code introduced and Gemini CLI and Codex share.
func decodeCommon(payload safejson.Value, before, after, submit string) hook.Event {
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
	case e.Name == submit:
		e.Phase, e.Prompt = surface.Submit, payload.Get("prompt").Text()
	case e.Name == after, e.Name == "" && result != nil:
		e.Name, e.Phase, e.Result, e.CanWithhold = after, surface.After, result, true
	case e.Name == before, e.Name == "" && payload.Get("tool_name") != nil:
		e.Name, e.Phase = before, surface.Before
	}
	return e
}

// skipFinishedWrite ignores the event after a write, on a host that took the advice before it.
func skipFinishedWrite(e hook.Event) hook.Event {
	if e.Phase == surface.After && e.Tool == surface.WriteTool {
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
	case e.Phase == surface.After:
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
