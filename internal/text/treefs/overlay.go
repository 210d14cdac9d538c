package treefs

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"sort"
	"strings"
	"sync"
)

// File is one file of an overlay.
type File struct {
	Type fs.FileMode
	Size func() (int64, error)
	Read func() (io.ReadCloser, error)
}

// Text returns a regular file with this content.
func Text(content string) *File {
	return &File{
		Size: func() (int64, error) { return int64(len(content)), nil },
		Read: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(content)), nil },
	}
}

// From returns the file that store has under name, or nil if it has none.
func From(store Store, name string) *File {
	stat, err := store.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if stat.Type.IsDir() {
		// git lists a folder if it is another repository, or if it could not be opened.
		stat.Type = Submodule
		_, err = store.Children(name)
	}
	return &File{
		Type: stat.Type,
		Size: func() (int64, error) { return stat.Size, err },
		Read: func() (io.ReadCloser, error) { return store.Read(name) },
	}
}

// Texts returns a tree of regular files, by path.
func Texts(contents map[string]string) FS {
	files := make(map[string]*File, len(contents))
	for name, content := range contents {
		files[name] = Text(content)
	}
	return New(Overlay(nil, files))
}

// Relative turns any path into a name that a tree can hold, keeping its last elements.
func Relative(name string) string {
	name = path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))[1:]
	if name == "" {
		return "text"
	}
	return name
}

type overlay struct {
	under Store
	files map[string]*File
	// added are the names in files that are not deleted, sorted.
	added []string
	paths func() ([]string, error)
}

// Overlay returns under, which may be nil, with files laid over it. A nil file deletes its name.
func Overlay(under Store, files map[string]*File) Store {
	o := &overlay{under: under, files: files}
	o.added = slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return files[name] == nil })
	o.paths = sync.OnceValues(o.list)
	return o
}

func (o *overlay) Paths() ([]string, error) { return o.paths() }

func (o *overlay) list() ([]string, error) {
	if o.under == nil {
		return o.added, nil
	}
	below, err := o.under.Paths()
	if err != nil {
		return nil, err
	}
	all, added := make([]string, 0, len(below)+len(o.added)), o.added
	for _, name := range below {
		for len(added) > 0 && added[0] <= name {
			all, added = append(all, added[0]), added[1:]
		}
		if _, changed := o.files[name]; !changed {
			all = append(all, name)
		}
	}
	return append(all, added...), nil
}

// Below returns the part of a sorted list of paths that lies in dir.
func Below(paths []string, dir string) []string {
	if dir == "." {
		return paths
	}
	// '0' is the byte after '/'.
	return paths[sort.SearchStrings(paths, dir+"/"):sort.SearchStrings(paths, dir+"0")]
}

func (o *overlay) Children(dir string) ([]Child, error) {
	added := Below(o.added, dir)
	types := map[string]fs.FileMode{}
	children, err := []Child(nil), fs.ErrNotExist
	if o.under != nil {
		children, err = o.under.Children(dir)
	}
	if err != nil && (!errors.Is(err, fs.ErrNotExist) || len(added) == 0 && dir != ".") {
		return nil, err
	}
	for _, child := range children {
		if _, changed := o.files[path.Join(dir, child.Name)]; !changed {
			types[child.Name] = child.Type
		}
	}
	for _, name := range added {
		rest := name
		if dir != "." {
			rest = name[len(dir)+1:]
		}
		if first, _, deeper := strings.Cut(rest, "/"); deeper {
			types[first] = fs.ModeDir
		} else {
			types[first] = o.files[name].Type
		}
	}
	children = make([]Child, 0, len(types))
	for name, kind := range types {
		children = append(children, Child{name, kind})
	}
	return children, nil
}

func (o *overlay) Stat(name string) (Stat, error) {
	file, changed := o.files[name]
	switch {
	case file != nil:
		size, err := file.Size()
		return Stat{file.Type, size}, err
	case name == "." || len(Below(o.added, name)) > 0:
		return Stat{Type: fs.ModeDir}, nil
	case changed || o.under == nil:
		return Stat{}, fs.ErrNotExist
	default:
		return o.under.Stat(name)
	}
}

func (o *overlay) Read(name string) (io.ReadCloser, error) {
	file, changed := o.files[name]
	switch {
	case file != nil:
		return file.Read()
	case changed || o.under == nil:
		return nil, fs.ErrNotExist
	default:
		return o.under.Read(name)
	}
}
