package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/ledger"
	"github.com/pawl/pawl/internal/text/display"
)

// withLedger runs a command on the named ledger, or else on the default one, which is empty until it exists.
func withLedger(run func(out io.Writer, file io.Reader) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		named := cmp.Or(args...)
		path, err := namedOrInHome(named, ledger.FileName)
		if err != nil {
			return err
		}
		file, err := os.Open(path)
		if named == "" && errors.Is(err, fs.ErrNotExist) {
			return run(cmd.OutOrStdout(), strings.NewReader(""))
		}
		if err != nil {
			return err
		}
		defer file.Close()
		return run(cmd.OutOrStdout(), file)
	}
}

func newProxyVerifyCommand() *cobra.Command {
	var head string
	cmd := &cobra.Command{
		Use:   "verify-ledger [FILE]",
		Short: "Check the ledger's hash chain, and name every line that breaks it",
		Args:  cobra.MaximumNArgs(1),
		RunE: withLedger(func(out io.Writer, file io.Reader) error {
			report, err := ledger.Verify(file, strings.ToLower(head))
			if err != nil {
				return err
			}
			return printVerification(out, report, head != "")
		}),
	}
	cmd.Flags().StringVar(&head, "head", "", "a head `HASH` kept from an earlier run, which must still be in the chain")
	return cmd
}

func printVerification(out io.Writer, report ledger.Report, wantsHead bool) error {
	for _, remark := range slices.Concat(report.Torn, report.Faults) {
		fmt.Fprintf(out, "line %d: %s\n", remark.Line, remark.Text)
	}
	lostHead := wantsHead && !report.HasKnownHead
	if lostHead {
		fmt.Fprintln(out, "no line has the given head hash: the ledger was cut short or rewritten")
	}
	entries := fmt.Sprintf("%d entries", report.Entries)
	if report.Entries == 1 {
		entries = "1 entry"
	}
	if lostHead || len(report.Faults) > 0 {
		fmt.Fprintf(out, "%s, chain BROKEN\n", entries)
		return exitFindings
	}
	fmt.Fprintf(out, "%s, chain intact, head %s\n", entries, report.Head)
	return nil
}

func newProxyLogCommand() *cobra.Command {
	var last uint
	cmd := &cobra.Command{
		Use:   "log [FILE]",
		Short: "Show the ledger as text",
		Args:  cobra.MaximumNArgs(1),
		RunE:  withLedger(func(out io.Writer, file io.Reader) error { return printLedger(out, file, last) }),
	}
	cmd.Flags().UintVarP(&last, "last", "n", 0, "show only the last `N` lines")
	return cmd
}

func printLedger(w io.Writer, file io.Reader, last uint) error {
	out := bufio.NewWriter(w)
	var tail []ledger.Line
	for line, err := range ledger.Lines(file) {
		switch {
		case err != nil:
			return err
		case last == 0:
			printLedgerLine(out, line)
		case uint(len(tail)) == last:
			tail = append(tail[1:], line)
		default:
			tail = append(tail, line)
		}
	}
	for _, line := range tail {
		printLedgerLine(out, line)
	}
	return out.Flush()
}

func printLedgerLine(out io.Writer, line ledger.Line) {
	if line.Malformed != nil {
		fmt.Fprintf(out, "(line %d is torn or malformed)\n", line.Number)
		return
	}
	entry := line.Entry
	when := time.UnixMilli(entry.Time).UTC().Format(time.RFC3339)
	fmt.Fprintln(out, display.Line(fmt.Sprintf("%5d  %s  %-8s  %s", entry.ID, when, entry.Kind, entry.Describe())))
}
