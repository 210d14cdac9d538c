package git

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/text/treefs"
)

// Change is one file's difference between two trees.
type Change struct {
	// OldPath differs from Path for a rename.
	OldPath, Path string
	Old, New      Entry
	// Merged are the file's versions in the further parents of a merge.
	Merged []Entry
}

// rawDiff makes the diff commands name objects and read no content through a driver.
func rawDiff(command string, args ...string) []string {
	return append([]string{command, "--raw", "-z", "--no-abbrev", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"}, args...)
}

// Staged returns how the index differs from a commit, or from nothing for the zero id.
func (r *Repo) Staged(since ID) ([]Change, error) {
	if since == "" {
		empty, err := r.output(strings.NewReader(""), "hash-object", "-t", "tree", "--stdin")
		if err != nil {
			return nil, err
		}
		since = ID(strings.TrimSpace(empty))
	}
	out, err := r.output(nil, rawDiff("diff-index", "--cached", "--ita-invisible-in-index", "--find-renames", string(since), "--")...)
	if err != nil {
		return nil, err
	}
	var changes []Change
	for fields := records(out); len(fields) > 0; {
		var change Change
		if change, fields, err = cutChange(fields); err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	return changes, nil
}

var errMalformedDiff = errors.New("git printed a difference that pawl cannot read")

// cutChange reads ":mode mode id id status" and its paths. A merge has a colon, mode
// and id more for each further parent; Old is then the first parent's.
func cutChange(fields []string) (change Change, rest []string, err error) {
	header := strings.TrimLeft(fields[0], ":")
	parents, words := len(fields[0])-len(header), strings.Fields(header)
	if parents == 0 || len(words) != 2*(parents+1)+1 || len(fields) < 2 {
		return Change{}, nil, errMalformedDiff
	}
	entry := func(i int) Entry {
		if id := words[parents+1+i]; strings.Trim(id, "0") != "" {
			return Entry{ID(id), typeOf(words[i])}
		}
		return Entry{}
	}
	change, rest = Change{OldPath: fields[1], Path: fields[1], Old: entry(0), New: entry(parents)}, fields[2:]
	for i := 1; i < parents; i++ {
		change.Merged = append(change.Merged, entry(i))
	}
	switch status := words[len(words)-1][0]; {
	case status == 'U':
		return Change{}, nil, fmt.Errorf("%s has a merge conflict; resolve it and git add the file", change.Path)
	case status == 'R' && parents == 1 && len(rest) > 0:
		change.Path, rest = rest[0], rest[1:]
	}
	return change, rest, nil
}

// Files lists the tracked and the unignored files in dirs, or in the whole work tree, sorted.
// Folders that git could not open are listed too.
func (r *Repo) Files(dirs ...string) ([]string, error) {
	return r.list(nil, append([]string{"--cached", "--"}, dirs...)...)
}

func (r *Repo) list(settings []Setting, args ...string) ([]string, error) {
	out, warnings, err := r.run(nil, settings, append([]string{"ls-files", "-z", "--others", "--exclude-standard"}, args...)...)
	paths := records(out)
	for warning := range strings.Lines(warnings) {
		if rest, ok := strings.CutPrefix(warning, "warning: could not open directory '"); ok {
			paths = append(paths, rest[:max(strings.LastIndex(rest, "': "), 0)])
		}
	}
	for i, name := range paths {
		paths[i] = strings.TrimSuffix(name, "/") // Another repository ends in one.
	}
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// Index is the files of the index.
type Index struct {
	treefs.Listing
	// Empty are those without content, which is also how git add --intent-to-add leaves a name.
	Empty []string
}

// Index lists the files of the index.
func (r *Repo) Index() (Index, error) {
	out, err := r.output(nil, "ls-files", "-z", "--stage")
	index := Index{Listing: treefs.Listing{Paths: records(out)}}
	var empty string
	for i, record := range index.Paths {
		header, name, _ := strings.Cut(record, "\t")
		mode, rest, _ := strings.Cut(header, " ")
		id, _, _ := strings.Cut(rest, " ")
		if index.Paths[i] = name; mode == "120000" {
			index.Links = append(index.Links, name)
		}
		if i == 0 {
			empty = string(blobID(nil, len(id)))
		}
		if id == empty {
			index.Empty = append(index.Empty, name)
		}
	}
	return index, err
}

// Unstaged lists the files of the work tree that are untracked or differ from the index.
// Unlike diff-files, ls-files looks at the content of a file that was only touched.
func (r *Repo) Unstaged() ([]string, error) {
	withoutFilters, err := r.filtersOff()
	if err != nil {
		return nil, err
	}
	return r.list(withoutFilters, "--modified")
}

// NotCheckedOut returns the tracked files that a sparse checkout leaves out.
func (r *Repo) NotCheckedOut() (map[string]bool, error) {
	out, err := r.output(nil, "ls-files", "-z", "-t", "--cached")
	names := map[string]bool{}
	for _, record := range records(out) {
		if name, skipped := strings.CutPrefix(record, "S "); skipped {
			names[name] = true
		}
	}
	return names, err
}

// filtersOff empties every configured filter, since git runs one to compare
// a recently changed file with the index.
func (r *Repo) filtersOff() ([]Setting, error) {
	out, err := r.output(nil, "config", "-z", "--name-only", "--get-regexp", `^filter\.`)
	if err != nil && !saidNo(err) {
		return nil, err
	}
	var settings []Setting
	for _, key := range records(out) {
		settings = append(settings, Setting{Key: key})
	}
	return settings, nil
}
