package engine

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// fixer turns the fixes of one view's diagnostics into those of its findings.
type fixer struct {
	here *locator
	text masked
	// payloads are the file's prompt injections.
	payloads masked
	checksum finding.Checksum
}

func injections(concealed []scan.Diagnostic) masked {
	var payloads []scan.Span
	for _, d := range concealed {
		if d.Rule.ID.Family() == finding.Inject {
			payloads = append(payloads, d.Span)
		}
	}
	return masked{}.also(payloads)
}

// want announces a fix to the locator, and returns nil if it must not be offered. Editing a secret could
// copy it into a report, and tidying an injection would help it past the next scan.
func (x *fixer) want(fix *scan.Fix) *scan.Fix {
	v := x.here.view
	if fix == nil || v.file.Binary || v.file.Chunk || v.name != v.path || isVendored(v.path) {
		return nil
	}
	for _, edit := range fix.Edits {
		if len(x.text.within(edit.Start, edit.End))+len(x.payloads.within(edit.Start, edit.End))+len(x.text.values.find(edit.Text)) > 0 {
			return nil
		}
	}
	for _, edit := range fix.Edits {
		x.here.want(edit.Span)
	}
	return fix
}

// isVendored recognises copies of packages, which a package manager overwrites or holds to a checksum.
func isVendored(path string) bool {
	return slices.ContainsFunc([]string{"/node_modules/", "/vendor/", "/site-packages/"}, func(folder string) bool { return strings.Contains("/"+path, folder) })
}

func (x *fixer) locate(fix *scan.Fix) *finding.Fix {
	if fix == nil {
		return nil
	}
	if x.checksum == 0 {
		x.checksum = finding.ChecksumOf(x.text.text)
	}
	located := &finding.Fix{Title: fix.Title, Last: fix.Last, Checksum: x.checksum}
	for _, edit := range fix.Edits {
		at := x.here.locate(edit.Span)
		located.Edits = append(located.Edits, finding.Edit{Start: at.Start, End: at.End, Text: strings.Clone(edit.Text)})
	}
	slices.SortStableFunc(located.Edits, func(a, b finding.Edit) int { return a.Start.Compare(b.Start) })
	return located
}
