package cli

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pawl/pawl/cmd/internal/packages/registry"
	"github.com/pawl/pawl/cmd/internal/scan/gate"
	"github.com/pawl/pawl/cmd/internal/scan/report"
	"github.com/pawl/pawl/cmd/internal/scan/source"
)

type pkgCheckCommand struct {
	ecosystem registry.Ecosystem
	format    report.Format
	assumed   bool
	registry  string
	options   registry.Options
}

func newPkgCommand() *cobra.Command {
	return newGroup("pkg", "Judge packages before they are installed", new(pkgCheckCommand).command())
}

func (p *pkgCheckCommand) command() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check --ecosystem npm|pypi|crates NAME[@VERSION]...",
		Short: "Ask a registry whether packages are real, established and safe to install",
		Long: `Ask a registry about each package, and give a verdict:

  OK       nothing speaks against it
  ASSUMED  the same, but its name came from a search or a model (--assumed)
  SUS      a person must look first; so too when the registry gives no answer
  SLOP     it does not exist, or is new or little used and has a dangerous install script

Exit status: 0 every verdict is OK, 1 one is not, 2 could not do the job.`,
		Example: "  pawl pkg check --ecosystem npm express @types/node@22.0.0\n  pawl pkg check --ecosystem pypi --assumed --format markdown httpx",
		RunE:    p.run,
	}
	flags := cmd.Flags()
	choiceFlag(cmd, &p.ecosystem, "ecosystem", "where the packages are published (required)", registry.NPM, registry.PyPI, registry.Crates)
	// A name must never go to another ecosystem's registry by default.
	flags.Lookup("ecosystem").DefValue = ""
	choiceFlag(cmd, &p.format, "format", "kind of report", report.Text, report.JSON, report.Markdown)
	flags.BoolVar(&p.assumed, "assumed", false, "mark the names as taken from a search or a model's memory")
	flags.StringVar(&p.registry, "registry", "", "ask the registry at `URL` (default: the one that your package manager uses)")
	registerServiceFlags(cmd, &p.options.DownloadsAPI, &p.options.External)
	return cmd
}

func (p *pkgCheckCommand) run(cmd *cobra.Command, args []string) error {
	switch {
	case !cmd.Flags().Changed("ecosystem"):
		return errors.New("--ecosystem is required: npm, pypi or crates")
	case len(args) == 0:
		return errors.New("name at least one package")
	}
	if err := refuseEmpty(cmd, "registry", "downloads-api", "package-checker"); err != nil {
		return err
	}
	root, err := source.Find(cmd.Context(), nil)
	if err != nil {
		return err
	}
	defer root.Close()
	p.options.Project = os.DirFS(root.Dir)
	if p.options.Thresholds, err = gate.PackageThresholds(root.Dir); err != nil {
		return err
	}
	here, _ := root.NameOf(".")
	requests, err := p.requests(args, here)
	if err != nil {
		return err
	}
	results, err := registry.New(p.options).Check(cmd.Context(), requests)
	if err := errors.Join(err, cmd.Context().Err()); err != nil {
		return err
	}
	data, err := renderPackages(p.format, results)
	if err != nil {
		return err
	}
	if err := emit(cmd.OutOrStdout(), data); err != nil {
		return err
	}
	if slices.ContainsFunc(results, func(r registry.Result) bool { return r.Verdict != registry.OK }) {
		return exitFindings
	}
	return nil
}

// requests treats the names as about to be added to the project in the folder.
func (p *pkgCheckCommand) requests(args []string, folder string) ([]registry.Request, error) {
	manifests := map[registry.Ecosystem]string{registry.NPM: "package.json", registry.PyPI: "pyproject.toml", registry.Crates: "Cargo.toml"}
	requests := make([]registry.Request, len(args))
	for i, arg := range args {
		request, err := registry.ParseRequest(p.ecosystem, arg)
		if err != nil {
			return nil, err
		}
		request.Assumed, request.Registry, request.Manifest = p.assumed, p.registry, path.Join(folder, manifests[p.ecosystem])
		requests[i] = request
	}
	return requests, nil
}

func registerServiceFlags(cmd *cobra.Command, downloadsAPI, external *string) {
	cmd.Flags().StringVar(downloadsAPI, "downloads-api", "", "ask `URL` for npm download counts (default: $PAWL_NPM_DOWNLOADS_API)")
	cmd.Flags().StringVar(external, "package-checker", "", "also ask `PROGRAM`, which can only make a verdict worse (default: $PAWL_PACKAGE_CHECKER)")
}

// refuseEmpty keeps a variable that was not set from sending names to the default registry.
func refuseEmpty(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		if flag := cmd.Flags().Lookup(name); flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s needs a value", name)
		}
	}
	return nil
}
