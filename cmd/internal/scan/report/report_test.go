package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pawl/pawl/cmd/internal/scan/gate"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/display"
	"github.com/pawl/pawl/internal/text/rulepage"
	"github.com/pawl/pawl/ratchet"
)

const hostile = "a\x1b[2J\n::error::x ##[error] | <img> [l](u) {0} \u202e\xff"

var injection = &finding.Rule{ID: "inject/sample", Severity: finding.Error, Doc: "Reports it.\n\n## Why it matters\nIt does.\n", CWE: 77}

func at(path string, line, column, endColumn int) finding.Location {
	return finding.Location{Path: path, Start: finding.Position{Line: line, Column: column}, End: finding.Position{Line: line, Column: endColumn}}
}

// sample has every rule, and a finding and an exception with hostile text in every field.
func sample() *gate.Outcome {
	return &gate.Outcome{Rules: ratchet.Rules(), Notes: []string{hostile}, Accepted: true, Verdict: &ratchet.Verdict{
		Findings: []finding.Finding{{
			Rule: injection, Severity: finding.Error, Message: hostile + "; " + hostile, Location: at(hostile, 1, 2, 3),
			Flow: []finding.Step{{Location: at(hostile, 2, 1, 2), Message: hostile}}, Fingerprint: "0:1", Commit: "abcdef0",
			Excerpt: finding.Excerpt{Before: hostile + "#", Match: "#[PAYLOAD", After: hostile, Payload: true},
			Also:    []finding.Step{{Location: at(hostile, 3, 1, 2), Message: hostile}},
			Fix:     &finding.Fix{Title: "Escape it", Edits: []finding.Edit{{Start: finding.Position{Line: 1, Column: 2}, End: finding.Position{Line: 1, Column: 3}, Text: hostile}}},
		}, {
			Rule: injection, Severity: finding.Warning, Message: "wrong", Location: at("z", 1, 1, 2), Fingerprint: "1:1", Member: hostile,
		}},
		NewExceptions: []ratchet.Exception{{Kind: ratchet.Ignore, Location: at(hostile, 1, 1, 2), Target: hostile, Reason: hostile, Owner: hostile}},
	}}
}

func TestHostileTextStaysText(t *testing.T) {
	for _, format := range Formats() {
		for _, show := range []bool{false, true} {
			report, err := New(sample()).Render(format, Options{ShowPayloads: show})
			if err != nil {
				t.Fatal(err)
			}
			if bytes.Contains(report, []byte("PAYLOAD")) != show {
				t.Errorf("%s with ShowPayloads = %v:\n%s", format, show, report)
			}
			for line := range strings.SplitSeq(string(report), "\n") {
				isCommand := strings.HasPrefix(strings.TrimSpace(line), "::") && !strings.HasPrefix(line, "::error title=inject/sample,") &&
					!strings.HasPrefix(line, "::warning title=inject/sample,")
				if isCommand || !utf8.ValidString(line) || strings.ContainsFunc(line, display.IsHidden) || strings.Contains(line, "##[") {
					t.Errorf("%s has the line %q", format, line)
				}
			}
		}
	}
}

func TestText(t *testing.T) {
	rule := &finding.Rule{ID: "code/sample"}
	long := at("b.go", 100, 200, 3)
	long.End.Line = 102
	outcome := &gate.Outcome{Verdict: &ratchet.Verdict{Findings: []finding.Finding{
		{Rule: rule, Severity: finding.Warning, Message: "wrong; fix it; now", Location: at("a.go", 7, 6, 9),
			CommentSyntax: finding.CommentSyntax{Open: "//"},
			Excerpt:       finding.Excerpt{Before: "\t日本 ", Match: "a\u200bb", After: " rest"},
			Flow:          []finding.Step{{Location: at("c.go", 1, 2, 3), Message: "starts here"}}},
		{Rule: &finding.Rule{ID: "code/worse"}, Severity: finding.Error, Message: "wrong", Location: long,
			Excerpt: finding.Excerpt{Before: strings.Repeat("x", 150), Match: "run("}},
	}}}
	outcome.Read.Files, outcome.Read.Bytes = 1200, 2_500_000
	want := `warning[code/sample]: wrong
 --> a.go:7:6
  |
7 | 日本 a<U+200B>b rest
  |      ^^^^^^^^^^
  = step 1: c.go:1:2: starts here
  = help: fix it; now
  = to excuse it: write above the line: // pawl:allow code/sample: <reason>

error[code/worse]: wrong
   --> b.go:100:200
    |
100 | …` + strings.Repeat("x", 105) + `run(
    | ` + strings.Repeat(" ", 106) + `^^^^ and 2 more lines
    = to excuse it: add an [[ignore]] to .pawl.toml with path = "b.go", rule = "code/worse" and a reason

  code/worse   1 error
  code/sample  1 warning

Scanned 1,200 files (2.5 MB).
Fix each finding, or excuse it with a reason.
Failed: 1 error, 1 warning. For the reason and the fix: pawl explain code/worse
`
	if got := string(New(outcome).text(Options{})); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func decodeSARIF(t *testing.T, outcome *gate.Outcome, limits uploadLimits) sarifRun {
	t.Helper()
	text, err := New(outcome).sarif(Options{}, limits)
	var log sarifLog
	if err == nil {
		err = json.Unmarshal(text, &log)
	}
	if err != nil || len(log.Runs) != 1 {
		t.Fatalf("%v, with %d runs", err, len(log.Runs))
	}
	return log.Runs[0]
}

func TestSARIFMeetsGitHubsRules(t *testing.T) {
	run := decodeSARIF(t, sample(), githubLimits)
	seen := map[finding.RuleID]bool{}
	for _, rule := range run.Tool.Driver.Rules {
		tags := rule.Properties.Tags
		score, err := strconv.ParseFloat(rule.Properties.SecuritySeverity, 64)
		if seen[rule.ID] || rule.ShortDescription.Text == "" || rule.Help.Text == "" || rule.Help.Markdown == "" ||
			len(rule.FullDescription.Text) <= len(rule.ShortDescription.Text)+1 || utf8.RuneCountInString(rule.FullDescription.Text) > 1024 ||
			len(tags) > 9 || len(slices.Compact(slices.Sorted(slices.Values(tags)))) != len(tags) || err != nil || score <= 0 || score > 10 {
			t.Errorf("bad rule %+v", rule)
		}
		seen[rule.ID] = true
	}
	result := run.Results[0]
	rule := run.Tool.Driver.Rules[result.RuleIndex]
	if rule.ID != result.RuleID || !slices.Contains(rule.Properties.Tags, "external/cwe/cwe-077") || run.AutomationDetails.ID != "pawl/" ||
		len(result.PartialFingerprints) != 1 || result.PartialFingerprints["pawl/v1"] != "0:1" ||
		result.Locations[0].PhysicalLocation.Region != (sarifRegion{1, 2, 1, 3}) ||
		result.CodeFlows[0].ThreadFlows[0].Locations[0].Location.PhysicalLocation.Region.StartLine != 2 ||
		!strings.Contains(result.Message.Text, `\[l\](u) {{0}}`) {
		t.Errorf("bad result %+v", result)
	}
}

func TestSARIFKeepsTheMostSevere(t *testing.T) {
	outcome := &gate.Outcome{Verdict: &ratchet.Verdict{}}
	for i := range 400 {
		f := finding.Finding{Rule: injection, Severity: finding.Warning, Location: at(fmt.Sprint(i*7919), 1, 1, 2)}
		if i >= 397 {
			f.Severity = finding.Error
		}
		outcome.Findings = append(outcome.Findings, f)
	}
	for _, limits := range []uploadLimits{{10, 1 << 20}, {1000, 2000}} {
		run := decodeSARIF(t, outcome, limits)
		errors := len(slices.DeleteFunc(slices.Clone(run.Results), func(r sarifResult) bool { return r.Level != "error" }))
		said := run.Invocations[0].Notifications
		if len(run.Results) > min(limits.results, 200) || errors != 3 || len(said) != 1 || !strings.HasPrefix(said[0].Message.Text, fmt.Sprint(400-len(run.Results), " results")) {
			t.Errorf("%+v: %d results, %d errors, %+v", limits, len(run.Results), errors, said)
		}
	}
}

func TestRuleReferenceIsCurrent(t *testing.T) {
	written, err := os.ReadFile("../../../../docs/rules.md")
	if err != nil || !bytes.Equal(bytes.ReplaceAll(written, []byte("\r\n"), []byte("\n")), reference(ratchet.Rules())) {
		t.Fatalf("run: go run ./cmd/pawl rules --format markdown > docs/rules.md (%v)", err)
	}
}

func TestSARIFHelpHoldsNoInjection(t *testing.T) {
	for _, rule := range ratchet.Rules() {
		help := newSARIFRule(rule, rule.Severity).Help
		for _, block := range rulepage.Parse(rule.Doc) {
			if block.Role == rulepage.Bad && strings.Contains(help.Markdown, block.Text) == (rule.ID.Family() == finding.Inject) {
				t.Errorf("%s: help must hold the bad example unless it is an injection:\n%s", rule.ID, help.Markdown)
			}
		}
	}
}
