package ratchet

import (
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/scanners"
)

func TestVersion1WarningDoesNotCoverTheErrorThatAMoveMakes(t *testing.T) {
	baseline := `{"version": 1, "entries": [{"path": "notes.txt", "rule": "secret/generic", "fingerprint": "0123abcd", "count": 1}]}`
	for _, c := range []struct {
		path    string
		rule    finding.RuleID
		covered bool
	}{
		{"notes.txt", "secret/authorization", true},
		{"moved.txt", "secret/generic", true},
		{".env", "secret/credential-file", false},
	} {
		tree := treefs.Texts(map[string]string{c.path: "x", BaselineName: baseline})
		policy, err := Load(tree, Options{})
		if err != nil {
			t.Fatal(err)
		}
		f := reportedAt(policy.rule(c.rule), "x", []string{"x"})
		f.Path, f.Severity, f.Known.KeyV1 = c.path, f.Rule.Severity, "0123abcd"
		verdict := policy.Judge(&scanners.Result{Findings: []finding.Finding{f}}, Scope{Tree: tree})
		if covered := len(verdict.Excused) == 1; covered != c.covered {
			t.Errorf("%s: covered is %t", c.path, covered)
		}
	}
}
