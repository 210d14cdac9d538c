package registry

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pawl/pawl/internal/parse/manifest"
)

// Ecosystem is a family of registries that share one set of names.
type Ecosystem = manifest.Ecosystem

// The ecosystems.
const (
	NPM    = manifest.NPM
	PyPI   = manifest.PyPI
	Crates = manifest.Crates
)

// Request names a package to judge.
type Request struct {
	Ecosystem Ecosystem
	Name      string
	// Version is an exact version, a range, an npm tag, or "". Only an exact one is judged by its own age.
	Version string
	// Assumed marks a name that came from a search or a model's memory.
	Assumed bool

	// Registry is an address that the caller trusts. It takes the place of the default
	// registry, but as in npm, not of a scope's.
	Registry string
	// Index is the name or address of the registry that a manifest picks for this package.
	// It counts only if Options.Project or the user's settings know it.
	Index string
	// Manifest is the slash-separated path in Options.Project of the file that declares the package,
	// or would. The settings in its folder and in those above it apply.
	Manifest string
}

// ErrNotFromRegistry is wrapped by the error for a path, URL or git repository.
var ErrNotFromRegistry = errors.New("it is a path, URL or repository, not the name of a package in a registry")

// ParseRequest reads NAME[@VERSION], or an argument as the ecosystem's installers take it:
// an npm alias, or a Python requirement.
func ParseRequest(ecosystem Ecosystem, text string) (Request, error) {
	r := Request{Ecosystem: ecosystem}
	r.Name, r.Version = manifest.SplitNPM(strings.TrimSpace(text))
	elsewhere := strings.ContainsAny(r.Version, `/:\`)
	switch ecosystem {
	case NPM:
		spec := manifest.NPMSpec(r.Name, r.Version)
		r.Name, r.Version, elsewhere = spec.Name, spec.Range, spec.Source != manifest.Registry
	case PyPI:
		if d, ok := manifest.ParseRequirement(r.Name); ok {
			r.Name = d.Key
			if r.Version == "" {
				r.Version = d.Pinned()
			}
		}
	}
	switch {
	case r.Name == "":
		return r, fmt.Errorf("%q has no package name", text)
	case elsewhere || isLocation(ecosystem, r.Name):
		return r, fmt.Errorf("%q: %w", text, ErrNotFromRegistry)
	}
	return r, nil
}

func isLocation(ecosystem Ecosystem, name string) bool {
	slashes := 0
	if ecosystem == NPM && name[0] == '@' {
		slashes = 1
	}
	for _, suffix := range [...]string{".tgz", ".tar.gz", ".whl"} {
		if strings.HasSuffix(name, suffix) {
			return true
		}
	}
	return name[0] == '.' || strings.ContainsAny(name, `:\`) || strings.Count(name, "/") > slashes
}
