package autofix

import (
	"regexp"
	"strings"
	"sync"

	"github.com/aymanbagabas/go-udiff"

	"github.com/pawl/pawl/internal/text/charset"
	"github.com/pawl/pawl/internal/text/display"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/ratchet"
	"github.com/pawl/pawl/scanners"
)

// DiffOptions adjust a preview.
type DiffOptions struct {
	// Escape spells out controls and invisible characters, as a terminal needs.
	Escape bool
	// ShowPayloads lets injected text into the diff.
	ShowPayloads bool
}

// Diff returns the plan as a unified diff, with the secrets that a scan found masked.
// It is exact if nothing had to be masked or escaped, and git apply then takes it.
func (p *Plan) Diff(secrets scanners.Secrets, options DiffOptions) (text string, exact bool) {
	redactor := scanners.NewRedactor(secrets)
	var shown, patch strings.Builder
	for _, f := range p.changed() {
		before, after := f.shownLines(f.original, redactor, options), f.shownLines(f.content, redactor, options)
		name := display.Line(redactor.Text(f.path))
		shown.WriteString(udiff.Unified("a/"+name, "b/"+name, joinLines(before, nil), joinLines(after, before)))
		patch.WriteString(udiff.Unified("a/"+f.path, "b/"+f.path, f.original, f.content))
	}
	return shown.String(), shown.String() == patch.String()
}

// line is a line of a file with its end, and what a diff shows of it.
type line struct{ text, shown string }

// joinLines marks a line that has changed only where it is masked, so that the diff still has it.
func joinLines(lines, earlier []line) string {
	texts, shown := map[string]bool{}, map[string]bool{}
	for _, l := range earlier {
		texts[l.text], shown[l.shown] = true, true
	}
	var b strings.Builder
	for _, l := range lines {
		if shown[l.shown] && !texts[l.text] {
			b.WriteString("(changed) ")
		}
		b.WriteString(l.shown)
	}
	return b.String()
}

var (
	fingerprint = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`("fingerprint"\s*:\s*")[^"\n]*`) })
	// runnerCommand matches what GitHub's runner obeys in a log.
	runnerCommand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*::[^:].*::|##\[`) })
)

func (f *file) shownLines(content string, redactor *scanners.Redactor, options DiffOptions) []line {
	text := f.decode(content)
	masked, payloads := redactor.File(f.path, text)
	if f.path == ratchet.BaselineName && holdsSecretHashes(f.original) {
		masked = fingerprint().ReplaceAllString(masked, "${1}********")
	}
	texts, stored := strings.SplitAfter(text, "\n"), strings.SplitAfter(content, "\n")
	isExact := !options.Escape && len(stored) == len(texts) && charset.Detect(f.path, []byte(content)) == charset.Bytes
	lines := make([]line, len(texts))
	for i, shown := range strings.SplitAfter(masked, "\n") {
		body, ends := strings.CutSuffix(shown, "\n")
		switch {
		case payloads[i+1] && !options.ShowPayloads:
			shown = "(withheld, since a model may read this; --show-payloads shows it)\n"
		case isExact && shown == texts[i] && !runnerCommand().MatchString(body):
			shown = stored[i]
		case ends:
			shown = escape(body) + "\n"
		default:
			shown = escape(body)
		}
		lines[i] = line{texts[i], shown}
	}
	return lines
}

// escape keeps tabs, which move no text out of sight.
func escape(text string) string {
	cells := strings.Split(text, "\t")
	for i, cell := range cells {
		cells[i] = display.Line(cell)
	}
	if text = strings.Join(cells, "\t"); runnerCommand().MatchString(text) {
		return strings.Replace(text, ":", "<U+003A>", 1)
	}
	return text
}

// holdsSecretHashes reports whether a guess at a secret could be checked against a baseline.
func holdsSecretHashes(baseline string) bool {
	policy, err := ratchet.Load(treefs.Texts(map[string]string{ratchet.BaselineName: baseline}), ratchet.Options{})
	return err != nil || policy.HoldsSecretHashes()
}
