package proxy_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pawl/pawl/cmd/internal/cli"
	"github.com/pawl/pawl/cmd/internal/guard/proxy"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/ledger"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/proxyconf"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// patience is how long a test waits for something that should happen at once.
const patience = 30 * time.Second

// TestMain lets the test binary stand in for pawl and for its servers.
func TestMain(m *testing.M) {
	flag.Parse()
	switch flag.Arg(0) {
	case "proxy":
		os.Exit(cli.Run(os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
	case "sdk-server":
		_ = newSDKServer(nil, os.Args[2:]...).Run(context.Background(), &mcp.StdioTransport{})
	case "raw-server":
		runRawServer()
	case "sleep":
		time.Sleep(2 * patience)
	default:
		// The race detector would otherwise hold every child for a second at its exit.
		os.Setenv("GORACE", "atexit_sleep_ms=0")
		m.Run()
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func self() string {
	path, _ := os.Executable() // If that fails, so does starting "".
	return path
}

// local returns the configuration of a server that the test binary plays. Further keys may follow.
func local(name string, args ...string) string {
	return program(name, self(), args...)
}

func program(name, command string, args ...string) string {
	var quoted []safejson.Value
	for _, arg := range args {
		quoted = append(quoted, safejson.Quote(arg))
	}
	return fmt.Sprintf("[[upstream]]\nname = %q\ncommand = %q\nargs = %s\n", name, command, safejson.List(quoted))
}

const trusted = "trust = \"trusted\"\n"

// A home is a state folder with a configuration.
type home struct {
	t      testing.TB
	folder string
	log    lockedBuffer
}

func newHome(t testing.TB, config string) *home {
	h := &home{t: t, folder: t.TempDir()}
	h.write(proxyconf.FileName, config)
	return h
}

func (h *home) path(name string) string { return filepath.Join(h.folder, name) }

func (h *home) write(name, text string) {
	h.t.Helper()
	must(h.t, os.WriteFile(h.path(name), []byte(text), 0o600))
}

// command returns `pawl proxy ARGS`, not yet started.
func (h *home) command(args ...string) *exec.Cmd {
	cmd := exec.Command(self(), append([]string{"proxy"}, args...)...)
	cmd.Env = append(os.Environ(), "PAWL_HOME="+h.folder)
	cmd.Stderr = &h.log
	return cmd
}

// expectRun runs a command to its end, and checks its status and what it wrote to either stream.
func expectRun(t testing.TB, cmd *exec.Cmd, status int, parts ...string) {
	t.Helper()
	cmd.Stderr = nil
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		t.Errorf("%q: %v, want status %d\n%s", cmd.Args[1:], err, status, output)
	}
	expectParts(t, string(output), parts...)
}

func expectParts(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%.2000s", part, text)
		}
	}
}

// serve runs a proxy in this process until the test ends.
func (h *home) serve() (toProxy io.WriteCloser, fromProxy io.ReadCloser) {
	h.t.Helper()
	config, err := proxyconf.Load(h.path(proxyconf.FileName))
	must(h.t, err)
	in, toProxy := io.Pipe()
	fromProxy, out := io.Pipe()
	ctx, cancel := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() {
		err := proxy.Serve(ctx, proxy.Options{
			Config: config, ConfigPath: h.path(proxyconf.FileName), StateFolder: h.folder, In: in, Out: out, Log: &h.log,
		})
		if err != nil {
			h.t.Error(err)
		}
		in.Close()
		out.Close()
	})
	h.t.Cleanup(func() {
		cancel()
		serving.Wait()
	})
	return toProxy, fromProxy
}

// entries returns the ledger's entries of one kind, or all for "", having checked its chain.
func (h *home) entries(kind ledger.Kind) (entries []ledger.Entry) {
	h.t.Helper()
	data, err := os.ReadFile(h.path(ledger.FileName))
	must(h.t, err)
	if report, err := ledger.Verify(bytes.NewReader(data), ""); err != nil || report.Faults != nil {
		h.t.Fatalf("the ledger is broken: %v, %v", report.Faults, err)
	}
	for line := range ledger.Lines(bytes.NewReader(data)) {
		if line.Malformed == nil && (kind == "" || line.Entry.Kind == kind) {
			entries = append(entries, line.Entry)
		}
	}
	return entries
}

type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func receive[T any](t testing.TB, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(patience):
		t.Fatal("gave up waiting")
	}
	return value
}
