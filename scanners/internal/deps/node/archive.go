package node

import (
	"path"
	"strings"

	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
)

// setSource gives a package its origin and its one artifact. An address on the web
// counts as a registry's, until markArchives finds that something asks for it.
func setSource(p *lock.Package, resolved lock.Field, hashes []lock.Hash) {
	address := lock.ParseAddress(resolved.Text)
	artifact := lock.Artifact{URL: resolved, Hashes: hashes}
	_, revision, isSnapshot := address.Snapshot()
	switch {
	case resolved.Text == "":
	case isSnapshot:
		p.Origin, p.Commit = lock.FromGit, revision
	case manifest.IsGitURL(resolved.Text):
		p.Origin, p.Commit = lock.FromGit, commitIn(address.Fragment)
	case address.Host == "":
		p.Origin = lock.FromDisk
	default:
		artifact.Holds = archiveIdentity(address.Path, p.Name)
	}
	p.Artifacts = append(p.Artifacts, artifact)
}

// commitIn reads a fragment such as "COMMIT", "COMMIT::path:a" or "workspace=a&commit=COMMIT".
func commitIn(fragment string) string {
	for part := range strings.FieldsFuncSeq(fragment, func(r rune) bool { return r == '&' || r == ':' }) {
		if commit := strings.TrimPrefix(part, "commit="); lock.IsCommit(commit) {
			return commit
		}
	}
	return ""
}

// markArchives tells apart the packages that are asked for by address from a registry's.
func markArchives(l *lock.Lockfile) {
	for _, p := range l.Packages {
		for _, need := range p.Needs {
			for _, spec := range need.Accepts {
				if target := need.Target; spec.Source == manifest.URL && target != nil && isDownloaded(target) {
					target.Origin, target.Artifacts[0].Holds = lock.FromURL, lock.Identity{}
				}
			}
		}
	}
}

func isDownloaded(p *lock.Package) bool {
	return (p.Origin == lock.FromRegistry || p.Origin == lock.FromGit) && len(p.Artifacts) > 0 &&
		p.Artifacts[0].URL.Text != "" && !manifest.IsGitURL(p.Artifacts[0].URL.Text)
}

// archiveIdentity returns the package that a registry's address stands for.
// The entry's name is needed only where a layout leaves the name's extent open.
func archiveIdentity(address, name string) lock.Identity {
	file, isTarball := strings.CutSuffix(path.Base(address), ".tgz")
	if !isTarball {
		// GitHub Packages: /download/@scope/name/VERSION/DIGEST.
		if rest, ok := strings.CutPrefix(address, "/download/@"); ok && strings.Count(rest, "/") == 3 {
			return lock.Identity{Name: "@" + path.Dir(path.Dir(rest)), Version: path.Base(path.Dir(rest))}
		}
		return lock.Identity{}
	}
	fileName, version := splitArchiveName(file, path.Base(name))
	folder := path.Dir(address)
	if fileName == "" {
		// JSR: /@jsr/name/VERSION.tgz.
		if strings.HasSuffix(folder, "/"+name) || strings.HasSuffix(folder, "/"+name+"/-") {
			return lock.Identity{Name: name, Version: version}
		}
		return lock.Identity{Name: trailingName(strings.TrimSuffix(folder, "/-")), Version: version}
	}
	if fileName != path.Base(name) && fileName != strings.ReplaceAll(strings.TrimPrefix(name, "@"), "/", "-") {
		return lock.Identity{Name: fileName, Version: version}
	}
	// The usual layout is /NAME/-/FILE, in which some registries repeat the scope or the version.
	for _, separator := range [...]string{"/-/", "/download/"} {
		if at := strings.LastIndex(address, separator); at > 0 && strings.Count(address[at+len(separator):], "/") <= 1 {
			return lock.Identity{Name: trailingName(address[:at]), Version: version}
		}
	}
	return lock.Identity{Name: name, Version: version}
}

// splitArchiveName splits "name-1.2.3". The name is "" when there is only a version.
func splitArchiveName(file, expected string) (name, version string) {
	if rest, ok := strings.CutPrefix(file, expected+"-"); ok && isVersion(rest) {
		return expected, rest
	}
	if isVersion(file) {
		return "", file
	}
	for i := range len(file) {
		if file[i] == '-' && isVersion(file[i+1:]) {
			return file[:i], file[i+1:]
		}
	}
	return file, ""
}

// isVersion reports whether the text begins with a number and a dot.
func isVersion(text string) bool {
	text = strings.TrimPrefix(text, "v")
	rest := strings.TrimLeft(text, "0123456789")
	return rest != text && strings.HasPrefix(rest, ".")
}

// trailingName returns the package name, with any scope, in which a path ends.
func trailingName(folder string) string {
	last := strings.LastIndexByte(folder, '/')
	if scope := strings.LastIndexByte(folder[:max(last, 0)], '/') + 1; last > 0 && folder[scope] == '@' {
		return folder[scope:]
	}
	return folder[last+1:]
}
