// Package manifest reads the files in which a project declares its dependencies and their registries,
// such as package.json, pyproject.toml and Cargo.toml. Of pawl, it may import only document and ascii.
//
// Input is UTF-8 with LF line ends, and results can share its memory.
// Every error is a *document.Error.
package manifest

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/text/ascii"
)

// Ecosystem is a family of registries that share one set of names.
type Ecosystem string

// The ecosystems, spelled as on the command line.
const (
	NPM    Ecosystem = "npm"
	PyPI   Ecosystem = "pypi"
	Crates Ecosystem = "crates"
)

// Source is where a dependency is to come from.
type Source uint8

// The sources.
const (
	// Elsewhere is a source that the declaration does not tell, such as a catalog.
	Elsewhere Source = iota
	Registry
	Git
	URL
	// Path is a folder or archive on disk, or another member of the workspace.
	Path
)

// Kind says when a dependency is needed.
type Kind uint8

// The kinds of dependency.
const (
	Runtime Kind = iota
	Development
	// Optional dependencies belong to an extra or a feature, or may fail to install.
	Optional
	Peer
	// Build is what a Python build backend needs, which lockfiles leave out.
	Build
	// Shared is a version that other declarations refer to: a catalog's entry,
	// or one of Cargo's workspace dependencies.
	Shared
)

// Table says whose part of a pyproject.toml holds a declaration.
type Table uint8

// The tables. Each tool reads the standard ones and its own.
const (
	StandardTable Table = iota
	PoetryTable
	UVTable
	PDMTable
)

// Spec is what a declaration asks for.
type Spec struct {
	Source Source
	// Name is the package's name in the registry, with aliases resolved.
	// Python names are normalised.
	Name string
	// Range is the accepted versions in the ecosystem's syntax, or an npm tag.
	Range string
	// Location is the URL or path of a source other than a registry.
	Location string
	// Revision is what a table of settings asks of a repository, such as "branch=main".
	Revision string
	// Index is the name or URL of the registry, when the manifest picks one
	// other than the default.
	Index string
}

// Dependency is one declaration.
type Dependency struct {
	Ecosystem Ecosystem
	Spec
	// Key is the name under which the project knows the package.
	Key string
	// Written is the specifier as package.json has it.
	Written string
	Kind    Kind
	Table   Table
	// Conditional is set when an environment marker limits a Python dependency.
	Conditional bool
	// Extras is what a Python requirement has between its square brackets.
	Extras string
	Span   document.Span
}

// Pinned returns the one version that the declaration accepts, or "".
func (d Dependency) Pinned() string {
	version := strings.TrimSpace(d.Range)
	exact := true
	switch d.Ecosystem {
	case NPM:
		version = strings.TrimLeft(version, "=v ")
	case Crates:
		version, exact = strings.CutPrefix(version, "=")
	case PyPI:
		version, exact = strings.CutPrefix(version, "==")
	}
	version = strings.TrimLeft(version, "= ")
	if !exact || version == "" || !ascii.IsDigit(version[0]) || strings.ContainsAny(version, " ,|*<>") {
		return ""
	}
	if d.Ecosystem != PyPI {
		// A partial version, such as 1.2 or 1.2.x, is a range.
		release, _, _ := strings.Cut(strings.ReplaceAll(version, "+", "-"), "-")
		if strings.Count(release, ".") != 2 || strings.Trim(release, "0123456789.") != "" {
			return ""
		}
	}
	return version
}

// Recognizes reports whether Direct reads the file at this slash-separated path.
func Recognizes(name string) bool {
	base := path.Base(name)
	return base == "package.json" || base == "pyproject.toml" || base == "Cargo.toml" || IsRequirements(name)
}

// Direct lists the registry packages that a manifest declares, in the order of the file.
// It leaves out git, URL and path dependencies, and gives nothing for other files.
// A member of the same workspace that is asked for by version is listed.
func Direct(name, text string) ([]Dependency, error) {
	all, err := declared(name, text)
	all = slices.DeleteFunc(all, func(d Dependency) bool { return d.Source != Registry })
	slices.SortStableFunc(all, func(a, b Dependency) int { return a.Span.Start - b.Span.Start })
	return all, err
}

func declared(name, text string) ([]Dependency, error) {
	switch base := path.Base(name); {
	case base == "package.json":
		parsed, err := ParsePackageJSON(text)
		return parsed.Dependencies, err
	case base == "pyproject.toml":
		parsed, err := ParsePyproject(text)
		return parsed.Dependencies, err
	case base == "Cargo.toml":
		parsed, err := ParseCargo(text)
		return parsed.Dependencies, err
	case IsRequirements(name):
		return ParseRequirements(text)
	default:
		return nil, nil
	}
}
