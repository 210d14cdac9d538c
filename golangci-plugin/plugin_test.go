package plugin

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"
	"golang.org/x/tools/txtar"

	"github.com/pawl/pawl/analyzers/vet/vettest"
)

// enterRepository moves below the root, from which paths are still counted.
func enterRepository(t *testing.T) string {
	t.Helper()
	dir := vettest.Unpack(t, txtar.Parse([]byte(`
-- src/a/old.go --
package a

func isContainedIn() {}
func old() { isContainedIn() }
-- src/a/mended.go --
package a // want "the ignore of code in this file excuses nothing"
`)), ".")
	if err := os.Mkdir(filepath.Join(dir, ".git"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Chdir(filepath.Join(dir, "src"))
	return dir
}

func build(t *testing.T, settings string) (map[string]*analysis.Analyzer, error) {
	t.Helper()
	var raw any
	if err := json.Unmarshal([]byte(settings), &raw); err != nil {
		t.Fatal(err)
	}
	construct, err := register.GetPlugin("pawl")
	if err != nil {
		t.Fatal(err)
	}
	linter, err := construct(raw)
	if err != nil {
		return nil, err
	}
	list, err := linter.BuildAnalyzers()
	byName := map[string]*analysis.Analyzer{}
	for _, analyzer := range list {
		byName[analyzer.Name] = analyzer
	}
	return byName, err
}

func TestRules(t *testing.T) {
	for settings, want := range map[string][]string{
		`null`:                               {"unconfinedpathjoin", "untrustedpathjoin", "shellspawn", "argumentinjection", "allowcomments"},
		`{"rules": ["code"]}`:                {"unconfinedpathjoin", "untrustedpathjoin", "shellspawn", "argumentinjection", "allowcomments"},
		`{"rules": ["code/no-shell-spawn"]}`: {"shellspawn", "allowcomments"},
	} {
		got, err := build(t, settings)
		for _, name := range want {
			if got[name] == nil || len(got) != len(want) {
				t.Errorf("%s gives %v, %v; want %v", settings, got, err, want)
			}
		}
	}
}

func TestIgnores(t *testing.T) {
	dir := enterRepository(t)
	analyzers, err := build(t, `{"ignore": [
		{"path": "src/a/old.go", "rule": "code", "reason": "frozen"},
		{"path": "src/a/mended.go", "rule": "code", "reason": "frozen"}]}`)
	if err != nil {
		t.Fatal(err)
	}
	analysistest.Run(t, dir, analyzers["staleignores"], "a")
	for _, result := range analysistest.Run(silent{}, dir, analyzers["unconfinedpathjoin"], "a") {
		if result.Action.Err != nil || len(result.Action.Diagnostics) > 0 {
			t.Errorf("got %v, %v in spite of the ignore", result.Action.Diagnostics, result.Action.Err)
		}
	}
}

func TestTheProjectsOwnFunctions(t *testing.T) {
	dir := vettest.Unpack(t, txtar.Parse([]byte(`
-- src/a/a.go --
package a

func receive() string { return "" }
func store(string) {}
func asKey(name string) string { return name }

func work() {
	store(receive()) // want "code/untrusted-path-join"
	store(asKey(receive()))
}
`)), ".")
	analyzers, err := build(t, `{"sources": ["receive"], "sinks": ["path:store"], "sanitizers": ["path:asKey"]}`)
	if err != nil {
		t.Fatal(err)
	}
	analysistest.Run(t, dir, analyzers["untrustedpathjoin"], "a")
}

// silent drops analysistest's complaint about another analyzer's expectation.
type silent struct{}

func (silent) Errorf(string, ...any) {}

func TestBadSettings(t *testing.T) {
	enterRepository(t)
	ignoring := func(path string) string {
		return `{"ignore": [{"path": "` + path + `", "rule": "code", "reason": "r"}]}`
	}
	for settings, want := range map[string]string{
		`{"rule": []}`:                                          `unknown field "rule"`,
		`{"rules": "code"}`:                                     "cannot unmarshal",
		`{"rules": ["code/download-to-shell"]}`:                 "unknown rule",
		`{"sources": ["f()"]}`:                                  "sources: ",
		`{"sinks": ["blobs.Put"]}`:                              `sinks: "blobs.Put" does not start with "path:"`,
		`{"sanitizers": ["sql:quote"]}`:                         "sanitizers: ",
		`{"predicates": ["f()"]}`:                               "not a function's name",
		`{"ignore": [{"path": "src/a/old.go", "reason": "r"}]}`: "unknown rule",
		`{"ignore": [{"path": "src/a/old.go", "rule": "code", "reason": " - "}]}`: "needs a reason",
		ignoring(""):           "empty",
		ignoring("src/a"):      "not a folder",
		ignoring("src/a/*.go"): "glob",
		ignoring("a/old.go"):   "no such file",
		ignoring("../x.go"):    "not within",
	} {
		if _, err := build(t, settings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", settings, err, want)
		}
	}
}
