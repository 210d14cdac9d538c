package git

import (
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/text/treefs"
)

// Entry is a file as git stores it. The zero value is no file.
type Entry struct {
	ID   ID
	Type fs.FileMode
}

// IsRegular reports whether the entry is a file with content.
func (e Entry) IsRegular() bool { return e.ID != "" && e.Type.IsRegular() }

func typeOf(mode string) fs.FileMode {
	switch strings.TrimLeft(mode, "0") {
	case "40000":
		return fs.ModeDir
	case "120000":
		return fs.ModeSymlink
	case "160000":
		return treefs.Submodule
	default:
		return 0
	}
}

// File returns the entry for an overlay, or nil for the zero entry.
func (r *Repo) File(e Entry) *treefs.File {
	if e.ID == "" {
		return nil
	}
	return &treefs.File{
		Type: e.Type,
		Size: func() (int64, error) { return r.sizeOf(e, "") },
		Read: func() (io.ReadCloser, error) { return r.read(e.ID, "") },
	}
}

// commit reads folders as they are asked for, so a small change costs the same in any repository.
type commit struct {
	repo  *Repo
	id    ID
	paths func() ([]string, error)

	mu      sync.Mutex
	folders map[string]map[string]Entry
	// entered counts the folders that were read in each folder.
	entered map[string]int
}

// Commit returns the files of a commit. The zero id, as before the first commit, has none.
func (r *Repo) Commit(id ID) treefs.Store {
	if id == "" {
		return treefs.Overlay(nil, nil)
	}
	c := &commit{repo: r, id: id, folders: map[string]map[string]Entry{}, entered: map[string]int{}}
	c.paths = sync.OnceValues(func() ([]string, error) {
		out, err := r.output(nil, "ls-tree", "-r", "-z", "--name-only", "--full-tree", string(id))
		paths := records(out)
		slices.Sort(paths)
		return paths, err
	})
	return c
}

func (c *commit) Paths() ([]string, error) { return c.paths() }

func (c *commit) entry(name string) (Entry, error) {
	if name == "." {
		return Entry{ID: c.id + "^{tree}", Type: fs.ModeDir}, nil
	}
	folder, err := c.folder(path.Dir(name))
	if err != nil {
		return Entry{}, err
	}
	entry, ok := folder[path.Base(name)]
	if !ok {
		return Entry{}, fs.ErrNotExist
	}
	return Entry{ID(hex.EncodeToString([]byte(entry.ID))), entry.Type}, nil
}

func (c *commit) folder(dir string) (map[string]Entry, error) {
	if folder, ok := c.folders[dir]; ok {
		return folder, nil
	}
	entry, err := c.entry(dir)
	if err != nil {
		return nil, err
	}
	if !entry.Type.IsDir() {
		return nil, fs.ErrNotExist
	}
	parent := path.Dir(dir)
	if c.entered[parent]++; c.entered[parent] == manySiblings && c.readBelow(parent) && c.folders[dir] != nil {
		return c.folders[dir], nil
	}
	tree, err := c.repo.contents.load(entry.ID)
	if err != nil {
		return nil, err
	}
	folder, ok := parseTree(string(tree.content), len(c.id)/2)
	if !ok {
		return nil, fmt.Errorf("git tree %.12s is malformed", entry.ID)
	}
	c.folders[dir] = folder
	return folder, nil
}

// manySiblings is how many folders in one are read singly. Who wants more, as of skills, is likely to want them all.
const manySiblings = 128

// readBelow reads all the folders below one at once. If that fails, each is left to fail by itself.
func (c *commit) readBelow(dir string) bool {
	entry, err := c.entry(dir)
	if err != nil {
		return false
	}
	out, err := c.repo.output(nil, "ls-tree", "-r", "-t", "-z", "--full-tree", string(entry.ID))
	if err != nil {
		return false
	}
	folders := map[string]map[string]Entry{}
	for _, record := range records(out) {
		header, name, _ := strings.Cut(record, "\t")
		mode, _, _ := strings.Cut(header, " ")
		id, err := hex.DecodeString(header[strings.LastIndexByte(header, ' ')+1:])
		// A tree can be made with names that no path leads to, such as "..".
		if err != nil || !fs.ValidPath(name) {
			return false
		}
		folder, base := path.Split(name)
		if folders[folder] == nil {
			folders[folder] = map[string]Entry{}
		}
		folders[folder][base] = Entry{ID(id), typeOf(mode)}
	}
	for folder, entries := range folders {
		c.folders[path.Join(dir, folder)] = entries
	}
	return true
}

// parseTree reads entries of the form "mode name\0" and an id of idSize bytes. It leaves the ids in binary.
func parseTree(raw string, idSize int) (map[string]Entry, bool) {
	folder := make(map[string]Entry, len(raw)/(2*idSize))
	for len(raw) > 0 {
		header, rest, _ := strings.Cut(raw, "\x00")
		mode, name, ok := strings.Cut(header, " ")
		if !ok || len(rest) < idSize {
			return nil, false
		}
		folder[name], raw = Entry{ID(rest[:idSize]), typeOf(mode)}, rest[idSize:]
	}
	return folder, true
}

func (c *commit) lookUp(name string) (Entry, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.entry(name)
}

func (c *commit) Children(dir string) ([]treefs.Child, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	folder, err := c.folder(dir)
	children := make([]treefs.Child, 0, len(folder))
	for name, entry := range folder {
		children = append(children, treefs.Child{Name: name, Type: entry.Type})
	}
	return children, err
}

func (c *commit) Stat(name string) (treefs.Stat, error) {
	entry, err := c.lookUp(name)
	if err != nil {
		return treefs.Stat{}, err
	}
	size, err := c.repo.sizeOf(entry, name)
	return treefs.Stat{Type: entry.Type, Size: size}, err
}

func (c *commit) Read(name string) (io.ReadCloser, error) {
	entry, err := c.lookUp(name)
	if err != nil {
		return nil, err
	}
	return c.repo.read(entry.ID, name)
}
