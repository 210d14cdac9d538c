package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pawl/pawl/analyzers/vet/vettest"
	"github.com/pawl/pawl/safeexec"
)

const beMain = "PAWL_VET_TEST_MAIN"

// TestMain lets the test binary stand in for pawl-vet.
func TestMain(m *testing.M) {
	if os.Getenv(beMain) != "" {
		main()
	}
	m.Run()
}

func TestBothWaysOfRunning(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	archive, want := vettest.Module()
	dir := vettest.Unpack(t, archive, ".")
	withoutShell := slices.DeleteFunc(slices.Clone(want), func(finding string) bool {
		return strings.HasSuffix(finding, "no-shell-spawn") || strings.HasSuffix(finding, "unused-allow") && finding != "comments.go:24 ratchet/unused-allow"
	})
	for _, test := range []struct {
		name string
		argv []string
		want []string
	}{
		{"alone", []string{self, "-predicates=insideJail"}, want},
		{"under go vet", []string{"go", "vet", "-vettool=" + self, "-predicates=insideJail"}, want},
		{"with a rule off", []string{self, "-predicates=insideJail", "-shellspawn=false"}, withoutShell},
	} {
		t.Run(test.name, func(t *testing.T) {
			result, _ := safeexec.Run(t.Context(), safeexec.Program{
				Name: test.argv[0], Args: append(test.argv[1:], "./..."),
				Dir: dir, Env: append(os.Environ(), beMain+"=1", "GOWORK=off"), Timeout: -1,
			})
			output := string(result.Stdout) + string(result.Stderr)
			if got := vettest.Findings(output); result.ExitCode <= 0 || !slices.Equal(got, test.want) {
				t.Errorf("exit code %d\ngot  %q\nwant %q\n%s", result.ExitCode, got, test.want, output)
			}
		})
	}
}
