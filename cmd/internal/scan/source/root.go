package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/cmd/internal/scan/git"
	"github.com/pawl/pawl/internal/policy/config"
	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/safepath"
)

// Root is the folder that findings are reported from, and that holds the policy.
type Root struct {
	Dir string
	// Repo is nil outside git.
	Repo *git.Repo
	// GitMissing is set when Dir is in a repository but git is not installed.
	GitMissing bool
	// Named are the paths that were asked for, relative to Dir.
	Named []string

	tree  *workTree
	index func() (git.Index, error)
}

// Find returns the root for the paths, or for the working directory if there are none:
// the top of their repository, or else the working directory if it holds them.
func Find(ctx context.Context, paths []string) (*Root, error) { return FindFrom(ctx, "", paths) }

// FindFrom is Find with another folder as the working directory, unless dir is "".
func FindFrom(ctx context.Context, dir string, paths []string) (*Root, error) {
	cwd, err := filepath.Abs(dir)
	if err == nil {
		cwd, err = filepath.EvalSymlinks(cwd)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the working directory: %w", err)
	}
	root, err := open(ctx, cwd)
	if err != nil {
		return nil, err
	}
	targets := []string{cwd}
	if len(paths) > 0 {
		if targets, err = root.locate(paths); err != nil {
			return nil, err
		}
	}
	common := commonFolder(targets)
	_, holdsAll := root.Relative(common)
	if !holdsAll || root.Repo == nil && common != cwd && isProject(ctx, common, cwd) {
		if root, err = open(ctx, common); err != nil {
			return nil, err
		}
	}
	for _, target := range targets {
		name, ok := root.Relative(target)
		if !ok {
			return nil, fmt.Errorf("%s is outside %s; scan it on its own", target, root.Dir)
		}
		root.Named = append(root.Named, name)
	}
	slices.Sort(root.Named)
	root.Named = slices.Compact(root.Named)
	return root, nil
}

func open(ctx context.Context, dir string) (*Root, error) {
	repo, err := git.Open(ctx, dir)
	root := &Root{Repo: repo, GitMissing: errors.Is(err, exec.ErrNotFound)}
	switch {
	case err == nil:
		root.Dir, root.index = repo.Root, sync.OnceValues(repo.Index)
	case root.GitMissing || errors.Is(err, git.ErrNoRepository):
		root.Dir = aboveToolFolder(dir)
	default:
		return nil, err
	}
	if root.tree = newWorkTree(root.Dir, repo); repo != nil && !repo.Bare {
		repo.WorkTree = root.tree
	}
	return root, nil
}

// isProject reports whether dir, below a working directory outside git, has a policy of its own.
func isProject(ctx context.Context, dir, cwd string) bool {
	configured := func(dir string) bool {
		_, err := os.Lstat(filepath.Join(dir, config.FileName))
		return err == nil
	}
	_, err := git.Open(ctx, dir)
	return !configured(cwd) && (err == nil || configured(dir))
}

// aboveToolFolder keeps .github/workflows and its like in the reported paths, since rules go by them.
func aboveToolFolder(dir string) string {
	const deepest = 3
	at := dir
	for range deepest {
		if surface.IsHostFolder(filepath.Base(at)) {
			return filepath.Dir(at)
		}
		at = filepath.Dir(at)
	}
	return dir
}

// locate returns the paths as absolute ones that lead through no symlink.
func (r *Root) locate(paths []string) ([]string, error) {
	var targets []string
	for _, given := range paths {
		info, err := os.Lstat(given)
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, fmt.Errorf("cannot scan %q: %w", given, pathErr.Err)
		}
		if info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 {
			return nil, fmt.Errorf("cannot scan %q: it is not a file or a folder; to scan a stream, pipe it to pawl scan -", given)
		}
		absolute, err := filepath.Abs(given)
		if err != nil {
			return nil, err
		}
		parent, err := filepath.EvalSymlinks(filepath.Dir(absolute))
		if err != nil {
			return nil, fmt.Errorf("cannot scan %q: %w", given, err)
		}
		absolute = filepath.Join(parent, filepath.Base(absolute))
		if info.Mode()&fs.ModeSymlink == 0 {
			targets = append(targets, absolute)
			continue
		}
		// A link of the repository's must not lead the scan out of it. Any other is the user's own.
		_, ours := r.Relative(absolute)
		ours = ours && r.Repo != nil
		target, err := filepath.EvalSymlinks(absolute)
		_, inside := r.Relative(target)
		if ours {
			targets = append(targets, absolute)
		} else if err != nil {
			return nil, fmt.Errorf("cannot scan %q: it is a link that leads to no file; to scan a stream, pipe it to pawl scan -", given)
		}
		if err == nil && (inside || !ours) {
			targets = append(targets, target)
		}
	}
	return targets, nil
}

func commonFolder(targets []string) string {
	common := targets[0]
	if info, err := os.Lstat(common); err != nil || !info.IsDir() {
		common = filepath.Dir(common)
	}
	for _, target := range targets[1:] {
		for common != filepath.Dir(common) {
			// pawl:allow code/no-unconfined-path-join: only picks the root, and opens nothing
			if _, inside := safepath.TryLexical(common, target, safepath.AbsoluteInsideRoot); inside {
				break
			}
			common = filepath.Dir(common)
		}
	}
	return common
}

// Relative returns the name in the tree of an absolute path, if it lies inside.
func (r *Root) Relative(absolute string) (string, bool) {
	inside, ok := safepath.TryLexical(r.Dir, absolute, safepath.AbsoluteInsideRoot)
	if !ok {
		return "", false
	}
	return filepath.ToSlash(inside.Rel()), true
}

// NameOf returns the name in the tree of a path from the command line, which need not exist.
func (r *Root) NameOf(given string) (string, bool) {
	absolute, err := filepath.Abs(given)
	if err != nil {
		return "", false
	}
	if name, ok := r.Relative(absolute); ok {
		return name, true
	}
	parent, err := filepath.EvalSymlinks(filepath.Dir(absolute))
	if err != nil {
		return "", false
	}
	return r.Relative(filepath.Join(parent, filepath.Base(absolute)))
}

// Store returns the work tree.
func (r *Root) Store() treefs.Store { return r.tree }

// IsWhole reports whether the whole root was asked for.
func (r *Root) IsWhole() bool { return slices.Contains(r.Named, ".") }

// Covers reports whether a name, which need not exist, was asked for.
func (r *Root) Covers(name string) bool {
	for {
		if _, found := slices.BinarySearch(r.Named, name); found {
			return true
		}
		slash := strings.LastIndexByte(name, '/')
		if slash < 0 {
			_, whole := slices.BinarySearch(r.Named, ".")
			return whole
		}
		name = name[:slash]
	}
}

// Files lists what was asked for, sorted. What is named outright is scanned even if git ignores it.
func (r *Root) Files() ([]string, error) {
	if len(r.Named) == 1 && r.IsWhole() {
		return r.tree.Paths()
	}
	var files, dirs []string
	for _, name := range r.Named {
		if stat, err := r.tree.Stat(name); err == nil && stat.Type.IsDir() {
			dirs = append(dirs, name)
		} else {
			files = append(files, name)
		}
	}
	var listed []string
	if r.Repo != nil && len(dirs) > 0 {
		var err error
		if listed, err = r.Repo.Files(dirs...); err != nil {
			return nil, err
		}
	}
	for _, dir := range dirs {
		below := treefs.Below(listed, dir)
		if len(below) == 0 && (dir != "." || r.Repo == nil) {
			var err error
			if below, err = r.tree.walk(dir); err != nil {
				return nil, err
			}
		}
		files = append(files, below...)
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// Close ends the root's git processes.
func (r *Root) Close() {
	if r.Repo != nil {
		r.Repo.Close()
	}
}
