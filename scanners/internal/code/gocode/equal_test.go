package gocode

import (
	"fmt"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"
	"golang.org/x/tools/txtar"

	"github.com/pawl/pawl/analyzers"
	"github.com/pawl/pawl/analyzers/vet/vettest"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/safeexec"
	"github.com/pawl/pawl/scanners/internal/engine"
	"github.com/pawl/pawl/scanners/internal/scan"
)

func suite(t testing.TB) *txtar.Archive {
	t.Helper()
	archive, err := txtar.ParseFile("../../../../analyzers/testdata/suite.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

// findingsIn describes the findings in a tree's Go files, sorted.
func findingsIn(t testing.TB, fsys fs.FS, scanner *scan.Scanner, exhaustive bool) []string {
	t.Helper()
	tree := scan.NewTree(fsys)
	paths, err := tree.Paths()
	if err != nil {
		t.Fatal(err)
	}
	result, err := engine.Run(t.Context(), engine.Job{
		Scanners: []*scan.Scanner{scanner}, Tree: tree, Exhaustive: exhaustive,
		Paths:    slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return !strings.HasSuffix(name, ".go") }),
		Settings: scan.Settings{Predicates: []string{"insideJail"}},
		Enabled:  func(*finding.Rule) bool { return true },
	})
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for _, f := range result.Findings {
		found = append(found, fmt.Sprint(f.Path, f.Start, f.End, f.Rule.ID, " ", f.Message))
	}
	slices.Sort(found)
	return found
}

func checkSame(t *testing.T, name string, got, want []string) {
	t.Helper()
	for _, f := range got {
		if !slices.Contains(want, f) {
			t.Errorf("%s adds %s", name, f)
		}
	}
	for _, f := range want {
		if !slices.Contains(got, f) {
			t.Errorf("%s misses %s", name, f)
		}
	}
}

func TestSameAsAnalysistest(t *testing.T) {
	dir := vettest.Unpack(t, suite(t), "src")
	var want []string
	for _, result := range analysistest.Run(t, dir, vettest.Combine(analyzers.Suite("insideJail")), "example.com/app/...") {
		fset := result.Action.Package.Fset
		at := func(pos token.Pos) finding.Position {
			position := fset.PositionFor(pos, false)
			return finding.Position{Line: position.Line, Column: position.Column}
		}
		for _, d := range result.Action.Diagnostics {
			name := result.Action.Package.PkgPath + "/" + filepath.Base(fset.File(d.Pos).Name())
			want = append(want, fmt.Sprint(name, at(d.Pos), at(d.End), d.Category, " ", d.Message))
		}
	}
	if len(want) < 80 {
		t.Fatalf("analysistest gave only %d findings", len(want))
	}
	sources := os.DirFS(filepath.Join(dir, "src"))
	checkSame(t, "the scan", findingsIn(t, sources, Scanner, false), want)
	checkSame(t, "the exhaustive scan", findingsIn(t, sources, Scanner, true), want)
}

// In the suite, one offence gets its whole function parsed. Here each stands alone, so
// that the text test has to notice every one of them.
func TestEachOffenceAlone(t *testing.T) {
	archive := suite(t)
	for i, file := range archive.Files {
		lines := strings.SplitAfter(string(file.Data), "\n")
		for kept, line := range lines {
			if !isRemovableOffence(line) {
				continue
			}
			var alone []byte
			for n, other := range lines {
				if n != kept && isRemovableOffence(other) {
					other = "\n"
				}
				alone = append(alone, other...)
			}
			variant := &txtar.Archive{Files: slices.Clone(archive.Files)}
			variant.Files[i].Data = alone
			fsys, err := txtar.FS(variant)
			if err != nil {
				t.Fatal(err)
			}
			place := fmt.Sprintf("%s{%d ", file.Name, kept+1)
			if !slices.ContainsFunc(findingsIn(t, fsys, Scanner, false), func(f string) bool { return strings.HasPrefix(f, place) }) {
				t.Errorf("missed when alone: %s", line)
			}
		}
	}
}

func isRemovableOffence(line string) bool {
	return strings.Contains(line, "// want") && !strings.Contains(line, ":=") &&
		strings.Count(line, "(") == strings.Count(line, ")") && strings.Count(line, "{") == strings.Count(line, "}")
}

func goSources(t testing.TB) string {
	t.Helper()
	result, err := safeexec.Run(t.Context(), safeexec.Program{Name: "go", Args: []string{"env", "GOROOT"}})
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(strings.TrimSpace(string(result.Stdout)), "src")
}

func TestShortcutsOnRealCode(t *testing.T) {
	for _, dir := range []string{"archive", "cmd/dist", "path", "os/exec"} {
		fsys := os.DirFS(filepath.Join(goSources(t), dir))
		checkSame(t, "the scan of "+dir, findingsIn(t, fsys, Scanner, false), findingsIn(t, fsys, Scanner, true))
	}
}

// The scanner's own cost is the difference between the two.
func BenchmarkGoSources(b *testing.B) {
	fsys := os.DirFS(goSources(b))
	idle := *Scanner
	idle.Run = func(*scan.Pass) error { return nil }
	for name, scanner := range map[string]*scan.Scanner{"read": &idle, "read and analyse": Scanner} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				findingsIn(b, fsys, scanner, false)
			}
		})
	}
}
