package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pawl/pawl/cmd/internal/guard/hook"
	"github.com/pawl/pawl/cmd/internal/guard/hook/host"
)

// exitBlocked is the status with which a hook stops the agent's call.
const exitBlocked exitStatus = 2

func newHookCommand() *cobra.Command {
	commands := []*cobra.Command{newHookInstallCommand(), newHookUninstallCommand(), newHookBoundaryCommand()}
	for _, agent := range host.All() {
		commands = append(commands, newHookAnswerCommand(agent))
	}
	return newGroup("hook", "Guard a coding agent's tool calls", commands...)
}

// answerHook serves "pawl hook HOST" without building the other commands or catching signals,
// which an agent would wait for around every tool call.
func answerHook(args []string, streams Streams) (status exitStatus, answered bool) {
	if len(args) != 2 || args[0] != "hook" {
		return 0, false
	}
	agent, ok := host.Named(args[1])
	if ok && hook.Answer(context.Background(), agent.Sender, streams.In, streams.Out, streams.Err) {
		status = exitBlocked
	}
	return status, ok
}

func newHookAnswerCommand(agent host.Agent) *cobra.Command {
	return &cobra.Command{
		Use:   agent.Name,
		Short: "Answer one event of " + agent.Title + ", read from standard input",
		// A usage error has status 2, which would block every call of the agent.
		Args:               cobra.ArbitraryArgs,
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(cmd *cobra.Command, _ []string) error {
			if hook.Answer(cmd.Context(), agent.Sender, cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()) {
				return exitBlocked
			}
			return nil
		},
	}
}

func newHookBoundaryCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "boundary",
		Short: "Print a block for an agent's instructions, on how to treat what it retrieves",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprint(cmd.OutOrStdout(), hook.Boundary)
			return err
		},
	}
}
