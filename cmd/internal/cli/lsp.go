package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/pawl/pawl/cmd/internal/lsp"
	"github.com/pawl/pawl/cmd/internal/scan/gate"
)

func newLSPCommand() *cobra.Command {
	var flags scanFlags
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Serve an editor on standard input and output, as a language server",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			relaxCollector()
			err := lsp.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), func(ctx context.Context, buffer gate.Request) (*gate.Outcome, error) {
				request := flags.request
				request.Only = selectors(flags.only)
				request.Dir, request.Paths, request.Stdin, request.Overlay = buffer.Dir, buffer.Paths, buffer.Stdin, buffer.Overlay
				return flags.advisories.run(ctx, request)
			})
			// The protocol asks for status 1 here.
			if errors.Is(err, lsp.ErrNoShutdown) {
				return exitFindings
			}
			return err
		},
	}
	flags.register(cmd)
	cmd.Flags().Bool("stdio", true, "accepted because some editors pass it; there is no other transport")
	return cmd
}
