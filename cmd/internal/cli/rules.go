package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pawl/pawl/cmd/internal/scan/report"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/rulepage"
	"github.com/pawl/pawl/internal/text/suggest"
	"github.com/pawl/pawl/ratchet"
)

func newRulesCommand() *cobra.Command {
	var format report.Format
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "List the rules",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			list, err := report.Rules(format, ratchet.Rules())
			if err != nil {
				return err
			}
			return say(cmd, list)
		},
	}
	choiceFlag(cmd, &format, "format", "kind of list; markdown is the whole reference", report.Text, report.JSON, report.Markdown)
	return cmd
}

func newExplainCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "explain RULE",
		Short:             "Show why a rule exists and how to satisfy it",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeRules,
		RunE: func(cmd *cobra.Command, args []string) error {
			var ids []finding.RuleID
			for _, rule := range ratchet.Rules() {
				if ids = append(ids, rule.ID); string(rule.ID) == args[0] {
					return say(cmd, fmt.Appendf(nil, "%s (%s)\n\n%s", rule.ID, report.Standing(rule), rulepage.Plain(rule.Doc)))
				}
			}
			return fmt.Errorf("unknown rule %q; the nearest is %s, and pawl rules lists them all", args[0], suggest.Nearest(finding.RuleID(args[0]), ids))
		},
	}
}
