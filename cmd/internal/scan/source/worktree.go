// Package source finds what a scan is to read: a work tree, named paths, or a change.
// It may import git, safepath and internal.
package source

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/pawl/pawl/cmd/internal/scan/git"
	"github.com/pawl/pawl/internal/text/treefs"
)

// workTree is a folder on disk. No name in it leads through a symlink.
type workTree struct {
	root  string
	paths func() ([]string, error)
	// realDirs remembers which folders are folders indeed.
	realDirs sync.Map
}

func newWorkTree(root string, repo *git.Repo) *workTree {
	t := &workTree{root: root}
	t.paths = sync.OnceValues(func() ([]string, error) {
		if repo != nil {
			return repo.Files()
		}
		return t.walk(".")
	})
	return t
}

func (t *workTree) Paths() ([]string, error) { return t.paths() }

func (t *workTree) onDisk(name string) string {
	return t.root + string(filepath.Separator) + filepath.FromSlash(name)
}

// reach checks that the way to name leads through folders only.
func (t *workTree) reach(name string) error {
	if filepath.Separator != '/' && !filepath.IsLocal(name) {
		return fs.ErrInvalid
	}
	slash := strings.LastIndexByte(name, '/')
	if slash < 0 {
		return nil
	}
	return t.enter(name[:slash])
}

func (t *workTree) enter(dir string) error {
	if _, known := t.realDirs.Load(dir); known {
		return nil
	}
	stat, err := t.Stat(dir)
	if err == nil && !stat.Type.IsDir() {
		return treefs.ErrGone
	}
	if err == nil {
		t.realDirs.Store(strings.Clone(dir), true)
	}
	return err
}

func (t *workTree) Stat(name string) (treefs.Stat, error) {
	if err := t.reach(name); err != nil {
		return treefs.Stat{}, err
	}
	stat, err := lstat(t.onDisk(name))
	if errors.Is(err, fs.ErrNotExist) {
		err = treefs.ErrGone
	}
	return stat, err
}

func (t *workTree) Children(dir string) ([]treefs.Child, error) {
	if err := t.enter(path.Clean(dir)); err != nil {
		return nil, err
	}
	folder, err := os.Open(t.onDisk(dir))
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	entries, err := folder.ReadDir(-1)
	children := make([]treefs.Child, len(entries))
	for i, entry := range entries {
		children[i] = treefs.Child{Name: entry.Name(), Type: entry.Type()}
	}
	return children, err
}

func (t *workTree) Read(name string) (io.ReadCloser, error) {
	if err := t.reach(name); err != nil {
		return nil, err
	}
	content, err := openNoFollow(t.onDisk(name))
	if err != nil {
		if target, linkErr := os.Readlink(t.onDisk(name)); linkErr == nil {
			return io.NopCloser(strings.NewReader(filepath.ToSlash(target))), nil
		}
	}
	return content, err
}
