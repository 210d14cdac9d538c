package scantest

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/rulepage"
	"github.com/pawl/pawl/scanners/internal/engine"
	"github.com/pawl/pawl/scanners/internal/scan"
)

var extensions = map[string]string{
	"javascript": "js", "typescript": "ts", "python": "py", "bash": "sh", "shell": "sh",
	"markdown": "md", "text": "txt", "jsonc": "json", "rust": "rs", "ruby": "rb", "powershell": "ps1",
}

// Pages checks the page of each of the scanners' rules.
func Pages(t *testing.T, scanners []*scan.Scanner, settings scan.Settings) {
	t.Helper()
	seen := map[*finding.Rule]bool{}
	for _, scanner := range scanners {
		for _, rule := range scanner.Rules {
			if !seen[rule] {
				seen[rule] = true
				t.Run(string(rule.ID), func(t *testing.T) { Page(t, scanners, settings, rule) })
			}
		}
	}
}

// Page checks that a rule's bad examples raise it and that its good ones do not.
func Page(t *testing.T, scanners []*scan.Scanner, settings scan.Settings, rule *finding.Rule) {
	t.Helper()
	for _, heading := range []string{"Why it matters", "Example", "Fix", "Limits"} {
		if !strings.Contains(rule.Doc, "\n## "+heading) {
			t.Errorf("the page has no section %q", heading)
		}
	}
	tried := map[rulepage.Role]bool{}
	for role, example := range Examples(t, rule) {
		tried[role], example.Settings = true, settings
		findings := Scan(t, scanners, example)
		fired := slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Rule == rule })
		unread := slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Rule == engine.Incomplete })
		if fired != (role == rulepage.Bad) || unread && rule != engine.Incomplete {
			t.Errorf("this %s example: fired = %v, unparsable = %v\n%s", role, fired, unread, example.Text)
		}
	}
	if !tried[rulepage.Bad] || !tried[rulepage.Good] {
		t.Error("the page needs a bad example and a good one")
	}
}

// Examples returns the bad and good examples of a rule's page, each with the files around it.
func Examples(t *testing.T, rule *finding.Rule) iter.Seq2[rulepage.Role, Case] {
	return func(yield func(rulepage.Role, Case) bool) {
		around := Case{Files: map[string]string{}}
		for _, block := range rulepage.Parse(rule.Doc) {
			path := cmp.Or(block.Path, "example."+cmp.Or(extensions[block.Language], block.Language))
			switch block.Role {
			case "":
			case rulepage.With:
				around.Files[path] = block.Text
			case rulepage.Base:
				base := map[string]string{}
				maps.Copy(base, around.Base)
				base[path], around.Base = block.Text, base
			case rulepage.Bad, rulepage.Good:
				example := around
				example.Path, example.Text = path, block.Text
				if !yield(block.Role, example) {
					return
				}
			default:
				t.Errorf("unknown role %q of an example", block.Role)
			}
		}
	}
}
