package report

import (
	"unicode/utf8"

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
		Coverage      []gapGroup      `json:"not_covered"`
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
		Member      string     `json:"member,omitempty"`
		Flow        []jsonStep `json:"flow,omitempty"`
		Also        []jsonStep `json:"also,omitempty"`
		// Fix is the title of what --fix would do.
		Fix     string `json:"fix,omitempty"`
		Payload string `json:"payload,omitempty"`
	}
	jsonStep struct {
		Message string `json:"message,omitempty"`
		jsonPlace
	}
	jsonSummary struct {
		Errors     int                  `json:"errors"`
		Warnings   int                  `json:"warnings"`
		Files      int                  `json:"files"`
		Bytes      int64                `json:"bytes"`
		Binary     int                  `json:"binary"`
		Archives   int                  `json:"archives"`
		Symlinks   int                  `json:"symlinks"`
		Submodules int                  `json:"submodules"`
		Special    int                  `json:"special"`
		Missing    int                  `json:"missing"`
		Excluded   int                  `json:"excluded"`
		Commits    int                  `json:"commits"`
		Fixed      int                  `json:"fixed,omitempty"`
		Excused    map[ratchet.Kind]int `json:"excused"`
		Rules      []ruleCount          `json:"rules"`
	}
)

func newJSONPlace(at finding.Location) jsonPlace {
	place := jsonPlace{Path: at.Path, Line: at.Start.Line, Column: at.Start.Column, EndLine: at.End.Line, EndColumn: at.End.Column}
	if !utf8.ValidString(at.Path) {
		place.URI = display.URI(at.Path)
	}
	return place
}

func newJSONStep(step finding.Step) jsonStep {
	return jsonStep{step.Message, newJSONPlace(step.Location)}
}

func (r Report) json(options Options) ([]byte, error) {
	report := jsonReport{
		Version:       jsonVersion,
		Pawl:          version.String(),
		Passed:        options.Passed,
		Findings:      make([]jsonFinding, len(r.Findings)),
		NewExceptions: jsonExceptions(r.NewExceptions),
		Coverage:      r.gaps,
		Notes:         r.Notes,
		Summary: jsonSummary{
			Errors: r.Count(finding.Error), Warnings: r.Count(finding.Warning),
			Files: r.Read.Files, Bytes: r.Read.Bytes, Binary: r.Read.Binary, Archives: r.Read.Archives,
			Symlinks: r.Read.Links, Submodules: r.Read.Submodules, Special: r.Read.Special, Missing: r.Read.Missing,
			Excluded: r.Excluded, Commits: r.Commits, Fixed: r.Fixed.Findings, Excused: map[ratchet.Kind]int{}, Rules: countByRule(r.Findings),
		},
	}
	for _, excused := range r.Excused {
		report.Summary.Excused[excused.By.Kind]++
	}
	for i, f := range r.Findings {
		report.Findings[i] = jsonFinding{
			Rule: f.Rule.ID, Severity: f.Severity.String(), Message: f.Message, jsonPlace: newJSONPlace(f.Location),
			Fingerprint: f.Fingerprint, Commit: f.Commit, Payload: shownPayload(f, options),
			Member: f.Member, Flow: mapped(f.Flow, newJSONStep), Also: mapped(f.Also, newJSONStep),
		}
		if f.Fix != nil {
			report.Findings[i].Fix = f.Fix.Title
		}
	}
	return Encode(report)
}
