package treefs

import (
	"io/fs"
	"slices"
	"sync/atomic"
)

// Listing names files of a tree without their content. Both lists are sorted.
type Listing struct {
	// Paths are everything but folders, and Links the symlinks among them.
	Paths, Links []string
}

// Watch is a file system that notes whether anything that was asked of it depends on some changed paths.
type Watch struct {
	under   fs.FS
	changed []string
	touched atomic.Bool
}

// NewWatch returns a watch on the sorted paths, which need not exist.
func NewWatch(under fs.FS, changed []string) *Watch { return &Watch{under: under, changed: changed} }

// Touched reports whether an answer so far could differ because of the changed paths.
func (w *Watch) Touched() bool { return w.touched.Load() }

// note counts a folder that holds a changed path only if it was listed or is missing.
func (w *Watch) note(name string, orBelow bool) {
	if _, changed := slices.BinarySearch(w.changed, name); changed || orBelow && len(Below(w.changed, name)) > 0 {
		w.touched.Store(true)
	}
}

// Open implements fs.FS.
func (w *Watch) Open(name string) (fs.File, error) {
	w.note(name, true)
	return w.under.Open(name)
}

// Lstat implements fs.ReadLinkFS.
func (w *Watch) Lstat(name string) (fs.FileInfo, error) {
	info, err := fs.Lstat(w.under, name)
	w.note(name, err != nil)
	return info, err
}

// ReadLink implements fs.ReadLinkFS.
func (w *Watch) ReadLink(name string) (string, error) {
	w.note(name, false)
	return fs.ReadLink(w.under, name)
}

// ReadDir implements fs.ReadDirFS.
func (w *Watch) ReadDir(dir string) ([]fs.DirEntry, error) {
	w.note(dir, true)
	return fs.ReadDir(w.under, dir)
}
