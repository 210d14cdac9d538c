package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/pawl/pawl/cmd/internal/guard/proxy"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/proxyconf"
	"github.com/pawl/pawl/cmd/internal/home"
	"github.com/pawl/pawl/internal/text/display"
)

func newProxyCommand() *cobra.Command {
	return newGroup("proxy", "Stand between an agent and its MCP servers",
		newProxyServeCommand(), newProxyInitCommand(), newProxyToolsCommand(), newProxyApproveCommand(),
		newProxyRepinCommand(), newProxyLoginCommand(), newProxyLogCommand(), newProxyVerifyCommand(), newProxyKeyCommand())
}

func newProxyServeCommand() *cobra.Command {
	var configFlag string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the configured MCP servers as one, on standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options := proxy.Options{Out: cmd.OutOrStdout(), Log: cmd.ErrOrStderr()}
			var err error
			if options.StateFolder, err = home.Dir(); err != nil {
				return err
			}
			if options.ConfigPath, options.Config, err = loadProxyConfig(cmd, configFlag); err != nil {
				return err
			}
			in, restore := pollInput(cmd.InOrStdin(), options.Out, options.Log)
			defer restore()
			options.In = in
			return proxy.Serve(cmd.Context(), options)
		},
	}
	addProxyConfigFlag(cmd, &configFlag)
	return cmd
}

func addProxyConfigFlag(cmd *cobra.Command, value *string) {
	cmd.Flags().StringVar(value, "config", "", "the configuration `FILE` (default $PAWL_HOME/"+proxyconf.FileName+")")
}

// loadProxyConfig insists on a file that was named, and does without the default one.
func loadProxyConfig(cmd *cobra.Command, named string) (path string, config proxyconf.Config, err error) {
	if path, err = namedOrInHome(named, proxyconf.FileName); err != nil {
		return "", config, err
	}
	config, err = proxyconf.Load(path)
	if named == "" && errors.Is(err, fs.ErrNotExist) {
		fmt.Fprintf(cmd.ErrOrStderr(), "pawl: there is no %s, and so no server; `pawl proxy init` writes one\n", display.Line(path))
		err = nil
	}
	return path, config, err
}

// namedOrInHome returns the path that the user named, or else a file of the state folder.
func namedOrInHome(named, file string) (string, error) {
	if named != "" {
		return named, nil
	}
	folder, err := home.Dir()
	return filepath.Join(folder, file), err
}
