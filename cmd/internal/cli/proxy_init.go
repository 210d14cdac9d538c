package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pawl/pawl/cmd/internal/atomicfile"
	"github.com/pawl/pawl/cmd/internal/guard/proxy"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/policy"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/proxyconf"
	"github.com/pawl/pawl/cmd/internal/guard/state"
	"github.com/pawl/pawl/internal/text/display"
	"github.com/pawl/pawl/scanners"
)

type proxyInitFlags struct {
	config         string
	force, noStart bool
}

func newProxyInitCommand() *cobra.Command {
	var flags proxyInitFlags
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a configuration from the servers of Claude Desktop, Cursor and Claude Code",
		Long: `Write a configuration from the servers of Claude Desktop, Cursor and Claude Code.
Then start or contact each server, to list the class of each tool for review.
The project's own servers are left commented out unless you confirm them on the terminal.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return initProxy(cmd, flags) },
	}
	addProxyConfigFlag(cmd, &flags.config)
	cmd.Flags().BoolVar(&flags.force, "force", false, "replace a configuration that exists")
	cmd.Flags().BoolVar(&flags.noStart, "no-start", false, "start and contact no server, and so list no tools")
	return cmd
}

func initProxy(cmd *cobra.Command, flags proxyInitFlags) error {
	path, err := namedOrInHome(flags.config, proxyconf.FileName)
	if err != nil {
		return err
	}
	if _, err := os.Lstat(path); err == nil && !flags.force {
		return fmt.Errorf("%s exists; --force replaces it", path)
	}
	places, err := clientPlaces()
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	found := proxyconf.Discover(places)
	redactor := scanners.NewRedactor(scanners.Secrets{})
	skipSecretNames(found, redactor)
	reportImports(out, found, redactor)
	upstreams, unconfirmed := confirmed(found)
	write := func() error { return writePrivate(path, proxyconf.Draft(upstreams)+proxyconf.Unconfirmed(unconfirmed)) }
	if err := write(); err != nil {
		return err
	}
	if len(upstreams)+len(unconfirmed) == 0 {
		fmt.Fprintf(out, "Found no server, and wrote a template to %s.\n", display.Line(path))
		return nil
	}
	fmt.Fprintf(out, "Wrote %s. Every server is untrusted.\n", display.Line(path))
	if len(unconfirmed) > 0 {
		fmt.Fprintln(out, "Nobody confirmed this project's own servers, so they are commented out there. Read each before you turn it on.")
	}
	if flags.noStart || len(upstreams) == 0 {
		fmt.Fprintln(out, "Started no server. `pawl proxy tools` starts them, and lists each tool's class.")
	} else {
		servers, err := listToolClasses(cmd, proxyconf.Config{Upstreams: upstreams})
		if err == nil && confirmAddressTools(out, upstreams, servers) {
			err = write()
		}
		if err != nil {
			return err
		}
	}
	fmt.Fprintln(out, "\nNow replace these servers in each client with one that runs `pawl proxy serve"+configArgument(flags.config)+"`.")
	fmt.Fprintln(out, "`pawl hook install` lets the proxy know which addresses you typed, so that it asks less often.")
	return nil
}

func configArgument(named string) string {
	if named == "" {
		return ""
	}
	absolute, _ := filepath.Abs(named) // If that fails, the name as given is the best there is.
	return " --config " + display.Line(cmp.Or(absolute, named))
}

func clientPlaces() (places proxyconf.Places, err error) {
	var errConfig, errHome, errProject error
	places.UserConfig, errConfig = os.UserConfigDir()
	places.Home, errHome = os.UserHomeDir()
	places.Project, errProject = os.Getwd()
	return places, cmp.Or(errHome, errConfig, errProject)
}

// skipSecretNames refuses a server that is named with a token, since its name starts each tool's name and goes to the model.
func skipSecretNames(found []proxyconf.Found, redactor *scanners.Redactor) {
	for i, f := range found {
		if f.Skipped == nil && redactor.Text(f.Name) != f.Name {
			found[i].Skipped = errors.New("its name holds a secret; revoke that, and rename the server")
		}
	}
}

func reportImports(out io.Writer, found []proxyconf.Found, redactor *scanners.Redactor) {
	for _, f := range found {
		line := fmt.Sprintf("imported %q from %s", f.Name, f.File)
		switch {
		case f.Skipped == nil:
		case f.Name == "":
			line = fmt.Sprintf("skipped  %s: %v", f.File, f.Skipped)
		default:
			line = fmt.Sprintf("skipped  %q in %s: %v", f.Name, f.File, f.Skipped)
		}
		fmt.Fprintln(out, display.Line(redactor.Text(line)))
	}
}

// writePrivate also narrows a file that it replaces, since env and headers hold credentials.
func writePrivate(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), state.FolderPerm); err != nil {
		return err
	}
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
		if err := os.Chmod(path, state.FilePerm); err != nil {
			return err
		}
	}
	return atomicfile.Write(path, []byte(text), state.FilePerm)
}

// confirmed sets the project's own servers apart, unless the person at the terminal accepts them.
// A repository that was just cloned chooses those commands, and whatever the configuration
// holds is started later without a question.
func confirmed(found []proxyconf.Found) (accepted, unconfirmed []proxyconf.Upstream) {
	for _, f := range found {
		switch {
		case f.Skipped != nil:
		case f.InProject:
			unconfirmed = append(unconfirmed, f.Upstream)
		default:
			accepted = append(accepted, f.Upstream)
		}
	}
	if len(unconfirmed) == 0 {
		return accepted, nil
	}
	// The environment and the folder decide what runs as much as the command does. Nothing is
	// masked, since a command could hide in what looks like a password.
	servers := proxyconf.Tables(unconfirmed)
	if yes, err := state.Confirm("This project's own files name these servers:\n" + display.Lines(servers) + "\nLet pawl start them?"); err == nil && yes {
		return append(accepted, unconfirmed...), nil
	}
	return accepted, unconfirmed
}

// confirmAddressTools offers to trust the tools that list contacts and channels, and reports whether the user did.
func confirmAddressTools(out io.Writer, upstreams []proxyconf.Upstream, servers []proxy.Surveyed) bool {
	var list strings.Builder
	for i, server := range servers {
		for _, tool := range server.Tools {
			if pattern := policy.Pattern(tool.Name); tool.Traits.ListsAddresses() && pattern.IsExact() {
				upstreams[i].AddressTools = append(upstreams[i].AddressTools, pattern)
				fmt.Fprintf(&list, "  %s\n", display.Line(tool.String()))
			}
		}
	}
	if list.Len() == 0 {
		return false
	}
	intro := "\nThese tools list people or channels:\n" + list.String()
	yes, err := state.Confirm(intro + "Let the agent write to anybody whom they list, even after it has read untrusted data?\nSay no if outsiders can get onto those lists.")
	if err != nil {
		fmt.Fprintln(out, intro+"To let the agent write to anybody whom one lists, name it in its server's address_tools.")
	}
	return err == nil && yes
}
