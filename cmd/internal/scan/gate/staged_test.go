package gate

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"testing"

	"github.com/pawl/pawl/cmd/internal/scan/source"
	"github.com/pawl/pawl/internal/text/treefs"
)

// The work tree and the index are shortcuts to the staged files, and must not show through.
func TestStagedFilesAreWhatGitWouldCommit(t *testing.T) {
	r := newRepo(t)
	want := map[string]string{"a/same": "one", "a/edited": "two", "a/deleted": "three", "a/linked": "one", "empty": ""}
	// So many folders are read at once.
	for i := range 150 {
		want[fmt.Sprintf("many/%d/sub/file", i)] = fmt.Sprint(i)
	}
	for name, content := range want {
		r.write(name, content)
	}
	r.commit()
	want["added"] = "four"
	r.write("added", "four")
	r.git("add", "added")
	r.write("added", "five")
	r.write("a/edited", "TWO")
	r.remove("a/deleted")
	r.write("a/linked", linkMark+"edited")
	for _, intended := range []bool{false, true} {
		if intended {
			r.write("later", "six")
			r.git("add", "--intent-to-add", "later")
		}
		root, err := source.Find(t.Context(), nil)
		r.check(err)
		t.Cleanup(root.Close)
		change, err := root.Staged()
		r.check(err)
		paths, err := change.After.Paths()
		r.check(err)
		if !slices.Equal(paths, slices.Sorted(maps.Keys(want))) {
			t.Errorf("the paths are %q", paths)
		}
		for name, content := range want {
			if got, err := fs.ReadFile(treefs.New(change.After), name); err != nil || string(got) != content {
				t.Errorf("%s is %q (%v), want %q", name, got, err, content)
			}
		}
	}
}
