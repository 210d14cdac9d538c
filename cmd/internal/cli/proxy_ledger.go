package cli

import (
	"bufio"
	"cmp"
	"crypto/ed25519"
	"encoding/hex"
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
	"github.com/pawl/pawl/cmd/internal/home"
	"github.com/pawl/pawl/internal/text/display"
)

// withLedger runs a command on the named ledger, or else on the default one, which is empty until it exists.
func withLedger(run func(out io.Writer, path string, file io.Reader) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		named := cmp.Or(args...)
		path, err := namedOrInHome(named, ledger.FileName)
		if err != nil {
			return err
		}
		file, err := os.Open(path)
		if named == "" && errors.Is(err, fs.ErrNotExist) {
			return run(cmd.OutOrStdout(), path, strings.NewReader(""))
		}
		if err != nil {
			return err
		}
		defer file.Close()
		return run(cmd.OutOrStdout(), path, file)
	}
}

func newProxyVerifyCommand() *cobra.Command {
	var head, key string
	cmd := &cobra.Command{
		Use:   "verify-ledger [FILE]",
		Short: "Check the ledger's hash chain and signatures, and name every line that breaks them",
		Args:  cobra.MaximumNArgs(1),
		RunE: withLedger(func(out io.Writer, path string, file io.Reader) error {
			return verifyLedger(out, path, file, strings.ToLower(key), strings.ToLower(head))
		}),
	}
	cmd.Flags().StringVar(&head, "head", "", "a head `HASH` kept from an earlier run, which must still be in the chain")
	cmd.Flags().StringVar(&key, "key", "", "the public `KEY` that must have signed the ledger and its head")
	return cmd
}

func verifyLedger(out io.Writer, path string, file io.Reader, key, knownHead string) error {
	if raw, err := hex.DecodeString(key); err != nil || key != "" && len(raw) != ed25519.PublicKeySize {
		return errors.New("--key takes the 64 hex digits that `pawl proxy public-key` prints")
	}
	signedHead, err := ledger.LoadHead(path)
	if err != nil {
		return err
	}
	report, err := ledger.Verify(file, key, knownHead, signedHead.Hash)
	if err != nil {
		return err
	}
	for _, remark := range slices.Concat(report.Torn, report.Faults) {
		fmt.Fprintf(out, "line %d: %s\n", remark.Line, remark.Text)
	}
	var fault string
	switch {
	case slices.Contains(report.Missing, knownHead):
		fault = "no line has the given head hash: the ledger was cut short or rewritten"
	case slices.Contains(report.Missing, signedHead.Hash) && signedHead.Hash != report.Continues:
		fault = "no line has the signed head's hash: the ledger was cut short, rewritten or moved away"
	case signedHead.Hash != "" && !signedHead.SignedBy(report.Key):
		fault = "the head is not signed by the key"
	case key != "" && report.Signed == 0:
		fault = "no checkpoint is signed by the key"
	case key != "" && signedHead.Hash == "" && knownHead == "":
		fault = "there is no " + display.Line(path+ledger.HeadSuffix) + " and no --head, so the end may be missing"
	}
	entries := fmt.Sprintf("%d entries", report.Entries)
	if report.Entries == 1 {
		entries = "1 entry"
	}
	if fault != "" {
		fmt.Fprintln(out, fault)
	}
	if fault != "" || len(report.Faults) > 0 {
		fmt.Fprintf(out, "%s, chain BROKEN\n", entries)
		return exitFindings
	}
	if report.Continues != "" {
		fmt.Fprintf(out, "it replaces a ledger whose head was %s\n", display.Line(report.Continues))
	}
	if report.Signed > 0 {
		fmt.Fprintf(out, "the first %d signed by %s, %d unsigned\n", report.Signed, report.Key, report.Entries-report.Signed)
	}
	fmt.Fprintf(out, "%s, chain intact, head %s\n", entries, report.Head)
	return nil
}

func newProxyKeyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "public-key",
		Short: "Print the key with which anybody can verify the ledger",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			folder, err := home.Dir()
			if err != nil {
				return err
			}
			key, err := ledger.PublicKey(folder)
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), key)
			}
			return err
		},
	}
}

func newProxyLogCommand() *cobra.Command {
	var last uint
	cmd := &cobra.Command{
		Use:   "log [FILE]",
		Short: "Show the ledger as text",
		Args:  cobra.MaximumNArgs(1),
		RunE:  withLedger(func(out io.Writer, _ string, file io.Reader) error { return printLedger(out, file, last) }),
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
