// Package hook answers the events that a coding agent raises around its prompts and tool calls.
// It may import its subpackages other than host and install, so its guards know no agent's wire format.
package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"sync"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/hook/checkout"
	"github.com/pawl/pawl/cmd/internal/guard/hook/conversation"
	"github.com/pawl/pawl/cmd/internal/guard/hook/settings"
	"github.com/pawl/pawl/cmd/internal/guard/hook/stack"
	"github.com/pawl/pawl/cmd/internal/guard/protect"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
	"github.com/pawl/pawl/cmd/internal/guard/typed"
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
		answer = answer.and(Verdict{Notice: "pawl: " + display.Line(c.settings.UserProblem.Error())})
	}
	if reply := host.Encode(c.Event, answer); reply != nil {
		fmt.Fprintf(out, "%s\n", reply)
	}
	if answer.Action == Forbid {
		fmt.Fprintln(log, answer.Message) // The host shows all of this stream to the agent.
		return true
	}
	if err = errors.Join(err, answer.problem, c.settings.UserProblem, c.settings.ProjectProblem); err != nil {
		fmt.Fprintf(log, "pawl: %s\n", display.Lines(err.Error()))
	}
	return false
}

// call is an event with the settings that apply to it.
type call struct {
	Event
	settings settings.Settings
	// home is $PAWL_HOME, or "" for a user who has none.
	home         string
	conversation *conversation.Conversation
	prompts      *typed.Prompts
	places       checkout.Places
	// proxyConfigs returns the configurations outside home that a proxy has run with.
	proxyConfigs func() []string
}

func newCall(event Event) *call {
	c := &call{Event: event, places: checkout.Places{}}
	c.Dir, _ = filepath.Abs(c.Dir) // With no working directory, only the user's settings apply.
	c.home, _ = home.Dir()
	c.proxyConfigs = sync.OnceValue(func() (paths []string) {
		if c.home != "" {
			paths, _ = protect.Configs(c.home) // The proxy warns of a file that cannot be read.
		}
		return paths
	})
	if c.Phase&(surface.Before|surface.After) != 0 {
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
		stack.Reserve()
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

// afterFailure answers for a call that was not judged in full. Only the force-add block fails closed.
func (c *call) afterFailure() Verdict {
	switch {
	case c.Phase == surface.Before && c.Tool == surface.ShellTool:
		if v := c.failClosed(context.Background()); v.Action != 0 {
			return v
		}
		return verdict(Advise, "this command was not checked in full.")
	case c.Phase == surface.Before && c.Command != "":
		return verdict(Advise, "this command was not checked in full.")
	case c.Phase == surface.Before && (c.Tool == surface.WriteTool || len(c.Writes) > 0):
		return verdict(Advise, "this write was not scanned in full for secrets, hidden characters or injections.")
	case c.Phase == surface.After && c.Tool != surface.WriteTool:
		return verdict(Advise, "this result was not scanned in full for prompt injection. "+treatAsData)
	}
	return Verdict{}
}
