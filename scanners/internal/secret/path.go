package secret

import (
	"strings"

	"github.com/pawl/pawl/scanners/internal/purpose"
)

// isCode reports whether the file is in a language that puts quotes around every string.
func (s *search) isCode() bool {
	switch s.file.Ext() {
	case ".go", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte", ".py", ".pyi", ".rb", ".php", ".java", ".kt", ".kts",
		".scala", ".groovy", ".gradle", ".cs", ".c", ".h", ".cc", ".cpp", ".hpp", ".m", ".swift", ".rs", ".dart", ".lua", ".pl", ".ex", ".exs", ".tf",
		".tfvars", ".hcl", ".s", ".map", ".json", ".proto":
		return s.depth == 0
	}
	return false
}

func (s *search) purposes() purpose.Set {
	if !s.knowsPurpose {
		s.purpose, s.knowsPurpose = purpose.Of(s.file.Path), true
	}
	return s.purpose
}

// isTest reports whether the path says that the file is a test, a test's data or sample code.
func (s *search) isTest() bool { return s.purposes().Has(purpose.Test | purpose.Example) }

// isManual reports whether the file is a document or a template, whose passwords are likely made up.
func (s *search) isManual() bool { return s.purposes().Has(purpose.Document | purpose.Template) }

func (s *search) isWorkflow() bool { return strings.Contains(s.file.Path, ".github/workflows/") }

// isSettingsFile reports whether a value runs to the end of its line, as it does not in a script.
func (s *search) isSettingsFile() bool {
	switch s.file.Ext() {
	case ".ini", ".cfg", ".conf", ".cnf", ".properties", ".txt":
		return true
	}
	return s.kind.Label != "" || s.kind.Likely || strings.Contains(s.file.Name(), ".env")
}
