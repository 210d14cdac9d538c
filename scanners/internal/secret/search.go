package secret

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/credfile"
)

// search is the state of the checks on one text: a file's, or what its base64 decodes to.
type search struct {
	file *scan.File
	text string
	// depth is how many layers of base64 were taken off the text.
	depth      int
	exhaustive bool
	kind       credfile.Kind
	tokens     []providerSearch
	// done holds, for the checks that read on past their literal, where they last stopped.
	// Skipping the literals before there keeps the work linear.
	done    struct{ name, key, manifest, wrapped, webKey, command int }
	outline outline
	matches []match
	err     error
}

func (s *search) run(hits []scan.Hit) {
	binary := s.file.Binary
	if s.depth == 0 {
		s.kind = credfile.Of(s.file.Path).Confirm(s.text)
		s.checkKeyStore()
	}
	triggers := builtIn().triggers
	for _, hit := range hits {
		if hit.Literal < len(triggers) && (!binary || triggers[hit.Literal].binary) {
			triggers[hit.Literal].check(s, hit)
		}
	}
	s.checkProviders()
	if !binary {
		s.checkCredentialFile()
	}
}

func (s *search) slice(span scan.Span) string { return s.text[span.Start:span.End] }

// before returns up to n bytes that end at the offset.
func (s *search) before(offset, n int) string { return s.text[max(0, offset-n):offset] }

// after returns up to n bytes that start at the offset.
func (s *search) after(offset, n int) string { return s.text[offset:min(len(s.text), offset+n)] }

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
}

func (s *search) add(m match) { s.matches = append(s.matches, m) }

func (m match) message() string {
	what := m.what
	if m.wrapped {
		what += ", wrapped in base64"
	}
	_, advice, _ := strings.Cut(m.rule.Message, "; ")
	return what + "; " + advice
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
		if (*c)[i/64]&(1<<(i%64)) != 0 {
			return true
		}
	}
	return false
}
