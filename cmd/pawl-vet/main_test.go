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
	declaring, declared := vettest.DeclaringModule()
	declaringDir := vettest.Unpack(t, declaring, ".")
	own := []string{"-sources=queue.Receive", "-sinks=path:blobs.Put:1,shell:remote.Run", "-sanitizers=path:asKey"}
	for _, test := range []struct {
		name, dir string
		argv      []string
		want      []string
	}{
		{"alone", dir, []string{self, "-predicates=insideJail"}, want},
		{"under go vet", dir, []string{"go", "vet", "-vettool=" + self, "-predicates=insideJail"}, want},
		{"with a rule off", dir, []string{self, "-predicates=insideJail", "-shellspawn=false"}, withoutShell},
		{"with the project's functions", declaringDir, append([]string{self}, own...), declared},
		{"with those under go vet", declaringDir, append([]string{"go", "vet", "-vettool=" + self}, own...), declared},
	} {
		t.Run(test.name, func(t *testing.T) {
			result, _ := safeexec.Run(t.Context(), safeexec.Program{
				Name: test.argv[0], Args: append(test.argv[1:], "./..."),
				Dir: test.dir, Env: append(os.Environ(), beMain+"=1", "GOWORK=off"), Timeout: -1,
			})
			output := string(result.Stdout) + string(result.Stderr)
			if got := vettest.Findings(output); result.ExitCode <= 0 || !slices.Equal(got, test.want) {
				t.Errorf("exit code %d\ngot  %q\nwant %q\n%s", result.ExitCode, got, test.want, output)
			}
		})
	}
}
