package main

import (
	"errors"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pawl/pawl/cmd/internal/cli"
	"github.com/pawl/pawl/internal/fixture"
)

const picturedWorkflow = `on:
  issues:
    types: [opened]
jobs:
  triage:
    runs-on: ubuntu-latest
    env:
      TITLE: ${{ github.event.issue.title }}
    steps:
      - run: claude -p "Triage $TITLE" --allowedTools Bash
`

func TestTheReadmePictureShowsRealOutput(t *testing.T) {
	picture, err := os.ReadFile("../../docs/scan.svg")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PAWL_HOME", t.TempDir())
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		".github/workflows/triage.yml": picturedWorkflow,
		"src/config.js":                `export const token = "` + fixture.Token(1) + "\";\n",
		"tools/backup.py":              "import os\n\ndef backup(folder):\n    os.system(\"tar czf backup.tgz \" + folder)\n",
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	var output strings.Builder
	cli.Run([]string{"scan"}, cli.Streams{Out: &output, Err: &output})
	// The picture leaves a gap for an empty line.
	want := "$ pawl scan\n" + strings.ReplaceAll(output.String(), "\n\n", "\n")
	shown := html.UnescapeString(regexp.MustCompile(`<[^>]*>|\r`).ReplaceAllString(string(picture), ""))
	if strings.TrimSpace(shown) != strings.TrimSpace(want) {
		t.Errorf("docs/scan.svg shows\n%s\nbut pawl prints\n%s", shown, want)
	}
}
