package scanners

import (
	"cmp"
	"flag"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/fixture"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/scanners/internal/engine"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

var realTree = flag.String("tree", "", "a folder on which to compare the scans too")

// compareWithoutPrefilters returns the findings of a tree, which must not depend on any shortcut.
func compareWithoutPrefilters(t *testing.T, fsys fs.FS) []finding.Finding {
	t.Helper()
	var found [2][]finding.Finding
	for i, exhaustive := range []bool{false, true} {
		job := engine.Job{Scanners: all(), Tree: scan.NewTree(fsys), Exhaustive: exhaustive, Enabled: func(*finding.Rule) bool { return true }}
		paths, err := job.Tree.Paths()
		if err != nil {
			t.Fatal(err)
		}
		job.Paths = paths
		result, err := engine.Run(t.Context(), job)
		if err != nil {
			t.Fatal(err)
		}
		found[i] = result.Findings
	}
	for i, only := range []string{"with", "without"} {
		for _, f := range found[i] {
			at, ok := slices.BinarySearchFunc(found[1-i], f, finding.Compare)
			if !ok || !reflect.DeepEqual(found[1-i][at], f) {
				t.Errorf("only %s prefilters: %s:%d %s: %s", only, f.Path, f.Start.Line, f.Rule.ID, f.Message)
			}
		}
	}
	return found[0]
}

// Each family compares its own cases. Here all the scanners share one literal search.
func TestSameFindingsWithoutPrefilters(t *testing.T) {
	seen := map[finding.Family]bool{}
	for _, rule := range Rules() {
		for _, example := range scantest.Examples(t, rule) {
			files := map[string]string{example.Path: fixture.Expand(example.Text)}
			for name, text := range example.Files {
				files[name] = cmp.Or(files[name], fixture.Expand(text))
			}
			for _, f := range compareWithoutPrefilters(t, treefs.Texts(files)) {
				seen[f.Rule.ID.Family()] = true
			}
		}
	}
	for _, rule := range Rules() {
		if family := rule.ID.Family(); !seen[family] {
			seen[family] = true
			t.Errorf("no example has a finding of the %s family, so nothing was compared", family)
		}
	}
	if *realTree != "" {
		t.Logf("%d findings in %s", len(compareWithoutPrefilters(t, os.DirFS(*realTree))), *realTree)
	}
}
