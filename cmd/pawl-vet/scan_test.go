package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/pawl/pawl/analyzers/vet/vettest"
	"github.com/pawl/pawl/cmd/internal/cli"
)

func TestPawlScanAgrees(t *testing.T) {
	agree(t, vettest.Module, "predicates = ['insideJail']")
	agree(t, vettest.DeclaringModule, "sources = ['queue.Receive']\nsinks = ['path:blobs.Put:1', 'shell:remote.Run']\nsanitizers = ['path:asKey']")
}

func agree(t *testing.T, module func() (*txtar.Archive, []string), settings string) {
	t.Helper()
	archive, want := module()
	config := txtar.File{Name: ".pawl.toml", Data: []byte("version = 1\n[code]\n" + settings + "\n")}
	archive.Files = append(archive.Files, config)
	t.Chdir(vettest.Unpack(t, archive, "."))
	var out, diagnostics strings.Builder
	cli.Run([]string{"scan", "--format=json"}, cli.Streams{In: strings.NewReader(""), Out: &out, Err: &diagnostics})
	var report struct {
		Findings []struct {
			Rule, Path string
			Line       int
		}
	}
	if err := json.Unmarshal([]byte(out.String()), &report); err != nil {
		t.Fatal(err, diagnostics.String())
	}
	var got []string
	for _, f := range report.Findings {
		got = append(got, fmt.Sprintf("%s:%d %s", f.Path, f.Line, f.Rule))
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
