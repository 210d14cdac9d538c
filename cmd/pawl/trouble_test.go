//go:build unix

package main

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pawl/pawl/internal/fixture"
)

// site is a repository and pawl's home folder, side by side.
type site struct {
	*testing.T
	dir string
}

// A writer is a command that writes files.
type writer struct {
	args string
	// adopted is set when it starts from a baseline with one stale entry.
	adopted bool
}

func writers() []writer {
	return []writer{
		{args: "scan --fail-on never --output ../report.txt --sarif ../old.sarif --summary ../summary.md"},
		{args: "scan --fail-on never --staged --output ../report.txt"},
		{args: "scan --fail-on never --history --output ../report.txt"},
		{args: "baseline create"},
		{args: "baseline create --force", adopted: true},
		{args: "baseline prune", adopted: true},
		{args: "init --workflow --pre-commit --git-hook --baseline"},
	}
}

func newSite(t *testing.T, adopted bool) site {
	s := site{t, t.TempDir()}
	s.write("old.sarif", "{}")
	s.write("repo/.pre-commit-config.yaml", strings.Repeat("# The checks of this project.\n", 40)+"repos:\n- repo: local\n  hooks: []\n")
	for i := range 20 {
		s.write(fmt.Sprint("repo/key", i), fixture.Token(i)+"\n")
	}
	s.succeed("git", "init", "--quiet", "--template=", "--initial-branch=trunk")
	s.succeed("git", "add", "--all")
	s.succeed("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message=first")
	if adopted {
		s.succeed("pawl", "baseline", "create")
	}
	s.write("repo/key0", fixture.Token(99)+"\n")
	s.succeed("git", "add", "key0")
	return s
}

func (s site) check(err error) {
	if s.Helper(); err != nil {
		s.Fatal(err)
	}
}

func (s site) write(name, text string) {
	name = filepath.Join(s.dir, name)
	s.check(errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644)))
}

func (s site) clone() site {
	twin := site{s.T, s.TempDir()}
	s.check(os.CopyFS(twin.dir, os.DirFS(s.dir)))
	return twin
}

// command's deadline only ends a test that would otherwise hang.
func (s site) command(name string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.Context(), time.Minute)
	s.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Stderr = filepath.Join(s.dir, "repo"), new(strings.Builder)
	cmd.Env = append(os.Environ(), "PAWL_HOME="+filepath.Join(s.dir, "home"), "GIT_CONFIG_GLOBAL="+os.DevNull, "GORACE=atexit_sleep_ms=0")
	return cmd
}

func (s site) succeed(name string, args ...string) {
	s.Helper()
	if cmd := s.command(name, args...); cmd.Run() != nil {
		s.Fatalf("%v: %s", cmd.Args, cmd.Stderr)
	}
}

// files returns everything but git's own data. A SARIF report names the folder that it was made in.
func (s site) files() map[string]string {
	found, tree := map[string]string{}, os.DirFS(s.dir)
	s.check(fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.Contains(name, "/.git/") && !strings.Contains(name, "/hooks/") {
			return err
		}
		text, err := fs.ReadFile(tree, name)
		found[name] = strings.ReplaceAll(string(text), s.dir, "")
		return err
	}))
	return found
}

// filesAfter returns what a run that nothing disturbs leaves behind.
func (s site) filesAfter(args string) map[string]string {
	twin := s.clone()
	twin.succeed("pawl", strings.Fields(args)...)
	return twin.files()
}

// expectWhole checks that each file is as it was before, or as an undisturbed run leaves it.
func (s site) expectWhole(trouble string, before, after map[string]string) {
	s.Helper()
	now := s.files()
	for name, text := range now {
		old, existed := before[name]
		if whole, made := after[name]; (!existed || text != old) && (!made || text != whole) {
			s.Errorf("%s left %s as:\n%s", trouble, name, text)
		}
	}
	for name := range before {
		if _, kept := now[name]; !kept {
			s.Errorf("%s deleted %s", trouble, name)
		}
	}
}

func (s site) expectTrouble(cmd *exec.Cmd, cause string) {
	s.Helper()
	if said := fmt.Sprint(cmd.Stderr); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(said, cause) {
		s.Errorf("%v: %v, want status 2 and %q in: %s", cmd.Args, cmd.ProcessState, cause, said)
	}
}

// interruptingGit stands in for git. Its call number $AT signals pawl, and waits to be killed.
const interruptingGit = `#!/bin/sh
n=1
while ! mkdir "$CALLS/$n" 2>/dev/null; do n=$((n + 1)); done
if [ "$n" = "$AT" ]; then
	kill -s "$SIGNAL" "$PPID"
	exec sleep 120
fi
exec "$REAL_GIT" "$@"
`

func TestAnInterruptAtAnyStepLeavesWholeFiles(t *testing.T) {
	realGit, err := exec.LookPath("git")
	tools := t.TempDir()
	if err := errors.Join(err, os.WriteFile(filepath.Join(tools, "git"), []byte(interruptingGit), 0o755)); err != nil {
		t.Fatal(err)
	}
	for _, w := range writers() {
		t.Run(w.args, func(t *testing.T) {
			t.Parallel()
			start := newSite(t, w.adopted)
			before, after := start.files(), start.filesAfter(w.args)
			for at := 1; ; at++ {
				s, calls := start.clone(), t.TempDir()
				cmd := s.command("pawl", strings.Fields(w.args)...)
				cmd.Env = append(cmd.Env, "PATH="+tools+":"+os.Getenv("PATH"), "REAL_GIT="+realGit, "CALLS="+calls,
					fmt.Sprint("AT=", at), "SIGNAL="+[]string{"TERM", "INT"}[at%2])
				err := cmd.Run()
				if _, reached := os.Stat(filepath.Join(calls, fmt.Sprint(at))); reached != nil {
					if at == 1 || err != nil || !maps.Equal(s.files(), after) {
						t.Errorf("with %d calls of git and no interrupt: %v: %s", at-1, err, cmd.Stderr)
					}
					return
				}
				s.expectTrouble(cmd, "pawl: interrupted")
				s.expectWhole(fmt.Sprint("an interrupt at call ", at), before, after)
			}
		})
	}
}

func TestAnInterruptEndsAWaitOnAPipe(t *testing.T) {
	s := newSite(t, false)
	var many strings.Builder
	for i := range 5000 {
		fmt.Fprintln(&many, fixture.Token(i))
	}
	s.write("repo/many", many.String())
	fifo := filepath.Join(s.dir, "fifo")
	s.check(syscall.Mkfifo(fifo, 0o600))
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		for _, output := range []string{"-", "/dev/stdout"} {
			cmd := s.command("pawl", "scan", "--fail-on", "never", "--output", output)
			report, err := cmd.StdoutPipe()
			s.check(errors.Join(err, cmd.Start()))
			_, err = report.Read(make([]byte, 1))
			s.check(errors.Join(err, cmd.Process.Signal(signal)))
			_ = cmd.Wait() // The status is checked next.
			s.expectTrouble(cmd, "pawl: interrupted")
		}
		cmd := s.command("pawl", "scan", "--files-from", fifo)
		s.check(cmd.Start())
		list, err := os.OpenFile(fifo, os.O_WRONLY, 0)
		s.check(errors.Join(err, cmd.Process.Signal(signal)))
		_ = cmd.Wait() // The status is checked next.
		s.check(list.Close())
		s.expectTrouble(cmd, "pawl: interrupted")
	}
}

// withFullDisk lets no file grow past the given number of blocks, of 512 or 1,024 bytes.
func (s site) withFullDisk(blocks int, args string) *exec.Cmd {
	return s.command("sh", append([]string{"-c", `ulimit -f "$0" && exec pawl "$@"`, fmt.Sprint(blocks)}, strings.Fields(args)...)...)
}

func TestAFullDiskLeavesWholeFiles(t *testing.T) {
	for _, w := range slices.DeleteFunc(writers(), func(w writer) bool { return strings.Contains(w.args, "--staged") }) {
		t.Run(w.args, func(t *testing.T) {
			t.Parallel()
			start := newSite(t, w.adopted)
			before, after := start.files(), start.filesAfter(w.args)
			for blocks := range 2 {
				s := start.clone()
				cmd := s.withFullDisk(blocks, w.args)
				_ = cmd.Run() // The status is checked next.
				s.expectTrouble(cmd, "cannot write")
				s.expectWhole(fmt.Sprint("a limit of ", blocks, " blocks"), before, after)
			}
		})
	}
}

// loseOutput runs a command twice: into a pipe that nobody reads, and into a full device.
func (s site) loseOutput(args string, then func(site)) {
	reader, closed, err := os.Pipe()
	s.check(errors.Join(err, reader.Close()))
	outputs := []*os.File{closed}
	if full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0); err == nil {
		outputs = append(outputs, full)
	}
	for _, output := range outputs {
		twin := s.clone()
		cmd := twin.command("pawl", strings.Fields(args)...)
		cmd.Stdout = output
		_ = cmd.Run() // The status is checked next.
		s.check(output.Close())
		if output != closed {
			s.expectTrouble(cmd, "no space left")
		} else if status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != syscall.SIGPIPE {
			s.Errorf("%s into a closed pipe: %v", args, cmd.ProcessState)
		}
		then(twin)
	}
}

func TestLostOutputIsNeverASuccess(t *testing.T) {
	printers := slices.DeleteFunc(writers(), func(w writer) bool { return strings.Contains(w.args, "--output") })
	for _, args := range []string{"scan --fail-on never --sarif ../old.sarif", "scan --fail-on never --format json", "exceptions", "rules", "completion bash"} {
		printers = append(printers, writer{args, true})
	}
	for _, w := range printers {
		t.Run(w.args, func(t *testing.T) {
			t.Parallel()
			start := newSite(t, w.adopted)
			before, after := start.files(), start.filesAfter(w.args)
			start.loseOutput(w.args, func(s site) { s.expectWhole("lost output", before, after) })
		})
	}
}

func TestTroubleKeepsTheAdvisoryDatabase(t *testing.T) {
	s := newSite(t, false)
	var archive bytes.Buffer
	packer := zip.NewWriter(&archive)
	for i := range 20 {
		entry, err := packer.Create(fmt.Sprint(i, ".json"))
		s.check(err)
		fmt.Fprintf(entry, `{"id": "TEST-%d", "affected": [{"package": {"ecosystem": "PyPI", "name": "a"}, "versions": ["1.0"]}]}`, i)
	}
	s.check(packer.Close())
	stalled := make(chan struct{}, 1)
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, "/stall/") {
			http.ServeContent(w, r, "all.zip", time.Time{}, bytes.NewReader(archive.Bytes()))
			return
		}
		_, _ = w.Write(archive.Bytes()[:archive.Len()/2]) // pawl's status tells whether it arrived.
		_ = http.NewResponseController(w).Flush()
		stalled <- struct{}{}
		<-r.Context().Done()
	}))
	defer mirror.Close()
	update := "db update --ecosystem PyPI --from " + mirror.URL
	s.succeed("pawl", strings.Fields(update)...)
	before := s.files()

	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		cmd := s.command("pawl", strings.Fields(update+"/stall")...)
		s.check(cmd.Start())
		<-stalled
		s.check(cmd.Process.Signal(signal))
		_ = cmd.Wait() // The status is checked next.
		s.expectTrouble(cmd, "pawl: interrupted")
		s.expectWhole(signal.String(), before, nil)
	}
	cmd := s.withFullDisk(1, update)
	_ = cmd.Run() // The status is checked next.
	s.expectTrouble(cmd, "nothing was changed")
	s.expectWhole("a full disk", before, nil)

	s.write("repo/requirements.txt", "a==1.0\n")
	s.loseOutput(update, func(s site) {
		if report, _ := s.command("pawl", "scan", "requirements.txt").Output(); !bytes.Contains(report, []byte("TEST-19")) {
			t.Errorf("after an update whose output was lost:\n%s", report)
		}
	})
}
