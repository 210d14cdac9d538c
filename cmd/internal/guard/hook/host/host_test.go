package host

import (
	"encoding/json"
	"testing"

	"github.com/pawl/pawl/cmd/internal/guard/hook"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// Whatever the event, a reply is one JSON object, and a refusal is never an empty one.
func FuzzWireFormats(f *testing.F) {
	f.Add(`{"hook_event_name":"PostToolUse","tool_name":"Read","tool_input":{"file_path":"a"},"tool_response":{"type":"text"}}`, "a\"b")
	f.Add(`{"hook_event_name":"postToolUse","tool_name":"MCP:a","tool_output":"[{\"a\":1}]","workspace_roots":["/c:/a"]}`, "a")
	f.Add(`{"hook_event_name":"BeforeTool","tool_name":"replace","tool_input":{"edits":[{"new_string":"a"}]}}`, "\xff")
	f.Add(`{"hook_event_name":"PostToolUse"}`, "")
	f.Fuzz(func(t *testing.T, text, message string) {
		payload, err := safejson.Parse("the event", []byte(text), len(text))
		if err != nil {
			return
		}
		for _, agent := range All() {
			sender := agent.Sender(payload.Value)
			event := sender.Decode(payload.Value)
			for action := range hook.Forbid + 1 {
				reply := sender.Encode(event, hook.Verdict{Action: action, Message: "pawl: " + message})
				var members map[string]any
				if reply != nil && json.Unmarshal(reply, &members) != nil || action >= hook.Refuse && len(members) == 0 {
					t.Errorf("%s, action %d: got %q", agent.Name, action, reply)
				}
			}
		}
	})
}
