package source

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"sync"

	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/internal/text/treefs"
)

// Around lists the files that may read the named ones, without a walk of the whole work tree:
// those that git tracks, and those in the folders above the named ones and in their tools' folders.
func (r *Root) Around(files []string) (treefs.Listing, error) {
	const deepest = 4
	found := map[string]fs.FileMode{}
	var visit func(dir string, depth int)
	visit = func(dir string, depth int) {
		children, _ := r.tree.Children(dir) // A folder that cannot be listed is reported by the scan that needs it.
		for _, child := range children {
			switch name := path.Join(dir, child.Name); {
			case !child.Type.IsDir():
				found[name] = child.Type
			case depth == 0 && (surface.IsHostFolder(child.Name) || child.Name == "hooks"), depth > 0 && depth < deepest && child.Name != "node_modules":
				visit(name, depth+1)
			}
		}
	}
	seen := map[string]bool{}
	for _, name := range files {
		for dir := path.Dir(name); !seen[dir]; dir = path.Dir(dir) {
			seen[dir] = true
			visit(dir, 0)
		}
	}
	if r.Repo == nil {
		return withFiles(treefs.Listing{}, found), nil
	}
	tracked, err := r.index()
	return withFiles(tracked.Listing, found), err
}

// ReadIndexEarly has git list the index in the background. Whoever needs the result gets the error.
func (r *Root) ReadIndexEarly() {
	if r.Repo != nil {
		go func() { _, _ = r.index() }()
	}
}

// indexed is the staged files.
type indexed struct {
	treefs.Store
	paths func() ([]string, error)
}

func (i *indexed) Paths() ([]string, error) { return i.paths() }

// listedByIndex takes the paths of the staged files from the index, which is read anyway.
func (r *Root) listedByIndex(staged treefs.Store) treefs.Store {
	return &indexed{staged, sync.OnceValues(func() ([]string, error) {
		index, err := r.index()
		onlyIntended := func(name string) bool {
			_, err := staged.Stat(name)
			return errors.Is(err, fs.ErrNotExist)
		}
		if err != nil || slices.ContainsFunc(index.Empty, onlyIntended) {
			return staged.Paths()
		}
		return index.Paths, nil
	})}
}

// withFiles returns a listing with further files, given with their types.
func withFiles(listing treefs.Listing, files map[string]fs.FileMode) treefs.Listing {
	if len(files) == 0 {
		return listing
	}
	// The lists are shared, and must not be sorted in place.
	listing.Paths, listing.Links = slices.Clip(listing.Paths), slices.Clone(listing.Links)
	for name, kind := range files {
		if listing.Paths = append(listing.Paths, name); kind == fs.ModeSymlink {
			listing.Links = append(listing.Links, name)
		}
	}
	slices.Sort(listing.Paths)
	slices.Sort(listing.Links)
	return treefs.Listing{Paths: slices.Compact(listing.Paths), Links: slices.Compact(listing.Links)}
}
