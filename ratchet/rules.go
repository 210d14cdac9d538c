// Package ratchet decides which findings stand: it applies a repository's exceptions (allow comments,
// ignores, excludes and the baseline), reports faulty ones, and judges a change by the policy of its base.
// It may import scanners and internal, and reads files only through the tree that it is given.
package ratchet

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/finding/digest"
	"github.com/pawl/pawl/scanners"
)

var (
	//go:embed doc/missing-reason.md
	missingReasonDoc string
	//go:embed doc/unknown-rule.md
	unknownRuleDoc string
	//go:embed doc/unused-allow.md
	unusedAllowDoc string
	//go:embed doc/stale.md
	staleDoc string
	//go:embed doc/expired.md
	expiredDoc string
	//go:embed doc/invalid-entry.md
	invalidEntryDoc string
	//go:embed doc/loosened.md
	loosenedDoc string
	//go:embed doc/not-permitted.md
	notPermittedDoc string
)

var (
	missingReason = &finding.Rule{
		ID: "ratchet/missing-reason", Severity: finding.Error, Doc: missingReasonDoc,
		Message: "this allow comment gives no reason, so it excuses nothing; say after a colon why the finding is harmless",
	}
	unknownRule = &finding.Rule{
		ID: "ratchet/unknown-rule", Severity: finding.Error, Doc: unknownRuleDoc,
		Message: "this allow comment names no known rule; use an id from pawl rules",
	}
	unusedAllow = &finding.Rule{
		ID: "ratchet/unused-allow", Severity: finding.Error, Doc: unusedAllowDoc,
		Message: "this allow comment excuses nothing; delete it, or move it to the finding's line or the line above",
	}
	stale = &finding.Rule{
		ID: "ratchet/stale", Severity: finding.Error, Doc: staleDoc,
		Message: "this exception matches no finding; remove it",
	}
	expired = &finding.Rule{
		ID: "ratchet/expired", Severity: finding.Error, Doc: expiredDoc,
		Message: "this exception has expired and excuses nothing; remove it, or review it and set a later date",
	}
	invalidEntry = &finding.Rule{
		ID: "ratchet/invalid-entry", Severity: finding.Error, Doc: invalidEntryDoc,
		Message: "this entry is incomplete and excludes nothing; complete the comment above it",
	}
	notPermitted = &finding.Rule{
		ID: "ratchet/not-permitted", Severity: finding.Error, Doc: notPermittedDoc,
		Message: "the shared policy does not permit this, so it has no effect; remove it",
	}
	loosened = &finding.Rule{
		ID: "ratchet/loosened", Severity: finding.Error, Doc: loosenedDoc, Needs: finding.BaseTree,
		Message: "this change loosens the gate; fix the finding instead, or ask a maintainer to accept it",
	}
)

// Rules returns the ratchet's rules and those of the scanners, sorted by id.
// Callers must not change them.
func Rules() []*finding.Rule {
	rules := append(scanners.Rules(), missingReason, unknownRule, unusedAllow, stale, expired, invalidEntry, notPermitted, loosened)
	slices.SortFunc(rules, func(a, b *finding.Rule) int { return strings.Compare(string(a.ID), string(b.ID)) })
	return rules
}

// problem returns a finding about an exception. about is what identifies it when lines move.
// It has no excerpt, since nothing has masked the line.
func problem(rule *finding.Rule, at finding.Location, message string, about ...string) finding.Finding {
	identity := digest.Of(append(about, string(rule.ID))...)
	return finding.Finding{
		Rule:        rule,
		Severity:    rule.Severity,
		Message:     message,
		Location:    at,
		Identity:    identity,
		Known:       finding.Known{Key: identity, KeyV1: identity},
		Fingerprint: digest.Of(at.Path, identity) + ":1",
	}
}
