package secret

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/purpose"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// A password in a setting is only a guess. With the name of its server beside it, it is as much a login as one in a URL.

// raiseLogin makes an error of a possible password that the product uses for a real server.
func (s *search) raiseLogin(m *match) {
	if m.passwordName.End == 0 || m.wrapped || s.purposeAt(m.Start).Has(samples|purpose.Document|purpose.Template) || s.isCommented(m.Start) {
		return
	}
	if host := s.serverOf(m); host != "" && s.judgeLogin("", strings.ReplaceAll(s.slice(m.Span), " ", ""), host) == finding.Error {
		m.severity, m.host, m.what = finding.Error, host, "password for a server that is named beside it"
	}
}

// serverOf returns the public host that a setting of the same group names, as SMTP_HOST does for SMTP_PASSWORD, or that the same call is given.
func (s *search) serverOf(m *match) string {
	const linesApart = 3
	name := strings.ToLower(s.slice(m.passwordName))
	group, _, _ := strings.Cut(strings.ReplaceAll(name, "pwd", "pass"), "pass")
	group = strings.Trim(group, "-_.$")
	head := s.before(m.Start, objectReach)
	own := strings.Count(head[strings.LastIndex(head, "\n\n")+1:], "\n")
	lines := strings.Split(strings.ToLower(s.paragraph(m.Span)), "\n")
	isCall := strings.HasSuffix(name, "(")
	found := ""
	for _, line := range blockAround(lines, own, linesApart) {
		line, _, _ = strings.Cut(line, " # ")
		if setting := line[:max(0, strings.IndexAny(line, "=:,"))]; isCall && !strings.Contains(line, name) || !isCall && (isComment(line) || !strings.Contains(setting, group)) {
			continue
		}
		if !isCall {
			line = fromServerWord(line)
		}
		// Of several servers, it is not known whose password this is.
		if ascii.ContainsAny(line, "localhost", "127.0.0.1") {
			return ""
		}
		found = cmp.Or(found, s.publicHostIn(line))
	}
	return found
}

// blockAround returns the lines within reach of one that are in its section, and under the same parent.
func blockAround(lines []string, own, reach int) []string {
	indent := func(i int) int { return value.Span(lines[i], 0, ascii.IsBlank) }
	isInside := func(i int) bool { return indent(i) >= indent(own) && !strings.HasPrefix(lines[i], "[") }
	first, end := own, own+1
	for first > max(0, own-reach) && isInside(first) {
		first--
	}
	for end < min(len(lines), own+reach+1) && isInside(end) {
		end++
	}
	return lines[first:end]
}

// fromServerWord returns the line from its first word for a server. A host before that, as in an image's name, is not its value.
func fromServerWord(line string) string {
	start := len(line)
	for _, word := range [...]string{"host", "server", "jdbc:"} {
		if at := strings.Index(line, word); at >= 0 {
			start = min(start, at)
		}
	}
	return line[start:]
}

// publicHostIn returns the first public host after the text's first word.
func (s *search) publicHostIn(text string) string {
	for at := value.Span(text, 0, isHostByte) + 1; at < len(text); at++ {
		end := value.Span(text, at, isHostByte)
		// In code, a dotted name outside a string is an expression.
		if lead := text[at-1]; isPublicHost(text[at:end]) && lead != '@' &&
			(!s.isCode() || strings.IndexByte(`"'/`, lead) >= 0 || strings.HasSuffix(text[:at], "host=") && strings.Contains(text[end:], ";")) {
			return text[at:end]
		}
		at = end
	}
	return ""
}

// isHostedDatabase reports whether a host is one that a cloud gives to one customer's database.
func isHostedDatabase(host string) bool {
	return isRealHost(host) && strings.Count(host, ".") > 2 && !ascii.ContainsAny(host, "xxx", "abc", "12345", "your") && slices.ContainsFunc([]string{
		".mongodb.net", ".rds.amazonaws.com", ".database.windows.net", ".database.azure.com", ".neon.tech", ".supabase.co", ".redislabs.com", ".aivencloud.com",
	}, func(suffix string) bool { return strings.HasSuffix(host, suffix) })
}

// isAppPassword recognises the four groups of four letters in which Google shows a password for one program.
func isAppPassword(text string) bool {
	const groups, length = 4, 4
	words := strings.Split(text, " ")
	letters := strings.Join(words, "")
	return len(words) == groups && !slices.ContainsFunc(words, func(word string) bool { return len(word) != length }) &&
		value.Span(letters, 0, ascii.IsLower) == len(letters) && value.Random(letters) && !value.Sample(letters)
}
