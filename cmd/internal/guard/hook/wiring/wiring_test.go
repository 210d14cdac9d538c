package wiring

import (
	"slices"
	"testing"

	"github.com/pawl/pawl/internal/policy/surface"
)

func TestCommandSuitsTheShellThatRunsIt(t *testing.T) {
	gemini, claude := &surface.Guard{Name: "gemini", PowerShellOnWindows: true}, &surface.Guard{Name: "claude"}
	for _, c := range []struct {
		agent                 *surface.Guard
		program, system, want string
	}{
		{gemini, "C:/Program Files/pawl.exe", "windows", "& 'C:/Program Files/pawl.exe' hook gemini"},
		{gemini, "C:/O'Neil/pawl.exe", "windows", "& 'C:/O''Neil/pawl.exe' hook gemini"},
		{gemini, "pawl", "windows", "pawl hook gemini"},
		{gemini, "/my tools/pawl", "linux", "'/my tools/pawl' hook gemini"},
		{claude, "C:/Program Files/pawl.exe", "windows", "'C:/Program Files/pawl.exe' hook claude"},
	} {
		if got, err := Command(c.agent, c.program, c.system); got != c.want || !IsHandler(got, c.agent.Name) {
			t.Errorf("got %q (%v), want the handler %q", got, err, c.want)
		}
	}
}

func TestMatched(t *testing.T) {
	tools := []string{"Edit", "MultiEdit", "mcp__.*"}
	for matcher, want := range map[string][]string{
		"": tools, "*": tools, ".*": tools, "Edit|Bash": {"Edit"}, "Edit$": tools[:2], "^mcp__": tools[2:], "mcp__github__.*": nil, "(": nil,
	} {
		if got := Matched(matcher, tools); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", matcher, got, want)
		}
	}
}
