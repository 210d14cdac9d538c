package analyzers

import (
	"golang.org/x/tools/go/analysis"

	"github.com/pawl/pawl/analyzers/internal/gopackage"
	"github.com/pawl/pawl/internal/flow/codefix"
	"github.com/pawl/pawl/internal/flow/golang"
	"github.com/pawl/pawl/internal/flow/taint"
)

// suggestedFixes returns the edits that pawl scan --fix would make.
func suggestedFixes(fixer *codefix.Fixer, program *gopackage.Program, f *taint.Finding) []analysis.SuggestedFix {
	file := program.Files[f.Path]
	text, ok := program.Read(f.Path)
	if file == nil || !ok || len(text) != file.Size() {
		return nil
	}
	fix := fixer.Fix(golang.Language.Name, text, f)
	if fix == nil {
		return nil
	}
	suggested := analysis.SuggestedFix{Message: fix.Title}
	for _, edit := range fix.Edits {
		suggested.TextEdits = append(suggested.TextEdits, analysis.TextEdit{Pos: file.Pos(edit.Start), End: file.Pos(edit.End), NewText: []byte(edit.Text)})
	}
	return []analysis.SuggestedFix{suggested}
}
