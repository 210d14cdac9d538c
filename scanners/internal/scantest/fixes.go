package scantest

import (
	"slices"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// FixCase is a file with at least one finding, and what its fixes make of it.
type FixCase struct {
	Name       string
	Path, Text string
	// Want is the text after every fix, or "" if none may be offered.
	Want string
}

// RunFixes checks each case, and that its fixed text still parses.
func RunFixes(t *testing.T, scanners []*scan.Scanner, cases []FixCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Helper()
			text, want := Expand(c.Text), Expand(c.Want)
			if want == "" {
				want = text
			}
			if len(Scan(t, scanners, Case{Path: c.Path, Text: text, Default: true})) == 0 {
				t.Fatal("nothing was found")
			}
			if got := Fixed(t, scanners, c.Path, text); got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}

// Fixed applies one fix after another until none is left. Each must remove a finding and leave the text readable.
func Fixed(t testing.TB, scanners []*scan.Scanner, path, text string) string {
	t.Helper()
	for last := -1; ; {
		findings := Scan(t, scanners, Case{Path: path, Text: text, Default: true})
		broken := slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Rule.ID.Family() == finding.Scan })
		if last >= 0 && (broken || len(findings) >= last) {
			t.Fatalf("a fix broke the text or left its finding:\n%s", text)
		}
		i := slices.IndexFunc(findings, func(f finding.Finding) bool { return f.Fix != nil })
		if i < 0 {
			return text
		}
		text, last = finding.Apply(text, findings[i].Fix.Edits), len(findings)
	}
}
