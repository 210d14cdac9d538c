package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pawl/pawl/cmd/internal/cli/setup"
	"github.com/pawl/pawl/cmd/internal/scan/report"
	"github.com/pawl/pawl/cmd/internal/scan/source"
	"github.com/pawl/pawl/cmd/internal/version"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/display"
	"github.com/pawl/pawl/ratchet"
)

type initCommand struct {
	workflow, gitLab, preCommit, gitHook, baseline bool
	ref                                            string
}

func newInitCommand() *cobra.Command {
	var c initCommand
	cmd := &cobra.Command{
		Use:     "init",
		Short:   "Write .pawl.toml and, when asked, a workflow, a commit hook and a baseline",
		Long:    "Write .pawl.toml and, when asked, a workflow, a commit hook and a baseline.\nNothing is overwritten, so it is safe to run again.",
		Example: "  pawl init --workflow --git-hook --baseline",
		Args:    cobra.NoArgs,
		RunE:    c.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&c.workflow, "workflow", false, "write a GitHub workflow that runs the Action")
	flags.BoolVar(&c.gitLab, "gitlab", false, "add a job to .gitlab-ci.yml")
	flags.BoolVar(&c.preCommit, "pre-commit", false, "add pawl to .pre-commit-config.yaml")
	flags.BoolVar(&c.gitHook, "git-hook", false, "write a plain git hook, for those without pre-commit")
	flags.BoolVar(&c.baseline, "baseline", false, "record today's findings, so that only new ones fail")
	flags.StringVar(&c.ref, "ref", "", "commit id or tag of pawl to name as `REF` (default: this build's)")
	return cmd
}

func (c *initCommand) run(cmd *cobra.Command, _ []string) error {
	if c.ref == "" {
		c.ref = version.Ref()
	}
	if strings.Trim(strings.ToLower(c.ref), "abcdefghijklmnopqrstuvwxyz0123456789._-/") != "" {
		return fmt.Errorf("--ref: %q is not a commit id or a tag", c.ref)
	}
	root, err := source.Find(cmd.Context(), nil)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.NeedWorkTree(); err != nil {
		return err
	}
	project := setup.Project{Root: root, Ref: c.ref}
	var errs []error
	step := func(wanted bool, run func() (string, error)) {
		if !wanted || cmd.Context().Err() != nil {
			return
		}
		done, err := run()
		if err == nil {
			err = say(cmd, []byte(display.Line(done)+"\n"))
		}
		errs = append(errs, err)
	}
	step(true, project.Config)
	// The baseline comes before the workflow. An entry for a workflow that names pawl by a branch
	// would fail the pull request that adopts pawl, and go stale once the workflow is pinned.
	path := filepath.Join(root.Dir, ratchet.BaselineName)
	_, err = os.Lstat(path)
	hadBaseline := err == nil
	if c.baseline && !hadBaseline {
		errs = append(errs, createBaseline(cmd, &scanFlags{}, path))
	}
	step(c.baseline && hadBaseline, func() (string, error) { return "Kept " + ratchet.BaselineName + ", which exists.", nil })
	step(c.workflow, func() (string, error) { return project.Workflow(cmd.Context()) })
	step(c.gitLab, project.GitLab)
	step(c.preCommit, project.PreCommit)
	step(c.gitHook, project.GitHook)
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	const commitIDLength = 40
	if c.workflow && len(c.ref) < commitIDLength {
		cmd.PrintErrf("pawl: the workflow names pawl by %q, which can move; put there the full commit id from %s/commit/%[1]s\n", c.ref, version.Home)
	}
	if !c.baseline || hadBaseline {
		errs = append(errs, survey(cmd, hadBaseline))
	}
	return errors.Join(errs...)
}

// survey says how many findings fail the scan today.
func survey(cmd *cobra.Command, hasBaseline bool) error {
	flags := &scanFlags{}
	flags.request.WholeRoot = true
	outcome, err := flags.run(cmd)
	if err != nil {
		return err
	}
	text := "pawl scan passes.\n"
	switch failing := outcome.Count(finding.Error); {
	case failing > 0 && hasBaseline:
		text = fmt.Sprintf("pawl scan finds %s.\n", report.Count(failing, "error"))
	case failing > 0:
		text = fmt.Sprintf("pawl scan finds %s. To fail on new ones only, run: pawl baseline create\n", report.Count(failing, "error"))
	}
	return say(cmd, []byte(text))
}
