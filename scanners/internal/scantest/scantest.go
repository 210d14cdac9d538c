// Package scantest tests scanners through the real engine. It may import engine, scan and internal, and
// only tests import it.
package scantest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/fixture"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/scanners/internal/engine"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// Case is a small tree and what must be found in it, with every rule on.
// In Text and Files, «» marks each expected span, and any other finding fails.
type Case struct {
	Name       string
	Path, Text string
	// Files are further files, by path. They are scanned too.
	Files map[string]string
	// Base, if not nil, is the tree before the change.
	Base     map[string]string
	Settings scan.Settings
	// Rule and Severity, when set, must match every finding.
	Rule     finding.RuleID
	Severity finding.Severity
	// Incomplete is part of the message of a scan/incomplete finding that must appear.
	Incomplete string
	// Gaps, if not nil, are the subjects of all that must be reported as not covered, in order.
	Gaps []string
	// Default leaves the pedantic rules and findings off.
	Default bool
}

// Run checks each case as written, with prefilters off, with CRLF, and with lines above it.
func Run(t *testing.T, scanners []*scan.Scanner, cases []Case) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Helper()
			first := c.check(t, scanners, "as written", asWritten, false)
			for _, variant := range []struct {
				name       string
				rewrite    func(string) string
				exhaustive bool
			}{{"without prefilters", asWritten, true}, {"with CRLF", withCRLF, false}, {"with lines above", withLinesAbove, false}} {
				if t.Failed() {
					return
				}
				if got := c.check(t, scanners, variant.name, variant.rewrite, variant.exhaustive); !slices.Equal(got, first) {
					t.Errorf("%s, the findings are not the same ones:\ngot  %v\nwant %v", variant.name, got, first)
				}
			}
		})
	}
}

// Scan returns the findings of a case, whose marks it ignores.
func Scan(t testing.TB, scanners []*scan.Scanner, c Case) []finding.Finding {
	t.Helper()
	findings, _ := c.scan(t, scanners, asWritten, false)
	return findings
}

// Expand builds fake credentials and invisible characters, as [fixture.Expand] does.
func Expand(text string) string { return fixture.Expand(text) }

func asWritten(text string) string { return text }

func withCRLF(text string) string {
	if strings.ContainsAny(text, "\r\x00") {
		return text
	}
	return strings.ReplaceAll(text, "\n", "\r\n")
}

func withLinesAbove(text string) string {
	for _, mustBeFirst := range []string{"#!", "---", "+++", "<?", "\ufeff", "\xff\xfe", "\xfe\xff"} {
		if strings.HasPrefix(strings.TrimPrefix(text, openMark), mustBeFirst) {
			return text
		}
	}
	if strings.Contains(text, "\x00") {
		return text
	}
	return "\n\n" + text
}

func (c Case) scan(t testing.TB, scanners []*scan.Scanner, rewrite func(string) string, exhaustive bool) ([]finding.Finding, []finding.Location) {
	t.Helper()
	files := map[string]string{}
	maps.Copy(files, c.Files)
	if c.Path != "" {
		files[c.Path] = c.Text
	}
	tree, marked := build(files, rewrite)
	job := engine.Job{
		Scanners:   scanners,
		Tree:       tree,
		Paths:      slices.Sorted(maps.Keys(files)),
		Settings:   c.Settings,
		Enabled:    func(rule *finding.Rule) bool { return !c.Default || !rule.Pedantic },
		Exhaustive: exhaustive,
	}
	if c.Base != nil {
		job.Base, _ = build(c.Base, rewrite)
	}
	result, err := engine.Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	var subjects []string
	for _, gap := range result.Gaps {
		subjects = append(subjects, gap.Subject)
	}
	if slices.Sort(subjects); c.Gaps != nil && !slices.Equal(subjects, c.Gaps) {
		t.Errorf("not covered: got %q, want %q", subjects, c.Gaps)
	}
	return slices.DeleteFunc(result.Findings, func(f finding.Finding) bool { return c.Default && f.Pedantic }), marked
}

// check returns what must be the same in every variant of the case.
func (c Case) check(t *testing.T, scanners []*scan.Scanner, variant string, rewrite func(string) string, exhaustive bool) (identities []string) {
	t.Helper()
	findings, marked := c.scan(t, scanners, rewrite, exhaustive)
	sawIncomplete := false
	for _, f := range findings {
		if f.Rule == engine.Incomplete && c.Incomplete != "" && strings.Contains(f.Message, c.Incomplete) {
			sawIncomplete = true
			continue
		}
		identities = append(identities, fmt.Sprint(f.Rule.ID, " ", f.Severity, " ", f.Identity))
		i := slices.Index(marked, f.Location)
		if i < 0 || c.Rule != "" && f.Rule.ID != c.Rule || c.Severity != 0 && f.Severity != c.Severity {
			t.Errorf("%s: unexpected %s %s at %s on %q: %s", variant, f.Severity, f.Rule.ID, describe(f.Location), f.Excerpt.Match, f.Message)
		}
		if i >= 0 {
			marked = slices.Delete(marked, i, i+1)
		}
	}
	for _, missed := range marked {
		t.Errorf("%s: no finding at %s", variant, describe(missed))
	}
	if c.Incomplete != "" && !sawIncomplete {
		t.Errorf("%s: no scan/incomplete that says %q", variant, c.Incomplete)
	}
	return identities
}

func describe(at finding.Location) string {
	return fmt.Sprintf("%s:%d:%d-%d:%d", at.Path, at.Start.Line, at.Start.Column, at.End.Line, at.End.Column)
}

func build(files map[string]string, rewrite func(string) string) (*scan.Tree, []finding.Location) {
	plain := map[string]string{}
	var marked []finding.Location
	for path, text := range files {
		// Marks go first: <U+00AB> is how a case spells a real guillemet.
		text = rewrite(Expand(strings.NewReplacer("«", openMark, "»", closeMark).Replace(text)))
		plain[path] = strings.NewReplacer(openMark, "", closeMark, "").Replace(text)
		marked = append(marked, marks(path, text)...)
	}
	return scan.NewTree(treefs.Texts(plain)), marked
}

// Noncharacters stand in for the marks while placeholders are expanded.
const openMark, closeMark = "\ufdd0", "\ufdd1"

// marks counts positions by itself, as a check on the engine.
func marks(path, text string) (marked []finding.Location) {
	var open []finding.Position
	at := finding.Position{Line: 1, Column: 1}
	for _, r := range strings.TrimPrefix(strings.ReplaceAll(text, "\r\n", "\n"), "\ufeff") {
		switch string(r) {
		case openMark:
			open = append(open, at)
		case closeMark:
			if len(open) == 0 {
				continue // A fuzzer wrote it. In a case, the finding that it was for shows as unexpected.
			}
			marked = append(marked, finding.Location{Path: path, Start: open[len(open)-1], End: at})
			open = open[:len(open)-1]
		case "\n":
			at = finding.Position{Line: at.Line + 1, Column: 1}
		default:
			at.Column++
		}
	}
	return marked
}
