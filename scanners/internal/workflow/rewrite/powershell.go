package rewrite

import (
	"regexp"
	"strings"
	"sync"

	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/syntax"
	"github.com/pawl/pawl/scanners/internal/workflow/expr"
)

// evaluates matches the ways in which PowerShell runs a string.
var evaluates = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)invoke-(expression|command)|scriptblock|\b(iex|cmd|pwsh|powershell|bash|sh|wsl|ssh)\b|\s-(c|e|command)\s|(^|[\s(;])[&.]\s*["']_`)
})

// powerShellReferences fixes only what is in quotes. Outside them, whether a word is a command, a string
// or a number depends on its text.
func (s *script) powerShellReferences() func(expr.Expr, string) (replacement, bool) {
	file := &scan.File{Path: "run.ps1", Text: s.steps[0].Run.Masked()}
	regions := syntax.Regions(file)
	return func(x expr.Expr, name string) (replacement, bool) {
		use, region := replacement{x.Start, x.End, "${env:" + name + "}"}, syntax.At(regions, x.Start)
		if region.Kind != syntax.String || evaluates().MatchString(file.Text[file.Line(region.Start).Start:file.Line(region.End).End]) {
			return use, false
		}
		text, before := file.Text[region.Start:region.End], file.Text[region.Start:x.Start]
		switch {
		case strings.HasPrefix(text, "@'"):
			return use, false
		case text[0] == '\'':
			// Only a string that is all expression has nothing else that double quotes would expand.
			isWhole := len(text) == x.End-x.Start+2 && !strings.HasSuffix(file.Text[:region.Start], "'") && !strings.HasPrefix(file.Text[region.End:], "'")
			return replacement{region.Start, region.End, `"` + use.text + `"`}, isWhole
		default:
			name := strings.TrimRightFunc(before, func(r rune) bool { return !isNotInName(r) || r == ':' || r == '{' })
			return use, !strings.HasSuffix(name, "$") && !strings.HasSuffix(before, "`")
		}
	}
}
