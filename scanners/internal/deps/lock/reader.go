package lock

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// Parser reads one format. An error means that there is no model at all.
type Parser func(*Reader) (*Lockfile, error)

// Reader gives a parser its lockfile and the files around it.
type Reader struct {
	File *scan.File
	Tree *scan.Tree
	// Problem is the first companion that could not be read. The lockfile is then
	// checked as if that file were absent.
	Problem error
}

// At returns the place of a node of the lockfile.
func (r *Reader) At(n *document.Node) Place { return In(r.File, n.Span()) }

// Field returns a scalar of the lockfile, and the zero Field for anything but a string.
func (r *Reader) Field(n *document.Node) Field {
	if n.Kind() != document.String {
		return Field{}
	}
	return Field{Text: n.Text(), At: r.At(n)}
}

// Start returns the lockfile's first line that is not blank, for what has no better place.
func (r *Reader) Start() Place {
	return Place{File: r.File, Span: r.File.Line(len(r.File.Text) - len(strings.TrimLeft(r.File.Text, " \t\n")))}
}

// Path returns the tree's name for a path that is relative to the lockfile's folder.
func (r *Reader) Path(elements ...string) string {
	return path.Join(r.File.Dir(), path.Join(elements...))
}

// Load parses a companion. The file is nil if it is absent or cannot be read.
func Load[T any](r *Reader, name string, parse func(string) (T, error)) (T, *scan.File) {
	var parsed T
	if !r.Tree.IsFile(name) {
		return parsed, nil
	}
	file, err := r.Tree.Open(name)
	if err == nil {
		if parsed, err = parse(file.Text); err == nil {
			return parsed, file
		}
		offset, cause := document.Explain(err)
		err = fmt.Errorf("at line %d, %s", strings.Count(file.Text[:offset], "\n")+1, cause)
	}
	if r.Problem == nil && !errors.Is(err, fs.ErrNotExist) {
		r.Problem = scan.Unparsable(r.Start().Start, fmt.Sprintf("it goes with %s, which cannot be read: %v", scan.Quote(name), err))
	}
	var nothing T
	return nothing, nil
}

// Verbatim is a parse function for Load that returns the text itself.
func Verbatim(text string) (string, error) { return text, nil }

// Invalid turns an error from package document into the scanner's.
func Invalid(err error) error { return scan.Unparsable(document.Explain(err)) }

// UnknownVersion is the error for a format version that is absent or not supported.
func UnknownVersion(version *document.Node, known string) error {
	if version == nil {
		return scan.Unparsable(0, "it does not state its format version, as if truncated")
	}
	return scan.Unparsable(version.Span().Start, "its format version is unknown (pawl reads "+known+")")
}

// Upward yields a folder and each one above it, ending with the tree's root.
func Upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := dir; yield(at) && at != path.Dir(at); {
			at = path.Dir(at)
		}
	}
}

// Members returns the folders, relative to the lockfile's, that hold a manifest of that
// name and match a workspace's globs.
func (r *Reader) Members(manifestName string, globs []string) []string {
	if len(globs) == 0 {
		return nil
	}
	var members []string
	for _, dir := range r.foldersWith(manifestName) {
		if member, inside := Relative(r.File.Dir(), dir); inside && member != "." && Selects(globs, member) {
			members = append(members, member)
		}
	}
	return members
}

type manifestKey string

func (r *Reader) foldersWith(name string) []string {
	return scan.Shared(r.Tree, manifestKey(name), func() (folders []string) {
		// The engine reports a tree that cannot be listed.
		paths, _ := r.Tree.Paths()
		for _, file := range paths {
			if path.Base(file) == name && !IsInstalled(file) {
				folders = append(folders, path.Dir(file))
			}
		}
		return folders
	})
}

// Relative returns the path of dir from root, if it is root or below it.
func Relative(root, dir string) (relative string, inside bool) {
	switch root {
	case dir:
		return ".", true
	case ".":
		return dir, true
	default:
		return strings.CutPrefix(dir, root+"/")
	}
}

// Selects reports whether a folder matches one of the globs and none of those that
// start with "!". As in a shell, a wildcard does not match a leading dot.
func Selects(globs []string, dir string) bool {
	matches := func(negated bool) bool {
		return slices.ContainsFunc(globs, func(glob string) bool {
			glob, isNegated := strings.CutPrefix(glob, "!")
			glob = strings.TrimPrefix(path.Clean(glob), "/")
			hidden := strings.Contains("/"+dir, "/.") && !strings.Contains("/"+glob, "/.")
			return isNegated == negated && !hidden && doublestar.MatchUnvalidated(glob, dir)
		})
	}
	return matches(false) && !matches(true)
}

// Excluding returns the globs followed by the exclusions in the form that Selects reads.
func Excluding(globs, exclusions []string) []string {
	for _, exclusion := range exclusions {
		globs = append(globs, "!"+path.Join(exclusion, "**"))
	}
	return globs
}

// MaxSameName is how many entries, or overrides, one package name may have.
// Each reference to the name is tried against them all.
const MaxSameName = 500

// CheckSameName returns an error if a name has too many entries.
func CheckSameName(entries int, at Place) error {
	if entries > MaxSameName {
		return scan.OverLimit(at.Start, "entries or overrides for one name", MaxSameName)
	}
	return nil
}

// IsInstalled reports whether the path is inside a node_modules.
func IsInstalled(name string) bool { return strings.Contains("/"+name, "/node_modules/") }

// IsSample reports whether the path is in a folder of test inputs,
// where manifests and lockfiles are often partial on purpose.
func IsSample(name string) bool {
	for element := range strings.SplitSeq(path.Dir(name), "/") {
		switch strings.Trim(element, "_") {
		case "testdata", "test-data", "test_data", "fixtures", "fixture", "test-fixtures", "test_fixtures", "testfixtures":
			return true
		}
	}
	return false
}
