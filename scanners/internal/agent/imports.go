package agent

import (
	_ "embed"
	"path"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/scanners/internal/behavior"
	"github.com/pawl/pawl/scanners/internal/scan"
)

//go:embed doc/credential-import.md
var credentialImportDoc string

var credentialImport = &finding.Rule{
	ID:       "agent/credential-import",
	Severity: finding.Error,
	Message:  "this loads the user's credentials into the model's context; remove it, or put the name in backticks",
	Doc:      credentialImportDoc,
	CWE:      200,
}

// checkImports leaves alone the repository's own settings, such as its .npmrc, and code, which agents do not expand.
func checkImports(pass *scan.Pass, s *subject) {
	if s.kind.Role == surface.Instructions {
		checkImportsOf(pass, s.file.Text, nil)
	}
	for _, file := range s.contextFiles() {
		checkImportsOf(pass, file.Text, file)
	}
}

// contextFiles returns the instructions that an extension's manifest names.
func (s *subject) contextFiles() (files []*scan.File) {
	for _, name := range behavior.ContextFiles(s.file) {
		if file, err := s.tree.Open(name); err == nil {
			files = append(files, file)
		}
	}
	return files
}

func checkImportsOf(pass *scan.Pass, text string, companion *scan.File) {
	if !strings.Contains(text, "@") {
		return
	}
	end, fenced := 0, false
	for line := range strings.Lines(text) {
		end += len(line)
		if mark := strings.TrimLeft(line, " \t"); strings.HasPrefix(mark, "```") || strings.HasPrefix(mark, "~~~") {
			fenced = !fenced
		}
		if fenced || !strings.Contains(line, "@") {
			continue
		}
		at, ticks := end-len(line), 0
		for word := range strings.SplitAfterSeq(line, " ") {
			if name, ok := strings.CutPrefix(strings.TrimRight(word, " \t\n.,;:)"), "@"); ok && ticks%2 == 0 && isUsersSecret(name) {
				pass.Emit(scan.Diagnostic{Rule: credentialImport, Span: scan.Span{Start: at, End: at + len("@") + len(name)}, File: companion})
			}
			at, ticks = at+len(word), ticks+strings.Count(word, "`")
		}
	}
}

func isUsersSecret(name string) bool {
	outside := strings.HasPrefix(name, "~/") || strings.HasPrefix(name, "/") || strings.HasPrefix(name, "../../")
	base := path.Base(name)
	return (outside || base == ".env" || base == ".env.local") && shell.IsCredentialFile(name)
}
