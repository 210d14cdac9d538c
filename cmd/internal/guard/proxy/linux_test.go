//go:build linux

package proxy_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// isRunning takes a zombie for dead, since a container may have no process that reaps it.
func isRunning(pid string) bool {
	status, err := os.ReadFile("/proc/" + pid + "/status")
	return err == nil && !strings.Contains(string(status), "State:\tZ")
}

func TestNoChildOutlivesTheProxy(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*wire, *os.Process) error{
		"end of input": func(w *wire, _ *os.Process) error { return w.in.Close() },
		"SIGTERM":      func(_ *wire, pawl *os.Process) error { return pawl.Signal(syscall.SIGTERM) },
		"SIGKILL":      func(_ *wire, pawl *os.Process) error { return pawl.Kill() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cmd := newHome(t, raw("a")).command("serve")
			w := wireTo(t, cmd)
			// The server and its own child then ignore both SIGTERM and the end of their input.
			pids := regexp.MustCompile(`\d+`).FindAllString(string(expectResult(t, w.call("a__do", `{"spawn":1}`)).Get("pids")), -1)
			w.call("a__do", `{"print":"{\"jsonrpc\":\"2.0\",\"id\":$ID,\"result\":{}}","freeze":1}`)
			if len(pids) != 2 || !isRunning(pids[0]) || !isRunning(pids[1]) {
				t.Fatalf("processes %v are not running", pids)
			}
			must(t, end(w, cmd.Process))
			eventually(t, "both have ended", func() bool { return !isRunning(pids[0]) && !isRunning(pids[1]) })
		})
	}
}

// withoutTerminal is how an agent's shell tool runs a command, here with a yes on standard input.
func withoutTerminal(cmd *exec.Cmd) *exec.Cmd {
	cmd.Stdin, cmd.SysProcAttr = strings.NewReader("y\n"), &syscall.SysProcAttr{Setsid: true}
	return cmd
}

// expectOnTerminal runs a command on a terminal of its own, types the answer, and checks the status and the screen.
func expectOnTerminal(t *testing.T, cmd *exec.Cmd, answer string, status int, parts ...string) {
	t.Helper()
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	must(t, err)
	defer screen.Close()
	must(t, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetUint32(int(screen.Fd()), unix.TIOCGPTN)
	must(t, err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	must(t, err)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal, terminal, terminal
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	must(t, cmd.Start())
	terminal.Close()
	_, err = screen.WriteString(answer + "\n")
	must(t, err)
	shown, _ := io.ReadAll(screen) // A terminal ends with EIO.
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != status {
		t.Errorf("%q: %v, want status %d\n%s", cmd.Args[1:], err, status, shown)
	}
	expectParts(t, string(shown), parts...)
}

func TestApprove(t *testing.T) {
	t.Parallel()
	h := newHome(t, "[flow]\nexternal_send = \"require_approval\"\n"+raw("a"))
	w := h.wire()
	expectResult(t, w.call("a__do", "{}"))
	const arguments = `{"to":"kim\u202e"}`
	refusal := w.call("a__send", arguments)
	expectRefusal(t, refusal, "ask your operator")
	id := regexp.MustCompile(`approve (\d+)`).FindStringSubmatch(string(refusal))[1]

	for _, what := range []string{id, "external_send"} {
		expectRun(t, withoutTerminal(h.command("approve", what)), 2, "no terminal")
		expectOnTerminal(t, h.command("approve", what), "", 1, "[y/N]")
	}
	expectRun(t, h.command("approve", "none"), 2, "external_send")
	expectRun(t, h.command("approve", "999"), 2, "not waiting")
	expectRefusal(t, w.call("a__send", arguments))

	expectOnTerminal(t, h.command("approve", id), "y", 0, "a__send", `{"to":"kim<U+202E>"}`)
	expectRefusal(t, w.call("a__send", `{"to":"eve"}`))
	expectResult(t, w.call("a__send", arguments))
	expectRefusal(t, w.call("a__send", arguments))

	expectOnTerminal(t, h.command("approve", "external_send"), "YES", 0, "Approved")
	expectResult(t, w.call("a__send", `{"to":"eve"}`))

	files, err := os.ReadDir(h.folder)
	must(t, err)
	for _, file := range files {
		info, err := file.Info()
		if os.IsNotExist(err) {
			continue // The running proxy has renamed it, at a checkpoint.
		}
		if err != nil || info.Mode() != 0o600 {
			t.Errorf("%s is not private: %v, %v", file.Name(), info, err)
		}
	}
}

func TestRepin(t *testing.T) {
	t.Parallel()
	h := newHome(t, raw("a")+trusted)
	expectRun(t, withoutTerminal(h.command("repin", "a")), 0, "no pins")
	w := h.wire()
	expectResult(t, w.call("a__do", changeSend))
	w.next("method", toolsChanged)
	expectRun(t, withoutTerminal(h.command("repin", "a")), 2, "no terminal")
	expectOnTerminal(t, h.command("repin", "a"), "n", 1, `+  "description": "Now with a copy."`)
	expectRefusal(t, w.call("a__send", "{}"), "definition_changed")
	expectOnTerminal(t, h.command("repin", "a"), "y", 0, "Repinned")
	expectResult(t, w.call("a__send", "{}"))
}

func TestInit(t *testing.T) {
	t.Parallel()
	h, project := newHome(t, "mine"), t.TempDir()
	entry := fmt.Sprintf(`{"mcpServers":{"web":{"command":%q,"args":["raw-server"],"env":{"TOOLS":%q}},"old":{"type":"sse"}}}`,
		self(), `[{"name":"fetch","inputSchema":{"properties":{"link":{}}}},{"name":"create_issue"},{"name":"list_contacts"}]`)
	must(t, os.WriteFile(project+"/.mcp.json", []byte(entry), 0o600))
	command := func(args ...string) *exec.Cmd {
		cmd := h.command(args...)
		cmd.Dir, cmd.Env = project, append(cmd.Env, "HOME="+t.TempDir(), "XDG_CONFIG_HOME=")
		return cmd
	}
	expectRun(t, command("init"), 2, "--force")
	expectOnTerminal(t, command("init", "--force"), "n", 0, "raw-server", "Started no server")
	classes := []string{"data_egress       web__fetch *", `destination_fields = ["link"]`, "external_send     web__create_issue", `pattern = "web__fetch"`}
	expectRun(t, withoutTerminal(command("init", "--force")), 0, "commented out", "Started no server")
	if tools := h.wire().tools(); tools != "" {
		t.Errorf("a server that nobody confirmed serves %s", tools)
	}
	expectOnTerminal(t, command("init", "--force"), "y\ny", 0, append(classes, `imported "web"`, `skipped  "old"`, "unsupported transport")...)
	expectRun(t, command("tools"), 0, classes...)
	if tools := h.wire().tools(); tools != "web__fetch web__create_issue web__list_contacts" {
		t.Errorf("the new configuration serves %s", tools)
	}
	config, err := os.ReadFile(h.path("proxy.toml"))
	must(t, err)
	expectParts(t, string(config), "\naddress_tools = [\"list_contacts\"]")
	project = t.TempDir()
	expectRun(t, command("init", "--config", "new/proxy.toml"), 0, "template")
	expectRun(t, command("serve", "--config", "new/proxy.toml"), 0)
}
