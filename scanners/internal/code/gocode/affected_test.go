package gocode

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/scanners/internal/scan"
)

func TestAnEditAffectsTheSourcesAndSinksOfItsFlows(t *testing.T) {
	before := map[string]string{
		"go.mod":         "module example.com/app\n",
		"web/web.go":     "package web\nimport (\"net/http\"; \"example.com/app/docs\")\nfunc get(r *http.Request) { docs.Show(r.FormValue(\"a\")) }\n",
		"docs/docs.go":   "package docs\nimport (\"os\"; \"example.com/app/names\")\nfunc Show(name string) { os.Open(names.Tidy(name)) }\n",
		"names/names.go": "package names\nimport \"path\"\nfunc Tidy(name string) string { return path.Base(name) }\nfunc Other() int { return 1 }\n",
		"run/run.go":     "package run\nimport \"os/exec\"\nfunc sh(line string) { exec.Command(\"sh\", \"-c\", line) }\n",
		"run/list.go":    "package run\nfunc list() { sh(\"ls\") }\n",
	}
	for _, edit := range []struct {
		path, old, new string
		want           []string
	}{
		{"names/names.go", "path.Base(name)", "path.Clean(name)", []string{"docs/docs.go", "web/web.go"}},
		{"names/names.go", "return 1", "return 2", nil},
		{"run/list.go", `"ls"`, `"ls " + folder()`, []string{"run/list.go", "run/run.go"}},
	} {
		after := maps.Clone(before)
		after[edit.path] = strings.Replace(after[edit.path], edit.old, edit.new, 1)
		got := Scanner.Affected(scan.NewTree(treefs.Texts(after)), scan.NewTree(treefs.Texts(before)), []string{edit.path}, &scan.Settings{})
		if slices.Sort(got); !slices.Equal(slices.Compact(got), edit.want) {
			t.Errorf("with %s, got %q, want %q", edit.new, got, edit.want)
		}
	}
}
