package report

import (
	"bytes"
	"fmt"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/display"
)

// shownAnnotations is how many errors, and how many warnings, GitHub shows of one step.
const shownAnnotations = 10

// github writes workflow commands, which GitHub shows as annotations on the diff.
func (r Report) github(options Options) []byte {
	var out bytes.Buffer
	for _, f := range mostSevereFirst(r.Findings) {
		fmt.Fprintf(&out, "::%s title=%s,file=%s%s::", f.Severity, display.CommandProperty(string(f.Rule.ID)), display.CommandProperty(f.Path), region(f))
		// The log shows only the message, so it repeats the place.
		out.WriteString(display.CommandData(place(inFile(f, f.Location)) + ": " + fullMessage(f)))
		for _, line := range otherPlaces(f) {
			out.WriteString("%0A" + display.CommandData("  "+line))
		}
		for _, step := range f.Flow {
			out.WriteString("%0A" + display.CommandData("  "+place(step.Location)+": "+step.Message))
		}
		if payload := shownPayload(f, options); payload != "" {
			out.WriteString("%0A" + display.CommandData("  text: "+payload))
		}
		out.WriteString("\n")
	}
	if max(r.Count(finding.Error), r.Count(finding.Warning)) > shownAnnotations {
		fmt.Fprintf(&out, "GitHub annotates only the first %d errors and %[1]d warnings. This log has them all.\n", shownAnnotations)
	}
	for _, line := range r.summary() {
		fmt.Fprintln(&out, display.Line(line))
	}
	fmt.Fprintf(&out, "%s: %s.\n", verdictWord(options), r.tally())
	return out.Bytes()
}

func region(f finding.Finding) string {
	switch {
	case f.Commit != "", f.Member != "":
		return "" // Its lines are not those of today's file.
	case f.Start.Line != f.End.Line:
		return fmt.Sprintf(",line=%d,endLine=%d", f.Start.Line, f.End.Line) // GitHub takes columns on one line only.
	default:
		return fmt.Sprintf(",line=%d,endLine=%d,col=%d,endColumn=%d", f.Start.Line, f.End.Line, f.Start.Column, f.End.Column)
	}
}
