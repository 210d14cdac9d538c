package report

import (
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/display"
)

// gitlabIssue has the fields that GitLab reads from a Code Quality report.
type gitlabIssue struct {
	Description string         `json:"description"`
	CheckName   finding.RuleID `json:"check_name"`
	Fingerprint string         `json:"fingerprint"`
	Severity    string         `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

func (r Report) gitlab(options Options) ([]byte, error) {
	return Encode(mapped(mostSevereFirst(r.Findings), func(f finding.Finding) gitlabIssue {
		issue := gitlabIssue{Description: fullMessage(f), CheckName: f.Rule.ID, Fingerprint: f.Fingerprint, Severity: "minor"}
		if f.Severity == finding.Error {
			issue.Severity = "critical"
		}
		if len(f.Flow) > 0 {
			issue.Description += " (the value comes from " + place(f.Flow[0].Location) + ")"
		}
		for _, line := range otherPlaces(f) {
			issue.Description += " (" + line + ")"
		}
		if payload := shownPayload(f, options); payload != "" {
			issue.Description += ": " + payload
		}
		issue.Description = display.Line(issue.Description)
		issue.Location.Path, issue.Location.Lines.Begin = f.Path, inFile(f, f.Location).Start.Line
		return issue
	}))
}
