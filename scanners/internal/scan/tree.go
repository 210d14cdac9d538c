package scan

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"sync"
)

// MaxCompanionSize is the largest file, in bytes, that Tree.Open reads.
const MaxCompanionSize = 64 << 20

// Tree is the scanned repository: a work tree, an index or a commit.
type Tree struct {
	fsys   fs.FS
	paths  func() ([]string, error)
	shared sync.Map
	// folders remembers whether a symlink lies on the way to a folder.
	folders sync.Map
}

// NewTree returns the tree of the files in fsys.
func NewTree(fsys fs.FS) *Tree {
	return &Tree{fsys: fsys, paths: sync.OnceValues(func() ([]string, error) { return list(fsys) })}
}

// FS returns the files undecoded, for the engine.
func (t *Tree) FS() fs.FS { return t.fsys }

// Paths lists everything but folders, sorted. Callers must not change the list.
// The first call takes time in proportion to the repository.
func (t *Tree) Paths() ([]string, error) { return t.paths() }

func list(fsys fs.FS) ([]string, error) {
	// pawl's own sources know their files without a walk.
	if lister, ok := fsys.(interface{ Paths() ([]string, error) }); ok {
		return lister.Paths()
	}
	var paths []string
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if name == "." {
			return err
		}
		// A folder that cannot be listed stays in, so that it is reported as unread.
		if err != nil || !entry.IsDir() {
			paths = append(paths, name)
		}
		return nil
	})
	slices.Sort(paths)
	return paths, err
}

// IsFile reports whether name leads to a regular file.
func (t *Tree) IsFile(name string) bool {
	_, info, err := t.Follow(name)
	return err == nil && info.Mode().IsRegular()
}

// ReadDir lists the folder that dir leads to, sorted by name. A link to a file is listed as
// a file. One to a folder stays a link, so that no walk goes round in a loop.
func (t *Tree) ReadDir(dir string) ([]fs.DirEntry, error) {
	if target, info := t.Resolve(dir); info != nil {
		dir = target
	}
	entries, err := fs.ReadDir(t.fsys, dir)
	for i, entry := range entries {
		if entry.Type() != fs.ModeSymlink {
			continue
		}
		if _, info := t.Resolve(path.Join(dir, entry.Name())); info != nil && info.Mode().IsRegular() {
			entries[i] = linkedFile{fs.FileInfoToDirEntry(info), entry.Name()}
		}
	}
	return entries, err
}

type linkedFile struct {
	fs.DirEntry
	name string
}

func (f linkedFile) Name() string { return f.name }

// Open reads and decodes a companion, anew on each call. The error is fs.ErrNotExist
// when the name does not lead to a regular file in the tree.
func (t *Tree) Open(name string) (*File, error) {
	target, info, err := t.Follow(name)
	switch {
	case errors.Is(err, ErrOutside), err == nil && !info.Mode().IsRegular():
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	case err != nil:
		return nil, err
	case info.Size() > MaxCompanionSize:
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", Quote(name), MaxCompanionSize>>20)
	}
	file, err := t.fsys.Open(target)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	raw := make([]byte, info.Size())
	if _, err := io.ReadFull(file, raw); err != nil {
		return nil, &fs.PathError{Op: "read", Path: name, Err: err}
	}
	decoded := Decode(name, raw)
	if target != name {
		decoded.Target = target
	}
	return decoded, nil
}

// Shared returns what build returns, calling it once for each key in this tree's life.
// Give each use its own key type. The value is seen by many passes at once, and must
// not refer to Pass.File.
func Shared[K comparable, V any](tree *Tree, key K, build func() V) V {
	once, ok := tree.shared.Load(key)
	if !ok {
		once, _ = tree.shared.LoadOrStore(key, sync.OnceValue(build))
	}
	return once.(func() V)()
}
