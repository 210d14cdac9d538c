package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pawl/pawl/cmd/internal/scan/gate"
	"github.com/pawl/pawl/cmd/internal/scan/report"
	"github.com/pawl/pawl/internal/finding"
)

type failOn string

const (
	failOnError   failOn = "error"
	failOnWarning failOn = "warning"
	failNever     failOn = "never"
)

func (f failOn) passes(outcome *gate.Outcome) bool {
	return f == failNever || outcome.Count(finding.Error) == 0 && (f == failOnError || len(outcome.Findings) == 0)
}

// allHistory is the value of a bare --history.
const allHistory = "--all"

type scanCommand struct {
	scanFlags
	inputFlags
	fixFlags
	packages                         packageFlags
	history                          string
	format                           report.Format
	output, sarif, summary, category string
	failOn                           failOn
	color                            colorMode
	showPayloads                     bool
}

func newScanCommand() *cobra.Command { return new(scanCommand).command() }

func (s *scanCommand) command() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scan [PATH...]",
		Short: "Scan the working directory, some paths, a change or past commits",
		Long: `Scan the working directory, or the paths. In git that means tracked and unignored files.
The path - reads content from standard input.

Exit status: 0 passed, 1 findings at or above --fail-on, 2 could not do the job.`,
		Example: "  pawl scan\n  pawl scan --fix\n  pawl scan --staged\n  pawl scan --base origin/main --sarif pawl.sarif",
		RunE:    s.run,
	}
	s.scanFlags.register(cmd)
	s.inputFlags.register(cmd)
	s.packages.register(cmd)
	s.fixFlags.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&s.request.Staged, "staged", false, "report what the index adds to HEAD")
	flags.StringVar(&s.request.Base, "base", "", "report what is new since the merge base with `REF`, judged by REF's policy")
	flags.StringVar(&s.history, "history", "", "report secrets in past commits: all, or those in --history=`RANGE`")
	flags.Lookup("history").NoOptDefVal = allHistory
	flags.BoolVar(&s.request.AcceptExceptions, "accept-exceptions", false, "let a change's new exceptions pass, on a maintainer's word")
	flags.BoolVar(&s.request.Strict, "strict", false, "honour exceptions for exact paths only")
	choiceFlag(cmd, &s.format, "format", "kind of report", report.Formats()...)
	flags.StringVar(&s.output, "output", "", "write the report to `FILE`")
	flags.StringVar(&s.sarif, "sarif", "", "also write SARIF to `FILE`")
	flags.StringVar(&s.summary, "summary", "", "also write Markdown to `FILE`")
	flags.StringVar(&s.category, "sarif-category", "pawl", "`NAME` that keeps this scan apart from others in code scanning")
	choiceFlag(cmd, &s.failOn, "fail-on", "mildest finding that fails the scan", failOnError, failOnWarning, failNever)
	choiceFlag(cmd, &s.color, "color", "colour in text reports", colorAuto, colorAlways, colorNever)
	flags.BoolVar(&s.showPayloads, "show-payloads", false, "show injected text even when not writing to a terminal")
	return cmd
}

func (s *scanCommand) run(cmd *cobra.Command, args []string) error {
	if err := s.chooseMode(cmd); err != nil {
		return err
	}
	if err := checkDestinations(s.destinations(), cmd.OutOrStdout()); err != nil {
		return err
	}
	if err := s.packages.apply(cmd, &s.request); err != nil {
		return err
	}
	if err := s.apply(cmd, args, &s.request); err != nil {
		return err
	}
	if err := s.checkFixFlags(); err != nil {
		return err
	}
	outcome, unfinished := s.scanAndFix(cmd)
	if outcome == nil {
		return unfinished
	}
	options := report.Options{Passed: s.failOn.passes(outcome), ShowPayloads: s.showPayloads, Category: s.category, Fold: s.folds()}
	shown := report.New(outcome)
	for _, to := range s.destinations() {
		if s.diff && to.name == "-" {
			continue
		}
		options := options
		if to.flag == "--output" {
			toTerminal := s.output == "" && s.format == report.Text && isTerminal(cmd.OutOrStdout())
			options.Color, options.ShowPayloads = s.color.on(toTerminal), s.showPayloads || toTerminal
		}
		if err := write(cmd, to, shown, options); err != nil {
			return err
		}
	}
	if unfinished == nil && !options.Passed {
		return exitFindings
	}
	return unfinished
}

// destinations lists the reports to write, the main one last.
func (s *scanCommand) destinations() []destination {
	extras := []destination{{"--sarif", s.sarif, report.SARIF}, {"--summary", s.summary, report.Markdown}}
	extras = slices.DeleteFunc(extras, func(d destination) bool { return d.name == "" })
	return append(extras, destination{"--output", cmp.Or(s.output, "-"), s.format})
}

// folds reports whether warnings may be folded: not in a file, not if they fail the scan,
// and not if their rule was asked for by name.
func (s *scanCommand) folds() bool {
	namesRule := func(only finding.Selector) bool { return strings.Contains(string(only), "/") }
	return s.output == "" && s.failOn != failOnWarning && !slices.ContainsFunc(s.request.Only, namesRule)
}

func (s *scanCommand) chooseMode(cmd *cobra.Command) error {
	flags, modes := cmd.Flags(), 0
	for _, mode := range []bool{s.request.Staged, flags.Changed("base"), flags.Changed("history")} {
		if mode {
			modes++
		}
	}
	// An empty value is usually a variable that was not set, and must not turn into another scan.
	switch {
	case modes > 1:
		return errors.New("choose one of --staged, --base and --history")
	case flags.Changed("base") && s.request.Base == "":
		return errors.New("--base needs a ref, such as origin/main")
	case flags.Changed("history") && s.history == "":
		return errors.New("--history= needs a range, such as main..HEAD")
	case s.history == allHistory:
		s.request.History = new("")
	case s.history != "":
		s.request.History = &s.history
	}
	return nil
}

func write(cmd *cobra.Command, to destination, shown report.Report, options report.Options) error {
	data, err := shown.Render(to.format, options)
	if err != nil {
		return err
	}
	if cut := shown.SARIFCut(); to.format == report.SARIF && cut > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "pawl: SARIF leaves out the %s that code scanning would drop\n", report.Count(cut, "least severe finding"))
	}
	if to.name == "-" {
		return say(cmd, data)
	}
	return save(cmd.Context(), to.name, data)
}
