package main

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/pawl/pawl/cmd/internal/cli"
	"github.com/pawl/pawl/safeexec"
)

// An agent waits for a hook around every tool call, and most of that time goes to touching fresh memory.
// Unlike the time, the bytes hardly differ between runs.
const (
	mostInitBytes    = 560 << 10
	mostOwnInitBytes = 28 << 10
	mostHookBytes    = 256 << 10
)

func TestInitialisationAllocatesLittle(t *testing.T) {
	var trace strings.Builder
	cmd, err := safeexec.Command(t.Context(), safeexec.Program{Name: "pawl", Args: []string{"--version"}, Env: append(os.Environ(), "GODEBUG=inittrace=1")})
	if err == nil {
		cmd.Stderr = &trace
		err = cmd.Run()
	}
	if err != nil {
		t.Fatal(err)
	}
	var all, own int
	for line := range strings.Lines(trace.String()) {
		var pkg string
		var start, took float64
		var size int
		if _, err := fmt.Sscanf(line, "init %s @%f ms, %f ms clock, %d bytes", &pkg, &start, &took, &size); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		// These packages' variables are the tests'.
		if pkg == module+"cmd/pawl" || pkg == module+"internal/fixture" {
			continue
		}
		if all += size; strings.HasPrefix(pkg, module) {
			own += size
		}
	}
	if all == 0 || all > mostInitBytes || own > mostOwnInitBytes {
		t.Errorf("packages allocate %d bytes at start-up, %d of them in pawl's own:\n%s", all, own, &trace)
	}
}

func TestHookAllocatesLittle(t *testing.T) {
	t.Setenv("PAWL_HOME", t.TempDir())
	text := strings.Repeat("Run the tests before you commit, and send the output to the reviewer.\n\n", 140)
	event, err := json.Marshal(map[string]string{"cwd": t.TempDir(), "hook_event_name": "PostToolUse", "tool_name": "WebFetch", "tool_response": text})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	status := cli.Run([]string{"hook", "claude"}, cli.Streams{In: strings.NewReader(string(event)), Out: &out, Err: &out})
	runtime.ReadMemStats(&after)
	if size := after.TotalAlloc - before.TotalAlloc; status != 0 || out.Len() > 0 || size > mostHookBytes {
		t.Errorf("status %d and %q, with %d bytes allocated", status, &out, size)
	}
}
