// Package safepath decides whether a path that came from outside stays within a root folder. It imports
// only the standard library.
//
// [Resolve] follows symbolic links and is the one to reach for. [Lexical] looks only at
// the text. Both return a [ContainedPath]: use that from then on, never the input.
package safepath

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"strings"
)

// Policy says whether an absolute name is considered. No policy loosens containment.
type Policy uint8

const (
	// RelativeOnly rejects every absolute name. It is the zero value.
	RelativeOnly Policy = iota
	// AbsoluteInsideRoot also accepts an absolute name that lies within the root.
	AbsoluteInsideRoot
)

// A rejection is an [*fs.PathError] that holds the name as given, and wraps one of these.
var (
	// ErrEscapes means that the name leaves the root, or passes through a link that
	// does or that leads nowhere.
	ErrEscapes = errors.New("path is not within the root")
	// ErrInvalid means that the input was refused for its form.
	ErrInvalid = errors.New("invalid path")
)

// Resolve returns the place that name leads to from root, following the symbolic links
// in both. The end of either may not exist yet. The root itself counts as contained.
func Resolve(root, name string, policy Policy) (ContainedPath, error) {
	return contain(root, name, policy, locateOnDisk)
}

// TryResolve is [Resolve] for callers that do not need the cause of a rejection.
func TryResolve(root, name string, policy Policy) (ContainedPath, bool) {
	path, err := Resolve(root, name, policy)
	return path, err == nil
}

// Lexical is like [Resolve], but only normalises the text. It is blind to links, so
// open the result through its own methods, or refuse links in another way.
func Lexical(root, name string, policy Policy) (ContainedPath, error) {
	return contain(root, name, policy, locateInText)
}

// TryLexical is [Lexical] for callers that do not need the cause of a rejection.
func TryLexical(root, name string, policy Policy) (ContainedPath, bool) {
	path, err := Lexical(root, name, policy)
	return path, err == nil
}

// A locator returns the absolute, clean forms of a root and of a name seen from it.
type locator func(root, name string) (base, candidate string, err error)

func contain(root, name string, policy Policy, locate locator) (ContainedPath, error) {
	reject := func(err error) (ContainedPath, error) {
		return ContainedPath{}, &fs.PathError{Op: "safepath", Path: name, Err: err}
	}
	if flaw := inputFlaw(root, name, policy); flaw != "" {
		return reject(fmt.Errorf("%w: %s", ErrInvalid, flaw))
	}
	base, candidate, err := locate(root, name)
	if err != nil {
		return reject(err)
	}
	rel, ok := within(base, candidate)
	if !ok {
		return reject(ErrEscapes)
	}
	return ContainedPath{root: base, rel: rel}, nil
}

// within is the one comparison: candidate is root, or lies beneath it on a component boundary.
func within(root, candidate string) (rel string, ok bool) {
	rel, err := filepath.Rel(root, candidate)
	return rel, err == nil && filepath.IsLocal(rel)
}

func inputFlaw(root, name string, policy Policy) string {
	switch {
	case root == "":
		return "the root is empty"
	case name == "":
		return "the name is empty"
	case strings.ContainsRune(root, 0), strings.ContainsRune(name, 0):
		return "it holds a NUL byte"
	case filepath.IsAbs(name) && policy != AbsoluteInsideRoot:
		return "it is absolute"
	case runtime.GOOS != "windows":
		return ""
	case filepath.IsAbs(name):
		return windowsFlaw(strings.TrimLeft(name[len(filepath.VolumeName(name)):], `\/`))
	default:
		return windowsFlaw(name)
	}
}

func locateInText(root, name string) (base, candidate string, err error) {
	base, err = filepath.Abs(root)
	if filepath.IsAbs(name) {
		return base, filepath.Clean(name), err
	}
	return base, filepath.Join(base, name), err
}
