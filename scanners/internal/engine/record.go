package engine

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/finding/digest"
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
		if v.owns(d.Start) && (d.Rule == Incomplete || w.Enabled(d.Rule)) {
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
	}
	// A file that could not be parsed may hold secrets that nothing recognised.
	if !binary && d.Rule != Incomplete {
		f.Excerpt = text.excerpt(d.Span)
	}
	// Indentation can decide whether an excerpt is cut.
	id, line := string(d.Rule.ID), strings.Trim(f.Excerpt.Before+f.Excerpt.Match+f.Excerpt.After, cut)
	switch {
	case d.Rule.ID.Family() == finding.Secret:
		f.Message = strings.Clone(cmp.Or(d.Message, f.Message))
		f.Identity = digest.Of(withoutSpace(cmp.Or(d.Key, text.text[d.Start:d.End])))[:secretDigits]
		f.Fingerprint = digest.Of(id, at.Path, withoutSpace(line))
		return f
	case d.Rule == Incomplete:
		// Whatever is added to a file that nothing can read is new.
		content := sha256.Sum256([]byte(text.text))
		f.Identity = digest.Of(id, d.Message, hex.EncodeToString(content[:]))
		f.Fingerprint = digest.Of(id, at.Path)
	default:
		f.Identity = digest.Of(id, withoutSpace(keyOf(d, text, line)))
		f.Fingerprint = digest.Of(at.Path, f.Identity)
	}
	if d.Message != "" {
		f.Message = text.scrub(d.Message, d.Span)
	}
	return f
}

// secretDigits is 32 bits: enough to notice a replaced secret, too few to confirm a guess.
const secretDigits = 8

func keyOf(d scan.Diagnostic, text masked, line string) string {
	if d.Key != "" {
		return text.scrub(d.Key, d.Span)
	}
	match := text.slice(d.Start, d.End)
	if !strings.ContainsFunc(match, func(r rune) bool { return r > ' ' && r <= '~' }) {
		// One invisible character is like any other, so its line tells them apart.
		return match + line
	}
	return match
}

func withoutSpace(s string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '\t' || r == '\n' || r == '\r' {
			return -1
		}
		return r
	}, s)
}
