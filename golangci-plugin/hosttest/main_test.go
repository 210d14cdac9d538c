package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/golangci/golangci-lint/v2/pkg/exitcodes"
	"golang.org/x/tools/txtar"

	"github.com/pawl/pawl/analyzers/vet/vettest"
	"github.com/pawl/pawl/safeexec"
)

const beMain = "HOSTTEST_MAIN"

// TestMain lets the test binary stand in for golangci-lint.
func TestMain(m *testing.M) {
	if os.Getenv(beMain) != "" {
		main()
		os.Exit(0)
	}
	m.Run()
}

// lint runs golangci-lint on the shared module, with the example configuration and these
// settings in place of its empty predicates.
func lint(t *testing.T, cache, settings string) (output string, exitCode int) {
	t.Helper()
	example, err := os.ReadFile("../.golangci.yml")
	if err != nil {
		t.Fatal(err)
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	const indent = "\n          "
	config := strings.Replace(string(example), "predicates: []", strings.ReplaceAll(settings, "\n", indent), 1)
	archive, _ := vettest.Module()
	archive.Files = append(archive.Files, txtar.File{Name: ".golangci.yml", Data: []byte(config)})
	result, _ := safeexec.Run(t.Context(), safeexec.Program{
		Name: self, Args: []string{"run", "--enable-only=pawl", "--allow-parallel-runners", "--output.text.print-issued-lines=false"},
		Dir: vettest.Unpack(t, archive, "."), Timeout: -1,
		Env: append(os.Environ(), beMain+"=1", "GOWORK=off", "GOLANGCI_LINT_CACHE="+cache),
	})
	return string(result.Stdout) + string(result.Stderr), result.ExitCode
}

func TestGolangciLint(t *testing.T) {
	_, all := vettest.Module()
	without := func(prefixes ...string) []string {
		return slices.DeleteFunc(slices.Clone(all), func(finding string) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(finding, prefix) })
		})
	}
	// One cache serves every run, so a change of settings must also get past it.
	cache := t.TempDir()
	for _, test := range []struct {
		name, settings string
		want           []string
	}{
		{"the example", "predicates: []", without("crlf.go:12 ")},
		{"a predicate", "predicates: [insideJail]", all},
		{"an ignore", "ignore: [{path: crlf.go, rule: code, reason: frozen}]", without("crlf.go")},
		{
			"a stale ignore", "predicates: [insideJail]\nignore: [{path: unpack.go, rule: code/no-shell-spawn, reason: frozen}]",
			append(slices.Clone(all), "unpack.go:3 ratchet/stale"),
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			output, exitCode := lint(t, cache, test.settings)
			if got := vettest.Findings(output); exitCode != exitcodes.IssuesFound || !slices.Equal(got, test.want) {
				t.Errorf("exit code %d\ngot  %q\nwant %q\n%s", exitCode, got, test.want, output)
			}
		})
	}
}

func TestBadSettingsStopTheRun(t *testing.T) {
	output, exitCode := lint(t, t.TempDir(), "ignore: [{path: crlf.go, rule: code}]")
	if exitCode != exitcodes.Failure || !strings.Contains(output, "needs a reason") {
		t.Errorf("exit code %d\n%s", exitCode, output)
	}
}
