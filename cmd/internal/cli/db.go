package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/google/osv-scanner/pkg/models"
	"github.com/spf13/cobra"

	"github.com/pawl/pawl/cmd/internal/home"
	"github.com/pawl/pawl/cmd/internal/packages/advisory"
)

func newDBCommand() *cobra.Command {
	return newGroup("db", "Manage the database of known vulnerabilities", newDBUpdateCommand())
}

func newDBUpdateCommand() *cobra.Command {
	update := advisory.Update{Patience: time.Minute}
	var only []string
	cmd := &cobra.Command{
		Use:   "update",
		Short: "Download OSV's advisories, for offline scans",
		Long: "Download OSV's advisories and index them under $PAWL_HOME, where pawl scan finds them.\n" +
			"The old database stays in use until the new one is whole.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if update.Only, err = ecosystemsNamed(only); err != nil {
				return err
			}
			if update.Home, err = home.Dir(); err != nil {
				return err
			}
			shown := &downloadProgress{out: cmd.ErrOrStderr(), live: isTerminal(cmd.ErrOrStderr())}
			defer shown.clear()
			update.Downloading, update.Finished = shown.downloading, shown.finished
			if err := update.Run(cmd.Context()); err != nil {
				return fmt.Errorf("%w; nothing was changed", err)
			}
			return say(cmd, fmt.Appendf(nil, "Stored %d advisories.\n", shown.advisories))
		},
	}
	cmd.Flags().StringVar(&update.From, "from", advisory.DefaultSource, "download ECOSYSTEM/all.zip from under this `URL`")
	cmd.Flags().StringSliceVar(&only, "ecosystem", nil, "keep only these `ecosystems`, such as npm,PyPI (default: all that pawl reads)")
	return cmd
}

func ecosystemsNamed(names []string) ([]models.Ecosystem, error) {
	known := advisory.Ecosystems()
	var chosen []models.Ecosystem
	for _, name := range names {
		i := slices.IndexFunc(known, func(e models.Ecosystem) bool {
			return strings.EqualFold(strings.TrimSuffix(string(e), ".io"), strings.TrimSuffix(name, ".io"))
		})
		if i < 0 {
			return nil, fmt.Errorf("--ecosystem: %q is not one of %s", name, strings.Trim(fmt.Sprint(known), "[]"))
		}
		chosen = append(chosen, known[i])
	}
	slices.Sort(chosen)
	return slices.Compact(chosen), nil
}

// downloadProgress writes a line for each ecosystem, and on a terminal a running count too.
type downloadProgress struct {
	out        io.Writer
	live       bool
	due        time.Time
	advisories int
}

func (p *downloadProgress) downloading(ecosystem models.Ecosystem, done, total int64) {
	const megabyte = 1e6
	if now := time.Now(); p.live && (now.After(p.due) || done == total) {
		p.due = now.Add(time.Second / 10)
		p.clear()
		fmt.Fprintf(p.out, "%s: %.1f", ecosystem, float64(done)/megabyte)
		if total >= 0 {
			fmt.Fprintf(p.out, " of %.1f", float64(total)/megabyte)
		}
		fmt.Fprint(p.out, " MB")
	}
}

func (p *downloadProgress) finished(ecosystem models.Ecosystem, advisories int, found bool) {
	p.clear()
	if p.advisories += advisories; found {
		fmt.Fprintf(p.out, "%s: %d advisories\n", ecosystem, advisories)
	} else {
		fmt.Fprintf(p.out, "%s: not offered\n", ecosystem)
	}
}

func (p *downloadProgress) clear() {
	if p.live {
		fmt.Fprint(p.out, "\r\x1b[K")
	}
}
