package report

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"strings"

	"github.com/pawl/pawl/cmd/internal/version"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/display"
)

// uploadLimits are the most that code scanning keeps.
type uploadLimits struct{ results, gzippedBytes int }

var githubLimits = uploadLimits{results: 5_000, gzippedBytes: 10_000_000}

// GitHub keeps this many locations and flow steps of one result.
const maxRelated, maxFlowSteps = 100, 1_000

// sarif puts the most severe results first, and says so if there are too many to upload.
func (r Report) sarif(options Options, limits uploadLimits) ([]byte, error) {
	ranked := mostSevereFirst(r.Findings)
	for keep := min(len(ranked), limits.results); ; keep /= 2 {
		log, err := Encode(r.newSARIF(ranked[:keep], options))
		if err != nil || keep == 0 || len(log) < limits.gzippedBytes || gzippedSize(log) < limits.gzippedBytes {
			return log, err
		}
	}
}

func gzippedSize(data []byte) int {
	var out bytes.Buffer
	// The fastest level packs worst, so the estimate errs on the safe side. A buffer cannot fail.
	writer, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	_, _ = writer.Write(data)
	writer.Close()
	return out.Len()
}

func (r Report) newSARIF(kept []finding.Finding, options Options) sarifLog {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: make([]sarifResult, len(kept))}
	run.AutomationDetails.ID = strings.TrimSuffix(cmp.Or(options.Category, "pawl"), "/") + "/"
	driver := &run.Tool.Driver
	driver.Name, driver.Version, driver.InformationURI = "pawl", version.String(), version.Home
	rules := newSARIFRules(kept)
	for _, rule := range r.Rules {
		rules.indexOf(rule)
	}
	for i, f := range kept {
		run.Results[i] = newSARIFResult(f, options)
		run.Results[i].RuleID, run.Results[i].RuleIndex = f.Rule.ID, rules.indexOf(f.Rule)
	}
	driver.Rules = rules.list
	invocation := sarifInvocation{ExecutionSuccessful: true}
	for _, note := range r.Notes {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"note", sarifText(note)})
	}
	if cut := len(r.Findings) - len(kept); cut > 0 {
		text := fmt.Sprintf("%s of %d were cut, the least severe first, to fit the limits of code scanning", Count(cut, "result"), len(r.Findings))
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"warning", sarifText(text)})
	}
	run.Invocations = []sarifInvocation{invocation}
	return sarifLog{
		Schema:  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		Version: "2.1.0",
		Runs:    []sarifRun{run},
	}
}

// SARIFCut returns how many findings are more than a SARIF report may hold.
func (r Report) SARIFCut() int { return max(len(r.Findings)-githubLimits.results, 0) }

func newSARIFResult(f finding.Finding, options Options) sarifResult {
	text := fullMessage(f)
	if payload := shownPayload(f, options); payload != "" {
		text += ": " + payload
	}
	result := sarifResult{
		Level:               f.Severity.String(),
		Message:             sarifText(text),
		Locations:           []sarifLocation{newSARIFLocation(inFile(f, f.Location))},
		PartialFingerprints: map[string]string{"pawl/v1": f.Fingerprint},
		Fixes:               newSARIFFixes(f),
		Properties:          sarifProperties{Commit: f.Commit, Member: f.Member},
	}
	var links []string
	for i, repeat := range f.Also[:min(len(f.Also), maxRelated-1)] {
		at := newSARIFLocation(inFile(f, repeat.Location))
		at.ID, at.Message = i+1, new(sarifText(cmp.Or(repeat.Message, "the same finding")))
		result.RelatedLocations = append(result.RelatedLocations, at)
		links = append(links, fmt.Sprintf("[%d:%d](%d)", repeat.Start.Line, repeat.Start.Column, at.ID))
	}
	if links != nil {
		// GitHub shows a related location only if the message links to it.
		result.Message.Text += ". Also at " + firstOf(links, len(links), len(f.Also))
	}
	if flow := f.Flow; len(flow) > 0 {
		if len(flow) > maxFlowSteps {
			flow = append(flow[:maxFlowSteps-1:maxFlowSteps-1], flow[len(flow)-1])
		}
		result.CodeFlows = []sarifCodeFlow{{[]sarifThreadFlow{{mapped(flow, newSARIFStep)}}}}
	}
	return result
}

func newSARIFStep(step finding.Step) sarifStep {
	at := newSARIFLocation(step.Location)
	at.Message = new(sarifText(step.Message))
	return sarifStep{at}
}

// sarifText escapes what SARIF would read as a link or a placeholder.
func sarifText(text string) sarifMessage {
	text = display.Line(text)
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifMessage{Text: strings.NewReplacer("{", "{{", "}", "}}").Replace(text)}
}

func newSARIFLocation(at finding.Location) sarifLocation {
	var location sarifLocation
	location.PhysicalLocation.ArtifactLocation.URI = display.URI(at.Path)
	location.PhysicalLocation.Region = sarifRegion{at.Start.Line, at.Start.Column, at.End.Line, at.End.Column}
	return location
}
