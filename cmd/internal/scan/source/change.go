package source

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/pawl/pawl/cmd/internal/scan/git"
	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/internal/text/sorted"
	"github.com/pawl/pawl/internal/text/treefs"
)

// Change is two trees and how they differ.
type Change struct {
	Before, After treefs.Store
	// Judge holds the policy that judges the change. It is Before, unless the base has moved on.
	Judge treefs.Store
	// Paths were added, edited or deleted. A rename is among them under both names.
	Paths []string
	// OldNames maps the name of each renamed file to the one that it had before.
	// A file whose new name gives it a new meaning for an agent is not the same file.
	OldNames map[string]string
	// Commits is the range of the commits that make up the change, or "".
	Commits string
	// Listing names the files of After.
	Listing func() (treefs.Listing, error)
}

// NeedGit returns an error if the root is not in a repository that git can read.
func (r *Root) NeedGit(flag string) error {
	switch {
	case r.GitMissing:
		return errors.New(flag + " needs git, which is not installed")
	case r.Repo == nil:
		return errors.New(flag + " needs a git repository, and " + r.Dir + " is not in one")
	}
	return nil
}

// NeedWorkTree returns an error in a bare repository, whose files say nothing about its commits.
func (r *Root) NeedWorkTree() error {
	if r.Repo != nil && r.Repo.Bare {
		return errors.New(r.Dir + " is a bare repository, which has no files to scan; use pawl scan --history, or a clone with a work tree")
	}
	return nil
}

// Current returns the work tree, or in a bare repository the files of HEAD.
func (r *Root) Current() (treefs.Store, error) {
	if r.Repo == nil || !r.Repo.Bare {
		return r.tree, nil
	}
	head, err := r.Repo.Resolve("HEAD")
	return r.Repo.Commit(head), err
}

// Staged returns what the index adds to HEAD.
func (r *Root) Staged() (*Change, error) {
	r.ReadIndexEarly()
	// HEAD is looked up while git compares the index with it.
	var changes []git.Change
	var diffErr error
	var group sync.WaitGroup
	group.Go(func() { changes, diffErr = r.Repo.Staged("HEAD") })
	head, err := r.Repo.Head()
	switch group.Wait(); {
	case err != nil:
		return nil, err
	case diffErr != nil:
		return r.StagedSince(head) // There may be no commit yet.
	}
	return r.stagedChange(head, changes), nil
}

// StagedSince returns what the index adds to a commit, or to nothing for the zero id.
func (r *Root) StagedSince(commit git.ID) (*Change, error) {
	changes, err := r.Repo.Staged(commit)
	if err != nil {
		return nil, err
	}
	return r.stagedChange(commit, changes), nil
}

func (r *Root) stagedChange(commit git.ID, changes []git.Change) *Change {
	c := &Change{Before: r.Repo.Commit(commit), OldNames: map[string]string{}}
	c.Listing = func() (treefs.Listing, error) {
		index, err := r.index()
		return index.Listing, err
	}
	files := map[string]*treefs.File{}
	for _, change := range changes {
		if change.OldPath != change.Path {
			files[change.OldPath] = nil
			if is, was := surface.Classify(change.Path), surface.Classify(change.OldPath); is.Role == was.Role || is.Role == 0 {
				c.OldNames[change.Path] = change.OldPath
			}
		}
	}
	for _, change := range changes {
		files[change.Path] = r.Repo.File(change.New)
	}
	c.After, c.Judge, c.Paths = r.listedByIndex(treefs.Overlay(c.Before, files)), c.Before, slices.Sorted(maps.Keys(files))
	return c
}

// Since returns what the work tree adds to its merge base with ref. Files that the work
// tree has not touched are read from git, where no attribute can have rewritten them.
func (r *Root) Since(ref string) (*Change, error) {
	tip, fork, err := r.Repo.Fork(ref)
	if err != nil {
		return nil, err
	}
	c, err := r.StagedSince(fork)
	if err != nil {
		return nil, err
	}
	unstaged, err := r.Repo.Unstaged()
	if err != nil {
		return nil, err
	}
	files, types := map[string]*treefs.File{}, map[string]fs.FileMode{}
	for _, name := range unstaged {
		if files[name] = treefs.From(r.tree, name); files[name] != nil {
			types[name] = files[name].Type
		}
	}
	tracked := c.Listing
	c.Listing = sync.OnceValues(func() (treefs.Listing, error) {
		listing, err := tracked()
		return withFiles(listing, types), err
	})
	c.After, c.Commits = treefs.Overlay(c.After, files), string(tip)+"..HEAD"
	c.Paths = sorted.Set(c.Paths, unstaged)
	if tip != fork {
		c.Judge = r.Repo.Commit(tip)
	}
	return c, nil
}

// BeforeUnderNewNames returns Before with its files moved as the change moves them.
// A file whose new name gives it a new meaning is not the same file, and stays behind.
func (c *Change) BeforeUnderNewNames() treefs.Store {
	moved := map[string]*treefs.File{}
	for name, old := range c.OldNames {
		is, was := surface.Classify(name), surface.Classify(old)
		if is.Role == was.Role && is.Host == was.Host && (is.Role != 0 || path.Base(name) == path.Base(old)) {
			moved[name] = treefs.From(c.Before, old)
		}
	}
	return treefs.Overlay(c.Before, moved)
}
