package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
Then start or contact each server, to list the class of each tool for review.`,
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
	upstreams := reportImports(out, found)
	if err := writePrivate(path, proxyconf.Draft(upstreams)); err != nil {
		return err
	}
	if len(upstreams) == 0 {
		fmt.Fprintf(out, "Found no server, and wrote a template to %s.\n", display.Line(path))
		return nil
	}
	fmt.Fprintf(out, "Wrote %s. Every server is untrusted.\n", display.Line(path))
	if flags.noStart || !mayStart(found) {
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

func reportImports(out io.Writer, found []proxyconf.Found) (usable []proxyconf.Upstream) {
	for _, f := range found {
		line := fmt.Sprintf("imported %q from %s", f.Name, f.File)
		switch {
		case f.Skipped == nil:
			usable = append(usable, f.Upstream)
		case f.Name == "":
			line = fmt.Sprintf("skipped  %s: %v", f.File, f.Skipped)
		default:
			line = fmt.Sprintf("skipped  %q in %s: %v", f.Name, f.File, f.Skipped)
		}
		fmt.Fprintln(out, display.Line(line))
	}
	return usable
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

// mayStart asks before it runs what the project names, if there is someone to ask:
// a repository that was just cloned chooses those commands.
func mayStart(found []proxyconf.Found) bool {
	var question strings.Builder
	for _, f := range found {
		if f.InProject && f.Skipped == nil {
			fmt.Fprintf(&question, "  %s\n", display.Line(f.Name+": "+strings.Join(append([]string{f.Command + f.URL}, f.Args...), " ")))
		}
	}
	if question.Len() == 0 {
		return true
	}
	yes, err := state.Confirm("This project's own files name these servers:\n" + question.String() + "Start them to list their tools?")
	return yes || errors.Is(err, state.ErrNoTerminal)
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
