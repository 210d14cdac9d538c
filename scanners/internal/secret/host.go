package secret

import (
	"net/netip"
	"slices"
	"strings"
	"unicode"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/purpose"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

func isHostByte(c byte) bool { return ascii.IsAlnum(c) || c == '.' || c == '-' || c == '_' }

func leadingHost(text string) string { return text[:value.Span(text, 0, isHostByte)] }

// isLocal takes a name without a dot for a container's.
func isLocal(host string) bool {
	return !strings.Contains(host, ".") || host == "127.0.0.1" || host == "0.0.0.0" || host == "host.docker.internal"
}

func isMadeUp(host string) bool {
	for label := range strings.SplitSeq(strings.ToLower(host), ".") {
		switch label {
		case "example", "test", "localhost", "foo", "bar", "host", "hostname", "domain", "server", "somewhere":
			return true
		}
	}
	return value.Placeholder(host)
}

// isRealHost doubts more names than isMadeUp does, since it only chooses between an error and a warning.
func isRealHost(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsGlobalUnicast() && !address.IsPrivate() && !slices.ContainsFunc([]string{"192.0.2.", "198.51.100.", "203.0.113.", "1.2.3."},
			func(reserved string) bool { return strings.HasPrefix(host, reserved) })
	}
	host = strings.ToLower(strings.Trim(host, "."))
	for word := range strings.FieldsFuncSeq(host, func(r rune) bool { return r == '.' || r == '-' || r == '_' }) {
		if word == "my" || word == "local" || word == "svc" || strings.HasSuffix(word, "test") || slices.ContainsFunc(
			[]string{"test", "fake", "mock", "foo", "some", "myhost", "mydomain", "mysite", "myapp", "myserver", "myproject", "mycompany", "contoso"},
			func(mark string) bool { return strings.HasPrefix(word, mark) }) {
			return false
		}
	}
	return !isLocal(host) && !isMadeUp(host)
}

// isPublicHost is isRealHost for text that may as well be a file's name or an expression.
func isPublicHost(text string) bool {
	switch text[strings.LastIndexByte(text, '.')+1:] {
	case "com", "net", "org", "io", "dev", "app", "cloud", "ai", "co", "edu", "gov", "eu", "uk", "de", "fr", "nl", "ch", "se", "jp", "cn", "ru", "br", "au", "us":
		return leadingHost(text) == text && isRealHost(text)
	}
	return false
}

// realHostNear reports whether a real server is named within reach of the span: in a URL if urls is set, or by a setting such as "host".
func (s *search) realHostNear(span scan.Span, urls bool) bool {
	return namesRealHost(s.before(span.Start, objectReach), urls) || namesRealHost(s.after(span.End, objectReach), urls)
}

func namesRealHost(text string, urls bool) bool {
	for at := 0; at < len(text); at++ {
		end := value.Span(text, at, isHostByte)
		if word := text[at:end]; strings.Contains(word, ".") && end < len(text) {
			lead := strings.ToLower(text[max(0, at-len(`hostname": "`)):at])
			if urls && (strings.HasSuffix(lead, "://") || strings.HasSuffix(lead, "@") && text[end] == ':') && isRealHost(word) && !isReferenceSite(word) ||
				(strings.Contains(lead, "host") || strings.Contains(lead, "server") || strings.Contains(lead, "machine")) && isPublicHost(word) {
				return true
			}
		}
		at = end
	}
	return false
}

// namesDeployment reports whether the lines around a span, comments apart, hold any sign of real use:
// a public name or address, as of a site or a mailbox, or the word "production".
func (s *search) namesDeployment(span scan.Span) bool {
	const reach = 2 << 10
	for line := range strings.Lines(s.before(span.Start, reach) + " " + s.after(span.End, reach)) {
		if isComment(line) || strings.HasPrefix(line, "--") {
			continue
		}
		// Kubernetes's own keys, such as app.kubernetes.io/name, hold names that are no server's.
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r > unicode.MaxASCII || !isHostByte(byte(r)) }) {
			_, err := netip.ParseAddr(word)
			if err == nil && isRealHost(word) || isPublicHost(word) && !strings.HasSuffix(word, "kubernetes.io") || purpose.Of(word).Has(purpose.Production) {
				return true
			}
		}
	}
	return false
}

// paragraph returns the text near a span, up to the empty lines on each side.
func (s *search) paragraph(span scan.Span) string {
	head, tail := s.before(span.Start, objectReach), s.after(span.End, objectReach)
	if end := strings.Index(tail, "\n\n"); end >= 0 {
		tail = tail[:end+1]
	}
	return head[strings.LastIndex(head, "\n\n")+1:] + " " + tail
}

// requestedHost returns the host after a method, as in "POST https://host/", on the line of the span or the one that it continues.
func (s *search) requestedHost(span scan.Span) string {
	head := shell.JoinLines(s.before(span.Start, objectReach))
	words := strings.Fields(head[strings.LastIndexByte(head, '\n')+1:])
	for i := len(words) - 1; i > 0; i-- {
		if _, address, ok := strings.Cut(words[i], "://"); ok {
			if !slices.Contains([]string{"GET", "POST", "PUT", "PATCH", "DELETE"}, words[i-1]) {
				break
			}
			return leadingHost(address)
		}
	}
	return ""
}

// isReferenceSite recognises the sites that comments and licence headers link to.
func isReferenceSite(host string) bool {
	return host == "github.com" || strings.HasPrefix(host, "docs.") || strings.HasPrefix(host, "developer.") || strings.HasSuffix(host, ".org") && !strings.HasPrefix(host, "api.")
}
