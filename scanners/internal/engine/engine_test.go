package engine

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// reporter returns a scanner that reports each occurrence of a word.
func reporter(id finding.RuleID, word string) *scan.Scanner {
	rule := &finding.Rule{ID: id, Severity: finding.Error, Message: "found; remove it"}
	return &scan.Scanner{
		Name: string(id), Rules: []*finding.Rule{rule},
		Wants:    func(*scan.File, *scan.Settings) scan.Interest { return scan.OnHit },
		Literals: func(*scan.Settings) []string { return []string{word} },
		Run: func(pass *scan.Pass) error {
			for _, hit := range pass.Hits {
				pass.Report(rule, hit.Start, hit.End)
			}
			return nil
		},
	}
}

func run(t *testing.T, files map[string]*treefs.File, off finding.Selector, scanners ...*scan.Scanner) *Result {
	t.Helper()
	tree := scan.NewTree(treefs.New(treefs.Overlay(nil, files)))
	paths, _ := tree.Paths()
	result, err := Run(t.Context(), Job{Scanners: scanners, Tree: tree, Paths: paths, Enabled: func(r *finding.Rule) bool { return !off.Selects(r.ID) }})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func one(text string) map[string]*treefs.File { return map[string]*treefs.File{"f": treefs.Text(text)} }

func describe(result *Result) (list []string) {
	for _, f := range result.Findings {
		list = append(list, fmt.Sprintf("%s %s:%d:%d", f.Rule.ID, f.Path, f.Start.Line, f.Start.Column))
	}
	return list
}

func TestNothingIsLostAtAChunksEdge(t *testing.T) {
	const word = "needle-that-is-forty-bytes-long-in-total"
	for _, shape := range []struct {
		name, lineEnd string
		wide          bool
	}{{"one line", " ", false}, {"CRLF", "\r\n", false}, {"UTF-16", "\r\n", true}} {
		t.Run(shape.name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(3, 4))
			var text strings.Builder
			var want []finding.Position
			at := finding.Position{Line: 1, Column: 1}
			for range 20_000 {
				pad := random.IntN(80)
				text.WriteString(strings.Repeat("\u20ac\U0001F600", pad/2) + word + shape.lineEnd)
				at.Column += pad / 2 * 2
				want = append(want, at)
				if at.Column += len(word) + 1; shape.lineEnd != " " {
					at = finding.Position{Line: at.Line + 1, Column: 1}
				}
				if len(want)%1000 == 0 {
					text.WriteString(strings.Repeat("x", 50_000))
					at.Column += 50_000
				}
			}
			raw := text.String()
			if shape.wide {
				units := []byte("\xff\xfe")
				for _, unit := range utf16.Encode([]rune(raw)) {
					units = append(units, byte(unit), byte(unit>>8))
				}
				raw = string(units)
			}
			if len(raw) <= wholeFileLimit {
				t.Fatalf("%d bytes are not streamed", len(raw))
			}
			var got []finding.Position
			for _, f := range run(t, one(raw), "", reporter("code/a", word)).Findings {
				got = append(got, f.Start)
			}
			if !slices.Equal(got, want) {
				t.Fatalf("got %d findings, want %d at the written places", len(got), len(want))
			}
		})
	}
}

func TestSizeLimitMattersOnlyOnAHit(t *testing.T) {
	padding := strings.Repeat("x", wholeFileLimit+chunkSize)
	for _, c := range []struct {
		text  string
		limit int
		want  []string
	}{
		{padding, 1 << 20, nil},
		{padding + "\nword", 1 << 20, []string{"scan/incomplete f:1:1"}},
		{padding + "\nword", 1 << 30, []string{"code/a f:2:1"}},
		{"a word", 3, []string{"scan/incomplete f:1:1"}},
	} {
		parser := reporter("code/a", "word")
		parser.MaxSize = c.limit
		if got := describe(run(t, one(c.text), "", parser)); !slices.Equal(got, c.want) {
			t.Errorf("%d bytes under a limit of %d: got %q, want %q", len(c.text), c.limit, got, c.want)
		}
	}
}

func TestAFailureIsReportedAndTheScanGoesOn(t *testing.T) {
	for want, fail := range map[string]func(*scan.Pass) error{
		"a panic of type string": func(pass *scan.Pass) error { panic(pass.File.Text) },
		"slice bounds":           func(pass *scan.Pass) error { return scan.Unparsable(0, pass.File.Text[:1000]) },
		"out of range [:2000]":   func(pass *scan.Pass) error { pass.Report(Incomplete, 0, 2000); return errors.ErrUnsupported },
		"a quote is open":        func(*scan.Pass) error { return scan.Unparsable(1000, "a quote is open") },
	} {
		broken := reporter("code/broken", "word")
		broken.Run = fail
		findings := run(t, one("word"), "", broken, reporter("code/a", "word")).Findings
		i := slices.IndexFunc(findings, func(f finding.Finding) bool { return f.Rule == Incomplete })
		if len(findings) != 2 || i < 0 || !strings.Contains(findings[i].Message, want) {
			t.Errorf("%s: got %+v", want, findings)
		}
	}
}

func TestUnreadableFiles(t *testing.T) {
	failing := func(size int64, read func() (io.ReadCloser, error)) *treefs.File {
		return &treefs.File{Size: func() (int64, error) { return size, nil }, Read: read}
	}
	cutShort := func() (io.ReadCloser, error) {
		return io.NopCloser(io.MultiReader(strings.NewReader("start"), iotest.ErrReader(io.ErrUnexpectedEOF))), nil
	}
	result := run(t, map[string]*treefs.File{
		"denied": failing(1, func() (io.ReadCloser, error) { return nil, fs.ErrPermission }),
		"large":  failing(1<<30, cutShort), "small": failing(100, cutShort), "whole": treefs.Text("word"),
	}, "", reporter("code/a", "word"))
	want := []string{"scan/incomplete denied:1:1", "scan/incomplete large:1:1", "scan/incomplete small:1:1", "code/a whole:1:1"}
	if got := describe(result); !slices.Equal(got, want) || !errors.Is(errors.Join(result.Unread...), fs.ErrPermission) {
		t.Errorf("got %q and %v", got, result.Unread)
	}
}

func TestTooManyFindings(t *testing.T) {
	findings := run(t, one(strings.Repeat("ab ", 2*wholeFileLimit/3)), "", reporter("code/a", "ab")).Findings
	if len(findings) != maxFindings+1 || !slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Rule == Incomplete }) {
		t.Errorf("got %d findings", len(findings))
	}
}

func TestTooManyComments(t *testing.T) {
	result := run(t, one(strings.Repeat("# pawl:allow\n", maxFindings+10)), "")
	if got := describe(result); len(result.Comments) != maxFindings || !slices.Equal(got, []string{"scan/incomplete f:1:1"}) {
		t.Errorf("got %d comments and %q", len(result.Comments), got)
	}
}

func TestExcerptsConcealWhatIsSwitchedOff(t *testing.T) {
	scanners := []*scan.Scanner{reporter("code/a", "word"), reporter("secret/a", "swordfish!"), reporter("inject/a", "obey")}
	for _, off := range []finding.Selector{"secret", "inject", ""} {
		result := run(t, one("\tword swordfish! x\nword obey\nword"), off, scanners...)
		var got []finding.Excerpt
		for _, f := range result.Findings {
			if f.Rule.ID == "code/a" {
				got = append(got, f.Excerpt)
			}
		}
		want := []finding.Excerpt{
			{Before: "\t", Match: "word", After: " ******** x"},
			{Before: "\tword ********", Match: "********", After: "******** x"},
			{Match: "word", After: " obey", Payload: true},
			{Match: "word"},
		}
		if !slices.Equal(got, want) {
			t.Errorf("with %q off: got %+v", off, got)
		}
	}
}

func TestLinksLendTheirNames(t *testing.T) {
	link := func(target string) *treefs.File {
		file := treefs.Text(target)
		file.Type = fs.ModeSymlink
		return file
	}
	byName := reporter("agent/a", "word")
	byName.Wants = func(file *scan.File, _ *scan.Settings) scan.Interest {
		if strings.HasPrefix(file.Path, "loaded") {
			return scan.OnHit
		}
		return scan.Never
	}
	result := run(t, map[string]*treefs.File{
		"docs/a": treefs.Text("word"), "shared/b": treefs.Text("word"), "plain": treefs.Text("word"),
		"hop": link("docs"), "loaded-file": link("hop/../docs/./a"), "loaded/folder": link("../shared"),
		"loaded-loop": link("loaded-loop"), "loaded-out": link("../plain"), "loaded-absolute": link("/plain"),
	}, "", byName)
	if got, want := describe(result), []string{"agent/a docs/a:1:1", "agent/a shared/b:1:1"}; !slices.Equal(got, want) || result.Links != 6 {
		t.Errorf("got %q and %d links", got, result.Links)
	}
}
