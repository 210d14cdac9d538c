package secret

import (
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/gitleaks"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

func passOver(file *scan.File, hits []scan.Hit, emit func(scan.Diagnostic)) *scan.Pass {
	return &scan.Pass{File: file, Hits: hits, Settings: &scan.Settings{}, Enabled: func(*finding.Rule) bool { return true }, Emit: emit, Mask: func(scan.Span) {}}
}

// BenchmarkGoTree is the scanner's work on Go's source, without reading files or searching for literals.
func BenchmarkGoTree(b *testing.B) {
	var passes []*scan.Pass
	root := os.DirFS(filepath.Join(build.Default.GOROOT, "src"))
	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		raw, err := fs.ReadFile(root, path)
		file := scan.Decode(path, raw)
		passes = append(passes, passOver(file, builtIn().find(file.Text), func(scan.Diagnostic) {}))
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		for _, pass := range passes {
			wants(pass.File, pass.Settings)
			if err := run(pass); err != nil {
				b.Fatal(err)
			}
		}
	}
}

// BenchmarkStart is what a new process pays to list the literals and check 10 KB of source with no secret.
// Reading the pack, which the gitleaks package benchmarks, comes on top.
func BenchmarkStart(b *testing.B) {
	raw, err := os.ReadFile(filepath.Join(build.Default.GOROOT, "src", "net", "http", "cookie.go"))
	if err != nil {
		b.Fatal(err)
	}
	file := scan.Decode("cookie.go", raw[:10<<10])
	pass := passOver(file, builtIn().find(file.Text), func(scan.Diagnostic) { b.Fatal("a finding") })
	for b.Loop() {
		builtInIndex = newIndex(newProviders(gitleaks.Pack()))
		literals(pass.Settings)
		if err := run(pass); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkWorstShapes repeats, on one line of a megabyte, each text that makes a check read on.
func BenchmarkWorstShapes(b *testing.B) {
	for _, unit := range []string{
		"key", "password=", `"key">`, `token:"`, "--token ", "://a:", "s.", "eaac", "sumo", ".eyAAAAAAAAAAAAAAAAAAAA", "facebook 1234567890123456", "$1$",
		"curl -u ", "mysql ", "bearer ", "basic ", `"kty"`, "Private-Lines: ", "BEGIN PRIVATE KEY--<base64:64> ", "kind: Secret\n", "Z2hwX", "Z2hwXAAAAAAAAAAAAAAAAAAA ",
		"host=a;pwd=<alnum:12>;", "ghp_<alnum:36> ", "datadog_key=<hex:40> ",
		"%2f", `\/`, "\x1b[1m", "sqlcmd ", "connect(", "|password", "password\n", "identified by ", `"sensitive":true`, `"random_password"`, "MIIEpAIBAAKC", "host=a;pwd={",
	} {
		text := scantest.Expand(strings.Repeat(unit, 1<<20/len(scantest.Expand(unit))))
		pass := passOver(&scan.File{Path: "a.txt", Text: text}, builtIn().find(text), func(scan.Diagnostic) {})
		b.Run(unit, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if err := run(pass); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
