// Package cli defines pawl's commands, one to a file. It may import every other package of cmd/internal
// that is not a program, and the layers below.
//
// A command reads and writes through cobra's streams, and ends by returning nil (status 0), an
// exitStatus, or an error (status 2).
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/pawl/pawl/cmd/internal/version"
	"github.com/pawl/pawl/internal/text/display"
	"github.com/pawl/pawl/scanners"
)

// Streams are the process's standard streams.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// exitStatus ends a command that has already said all that it has to say.
type exitStatus int

const (
	// exitFindings means that the job was done and the answer is no.
	exitFindings exitStatus = 1
	// exitTrouble means that the job could not be done.
	exitTrouble exitStatus = 2
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func newRootCommand() *cobra.Command {
	var asksVersion bool
	root := &cobra.Command{
		Use:           "pawl",
		Short:         "Guard a repository where people and coding agents write code",
		SilenceErrors: true,
		SilenceUsage:  true,
		// Any template of cobra's would make the linker keep every exported method, which slows each start.
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !asksVersion {
				return cmd.Help()
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "pawl", version.String())
			return err
		},
	}
	root.Flags().BoolVarP(&asksVersion, "version", "v", false, "version for pawl")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(
		newDBCommand(),
		newScanCommand(),
		newCapabilitiesCommand(),
		newPkgCommand(),
		newInitCommand(),
		newBaselineCommand(),
		newExceptionsCommand(),
		newRulesCommand(),
		newExplainCommand(),
		newPreCommitCommand(),
		newLSPCommand(),
		newHookCommand(),
		newProxyCommand(),
	)
	return root
}

// Run runs one command line and returns the exit status. An interrupt ends the command's context.
func Run(args []string, streams Streams) int {
	if status, answered := answerHook(args, streams); answered {
		return int(status)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second interrupt kills a command that is stuck in a read.
	context.AfterFunc(ctx, stop)

	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(streams.In)
	root.SetOut(streams.Out)
	root.SetErr(streams.Err)
	err := root.ExecuteContext(ctx)
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return int(status)
	}
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	fmt.Fprintf(streams.Err, "pawl: %s\n", display.Lines(scanners.NewRedactor(scanners.Secrets{}).Failure(err)))
	return int(exitTrouble)
}

// newGroup returns a command that only holds others. Unlike cobra's, it fails on a mistyped one.
func newGroup(use, short string, commands ...*cobra.Command) *cobra.Command {
	group := &cobra.Command{
		Use:   use,
		Short: short,
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			fmt.Fprint(cmd.ErrOrStderr(), cmd.UsageString())
			return exitTrouble
		},
	}
	group.AddCommand(commands...)
	return group
}
