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
	// A comment in an archive is beyond review, and excuses nothing.
	if v.file.Binary || !v.hasMarker || v.member != "" {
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
				comments = append(comments, comment{finding.Comment{Text: requestText(text, span), Alone: alone}, span})
			}
		}
	}
	return comments
}

// requestText masks an allow comment so that it still reads as the same request,
// even if a password happens to be a word of its rule or all of its reason.
func requestText(text masked, span scan.Span) string {
	written := text.text[span.Start:span.End]
	reason := allow.Parse(finding.Comment{Text: written}).Reason
	if reason == "" {
		return text.withoutCopies().slice(span.Start, span.End)
	}
	start := span.Start + strings.LastIndex(written, reason)
	if reason = text.slice(start, span.End); !allow.IsReason(reason) {
		reason = "(masked)"
	}
	return text.withoutCopies().slice(span.Start, start) + reason
}

// startsLine allows a brace before the comment, which JSX needs.
func startsLine(text string, offset int) bool {
	before := strings.TrimRight(strings.TrimSuffix(text[:offset], "{"), " \t")
	return before == "" || before[len(before)-1] == '\n'
}
