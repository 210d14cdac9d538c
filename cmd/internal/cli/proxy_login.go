package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/oauth"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/proxyconf"
	"github.com/pawl/pawl/cmd/internal/home"
	"github.com/pawl/pawl/internal/text/display"
)

func newProxyLoginCommand() *cobra.Command {
	var configFlag string
	var forget bool
	cmd := &cobra.Command{
		Use:   "login SERVER",
		Short: "Sign in to a remote server with OAuth",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, config, err := loadProxyConfig(cmd, configFlag)
			if err != nil {
				return err
			}
			i := slices.IndexFunc(config.Upstreams, func(u proxyconf.Upstream) bool { return u.Name == args[0] && u.URL != "" })
			if i < 0 {
				return fmt.Errorf("the configuration has no server %q with a url", args[0])
			}
			if err := login(cmd, config.Upstreams[i], forget); err != nil {
				return fmt.Errorf("server %q: %w", args[0], err)
			}
			return nil
		},
	}
	addProxyConfigFlag(cmd, &configFlag)
	cmd.Flags().BoolVar(&forget, "forget", false, "remove the server's tokens instead")
	return cmd
}

func login(cmd *cobra.Command, server proxyconf.Upstream, forget bool) error {
	folder, err := home.Dir()
	if err != nil {
		return err
	}
	url, settings, err := server.SignIn()
	if err != nil {
		return err
	}
	out, done := cmd.OutOrStdout(), "Signed in. Restart the client if it started without this server."
	if forget {
		err, done = oauth.Forget(folder, url), "pawl has no token for this server now."
	} else {
		err = oauth.Login(cmd.Context(), folder, url, settings, func(address string) {
			fmt.Fprintf(out, "Open this address in a browser on this machine:\n\n%s\n\n", display.Line(address))
		})
	}
	if err == nil {
		fmt.Fprintln(out, done)
	}
	return err
}
