package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
)

// IsPylock reports whether a file's name is pylock.toml or pylock.NAME.toml.
func IsPylock(name string) bool {
	return strings.HasPrefix(name, "pylock.") && strings.HasSuffix(name, ".toml") && strings.Count(name, ".") <= 2
}

// ParsePylock reads the lockfile of PEP 751, which does not say what the project asked for.
func ParsePylock(r *lock.Reader) (*lock.Lockfile, error) {
	root, err := document.ParseTOML(r.File.Text)
	if err != nil {
		return nil, lock.Invalid(err)
	}
	if version := root.Get("lock-version"); !strings.HasPrefix(version.Text()+".", "1.") {
		return nil, lock.UnknownVersion(version, "1")
	}
	out := &lock.Lockfile{Ecosystem: lock.PyPI, Repair: "pip lock", Unrooted: true, ImplicitRegistry: true}
	switch tool := root.Get("created-by").Text(); tool {
	case "uv":
		out.Repair = "uv export --format pylock.toml"
	case "pdm":
		out.Repair = "pdm lock"
	}
	for _, node := range root.Get("packages").Items() {
		p, err := newPackage(r, node)
		if err != nil {
			return nil, err
		}
		readPylockSource(r, out.Add(p), node)
	}
	return out, nil
}

func readPylockSource(r *lock.Reader, p *lock.Package, node *document.Node) {
	files := slices.Concat([]*document.Node{node.Get("sdist")}, node.Get("wheels").Items())
	switch vcs, archive := node.Get("vcs"), node.Get("archive"); {
	case vcs.Get("type").Text() == "git" && vcs.Get("url") != nil:
		p.Origin, p.Commit = lock.FromGit, vcs.Get("commit-id").Text()
		p.Artifacts = []lock.Artifact{{URL: r.Field(vcs.Get("url"))}}
		return
	case archive.Get("url") != nil:
		p.Origin, files = lock.FromURL, []*document.Node{archive}
	case cmp.Or(vcs, archive, node.Get("directory")) != nil:
		p.Origin = lock.FromDisk
		return
	}
	for _, file := range files {
		if file == nil {
			continue
		}
		// The address decides what is downloaded, whatever name the entry gives it.
		address := lock.ParseAddress(cmp.Or(file.Get("url"), file.Get("path")).Text())
		addFile(r, p, cmp.Or(path.Base(address.Path), file.Get("name").Text()), file)
		artifact := &p.Artifacts[len(p.Artifacts)-1]
		for _, raw := range file.Get("hashes").Entries() {
			if algorithm := strings.ToLower(raw.Name()); lock.KnowsAlgorithm(algorithm) {
				artifact.Hashes = append(artifact.Hashes, lock.HexHash(algorithm, raw.Value.Text(), r.At(raw.Value)))
			}
		}
	}
	index := r.Field(node.Get("index"))
	// pip names no index, so the host of the files stands for it.
	if index.Text == "" && len(p.Artifacts) > 0 && lock.ParseAddress(p.Artifacts[0].URL.Text).Host != lock.PyPIFiles {
		index = p.Artifacts[0].URL
	}
	if p.Origin == lock.FromRegistry && !manifest.IsPyPI(index.Text) {
		p.Index = index
	}
}
