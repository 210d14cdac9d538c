package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pawl/pawl/cmd/internal/atomicfile"
	"github.com/pawl/pawl/cmd/internal/guard/proxy"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/flow"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/proxyconf"
	"github.com/pawl/pawl/cmd/internal/guard/state"
	"github.com/pawl/pawl/internal/text/display"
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
	reportImports(out, found)
	upstreams, unconfirmed := confirmed(found)
	if err := writePrivate(path, proxyconf.Draft(upstreams)+proxyconf.Unconfirmed(unconfirmed)); err != nil {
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
		listToolClasses(cmd, proxyconf.Config{Upstreams: upstreams})
	}
	fmt.Fprintln(out, "\nNow replace these servers in each client with one that runs `pawl proxy serve"+configArgument(flags.config)+"`.")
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

func reportImports(out io.Writer, found []proxyconf.Found) {
	for _, f := range found {
		line := fmt.Sprintf("imported %q from %s", f.Name, f.File)
		switch {
		case f.Skipped == nil:
		case f.Name == "":
			line = fmt.Sprintf("skipped  %s: %v", f.File, f.Skipped)
		default:
			line = fmt.Sprintf("skipped  %q in %s: %v", f.Name, f.File, f.Skipped)
		}
		fmt.Fprintln(out, display.Line(line))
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

func newProxyToolsCommand() *cobra.Command {
	var configFlag string
	cmd := &cobra.Command{
		Use:   "tools",
		Short: "Start the configured servers, and list each tool's class",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, config, err := loadProxyConfig(cmd, configFlag)
			if err == nil && !listToolClasses(cmd, config) {
				return exitTrouble
			}
			return err
		},
	}
	addProxyConfigFlag(cmd, &configFlag)
	return cmd
}

const reachAdvice = `
The tools marked * are no sinks, or browsing would stop after one page. Yet a URL or a
command can carry data out. To allow only some hosts once untrusted data has been read, add:

[[sink]]
pattern = %q
class = "data_egress"
destination_fields = ["url"]
trusted_destinations = ["docs.example.com"]
`

// listToolClasses reports whether every server answered.
func listToolClasses(cmd *cobra.Command, config proxyconf.Config) (complete bool) {
	out := cmd.OutOrStdout()
	servers := proxy.Survey(cmd.Context(), config)
	var reaching []flow.Tool
	for _, server := range servers {
		fmt.Fprintln(out)
		if server.Err != nil {
			fmt.Fprintln(out, display.Line(fmt.Sprintf("server %q is unreachable: %v", server.Server, server.Err)))
		}
		for _, tool := range server.Tools {
			rule, note := flow.Classify(config.Sinks, tool), ""
			if rule.Pattern != "" {
				note = fmt.Sprintf(" (by the rule %q)", rule.Pattern)
			} else if rule.Class == flow.None && flow.Reaches(tool) {
				note, reaching = " *", append(reaching, tool)
			}
			fmt.Fprintf(out, "%-16s  %s\n", rule.Class, display.Line(tool.String()+note))
		}
	}
	if len(reaching) > 0 {
		fmt.Fprintf(out, reachAdvice, reaching[0])
	}
	return !slices.ContainsFunc(servers, func(server proxy.Surveyed) bool { return server.Err != nil })
}
