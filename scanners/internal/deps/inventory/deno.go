package inventory

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
)

// parseDeno lists the npm packages of a deno.lock. OSV has no advisories for JSR's.
func parseDeno(r *lock.Reader) (*lock.Lockfile, error) {
	root, err := document.ParseJSON(r.File.Text)
	if err != nil {
		return nil, lock.Invalid(err)
	}
	// The first format has no version, and only addresses.
	if version := root.Get("version"); version != nil && !slices.Contains([]string{"2", "3", "4", "5"}, version.Text()) {
		return nil, lock.UnknownVersion(version, "1 to 5")
	}
	out := &lock.Lockfile{Ecosystem: lock.NPM}
	for _, raw := range cmp.Or(root.Get("npm", "packages"), root.Get("packages", "npm"), root.Get("npm")).Entries() {
		name, version := manifest.SplitNPM(raw.Name())
		// Peers follow the version, after an underscore.
		if version, _, _ = strings.Cut(version, "_"); version != "" {
			out.Add(&lock.Package{Name: name, Version: version, At: r.At(raw.Key)})
		}
	}
	return out, nil
}
