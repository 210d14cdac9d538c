package git

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Resolve returns the commit that a revision names, or the zero id if it names none.
func (r *Repo) Resolve(revision string) (ID, error) {
	if strings.HasPrefix(revision, "-") {
		return "", nil
	}
	out, err := r.output(nil, "rev-parse", "--quiet", "--verify", revision+"^{commit}")
	if saidNo(err) {
		return "", nil
	}
	return ID(strings.TrimSpace(out)), err
}

// Fork returns the commit that ref names and its merge base with HEAD.
// When either is missing, the error gives the command that fetches it.
func (r *Repo) Fork(ref string) (tip, mergeBase ID, err error) {
	if tip, err = r.Resolve(ref); err != nil {
		return "", "", err
	}
	if tip == "" {
		return "", "", fmt.Errorf("the base %q is not a commit in this clone; if the name is right, fetch it:\n    %s", ref, r.fetchCommand(ref))
	}
	if r.isAmbiguous(ref) {
		return "", "", fmt.Errorf("the base %q names more than one ref, and a tag would win over a branch; spell it out, as in refs/heads/NAME or refs/remotes/origin/NAME", ref)
	}
	switch mergeBase, err = r.MergeBase(tip, "HEAD"); {
	case err != nil || mergeBase != "":
		return tip, mergeBase, err
	case r.isShallow():
		return "", "", fmt.Errorf("this shallow clone lacks the commit where HEAD left %q; fetch it:\n    %s", ref, r.fetchCommand(ref))
	default:
		return "", "", fmt.Errorf("HEAD and %q have no commit in common", ref)
	}
}

func (r *Repo) isAmbiguous(revision string) bool {
	// The revision resolves, so git has only a warning to give.
	_, warning, _ := r.run(nil, []Setting{{"core.warnAmbiguousRefs", "true"}}, "rev-parse", "--verify", revision+"^{commit}")
	return strings.Contains(warning, "is ambiguous")
}

// MergeBase returns the last commit that two have in common, or the zero id if the clone has none.
func (r *Repo) MergeBase(a, b ID) (ID, error) {
	out, err := r.output(nil, "merge-base", string(a), string(b))
	if saidNo(err) {
		return "", nil
	}
	return ID(strings.TrimSpace(out)), err
}

// Parents returns a commit's parents, even those that a shallow clone lacks.
func (r *Repo) Parents(commit ID) ([]ID, error) {
	out, err := r.output(nil, "cat-file", "commit", string(commit))
	header, _, _ := strings.Cut(out, "\n\n")
	var parents []ID
	for line := range strings.SplitSeq(header, "\n") {
		if id, ok := strings.CutPrefix(line, "parent "); ok {
			parents = append(parents, ID(id))
		}
	}
	return parents, err
}

// DefaultBranch returns the branch that pull requests most likely join.
func (r *Repo) DefaultBranch() string {
	if out, err := r.output(nil, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"); err == nil {
		return strings.TrimPrefix(strings.TrimSpace(out), "refs/remotes/origin/")
	}
	for _, usual := range []string{"main", "master"} {
		if id, _ := r.Resolve("refs/heads/" + usual); id != "" {
			return usual
		}
	}
	out, _ := r.output(nil, "symbolic-ref", "--quiet", "--short", "HEAD") // A detached HEAD has no name.
	return cmp.Or(strings.TrimSpace(out), "main")
}

func (r *Repo) isShallow() bool {
	edge, _ := r.ShallowEdge() // Only the wording of advice depends on it.
	return len(edge) > 0
}

// ShallowEdge returns the commits whose parents a shallow clone lacks.
func (r *Repo) ShallowEdge() ([]ID, error) {
	name, err := r.Path("shallow")
	if err != nil {
		return nil, err
	}
	list, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var edge []ID
	for id := range strings.FieldsSeq(string(list)) {
		edge = append(edge, ID(id))
	}
	return edge, err
}

// Path returns where git keeps one of its own files, such as "shallow".
func (r *Repo) Path(name string) (string, error) {
	out, err := r.output(nil, "rev-parse", "--git-path", name)
	if name = filepath.FromSlash(strings.TrimSuffix(out, "\n")); !filepath.IsAbs(name) {
		name = filepath.Join(r.Root, name)
	}
	return name, err
}

func (r *Repo) fetchCommand(ref string) string {
	command := "git fetch --no-tags"
	if r.isShallow() {
		command += " --unshallow"
	}
	out, _ := r.output(nil, "remote") // Without an answer, "origin" is the best guess.
	remotes, remote := strings.Fields(out), "origin"
	if len(remotes) > 0 && !slices.Contains(remotes, remote) {
		remote = remotes[0]
	}
	name := strings.TrimPrefix(strings.TrimPrefix(ref, "refs/remotes/"), "refs/heads/")
	name = name[:strings.IndexAny(name+"~", "~^")]
	if first, branch, ok := strings.Cut(name, "/"); ok && slices.Contains(remotes, first) {
		return fmt.Sprintf("%s %s +refs/heads/%s:refs/remotes/%s", command, first, branch, name)
	}
	const shortestID = 7
	switch isHex := len(name) >= shortestID && strings.Trim(name, "0123456789abcdef") == ""; {
	case isHex && len(name) >= 40:
		return fmt.Sprintf("%s %s %s", command, remote, name)
	case isHex, name == "HEAD", name == "", strings.HasPrefix(name, "-"):
		return command + " " + remote
	}
	if known, _ := r.Resolve(name); known != "" {
		return fmt.Sprintf("%s %s %s", command, remote, name)
	}
	return fmt.Sprintf("%s %s %s:%s", command, remote, name, name)
}
