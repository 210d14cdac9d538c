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
	// reported are those among them that the secret rules report, exactly as they do.
	reported []scan.Span
	// values are the secrets' texts.
	values values
}

// newMasked masks the secrets among the diagnostics, what may be the rest of each, and their copies.
func newMasked(file *scan.File, diagnostics []scan.Diagnostic) masked {
	m := masked{text: file.Text}
	var spans []scan.Span
	var texts []string
	for _, d := range diagnostics {
		if d.Rule.ID.Family() != finding.Secret {
			continue
		}
		if d.Rule != unreported {
			m.reported = append(m.reported, d.Span)
		}
		whole := scan.Span{Start: d.Start, End: valueEnd(file, d.Span)}
		spans, texts = append(spans, whole), append(texts, m.text[whole.Start:whole.End])
		texts = appendSpellings(texts, m.text[d.Start:d.End])
	}
	m.reported, m.values = disjoint(m.reported), newValues(texts)
	return m.also(append(spans, m.values.find(m.text)...))
}

// also returns m with more spans masked.
func (m masked) also(spans []scan.Span) masked {
	m.secrets = disjoint(slices.Concat(m.secrets, spans))
	return m
}

// withoutCopies masks only what is reported, as version 1 baselines did.
func (m masked) withoutCopies() masked {
	m.secrets = m.reported
	return m
}

func disjoint(spans []scan.Span) []scan.Span {
	slices.SortFunc(spans, func(a, b scan.Span) int { return a.Start - b.Start })
	joined := spans[:0]
	for _, span := range spans {
		if last := len(joined) - 1; last >= 0 && span.Start < joined[last].End {
			joined[last].End = max(joined[last].End, span.End)
		} else {
			joined = append(joined, span)
		}
	}
	return joined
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

// message is scrub for text that is shown, which may quote any part of the file.
func (m masked) message(s string, span scan.Span) string {
	return m.values.maskQuoted(m.scrub(s, span))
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
