package code

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

// TestProjects scans each archive as a tree. A comment such as "# error: path" marks each line with a finding.
func TestProjects(t *testing.T) {
	labels := map[finding.RuleID]string{
		coderule.UntrustedPathJoin: "path", coderule.ShellSpawn: "shell", coderule.ArgumentInjection: "option", coderule.UnconfinedPathJoin: "test",
	}
	for _, archive := range projects(t, "*") {
		files, want := map[string]string{}, map[string]bool{}
		for _, file := range archive.Files {
			files[file.Name] = string(file.Data)
			for i, line := range strings.Split(files[file.Name], "\n") {
				if _, mark, ok := strings.Cut(strings.Replace(line, "  // ", "  # ", 1), "  # "); ok {
					want[fmt.Sprintf("%s:%d: %s", file.Name, i+1, mark)] = true
				}
			}
		}
		for _, f := range scantest.Scan(t, Scanners, scantest.Case{Path: "README", Files: files}) {
			got := fmt.Sprintf("%s:%d: %s: %s", f.Path, f.Start.Line, f.Severity, labels[f.Rule.ID])
			if _, ok := want[got]; !ok {
				t.Errorf("unexpected %s: %s\n%s", got, f.Message, strings.Split(files[f.Path], "\n")[f.Start.Line-1])
			}
			want[got] = false
		}
		for _, mark := range slices.Sorted(maps.Keys(want)) {
			if want[mark] {
				t.Errorf("missing %s", mark)
			}
		}
	}
}

func projects(t testing.TB, folder string) (archives []*txtar.Archive) {
	t.Helper()
	names, err := filepath.Glob("testdata/" + folder + "/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("no projects: %v", err)
	}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		archives = append(archives, archive)
	}
	return archives
}

func TestInputPastALimitIsNotCovered(t *testing.T) {
	chain := func(length int, argument string) string {
		text := "from flask import request\ndef view():\n    request.args\n    f0(" + argument + ")\n"
		for i := range length {
			text += fmt.Sprintf("def f%d(x):\n    f%d(x)\n", i, i+1)
		}
		return text
	}
	scantest.Run(t, Scanners, []scantest.Case{
		{Name: "long", Path: "a.py", Text: chain(20, "request.args"), Gaps: []string{"input in long chains of calls"}},
		{Name: "short", Path: "a.py", Text: chain(10, "request.args"), Gaps: []string{}},
		{Name: "constant", Path: "a.py", Text: chain(20, "'a'"), Gaps: []string{}},
	})
}

func TestRenamingAHandlersParameterKeepsItsKey(t *testing.T) {
	key := func(name string) string {
		text := strings.ReplaceAll("@app.route('/<path:NAME>')\ndef view(NAME):\n    open(NAME)\n", "NAME", name)
		found := scantest.Scan(t, Scanners, scantest.Case{Path: "a.py", Text: text})
		if len(found) != 1 {
			t.Fatalf("got %d findings, want 1", len(found))
		}
		return fmt.Sprint(found[0].Fingerprint)
	}
	if before, after := key("name"), key("title"); before != after {
		t.Errorf("%s became %s", before, after)
	}
}

func TestALateToolOfALargeDispatcherIsFollowed(t *testing.T) {
	text := "import os\n@mcp.tool()\ndef call(name: str):\n    route(name)\ndef route(name):\n    dispatch(name)\ndef dispatch(name):\n" +
		strings.Repeat("    print(name)\n", 2000) + "    remove(name)\ndef remove(name):\n    os.remove(name)\n"
	if found := scantest.Scan(t, Scanners, scantest.Case{Path: "a.py", Text: text}); len(found) != 1 {
		t.Errorf("got %d findings, want 1", len(found))
	}
}
