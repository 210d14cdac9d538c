package secret

import (
	_ "embed"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/gitleaks"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/assign"
	"github.com/pawl/pawl/scanners/internal/secret/pattern"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

//go:embed doc/provider-token.md
var providerTokenDoc string

var providerToken = &finding.Rule{
	ID:       "secret/provider-token",
	Severity: finding.Error,
	Message:  "a service's token; revoke it, and read its replacement from the environment or a secret store",
	Doc:      providerTokenDoc,
	CWE:      798,
}

// provider is one format of token: a rule of the gitleaks pack, or one of pawl's own.
// Each part is prepared when a text first needs it.
type provider struct {
	// One of pack and own is set.
	pack    *gitleaks.PackRule
	own     *format
	anchors []string
	// lead matches what comes before the prefix of pawl's own format.
	lead  string
	newer bool

	patternOnce sync.Once
	pattern     *pattern.Pattern

	listsOnce  sync.Once
	allowlists []*gitleaks.Allowlist
}

func newProviders(pack []gitleaks.PackRule) []*provider {
	all := make([]*provider, 0, len(pack)+len(formats)+len(newerFormats)+len(markedFormats))
	for i := range pack {
		if rule := &pack[i]; !replaced(rule.ID) && !isPublicID(rule.ID) {
			all = append(all, &provider{pack: rule, anchors: anchorsOf(rule)})
		}
	}
	for i := range formats {
		all = append(all, &provider{own: &formats[i], anchors: formats[i].anchors()})
	}
	for i := range newerFormats {
		all = append(all, &provider{own: &newerFormats[i], anchors: newerFormats[i].anchors(), newer: true})
	}
	for i := range markedFormats {
		f := &markedFormats[i]
		all = append(all, &provider{own: &f.format, lead: f.lead, anchors: f.anchors(), newer: true})
	}
	return all
}

func (p *provider) prepared() *pattern.Pattern {
	p.patternOnce.Do(func() {
		if p.own != nil {
			p.pattern = pattern.New(widened(mustParse(p.own.expression(p.lead))), p.anchors)
		} else {
			p.pattern = pattern.New(widened(mustParse(p.pack.Regex)), p.anchors)
		}
	})
	return p.pattern
}

// mustParse is for expressions that are built in, all of which the tests parse.
func mustParse(expr string) *syntax.Regexp {
	re, err := syntax.Parse(expr, syntax.Perl)
	if err != nil {
		panic(err)
	}
	return re
}

// providerSearch is the search of a text for one provider's tokens.
type providerSearch struct {
	provider *provider
	*pattern.Search
}

func (s *search) noteAnchor(p *provider, anchor, at int) {
	if !s.exhaustive && !p.prepared().Fits(s.text, anchor, at) {
		return
	}
	i := slices.IndexFunc(s.tokens, func(t providerSearch) bool { return t.provider == p })
	if i < 0 {
		i, s.tokens = len(s.tokens), append(s.tokens, providerSearch{p, p.prepared().Search(s.text)})
	}
	if !s.exhaustive {
		s.tokens[i].Add(anchor, at)
	}
}

func (s *search) checkProviders() {
	for _, t := range s.tokens {
		found := t.Matches()
		if s.exhaustive {
			found = t.provider.prepared().Regexp().FindAllStringSubmatchIndex(s.text, -1)
		}
		for i, groups := range found {
			limit := len(s.text)
			if i+1 < len(found) {
				limit = found[i+1][0]
			}
			s.checkToken(t.provider, groups, limit)
		}
	}
}

// checkToken judges one match of a provider's expression. The next starts at limit.
func (s *search) checkToken(p *provider, groups []int, limit int) {
	m := match{rule: providerToken, newer: p.newer, context: scan.Span{Start: groups[0], End: groups[1]}}
	if p.own != nil {
		m.Span, m.what = secretOf(groups, 1), p.own.name
		if !value.Random(p.own.body(s.slice(m.Span))) {
			return
		}
		if lead := "dotenv://:"; s.before(m.Start, len(lead)) == lead { // It has the form of Cursor's.
			m.what = "key of a dotenv vault"
		}
	} else if m.Span, m.what, m.id = packSecret(p.pack, groups), titleOf(p.pack.ID), p.pack.ID; !s.vetPackMatch(p, &m) {
		return
	}
	if value.Sample(s.slice(m.Span)) || s.insideBase64(m.Span) {
		return
	}
	// Some expressions stop at a token's least length, and all of it must be masked.
	// A binary file's strings follow each other with nothing between.
	if !s.file.Binary && m.End < limit {
		m.End = value.Span(s.text[:min(limit, m.End+assign.MaxValue)], m.End, ascii.IsAlnum)
	}
	if m.id != idJWT {
		m.proof = proofOf(s.slice(m.Span))
	}
	s.add(m)
	if m.id == idAWS {
		s.checkAfterAWSKeyID(m.End)
	}
}

// secretOf returns the numbered group, or for 0 the first group that is not empty, or else the whole match.
func secretOf(groups []int, number int) scan.Span {
	for i := 1; number == 0 && 2*i < len(groups); i++ {
		if groups[2*i+1] > groups[2*i] {
			number = i
		}
	}
	return scan.Span{Start: max(0, groups[2*number]), End: max(0, groups[2*number+1])}
}

// insideBase64 reports whether the span is a chance stretch of encoded data. A token with punctuation
// in its prefix can only be part of base64's URL-safe form, and needs data on both sides to be doubted.
func (s *search) insideBase64(span scan.Span) bool {
	const side = 24
	token, before, after := s.slice(span), s.before(span.Start, side), s.after(span.End, side)
	isData := func(text string, digit func(byte) bool) bool {
		return len(text) == side && value.Span(text, 0, digit) == side && value.Random(text)
	}
	if s.file.Binary {
		return false
	}
	if value.Span(token, 0, value.IsBase64) == len(token) && (isData(before, value.IsBase64) || isData(after, value.IsBase64)) {
		return true
	}
	return isData(before, isEncodedByte) && isData(after, isEncodedByte) && !strings.Contains(s.after(span.End, side), token[:4])
}
