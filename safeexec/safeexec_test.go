package safeexec

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const roleVariable = "SAFEEXEC_TEST_ROLE"

// TestMain lets the test binary play the program that the tests start.
func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "echo":
		fmt.Printf("%q", os.Args[1:])
	case "cat":
		_, _ = io.Copy(os.Stdout, os.Stdin)
	case "fail":
		dir, _ := os.Getwd()
		fmt.Fprint(os.Stderr, filepath.Base(dir))
		os.Exit(3)
	case "hang":
		time.Sleep(time.Minute)
	default:
		m.Run()
	}
}

func self(t *testing.T, role string, args ...string) Program {
	t.Helper()
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return Program{Name: path, Args: args, Env: append(os.Environ(), roleVariable+"="+role, "GORACE=atexit_sleep_ms=0")}
}

func TestArgumentsArriveUnchanged(t *testing.T) {
	args := []string{"", "a b", "a&b;c|d", `"q"`, "$(id)", "%PATH%", "*", "two\nlines", `end\`}
	result, err := Run(t.Context(), self(t, "echo", args...))
	if want := fmt.Sprintf("%q", args); err != nil || result.ExitCode != 0 || !strings.HasPrefix(string(result.Stdout), want) {
		t.Errorf("got %s, %v; want %s", result.Stdout, err, want)
	}
}

func TestFailureKeepsItsOutput(t *testing.T) {
	program := self(t, "fail")
	program.Dir = filepath.Dir(program.Name)
	result, err := Run(t.Context(), program)
	if _, ok := errors.AsType[*exec.ExitError](err); !ok || result.ExitCode != 3 || string(result.Stderr) != filepath.Base(program.Dir) {
		t.Errorf("got %d, %q, %v", result.ExitCode, result.Stderr, err)
	}
}

func TestRelativeNameStartsFromDir(t *testing.T) {
	program := self(t, "echo")
	program.Dir, program.Name = filepath.Dir(program.Name), "./"+filepath.Base(program.Name)
	if _, err := Run(t.Context(), program); err != nil {
		t.Error(err)
	}
}

func TestMissingProgram(t *testing.T) {
	for _, name := range []string{"no-such-program", "./no/such/program", "git --version"} {
		result, err := Run(t.Context(), Program{Name: name})
		if result.ExitCode != ExitNotFound || !errors.Is(err, exec.ErrNotFound) || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %d, %v", name, result.ExitCode, err)
		}
	}
}

func TestRefusedPrograms(t *testing.T) {
	for _, program := range []Program{{}, {Name: "a\x00"}, {Name: "git", Args: []string{"\x00"}}} {
		if result, err := Run(t.Context(), program); result.ExitCode != -1 || !errors.Is(err, ErrUnsafeArgument) {
			t.Errorf("%q: got %d, %v", program.Name, result.ExitCode, err)
		}
	}
}

func TestTimeout(t *testing.T) {
	program := self(t, "hang")
	program.Timeout = 20 * time.Millisecond
	if result, err := Run(t.Context(), program); result.ExitCode == 0 || !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %d, %v", result.ExitCode, err)
	}
}

func TestCommandLivesAsLongAsItsContext(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	program := self(t, "cat")
	program.Timeout = time.Nanosecond
	cmd, err := Command(ctx, program)
	must(err)
	in, err := cmd.StdinPipe()
	must(err)
	out, err := cmd.StdoutPipe()
	must(err)
	must(cmd.Start())
	for _, word := range []string{"one", "two"} {
		_, err := io.WriteString(in, word)
		must(err)
		reply := make([]byte, len(word))
		if _, err := io.ReadFull(out, reply); string(reply) != word {
			t.Errorf("got %q, %v; want %q", reply, err, word)
		}
	}
	cancel()
	if cmd.Wait() == nil {
		t.Error("the program outlived its context")
	}
}

func TestValidateArg(t *testing.T) {
	for _, value := range []string{"", "secret\x00", "`secret`", "a$(secret)"} {
		err := ValidateArg("the title", value)
		if !errors.Is(err, ErrUnsafeArgument) || !strings.Contains(err.Error(), "the title") || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v", value, err)
		}
	}
	for _, value := range []string{" ", "$VAR", "${VAR}", "a;b", "$ (x)", "a\nb"} {
		if err := ValidateArg("the title", value); err != nil {
			t.Errorf("%q: got %v", value, err)
		}
	}
}
