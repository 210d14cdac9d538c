package engine

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/finding/digest"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// identify sets what the ratchet and code scanning know f by. Its location and excerpt are already set.
func identify(f *finding.Finding, d scan.Diagnostic, text masked) {
	// Indentation can decide whether an excerpt is cut.
	id, line := string(d.Rule.ID), strings.Trim(f.Excerpt.Before+f.Excerpt.Match+f.Excerpt.After, cut)
	switch {
	case d.Rule.ID.Family() == finding.Secret:
		identifySecret(f, d, text)
		f.Fingerprint = digest.Of(id, f.Path, withoutSpace(storable(line, d.Span, text)))
	case d.Rule == Incomplete:
		identifyIncomplete(f, d, text)
		f.Fingerprint = digest.Of(id, f.Path)
	default:
		key := keyOf(d.Key, d.Span, text, line)
		stored := storable(key, d.Span, text)
		f.Identity = digest.Of(id, withoutLayout(key))
		f.Known = finding.Known{
			Key:     digest.Of(id, withoutLayout(stored)),
			KeyV1:   digest.Of(id, withoutSpace(keyOf(cmp.Or(d.KeyV1, d.Key), d.Span, text.withoutCopies(), line))),
			Context: contextOf(d.Span, text),
		}
		f.Fingerprint = digest.Of(f.Path, digest.Of(id, withoutSpace(stored)))
		if d.Ends != nil {
			identifyFlow(f, d, text)
		}
	}
}

// identifyFlow adds the ends of a flow. Their places need a parser, so only the ratchet compares those.
func identifyFlow(f *finding.Finding, d scan.Diagnostic, text masked) {
	const digits = 8
	stored := func(key string) string { return withoutLayout(storable(text.scrub(key, d.Span), d.Span, text)) }
	hashed := func(ends []finding.End) []finding.End {
		ends = slices.Clone(ends)
		for i, end := range ends {
			ends[i].What = digest.Of(stored(end.What))[:digits]
		}
		return ends
	}
	f.Known.Ends = &finding.Ends{Sources: hashed(d.Ends.Sources), Sinks: hashed(d.Ends.Sinks)}
	f.Known.Ends.FormerKeys = map[finding.Severity]string{}
	for _, level := range []finding.Severity{finding.Warning, finding.Error} {
		f.Known.Ends.FormerKeys[level] = digest.Of(string(d.Rule.ID), stored(level.String()+"|"+d.FormerKey))
	}
	meaning := []string{f.Known.Key, f.Severity.String()}
	for _, end := range f.Known.Ends.Sources {
		meaning = append(meaning, end.What)
	}
	slices.Sort(meaning)
	f.Identity = digest.Of(slices.Compact(meaning)...)
	f.Fingerprint = digest.Of(f.Path, f.Identity)
}

func identifySecret(f *finding.Finding, d scan.Diagnostic, text masked) {
	// Four digits notice a replaced token. They confirm no guess, since 2^64 wrong ones match too.
	const digits, digitsV1 = 4, 8
	value := withoutSpace(cmp.Or(d.Key, text.text[d.Start:d.End]))
	f.Identity = digest.Of(value)
	f.Known.KeyV1 = digest.Of(cmp.Or(withoutSpace(d.KeyV1), value))[:digitsV1]
	if isGenerated(d.Rule, value) {
		f.Known.Key = digest.Of("generated", value)[:digits]
		return
	}
	// A person may have chosen the value, so nothing that is stored depends on it.
	f.Known.Key = digest.Of("named", nameBefore(d.Start, text))
	f.Known.Context = contextOf(d.Span, text)
}

// isGenerated reports whether a secret is in a machine's format, with 80 random bits or more.
func isGenerated(rule *finding.Rule, value string) bool {
	const shortest, fewestDistinct = 20, 12
	// A URL or a JSON Web Token can follow from a weak password.
	derived := strings.Contains(value, "@") || strings.HasPrefix(value, "eyJ")
	if rule.ID != "secret/provider-token" && rule.ID != "secret/private-key" || len(value) < shortest || derived {
		return false
	}
	distinct := map[rune]bool{}
	for _, r := range value {
		distinct[r] = true
	}
	return len(distinct) >= fewestDistinct
}

// identifyIncomplete makes any edit to a file that nothing can read a new finding.
func identifyIncomplete(f *finding.Finding, d scan.Diagnostic, text masked) {
	hash := func(content string) string {
		sum := sha256.Sum256([]byte(content))
		return hex.EncodeToString(sum[:])
	}
	id, content := string(d.Rule.ID), hash(text.text)
	cause, _, _ := strings.Cut(d.Message, "; ")
	f.Identity = digest.Of(id, cause, content)
	f.Known.KeyV1 = digest.Of(id, cause+"; mend it, or ignore it with a reason", content)
	// The cause is left out where it can be, since a later parser will word it differently.
	f.Known.Key = digest.Of(id, hash(cmp.Or(text.slice(0, len(text.text)), cause)))
}

func keyOf(key string, span scan.Span, text masked, line string) string {
	if key == "" {
		key = text.slice(span.Start, span.End)
	} else {
		key = text.scrub(key, span)
	}
	if !strings.ContainsFunc(key, func(r rune) bool { return r > ' ' && r <= '~' }) {
		// One invisible character is like any other, so its line tells them apart.
		return key + line
	}
	return key
}

// urlSecrets matches the user, password and query of a URL.
var urlSecrets = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(://)(?:[^/\s"']*@)?([^?\s"']*)(?:\?[^#\s"']*)?`)
})

// storable returns s without the secrets in and beside span, however short, and without what
// a URL can carry, since a key may quote another file, whose secrets are not known here.
func storable(s string, span scan.Span, text masked) string {
	const longestSpan = 4 << 10 // keeps the cost linear
	for _, secret := range text.within(span.Start-excerptContext, min(span.End, span.Start+longestSpan)+excerptContext) {
		if secret.End > secret.Start {
			s = strings.ReplaceAll(s, text.text[secret.Start:secret.End], maskText)
		}
	}
	if strings.Contains(s, "://") && strings.ContainsAny(s, "@?") {
		s = urlSecrets().ReplaceAllString(s, "$1$2")
	}
	return s
}

const space = " \t\n\r"

func withoutSpace(s string) string { return without(s, space) }

// withoutLayout drops all that a formatter adds, removes or swaps.
func withoutLayout(s string) string { return without(s, space+`"'\(),;`) }

func without(s, dropped string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(dropped, r) {
			return -1
		}
		return r
	}, s)
}
