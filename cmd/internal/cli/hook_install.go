package cli

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pawl/pawl/cmd/internal/guard/hook/host"
	"github.com/pawl/pawl/cmd/internal/guard/hook/install"
	"github.com/pawl/pawl/cmd/internal/guard/hook/settings"
	"github.com/pawl/pawl/cmd/internal/home"
	"github.com/pawl/pawl/internal/text/display"
)

const userFlagUsage = "change your own settings, for every project, and not this project's"

func newHookInstallCommand() *cobra.Command {
	var forUser, boundary bool
	var program string
	cmd := &cobra.Command{
		Use:   "install " + strings.Join(host.Names(), "|"),
		Short: "Add pawl's hooks to an agent's settings",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			target, err := hookTarget(args[0], forUser)
			if err != nil {
				return err
			}
			if boundary && target.Instructions == "" {
				return fmt.Errorf("%s keeps a user's instructions in no file; paste in what `pawl hook boundary` prints", args[0])
			}
			// An agent runs its hooks in whatever folder it has moved to.
			if filepath.Base(program) != program && program != "" {
				if program, err = filepath.Abs(program); err != nil {
					return err
				}
			}
			changed, err := target.AddHooks(program, cmd.Flags().Changed("program"))
			if err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			sayEdit(out, changed, "Added pawl's hooks to", "pawl's hooks are already in", target.Settings)
			warnOfBrokenHooks(cmd.ErrOrStderr(), target.Agent, program)
			if !boundary {
				fmt.Fprintln(out, "To also tell the agent how to treat what it retrieves, add --boundary; `pawl hook boundary` prints the text.")
				return nil
			}
			if changed, err = target.AddBoundary(); err == nil {
				sayEdit(out, changed, "Added the boundary text to", "A boundary text is already in", target.Instructions)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&forUser, "user", false, userFlagUsage)
	cmd.Flags().BoolVar(&boundary, "boundary", false, "also add the boundary text to the agent's instructions")
	cmd.Flags().StringVar(&program, "program", "pawl", "the `PATH` by which the agent starts pawl")
	return cmd
}

func newHookUninstallCommand() *cobra.Command {
	var forUser, boundary bool
	cmd := &cobra.Command{
		Use:   "uninstall " + strings.Join(host.Names(), "|"),
		Short: "Remove pawl's hooks from an agent's settings",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			target, err := hookTarget(args[0], forUser)
			if err != nil {
				return err
			}
			changed, err := target.RemoveHooks()
			if err != nil {
				return err
			}
			sayEdit(cmd.OutOrStdout(), changed, "Removed pawl's hooks from", "There are no hooks of pawl's in", target.Settings)
			if !boundary || target.Instructions == "" {
				return nil
			}
			if changed, err = target.RemoveBoundary(); err == nil {
				sayEdit(cmd.OutOrStdout(), changed, "Removed the boundary text from", "pawl's boundary text is not in", target.Instructions)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&forUser, "user", false, userFlagUsage)
	cmd.Flags().BoolVar(&boundary, "boundary", false, "also remove the boundary text from the agent's instructions")
	return cmd
}

func hookTarget(name string, forUser bool) (install.Target, error) {
	agent, ok := host.Named(name)
	if !ok {
		return install.Target{}, fmt.Errorf("unknown agent %q; choose one of %s", name, strings.Join(host.Names(), ", "))
	}
	if forUser {
		return install.ForUser(agent)
	}
	dir, err := os.Getwd()
	return install.InProject(agent, dir), err
}

func sayEdit(out io.Writer, changed bool, done, needless, path string) {
	if !changed {
		done = needless
	}
	fmt.Fprintf(out, "%s %s.\n", done, display.Line(path))
}

// warnOfBrokenHooks says now what would keep the hooks from working, since agents hide a hook's complaints.
func warnOfBrokenHooks(log io.Writer, agent host.Agent, program string) {
	if _, err := exec.LookPath(program); err != nil {
		effect := "skips a hook that it cannot start"
		if agent.DeniesIfMissing {
			effect = "denies prompts and tool calls while it cannot start a hook"
		}
		fmt.Fprintf(log, "pawl: warning: %s is not found, and %s %s; add it to PATH, or use --program\n", display.Line(program), agent.Title, effect)
	}
	if folder, err := home.Dir(); err == nil {
		if problem := settings.Load(folder, nil).UserProblem; problem != nil {
			fmt.Fprintf(log, "pawl: warning: %s\n", display.Line(problem.Error()))
		}
	}
}
