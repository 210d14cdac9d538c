//go:build wine

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/pawl/pawl/internal/fixture"
)

func TestWindowsBuildScansLikeThisOne(t *testing.T) {
	tree := t.TempDir()
	if err := os.CopyFS(tree, fstest.MapFS{
		"config/app.yaml":       {Data: []byte(fixture.Expand("url: postgres://app:<alnum:20>@db.acme.invalid/app\r\n"))},
		".claude/settings.json": {Data: []byte(`{"permissions": {"defaultMode": "bypassPermissions"}}`)},
		"src/deep/list.py":      {Data: []byte("import os\n\ndef ls(x):\n    os.system('ls ' + x)\n")},
	}); err != nil {
		t.Fatal(err)
	}
	wine, err := filepath.Abs("../../.ci/wine")
	if err != nil {
		t.Fatal(err)
	}
	windows := filepath.Join(t.TempDir(), "pawl.exe")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", windows, ".")
	build.Env = append(os.Environ(), "GOOS=windows", "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	report := func(program ...string) []byte {
		scan := exec.CommandContext(t.Context(), program[0], append(program[1:], "scan", "--format", "json")...)
		scan.Dir = tree
		output, err := scan.Output()
		if scan.ProcessState.ExitCode() != 1 {
			t.Fatalf("%s: %v", program, err)
		}
		return output
	}
	got, want := report(wine, windows), report("pawl")
	if !bytes.Equal(got, want) || strings.Count(string(want), `"fingerprint"`) != 3 {
		t.Errorf("on Windows:\n%s\nhere, with three findings expected:\n%s", got, want)
	}
}
