package cli

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pawl/pawl/cmd/internal/scan/gate"
	"github.com/pawl/pawl/internal/finding"
)

// scanFlags are shared by every command that runs the scanners.
type scanFlags struct {
	request    gate.Request
	only       []string
	advisories advisoryFlags
}

func (s *scanFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&s.only, "only", nil, "run only these `families or rules`, separated by commas")
	_ = cmd.RegisterFlagCompletionFunc("only", completeRules) // The flag exists.
	flags.BoolVar(&s.request.Pedantic, "pedantic", false, "also give advice that has no path to harm")
	flags.StringVar(&s.request.Config, "config", "", "read `FILE` in place of .pawl.toml")
	flags.StringVar(&s.request.Policy, "policy", "", "hold the repository to the shared policy in `FILE`")
	flags.IntVar(&s.request.Jobs, "jobs", 0, "scan `N` files at once (default: one for each CPU)")
	flags.BoolVar(&s.request.Installed, "installed", false, "check node_modules against the lockfile")
	s.advisories.register(cmd)
}

func (s *scanFlags) run(cmd *cobra.Command) (*gate.Outcome, error) {
	switch flags := cmd.Flags(); {
	case s.request.Jobs < 0:
		return nil, errors.New("--jobs cannot be negative")
	case flags.Changed("only") && len(s.only) == 0:
		return nil, errors.New("--only needs a family or a rule; pawl rules lists them")
	}
	s.request.Only = selectors(s.only)
	relaxCollector()
	update, finish := newProgress(cmd.ErrOrStderr())
	defer finish()
	s.request.Progress = update
	outcome, err := s.advisories.run(cmd.Context(), s.request)
	if err == nil && expectsGitleaksIgnore(outcome) {
		outcome.Notes = append(outcome.Notes, ".gitleaksignore gives no reasons, so it excuses nothing: use allow comments or `pawl baseline create`")
	}
	return outcome, err
}

// expectsGitleaksIgnore reports whether a secret stands that the user may believe to be excused.
func expectsGitleaksIgnore(outcome *gate.Outcome) bool {
	if !slices.ContainsFunc(outcome.Findings, func(f finding.Finding) bool { return f.Rule.ID.Family() == finding.Secret }) {
		return false
	}
	_, err := os.Lstat(filepath.Join(outcome.Root, ".gitleaksignore"))
	return err == nil
}
