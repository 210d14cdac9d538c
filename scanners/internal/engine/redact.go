package engine

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// Secrets is what a scan learnt about the secrets that must stay out of all output,
// whether or not they are reported. Only a Redactor can read it.
type Secrets struct {
	values []string
	// gitleaks is the project's own rules.
	gitleaks string
}

// Redactor masks the secrets in text that is about to be shown: those that a scan found
// anywhere, and those that the secret rules find in the text itself. It is for one goroutine.
type Redactor struct {
	worker worker
	// known holds the distinctive ones among all.
	all, known values
	done       map[string]string
}

// NewRedactor returns a redactor that uses the secret rules among the scanners.
func NewRedactor(scanners []*scan.Scanner, secrets Secrets) *Redactor {
	plan := newPlan(Job{
		Scanners: scanners,
		Tree:     scan.NewTree(treefs.Texts(nil)),
		Settings: scan.Settings{Gitleaks: secrets.gitleaks, Strict: true},
		Enabled:  func(*finding.Rule) bool { return false },
	})
	return &Redactor{
		worker: worker{plan: plan, buffers: new(buffers)},
		all:    newValues(secrets.values),
		known:  newValues(slices.DeleteFunc(slices.Clone(secrets.values), func(value string) bool { return !isDistinctive(value) })),
		done:   map[string]string{"": ""},
	}
}

// Text returns text with its secrets masked.
func (r *Redactor) Text(text string) string {
	clean, ok := r.done[text]
	if !ok {
		v := wholeView(&scan.File{Path: "output", Text: text}, itself("output"))
		r.worker.run(v, r.worker.secret)
		clean = newMasked(v.file, v.diagnostics).also(r.known.find(text)).slice(0, len(text))
		r.done[text] = clean
	}
	return clean
}

// Reason is Text for what a person wrote about a finding, where even a common word may be the password.
// So may a word that looks random, whose file was not scanned or is gone.
func (r *Redactor) Reason(text string) string {
	return likelySecrets(text).mask(r.all.mask(r.Text(text)))
}

// Failure is Text for an error. One can come before any scan, and quote a value without the
// name that would give it away, so a quoted word that looks random is masked too.
func (r *Redactor) Failure(err error) string {
	text := r.Text(err.Error())
	return newValues(randomWords(text)).maskQuoted(text)
}

// Finding returns a copy of f that is fit to show.
func (r *Redactor) Finding(f finding.Finding) finding.Finding {
	f.Path, f.Member = r.Text(f.Path), r.Text(f.Member)
	if f.Message != f.Rule.Message {
		f.Message = r.Text(f.Message)
	}
	if f.Rule.ID.Family() == finding.Ratchet {
		// It may quote a reason.
		_, reason, _ := strings.Cut(f.Message, "reason")
		f.Message = likelySecrets(reason).maskQuoted(r.all.maskQuoted(f.Message))
	}
	f.Flow, f.Also, f.Excerpt = r.steps(f.Flow), r.steps(f.Also), r.excerpt(f.Excerpt)
	// A lockfile's hashes and an encoded payload are random too, and are what their findings are about.
	if family := f.Rule.ID.Family(); family != finding.Deps && family != finding.Inject {
		f.Excerpt = maskExcerpt(f.Excerpt, likelySecrets(f.Excerpt.Before+f.Excerpt.Match+f.Excerpt.After))
	}
	if f.Fix != nil && slices.ContainsFunc(f.Fix.Edits, func(e finding.Edit) bool { return r.Text(e.Text) != e.Text }) {
		f.Fix = nil
	}
	f.Names = slices.Clone(f.Names)
	for i, name := range f.Names {
		f.Names[i] = r.Text(name)
	}
	return f
}

func (r *Redactor) steps(steps []finding.Step) []finding.Step {
	steps = slices.Clone(steps)
	for i, step := range steps {
		steps[i].Path, steps[i].Message = r.Text(step.Path), r.Text(step.Message)
	}
	return steps
}

// excerpt masks the secrets of other files. Those of its own were masked when it was made.
func (r *Redactor) excerpt(e finding.Excerpt) finding.Excerpt {
	if r.known.sorted == nil {
		return e
	}
	// A word that the excerpt cuts in two may be a part of one.
	if rest, ok := strings.CutPrefix(e.Before, cut); ok {
		e.Before = cut + strings.TrimLeftFunc(rest, isAlphanumericRune)
	}
	if rest, ok := strings.CutSuffix(e.After, cut); ok && rest == "" {
		e.Match = strings.TrimRightFunc(e.Match, isAlphanumericRune)
	} else if ok {
		e.After = strings.TrimRightFunc(rest, isAlphanumericRune) + cut
	}
	return maskExcerpt(e, r.known)
}

func maskExcerpt(e finding.Excerpt, secrets values) finding.Excerpt {
	line := e.Before + e.Match + e.After
	text, start, end := masked{text: line}.also(secrets.find(line)), len(e.Before), len(e.Before)+len(e.Match)
	e.Before, e.Match, e.After = text.slice(0, start), text.slice(start, end), text.slice(end, len(line))
	return e
}
