package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/packages/registry"
	"github.com/pawl/pawl/cmd/internal/scan/report"
	"github.com/pawl/pawl/internal/text/display"
)

const (
	adviceForFlagged = "A person must review the maintainers, issues and install scripts of each flagged package before it is installed"
	adviceForRemoved = "Do not install a SLOP package, and do not try another name in its place: ask a person."
	assumedClause    = "its name came from a search or a model's memory"
)

func renderPackages(format report.Format, results []registry.Result) ([]byte, error) {
	switch format {
	case report.JSON:
		return report.Encode(results)
	case report.Markdown:
		return auditTable(results), nil
	default:
		return packagesAsText(results), nil
	}
}

func packagesAsText(results []registry.Result) []byte {
	var out bytes.Buffer
	for _, r := range results {
		fmt.Fprintf(&out, "%s %s", verdictTags(r), display.Line(r.Label()))
		if len(r.Reasons) > 0 {
			fmt.Fprintf(&out, ": %s", reasonList(r))
		}
		out.WriteByte('\n')
		for _, detail := range details(r) {
			fmt.Fprintf(&out, "    %s\n", display.Line(detail))
		}
		if isFlagged(r) && r.Page != "" {
			fmt.Fprintf(&out, "    review %s\n", display.Line(r.Page))
		}
	}
	if slices.ContainsFunc(results, isFlagged) {
		out.WriteString("\n" + adviceForFlagged + " (checkpoint:human-verify).\n")
	}
	if slices.ContainsFunc(results, isRemoved) {
		out.WriteString("\n" + adviceForRemoved + "\n")
	}
	return out.Bytes()
}

func auditTable(results []registry.Result) []byte {
	var out bytes.Buffer
	out.WriteString("## Package Legitimacy Audit\n\n" +
		"| Package | Registry | Age | Downloads | Source Repo | Verdict | Disposition |\n" +
		"| --- | --- | --- | --- | --- | --- | --- |\n")
	var removed, flagged, checkpoints []string
	for _, r := range results {
		name, disposition := display.Code(r.Label()), "Approved"
		switch {
		case isRemoved(r):
			disposition, removed = "REMOVED", append(removed, name)
		case isFlagged(r):
			disposition, flagged = "Flagged", append(flagged, name)
			checkpoints = append(checkpoints, checkpoint(r))
		}
		age, downloads, repository := signalCells(r)
		fmt.Fprintf(&out, "| %s | %s | %s | %s | %s | %s | %s |\n", name, r.Signals.Ecosystem, age, downloads, repository, verdictTags(r), disposition)
	}
	fmt.Fprintf(&out, "\n**Packages removed:** %s\n\n**Packages flagged:** %s\n",
		cmp.Or(strings.Join(removed, ", "), "none"), cmp.Or(strings.Join(flagged, ", "), "none"))
	if len(flagged) > 0 {
		out.WriteString("\n" + adviceForFlagged + ":\n\n" + strings.Join(checkpoints, "\n") + "\n")
	}
	if len(removed) > 0 {
		out.WriteString("\n" + adviceForRemoved + "\n")
	}
	return out.Bytes()
}

func signalCells(r registry.Result) (age, downloads, repository string) {
	s := r.Signals
	if s.Exists != nil && !*s.Exists {
		return "-", "-", "-"
	}
	age, downloads, repository = "unknown", "unknown", "unknown"
	if r.AgeDays != nil {
		age = report.Count(*r.AgeDays, "day")
	}
	if s.WeeklyDownloads != nil {
		downloads = fmt.Sprintf("%d/week", *s.WeeklyDownloads)
	} else if s.Ecosystem == registry.PyPI {
		downloads = "unpublished"
	}
	if s.RepoURL != nil {
		// The publisher chose this text, and an agent may read the table.
		const longest = 200
		address, _, _ := strings.Cut(*s.RepoURL, " ")
		repository = display.Code(address[:min(len(address), longest)])
	} else if s.Exists != nil {
		repository = "none"
	}
	return age, downloads, repository
}

func checkpoint(r registry.Result) string {
	line := "- `checkpoint:human-verify` " + display.Code(r.Label()) + ": " + display.Markdown(strings.Join(details(r), ", and "))
	if r.Page != "" {
		line += " ([registry page](<" + strings.NewReplacer("<", "%3C", ">", "%3E").Replace(r.Page) + ">))"
	}
	return line
}

func isRemoved(r registry.Result) bool { return r.Verdict == registry.Slop }

func isFlagged(r registry.Result) bool {
	return r.Verdict == registry.Sus || r.Verdict == registry.Assumed
}

func verdictTags(r registry.Result) string {
	if r.Assumed && r.Verdict != registry.Assumed {
		return "[" + string(r.Verdict) + "] [ASSUMED]"
	}
	return "[" + string(r.Verdict) + "]"
}

func reasonList(r registry.Result) string {
	words := make([]string, len(r.Reasons))
	for i, reason := range r.Reasons {
		words[i] = string(reason)
	}
	return strings.Join(words, ", ")
}

func details(r registry.Result) []string {
	if r.Assumed {
		return append(slices.Clip(r.Details), assumedClause)
	}
	return r.Details
}
