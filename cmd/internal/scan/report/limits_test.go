package report

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pawl/pawl/cmd/internal/scan/gate"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/ratchet"
)

// warningsThenError returns an outcome in which a rule's one error comes last.
func warningsThenError(warnings int) *gate.Outcome {
	outcome := &gate.Outcome{Rules: []*finding.Rule{injection}, Verdict: &ratchet.Verdict{}}
	for i := range warnings + 1 {
		outcome.Findings = append(outcome.Findings, finding.Finding{
			Rule: injection, Severity: finding.Warning, Message: "wrong; fix it", Location: at("a", i+1, 1, 2), Fingerprint: fmt.Sprint(i),
		})
	}
	outcome.Findings[warnings].Severity = finding.Error
	return outcome
}

func TestAWarningIsNeverAHighAlert(t *testing.T) {
	onlyWarnings := warningsThenError(1)
	onlyWarnings.Findings = onlyWarnings.Findings[:1]
	for outcome, want := range map[*gate.Outcome][]string{
		warningsThenError(1): {"error inject/sample 5.0", "warning inject/sample 5.0"},
		warningsThenError(0): {"error inject/sample 8.0"},
		onlyWarnings:         {"warning inject/sample 5.0"},
	} {
		run := decodeSARIF(t, outcome, githubLimits)
		got := mapped(run.Results, func(r sarifResult) string {
			return fmt.Sprint(r.Level, " ", r.RuleID, " ", run.Tool.Driver.Rules[r.RuleIndex].Properties.SecuritySeverity)
		})
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnnotationsStartWithErrors(t *testing.T) {
	if got := string(New(warningsThenError(11)).github(Options{})); !strings.HasPrefix(got, "::error ") || !strings.Contains(got, "only the first 10") {
		t.Error(got)
	}
}

func TestTheJobSummaryFits(t *testing.T) {
	outcome, long := warningsThenError(300), strings.Repeat("<", 2000)
	for i := range outcome.Findings {
		outcome.Findings[i].Message = long
		outcome.NewExceptions, outcome.Notes = append(outcome.NewExceptions, ratchet.Exception{Reason: long}), append(outcome.Notes, long)
	}
	if got := string(New(outcome).markdown(Options{})); len(got) > 1<<20 || strings.Count(got, " left out.") != 3 || !strings.Contains(got, "| error |") {
		t.Errorf("got %d bytes", len(got))
	}
}

func TestALongRunOfWarningsIsFolded(t *testing.T) {
	for _, c := range []struct {
		warnings, shown int
		fold            bool
	}{{5, 6, true}, {40, 4, true}, {40, 41, false}} {
		got := string(New(warningsThenError(c.warnings)).text(Options{Fold: c.fold}))
		if strings.Count(got, "]: wrong") != c.shown || strings.Contains(got, "37 more like") != (c.shown == 4) || !strings.Contains(got, "error[") {
			t.Errorf("%+v:\n%s", c, got)
		}
	}
}

func TestRepeatsAreMerged(t *testing.T) {
	outcome := warningsThenError(3)
	f := outcome.Findings
	f[0].Value, f[3].Value = 7, 7
	f[2].Location, f[2].Message = at("a", 2, 5, 6), "worse"
	got := mapped(New(outcome).Findings, func(f finding.Finding) string { return fmt.Sprint(f.Severity, " ", place(f.Location), otherPlaces(f)) })
	if want := []string{"warning a:2:1[also at 2:5: worse]", "error a:4:1[also at 1:1]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	result := decodeSARIF(t, outcome, githubLimits).Results[0]
	if related := result.RelatedLocations; len(related) != 1 || related[0].ID != 1 || !strings.HasSuffix(result.Message.Text, "[1:1](1)") {
		t.Errorf("got %+v", result)
	}
}

func TestGitLab(t *testing.T) {
	text, err := New(warningsThenError(0)).gitlab(Options{})
	var raw json.RawMessage
	if err == nil {
		raw, err = json.Marshal(json.RawMessage(text))
	}
	want := `[{"description":"wrong; fix it","check_name":"inject/sample","fingerprint":"0","severity":"critical","location":{"path":"a","lines":{"begin":1}}}]`
	if err != nil || string(raw) != want {
		t.Errorf("got %s, %v", raw, err)
	}
}

func TestEveryReportIsRecognised(t *testing.T) {
	for _, format := range Formats() {
		for _, outcome := range []*gate.Outcome{sample(), {Verdict: &ratchet.Verdict{}}} {
			text, err := New(outcome).Render(format, Options{Color: len(outcome.Findings) > 0})
			if size := min(len(text), EdgeSize); err != nil || !IsReport(text[:size], text[len(text)-size:]) {
				t.Errorf("%s: %v\n%s", format, err, text)
			}
		}
	}
	for _, text := range []string{"## pawl\n\nA gate.\n", `{"version": 1, "findings": []}`, `[{"description": "a", "b": 1}]`, "print(1)\n"} {
		if IsReport([]byte(text), []byte(text)) {
			t.Errorf("%q is no report", text)
		}
	}
}
