package report

import (
	"fmt"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/display"
)

// fixSummary says what --fix did, or could do.
func (r Report) fixSummary() (lines []string) {
	fixed := fmt.Sprintf("Fixed %s in %s", Count(r.Fixed.Findings, "finding"), Count(r.Fixed.Files, "file"))
	switch {
	case r.Fixed.Findings > 0 && r.Fixed.Unstaged:
		return []string{fixed + " of the work tree. The report is of the index: stage the fixes with git add."}
	case r.Fixed.Findings > 0:
		lines = append(lines, fixed+".")
	}
	if r.fixable > 0 {
		lines = append(lines, fmt.Sprintf("--fix can fix %s, and --diff shows how.", Count(r.fixable, "finding")))
	}
	return lines
}

func countFixable(findings []finding.Finding) (count int) {
	for _, f := range findings {
		if f.Fix != nil {
			count++
		}
	}
	return count
}

// mergeFixes returns the fix for a finding and a repeat of it. One that is for only some of the places is none.
func mergeFixes(first, repeat *finding.Fix) *finding.Fix {
	if first == nil || repeat == nil {
		return nil
	}
	edits, fits := finding.Combine(first.Edits, repeat.Edits)
	if !fits {
		return nil
	}
	return &finding.Fix{Title: first.Title, Edits: edits}
}

type (
	sarifFix struct {
		Description     sarifMessage  `json:"description"`
		ArtifactChanges []sarifChange `json:"artifactChanges"`
	}
	sarifChange struct {
		ArtifactLocation struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Replacements []sarifReplacement `json:"replacements"`
	}
	sarifReplacement struct {
		DeletedRegion   sarifRegion `json:"deletedRegion"`
		InsertedContent struct {
			Text string `json:"text"`
		} `json:"insertedContent"`
	}
)

// newSARIFFixes joins the edits that touch, so that no reader has to choose their order.
func newSARIFFixes(f finding.Finding) []sarifFix {
	if f.Fix == nil {
		return nil
	}
	var change sarifChange
	change.ArtifactLocation.URI = display.URI(f.Path)
	var text strings.Builder
	for i, edit := range f.Fix.Edits {
		if i == 0 || f.Fix.Edits[i-1].End != edit.Start {
			text.Reset()
			change.Replacements = append(change.Replacements, sarifReplacement{DeletedRegion: sarifRegion{StartLine: edit.Start.Line, StartColumn: edit.Start.Column}})
		}
		last := &change.Replacements[len(change.Replacements)-1]
		last.DeletedRegion.EndLine, last.DeletedRegion.EndColumn = edit.End.Line, edit.End.Column
		text.WriteString(edit.Text)
		last.InsertedContent.Text = text.String()
	}
	return []sarifFix{{sarifText(f.Fix.Title), []sarifChange{change}}}
}

// PaintDiff colours a unified diff.
func PaintDiff(diff string) string {
	t := terminal{Options: Options{Color: true}}
	styles := map[byte]style{'-': red, '+': green, '@': cyan}
	for line := range strings.Lines(diff) {
		if s, ok := styles[line[0]]; ok {
			line = t.paint(s, strings.TrimSuffix(line, "\n")) + "\n"
		}
		t.WriteString(line)
	}
	return t.String()
}
