package report

import (
	"bytes"
	"fmt"

	"github.com/pawl/pawl/cmd/internal/scan/gate"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/display"
)

// renderGitHub writes workflow commands, which GitHub shows as annotations on the diff.
func renderGitHub(o *gate.Outcome, options Options) []byte {
	var out bytes.Buffer
	for _, f := range o.Findings {
		fmt.Fprintf(&out, "::%s title=%s,file=%s%s::", f.Severity, display.CommandProperty(string(f.Rule.ID)), display.CommandProperty(f.Path), region(f))
		// The log shows only the message, so it repeats the place.
		out.WriteString(display.CommandData(place(f.Location) + ": " + fullMessage(f)))
		for _, step := range f.Flow {
			out.WriteString("%0A" + display.CommandData("  "+place(step.Location)+": "+step.Message))
		}
		if payload := shownPayload(f, options); payload != "" {
			out.WriteString("%0A" + display.CommandData("  text: "+payload))
		}
		out.WriteString("\n")
	}
	for _, line := range summary(o) {
		fmt.Fprintln(&out, display.Line(line))
	}
	fmt.Fprintf(&out, "%s: %s.\n", verdictWord(options), tally(o))
	return out.Bytes()
}

func region(f finding.Finding) string {
	switch {
	case f.Commit != "":
		return "" // Its lines are not today's.
	case f.Start.Line != f.End.Line:
		return fmt.Sprintf(",line=%d,endLine=%d", f.Start.Line, f.End.Line) // GitHub takes columns on one line only.
	default:
		return fmt.Sprintf(",line=%d,endLine=%d,col=%d,endColumn=%d", f.Start.Line, f.End.Line, f.Start.Column, f.End.Column)
	}
}
