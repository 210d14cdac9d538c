package secret

import (
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/purpose"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// Most tokens have no checksum, so only the text around one can show that it is there for its form.
// The word "example" does not show it: people paste live keys into examples.

// isShownForItsForm reports whether a document introduces the token or key as what one looks like.
// When a costly one is a setting's value, it is the settings that look so, and they may be the author's own.
func (s *search) isShownForItsForm(m *match) bool {
	const reach, glue = 160, len(` = "`)
	if m.rule != providerToken && m.rule != privateKey || m.isCostly() && strings.ContainsAny(s.lineBefore(m.Start, glue), "=:") {
		return false
	}
	lead := strings.Join(strings.Fields(s.before(m.Start, reach)), " ")
	return mentions(lead, "look like", "looks like", "something like", "similar to", "in the form", "of the form", "this format", "following format") ||
		mentions(s.lineBefore(m.Start, len("such as `")), "e.g.", "such as", " like ")
}

// isGeneratorOutput reports whether a key follows the command that printed it, in a manual or a program's help.
func (s *search) isGeneratorOutput(m *match) bool {
	const reach = 4 << 10
	head := s.before(m.Start, reach)
	prompt := strings.LastIndex(head, "$ ")
	if prompt < 0 || !m.isKey() || !s.isCode() && !s.purposes().Has(purpose.Document) {
		return false
	}
	// A comment that says how a key was made has an assignment or a quote after it.
	command, output, _ := strings.Cut(head[prompt:], "\n")
	return !strings.ContainsAny(output, "=\"'`") && mentions(command, "keygen", "genkey", "genrsa", "genpkey", "generate")
}

// isBesideItsPattern reports whether an expression that matches such tokens stands near, as in a table of detectors.
func (s *search) isBesideItsPattern(m *match) bool {
	const longestPrefix = 16
	token, near := s.slice(m.Span), s.around(m.Span)
	for end := len("AKI"); end <= min(len(token), longestPrefix); end++ {
		if prefix := token[:end]; ascii.ContainsAny(near, prefix+"[0-9", prefix+"[a-", prefix+"[A-", prefix+"[^", prefix+`\w`, prefix+`\\w`) {
			return true
		}
	}
	return false
}

// isTyped reports whether a token holds what chance does not give: a count or a word after its prefix, or the base64 of letters.
func (s *search) isTyped(m *match) bool {
	const shortest = 16
	token := s.slice(m.Span)
	if m.rule == providerToken && (ascii.ContainsAny(token, "1234567", "7654321", "00000000") || ascii.ContainsAny(token[len(token)/3:], "test", "TEST", "mock", "MOCK", "foobar")) {
		return true
	}
	plain, _ := decodeBase64(token[strings.LastIndexByte(token, '_')+1:])
	return len(plain) >= shortest && value.Span(plain, 0, ascii.IsLetter) == len(plain)
}

// isTestInput reports whether a test only compares or parses the token, is about handling secrets, or has replaced the service that would take it.
func (s *search) isTestInput(m *match) bool {
	const longestLead = 120
	return mentions(s.lineBefore(m.Start, longestLead), "assert", "expect", "should", "want") ||
		mentions(s.file.Name(), "valid", "pars", "detect") || mentions(s.around(m.Span), " secrets ", "--secrets") ||
		s.fileMentions("mock", "stub", "httptest", "nock(", "::fake", "monkeypatch")
}

// isCostly reports whether the token spends money or opens a cloud account. Such tokens are the ones
// that are left in a test after a live run, so weaker evidence does not count for them.
func (m *match) isCostly() bool {
	return mentions(m.what, "aws", "azure", "gcp", "google", "alibaba", "digitalocean", "cloudflare", "heroku",
		"openai", "anthropic", "openrouter", "groq", "xai", "hugging", "stripe", "square", "braintree", "twilio", "sendgrid")
}

// isOtherStoresKey recognises the key of a storage server that uses the settings of AWS, but has an address and key ids of its own.
func (s *search) isOtherStoresKey(m *match) bool {
	return m.what == awsSecret && !ascii.ContainsAny(s.around(m.Span), "AKIA", "ASIA") && mentions(s.around(m.Span), "minio", "://localhost", "://127.0.0.1", "://192.168.") && !s.realHostNear(m.Span, true)
}

// fileMentions is mentions for the whole text, which it searches once for each word.
func (s *search) fileMentions(words ...string) bool {
	if s.mentioned == nil {
		s.lowered, s.mentioned = strings.ToLower(s.text), map[string]bool{}
	}
	for _, word := range words {
		found, known := s.mentioned[word]
		if !known {
			found = strings.Contains(s.lowered, word)
			s.mentioned[word] = found
		}
		if found {
			return true
		}
	}
	return false
}
