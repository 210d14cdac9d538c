package scan

import (
	"errors"
	"io/fs"
	"path"
	"strings"
)

// ErrOutside is the error for a name that leads out of the tree.
var ErrOutside = errors.New("it leads out of the repository")

// Follow returns the name in the tree that a name leads to. It reads links, and never
// opens what they point at. A loop is fs.ErrNotExist.
func (t *Tree) Follow(name string) (string, fs.FileInfo, error) {
	if !t.isLinkedFolder(path.Dir(name)) {
		switch info, err := fs.Lstat(t.fsys, name); {
		case errors.Is(err, fs.ErrNotExist):
			return "", nil, err
		case err == nil && info.Mode().Type() != fs.ModeSymlink:
			return name, info, nil
		}
	}
	return t.walk(name)
}

// Resolve is Follow for callers that need no reason. The info is nil if the name leads nowhere.
func (t *Tree) Resolve(name string) (string, fs.FileInfo) {
	target, info, _ := t.Follow(name)
	return target, info
}

// isLinkedFolder saves a walk for each name in an ordinary folder.
func (t *Tree) isLinkedFolder(dir string) bool {
	if linked, known := t.folders.Load(dir); known {
		return linked.(bool)
	}
	target, _, err := t.walk(dir)
	linked := err == nil && target != dir
	t.folders.Store(strings.Clone(dir), linked)
	return linked
}

func (t *Tree) walk(name string) (string, fs.FileInfo, error) {
	const mostHops = 40
	resolved, rest := ".", name
	if path.IsAbs(name) || name == "" {
		return "", nil, ErrOutside
	}
	var info fs.FileInfo
	for hops := 0; rest != ""; {
		var element string
		element, rest, _ = strings.Cut(rest, "/")
		next := path.Join(resolved, element)
		var err error
		if info, err = fs.Lstat(t.fsys, next); errors.Is(err, fs.ErrInvalid) {
			return "", nil, ErrOutside
		} else if err != nil {
			return "", nil, err
		}
		if info.Mode().Type() != fs.ModeSymlink {
			resolved = next
			continue
		}
		target, err := fs.ReadLink(t.fsys, next)
		switch hops++; {
		case err != nil:
			return "", nil, err
		case hops > mostHops:
			return "", nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
		case path.IsAbs(target), strings.HasPrefix(target[min(1, len(target)):], ":/"):
			return "", nil, ErrOutside
		}
		rest = target + "/" + rest
	}
	return resolved, info, nil
}
