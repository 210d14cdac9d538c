// Package inventory lists the packages in the formats that have no integrity checks, and
// names the formats that have no reader. It may import lock, scan and internal/parse.
package inventory

import (
	"io"
	"path"
	"slices"
	"strings"

	"github.com/google/osv-scanner/pkg/lockfile"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
	"github.com/pawl/pawl/scanners/internal/scan"
)

func extractorFor(name string) lockfile.Extractor {
	switch path.Base(name) {
	case "composer.lock":
		return lockfile.ComposerLockExtractor{}
	case "conan.lock":
		return lockfile.ConanLockExtractor{}
	case "Gemfile.lock", "gems.locked":
		return lockfile.GemfileLockExtractor{}
	case "gradle.lockfile", "buildscript-gradle.lockfile":
		return lockfile.GradleLockExtractor{}
	case "verification-metadata.xml":
		return lockfile.GradleVerificationMetadataExtractor{}
	case "mix.lock":
		return mixExtractor{}
	case "packages.lock.json":
		return lockfile.NuGetLockExtractor{}
	case "pdm.lock":
		return lockfile.PdmLockExtractor{}
	case "Pipfile.lock":
		return lockfile.PipenvLockExtractor{}
	case "pom.xml":
		return pomExtractor{}
	case "pubspec.lock":
		return lockfile.PubspecLockExtractor{}
	case "renv.lock":
		return lockfile.RenvLockExtractor{}
	default:
		return nil
	}
}

// Recognizes reports whether Parse reads the file at this path.
func Recognizes(name string) bool {
	return extractorFor(name) != nil || path.Base(name) == "deno.lock" || manifest.IsRequirements(name)
}

// IsLockfile reports whether a file that Parse reads is a lockfile, and not a manifest.
func IsLockfile(name string) bool {
	return path.Base(name) != "pom.xml" && !manifest.IsRequirements(name)
}

// Parse returns a model that has only names, versions and places.
func Parse(r *lock.Reader) (*lock.Lockfile, error) {
	extractor := extractorFor(r.File.Path)
	switch {
	case r.File.Name() == "deno.lock":
		return parseDeno(r)
	case extractor == nil:
		return parseRequirements(r)
	}
	if err := document.CheckConflict(r.File.Text); err != nil {
		return nil, lock.Invalid(err)
	}
	details, err := extractor.Extract(source{Reader: strings.NewReader(r.File.Text), path: r.File.Path})
	if err != nil {
		// The library's errors quote the file.
		return nil, scan.Unparsable(0, "it is malformed, truncated or of an unknown format version")
	}
	slices.SortFunc(details, func(a, b lockfile.PackageDetails) int {
		return strings.Compare(a.Name+" "+a.Version, b.Name+" "+b.Version)
	})
	out := &lock.Lockfile{}
	places := indexWords(r.File.Text)
	for _, detail := range details {
		// Version 0 is how the library reports a Maven range with no lower end.
		if detail.Version != "" && detail.Version != "0" {
			out.Ecosystem = lock.Ecosystem(detail.Ecosystem)
			out.Add(&lock.Package{Name: detail.Name, Version: detail.Version, At: places.find(r, detail.Name, detail.Version)})
		}
	}
	return out, nil
}

// parseRequirements lists the pinned requirements. A range names no version to look up.
func parseRequirements(r *lock.Reader) (*lock.Lockfile, error) {
	dependencies, err := manifest.Direct(r.File.Path, r.File.Text)
	if err != nil {
		return nil, lock.Invalid(err)
	}
	out := &lock.Lockfile{Ecosystem: lock.PyPI}
	for _, d := range dependencies {
		if version := d.Pinned(); version != "" {
			out.Add(&lock.Package{Name: d.Name, Version: version, At: lock.In(r.File, d.Span)})
		}
	}
	return out, nil
}

// source gives a text to the library, and keeps it from opening other files.
type source struct {
	io.Reader
	path string
}

func (s source) Path() string { return s.path }

func (source) Open(string) (lockfile.NestedDepFile, error) { return nil, lockfile.ErrOpenNotSupported }

// words holds the offsets of everything in a text that could be a name or a version.
// The library gives no places, so a package's is found from these.
type words map[string][]int

func indexWords(text string) words {
	index, start := words{}, 0
	for i := 0; i <= len(text); i++ {
		if i == len(text) || text[i] <= ' ' || strings.IndexByte(`"'<>()[]{},:=#`, text[i]) >= 0 {
			if i > start {
				index[text[start:i]] = append(index[text[start:i]], start)
			}
			start = i + 1
		}
	}
	return index
}

// find returns the mention of the name that the version follows most closely.
func (w words) find(r *lock.Reader, name, version string) lock.Place {
	// Maven's names are GROUP:ARTIFACT, and Conan writes NAME/VERSION.
	name = name[strings.LastIndexByte(name, ':')+1:]
	if len(w[name]) == 0 {
		name += "/" + version
	}
	if len(w[name]) == 0 {
		return r.Start()
	}
	best, shortest := w[name][0], len(r.File.Text)
	for _, at := range w[name] {
		if next, _ := slices.BinarySearch(w[version], at); next < len(w[version]) && w[version][next]-at < shortest {
			best, shortest = at, w[version][next]-at
		}
	}
	return lock.Place{File: r.File, Span: scan.Span{Start: best, End: best + len(name)}}
}
