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

// Head is Resolve for HEAD. It asks the process that will read the commit's files, which spares one.
func (r *Repo) Head() (ID, error) {
	if commit, err := r.contents.load("HEAD^{commit}"); err == nil {
		return commit.id, nil
	}
	return r.Resolve("HEAD")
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
	merging, err := r.Merging()
	if err != nil {
		return "", "", err
	}
	switch mergeBase, err = r.MergeBase(tip, append([]ID{"HEAD"}, merging...)...); {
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

// Merging returns the commits that a merge in progress joins to HEAD.
func (r *Repo) Merging() ([]ID, error) {
	merging, err := r.readIDs("MERGE_HEAD")
	// The pre-merge-commit hook runs before that file is written, and gets a variable for each.
	for _, variable := range r.env {
		name, _, _ := strings.Cut(variable, "=")
		if id, ok := strings.CutPrefix(name, "GITHEAD_"); ok && !slices.Contains(merging, ID(id)) {
			merging = append(merging, ID(id))
		}
	}
	return slices.DeleteFunc(merging, func(id ID) bool { return !isHex(string(id)) }), err
}

func isHex(s string) bool { return s != "" && strings.Trim(s, "0123456789abcdef") == "" }

// MergeBase returns the last commit that one has in common with the merge of others,
// or the zero id if the clone has none.
func (r *Repo) MergeBase(one ID, others ...ID) (ID, error) {
	args := []string{"merge-base", string(one)}
	for _, id := range others {
		args = append(args, string(id))
	}
	out, err := r.output(nil, args...)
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
func (r *Repo) ShallowEdge() ([]ID, error) { return r.readIDs("shallow") }

// readIDs reads one of git's own files that lists commits, and may be absent.
func (r *Repo) readIDs(file string) ([]ID, error) {
	name, err := r.Path(file)
	if err != nil {
		return nil, err
	}
	list, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return splitIDs(string(list)), err
}

func splitIDs(list string) (ids []ID) {
	for id := range strings.FieldsSeq(list) {
		ids = append(ids, ID(id))
	}
	return ids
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
	switch isID := len(name) >= shortestID && isHex(name); {
	case isID && len(name) >= 40:
		return fmt.Sprintf("%s %s %s", command, remote, name)
	case isID, name == "HEAD", name == "", strings.HasPrefix(name, "-"):
		return command + " " + remote
	}
	if known, _ := r.Resolve(name); known != "" {
		return fmt.Sprintf("%s %s %s", command, remote, name)
	}
	return fmt.Sprintf("%s %s %s:%s", command, remote, name, name)
}
