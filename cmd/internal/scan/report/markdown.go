package report

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/pawl/pawl/cmd/internal/scan/gate"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/display"
)

// maxMarkdownFindings keeps the table of findings, in bytes, well within a job summary's 1 MiB.
const maxMarkdownFindings = 512 << 10

func renderMarkdown(o *gate.Outcome, options Options) []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "## pawl\n\n**%s:** %s.\n", verdictWord(options), tally(o))
	if len(o.Findings) > 0 {
		out.WriteString("\n| Severity | Rule | Place | Finding |\n| --- | --- | --- | --- |\n")
	}
	for i, f := range mostSevereFirst(o.Findings) {
		if out.Len() > maxMarkdownFindings {
			fmt.Fprintf(&out, "\n%s left out. Run pawl scan to see them all.\n", Count(len(o.Findings)-i, "more finding"))
			break
		}
		fmt.Fprintf(&out, "| %s | `%s` | %s | %s", f.Severity, f.Rule.ID, display.Code(place(f.Location)), display.Markdown(fullMessage(f)))
		for _, step := range f.Flow {
			fmt.Fprintf(&out, "<br>%s %s", display.Code(place(step.Location)), display.Markdown(step.Message))
		}
		if payload := shownPayload(f, options); payload != "" {
			out.WriteString("<br>" + display.Code(payload))
		}
		out.WriteString(" |\n")
	}
	if len(o.NewExceptions) > 0 {
		heading := "New exceptions"
		if o.Accepted {
			heading += ", accepted by a maintainer"
		}
		fmt.Fprintf(&out, "\n### %s\n\n| Kind | Place | For | Reason | Owner | Expires |\n| --- | --- | --- | --- | --- | --- |\n", heading)
	}
	for _, e := range o.NewExceptions {
		fmt.Fprintf(&out, "| %s | %s | %s | %s | %s | %s |\n", e.Kind, display.Code(fmt.Sprintf("%s:%d", e.Path, e.Start.Line)),
			display.Code(subject(e)), display.Markdown(e.Reason), display.Markdown(e.Owner), e.Expires)
	}
	out.WriteString("\n")
	for _, line := range summary(o) {
		fmt.Fprintf(&out, "- %s\n", display.Markdown(line))
	}
	return out.Bytes()
}

func mostSevereFirst(findings []finding.Finding) []finding.Finding {
	return slices.SortedStableFunc(slices.Values(findings), func(a, b finding.Finding) int { return int(b.Severity) - int(a.Severity) })
}
