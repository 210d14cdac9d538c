// Package git reads a repository through git's plumbing, so that nothing in its configuration or
// attributes can start a program, reach the network or hide content. It may import safeexec, safepath and internal.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/safeexec"
	"github.com/pawl/pawl/safepath"
)

// ErrNoRepository is Open's error for a folder that git does not manage.
var ErrNoRepository = errors.New("not in a git repository")

// Repo is an open repository. Close it to end its processes.
type Repo struct {
	// Root is the top of the work tree, or of a bare repository.
	Root string
	// Bare is set when there is no work tree.
	Bare bool
	// WorkTree, if set, is read in place of git for each file that it has unchanged.
	WorkTree treefs.Store

	ctx      context.Context
	env      []string
	contents batch
	recent   recentBlobs
}

// Open finds the repository that holds dir, an absolute path without symlinks.
// The error wraps exec.ErrNotFound when there is one but git is not installed.
func Open(ctx context.Context, dir string) (*Repo, error) {
	top := nearestTop(dir)
	if top == "" && os.Getenv("GIT_DIR") == "" {
		return nil, ErrNoRepository
	}
	r := &Repo{Root: top, ctx: ctx, env: environment()}
	r.contents.repo = r
	r.recent.sizes, r.recent.contents = map[ID]int64{}, map[ID][]byte{}
	if top == "" || os.Getenv("GIT_WORK_TREE") != "" {
		r.Root = dir
		out, err := r.output(nil, "rev-parse", "--show-toplevel")
		if err != nil {
			return nil, err
		}
		r.Root = filepath.FromSlash(strings.TrimSuffix(out, "\n"))
		// pawl:allow code/no-unconfined-path-join: only asks whether this is dir's repository, and opens nothing
		if _, inside := safepath.TryResolve(r.Root, dir, safepath.AbsoluteInsideRoot); !inside {
			return nil, ErrNoRepository
		}
	}
	if _, err := r.command("version"); err != nil {
		return nil, err
	}
	if r.Bare = os.Getenv("GIT_WORK_TREE") == "" && isBare(r.Root); !r.Bare {
		// Naming the work tree overrides core.worktree, which could point git at another folder.
		r.env = append(r.env, "GIT_WORK_TREE="+r.Root)
	}
	return r, nil
}

func nearestTop(dir string) string {
	for {
		if IsTop(dir) || isBare(dir) {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

// IsTop reports whether dir is the top of a work tree.
func IsTop(dir string) bool {
	dotGit := filepath.Join(dir, ".git")
	info, err := os.Stat(dotGit)
	if err == nil && info.IsDir() {
		_, err = os.Lstat(filepath.Join(dotGit, "HEAD"))
	}
	return err == nil
}

// isBare reports whether dir is a repository's own folder, and not that of a work tree.
func isBare(dir string) bool {
	for _, name := range []string{"HEAD", "objects", "refs"} {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.IsDir() == (name == "HEAD") {
			return false
		}
	}
	return filepath.Base(dir) != ".git" && !IsTop(dir)
}

func environment() []string {
	env := os.Environ()
	// git gives these to hooks relative to the folder that they start in.
	for _, name := range []string{"GIT_DIR", "GIT_INDEX_FILE"} {
		if value := os.Getenv(name); value != "" {
			if absolute, err := filepath.Abs(value); err == nil {
				env = append(env, name+"="+absolute)
			}
		}
	}
	return append(env,
		"LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=1", "GIT_NO_REPLACE_OBJECTS=1",
		"GIT_FLUSH=0", // Else git writes to a pipe once for each commit.
		// A partial clone would fetch what it lacks, through programs that it configures.
		"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_TERMINAL_PROMPT=0",
	)
}

// Close ends the repository's processes.
func (r *Repo) Close() { r.contents.close() }

func (r *Repo) command(args ...string) (*exec.Cmd, error) {
	inert := []string{"--no-pager", "-c", "core.fsmonitor="}
	return safeexec.Command(r.ctx, safeexec.Program{Name: "git", Args: append(inert, args...), Dir: r.Root, Env: r.env})
}

func (r *Repo) output(input io.Reader, args ...string) (string, error) {
	out, _, err := r.run(input, nil, args...)
	return out, err
}

func (r *Repo) run(input io.Reader, settings []Setting, args ...string) (stdout, stderr string, err error) {
	cmd, err := r.command(args...)
	if err != nil {
		return "", "", err
	}
	var out strings.Builder
	var complaints bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = input, &out, &complaints
	cmd.Env = WithConfig(cmd.Env, settings...)
	if err := cmd.Run(); err != nil {
		return "", "", &failure{args[0], strings.TrimSpace(complaints.String()), err}
	}
	return out.String(), complaints.String(), nil
}

// Setting is one value of git's configuration.
type Setting struct{ Key, Value string }

// WithConfig returns an environment that adds the settings to any that env gives git,
// such as safe.directory. Unlike arguments, they do not show in a list of processes.
func WithConfig(env []string, settings ...Setting) []string {
	count := 0
	for _, variable := range env {
		if given, ok := strings.CutPrefix(variable, "GIT_CONFIG_COUNT="); ok {
			count, _ = strconv.Atoi(given) // git reads an empty one as zero, too.
		}
	}
	env = slices.Clip(env)
	for _, s := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, s.Key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, s.Value))
		count++
	}
	return append(env, fmt.Sprintf("GIT_CONFIG_COUNT=%d", count))
}

// failure is a git command that did not exit 0.
type failure struct {
	command, said string
	err           error
}

func (f *failure) Error() string {
	if f.said == "" {
		return fmt.Sprintf("git %s: %v", f.command, f.err)
	}
	return fmt.Sprintf("git %s: %s", f.command, strings.TrimPrefix(f.said, "fatal: "))
}

func (f *failure) Unwrap() error { return f.err }

// saidNo reports whether git ran well and answered with exit status 1.
func saidNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// records splits the output of a command that was given -z.
func records(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}
