// Package hook answers the events that a coding agent raises around its tool calls.
// The guards here know no wire format: package host holds an adapter for each.
package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/hook/checkout"
	"github.com/pawl/pawl/cmd/internal/guard/hook/command"
	"github.com/pawl/pawl/cmd/internal/guard/hook/settings"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
	"github.com/pawl/pawl/cmd/internal/home"
	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/internal/text/display"
)

// Timeout is how long a host should wait for an answer. pawl's own deadlines add up to less.
const Timeout = 20 * time.Second

// maxJudging bounds the guards' work on one event, look-ups of packages included.
const maxJudging = 12 * time.Second

// Answer reads one event, and writes the reply for its sender to out and any trouble to log.
// It reports whether the process must exit with status 2. Nothing else is a failure.
func Answer(ctx context.Context, sender func(payload safejson.Value) Host, in io.Reader, out, log io.Writer) (forbidden bool) {
	payload, damage := readPayload(ctx, in)
	host := sender(payload)
	c := newCall(host.Decode(payload))
	answer, err := judgeInTime(ctx, c.judge)
	if err = cmp.Or(damage, err); err != nil {
		answer = answer.and(c.afterFailure())
	}
	if c.settings.UserProblem != nil {
		answer.Notice = "pawl: " + display.Line(c.settings.UserProblem.Error())
	}
	if reply := host.Encode(c.Event, answer); reply != nil {
		fmt.Fprintf(out, "%s\n", reply)
	}
	if answer.Action == Forbid {
		fmt.Fprintln(log, answer.Message) // The host shows all of this stream to the agent.
		return true
	}
	if err = errors.Join(err, c.settings.UserProblem, c.settings.ProjectProblem); err != nil {
		fmt.Fprintf(log, "pawl: %s\n", display.Lines(err.Error()))
	}
	return false
}

// call is an event with the settings that apply to it.
type call struct {
	Event
	settings settings.Settings
	// home is $PAWL_HOME, or "" for a user who has none.
	home string
}

func newCall(event Event) *call {
	c := &call{Event: event}
	c.Dir, _ = filepath.Abs(c.Dir) // With no working directory, only the user's settings apply.
	c.home, _ = home.Dir()
	if c.Phase != 0 {
		c.settings = settings.Load(c.home, append([]string{c.Dir}, c.Projects...))
	}
	return c
}

// judgeInTime turns a crash or an overrun into an error. Either would otherwise decide for the
// agent: Go exits with status 2 on a panic, and a host carries on after a timeout.
func judgeInTime(ctx context.Context, judge func(context.Context) (Verdict, error)) (Verdict, error) {
	ctx, cancel := context.WithTimeout(ctx, maxJudging)
	defer cancel()
	type outcome struct {
		verdict Verdict
		err     error
	}
	done := make(chan outcome, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				// The value may quote the input.
				done <- outcome{err: fmt.Errorf("a guard crashed, which is a bug in pawl (a panic of type %T)", cause)}
			}
		}()
		v, err := judge(ctx)
		done <- outcome{v, err}
	}()
	select {
	case o := <-done:
		return o.verdict, o.err
	case <-ctx.Done():
		return Verdict{}, fmt.Errorf("the guards did not finish: %w", ctx.Err())
	}
}

func (c *call) judge(ctx context.Context) (Verdict, error) {
	switch {
	case c.Phase == 0 && c.Name == "":
		return Verdict{}, errors.New(inputLabel + " has no hook_event_name")
	case c.Phase == 0:
		return Verdict{}, nil
	case c.Phase == surface.Submit:
		return Verdict{}, c.recordPrompt()
	case c.Tool == surface.WriteTool && c.Phase == surface.Before && c.writesIntoHome(c.Writes):
		return refuseWriteIntoHome(), nil
	case c.Tool == surface.WriteTool && !slices.ContainsFunc(c.Writes, func(w Write) bool { return w.Path != "" || w.Text != "" || len(w.Edits) > 0 }):
		return Verdict{}, errors.New("the write has no file or text that pawl can find")
	case c.Tool == surface.WriteTool:
		v, err := c.guardWrites(ctx, c.Writes)
		return v.and(c.guardDirectEdit()), err
	case c.Result != nil || c.ResultOnDisk:
		return c.scanResult(ctx)
	case c.Phase == surface.Before && c.Tool == surface.ShellTool:
		return c.judgeScript(ctx)
	case c.Phase == surface.Before && c.Tool == surface.MCPTool && c.namesHome(c.Arguments):
		return refuseWriteIntoHome(), nil
	}
	return Verdict{}, nil
}

func (c *call) judgeScript(ctx context.Context) (Verdict, error) {
	if c.Command == "" {
		return Verdict{}, errors.New("the shell call has no command")
	}
	script := command.Parse(c.Command, c.Dir, c.home)
	if v := c.guardForceAdd(ctx, script).and(c.protectSelf(script)); v.Action >= Refuse {
		return v, nil
	}
	var partly error
	if script.OverLimit {
		partly = errors.New("the command is too long or too deeply nested to be read in full")
	}
	var writes []Write
	for dir, patch := range script.Patches() {
		for _, write := range ParsePatch(patch) {
			write.Path = checkout.Anchor(dir, write.Path)
			writes = append(writes, write)
		}
	}
	if c.writesIntoHome(writes) {
		return refuseWriteIntoHome(), nil
	}
	size := 0
	for path, text := range script.Texts() {
		if size += len(text); size > maxInput {
			partly = fmt.Errorf("the command writes more than %d MiB", maxInput>>20)
			break
		}
		writes = append(writes, Write{Path: path, Text: text, Partial: true})
	}
	v, err := c.guardWrites(ctx, writes)
	return v.and(c.guardInstalls(ctx, script)), cmp.Or(partly, err)
}

// afterFailure answers for a call that was not judged in full. Only the force-add block fails closed.
func (c *call) afterFailure() Verdict {
	switch {
	case c.Phase == surface.Before && c.Tool == surface.ShellTool:
		if v := c.failClosed(context.Background()); v.Action != 0 {
			return v
		}
		return verdict(Advise, "this command was not checked in full.")
	case c.Phase == surface.Before && c.Tool == surface.WriteTool:
		return verdict(Advise, "this write was not scanned in full for secrets, hidden characters or injections.")
	case c.Phase == surface.After && c.Tool != surface.WriteTool:
		return verdict(Advise, "this result was not scanned in full for prompt injection. "+treatAsData)
	}
	return Verdict{}
}
