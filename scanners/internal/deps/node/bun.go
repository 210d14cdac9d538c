package node

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// ParseBun reads a bun.lock.
func ParseBun(r *lock.Reader) (*lock.Lockfile, error) {
	root, err := document.ParseJSON(r.File.Text)
	if err != nil {
		return nil, lock.Invalid(err)
	}
	if version := root.Get("lockfileVersion"); !slices.Contains([]string{"0", "1", "2", "3"}, version.Text()) {
		return nil, lock.UnknownVersion(version, "0 to 3")
	}
	t := bunTree{
		Reader: r, root: root, projects: loadOwnWorkspace(r), catalogs: catalogs{root: root, file: r.File},
		keys: map[string]*bunEntry{}, members: map[string]*bunEntry{}, overrides: overrides{},
		out: &lock.Lockfile{
			Ecosystem: lock.NPM, Repair: "bun install", Install: "bun install --frozen-lockfile",
			Layout: lock.Store, ImplicitRegistry: true, SharesAliases: true,
		},
	}
	t.overrides.addNPM(root.Get("overrides"), nil, true)
	if err := t.overrides.checkLimit(r); err != nil {
		return nil, err
	}
	t.readWorkspaces()
	for _, raw := range root.Get("packages").Entries() {
		if err := t.readPackage(raw); err != nil {
			return nil, err
		}
	}
	for _, entry := range t.entries {
		t.link(entry)
	}
	if len(t.projects) > 0 {
		t.compareCatalogs(t.projects[0])
		err = t.compareOverrides(t.projects[0])
	}
	markArchives(t.out)
	return t.out, err
}

// bunTree is the hoisted tree that a bun.lock describes. The key "a/@s/b" is the @s/b below a.
type bunTree struct {
	*lock.Reader
	out      *lock.Lockfile
	root     *document.Node
	projects []*project
	entries  []*bunEntry
	keys     map[string]*bunEntry
	// members holds the workspaces by folder, where the root's is ".".
	members map[string]*bunEntry
	// overrides and catalogs are the recorded ones, which are compared with the manifest's.
	overrides overrides
	catalogs  catalogs
}

type bunEntry struct {
	*lock.Package
	key string
	// recorded is the lockfile's copy of the package's dependencies.
	recorded *document.Node
	// project is the manifest, which counts in place of that copy.
	project *project
}

func (t *bunTree) add(key string, p *lock.Package, recorded *document.Node) *bunEntry {
	entry := &bunEntry{Package: t.out.Add(p), key: key, recorded: recorded}
	t.entries = append(t.entries, entry)
	return entry
}

func (t *bunTree) readPackage(raw document.Entry) error {
	if len(raw.Name()) > longestFolder {
		return scan.OverLimit(raw.Key.Span().Start, "bytes in a folder's path", longestFolder)
	}
	// An entry is [resolution, address, dependencies, hash] for a registry's package.
	// The other kinds have no address, and may stop sooner.
	fields := append(slices.Clone(raw.Value.Items()), nil, nil, nil, nil)
	name, resolution := manifest.SplitNPM(fields[0].Text())
	if strings.HasPrefix(fields[0].Text(), "@root:") {
		resolution = "root:" // The root need not have a name.
	}
	if resolution == "" {
		return scan.Unparsable(raw.Key.Span().Start, "an entry does not begin with a name and a resolution")
	}
	p := &lock.Package{Name: name, At: t.At(raw.Key)}
	recorded := fields[1]
	switch folder, isMember := strings.CutPrefix(resolution, "workspace:"); {
	case resolution == "root:":
		t.keys[raw.Name()] = t.members["."]
		return nil
	case isMember && t.members[folder] != nil:
		t.keys[raw.Name()] = t.members[folder]
		return nil
	case isVersion(resolution) && fields[1].Kind() == document.String:
		p.Version, recorded = resolution, fields[2]
		setSource(p, t.Field(fields[1]), lock.Integrity(t.Field(fields[3])))
	default:
		setBunSource(p, lock.Field{Text: resolution, At: t.At(fields[0])}, lock.Integrity(t.Field(fields[2])))
		// For a clone, the third field is what Bun checks out, whatever the resolution says.
		if p.Origin == lock.FromGit && strings.HasPrefix(resolution, "git+") && fields[2].Text() != "" {
			p.Commit = commitIn(fields[2].Text())
		}
	}
	t.keys[raw.Name()] = t.add(raw.Name(), p, recorded)
	return nil
}

// setBunSource reads the resolution of a package that is not a registry's.
func setBunSource(p *lock.Package, resolution lock.Field, hashes []lock.Hash) {
	if source := manifest.NPMSpec(p.Name, resolution.Text).Source; source != manifest.URL && (source != manifest.Git || !strings.Contains(resolution.Text, ":")) {
		p.Origin = lock.FromDisk
		return
	}
	setSource(p, resolution, hashes)
	const shortestCommit = 7
	switch revision := lock.ParseAddress(resolution.Text).Fragment; {
	case p.Origin == lock.FromRegistry:
		p.Origin, p.Artifacts[0].Holds = lock.FromURL, lock.Identity{}
	case strings.HasPrefix(resolution.Text, "github:") && len(revision) >= shortestCommit && lock.IsHex(revision):
		p.Commit, p.ShortCommit = revision, true
	}
}

// find resolves a name from an entry as Node would, nearest first.
func (t *bunTree) find(from, name string) *bunEntry {
	for from != "" {
		if entry := t.keys[from+"/"+name]; entry != nil {
			return entry
		}
		from = strings.TrimSuffix(strings.TrimSuffix(from, trailingName(from)), "/")
	}
	return t.keys[name]
}

func (t *bunTree) link(entry *bunEntry) {
	source := cmp.Or(entry.project, &project{PackageJSON: manifest.NewPackageJSON(entry.recorded)})
	for _, declarations := range source.declarations(true) {
		d := declarations[len(declarations)-1]
		need := source.need(d, entry.At)
		if entry.project == nil {
			need.At, need.Declared = lock.In(t.File, d.Span), lock.Place{}
		}
		need.Accepts = t.accepted(declarations)
		if target := t.find(entry.key, d.Key); target != nil {
			need.Target = target.Package
			need.MayBeUninstalled = need.MayBeUninstalled || target.recorded.Get("bundled").IsTrue()
		}
		// Bun records even the optional and peer dependencies for which it locks nothing.
		excusable := need.MayBeUninstalled && (entry.project == nil || d.Kind == manifest.Peer || entry.recorded.Get(sectionName(d.Kind), d.Key) != nil)
		need.MayBeUnlocked = excusable || entry.Origin == lock.FromDisk
		entry.Needs = append(entry.Needs, need)
	}
}

// accepted returns what would meet the declarations of one name.
func (t *bunTree) accepted(declarations []manifest.Dependency) []manifest.Spec {
	key := declarations[0].Key
	var specs []manifest.Spec
	for _, d := range declarations {
		written := t.catalogs.expand(key, d.Written)
		spec := manifest.NPMSpec(key, written)
		switch {
		case d.Kind == manifest.Peer && len(declarations) > 1:
			continue
		case d.Kind == manifest.Peer:
			// Bun only warns when the package that is already there is outside a peer's range.
			spec.Range = ""
		case t.overrides.forced(key) && spec.Source == manifest.Registry && !strings.HasPrefix(written, "npm:"):
			continue
		}
		specs = append(specs, spec)
	}
	for _, each := range t.overrides[key] {
		specs = append(specs, manifest.NPMSpec(key, t.catalogs.expand(key, each.written)))
	}
	return specs
}
