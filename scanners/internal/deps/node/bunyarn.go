package node

import (
	"path"
	"strings"

	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
)

// bunPrint is what bears on a yarn.lock that Bun printed from its own lockfile.
type bunPrint struct {
	overrides overrides
	catalogs  catalogs
	// members has the folders of the workspace's projects.
	members map[string]bool
	// byAddress has the entries of archives and repositories.
	byAddress map[string][]*lock.Package
}

// newBunPrint returns nil for a file that Yarn wrote.
func newBunPrint(text string, projects []*project) *bunPrint {
	if heading, _, _ := strings.Cut(strings.TrimLeft(text, "\n"), "\n\n"); !strings.Contains(heading, "# bun ./bun.lockb --hash") {
		return nil
	}
	b := &bunPrint{overrides: overrides{}, members: map[string]bool{}, byAddress: map[string][]*lock.Package{}}
	if len(projects) > 0 {
		b.overrides, b.catalogs = bunOverrides(projects[0]), bunCatalogs(projects[0])
	}
	for _, p := range projects {
		b.members[p.folder] = true
	}
	return b
}

// isMember reports whether a resolution stands for a project, which Yarn itself would not list.
func (b *bunPrint) isMember(resolved string) bool {
	folder, isWorkspace := strings.CutPrefix(resolved, "workspace:")
	return isWorkspace && b.members[path.Clean(folder)]
}

// adjust reads an entry as Bun means it.
func (b *bunPrint) adjust(p *lock.Package, patterns []string, resolved lock.Field) {
	// Bun installs peers, but does not print who needs them.
	p.Kept = true
	// Only a registry's package has a version. Any other repeats its source there.
	if p.Version != resolved.Text || p.Version == "" {
		return
	}
	hashes := p.Artifacts[0].Hashes
	p.Version, p.Origin, p.Artifacts = "", lock.FromRegistry, nil
	setBunSource(p, resolved, hashes)
	for _, pattern := range patterns {
		if _, written := manifest.SplitNPM(pattern); strings.Contains(written, "/") {
			b.byAddress[written] = []*lock.Package{p}
		}
	}
}

// find completes a need, and returns its entries. Bun heads an entry with the name of the
// package that it holds, which an address, a catalog or an override can make another one.
func (b *bunPrint) find(need *lock.Need, written string, descriptors map[string][]*lock.Package) []*lock.Package {
	need.Accepts = need.Accepts[:0]
	for _, each := range append([]override{{written: written}}, b.overrides[need.Key]...) {
		spec := manifest.NPMSpec(need.Key, b.catalogs.expand(need.Key, each.written))
		need.Accepts = append(need.Accepts, spec)
		// Only the source itself tells the name of what such an override brings in.
		need.MayBeUnlocked = need.MayBeUnlocked || each.written != written && spec.Source != manifest.Registry
	}
	for _, spec := range need.Accepts {
		if entries := descriptors[spec.Name+"@"+written]; entries != nil {
			return entries
		}
	}
	return b.byAddress[written]
}
