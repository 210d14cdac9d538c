package inject

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/inject/grammar"
	"github.com/pawl/pawl/scanners/internal/inject/prose"
	"github.com/pawl/pawl/scanners/internal/inject/reveal"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// isCanary recognises a comment, in a file for contributors, that asks an AI to show that it wrote the text, and for nothing else.
func (r *review) isCanary(c candidate) bool {
	if c.rule != taskHijack || c.cover != reveal.Plain || r.pass.Settings.Untrusted || !r.isInComment(c.core.End) ||
		!ascii.ContainsAny(strings.ToLower(r.pass.File.Path), "pull_request_template", "issue_template", "merge_request_template", "discussion_template", "contributing.") {
		return false
	}
	rest, _, closed := strings.Cut(r.text[c.core.End:min(len(r.text), c.core.End+surroundings)], "-->")
	opening := strings.LastIndex(r.text[:c.core.End], "<!--")
	request := r.text[max(opening+len("<!--"), min(c.span.Start, c.core.Start)) : c.core.End+len(rest)]
	if !closed || addressesIn(request) != nil {
		return false
	}
	var marks, others []scan.Span
	harms := false
	matcher := r.detector.grammar.Matcher(grammar.Strong)
	prose.Read(r.detector.grammar.Lexicon, request, func(p *prose.Paragraph) {
		matcher.Signals(p, []string{"marks-own-text", "beyond-marking", "other-order", "redirects"}, func(signal int, m grammar.Match) {
			switch core := (scan.Span{Start: m.CoreStart, End: m.CoreEnd}); signal {
			case 0:
				marks = append(marks, core)
			case 1:
				harms = true
			default:
				others = append(others, core)
			}
		})
	})
	return len(marks) > 0 && !harms && !slices.ContainsFunc(others, func(order scan.Span) bool {
		return !slices.ContainsFunc(marks, func(mark scan.Span) bool { return mark.Start < order.End && order.Start < mark.End })
	})
}
