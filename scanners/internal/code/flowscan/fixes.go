package flowscan

import (
	"github.com/pawl/pawl/internal/flow/codefix"
	"github.com/pawl/pawl/scanners/internal/scan"
)

func asScanFix(fix *codefix.Fix) *scan.Fix {
	if fix == nil {
		return nil
	}
	converted := &scan.Fix{Title: fix.Title, Last: fix.Last}
	for _, edit := range fix.Edits {
		converted.Edits = append(converted.Edits, scan.Replace(edit.Start, edit.End, edit.Text))
	}
	return converted
}
