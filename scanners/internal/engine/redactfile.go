package engine

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/scanners/internal/scan"
)

// File returns a file's decoded text with its secrets masked, line for line, and the numbers of the lines
// that hold an injection. It judges as if a model were to read the file, whatever its name.
func (r *Redactor) File(name, text string) (clean string, payloads map[int]bool) {
	var found []scan.Diagnostic
	file := &scan.File{Path: name, Text: text}
	for _, untrusted := range []bool{false, true} {
		job := r.worker.Job
		job.Settings.Untrusted = untrusted
		w := worker{plan: newPlan(job), buffers: r.worker.buffers}
		found = append(found, w.conceal(wholeView(file, itself(name)), w.concealing)...)
	}
	found = slices.DeleteFunc(found, func(d scan.Diagnostic) bool { return d.Start == d.End })
	secrets, injected := newMasked(file, found).also(r.known.find(text)), injections(found)
	var b strings.Builder
	payloads = map[int]bool{}
	start, number := 0, 0
	for line := range strings.Lines(text) {
		body := strings.TrimSuffix(line, "\n")
		b.WriteString(secrets.slice(start, start+len(body)) + line[len(body):])
		if number++; len(injected.within(start, start+len(line))) > 0 {
			payloads[number] = true
		}
		start += len(line)
	}
	return b.String(), payloads
}
