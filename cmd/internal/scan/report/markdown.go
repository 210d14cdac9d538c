package report

import (
	"bytes"
	"fmt"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/display"
	"github.com/pawl/pawl/ratchet"
)

// The most bytes that each part may have. GitHub drops a job summary of more than 1 MiB.
const (
	maxMarkdownFindings   = 512 << 10
	maxMarkdownExceptions = 384 << 10
	maxMarkdownSummary    = 64 << 10
)

func (r Report) markdown(options Options) []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "## pawl\n\n**%s:** %s.\n", verdictWord(options), r.tally())
	if len(r.Findings) > 0 {
		out.WriteString("\n| Severity | Rule | Place | Finding |\n| --- | --- | --- | --- |\n")
	}
	writeRows(&out, mostSevereFirst(r.Findings), maxMarkdownFindings, "finding", func(f finding.Finding) string { return findingRow(f, options) })
	if len(r.NewExceptions) > 0 {
		heading := "New exceptions"
		if r.Accepted {
			heading += ", accepted by a maintainer"
		}
		fmt.Fprintf(&out, "\n### %s\n\n| Kind | Place | For | Reason | Owner | Expires |\n| --- | --- | --- | --- | --- | --- |\n", heading)
	}
	writeRows(&out, r.NewExceptions, maxMarkdownExceptions, "exception", exceptionRow)
	out.WriteString("\n")
	writeRows(&out, r.summary(), maxMarkdownSummary, "line", func(line string) string { return "- " + display.Markdown(line) })
	return out.Bytes()
}

// writeRows writes a line for each item while there is room, and then says how many are left out.
func writeRows[T any](out *bytes.Buffer, items []T, room int, noun string, row func(T) string) {
	for i, item := range items {
		line := row(item) + "\n"
		if room -= len(line); room < 0 {
			fmt.Fprintf(out, "\n%s left out. Run pawl scan to see them all.\n", Count(len(items)-i, "more "+noun))
			return
		}
		out.WriteString(line)
	}
}

func findingRow(f finding.Finding, options Options) string {
	row := fmt.Sprintf("| %s | `%s` | %s | %s", f.Severity, f.Rule.ID, display.Code(place(inFile(f, f.Location))), display.Markdown(fullMessage(f)))
	for _, step := range f.Flow {
		row += fmt.Sprintf("<br>%s %s", display.Code(place(step.Location)), display.Markdown(step.Message))
	}
	for _, line := range otherPlaces(f) {
		row += "<br>" + display.Markdown(line)
	}
	if payload := shownPayload(f, options); payload != "" {
		row += "<br>" + display.Code(payload)
	}
	return row + " |"
}

func exceptionRow(e ratchet.Exception) string {
	return fmt.Sprintf("| %s | %s | %s | %s | %s | %s |", e.Kind, display.Code(fmt.Sprintf("%s:%d", e.Path, e.Start.Line)),
		display.Code(subject(e)), display.Markdown(e.Reason), display.Markdown(e.Owner), e.Expires)
}
