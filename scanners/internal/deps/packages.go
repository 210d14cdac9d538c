package deps

import (
	_ "embed"
	"fmt"
	"path"
	"slices"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
	"github.com/pawl/pawl/scanners/internal/scan"
)

var (
	//go:embed doc/slop-package.md
	slopPackageDoc string
	//go:embed doc/suspicious-package.md
	suspiciousPackageDoc string
)

var slopPackage = &finding.Rule{
	ID:       "deps/slop-package",
	Severity: finding.Error,
	Message:  "this new dependency does not exist, or is unsafe to install; remove it",
	Doc:      slopPackageDoc,
	CWE:      1357,
	Needs:    finding.Registries,
}

var suspiciousPackage = &finding.Rule{
	ID:       "deps/suspicious-package",
	Severity: finding.Warning,
	Message:  "this new dependency may not be legitimate; review it before it is installed",
	Doc:      suspiciousPackageDoc,
	CWE:      1357,
	Needs:    finding.Registries,
}

const (
	// maxNewPackages bounds the requests that one manifest can cause.
	maxNewPackages = 1000
	pnpmWorkspace  = "pnpm-workspace.yaml"
)

var packageScanner = &scan.Scanner{
	Name:  "package",
	Rules: []*finding.Rule{slopPackage, suspiciousPackage},
	Wants: func(file *scan.File, settings *scan.Settings) scan.Interest {
		if settings.Packages != nil && (manifest.Recognizes(file.Path) || file.Name() == pnpmWorkspace) {
			return scan.Always
		}
		return scan.Never
	},
	MaxSize: maxSize,
	Run:     checkNewPackages,
}

// checkNewPackages leaves alone the names that the manifest had before, and the workspace's own packages.
func checkNewPackages(pass *scan.Pass) error {
	if pass.Base == nil {
		return nil
	}
	around := workspaceOf(pass.Tree, pass.File.Path)
	if _, isMember := around.members[pass.File.Path]; lock.IsSample(pass.File.Path) && !isMember {
		return nil
	}
	added, err := addedDependencies(pass, around)
	switch {
	case err != nil:
		return scan.Unparsable(document.Explain(err))
	case len(added) == 0:
		return nil
	case len(added) > maxNewPackages:
		return scan.OverLimit(added[maxNewPackages].Span.Start, "new dependencies", maxNewPackages)
	}
	packages := make([]scan.NewPackage, len(added))
	for i, d := range added {
		packages[i] = newPackage(d)
	}
	verdicts, err := pass.Settings.Packages(pass.File.Path, packages)
	if err != nil {
		return scan.Unparsable(added[0].Span.Start, "its packages could not be looked up: "+err.Error())
	}
	for i, verdict := range verdicts {
		reportPackage(pass, added[i], verdict)
	}
	return nil
}

func newPackage(d manifest.Dependency) scan.NewPackage {
	p := scan.NewPackage{Ecosystem: string(d.Ecosystem), Name: d.Name, Version: d.Pinned(), Index: d.Index}
	if d.Ecosystem == manifest.NPM && p.Version == "" && d.Kind != manifest.Peer {
		// The range decides whose install scripts run. A peer's may look ahead to a version that is yet to come.
		p.Version = d.Range
	}
	return p
}

func reportPackage(pass *scan.Pass, d manifest.Dependency, verdict scan.PackageVerdict) {
	if verdict.Why == "" {
		return
	}
	diagnostic := scan.Diagnostic{Rule: suspiciousPackage, Span: d.Span, Key: d.Name}
	label, advice := "SUS", "have a person review its maintainers, issues and install scripts before it is installed"
	switch {
	case verdict.Slop:
		diagnostic.Rule, label, advice = slopPackage, "SLOP", "remove it, and ask a person before trying another name"
	case verdict.Withheld:
		// Otherwise a change could soften any verdict by naming a registry.
		diagnostic.Severity, advice = finding.Error, "land the registry's setting first, in a change of its own"
	}
	diagnostic.Message = fmt.Sprintf("the new dependency %s is %s: %s; %s", quote(d.Name), label, verdict.Why, advice)
	pass.Emit(diagnostic)
}

// addedDependencies returns the first declaration of each package that the base's manifest lacks.
func addedDependencies(pass *scan.Pass, around *workspace) ([]manifest.Dependency, error) {
	declared, err := directDependencies(pass.File)
	if err != nil {
		return nil, err
	}
	known := map[string]bool{}
	if old, err := pass.Base.Open(pass.File.Path); err == nil {
		// If it cannot be read, everything is new.
		before, _ := directDependencies(old)
		for _, d := range before {
			known[d.Name] = true
		}
	}
	var added []manifest.Dependency
	seen := map[scan.NewPackage]bool{}
	for _, d := range declared {
		if known[d.Name] || around.own[d.Name] {
			continue
		}
		if d.Index == "" {
			d.Index = around.indexes[d.Name]
		}
		if p := newPackage(d); !seen[p] {
			seen[p], added = true, append(added, d)
		}
	}
	return added, nil
}

// directDependencies also reads pnpm's catalogs, where a manifest's "catalog:" points.
func directDependencies(file *scan.File) ([]manifest.Dependency, error) {
	if path.Base(file.Path) != pnpmWorkspace {
		return manifest.Direct(file.Path, file.Text)
	}
	root, err := document.ParseYAML(file.Text)
	if err != nil {
		return nil, err
	}
	entries := slices.Clone(root.Get("catalog").Entries())
	for _, catalog := range root.Get("catalogs").Entries() {
		entries = append(entries, catalog.Value.Entries()...)
	}
	var declared []manifest.Dependency
	for _, entry := range entries {
		if spec := manifest.NPMSpec(entry.Name(), entry.Value.Text()); spec.Source == manifest.Registry {
			declared = append(declared, manifest.Dependency{Ecosystem: manifest.NPM, Spec: spec, Kind: manifest.Shared, Span: entry.Span()})
		}
	}
	return declared, nil
}
