package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// ParsePoetry reads a poetry.lock.
func ParsePoetry(r *lock.Reader) (*lock.Lockfile, error) {
	root, err := document.ParseTOML(r.File.Text)
	if err != nil {
		return nil, lock.Invalid(err)
	}
	// The metadata comes last, so a truncated file has none. Poetry 1.0 states no version.
	metadata := root.Get("metadata")
	version := metadata.Get("lock-version")
	if major, _, _ := strings.Cut(version.Text(), "."); metadata == nil || version != nil && major != "1" && major != "2" {
		return nil, lock.UnknownVersion(version, "1 and 2")
	}
	g := poetryGraph{
		Reader: r, named: map[string][]*lock.Package{}, files: map[string]*document.Node{},
		out: &lock.Lockfile{Ecosystem: lock.PyPI, Repair: "poetry lock", ImplicitRegistry: true},
	}
	for _, raw := range metadata.Get("files").Entries() {
		g.files[manifest.NormalizePython(raw.Name())] = raw.Value
	}
	entries := root.Get("package").Items()
	for _, entry := range entries {
		if err := g.add(entry, metadata.Get("hashes") != nil); err != nil {
			return nil, err
		}
	}
	project, file := lock.Load(r, r.Path("pyproject.toml"), manifest.ParsePyproject)
	top := &lock.Package{Name: project.Name, Origin: lock.Project, At: r.Start()}
	g.named[top.Name] = append(g.named[top.Name], top)
	for i, entry := range entries {
		g.link(g.out.Packages[i], manifest.PoetryDependencies(entry.Get("dependencies")), r.File)
	}
	if g.out.Unrooted = file == nil; file != nil {
		g.linkProject(g.out.Add(top), project, file, metadata)
	}
	return g.out, nil
}

type poetryGraph struct {
	*lock.Reader
	out   *lock.Lockfile
	named map[string][]*lock.Package
	// files is the table in which the first format keeps each package's files.
	files map[string]*document.Node
}

func (g *poetryGraph) add(entry *document.Node, predatesFiles bool) error {
	p, err := newPackage(g.Reader, entry)
	if err != nil {
		return err
	}
	g.named[p.Name] = append(g.named[p.Name], g.out.Add(p))
	if err := lock.CheckSameName(len(g.named[p.Name]), p.At); err != nil {
		return err
	}
	source := entry.Get("source")
	address := g.Field(source.Get("url"))
	switch source.Get("type").Text() {
	case "git":
		p.Origin, p.Commit = lock.FromGit, cmp.Or(source.Get("resolved_reference"), source.Get("reference")).Text()
		p.Artifacts = []lock.Artifact{{URL: address}}
		return nil
	case "directory", "file":
		p.Origin = lock.FromDisk
	case "url":
		p.Origin = lock.FromURL
	default:
		if !manifest.IsPyPI(address.Text) {
			p.Index = address
		}
	}
	for _, file := range cmp.Or(entry.Get("files"), g.files[p.Name]).Items() {
		addFile(g.Reader, p, file.Get("file").Text(), file)
		if entry.Get("files") == nil {
			// That table mixes the files of a name's versions.
			p.Artifacts[len(p.Artifacts)-1].Holds.Version = ""
		}
	}
	if len(p.Artifacts) == 0 {
		p.Artifacts, p.HashOptional = []lock.Artifact{{}}, predatesFiles || p.Origin == lock.FromURL && entry.Get("files") == nil
	}
	if p.Origin == lock.FromURL {
		p.Artifacts[0].URL = address
	}
	return nil
}

// link adds one need for each name. Of several locked versions, it points at one that fits.
func (g *poetryGraph) link(from *lock.Package, dependencies []manifest.Dependency, file *scan.File) {
	names, declared := byName(dependencies)
	for _, name := range names {
		first, candidates := declared[name][0], g.named[name]
		need := lock.Need{Key: name, At: lock.In(file, first.Span)}
		if from.Origin == lock.Project {
			need.At, need.Declared = from.At, need.At
		}
		need.Accepts, need.MayBeUnlocked = summarize(declared[name])
		if from.Origin != lock.Project && (first.Kind == manifest.Optional || isPackagingTool(name)) {
			need.MayBeUnlocked = true
		}
		fits := slices.IndexFunc(candidates, func(p *lock.Package) bool {
			return slices.ContainsFunc(need.Accepts, func(spec manifest.Spec) bool { return lock.PyPI.Satisfies(spec.Range, p.Version) })
		})
		// With a marker that never holds, the name may be locked for another dependent.
		if len(candidates) > 0 && (fits >= 0 || !need.MayBeUnlocked) {
			need.Target = candidates[max(fits, 0)]
		}
		from.Needs, from.Keeps = append(from.Needs, need), append(from.Keeps, candidates...)
	}
}

// isPackagingTool names the packages that early versions of Poetry never locked.
func isPackagingTool(name string) bool {
	return name == "setuptools" || name == "pip" || name == "wheel" || name == "distribute"
}

func (g *poetryGraph) linkProject(top *lock.Package, project manifest.Pyproject, file *scan.File, metadata *document.Node) {
	recorded := metadata.Entry("content-hash")
	if recorded.Value != nil {
		top.At = lock.In(g.File, recorded.Span())
	}
	// The hash also shows which of the standard tables that version of Poetry read.
	reading, fresh := matchContentHash(project.Root, recorded.Value.Text(), metadata.Get("lock-version").Text())
	dependencies := slices.DeleteFunc(slices.Clone(project.Dependencies), func(d manifest.Dependency) bool { return !reading.includes(d) })
	g.link(top, dependencies, file)
	// Poetry 2.2 locks the standard groups, but leaves them out of the hash.
	for _, d := range project.Dependencies {
		if d.Kind == manifest.Development {
			top.Keeps = append(top.Keeps, g.named[d.Name]...)
		}
	}
	if !fresh {
		g.out.Discrepancies = append(g.out.Discrepancies, lock.Discrepancy{What: "hash of pyproject.toml's dependencies", At: top.At})
	}
}
