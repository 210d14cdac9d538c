package node

import (
	"path"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
)

// readLegacy reads the nested "dependencies" of a version 1 lockfile.
func (t *npmTree) readLegacy(dependencies *document.Node, parent string) {
	for _, raw := range dependencies.Entries() {
		p := t.legacyPackage(raw)
		folder := path.Join(parent, modulesFolder, raw.Name())
		if p.Origin == lock.FromDisk && !strings.HasSuffix(p.Artifacts[0].URL.Text, "gz") {
			target := path.Clean(lock.ParseAddress(p.Artifacts[0].URL.Text).Path)
			t.add(folder, &lock.Package{Name: p.Name, Origin: lock.FromDisk, Kept: true, At: p.At}, nil).linksTo = target
			folder, p.Kept = target, true
		}
		if raw.Value.Get("bundled").IsTrue() && parent != "" {
			markBundled(p)
		}
		// This format does not say who needs a peer.
		p.Kept = p.Kept || raw.Value.Get("peer").IsTrue()
		t.add(folder, p, raw.Value).legacy = true
		t.readLegacy(raw.Value.Get("dependencies"), folder)
	}
}

// legacyPackage reads an entry whose version may be an alias or an address.
func (t *npmTree) legacyPackage(raw document.Entry) *lock.Package {
	version, resolved := t.Field(raw.Value.Get("version")), t.Field(raw.Value.Get("resolved"))
	spec := manifest.NPMSpec(raw.Name(), version.Text)
	p := &lock.Package{Name: spec.Name, Version: spec.Range, At: t.At(raw.Key)}
	if spec.Source != manifest.Registry {
		resolved = version
	}
	setSource(p, resolved, lock.Integrity(t.Field(raw.Value.Get("integrity"))))
	if spec.Source == manifest.URL {
		p.Origin, p.Artifacts[0].Holds = lock.FromURL, lock.Identity{}
	}
	return p
}

// compareLegacy reads the second copy of the tree that a version 2 lockfile holds for
// npm 6. Where that names another archive or hash, it becomes one more artifact to check.
func (t *npmTree) compareLegacy(dependencies *document.Node, parent string) {
	for _, raw := range dependencies.Entries() {
		folder := path.Join(parent, modulesFolder, raw.Name())
		entry := t.folders[folder]
		switch {
		case entry == nil:
			if p := t.legacyPackage(raw); p.Origin == lock.FromRegistry && p.Artifacts[0].URL.Text != "" && !raw.Value.Get("extraneous").IsTrue() {
				t.out.Add(p)
			}
		case entry.linksTo != "":
			folder = entry.linksTo
		case entry.Origin == lock.FromRegistry && !sameArchive(entry.node, raw.Value):
			entry.Artifacts = append(entry.Artifacts, t.legacyPackage(raw).Artifacts...)
		}
		t.compareLegacy(raw.Value.Get("dependencies"), folder)
	}
}

func sameArchive(current, legacy *document.Node) bool {
	resolved := legacy.Get("resolved").Text()
	return (resolved == "" || resolved == current.Get("resolved").Text()) && legacy.Get("integrity").Text() == current.Get("integrity").Text()
}
