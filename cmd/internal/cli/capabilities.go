package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/pawl/pawl/cmd/internal/scan/gate"
	"github.com/pawl/pawl/cmd/internal/scan/report"
)

func newCapabilitiesCommand() *cobra.Command {
	var format report.Format
	cmd := &cobra.Command{
		Use:   "capabilities [PATH...]",
		Short: "List what a skill, a plugin or a project's agent files can do",
		Long: `List the hosts that agent files and their scripts contact, the programs that they run, the secrets and
folders that they read, and what they leave behind, whether or not anything is wrong. Nothing is run.

Exit status: 0 listed, 2 could not read everything.`,
		Example: "  pawl capabilities ~/Downloads/some-skill\n  pawl capabilities --format json .claude",
		RunE: func(cmd *cobra.Command, paths []string) error {
			inventory, secrets, err := gate.Capabilities(cmd.Context(), paths)
			if err != nil {
				return err
			}
			if len(inventory.Files)+len(inventory.Unread) == 0 {
				return errors.New("found no skill, plugin or other agent file; name the folder that holds SKILL.md or the plugin's manifest")
			}
			list, err := report.Capabilities(format, inventory, secrets)
			if err == nil {
				err = say(cmd, list)
			}
			if err == nil && len(inventory.Unread) > 0 {
				return exitTrouble
			}
			return err
		},
	}
	choiceFlag(cmd, &format, "format", "kind of list", report.Text, report.JSON)
	return cmd
}
