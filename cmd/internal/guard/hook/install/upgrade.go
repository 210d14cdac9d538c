package install

import (
	"slices"

	"github.com/tailscale/hujson"

	"github.com/pawl/pawl/cmd/internal/guard/hook/wiring"
	"github.com/pawl/pawl/internal/policy/surface"
)

// firstMatcher returns what pawl's first release wrote for an event, if this one writes something else.
func firstMatcher(agent, event string) string {
	switch agent + " " + event {
	case "claude PreToolUse":
		return "^(Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell|Monitor|mcp__.*)$"
	case "claude PostToolUse", "claude PostToolUseFailure":
		return "^(Read|Grep|Glob|WebFetch|WebSearch|Bash|PowerShell|BashOutput|TaskOutput|(Read|List)McpResource.*|mcp__.*)$"
	case "gemini BeforeTool":
		return "^(write_file|replace|run_shell_command|mcp_.*)$"
	case "gemini AfterTool":
		return "^(write_file|replace|read_file|read_many_files|grep_search|search_file_content|glob|list_directory|" +
			"web_fetch|google_web_search|run_shell_command|read_mcp_resource|mcp_.*)$"
	}
	return ""
}

// upgrade replaces a matcher that an earlier pawl wrote, unless the user has changed it or shares it with a handler
// of their own. It returns the tools that pawl has begun to watch since, and that no entry of the list selects.
func (f *settingsFile) upgrade(list hujson.ValueTrimmed, event surface.Event) (missing []string) {
	first := firstMatcher(f.agent.Name, event.Name)
	if first == "" {
		return nil
	}
	tools := f.agent.Watched(event)
	covered := wiring.Matched(first, tools)
	groups, _ := children(list)
	for _, slot := range groups {
		group := slot.last.Value
		handlers, _ := find(group, hooksKey)
		all, _ := children(handlers)
		ours := f.handlersIn(handlers)
		if len(ours) == 0 {
			continue
		}
		if len(ours) == len(all) && textAt(group, "matcher") == first {
			setText(group, "matcher", f.agent.Matcher(tools))
		}
		covered = slices.Concat(covered, wiring.Matched(textAt(group, "matcher"), tools))
	}
	return slices.DeleteFunc(tools, func(tool string) bool { return slices.Contains(covered, tool) })
}
