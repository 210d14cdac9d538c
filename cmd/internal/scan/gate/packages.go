package gate

import (
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/pawl/pawl/cmd/internal/packages/registry"
	"github.com/pawl/pawl/cmd/internal/scan/source"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/policy/config"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/ratchet"
	"github.com/pawl/pawl/scanners"
)

// PackageCheck holds the user's own choices for looking up packages. Each may be empty.
type PackageCheck struct {
	Registries   map[registry.Ecosystem]string
	DownloadsAPI string
	External     string
}

// These spell out the types of scanners.Settings.Packages.
type (
	newPackage     = struct{ Ecosystem, Name, Version, Index string }
	packageVerdict = struct {
		Why            string
		Slop, Withheld bool
	}
)

// supplyPackages turns on the rules that ask registries, under the base's thresholds and
// registry settings. After the scan, failure says whether a registry's address was missing or malformed.
func (r *run) supplyPackages(change *source.Change) (failure func() error, err error) {
	var first error
	failure = func() error { return first }
	if r.Packages == nil {
		return failure, nil
	}
	base, head := treefs.New(change.Judge), treefs.New(change.After)
	options, err := r.policyOptions(head)
	if err != nil {
		return nil, err
	}
	// A broken policy in the base has been noted already, and the defaults judge.
	thresholds, _ := thresholdsOf(base, options)
	checker := registry.New(registry.Options{
		Thresholds: thresholds, Project: base, Proposed: head, DownloadsAPI: r.Packages.DownloadsAPI, External: r.Packages.External,
	})
	var once sync.Once
	lookUp := func(manifest string, added []newPackage) ([]packageVerdict, error) {
		verdicts, err := r.judgePackages(checker, manifest, added)
		if err != nil {
			once.Do(func() { first = err })
		}
		return verdicts, err
	}
	apply := func(settings *scanners.Settings) { settings.Packages = lookUp }
	r.Supplies = append(slices.Clip(r.Supplies), Supply{Input: finding.Registries, Apply: apply})
	return failure, nil
}

func (r *run) judgePackages(checker *registry.Checker, manifest string, added []newPackage) ([]packageVerdict, error) {
	requests := make([]registry.Request, len(added))
	for i, p := range added {
		ecosystem := registry.Ecosystem(p.Ecosystem)
		requests[i] = registry.Request{
			Ecosystem: ecosystem, Name: p.Name, Version: p.Version, Index: p.Index, Manifest: manifest, Registry: r.Packages.Registries[ecosystem],
		}
	}
	results, err := checker.Check(r.ctx, requests)
	verdicts := make([]packageVerdict, len(results))
	for i, result := range results {
		verdicts[i] = packageVerdict{Why: result.Why(), Slop: result.Verdict == registry.Slop, Withheld: result.Withheld}
	}
	return verdicts, err
}

// PackageThresholds reads the [packages] table of the project in a folder.
func PackageThresholds(dir string) (config.Packages, error) {
	return thresholdsOf(os.DirFS(dir), ratchet.Options{ReadDisk: diskReader(dir)})
}

// thresholdsOf returns the defaults with an error.
func thresholdsOf(tree fs.FS, options ratchet.Options) (config.Packages, error) {
	policy, err := ratchet.Load(tree, options)
	if err != nil {
		return config.DefaultPackages(), err
	}
	return policy.Packages(), nil
}
