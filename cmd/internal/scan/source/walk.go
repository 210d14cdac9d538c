package source

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/pawl/pawl/cmd/internal/scan/git"
)

// listing is what one folder holds.
type listing struct {
	files, dirs []string
	err         error
}

// walk lists everything below dir but folders and git's own files.
// A folder that cannot be listed is kept, so that it is reported as unread.
func (t *workTree) walk(dir string) ([]string, error) {
	var paths []string
	for level := []string{dir}; len(level) > 0; {
		var next []string
		for i, found := range t.listAll(level) {
			if found.err != nil && level[i] == "." {
				return nil, found.err
			}
			if found.err != nil {
				paths = append(paths, level[i])
			}
			paths, next = append(paths, found.files...), append(next, found.dirs...)
		}
		level = next
	}
	slices.Sort(paths)
	return paths, nil
}

// listAll uses every core, since no file is scanned until the walk has ended.
func (t *workTree) listAll(dirs []string) []listing {
	listings := make([]listing, len(dirs))
	var taken atomic.Int64
	var group sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(dirs)) {
		group.Go(func() {
			for i := int(taken.Add(1)) - 1; i < len(dirs); i = int(taken.Add(1)) - 1 {
				listings[i] = t.list(dirs[i])
			}
		})
	}
	group.Wait()
	return listings
}

func (t *workTree) list(dir string) listing {
	children, err := t.Children(dir)
	found, prefix := listing{files: make([]string, 0, len(children)), err: err}, dir+"/"
	if dir == "." {
		prefix = ""
	}
	for _, child := range children {
		switch name := prefix + child.Name; {
		case child.Name == ".git" && git.IsTop(t.onDisk(dir)):
		case child.Type.IsDir():
			t.realDirs.Store(name, true)
			found.dirs = append(found.dirs, name)
		default:
			found.files = append(found.files, name)
		}
	}
	// Sorted runs make the last sort quick.
	slices.Sort(found.files)
	return found
}
