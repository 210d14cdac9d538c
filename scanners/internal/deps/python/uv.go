package python

import (
	"cmp"
	"path"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
)

// ParseUV reads a uv.lock.
func ParseUV(r *lock.Reader) (*lock.Lockfile, error) {
	root, err := document.ParseTOML(r.File.Text)
	if err != nil {
		return nil, lock.Invalid(err)
	}
	if version := root.Get("version"); version.Text() != "1" {
		return nil, lock.UnknownVersion(version, "1")
	}
	g := uvGraph{
		Reader: r, root: root, named: map[string][]uvEntry{}, folders: map[string]uvEntry{}, overridden: map[override]bool{},
		out: &lock.Lockfile{Ecosystem: lock.PyPI, Repair: "uv lock", ImplicitRegistry: true},
	}
	for _, node := range root.Get("package").Items() {
		if err := g.add(node); err != nil {
			return nil, err
		}
	}
	g.readOverrides()
	for _, entry := range g.entries {
		g.link(entry)
	}
	g.compareWorkspace()
	return g.out, nil
}

type uvGraph struct {
	*lock.Reader
	out     *lock.Lockfile
	root    *document.Node
	entries []uvEntry
	named   map[string][]uvEntry
	// folders holds the packages on disk, by their paths from the lockfile.
	folders    map[string]uvEntry
	overridden map[override]bool
}

type uvEntry struct {
	*lock.Package
	node *document.Node
}

func (g *uvGraph) add(node *document.Node) error {
	p, err := newPackage(g.Reader, node)
	if err != nil {
		return err
	}
	entry, source := uvEntry{g.out.Add(p), node}, node.Get("source")
	g.entries, g.named[p.Name] = append(g.entries, entry), append(g.named[p.Name], entry)
	switch registry := g.Field(source.Get("registry")); {
	case lock.ParseAddress(registry.Text).Host != "":
		if !manifest.IsPyPI(registry.Text) {
			p.Index = registry
		}
	case registry.Text != "":
		// A folder of wheels serves as an index, and uv does not hash its files.
		p.HashOptional = true
	case source.Get("git") != nil:
		p.Origin, p.Commit = lock.FromGit, lock.ParseAddress(source.Get("git").Text()).Fragment
		p.Artifacts = []lock.Artifact{{URL: g.Field(source.Get("git"))}}
	case source.Get("url") != nil:
		p.Origin, p.Artifacts = lock.FromURL, []lock.Artifact{{URL: g.Field(source.Get("url"))}}
	default:
		p.Origin = lock.FromDisk
		if folder := cmp.Or(source.Get("editable"), source.Get("virtual")); folder != nil {
			g.folders[path.Clean(folder.Text())] = entry
		}
	}
	g.addFiles(p, node)
	return lock.CheckSameName(len(g.named[p.Name]), p.At)
}

func (g *uvGraph) addFiles(p *lock.Package, node *document.Node) {
	direct := p.Artifacts
	for _, file := range append([]*document.Node{node.Get("sdist")}, node.Get("wheels").Items()...) {
		if file != nil {
			address := cmp.Or(file.Get("url"), file.Get("path"), file.Get("filename"))
			addFile(g.Reader, p, path.Base(lock.ParseAddress(address.Text()).Path), file)
		}
	}
	// The source's own address has its hash in the one file that follows it.
	if p.Origin == lock.FromURL && len(p.Artifacts) > len(direct) {
		p.Artifacts[0].Hashes = p.Artifacts[1].Hashes
	}
}

func (g *uvGraph) link(entry uvEntry) {
	lists := []*document.Node{entry.node.Get("dependencies")}
	for _, table := range [...]string{"optional-dependencies", "dev-dependencies", "dependency-groups"} {
		for _, group := range entry.node.Get(table).Entries() {
			lists = append(lists, group.Value)
		}
	}
	for _, list := range lists {
		for _, item := range list.Items() {
			need := lock.Need{Key: item.Get("name").Text(), Target: g.find(item), At: g.At(item)}
			// A published package can depend only on other published ones.
			if entry.Origin == lock.FromRegistry && !g.isOverridden(entry, need.Key) {
				need.Accepts = []manifest.Spec{{Source: manifest.Registry, Name: need.Key}}
			}
			entry.Needs = append(entry.Needs, need)
		}
	}
}

// find resolves a reference, which has a version and source only if its name is not enough.
func (g *uvGraph) find(reference *document.Node) *lock.Package {
	version, source := reference.Get("version"), reference.Get("source").Entries()
	for _, candidate := range g.named[reference.Get("name").Text()] {
		if (version == nil || version.Text() == candidate.Version) &&
			(len(source) == 0 || candidate.node.Get("source", source[0].Name()).Text() == source[0].Value.Text()) {
			return candidate.Package
		}
	}
	return nil
}
