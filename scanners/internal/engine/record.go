package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// record turns the diagnostics of v, made by passes over from, into findings.
// Nothing that it keeps refers to the file's memory.
func (w *worker) record(v, from *view, concealed []scan.Diagnostic) {
	locators := map[*scan.File]*locator{v.file: {view: v}}
	locatorOf := func(step scan.Step) *locator {
		file := cmp.Or(step.File, from.file)
		if locators[file] == nil {
			locators[file] = &locator{view: from}
			if file != from.file {
				locators[file].view = wholeView(file, file.Path)
			}
		}
		return locators[file]
	}
	here := locators[v.file]
	text := newMasked(v.file.Text, concealed)
	comments := findComments(v, text)
	reported := make([]scan.Diagnostic, 0, len(v.diagnostics))
	for _, d := range v.diagnostics {
		if v.owns(d.Start) && (d.Rule == Incomplete || d.Rule != unreported && w.Enabled(d.Rule)) {
			reported = append(reported, d)
			here.want(d.Span)
			for _, step := range d.Flow {
				locatorOf(step).want(step.Span)
			}
		}
	}
	for _, d := range concealed {
		here.want(d.Span)
	}
	for _, c := range comments {
		here.want(c.span)
	}

	w.result.Findings = slices.Grow(w.result.Findings, len(reported))
	for _, d := range reported {
		f := newFinding(d, here.locate(d.Span), text, v.file.Binary)
		for _, step := range d.Flow {
			f.Flow = append(f.Flow, finding.Step{Location: locatorOf(step).locate(step.Span), Message: text.scrub(step.Message, d.Span)})
		}
		w.result.Findings = append(w.result.Findings, f)
	}
	for _, d := range concealed {
		if d.Rule.ID.Family() == finding.Inject {
			w.payloads = append(w.payloads, here.locate(d.Span))
		}
	}
	for _, c := range comments {
		c.Location = here.locate(c.span)
		w.result.Comments = append(w.result.Comments, c.Comment)
	}
}

func newFinding(d scan.Diagnostic, at finding.Location, text masked, binary bool) finding.Finding {
	f := finding.Finding{
		Rule:     d.Rule,
		Severity: cmp.Or(d.Severity, d.Rule.Severity),
		Message:  d.Rule.Message,
		Location: at,
		Pedantic: d.Pedantic,
	}
	// A file that could not be parsed may hold secrets that nothing recognised.
	if !binary && d.Rule != Incomplete {
		f.Excerpt = text.excerpt(d.Span)
	}
	identify(&f, d, text)
	switch {
	case d.Rule.ID.Family() == finding.Secret:
		f.Message = strings.Clone(cmp.Or(d.Message, f.Message))
	case d.Message != "":
		f.Message = text.scrub(d.Message, d.Span)
	}
	return f
}
