package autofix

import (
	"slices"

	"github.com/pawl/pawl/cmd/internal/scan/gate"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/charset"
)

// trial is a file with some fixes that are not confirmed yet.
type trial struct {
	file     *file
	findings []finding.Finding
	content  string
}

// try returns nil if the file has nothing left that can be fixed.
func (f *file) try(findings []finding.Finding) *trial {
	if f.refusal != "" {
		return nil
	}
	t, checksum := &trial{file: f}, finding.ChecksumOf(f.decode(f.content))
	var edits []finding.Edit
	hasEarlier := slices.ContainsFunc(findings, func(found finding.Finding) bool { return !found.Fix.Last && !f.failed[found.Identity] })
	for _, found := range findings {
		if found.Fix.Checksum != checksum {
			f.refusal = "it differs from what was scanned, as with changes that are not staged"
			return nil
		}
		if f.failed[found.Identity] || found.Fix.Last && hasEarlier || f.batch > 0 && len(t.findings) == f.batch {
			continue
		}
		var fits bool
		if edits, fits = finding.Combine(edits, found.Fix.Edits); fits {
			t.findings = append(t.findings, found)
		}
	}
	if t.findings == nil {
		return nil
	}
	var ok bool
	if t.content, ok = f.edit(edits); !ok {
		f.refusal = "it mixes encodings, which an edit could damage"
		return nil
	}
	return t
}

func (f *file) decode(content string) string {
	return charset.Detect(f.path, []byte(content)).Decode([]byte(content)).String()
}

func (t *trial) breaksFile() bool {
	return syntaxErrors(t.file.path, t.file.decode(t.content)) > syntaxErrors(t.file.path, t.file.decode(t.file.content))
}

type ruleCounts map[finding.RuleID]int

func countByFile(outcome *gate.Outcome) map[string]ruleCounts {
	counts := map[string]ruleCounts{}
	for _, f := range outcome.Findings {
		if counts[f.Path] == nil {
			counts[f.Path] = ruleCounts{}
		}
		counts[f.Path][f.Rule.ID]++
	}
	return counts
}

// isConfirmed reports whether the file lost a finding for each fix, and gained none.
// An exception may become stale, which the next trial sees to.
func (t *trial) isConfirmed(before, after ruleCounts) bool {
	fixed := ruleCounts{}
	for _, f := range t.findings {
		fixed[f.Rule.ID]++
	}
	for rule, count := range after {
		becameStale := fixed[rule] == 0 && (rule == "ratchet/stale" || rule == "ratchet/unused-allow")
		if count > before[rule]-fixed[rule] && !becameStale {
			return false
		}
	}
	return true
}
