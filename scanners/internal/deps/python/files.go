// Package python reads the lockfiles of uv and Poetry, and pylock.toml.
// It may import lock, scan and internal/parse.
package python

import (
	"path"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// newPackage reads the name and version of a [[package]].
func newPackage(r *lock.Reader, entry *document.Node) (*lock.Package, error) {
	if entry.Get("name").Text() == "" {
		return nil, scan.Unparsable(entry.Span().Start, "a package has no name, as if truncated")
	}
	name := manifest.NormalizePython(entry.Get("name").Text())
	return &lock.Package{Name: name, Version: entry.Get("version").Text(), At: lock.In(r.File, entry.Entry("name").Span())}, nil
}

// addFile adds a wheel or source archive, whose table has its hash as "ALGORITHM:HEX".
func addFile(r *lock.Reader, p *lock.Package, fileName string, table *document.Node) {
	artifact := lock.Artifact{URL: r.Field(table.Get("url")), Label: fileName, At: r.At(table)}
	if hash := table.Get("hash"); hash != nil {
		algorithm, digest, _ := strings.Cut(hash.Text(), ":")
		artifact.Hashes = []lock.Hash{lock.HexHash(algorithm, digest, r.At(hash))}
	}
	if p.Origin == lock.FromRegistry {
		artifact.Holds = fileIdentity(fileName, p.Name)
	}
	p.Artifacts = append(p.Artifacts, artifact)
}

// fileIdentity reads the name of a wheel or source archive. Other kinds of file,
// which installers no longer use, tell nothing.
func fileIdentity(fileName, expected string) lock.Identity {
	if stem, isWheel := strings.CutSuffix(fileName, ".whl"); isWheel {
		name, rest, _ := strings.Cut(stem, "-")
		version, _, _ := strings.Cut(rest, "-")
		return lock.Identity{Name: manifest.NormalizePython(name), Version: version}
	}
	stem, isArchive := strings.CutSuffix(fileName, ".tar.gz")
	if !isArchive {
		stem, isArchive = strings.CutSuffix(fileName, ".zip")
	}
	// Old archives keep the dashes in the name, so the version starts at some dash before a digit.
	var identity lock.Identity
	for i := 1; isArchive && i < len(stem) && identity.Name != expected; i++ {
		if stem[i-1] == '-' && '0' <= stem[i] && stem[i] <= '9' && (identity.Name == "" || i <= len(expected)+1) {
			identity = lock.Identity{Name: manifest.NormalizePython(stem[:i-1]), Version: stem[i:]}
		}
	}
	// Binary archives add a platform, as in 1.0.linux-x86_64.
	for _, platform := range [...]string{".linux", ".macosx", ".win"} {
		identity.Version, _, _ = strings.Cut(identity.Version, platform)
	}
	return identity
}

// Registries returns the indexes that pyproject.toml and uv.toml name,
// in the lockfile's folder and in those above it.
func Registries(r *lock.Reader) []lock.Registry {
	var registries []lock.Registry
	add := func(file *scan.File, addresses ...*document.Node) {
		for _, address := range addresses {
			if address.Text() != "" && !manifest.IsPyPI(address.Text()) {
				registries = append(registries, lock.Registry{URL: lock.Field{Text: address.Text(), At: lock.In(file, address.Span())}, Extra: true})
			}
		}
	}
	addUV := func(file *scan.File, settings *document.Node) {
		for _, index := range settings.Get("index").Items() {
			add(file, index.Get("url"))
		}
		add(file, settings.Get("index-url"))
		add(file, settings.Get("extra-index-url").Items()...)
		add(file, settings.Get("find-links").Items()...)
	}
	// A broken file further up is another project's concern.
	quiet := &lock.Reader{File: r.File, Tree: r.Tree}
	folders := memberFolders(quiet)
	for dir := range lock.Upward(r.File.Dir()) {
		settings, file := lock.Load(quiet, path.Join(dir, "uv.toml"), document.ParseTOML)
		addUV(file, settings)
		folders = append(folders, dir)
	}
	for _, dir := range folders {
		root, file := lock.Load(quiet, path.Join(dir, "pyproject.toml"), document.ParseTOML)
		addUV(file, root.Get("tool", "uv"))
		for _, source := range root.Get("tool", "poetry", "source").Items() {
			add(file, source.Get("url"))
		}
	}
	return registries
}

// memberFolders returns the tree's names for the members of a uv workspace.
func memberFolders(r *lock.Reader) []string {
	root, _ := lock.Load(r, r.Path("pyproject.toml"), document.ParseTOML)
	folders := members(r, root)
	for i, folder := range folders {
		folders[i] = r.Path(folder)
	}
	return folders
}

func members(r *lock.Reader, pyproject *document.Node) []string {
	workspace := pyproject.Get("tool", "uv", "workspace")
	return r.Members("pyproject.toml", lock.Excluding(workspace.Get("members").Strings(), workspace.Get("exclude").Strings()))
}

// byName groups dependencies by name, in the order of their first mention,
// and leaves out what a build backend needs.
func byName(dependencies []manifest.Dependency) (names []string, groups map[string][]manifest.Dependency) {
	groups = map[string][]manifest.Dependency{}
	for _, d := range dependencies {
		if d.Kind == manifest.Build {
			continue
		}
		if groups[d.Name] == nil {
			names = append(names, d.Name)
		}
		groups[d.Name] = append(groups[d.Name], d)
	}
	return names, groups
}

// summarize returns what the declarations of one name accept, and whether every one
// has a marker, which may hold on no platform that the project supports.
func summarize(declarations []manifest.Dependency) (accepts []manifest.Spec, conditional bool) {
	conditional = true
	for _, d := range declarations {
		accepts, conditional = append(accepts, d.Spec), conditional && d.Conditional
	}
	return accepts, conditional
}
