package cli

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pawl/pawl/cmd/internal/scan/gate"
	"github.com/pawl/pawl/cmd/internal/scan/report"
	"github.com/pawl/pawl/cmd/internal/scan/source"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/display"
	"github.com/pawl/pawl/ratchet"
	"github.com/pawl/pawl/scanners"
)

func newBaselineCommand() *cobra.Command {
	return newGroup("baseline", "Record today's findings, so that only new ones fail", newBaselineCreateCommand(), newBaselinePruneCommand())
}

func newBaselineCreateCommand() *cobra.Command {
	var flags scanFlags
	var force bool
	cmd := &cobra.Command{
		Use:   "create",
		Short: "Write " + ratchet.BaselineName + " with every finding of the repository",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			path, exists, err := baselinePath(cmd)
			if err != nil {
				return err
			}
			if exists && !force {
				return fmt.Errorf("%s exists; pawl baseline prune drops what is fixed, and --force replaces it", ratchet.BaselineName)
			}
			return createBaseline(cmd, &flags, path)
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&force, "force", false, "replace an existing baseline")
	return cmd
}

func createBaseline(cmd *cobra.Command, flags *scanFlags, path string) error {
	flags.request.WholeRoot = true
	outcome, err := flags.run(cmd)
	if err != nil {
		return err
	}
	text, recorded := outcome.NewBaseline()
	if err := replace(cmd.Context(), path, text); err != nil {
		return err
	}
	return say(cmd, []byte(describeRecorded(recorded)+policyFaults(outcome)))
}

// describeRecorded counts a new baseline's findings by rule, the commonest first.
func describeRecorded(findings []finding.Finding) string {
	counts, secrets := map[finding.RuleID]int{}, map[string]bool{}
	for _, f := range findings {
		if counts[f.Rule.ID]++; f.Rule.ID.Family() == finding.Secret {
			secrets[f.Identity] = true
		}
	}
	text := fmt.Sprintf("Recorded %s in %s. Commit it.\n", report.Count(len(findings), "finding"), ratchet.BaselineName)
	for _, rule := range slices.SortedFunc(maps.Keys(counts), func(a, b finding.RuleID) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
		text += fmt.Sprintf("%6d  %s\n", counts[rule], rule)
	}
	if len(secrets) > 0 {
		text += fmt.Sprintf("That includes %s, which anyone with a copy of the repository can read. Revoke each real one and remove it; pawl exceptions lists their files.\n",
			report.Count(len(secrets), "secret"))
	}
	return text
}

// policyFaults lists the findings that no baseline can hold.
func policyFaults(outcome *gate.Outcome) string {
	var text string
	redactor := scanners.NewRedactor(outcome.Read.Secrets)
	aboutEntries := []finding.RuleID{"ratchet/stale", "ratchet/expired", "ratchet/invalid-entry"}
	for _, f := range outcome.Findings {
		if f.Path != ratchet.BaselineName && slices.Contains(aboutEntries, f.Rule.ID) {
			f = redactor.Finding(f)
			text += display.Line(fmt.Sprintf("Still to fix: %s:%d: %s", f.Path, f.Start.Line, f.Message)) + "\n"
		}
	}
	return text
}

func newBaselinePruneCommand() *cobra.Command {
	var flags scanFlags
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Drop the baseline's entries that no longer occur, follow renamed files, and update its format",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			path, exists, err := baselinePath(cmd)
			if err != nil {
				return err
			}
			if !exists {
				return fmt.Errorf("there is no %s; pawl baseline create writes one", ratchet.BaselineName)
			}
			flags.request.WholeRoot = true
			outcome, err := flags.run(cmd)
			if err != nil {
				return err
			}
			text, dropped := outcome.PrunedBaseline()
			if err := replace(cmd.Context(), path, text); err != nil {
				return err
			}
			return say(cmd, fmt.Appendf(nil, "Dropped %s from %s.\n", report.Count(dropped, "finding"), ratchet.BaselineName))
		},
	}
	flags.register(cmd)
	return cmd
}

func baselinePath(cmd *cobra.Command) (path string, exists bool, err error) {
	root, err := source.Find(cmd.Context(), nil)
	if err != nil {
		return "", false, err
	}
	defer root.Close()
	path = filepath.Join(root.Dir, ratchet.BaselineName)
	_, err = os.Lstat(path)
	return path, err == nil, nil
}
