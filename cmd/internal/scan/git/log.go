package git

import (
	"fmt"
	"slices"
	"strings"
)

// Commits lists, parents first, the commits of a range such as "main..HEAD".
// The empty range means every commit that a ref reaches.
func (r *Repo) Commits(span string) ([]ID, error) {
	revisions := strings.Fields(span)
	for _, revision := range revisions {
		if strings.HasPrefix(revision, "-") && revision != "--all" && revision != "--not" && revision != "--remotes" {
			return nil, fmt.Errorf("%q is not a range of commits, such as main..HEAD", span)
		}
	}
	if len(revisions) == 0 {
		revisions = []string{"--all"}
	}
	out, err := r.output(nil, append(append([]string{"rev-list", "--reverse", "--date-order"}, revisions...), "--")...)
	if err != nil {
		err = fmt.Errorf("cannot list the commits of %q: %w", span, err)
		if r.isShallow() {
			err = fmt.Errorf("%w\nthis clone is shallow; get the rest with:\n    git fetch --unshallow", err)
		}
		return nil, err
	}
	return splitIDs(out), nil
}

// Edit is a change that one commit made.
type Edit struct {
	Commit ID
	Change
}

// Edits returns what the commits changed, in their order. A merge has changed
// the files that differ from all of its parents.
func (r *Repo) Edits(commits []ID) ([]Edit, error) {
	// git stores a tree as its difference from a later one, so it is quicker going back in time.
	newestFirst := slices.Clone(commits)
	slices.Reverse(newestFirst)
	out, _, err := r.run(lines(newestFirst), []Setting{smallDeltaCache}, rawDiff("diff-tree", "--stdin", "-r", "-c", "--root", "--no-renames")...)
	if err != nil {
		return nil, err
	}
	edits, err := parseEdits(out)
	slices.Reverse(edits)
	return edits, err
}

func parseEdits(out string) (edits []Edit, err error) {
	var commit ID
	for fields := records(out); len(fields) > 0; {
		if !strings.HasPrefix(fields[0], ":") {
			commit, fields = ID(strings.TrimSpace(fields[0])), fields[1:]
			continue
		}
		edit := Edit{Commit: commit}
		if edit.Change, fields, err = cutChange(fields); err != nil {
			return nil, err
		}
		edits = append(edits, edit)
	}
	return edits, nil
}
