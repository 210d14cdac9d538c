package unicode

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

func runCases(t *testing.T, rule *finding.Rule, cases []scantest.Case) {
	t.Helper()
	for i := range cases {
		cases[i].Rule = rule.ID
	}
	scantest.Run(t, Scanners, cases)
}

func TestPages(t *testing.T) { scantest.Pages(t, Scanners, scan.Settings{}) }

func TestLargeFileThatStartsAsASCII(t *testing.T) {
	text := strings.Repeat("plain text\n", 2<<20) + "a\u202eb\n"
	if got := scantest.Scan(t, Scanners, scantest.Case{Path: "a.txt", Text: text}); len(got) != 1 || got[0].Rule != bidiControl {
		t.Errorf("got %v, want one bidi control", got)
	}
}

func FuzzScan(f *testing.F) {
	f.Add("// \u2067\u05d0\u2069 v\u0430l\u200b\r\x1b[38;8m\n\"\U0001f3f4\U000e0067\xff")
	unmark := strings.NewReplacer("«", "", "»", "")
	f.Fuzz(func(t *testing.T, text string) {
		for _, path := range []string{"a.js", "a.md", "ar.po"} {
			for _, found := range scantest.Scan(t, Scanners, scantest.Case{Path: path, Text: unmark.Replace(text)}) {
				if found.Rule.ID.Family() != finding.Unicode {
					t.Errorf("%s: %s", path, found.Message)
				}
			}
		}
	})
}
