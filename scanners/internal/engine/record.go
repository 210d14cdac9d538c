package engine

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// record turns the diagnostics of v, made by passes over from, into findings.
// Nothing that it keeps refers to the file's memory.
func (w *worker) record(v, from *view, concealed []scan.Diagnostic) {
	text := newMasked(v.file, concealed)
	w.remember(text)
	locators := map[*scan.File]*locator{v.file: {view: v}}
	locatorOf := func(file *scan.File) *locator {
		if file = cmp.Or(file, from.file); locators[file] == nil {
			locators[file] = &locator{view: from}
			if file != from.file {
				other := wholeView(file, companion(file))
				locators[file].view = other
				// A step's message may quote its file, which need not be among those that are scanned.
				w.remember(newMasked(file, w.conceal(other, w.secret)))
			}
		}
		return locators[file]
	}
	here := locators[v.file]
	comments, fixes := findComments(v, text), fixer{here: here, text: text, payloads: injections(concealed)}
	reported := make([]scan.Diagnostic, 0, len(v.diagnostics))
	for _, d := range v.diagnostics {
		if v.owns(d.Start) && (d.Rule == Incomplete || d.Rule != unreported && w.Enabled(d.Rule)) {
			d.Fix = fixes.want(d.Fix)
			reported = append(reported, d)
			here.want(d.Span)
			for _, step := range d.Flow {
				locatorOf(step.File).want(step.Span)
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
	first := len(w.result.Findings)
	for _, d := range reported {
		f := newFinding(d, here.locate(d.Span), text, v.file.Binary)
		f.Member, f.Names, f.Fix = v.member, v.names(), fixes.locate(d.Fix)
		for _, step := range d.Flow {
			f.Flow = append(f.Flow, finding.Step{Location: locatorOf(step.File).locate(step.Span), Message: text.message(step.Message, d.Span)})
		}
		w.result.Findings = append(w.result.Findings, f)
	}
	if v.member == "" {
		offerComments(v.file, w.result.Findings[first:])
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

// remember keeps a file's secrets for the Redactor.
func (w *worker) remember(text masked) {
	for _, value := range text.values.sorted {
		w.result.Secrets.values = append(w.result.Secrets.values, strings.Clone(value))
	}
}

// valueSeed differs from run to run, so a Value confirms no guess.
var valueSeed = maphash.MakeSeed()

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
	if d.Value == "" && d.Rule.ID.Family() == finding.Secret {
		d.Value = text.text[d.Start:d.End]
	}
	if d.Value != "" {
		f.Value = maphash.String(valueSeed, d.Value)
	}
	switch {
	case d.Rule.ID.Family() == finding.Secret:
		f.Message = strings.Clone(cmp.Or(d.Message, f.Message))
	case d.Message != "":
		f.Message = text.message(d.Message, d.Span)
	}
	return f
}
