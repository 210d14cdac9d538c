// Package safeexec starts programs from an argument vector, never from a shell string. It imports only
// the standard library.
//
// On Windows, os/exec hands the arguments of a .cmd or .bat file to cmd.exe unescaped.
// This package finds such a file first, and quotes for cmd.exe or refuses.
package safeexec

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// DefaultTimeout is how long [Run] lets a program run, unless told otherwise.
const DefaultTimeout = 30 * time.Second

// ExitNotFound is the exit code that [Run] reports for a missing program, as shells do.
const ExitNotFound = 127

// pipeGrace bounds the wait for output pipes that the program's own children keep open.
const pipeGrace = time.Second

// ErrUnsafeArgument is wrapped by the error for a name or argument that was refused.
var ErrUnsafeArgument = errors.New("unsafe argument")

// Program says what to start.
type Program struct {
	// Name is searched for in PATH, unless it holds a slash.
	Name string
	// Args follow the name. Each reaches the program as one argument.
	Args []string
	// Dir is the working folder. Empty means the caller's.
	Dir string
	// Env is the whole environment, as "NAME=value". Nil means the caller's.
	Env []string
	// Stdin is the standard input. Nil means none.
	Stdin io.Reader
	// Timeout limits [Run]. Zero means [DefaultTimeout], and a negative value no limit.
	// [Command] does not use it.
	Timeout time.Duration
	// AllowPercent lets "%" reach a Windows batch file. cmd.exe expands %NAME% even within
	// quotes, which shows the variable's value, and can start a command if it holds a quote.
	AllowPercent bool
}

// Result is what a program left behind.
type Result struct {
	Stdout, Stderr []byte
	// ExitCode is [ExitNotFound] for a missing program, and -1 for one that could
	// not start or was ended by a signal.
	ExitCode int
}

// Command returns the program ready to start, for callers that need pipes or a long life.
// It has no timeout: it is killed when ctx is done. Leave the command's Path, Args and
// SysProcAttr.CmdLine as they are. For a missing program, the error wraps [exec.ErrNotFound].
func Command(ctx context.Context, p Program) (*exec.Cmd, error) {
	if p.Name == "" {
		return nil, fmt.Errorf("%w: the program's name is empty", ErrUnsafeArgument)
	}
	hasNUL := func(s string) bool { return strings.ContainsRune(s, 0) }
	if hasNUL(p.Name) || slices.ContainsFunc(p.Args, hasNUL) {
		return nil, fmt.Errorf("%w: the command line of %q holds a NUL byte", ErrUnsafeArgument, p.Name)
	}
	cmd, err := platformCommand(ctx, p)
	if err != nil {
		return nil, err
	}
	cmd.Dir, cmd.Env, cmd.Stdin = p.Dir, p.Env, p.Stdin
	return cmd, nil
}

// Run runs the program to its end and collects its output. The error is nil only for exit
// code 0. It wraps an [*exec.ExitError], [exec.ErrNotFound] or [ErrUnsafeArgument], or the
// context's error after a timeout or cancellation. The result is valid in every case.
func Run(ctx context.Context, p Program) (Result, error) {
	if p.Timeout >= 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, cmp.Or(p.Timeout, DefaultTimeout))
		defer cancel()
	}
	cmd, err := Command(ctx, p)
	if errors.Is(err, exec.ErrNotFound) {
		return Result{ExitCode: ExitNotFound}, err
	} else if err != nil {
		return Result{ExitCode: -1}, err
	}
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, pipeGrace
	err = cmd.Run()
	result := Result{Stdout: stdout.Bytes(), Stderr: stderr.Bytes(), ExitCode: cmd.ProcessState.ExitCode()}
	if err != nil {
		return result, fmt.Errorf("running %q: %w", p.Name, cmp.Or(ctx.Err(), err))
	}
	return result, nil
}

// ValidateArg refuses a value that is empty, or holds a NUL byte, a backtick or "$(".
// The error names the label and never the value. Everything else passes, including "$VAR"
// and ";", so a value that is bound for a shell must still be quoted.
func ValidateArg(label, value string) error {
	var flaw string
	switch {
	case value == "":
		flaw = "is empty"
	case strings.ContainsRune(value, 0):
		flaw = "holds a NUL byte"
	case strings.Contains(value, "`"), strings.Contains(value, "$("):
		flaw = "holds a command substitution"
	default:
		return nil
	}
	return fmt.Errorf("%w: %s %s", ErrUnsafeArgument, label, flaw)
}

func notFound(name string) error { return &exec.Error{Name: name, Err: exec.ErrNotFound} }
