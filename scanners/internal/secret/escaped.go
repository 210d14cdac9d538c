package secret

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/lookalike"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// colourStarts are the ways in which a terminal's control sequence is saved. Those with a round
// bracket choose a character set, as tput's reset does.
var colourStarts = [...]string{
	"\x1b[", `\u001b[`, `\u001B[`, `\x1b[`, `\x1B[`, `\033[`, `\e[`, "^[[", "#033[", "ESC[", "\u241b[", "\u009b", "%1B[", "%1B%5B", "%1b%5b",
	"\x1b(", `\u001b(`, "^[(",
}

// noBreakSpace comes with text that is pasted from a web page or a chat.
const noBreakSpace = "\u00a0"

// escapeLiterals returns the escapes that can split a secret, or join it to what comes before.
func escapeLiterals() []string {
	return append([]string{
		`\/`, "%2f", "%3a", "%3d", "%40", "%2b", "%22", "%20", "%5f", "%2d", "%2e", "%0a", "%253a", "%252f",
		`\u002`, `\u003`, `\u0040`, "&#x2f;", "&#47;", noBreakSpace,
		// What is left of a colour in a log that has lost its control characters.
		"[0m", "[1m", "[31m", "[32m", "[33m", "[34m", "[35m", "[36m", "[0;3", "[1;3", "[01;3", "[38;5;",
	}, colourStarts[:]...)
}

// escapeAt returns the length of the escape that starts text, or 0, and what it stands for.
// A control sequence stands for a space, so that the words on its two sides stay apart.
func escapeAt(text string) (length int, plain byte) {
	if length = controlSequence(text); length > 0 {
		return length, ' '
	}
	if strings.HasPrefix(text, noBreakSpace) {
		return len(noBreakSpace), ' '
	}
	switch text[0] {
	case '%':
		if strings.HasPrefix(text, "%25") { // encoded twice
			if length, plain = hexEscape(text, "%25"); length > 0 {
				return length, plain
			}
		}
		return hexEscape(text, "%")
	case '&':
		for _, slash := range [...]string{"&#x2F;", "&#x2f;", "&#47;"} {
			if strings.HasPrefix(text, slash) {
				return len(slash), '/'
			}
		}
	case '\\':
		for _, slash := range [...]string{`\/`, `\\/`, `\\\/`} {
			if strings.HasPrefix(text, slash) {
				return len(slash), '/'
			}
		}
		return hexEscape(text, `\u00`)
	}
	return 0, 0
}

// controlSequence returns the length of the terminal's control sequence that starts text, or 0.
func controlSequence(text string) int {
	const longestParameters = 40
	if c := text[0]; c != 'E' && (ascii.IsLetter(c) || ascii.IsDigit(c) || c == ' ') {
		return 0
	}
	finalByte := func(from int) (at int, final byte) {
		at = value.Span(text[:min(len(text), from+longestParameters)], from, func(c byte) bool { return ascii.IsDigit(c) || c == ';' || c == ':' || c == '?' })
		if at < len(text) {
			final = text[at]
		}
		return at, final
	}
	if at, final := finalByte(1); text[0] == '[' && at > 1 && final == 'm' {
		return at + 1
	}
	for _, start := range colourStarts {
		if !strings.HasPrefix(text, start) {
			continue
		}
		if at, final := finalByte(len(start)); ascii.IsLetter(final) {
			return at + 1
		}
	}
	return 0
}

// hexEscape reads a mark and the two digits of an ASCII character.
func hexEscape(text, mark string) (length int, plain byte) {
	if length = len(mark) + 2; len(text) < length || !strings.HasPrefix(text, mark) || !value.Hex(text[len(mark):length]) {
		return 0, 0
	}
	code, err := strconv.ParseUint(text[len(mark):length], 16, 7)
	if err != nil {
		return 0, 0
	}
	return length, byte(code)
}

// unescaped is a stretch of text with its escapes replaced, and without its invisible characters.
type unescaped struct {
	text string
	// offsets holds where each byte, and the end, is in the original.
	offsets []int
}

// escapeReach is how far from an escape a secret is looked for.
const escapeReach = 400

// unescape reads from start to the end of the line, or until the escapes stop. The first is at the given offset.
func (s *search) unescape(start, first int) unescaped {
	var text []byte
	var offsets []int
	at := start
	for last := first; at < len(s.text) && s.text[at] != '\n' && (at-last < escapeReach || isEncodedByte(s.text[at])) && at-start < scan.Margin; {
		if r, size := utf8.DecodeRuneInString(s.text[at:]); size > 1 && lookalike.IsInvisible(r) {
			at += size
			last = max(last, at)
			continue
		}
		length, plain := escapeAt(s.text[at:])
		if length == 0 {
			length, plain = 1, s.text[at]
		} else {
			last = max(last, at)
		}
		text, offsets, at = append(text, plain), append(offsets, at), at+length
	}
	return unescaped{string(text), append(offsets, at)}
}

// checkEscaped searches the text around each escape as it reads without them.
func (s *search) checkEscaped() {
	done := 0
	for _, at := range s.escapes {
		if at < done {
			continue
		}
		u := s.unescape(max(done, at-len(s.lineBefore(at, escapeReach))), at)
		done = u.offsets[len(u.text)]
		if len(u.text) == done-u.offsets[0] {
			continue
		}
		inner := s.inner(u.text)
		inner.unescaped = true
		inner.run(builtIn().find(u.text))
		for _, m := range distinct(inner.matches) {
			// What has no escape in it or just before it has been judged with its true context.
			from, to := max(0, m.Start-len("://user:")), min(len(u.text), m.End+1)
			if u.offsets[to]-u.offsets[from] > to-from {
				m.decoded = strings.Clone(inner.slice(m.Span))
				m.Span = scan.Span{Start: u.offsets[m.Start], End: u.offsets[m.End]}
				m.context, m.v1, m.newer = m.Span, scan.Span{}, true
				s.add(m)
			}
		}
	}
}

// noteEscape leaves the work until the plain checks are done, whose matches then win a tie.
func (s *search) noteEscape(hit scan.Hit) {
	if !s.unescaped && !slices.Contains(s.escapes[max(0, len(s.escapes)-1):], hit.Start) {
		s.escapes = append(s.escapes, hit.Start)
	}
}

// invisibleLiterals returns the invisible characters, or the first bytes of a block of them.
func invisibleLiterals() []string {
	return []string{
		"\u00ad", "\u034f", "\u061c", "\u115f", "\u1160", "\u17b4", "\u17b5", "\xe1\xa0", "\u200b", "\u200c", "\u200d", "\u200e", "\u200f",
		"\u202a", "\u202b", "\u202c", "\u202d", "\u202e", "\xe2\x81", "\u3164", "\xef\xb8", "\ufeff", "\uffa0", "\xf3\xa0",
	}
}

// noteInvisible passes over those that other scripts and emoji need, which follow no ASCII.
func (s *search) noteInvisible(hit scan.Hit) {
	if hit.Start > 0 && s.text[hit.Start-1] < utf8.RuneSelf {
		s.noteEscape(hit)
	}
}
