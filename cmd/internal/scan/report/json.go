package report

import (
	"unicode/utf8"

	"github.com/pawl/pawl/cmd/internal/scan/gate"
	"github.com/pawl/pawl/cmd/internal/version"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/display"
	"github.com/pawl/pawl/ratchet"
)

// jsonVersion changes only if a field has to go or to change its meaning.
const jsonVersion = 1

// The JSON report has types of its own, so that no change inside pawl can alter it by accident.
type (
	jsonReport struct {
		Version       int             `json:"version"`
		Pawl          string          `json:"pawl"`
		Passed        bool            `json:"passed"`
		Findings      []jsonFinding   `json:"findings"`
		NewExceptions []jsonException `json:"new_exceptions"`
		Summary       jsonSummary     `json:"summary"`
		Notes         []string        `json:"notes"`
	}
	jsonPlace struct {
		Path string `json:"path"`
		// URI is given for a path that is not UTF-8, which JSON cannot hold.
		URI       string `json:"uri,omitempty"`
		Line      int    `json:"line"`
		Column    int    `json:"column"`
		EndLine   int    `json:"end_line"`
		EndColumn int    `json:"end_column"`
	}
	jsonFinding struct {
		Rule     finding.RuleID `json:"rule"`
		Severity string         `json:"severity"`
		Message  string         `json:"message"`
		jsonPlace
		Fingerprint string     `json:"fingerprint"`
		Commit      string     `json:"commit,omitempty"`
		Flow        []jsonStep `json:"flow,omitempty"`
		Payload     string     `json:"payload,omitempty"`
	}
	jsonStep struct {
		Message string `json:"message"`
		jsonPlace
	}
	jsonSummary struct {
		Errors     int                  `json:"errors"`
		Warnings   int                  `json:"warnings"`
		Files      int                  `json:"files"`
		Bytes      int64                `json:"bytes"`
		Binary     int                  `json:"binary"`
		Symlinks   int                  `json:"symlinks"`
		Submodules int                  `json:"submodules"`
		Special    int                  `json:"special"`
		Missing    int                  `json:"missing"`
		Excluded   int                  `json:"excluded"`
		Commits    int                  `json:"commits"`
		Excused    map[ratchet.Kind]int `json:"excused"`
	}
)

func newJSONPlace(at finding.Location) jsonPlace {
	place := jsonPlace{Path: at.Path, Line: at.Start.Line, Column: at.Start.Column, EndLine: at.End.Line, EndColumn: at.End.Column}
	if !utf8.ValidString(at.Path) {
		place.URI = display.URI(at.Path)
	}
	return place
}

func renderJSON(o *gate.Outcome, options Options) ([]byte, error) {
	report := jsonReport{
		Version:       jsonVersion,
		Pawl:          version.String(),
		Passed:        options.Passed,
		Findings:      make([]jsonFinding, len(o.Findings)),
		NewExceptions: jsonExceptions(o.NewExceptions),
		Notes:         append([]string{}, o.Notes...),
		Summary: jsonSummary{
			Errors: o.Count(finding.Error), Warnings: o.Count(finding.Warning),
			Files: o.Read.Files, Bytes: o.Read.Bytes, Binary: o.Read.Binary,
			Symlinks: o.Read.Links, Submodules: o.Read.Submodules, Special: o.Read.Special, Missing: o.Read.Missing,
			Excluded: o.Excluded, Commits: o.Commits, Excused: map[ratchet.Kind]int{},
		},
	}
	for _, excused := range o.Excused {
		report.Summary.Excused[excused.By.Kind]++
	}
	for i, f := range o.Findings {
		report.Findings[i] = jsonFinding{
			Rule: f.Rule.ID, Severity: f.Severity.String(), Message: f.Message, jsonPlace: newJSONPlace(f.Location),
			Fingerprint: f.Fingerprint, Commit: f.Commit, Payload: shownPayload(f, options),
		}
		for _, step := range f.Flow {
			report.Findings[i].Flow = append(report.Findings[i].Flow, jsonStep{step.Message, newJSONPlace(step.Location)})
		}
	}
	return Encode(report)
}
