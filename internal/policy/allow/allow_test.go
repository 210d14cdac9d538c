package allow

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
)

func TestFindAndParse(t *testing.T) {
	for comment, want := range map[string][]string{
		"// pawl:allow a/b: why: because":              {"a/b|why: because"},
		"//pawl:allow\ta/b :why":                       {"a/b|why"},
		"/* pawl:allow a/b: why */":                    {"a/b|why"},
		"/* pawl:allow a/b: */":                        {"a/b|"},
		"<!-- pawl:allow a/b: -->":                     {"a/b|"},
		"/**\n * pawl:allow a/b: why\n * more\n */":    {"a/b|why"},
		"# noqa # pawl:allow a/b: x # pawl:allow c: y": {"a/b|x", "c|y"},
		"#\u00a0pawl:allow\u00a0a/b\u00a0: why":        {"a/b|why"},
		"REM pawl:allow a/b: why":                      {"a/b|why"},
		"# pawl:allow a/b why":                         {"a/b|"},
		"# pawl:allow a/b: \u3164\u200b":               {"a/b|"},
		"# pawl:allow":                                 {"|"},
		"// allow-handrolled-containment: label":       {"code/no-unconfined-path-join|label"},
		"// allow-handrolled-containment":              {"code/no-unconfined-path-join|"},
		"// see the pawl:allow marker":                 nil,
		"// `pawl:allow a/b: why`":                     nil,
		"// pawl:allowance":                            nil,
	} {
		var got []string
		for _, m := range Find(comment) {
			request := Parse(finding.Comment{Text: comment[m.Start:m.End]})
			got = append(got, fmt.Sprint(request.Rule, "|", request.Reason))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", comment, got, want)
		}
	}
}

func TestPair(t *testing.T) {
	rule, other := &finding.Rule{ID: "a/b"}, &finding.Rule{ID: "a/c"}
	lines := func(first, last int) finding.Location {
		return finding.Location{Path: "f", Start: finding.Position{Line: first}, End: finding.Position{Line: last}}
	}
	findings := []finding.Finding{
		{Rule: other, Location: lines(3, 3)}, {Rule: rule, Location: lines(3, 3)}, {Rule: rule, Location: lines(3, 3)},
		{Rule: rule, Location: lines(10, 12)}, {Rule: rule, Location: lines(20, 20)},
	}
	var requests []Request
	var want []int
	for _, c := range []struct {
		line   int
		alone  bool
		paired int
	}{{1, true, 1}, {2, true, 2}, {3, false, Unpaired}, {11, false, Unpaired}, {12, false, 3}, {19, false, Unpaired}} {
		requests = append(requests, Request{Comment: finding.Comment{Location: lines(c.line, c.line), Alone: c.alone}, Rule: rule.ID, Reason: "why"})
		want = append(want, c.paired)
	}
	if got := Pair(requests, findings); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzFind(f *testing.F) {
	f.Add("/* pawl:allow a/b: x # allow-handrolled-containment: y\n gitleaks:allow */")
	f.Fuzz(func(t *testing.T, comment string) {
		end := 0
		for _, m := range Find(comment) {
			text := comment[m.Start:m.End]
			if m.Start < end || strings.Contains(text, "\n") || !strings.Contains(text, Parse(finding.Comment{Text: text}).Reason) {
				t.Fatalf("%q: bad marker %+v", comment, m)
			}
			end = m.End
		}
	})
}
