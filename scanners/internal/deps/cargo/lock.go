// Package cargo reads Cargo.lock and the manifests of its workspace.
// It may import lock, scan and internal/parse.
package cargo

import (
	"cmp"
	"path"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
	"github.com/pawl/pawl/scanners/internal/scan"
)

const newestFormat = 4

// Parse reads a Cargo.lock.
func Parse(r *lock.Reader) (*lock.Lockfile, error) {
	root, err := document.ParseTOML(r.File.Text)
	if err != nil {
		return nil, lock.Invalid(err)
	}
	// The first two formats do not state their version.
	if version := root.Get("version"); version != nil {
		if n, ok := version.Int(); !ok || n < 1 || n > newestFormat {
			return nil, lock.UnknownVersion(version, "1 to 4")
		}
	}
	g := graph{
		Reader: r, named: map[string][]crate{}, patched: map[string]bool{}, forks: map[string][]manifest.Spec{},
		checksums: map[string]*document.Node{},
		out:       &lock.Lockfile{Ecosystem: lock.Crates, Repair: "cargo update --workspace", ImplicitRegistry: true},
	}
	for _, raw := range root.Get("metadata").Entries() {
		g.checksums[raw.Name()] = raw.Value
	}
	entries := root.Get("package").Items()
	if top := root.Get("root"); top != nil {
		entries = append([]*document.Node{top}, entries...)
	}
	for _, entry := range entries {
		if entry.Get("name").Text() == "" || entry.Get("version").Text() == "" {
			return nil, scan.Unparsable(entry.Span().Start, "a package has no name or no version, as if truncated")
		}
		if err := g.add(entry); err != nil {
			return nil, err
		}
	}
	members := g.loadWorkspace()
	for i, entry := range entries {
		g.link(g.out.Packages[i], entry)
	}
	g.compare(members)
	return g.out, nil
}

type graph struct {
	*lock.Reader
	out   *lock.Lockfile
	named map[string][]crate
	// checksums is the table in which the first format keeps them.
	checksums map[string]*document.Node
	// patched has the crates that may come from elsewhere than their dependents say.
	patched map[string]bool
	// forks has the repositories that the patches of a crate name.
	forks map[string][]manifest.Spec
}

type crate struct {
	*lock.Package
	source string
}

func (g *graph) add(entry *document.Node) error {
	source := g.Field(entry.Get("source"))
	p := g.out.Add(&lock.Package{Name: entry.Get("name").Text(), Version: entry.Get("version").Text(), At: lock.In(g.File, entry.Entry("name").Span())})
	g.named[p.Name] = append(g.named[p.Name], crate{p, source.Text})
	switch kind, _, _ := strings.Cut(source.Text, "+"); kind {
	case "", "path":
		p.Origin = lock.FromDisk
	case "git":
		p.Origin, p.Commit, p.Artifacts = lock.FromGit, lock.ParseAddress(source.Text).Fragment, []lock.Artifact{{URL: source}}
	default:
		if !isCratesIO(source.Text) {
			p.Index = source
		}
		p.Artifacts = []lock.Artifact{{}}
		if checksum := cmp.Or(entry.Get("checksum"), g.checksums["checksum "+p.Name+" "+p.Version+" ("+source.Text+")"]); checksum != nil {
			p.Artifacts[0].Hashes = []lock.Hash{lock.HexHash("sha256", checksum.Text(), g.At(checksum))}
		}
	}
	return lock.CheckSameName(len(g.named[p.Name]), p.At)
}

func isFromGit(p *lock.Package) bool { return p != nil && p.Origin == lock.FromGit }

func isCratesIO(source string) bool {
	return source == "registry+https://github.com/rust-lang/crates.io-index" || source == "sparse+https://index.crates.io/"
}

func (g *graph) link(p *lock.Package, entry *document.Node) {
	for _, item := range entry.Get("dependencies").Items() {
		name, target := g.find(item.Text())
		need := lock.Need{Key: name, Target: target, At: g.At(item)}
		// A published crate can depend only on other published ones.
		if p.Origin == lock.FromRegistry && !g.patched[name] {
			need.Accepts = []manifest.Spec{{Source: manifest.Registry, Name: name}}
		} else if p.Origin == lock.FromRegistry && isFromGit(target) {
			need.Accepts = g.forks[name]
		}
		p.Needs = append(p.Needs, need)
	}
	if _, replacement := g.find(entry.Get("replace").Text()); replacement != nil {
		p.Keeps = append(p.Keeps, replacement)
		p.HashOptional = true
	}
}

// find resolves "name", "name version" or "name version (source)".
func (g *graph) find(reference string) (name string, target *lock.Package) {
	name, rest, _ := strings.Cut(reference, " ")
	version, source, _ := strings.Cut(rest, " ")
	source, _, _ = strings.Cut(strings.Trim(source, "()"), "#")
	for _, candidate := range g.named[name] {
		switch candidateSource, _, _ := strings.Cut(candidate.source, "#"); {
		case version != "" && candidate.Version != version:
		case candidateSource == source:
			return name, candidate.Package
		case source == "" && target == nil:
			target = candidate.Package
		}
	}
	return name, target
}

// Registries returns the ones that Cargo's configuration names, at or above the lockfile's folder.
func Registries(r *lock.Reader) []lock.Registry {
	var registries []lock.Registry
	eachConfig(r, func(config *document.Node, file *scan.File) {
		for _, table := range [...][2]string{{"registries", "index"}, {"source", "registry"}} {
			for _, registry := range config.Get(table[0]).Entries() {
				if address := registry.Value.Get(table[1]); address != nil {
					isMirror := table[0] == "source" && registry.Value.Get("replace-with") == nil
					registries = append(registries, lock.Registry{URL: lock.Field{Text: address.Text(), At: lock.In(file, address.Span())}, Extra: !isMirror})
				}
			}
		}
	})
	return registries
}

func eachConfig(r *lock.Reader, visit func(*document.Node, *scan.File)) {
	for dir := range lock.Upward(r.File.Dir()) {
		for _, name := range [...]string{".cargo/config.toml", ".cargo/config"} {
			if config, file := lock.Load(r, path.Join(dir, name), document.ParseTOML); file != nil {
				visit(config, file)
			}
		}
	}
}
