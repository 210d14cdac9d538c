package report

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/scan/gate"
	"github.com/pawl/pawl/cmd/internal/version"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/display"
	"github.com/pawl/pawl/internal/text/rulepage"
)

// uploadLimits are the most that code scanning takes.
type uploadLimits struct{ results, gzippedBytes int }

var githubLimits = uploadLimits{results: 25_000, gzippedBytes: 10_000_000}

// renderSARIF keeps the most severe results when there are too many to upload, and says so.
func renderSARIF(o *gate.Outcome, options Options, limits uploadLimits) ([]byte, error) {
	ranked := mostSevereFirst(o.Findings)
	for keep := min(len(ranked), limits.results); ; keep /= 2 {
		kept := slices.SortedStableFunc(slices.Values(ranked[:keep]), finding.Compare)
		log, err := Encode(newSARIF(o, kept, options))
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

func newSARIF(o *gate.Outcome, kept []finding.Finding, options Options) sarifLog {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: make([]sarifResult, len(kept))}
	run.AutomationDetails.ID = strings.TrimSuffix(cmp.Or(options.Category, "pawl"), "/") + "/"
	driver := &run.Tool.Driver
	driver.Name, driver.Version, driver.InformationURI = "pawl", version.String(), version.Home
	index := map[*finding.Rule]int{}
	indexOf := func(rule *finding.Rule) int {
		if _, listed := index[rule]; !listed {
			index[rule], driver.Rules = len(driver.Rules), append(driver.Rules, newSARIFRule(rule))
		}
		return index[rule]
	}
	for _, rule := range o.Rules {
		indexOf(rule)
	}
	for i, f := range kept {
		run.Results[i] = newSARIFResult(f, indexOf(f.Rule), options)
	}
	invocation := sarifInvocation{ExecutionSuccessful: true}
	for _, note := range o.Notes {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"note", sarifText(note)})
	}
	if cut := len(o.Findings) - len(kept); cut > 0 {
		text := fmt.Sprintf("%s of %d were cut, the least severe first, to fit the limits of code scanning", Count(cut, "result"), len(o.Findings))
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
func SARIFCut(o *gate.Outcome) int { return max(len(o.Findings)-githubLimits.results, 0) }

func newSARIFRule(rule *finding.Rule) sarifRule {
	r := sarifRule{
		ID:               rule.ID,
		ShortDescription: sarifMessage{Text: strings.ReplaceAll(rule.Summary(), "`", "")},
		FullDescription:  sarifMessage{Text: fullDescription(rule)},
		Help:             sarifMessage{Text: rulepage.Plain(help(rule)), Markdown: rulepage.Markdown(help(rule), 0)},
		HelpURI:          version.Home + "/blob/main/docs/rules.md#" + anchor(rule),
	}
	for word := range strings.FieldsFuncSeq(string(rule.ID), func(r rune) bool { return r == '/' || r == '-' }) {
		r.Name += strings.ToUpper(word[:1]) + word[1:]
	}
	r.DefaultConfiguration.Level = rule.Severity.String()
	r.Properties.Tags = []string{"security", string(rule.ID.Family())}
	if rule.CWE != 0 {
		r.Properties.Tags = append(r.Properties.Tags, fmt.Sprintf("external/cwe/cwe-%03d", rule.CWE))
	}
	// GitHub calls 7.0 and above high, and 4.0 and above medium.
	switch {
	case rule.Pedantic:
		r.Properties.SecuritySeverity = "2.0"
	case rule.Severity == finding.Error:
		r.Properties.SecuritySeverity = "8.0"
	default:
		r.Properties.SecuritySeverity = "5.0"
	}
	return r
}

// help is the rule's page. An injection rule's examples are payloads, so its page ends before them.
func help(rule *finding.Rule) string {
	if rule.ID.Family() != finding.Inject {
		return rule.Doc
	}
	why, _, _ := strings.Cut(rule.Doc, "## Example")
	return fmt.Sprintf("%sFor examples and the fix, run `pawl explain %s`.\n", why, rule.ID)
}

// fullDescription is the summary and the first paragraph on why the rule matters.
func fullDescription(rule *finding.Rule) string {
	const longest = 1024
	_, why, _ := strings.Cut(rulepage.Plain(rule.Doc), "\nWhy it matters\n")
	why, _, _ = strings.Cut(strings.TrimSpace(why), "\n\n")
	text := []rune(strings.ReplaceAll(rule.Summary()+" "+strings.Join(strings.Fields(why), " "), "`", ""))
	if len(text) > longest {
		text = append(text[:longest-3], []rune("...")...)
	}
	return string(text)
}

func newSARIFResult(f finding.Finding, ruleIndex int, options Options) sarifResult {
	text := fullMessage(f)
	if payload := shownPayload(f, options); payload != "" {
		text += ": " + payload
	}
	result := sarifResult{
		RuleID:              f.Rule.ID,
		RuleIndex:           ruleIndex,
		Level:               f.Severity.String(),
		Message:             sarifText(text),
		Locations:           []sarifLocation{newSARIFLocation(f.Location)},
		PartialFingerprints: map[string]string{"pawl/v1": f.Fingerprint},
	}
	if f.Commit != "" {
		result.Properties = map[string]string{"commit": f.Commit}
	}
	var steps []sarifStep
	for _, step := range f.Flow {
		at := newSARIFLocation(step.Location)
		at.Message = new(sarifText(step.Message))
		steps = append(steps, sarifStep{at})
	}
	if steps != nil {
		result.CodeFlows = []sarifCodeFlow{{[]sarifThreadFlow{{steps}}}}
	}
	return result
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
