package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pawl/pawl/cmd/internal/scan/autofix"
	"github.com/pawl/pawl/cmd/internal/scan/gate"
	"github.com/pawl/pawl/cmd/internal/scan/report"
	"github.com/pawl/pawl/internal/text/display"
	"github.com/pawl/pawl/scanners"
)

// fixFlags ask for the fixes of a scan's findings to be made or shown.
type fixFlags struct {
	fix, diff, pinActions bool
}

func (f *fixFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.fix, "fix", false, "fix the findings that have one right answer, and report what remains")
	flags.BoolVar(&f.diff, "diff", false, "print what --fix would change, in place of the report, and write nothing")
	flags.BoolVar(&f.pinActions, "pin-actions", false, "with --fix or --diff, pin actions to commits (uses the network)")
}

func (s *scanCommand) checkFixFlags() error {
	switch wanted := s.fix || s.diff; {
	case s.pinActions && !wanted:
		return errors.New("--pin-actions needs --fix, or --diff for a preview")
	case wanted && s.request.History != nil:
		return errors.New("past commits cannot be fixed; leave out --history")
	case wanted && s.request.Stdin != nil:
		return errors.New("standard input cannot be fixed; name the file")
	case s.diff && s.format != report.Text && cmp.Or(s.output, "-") == "-", s.diff && (s.sarif == "-" || s.summary == "-"):
		return errors.New("--diff takes standard output; name a file for the report")
	}
	return nil
}

// scanAndFix returns the outcome to report. If some actions could not be looked up, or some files not written,
// it returns an error as well.
func (s *scanCommand) scanAndFix(cmd *cobra.Command) (*gate.Outcome, error) {
	found, err := s.scanFlags.run(cmd)
	if err != nil || !s.fix && !s.diff {
		return found, err
	}
	rescan := func(overlay map[string]string) (*gate.Outcome, error) {
		s.request.Overlay = overlay
		return s.scanFlags.run(cmd)
	}
	var pins autofix.Pins
	if s.pinActions {
		pins = autofix.LookUpPins(cmd.Context(), cmp.Or(os.Getenv("GITHUB_SERVER_URL"), "https://github.com"), found.Findings)
		s.request.Supplies = append(s.request.Supplies, gate.Supply{Apply: func(settings *scanners.Settings) { settings.Pins = pins.ByUses }})
		if found, err = rescan(nil); err != nil {
			return nil, err
		}
	}
	plan, err := autofix.NewPlan(found, rescan)
	if err != nil {
		return nil, err
	}
	if s.diff {
		if err := s.preview(cmd, plan, found, pins.Notes); err != nil {
			return nil, err
		}
		return found, pins.Err
	}
	asPlanned, unwritten := plan.Write(cmd.Context())
	remaining := plan.Outcome
	switch {
	case s.request.Staged:
		remaining = found // The index is as it was, and is what would be committed.
	case !asPlanned:
		if remaining, err = rescan(nil); err != nil {
			return nil, err
		}
	}
	plan.Withdraw(remaining)
	remaining.Fixed.Findings, remaining.Fixed.Files = plan.Count()
	remaining.Fixed.Unstaged = s.request.Staged
	remaining.Notes = slices.Concat(remaining.Notes, pins.Notes, plan.Notes())
	return remaining, errors.Join(unwritten, pins.Err)
}

// preview keeps standard output for the diff alone, so that it can be piped to git apply.
func (s *scanCommand) preview(cmd *cobra.Command, plan *autofix.Plan, found *gate.Outcome, notes []string) error {
	toTerminal := isTerminal(cmd.OutOrStdout())
	color := s.color.on(toTerminal)
	diff, exact := plan.Diff(found.Read.Secrets, autofix.DiffOptions{Escape: toTerminal || color, ShowPayloads: s.showPayloads || toTerminal})
	if color {
		diff = report.PaintDiff(diff)
	} else if !exact && !toTerminal {
		notes = append(notes, "parts of this diff are masked or re-encoded, so it is no patch; use --fix")
	}
	if err := say(cmd, []byte(diff)); err != nil {
		return err
	}
	plan.Withdraw(found)
	redactor := scanners.NewRedactor(found.Read.Secrets)
	for _, note := range append(notes, plan.Notes()...) {
		fmt.Fprintf(cmd.ErrOrStderr(), "Note: %s.\n", display.Line(redactor.Text(note)))
	}
	findings, files := plan.Count()
	fmt.Fprintf(cmd.ErrOrStderr(), "--fix would fix %s in %s, and leave %d.\n", report.Count(findings, "finding"), report.Count(files, "file"), len(plan.Outcome.Findings))
	return nil
}
