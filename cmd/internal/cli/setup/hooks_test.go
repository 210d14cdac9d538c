package setup

import (
	"strings"
	"testing"
)

const entry = "- repo: new\n  hooks:\n    - id: pawl\n"

func TestAddEntryKeepsEveryOtherByte(t *testing.T) {
	for name, c := range map[string]struct{ before, added, after string }{
		"indented":      {"repos:\n  - repo: a # kept\n    hooks: []\n", indent(entry, "  "), ""},
		"flush":         {"repos:\n-   repo: a\n    hooks:\n    -   id: b\n", entry, "\n# about ci\nci:\n  skip: [b]\n"},
		"no line end":   {"repos:\n- repo: a", "\n" + entry, ""},
		"BOM and CRLF":  {"\ufeffrepos:\r\n- repo: a\r\n", strings.ReplaceAll(entry, "\n", "\r\n"), ""},
		"block scalar":  {"repos:\n- repo: a\n  exclude: |\n    x\n\n    y\n", entry, "fail_fast: true\n"},
		"lone dash":     {"repos:\n  -\n    repo: a\n", indent(entry, "  "), ""},
		"already there": {"repos:\n- repo: local\n  hooks: [{id: pawl}]\n", "", ""},
	} {
		if got, err := addEntry(c.before+c.after, entry); err != nil || got != c.before+c.added+c.after {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	for _, text := range []string{"repos: [", "repos: [{repo: a}]\n", "repos: []\n", ""} {
		if got, err := addEntry(text, entry); err == nil {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func FuzzAddEntry(f *testing.F) {
	f.Add("repos:\n  - repo: a\n")
	f.Fuzz(func(t *testing.T, text string) {
		once, err := addEntry(text, entry)
		if twice, _ := addEntry(once, entry); err == nil && twice != once {
			t.Fatalf("%q became %q and then %q", text, once, twice)
		}
	})
}
