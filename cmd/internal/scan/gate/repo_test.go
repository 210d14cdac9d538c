package gate

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pawl/pawl/ratchet"
)

// repo is a git repository in the working directory.
type repo struct{ t *testing.T }

func newRepo(t *testing.T) *repo {
	t.Chdir(t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	r := &repo{t}
	r.git("init", "--quiet")
	return r
}

func (r *repo) check(err error) {
	r.t.Helper()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		r.t.Fatal(err)
	}
}

func (r *repo) git(args ...string) {
	r.t.Helper()
	args = append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "maintenance.auto=false"}, args...)
	if out, err := exec.Command("git", args...).CombinedOutput(); err != nil {
		r.t.Fatalf("git %q: %v\n%s", args, err, out)
	}
}

func (r *repo) commit() {
	r.git("add", "--all")
	r.git("commit", "--quiet", "--allow-empty", "--message", "step")
}

// linkMark starts the content of a file that is a symlink.
const linkMark = "-> "

func (r *repo) write(name, content string) {
	r.remove(name)
	r.check(os.MkdirAll(filepath.Dir(name), 0o755))
	if target, isLink := strings.CutPrefix(content, linkMark); isLink {
		r.check(os.Symlink(target, name))
	} else {
		r.check(os.WriteFile(name, []byte(content), 0o644))
	}
}

func (r *repo) remove(name string) { r.check(os.Remove(name)) }

func (r *repo) rename(from, to string) { r.check(os.Rename(from, to)) }

func (r *repo) record() {
	text, _ := r.scan(Request{}).NewBaseline()
	r.write(ratchet.BaselineName, string(text))
}

func (r *repo) scan(request Request) *Outcome {
	r.t.Helper()
	outcome, err := Run(r.t.Context(), request)
	if err != nil {
		r.t.Fatal(err)
	}
	return outcome
}
