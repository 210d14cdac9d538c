package engine

import (
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/policy/allow"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/syntax"
)

var markers = allow.Markers()

type comment struct {
	finding.Comment
	span scan.Span
}

// findComments returns the real comments of a view that ask for an exception.
func findComments(v *view, text masked) []comment {
	if v.file.Binary || !v.hasMarker {
		return nil
	}
	var comments []comment
	for _, region := range syntax.Regions(v.file) {
		if region.Kind != syntax.Comment {
			continue
		}
		for _, marker := range allow.Find(v.file.Text[region.Start:region.End]) {
			span := scan.Span{Start: region.Start + marker.Start, End: region.Start + marker.End}
			if v.owns(span.Start) && v.takeRoom() {
				alone := !marker.FirstLine || startsLine(v.file.Text, region.Start)
				comments = append(comments, comment{finding.Comment{Text: text.slice(span.Start, span.End), Alone: alone}, span})
			}
		}
	}
	return comments
}

// startsLine allows a brace before the comment, which JSX needs.
func startsLine(text string, offset int) bool {
	before := strings.TrimRight(strings.TrimSuffix(text[:offset], "{"), " \t")
	return before == "" || before[len(before)-1] == '\n'
}
