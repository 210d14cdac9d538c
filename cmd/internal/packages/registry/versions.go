package registry

import (
	"iter"
	"strings"

	"deps.dev/util/semver"

	"github.com/pawl/pawl/internal/parse/manifest"
)

// exactVersion returns the one version that wanted names, or "" for a range or a tag.
func exactVersion(ecosystem Ecosystem, wanted string) string {
	written := "==" + strings.TrimLeft(wanted, "=v")
	return manifest.Dependency{Ecosystem: ecosystem, Spec: manifest.Spec{Range: written}}.Pinned()
}

// findVersion returns the registry's spelling of a version, or "": 1.0 is 1.0.0 to pip,
// and Cargo ignores what follows "+".
func findVersion(system semver.System, versions iter.Seq[string], wanted string) (found string) {
	parsed, err := system.Parse(wanted)
	for version := range versions {
		if version == wanted {
			return version
		}
		if other, otherErr := system.Parse(version); err == nil && otherErr == nil && parsed.Compare(other) == 0 {
			found = max(found, version)
		}
	}
	return found
}

// bestVersion returns the preferred version if the range accepts it, else the highest that it accepts, or "".
func bestVersion(system semver.System, versions iter.Seq[string], accepted, preferred string) (best string) {
	constraint, err := system.ParseConstraint(accepted)
	if err != nil {
		return ""
	}
	if preferred != "" && constraint.Match(preferred) {
		return preferred
	}
	for version := range versions {
		if constraint.Match(version) && (best == "" || system.Compare(version, best) > 0) {
			best = version
		}
	}
	return best
}
