package engine

import (
	"slices"
	"sort"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// maskText stands for a secret. Its length says nothing about the secret's.
const maskText = "********"

// unreported is the rule of a secret that is only masked.
var unreported = &finding.Rule{ID: "secret/unreported"}

// cut marks where an excerpt leaves out the rest of its line.
const cut = "\u2026"

// An excerpt has at most this many bytes of the match, and of its line on either side.
const (
	excerptMatch   = 160
	excerptContext = 100
)

// masked is a text whose secrets cannot be read out of it.
type masked struct {
	text string
	// secrets are ordered and do not overlap.
	secrets []scan.Span
}

func newMasked(text string, concealed []scan.Diagnostic) masked {
	var spans []scan.Span
	for _, d := range concealed {
		if d.Rule.ID.Family() == finding.Secret {
			spans = append(spans, d.Span)
		}
	}
	slices.SortFunc(spans, func(a, b scan.Span) int { return a.Start - b.Start })
	m := masked{text: text}
	for _, span := range spans {
		if last := len(m.secrets) - 1; last >= 0 && span.Start < m.secrets[last].End {
			m.secrets[last].End = max(m.secrets[last].End, span.End)
		} else {
			m.secrets = append(m.secrets, span)
		}
	}
	return m
}

func (m masked) within(start, end int) []scan.Span {
	first := sort.Search(len(m.secrets), func(i int) bool { return m.secrets[i].End > start })
	after := sort.Search(len(m.secrets), func(i int) bool { return m.secrets[i].Start >= end })
	return m.secrets[first:max(first, after)]
}

// slice returns a copy of text[start:end].
func (m masked) slice(start, end int) string {
	if start >= end {
		return ""
	}
	var b strings.Builder
	for _, secret := range m.within(start, end) {
		b.WriteString(m.text[start:max(start, secret.Start)])
		b.WriteString(maskText)
		start = min(secret.End, end)
	}
	b.WriteString(m.text[start:end])
	return b.String()
}

// scrub returns a copy of s, which a scanner wrote about span, without the secrets near it.
func (m masked) scrub(s string, span scan.Span) string {
	// A weak password may be a common word, which is no leak where the scanner chose it.
	const shortest = 8
	for _, secret := range m.within(span.Start-excerptContext, span.End+excerptContext) {
		if secret.End-secret.Start >= shortest {
			s = strings.ReplaceAll(s, m.text[secret.Start:secret.End], maskText)
		}
	}
	return strings.Clone(s)
}

func (m masked) excerpt(span scan.Span) finding.Excerpt {
	start := runeStart(m.text, span.Start-excerptContext)
	opening := ""
	if n := strings.LastIndexByte(m.text[start:span.Start], '\n'); n >= 0 {
		start += n + 1
	} else if start > 0 && m.text[start-1] != '\n' {
		opening = cut
	}
	matchEnd := max(span.Start, runeStart(m.text, min(span.End, span.Start+excerptMatch)))
	end := max(matchEnd, runeStart(m.text, matchEnd+excerptContext))
	if matchEnd < runeStart(m.text, span.End) {
		end = matchEnd
	}
	closing := ""
	if n := strings.IndexByte(m.text[span.Start:end], '\n'); n >= 0 {
		end = span.Start + n
		matchEnd = min(matchEnd, end)
	} else if end < len(m.text) && m.text[end] != '\n' {
		closing = cut
	}
	return finding.Excerpt{
		Before: opening + m.slice(start, span.Start),
		Match:  m.slice(span.Start, matchEnd),
		After:  m.slice(matchEnd, end) + closing,
	}
}
