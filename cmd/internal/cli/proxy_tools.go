package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pawl/pawl/cmd/internal/guard/effect"
	"github.com/pawl/pawl/cmd/internal/guard/proxy"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/policy"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/proxyconf"
	"github.com/pawl/pawl/cmd/internal/home"
	"github.com/pawl/pawl/internal/text/display"
)

func newProxyToolsCommand() *cobra.Command {
	var configFlag string
	cmd := &cobra.Command{
		Use:   "tools",
		Short: "Start the configured servers, and list each tool's class",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, config, err := loadProxyConfig(cmd, configFlag)
			if err != nil {
				return err
			}
			servers, err := listToolClasses(cmd, config)
			if slices.ContainsFunc(servers, func(server proxy.Surveyed) bool { return server.Err != nil }) {
				return exitTrouble
			}
			return err
		},
	}
	addProxyConfigFlag(cmd, &configFlag)
	return cmd
}

const (
	markLegend = `
A tool marked * has its class only in a call that gives it a link, a recipient or code. Such an
argument makes a sink of any other tool too, and so does writing a file that will be run.
`
	hostAdvice = `
To let a tool open any address on hosts that you trust, add a rule such as this:

[[sink]]
pattern = %s
destination_fields = [%s]
trusted_destinations = ["docs.example.com"]
`
)

func listToolClasses(cmd *cobra.Command, config proxyconf.Config) ([]proxy.Surveyed, error) {
	folder, err := home.Dir()
	if err != nil {
		return nil, err
	}
	out, servers := cmd.OutOrStdout(), proxy.Survey(cmd.Context(), config, folder)
	var legend, advice string
	for _, server := range servers {
		fmt.Fprintln(out)
		if server.Err != nil {
			fmt.Fprintln(out, display.Line(fmt.Sprintf("server %q is unreachable: %v", server.Server, server.Err)))
		}
		for _, tool := range server.Tools {
			class, always := tool.Traits.Class()
			note := ""
			switch {
			case tool.Unlisted != "":
				note = " (not listed: " + tool.Unlisted + ")"
			case tool.Rule.Class != "":
				class, note = tool.Rule.Class, fmt.Sprintf(" (by the rule %q)", tool.Rule.Pattern)
			case !always:
				note, legend = " *", markLegend
			}
			// Only a tool whose one way out is a link can be confined to hosts.
			pattern, field := policy.Pattern(tool.String()), tool.Traits.Field(effect.Link)
			if advice == "" && note == " *" && class == effect.DataEgress && field != "" && tool.Rule.Pattern == "" && pattern.IsExact() {
				advice = fmt.Sprintf(hostAdvice, proxyconf.Quote(string(pattern)), proxyconf.Quote(field))
			}
			fmt.Fprintf(out, "%-16s  %s\n", class, display.Line(tool.String()+note))
		}
	}
	fmt.Fprint(out, legend, advice)
	return servers, nil
}
