// Package treefs presents a store of files (a work tree, a commit, texts in memory) as an fs.FS that
// follows no symlink and accepts names that are not UTF-8. It may import only charset.
package treefs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/pawl/pawl/internal/text/charset"
)

// Store holds files under slash-separated relative names. It is safe for concurrent use.
type Store interface {
	// Paths lists everything but folders, sorted.
	Paths() ([]string, error)
	// Children lists a folder, in any order.
	Children(dir string) ([]Child, error)
	// Stat describes a file, link or folder.
	Stat(name string) (Stat, error)
	// Read returns the content of a regular file, or the target of a link.
	Read(name string) (io.ReadCloser, error)
}

// ErrGone is a work tree's fs.ErrNotExist. git can list such a file, once it is deleted
// or in a sparse checkout, and a scan counts it instead of failing.
var ErrGone = fmt.Errorf("%w in the work tree", fs.ErrNotExist)

// Submodule is the type of another repository inside a commit.
const Submodule = fs.ModeIrregular | fs.ModeSocket

// Stat is what a store knows of a name.
type Stat struct {
	Type fs.FileMode
	Size int64
}

// Child is one entry of a folder.
type Child struct {
	Name string
	Type fs.FileMode
}

// FS is a Store as an fs.FS.
type FS struct{ store Store }

// New returns the files of store.
func New(store Store) FS { return FS{store} }

// Paths lists everything but folders, sorted, without a walk.
func (f FS) Paths() ([]string, error) { return f.store.Paths() }

func valid(name string) bool { return fs.ValidPath(strings.ToValidUTF8(name, "?")) }

func pathError(op, name string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return &fs.PathError{Op: op, Path: name, Err: err}
}

// Lstat implements fs.ReadLinkFS.
func (f FS) Lstat(name string) (fs.FileInfo, error) {
	if !valid(name) {
		return nil, pathError("stat", name, fs.ErrInvalid)
	}
	stat, err := f.store.Stat(name)
	if err != nil {
		return nil, pathError("stat", name, err)
	}
	return info{name, stat}, nil
}

// ReadLink implements fs.ReadLinkFS.
func (f FS) ReadLink(name string) (string, error) {
	const longestTarget = 4096
	if info, err := f.Lstat(name); err != nil || info.Mode()&fs.ModeSymlink == 0 {
		return "", pathError("readlink", name, errors.Join(err, fs.ErrInvalid))
	}
	link, err := f.Open(name)
	if err != nil {
		return "", err
	}
	defer link.Close()
	target, err := io.ReadAll(io.LimitReader(link, longestTarget))
	return string(target), err
}

// ReadDir implements fs.ReadDirFS.
func (f FS) ReadDir(dir string) ([]fs.DirEntry, error) {
	if !valid(dir) {
		return nil, pathError("readdir", dir, fs.ErrInvalid)
	}
	children, err := f.store.Children(dir)
	if err != nil {
		return nil, pathError("readdir", dir, err)
	}
	entries := make([]fs.DirEntry, len(children))
	for i, child := range children {
		entries[i] = entry{f, dir, child}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

// Open opens a regular file or a link's text. Look at the name with Lstat first;
// folders are listed with ReadDir.
func (f FS) Open(name string) (fs.File, error) {
	if !valid(name) {
		return nil, pathError("open", name, fs.ErrInvalid)
	}
	content, err := f.store.Read(name)
	if err != nil {
		return nil, pathError("open", name, err)
	}
	return &file{content, f, name}, nil
}

// Stat implements fs.StatFS, without following links.
func (f FS) Stat(name string) (fs.FileInfo, error) { return f.Lstat(name) }

type file struct {
	io.ReadCloser
	fsys FS
	name string
}

func (f *file) Stat() (fs.FileInfo, error) { return f.fsys.Lstat(f.name) }

type info struct {
	name string
	stat Stat
}

func (i info) Name() string       { return path.Base(i.name) }
func (i info) Size() int64        { return i.stat.Size }
func (i info) Mode() fs.FileMode  { return i.stat.Type }
func (i info) ModTime() time.Time { return time.Time{} }
func (i info) IsDir() bool        { return i.stat.Type.IsDir() }
func (i info) Sys() any           { return nil }

type entry struct {
	fsys  FS
	dir   string
	child Child
}

func (e entry) Name() string               { return e.child.Name }
func (e entry) IsDir() bool                { return e.child.Type.IsDir() }
func (e entry) Type() fs.FileMode          { return e.child.Type }
func (e entry) Info() (fs.FileInfo, error) { return e.fsys.Lstat(path.Join(e.dir, e.child.Name)) }

// ReadText returns the decoded text of a small file that must be text, such as a policy.
// A file that is absent gives "" and no error.
func ReadText(fsys fs.FS, name string, limit int64) (string, error) {
	info, err := fs.Lstat(fsys, name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a regular file, and pawl follows no symlink", name)
	case info.Size() > limit:
		return "", fmt.Errorf("%s is larger than the limit of %d MiB", name, limit>>20)
	}
	raw, err := fs.ReadFile(fsys, name)
	return charset.Read(raw), err
}
