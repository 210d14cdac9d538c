package node

import (
	"cmp"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
)

// ParsePNPM reads a pnpm-lock.yaml. Its last document is the project's,
// and any before it lock pnpm itself and its plugins.
func ParsePNPM(r *lock.Reader) (*lock.Lockfile, error) {
	documents, err := document.ParseYAMLStream(r.File.Text)
	if err != nil {
		return nil, lock.Invalid(err)
	}
	out := &lock.Lockfile{
		Ecosystem: lock.NPM, Repair: "pnpm install --no-frozen-lockfile", Install: "pnpm install --frozen-lockfile", Layout: lock.Store,
	}
	for i, root := range documents {
		if root.Kind() == document.Null && i > 0 {
			continue
		}
		d := pnpmDocument{Reader: r, out: out, root: root, keys: map[string]*lock.Package{}, overrides: overrides{}}
		version := root.Get("lockfileVersion")
		switch d.major, _, _ = strings.Cut(version.Text(), "."); d.major {
		case "5", "6", "7", "9":
		default:
			return nil, lock.UnknownVersion(version, "5, 6 and 9")
		}
		d.overrides.addPaths(root.Get("overrides"))
		if err := d.overrides.checkLimit(r); err != nil {
			return nil, err
		}
		d.workspace = d.loadWorkspace()
		d.registries = manifest.NamedRegistries(d.workspace.root)
		d.readPackages()
		d.readImporters(i == len(documents)-1)
	}
	if len(documents) == 0 {
		return nil, lock.UnknownVersion(nil, "")
	}
	out.ImplicitRegistry = !spellsOutAddresses(r)
	markArchives(out)
	return out, nil
}

func spellsOutAddresses(r *lock.Reader) bool {
	npmrc, _ := lock.Load(r, r.Path(".npmrc"), lock.Verbatim)
	workspace, _ := lock.Load(r, r.Path("pnpm-workspace.yaml"), lock.Verbatim)
	return strings.Contains(npmrc, "lockfile-include-tarball-url") || strings.Contains(workspace, "lockfileIncludeTarballUrl")
}

type pnpmDocument struct {
	*lock.Reader
	out  *lock.Lockfile
	root *document.Node
	// major is the format's version, without the part after the dot.
	major string
	// keys holds each package under every key by which it can be referred to.
	keys      map[string]*lock.Package
	overrides overrides
	workspace pnpmWorkspace
	// registries has the address for each prefix that the workspace defines.
	registries map[string]*document.Node
}

// hasSnapshots reports whether the graph is kept apart from the packages' sources.
func (d *pnpmDocument) hasSnapshots() bool { return d.major >= "7" }

// withoutPeers drops the suffix that names a package's peers and patches.
func withoutPeers(key string) string {
	key, _, _ = strings.Cut(key, "(")
	return key
}

// splitKey returns the name in a key, and the version or address.
func (d *pnpmDocument) splitKey(key string) (name, version string) {
	key = withoutPeers(key)
	if !d.hasSnapshots() && !strings.HasPrefix(key, "/") {
		return "", key
	}
	if key = strings.TrimPrefix(key, "/"); d.major == "5" {
		slash := strings.LastIndexByte(key, '/')
		version, _, _ = strings.Cut(key[slash+1:], "_")
		return key[:max(slash, 0)], version
	}
	return manifest.SplitNPM(key)
}

func (d *pnpmDocument) readPackages() {
	packages, peers := map[string]*lock.Package{}, map[*lock.Package]*document.Node{}
	for _, raw := range d.root.Get("packages").Entries() {
		p := d.out.Add(d.newPackage(raw))
		packages[raw.Name()], peers[p] = p, raw.Value.Get("peerDependencies")
	}
	graph := d.root.Get("packages").Entries()
	if d.keys = packages; d.hasSnapshots() {
		graph, d.keys = d.root.Get("snapshots").Entries(), map[string]*lock.Package{}
		for _, raw := range graph {
			d.keys[raw.Name()] = packages[withoutPeers(raw.Name())]
		}
	}
	for _, raw := range graph {
		if p := d.keys[raw.Name()]; p != nil {
			d.linkSection(p, raw.Value.Get("dependencies"), peers[p], false)
			d.linkSection(p, raw.Value.Get("optionalDependencies"), peers[p], true)
		}
	}
}

func (d *pnpmDocument) newPackage(raw document.Entry) *lock.Package {
	name, version := d.splitKey(raw.Name())
	p := &lock.Package{Name: name, Version: version, At: d.At(raw.Key)}
	if registry, rest := cutRegistry(version); registry != "" && isVersion(rest) {
		p.NamedRegistry, p.Version, version = registry, rest, rest
	}
	fromRegistry := name != "" && !strings.ContainsAny(version, ":/")
	if !fromRegistry {
		p.Name, p.Version = cmp.Or(name, raw.Value.Get("name").Text()), raw.Value.Get("version").Text()
	}
	resolution := raw.Value.Get("resolution")
	switch resolution.Get("type").Text() {
	case "git":
		p.Origin, p.Commit = lock.FromGit, resolution.Get("commit").Text()
		p.Artifacts = []lock.Artifact{{URL: d.Field(resolution.Get("repo"))}}
	case "directory":
		p.Origin = lock.FromDisk
	case "binary", "variations":
		p.Origin = lock.FromURL
		for part := range resolution.All() {
			if address := part.Value.Get("url"); address != nil {
				p.Artifacts = append(p.Artifacts, lock.Artifact{
					URL: d.Field(address), Label: address.Text(), Hashes: lock.Integrity(d.Field(part.Value.Get("integrity"))),
				})
			}
		}
	default:
		address := d.Field(resolution.Get("tarball"))
		// pnpm works the address out from the setting, so a change there redirects the entry.
		if registry := d.registries[p.NamedRegistry]; address.Text == "" && strings.Contains(registry.Text(), "://") {
			address = lock.Field{Text: registry.Text(), At: lock.In(d.workspace.file, registry.Span())}
		}
		setSource(p, address, lock.Integrity(d.Field(resolution.Get("integrity"))))
		if p.Origin == lock.FromRegistry && !fromRegistry && strings.Contains(version, ":") {
			p.Origin, p.Artifacts[0].Holds = lock.FromURL, lock.Identity{}
		}
	}
	return p
}

func (d *pnpmDocument) linkSection(p *lock.Package, section, peers *document.Node, optional bool) {
	for _, raw := range section.Entries() {
		need := lock.Need{Key: raw.Name(), MayBeUninstalled: optional, At: lock.In(d.File, raw.Span())}
		d.resolve(&need, raw.Value.Text())
		need.Published = p.Origin == lock.FromRegistry && peers.Get(need.Key) == nil && d.overrides[need.Key] == nil && d.root.Get("pnpmfileChecksum") == nil
		// A reference that is a plain version promises a registry's package.
		if registry, version := cutRegistry(withoutPeers(raw.Value.Text())); isVersion(version) {
			need.Accepts = []manifest.Spec{{Source: manifest.Registry, Name: need.Key, Index: registry}}
		}
		p.Needs = append(p.Needs, need)
	}
}

// resolve follows a reference: a version, or for an alias another package's whole key.
func (d *pnpmDocument) resolve(need *lock.Need, reference string) {
	key := need.Key + "@" + reference
	switch d.major {
	case "5":
		key = "/" + need.Key + "/" + reference
	case "6":
		key = "/" + key
	}
	need.Target = cmp.Or(d.keys[key], d.keys[reference])
	need.MayBeUnlocked = strings.HasPrefix(reference, "link:")
}
