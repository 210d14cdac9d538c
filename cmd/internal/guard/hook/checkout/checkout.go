// Package checkout answers questions about the folder that an agent works in, from git's files, since starting git
// takes longer than a whole hook call. It imports no other hook package.
package checkout

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pawl/pawl/internal/text/charset"
	"github.com/pawl/pawl/safeexec"
)

const (
	maxRefFile = 64 << 10
	gitTimeout = 2 * time.Second
)

// Upwards yields dir and the folders above it, as far as the top of its repository.
func Upwards(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := dir; yield(at) && !isRoot(at) && filepath.Dir(at) != at; {
			at = filepath.Dir(at)
		}
	}
}

// Project returns the top of the work tree that holds dir, and dir itself outside git.
func Project(dir string) string {
	for at := range Upwards(dir) {
		if isRoot(at) {
			return at
		}
	}
	return dir
}

func isRoot(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// Branch returns the branch that git would act on in dir, or in gitDir if that is set.
// It is "" for a detached HEAD, and unknown where there is no repository.
func Branch(ctx context.Context, dir, gitDir string) (branch string, known bool) {
	if gitDir == "" {
		resolved, err := filepath.EvalSymlinks(dir)
		if err != nil {
			return "", false
		}
		gitDir = filepath.Join(Project(resolved), ".git")
	}
	// In a linked work tree or a submodule, .git is a file that names the folder.
	if link, err := ReadText(gitDir, maxRefFile); err == nil {
		gitDir = Anchor(filepath.Dir(gitDir), strings.TrimSpace(strings.TrimPrefix(link, "gitdir:")))
	}
	head, err := ReadText(Anchor(gitDir, "HEAD"), maxRefFile)
	if err != nil {
		return "", false
	}
	ref := strings.TrimSpace(strings.TrimPrefix(head, "ref:"))
	// With reftables HEAD is a placeholder, and only git can read the real one.
	if ref == "refs/heads/.invalid" {
		git := safeexec.Program{Name: "git", Args: []string{"--git-dir", gitDir, "symbolic-ref", "--quiet", "HEAD"}, Timeout: gitTimeout}
		result, _ := safeexec.Run(ctx, git) // It prints nothing when HEAD is detached.
		ref = strings.TrimSpace(string(result.Stdout))
	}
	if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		return branch, true
	}
	return "", true
}

// LinkedBranches returns the branches of the work trees that are linked to the repository that holds dir.
func LinkedBranches(ctx context.Context, dir string) (branches []string) {
	folder := filepath.Join(Project(dir), ".git", "worktrees")
	trees, _ := os.ReadDir(folder)
	for _, tree := range trees {
		branch, _ := Branch(ctx, dir, filepath.Join(folder, tree.Name()))
		branches = append(branches, branch)
	}
	return branches
}

// Anchor returns the absolute path that a tool in dir means by path, which may start with "~".
// It keeps any "..", whose meaning depends on the links before it.
func Anchor(dir, path string) string {
	if path == "~" || len(path) > 1 && path[0] == '~' && os.IsPathSeparator(path[1]) {
		if user, err := os.UserHomeDir(); err == nil {
			return user + path[1:]
		}
	}
	switch {
	case path == "":
		return dir
	case filepath.IsAbs(path):
		return path
	case os.IsPathSeparator(path[0]): // On Windows, the root of the drive.
		return filepath.VolumeName(dir) + path
	}
	return dir + string(filepath.Separator) + path
}

// ReadText decodes a regular file of up to limit bytes. It opens nothing else, since a FIFO would never end.
func ReadText(path string, limit int64) (string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", &fs.PathError{Op: "read", Path: path, Err: errors.New("not a regular file")}
	case info.Size() > limit:
		return "", &fs.PathError{Op: "read", Path: path, Err: errors.New("too large")}
	}
	raw, err := os.ReadFile(path)
	return charset.Read(raw), err
}

// IsFolder reports whether the path leads to a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
