package hook

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/hook/checkout"
	"github.com/pawl/pawl/cmd/internal/guard/hook/command"
	"github.com/pawl/pawl/cmd/internal/packages/registry"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/safepath"
	"github.com/pawl/pawl/scanners"
)

const (
	// maxLookUps leaves time to answer for the packages that were not reached.
	maxLookUps = maxJudging - 2*time.Second

	noSubstitute = "Stop and tell the user. Do not try another name, version or way to install it."
)

// guardInstalls is the install guard. A package that could not be looked up is SUS, never OK.
func (c *call) guardInstalls(ctx context.Context, script *command.Script) Verdict {
	if !c.settings.Hooks.PackageGuard {
		return Verdict{}
	}
	var slop, suspect []string
	for _, result := range c.lookUp(ctx, script.Installs()) {
		if result.Verdict == registry.OK {
			continue
		}
		if line := describePackage(ctx, &result); result.Verdict == registry.Slop {
			slop = append(slop, line)
		} else {
			suspect = append(suspect, line)
		}
	}
	switch list := abridge(append(slop, suspect...)); {
	case len(slop) > 0:
		return verdict(Refuse, "this install is refused: it names a package that is not legitimate. "+noSubstitute+"\n"+list)
	case len(suspect) == 0:
		return Verdict{}
	case c.CanAsk:
		return verdict(Ask, "a person must check this package before it is installed. If they decline: "+noSubstitute+"\n"+list)
	default:
		return verdict(Refuse, "this install is refused until a person has checked the package, and installs it themselves. "+noSubstitute+"\n"+list)
	}
}

// lookUp asks only the registries that the user and the project have set up. One that the command
// names is not contacted, since nobody has approved the command yet.
func (c *call) lookUp(ctx context.Context, installs []command.Install) (results []registry.Result) {
	unchecked := func(request registry.Request, why string) {
		results = append(results, registry.Result{Name: request.Name, Version: request.Version, Verdict: registry.Sus, Details: []string{why}})
	}
	root := checkout.Project(c.Dir)
	requests := map[registry.Ecosystem][]registry.Request{}
	for _, install := range installs {
		if install.OwnRegistry {
			unchecked(install.Request, "the command chooses its own registry, which was not asked")
			continue
		}
		if dir, ok := safepath.TryLexical(root, filepath.Clean(install.Dir), safepath.AbsoluteInsideRoot); ok {
			// Only the manifest's folder matters, for the settings in and above it.
			install.Manifest = path.Join(filepath.ToSlash(dir.Rel()), "manifest")
		}
		requests[install.Ecosystem] = append(requests[install.Ecosystem], install.Request)
	}
	ctx, cancel := context.WithTimeout(ctx, maxLookUps)
	defer cancel()
	checker := registry.New(registry.Options{Thresholds: c.settings.Packages, Project: os.DirFS(root)})
	for _, ecosystem := range []registry.Ecosystem{registry.NPM, registry.PyPI, registry.Crates} {
		checked, err := checker.Check(ctx, requests[ecosystem])
		if results = append(results, checked...); err != nil {
			for _, request := range requests[ecosystem] {
				unchecked(request, "the address of its registry is missing or malformed; see `pawl pkg check`")
			}
		}
	}
	return results
}

func describePackage(ctx context.Context, result *registry.Result) string {
	name := result.Name
	if !isSafeToRepeat(ctx, name) {
		name, result.Page = "a package", ""
	}
	line := fmt.Sprintf("- %s is %s", name, result.Verdict)
	if len(result.Reasons) > 0 {
		line += fmt.Sprintf(" %v", result.Reasons)
	}
	if line += ": " + result.Why(); result.Page != "" {
		line += "; review it at " + result.Page
	}
	return line
}

// isSafeToRepeat reports whether a word of the command is a name, and not a secret or an order in its place.
func isSafeToRepeat(ctx context.Context, name string) bool {
	result, err := scanners.ScanText(ctx, "name.txt", name+"\n\n"+strings.ReplaceAll(name, "-", " "), scanners.Options{
		Enabled: func(rule *finding.Rule) bool {
			return rule.ID.Family() == finding.Secret || rule.ID.Family() == finding.Inject
		},
		Settings: scanners.Settings{Untrusted: true},
	})
	return err == nil && len(result.Findings) == 0
}
