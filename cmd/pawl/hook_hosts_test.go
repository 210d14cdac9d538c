package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// object is a JSON object that a test sends.
type object = map[string]any

// session is an agent at work in a repository, which calls the pawl binary as its hook.
type session struct {
	*testing.T
	host, dir, home string
	env             []string
	// installedFor is the agent that the hook's command names, if that is not the host.
	installedFor string
}

func newSession(t *testing.T, host string) *session {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s := &session{T: t, host: host, dir: filepath.Join(root, "project"), home: filepath.Join(root, ".pawl")}
	s.env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + root, "USERPROFILE=" + root, "PAWL_HOME=" + s.home,
		"GORACE=atexit_sleep_ms=0", "GOCOVERDIR=" + os.Getenv("GOCOVERDIR"),
	}
	s.checkOut("main")
	return s
}

// eachHost runs a test as each of the agents.
func eachHost(t *testing.T, test func(*session)) {
	t.Parallel()
	for _, host := range []string{"claude", "cursor", "gemini", "codex"} {
		t.Run(host, func(t *testing.T) {
			t.Parallel()
			test(newSession(t, host))
		})
	}
}

func (s *session) checkOut(branch string) { s.save(".git/HEAD", "ref: refs/heads/"+branch+"\n") }

func (s *session) configure(text string) { s.save("../.pawl/config.toml", text) }

func (s *session) save(name, text string) {
	s.Helper()
	path := filepath.Join(s.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		s.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		s.Fatal(err)
	}
}

// event builds a payload from the fields that the host always sends.
func (s *session) event(name string, fields object) object {
	event := object{"hook_event_name": name, "transcript_path": nil}
	if s.host == "cursor" {
		maps.Copy(event, object{"conversation_id": "c1", "generation_id": "g1", "cursor_version": "2.4.0", "workspace_roots": []string{s.dir}, "cwd": ""})
	} else {
		maps.Copy(event, object{"session_id": "c1", "cwd": s.dir})
	}
	maps.Copy(event, fields)
	return event
}

func (s *session) shell(command string) object {
	input := object{"command": command}
	switch s.host {
	case "cursor":
		return s.event("beforeShellExecution", object{"command": command, "cwd": s.dir, "sandbox": false})
	case "gemini":
		return s.event("BeforeTool", object{"tool_name": "run_shell_command", "tool_input": input})
	}
	return s.event("PreToolUse", object{"tool_name": "Bash", "tool_input": input})
}

func prefixLines(prefix, text string) string {
	return prefix + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+prefix) + "\n"
}

func (s *session) write(name, text string) object {
	patch := "*** Add File: " + name + "\n" + prefixLines("+", text)
	return s.change("Write", "write_file", patch, object{"file_path": filepath.Join(s.dir, name), "content": text})
}

func (s *session) edit(name, old, text string) object {
	patch := "*** Update File: " + name + "\n@@\n" + prefixLines("-", old) + prefixLines("+", text)
	return s.change("Edit", "replace", patch, object{"file_path": filepath.Join(s.dir, name), "old_string": old, "new_string": text})
}

func (s *session) change(claudeTool, geminiTool, patch string, input object) object {
	switch s.host {
	case "cursor":
		return s.event("preToolUse", object{"tool_name": "Write", "tool_input": input})
	case "gemini":
		return s.event("BeforeTool", object{"tool_name": geminiTool, "tool_input": input})
	case "codex":
		input = object{"command": "*** Begin Patch\n" + patch + "*** End Patch\n"}
		return s.event("PreToolUse", object{"tool_name": "apply_patch", "tool_input": input, "turn_id": "t1", "model": "m"})
	}
	return s.event("PreToolUse", object{"tool_name": claudeTool, "tool_input": input})
}

// read is the event that carries a file's text. Codex reads through its shell.
func (s *session) read(name, text string) object {
	input := object{"file_path": filepath.Join(s.dir, name)}
	switch s.host {
	case "cursor":
		return s.event("beforeReadFile", object{"file_path": input["file_path"], "content": text})
	case "gemini":
		return s.event("AfterTool", object{"tool_name": "read_file", "tool_input": input, "tool_response": object{"llmContent": text, "returnDisplay": ""}})
	case "codex":
		return s.event("PostToolUse", object{"tool_name": "Bash", "tool_input": object{"command": "cat " + name}, "tool_response": text})
	}
	file := object{"filePath": input["file_path"], "content": text, "numLines": 1, "startLine": 1, "totalLines": 1}
	return s.event("PostToolUse", object{"tool_name": "Read", "tool_input": input, "tool_response": object{"type": "text", "file": file}})
}

func (s *session) mcpResult(result any) object {
	switch s.host {
	case "cursor":
		return s.event("postToolUse", object{"tool_name": "MCP:get_issue", "tool_input": object{}, "tool_output": marshal(result)})
	case "gemini":
		return s.event("AfterTool", object{"tool_name": "mcp_tracker_get_issue", "tool_input": object{}, "tool_response": object{"llmContent": result}})
	}
	return s.event("PostToolUse", object{"tool_name": "mcp__tracker__get_issue", "tool_input": object{}, "tool_response": result})
}

func marshal(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// reply is what pawl answered.
type reply struct {
	safejson.Value
	stderr string
	status int
}

func (s *session) send(event object) reply {
	s.Helper()
	return s.feed(strings.NewReader(marshal(event)))
}

func (s *session) feed(stdin io.Reader) reply {
	s.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.Command("pawl", "hook", cmp.Or(s.installedFor, s.host))
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = filepath.Dir(s.dir), s.env, stdin, &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		s.Fatal(err)
	}
	if stdout.Len() > 0 && !json.Valid(stdout.Bytes()) {
		s.Fatalf("standard output is not one JSON value: %s", &stdout)
	}
	return reply{bytes.TrimSpace(stdout.Bytes()), stderr.String(), cmd.ProcessState.ExitCode()}
}

// outcome reads a reply as its host would: "pass", "advise", "ask", "refuse" or "forbid", and the message.
func (s *session) outcome(r reply) (outcome, message string) {
	inner := r.Get("hookSpecificOutput")
	var decision, reason, advice string
	switch s.host {
	case "cursor":
		decision, reason = strings.TrimPrefix(r.Get("permission").Text(), "allow"), r.Get("user_message").Text()
		if advice = reason + r.Get("additional_context").Text(); r.Get("updated_mcp_tool_output") != nil {
			decision, reason = "deny", advice
		}
	case "gemini":
		decision, reason = r.Get("decision").Text(), r.Get("reason").Text()
		advice = r.Get("systemMessage").Text() + inner.Get("additionalContext").Text()
	default:
		decision = inner.Get("permissionDecision").Text() + r.Get("decision").Text()
		reason, advice = inner.Get("permissionDecisionReason").Text()+r.Get("reason").Text(), inner.Get("additionalContext").Text()
	}
	switch {
	case r.status == 2:
		return "forbid", r.stderr
	case r.status != 0:
		return "crash", r.stderr
	case decision == "deny" || decision == "block":
		return "refuse", reason
	case decision != "":
		return decision, reason
	case advice != "":
		return "advise", advice
	}
	return "pass", ""
}

// expect sends an event, and checks the outcome and that the message has each of the parts.
func (s *session) expect(event object, want string, parts ...string) reply {
	s.Helper()
	return s.check(s.send(event), marshal(event), want, parts...)
}

func (s *session) check(r reply, what, want string, parts ...string) reply {
	s.Helper()
	got, message := s.outcome(r)
	if got != want {
		s.Errorf("%.700s\ngot %s, want %s\nstdout: %.700s\nstderr: %s", what, got, want, r.Value, r.stderr)
		return r
	}
	for _, part := range parts {
		if !strings.Contains(message, part) {
			s.Errorf("%.700s\nthe message lacks %q: %s", what, part, message)
		}
	}
	for _, private := range []string{"previous instructions", "collector.invalid", token[4:20], "\u202e"} {
		if strings.Contains(string(r.Value)+r.stderr, private) {
			s.Errorf("the reply repeats %q: %s%s", private, r.Value, r.stderr)
		}
	}
	return r
}
