package secret

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// match is a secret that one check found. Others may have found it too.
type match struct {
	scan.Span
	rule *finding.Rule
	// severity replaces the rule's.
	severity finding.Severity
	// what starts the message, as in "GitHub token".
	what string
	// id is the gitleaks rule that found the secret, or that the check stands in for.
	id string
	// context is what a gitleaks allowlist calls the match, when that is more than the secret.
	context scan.Span
	wrapped bool
	// decoded is the secret, when the span is an encoding of it.
	decoded string

	// host is the server that the secret is for, if the check saw one.
	host  string
	proof proof
	hash  bool
	// named is set when only the name in front of a token says whose it is.
	named bool
	// passwordName is the setting or call that calls a guess a password.
	passwordName scan.Span
	// doubt ends the first half of the message when there is evidence that the secret guards nothing.
	doubt string
	// ifUnused is set when that evidence is void if something outside the tests uses the file.
	ifUnused bool

	// v1 is the span that version 1 baselines know the secret by, if that is another.
	v1 scan.Span
	// newer is set by the checks that those baselines do not know, whose span can replace an older check's.
	newer bool
}

func (s *search) add(m match) { s.matches = append(s.matches, m) }

func (m match) message() string {
	what := m.what
	if m.wrapped {
		what += ", wrapped in base64"
	}
	_, advice, _ := strings.Cut(m.rule.Message, "; ")
	if m.doubt != "" {
		return what + " " + m.doubt + "; if anything real accepts it, " + advice
	}
	return what + "; " + advice
}

func (s *search) diagnostic(m match) scan.Diagnostic {
	return scan.Diagnostic{Rule: m.rule, Span: m.Span, Severity: m.severity, Message: m.message(), KeyV1: s.slice(m.v1)}
}

// keepV1Spans gives each of the kept matches that is newer the span of the older match that it displaced.
func keepV1Spans(kept, all []match) {
	if !slices.ContainsFunc(kept, func(m match) bool { return m.newer }) {
		return
	}
	older := distinct(slices.DeleteFunc(slices.Clone(all), func(m match) bool { return m.newer }))
	for i, m := range kept {
		for len(older) > 0 && older[0].End <= m.Start {
			older = older[1:]
		}
		if m.newer && len(older) > 0 && older[0].Start < m.End {
			kept[i].v1 = cmp.Or(older[0].v1, older[0].Span)
		}
	}
}

// rank is low for the matches that say most about a secret.
func (m match) rank() int {
	order := [...]*finding.Rule{privateKey, providerToken, custom, credentialFile, urlCredentials, authHeader, generic}
	rank := slices.Index(order[:], m.rule)
	if m.severity == finding.Warning && m.rule != generic {
		return rank + len(order)
	}
	if m.rule == generic {
		return 2 * len(order)
	}
	return rank
}

// distinct keeps, of matches that overlap, the one of the lowest rank, and then the longest.
func distinct(matches []match) []match {
	slices.SortStableFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(b.End-b.Start, a.End-a.Start))
	})
	var taken coverage
	matches = slices.DeleteFunc(matches, func(m match) bool {
		if taken.overlaps(m.Span) {
			return true
		}
		taken.add(m.Span)
		return false
	})
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(a.Start, b.Start) })
	return matches
}

// coverage is a set of offsets.
type coverage []uint64

func (c *coverage) add(span scan.Span) {
	*c = append(*c, make(coverage, max(0, span.End/64+1-len(*c)))...)
	for i := span.Start; i < span.End; i++ {
		(*c)[i/64] |= 1 << (i % 64)
	}
}

func (c *coverage) overlaps(span scan.Span) bool {
	for i := span.Start; i < min(span.End, len(*c)*64); i++ {
		if c.has(i) {
			return true
		}
	}
	return false
}

func (c *coverage) holds(span scan.Span) bool {
	for i := span.Start; i < span.End; i++ {
		if !c.has(i) {
			return false
		}
	}
	return true
}

func (c *coverage) has(i int) bool { return i/64 < len(*c) && (*c)[i/64]&(1<<(i%64)) != 0 }
