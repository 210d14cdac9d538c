package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/pawl/pawl/cmd/internal/scan/gate"
	"github.com/pawl/pawl/cmd/internal/scan/report"
	"github.com/pawl/pawl/internal/finding"
)

func newExceptionsCommand() *cobra.Command {
	// The scan collects the allow comments, and the secrets that a reason might repeat.
	request := gate.Request{WholeRoot: true, Only: []finding.Selector{finding.Selector(finding.Secret)}}
	var format report.Format
	cmd := &cobra.Command{
		Use:   "exceptions",
		Short: "List every exception with its reason, owner and expiry",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			outcome, err := gate.Run(cmd.Context(), request)
			if err != nil {
				return err
			}
			list, err := report.Exceptions(format, outcome.Policy.Exceptions(outcome.Read.Comments), outcome.Read.Secrets)
			if err == nil {
				err = say(cmd, list)
			}
			// A file that could not be read may hold more.
			return errors.Join(append(outcome.Read.Unread, err)...)
		},
	}
	choiceFlag(cmd, &format, "format", "kind of list", report.Text, report.JSON)
	cmd.Flags().StringVar(&request.Config, "config", "", "read `FILE` in place of .pawl.toml")
	return cmd
}
