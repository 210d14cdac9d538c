package rules

import (
	"path"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// InTest reports whether the file is named or placed as the test runners of its language expect.
func InTest(file *scan.File) bool {
	name := strings.TrimSuffix(file.Name(), path.Ext(file.Path))
	if file.Ext() == ".go" {
		return strings.HasSuffix(name, "_test")
	}
	if strings.HasSuffix(name, ".test") || strings.HasSuffix(name, ".spec") || strings.HasSuffix(name, "_test") ||
		file.Ext() == ".py" && (strings.HasPrefix(name, "test_") || name == "conftest") {
		return true
	}
	// Web frameworks turn folders into addresses, so api/test/route.ts is served.
	if name == "route" || name == "page" || strings.HasPrefix(name, "+") || strings.Contains("/"+file.Path, "/pages/api/") {
		return false
	}
	for folder := range strings.SplitSeq(file.Dir(), "/") {
		if folder == "test" || folder == "tests" || folder == "__tests__" || folder == "e2e" {
			return true
		}
	}
	return false
}

// Emit reports a finding of a code rule. A test chooses its own paths and commands, so there a
// home-made comparison or a shell is a warning. A name from a request is an error anywhere.
func Emit(pass *scan.Pass, d scan.Diagnostic) {
	if (d.Rule == UnconfinedPathJoin || d.Rule == ShellSpawn) && d.Severity == 0 && InTest(pass.File) {
		d.Severity = finding.Warning
	}
	pass.Emit(d)
}
