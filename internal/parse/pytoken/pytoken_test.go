package pytoken_test

import (
	"slices"
	"testing"

	"github.com/pawl/pawl/internal/parse/pytoken"
)

// Comments and strings are tested, and fuzzed, through syntax.Regions.
func TestLogicalLines(t *testing.T) {
	for source, want := range map[string][]string{
		"a = b \\\n  + c\nd":         {"a", "d"},
		"a = b \\\r\n + c\r\nd":      {"a", "d"},
		"a = 'b\\\r\nc'\r\nd":        {"a", "d"},
		"f(a,\n  b)  # c\n\n  d":     {"f", "d"},
		"f'''{a +\nb}\n'''\nc":       {"f'''{", "c"},
		"a = (never closed\ndef f()": {"a", "def"},
	} {
		var got []string
		for tok := range pytoken.All(source) {
			if tok.StartsLine {
				got = append(got, tok.Text)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("the lines of %q start with %q, want %q", source, got, want)
		}
	}
}
