package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pawl/pawl/cmd/internal/packages/registry"
	"github.com/pawl/pawl/cmd/internal/scan/gate"
)

// packageFlags have a scan look up the dependencies that a change adds.
type packageFlags struct {
	on         bool
	registries []string
	check      gate.PackageCheck
}

func (p *packageFlags) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&p.on, "check-packages", false, "ask registries about the dependencies that the change adds (uses the network)")
	cmd.Flags().StringArrayVar(&p.registries, "registry", nil, "with --check-packages, ask the registry at `[npm=|pypi=|crates=]URL`; a bare URL is npm's")
	registerServiceFlags(cmd, &p.check.DownloadsAPI, &p.check.External)
}

func (p *packageFlags) apply(cmd *cobra.Command, request *gate.Request) error {
	if !p.on {
		for _, name := range [...]string{"registry", "downloads-api", "package-checker"} {
			if cmd.Flags().Changed(name) {
				return fmt.Errorf("--%s needs --check-packages", name)
			}
		}
		return nil
	}
	if !request.Staged && request.Base == "" {
		return errors.New("--check-packages looks at what a change adds, so it needs --base REF or --staged")
	}
	p.check.Registries = map[registry.Ecosystem]string{}
	for _, given := range p.registries {
		ecosystem, address := registry.NPM, given
		if name, rest, ok := strings.Cut(given, "="); ok && !strings.Contains(name, "/") {
			ecosystem, address = registry.Ecosystem(name), rest
		}
		if address == "" || ecosystem != registry.NPM && ecosystem != registry.PyPI && ecosystem != registry.Crates {
			return errors.New("--registry takes a URL, after npm=, pypi= or crates=")
		}
		p.check.Registries[ecosystem] = address
	}
	request.Packages = &p.check
	return refuseEmpty(cmd, "downloads-api", "package-checker")
}
