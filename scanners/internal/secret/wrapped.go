package secret

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// maxDepth is how many layers of base64 are taken off.
const maxDepth = 3

// wrappedMarks are the strings that are looked for inside base64, so that no run of it is decoded in vain.
var wrappedMarks = [...]string{
	"ghp_", "gho_", "ghs_", "ghu_", "github_pat_", "glpat-", "AKIA", "ASIA", "AIza", "xoxb-", "xoxp-", "hooks.slack", "k_live_", "sk-ant-", "sk-proj-",
	"T3BlbkFJ", "sk-or-v1", "gsk_", "xai-", "hvs.", "k_test_", "npm_", "pypi-AgE", "dckr_pat", "dop_v1_", "shpat_", "eyJhbGci", "eyJ0eXAi", "PRIVATE KEY", `"auths"`, `"kty"`,
	"postgres", "mysql://", "mongodb", "redis://", "amqp", "assword", "PASSWORD", "SECRET", "secret", "TOKEN", "API_KEY",
	"api_key", "apiKey", ";Pwd=", "rubygems_", "xapp-1-", "pplx-", "=hf_",
}

// wrapping is what base64 makes of a mark, at one of the three places that it can have in a group of bytes.
type wrapping struct {
	literal string
	// phase is the literal's offset from the start of a group of four digits.
	phase int
}

func wrappings() []wrapping {
	all := make([]wrapping, 0, 4*len(wrappedMarks))
	for _, mark := range wrappedMarks {
		for shift := range 3 {
			all = append(all, wrap(mark, shift))
		}
	}
	// These are too short or too common to look for, but at the start.
	for _, mark := range [...]string{"SG.", "hf_", "sk-", "https://"} {
		all = append(all, wrap(mark, 0))
	}
	// A second layer usually wraps the whole of the first, which then starts with the mark.
	for _, mark := range [...]string{"ghp_", "github_pat_", "glpat-", "AKIA", "AIza", "xoxb-", "sk_live_", "sk-ant-", "sk-proj-", "npm_", "-----BEGIN"} {
		all = append(all, wrap(wrap(mark, 0).literal, 0))
	}
	return all
}

// wrap keeps the digits that depend on the mark alone.
func wrap(mark string, shift int) wrapping {
	encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, shift, shift+len(mark)), mark...))
	first, end := (8*shift+5)/6, 8*(shift+len(mark))/6
	return wrapping{encoded[first:end], first}
}

func isEncodedByte(c byte) bool { return value.IsBase64(c) || c == '-' || c == '_' }

// checkWrapped decodes the base64 around a mark, across line breaks.
func (s *search) checkWrapped(w wrapping, hit scan.Hit) {
	if hit.Start < s.done.wrapped || s.text[hit.Start:hit.End] != w.literal {
		return
	}
	var offsets []int
	for at := hit.Start - 1; at >= s.done.wrapped && hit.Start-at < maxKeySize; at-- {
		if at = s.skipBreakBefore(at); at < s.done.wrapped || !isEncodedByte(s.text[at]) {
			break
		}
		offsets = append(offsets, at)
	}
	slices.Reverse(offsets)
	lead := len(offsets)
	for at := hit.Start; at < len(s.text); at++ {
		if at = s.skipBreakAfter(at); at == len(s.text) || !isEncodedByte(s.text[at]) {
			break
		}
		offsets = append(offsets, at)
	}
	s.done.wrapped = offsets[len(offsets)-1] + 1
	s.unwrap(offsets[(lead+4-w.phase)%4:])
}

// shortestWrappedLine tells a line of wrapped base64 from a word that happens to end a line.
const shortestWrappedLine = 60

// skipBreakAfter passes a line break and indentation, if a full line of base64 ends at the offset.
func (s *search) skipBreakAfter(at int) int {
	if s.text[at] != '\n' || !s.endsWrappedLine(at) {
		return at
	}
	next := value.Span(s.text, at+1, func(c byte) bool { return c == ' ' })
	if end := value.Span(s.text, next, isEncodedByte); end < len(s.text) && s.text[end] == ':' {
		return at // the next key of a mapping
	}
	return next
}

// skipBreakBefore is skipBreakAfter, backwards.
func (s *search) skipBreakBefore(at int) int {
	i := at
	for i > 0 && s.text[i] == ' ' {
		i--
	}
	if s.text[i] == '\n' && s.endsWrappedLine(i) {
		return i - 1
	}
	return at
}

// endsWrappedLine reports whether a line of a width at which tools wrap base64 ends at the offset.
func (s *search) endsWrappedLine(end int) bool {
	const longestLine = 80
	line := s.before(end, longestLine+1)
	width := 0
	for width < len(line) && isEncodedByte(line[len(line)-1-width]) {
		width++
	}
	return width >= shortestWrappedLine && width <= longestLine
}

// checkEncoded decodes a value that a name or a manifest points to, whatever it starts with.
func (s *search) checkEncoded(span scan.Span) {
	digits := strings.TrimRight(s.slice(span), "=")
	if _, ok := decodeText(digits); !ok {
		return
	}
	offsets := make([]int, len(digits))
	for i := range offsets {
		offsets[i] = span.Start + i
	}
	s.unwrap(offsets)
}

// unwrap searches what the digits at the offsets decode to, and reports the digits that spell each secret.
func (s *search) unwrap(offsets []int) {
	const shortest = 20
	if s.depth >= maxDepth || len(offsets) < shortest {
		return
	}
	if len(offsets)%4 == 1 {
		offsets = offsets[:len(offsets)-1]
	}
	digits := make([]byte, len(offsets))
	for i, at := range offsets {
		digits[i] = s.text[at]
	}
	plain, _ := decodeBase64(string(digits))
	inner := s.inner(plain)
	inner.run(builtIn().find(plain))
	if inner.done.wrapped == 0 {
		inner.checkEncoded(scan.Span{End: len(strings.TrimRight(plain, "\n"))})
	}
	for _, m := range distinct(inner.matches) {
		first, last := m.Start/3*4, min((m.End+2)/3*4, len(offsets))-1
		if strings.TrimSpace(plain[m.End:]) == "" {
			last = len(offsets) - 1
		}
		m.Span = scan.Span{Start: offsets[first], End: offsets[last] + 1}
		if last == len(offsets)-1 {
			m.End += value.Span(s.after(m.End, 2), 0, func(c byte) bool { return c == '=' })
		}
		m.context, m.v1, m.wrapped = m.Span, scan.Span{}, true
		s.add(m)
	}
}

// decodeBase64 takes either alphabet, with or without padding.
func decodeBase64(encoded string) (string, bool) {
	encoded = strings.TrimRight(encoded, "=")
	if value.Span(encoded, 0, isEncodedByte) < len(encoded) {
		return "", false
	}
	plain, err := base64.RawStdEncoding.DecodeString(strings.ReplaceAll(strings.ReplaceAll(encoded, "-", "+"), "_", "/"))
	return string(plain), err == nil && len(plain) > 0
}

// decodeText decodes base64 that holds text.
func decodeText(encoded string) (string, bool) {
	plain, ok := decodeBase64(encoded)
	return plain, ok && isText(plain)
}

func isText(s string) bool {
	return utf8.ValidString(s) && !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' && r != '\n' && r != '\r' && r != '\t' || r == 0x7f })
}
