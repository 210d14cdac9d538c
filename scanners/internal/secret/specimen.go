package secret

import (
	"crypto/x509"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/purpose"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// Most tokens have no checksum, so only the text around one can show that it is there for its form.
// The word "example" does not show it: people paste live keys into examples.

// isShownForItsForm reports whether a document introduces the token or key as what one looks like, and shows it by itself.
// In a setting or a command, it is those that look so, and they may be the author's own.
func (s *search) isShownForItsForm(m *match) bool {
	const reach = 160
	if m.rule != providerToken && m.rule != privateKey || m.isCostly() || m.isKey() && s.isKeyOfRealHost(m.Span) {
		return false
	}
	lead := strings.NewReplacer("</p>", "", "<pre>", "", "<code>", "").Replace(strings.ToLower(s.before(m.Start, reach)))
	lead = strings.TrimRight(strings.Join(strings.Fields(lead), " "), "`'\"*:. ")
	lead = strings.TrimSuffix(strings.TrimSuffix(lead, " this"), " the following")
	return slices.ContainsFunc([]string{"look like", "looks like", "something like", "similar to", "the form", "format"},
		func(phrase string) bool { return strings.HasSuffix(lead, phrase) })
}

// isExampleOfVendoredAPI reports whether the secret is an example in the OpenAPI description of someone else's package,
// whose authors have published it.
func (s *search) isExampleOfVendoredAPI(m *match) bool {
	const reach = 2 << 10
	if !purpose.IsVendored(s.file.Path) || m.isCostly() || isRealHost(m.host) {
		return false
	}
	// The key is on the secret's own line, or on one that it is indented under.
	within := reach
	for _, line := range slices.Backward(strings.Split(s.before(m.Start, reach), "\n")) {
		text := strings.TrimLeft(line, " \t")
		if indent := len(line) - len(text); indent < within && (text != "" || within == reach) {
			key, _, _ := strings.Cut(strings.TrimLeft(text, `- "`), ":")
			if within = indent; slices.Contains([]string{"example", "examples", "x-example"}, strings.TrimSuffix(key, `"`)) {
				return s.fileMentions("openapi:", "swagger:", `"openapi":`, `"swagger":`)
			}
		}
	}
	return false
}

// isGeneratorOutput reports whether a key follows the command that printed it, in a manual or a program's help.
func (s *search) isGeneratorOutput(m *match) bool {
	const reach = objectReach
	head := s.before(m.Start, reach)
	prompt := strings.LastIndex(head, "$ ")
	if prompt < 0 || !m.isKey() || !s.isCode() && !s.purposes().Has(purpose.Document) {
		return false
	}
	// An assignment, a quote or a new paragraph is no longer the command's output.
	command, output, _ := strings.Cut(head[prompt:], "\n")
	return !strings.ContainsAny(output, "=\"'`") && !strings.Contains("\n"+strings.ReplaceAll(output, "\r", ""), "\n\n") &&
		mentions(command, "keygen", "genkey", "genrsa", "genpkey", "generate")
}

// isBesideItsPattern reports whether an expression that matches such tokens stands near, in a table of detectors.
// One expression alone may be the program's check of its own key.
func (s *search) isBesideItsPattern(m *match) bool {
	const longestPrefix, tableReach, fewestPatterns = 16, 2 << 10, 3
	if strings.Count(s.before(m.Start, tableReach)+s.after(m.End, tableReach), "]{") < fewestPatterns {
		return false
	}
	token, near := s.slice(m.Span), s.around(m.Span)
	for end := len("AKI"); end <= min(len(token), longestPrefix); end++ {
		if prefix := token[:end]; ascii.ContainsAny(near, prefix+"[0-9", prefix+"[a-", prefix+"[A-", prefix+"[^", prefix+`\w`, prefix+`\\w`) {
			return true
		}
	}
	return false
}

// isTyped reports whether a token holds what chance does not give: a phrase, a count or a word after its prefix, small letters that name it a key, or the base64 of letters.
func (s *search) isTyped(m *match) bool {
	const shortest = 16
	if m.rule != providerToken {
		return false
	}
	token := s.slice(m.Span)
	plain, _ := decodeBase64(token[strings.LastIndexByte(token, '_')+1:])
	return isPhrase(token) || ascii.ContainsAny(token, "1234567", "7654321", "00000000") || ascii.ContainsAny(token[len(token)/3:], "test", "TEST", "mock", "MOCK", "foobar") ||
		value.Span(token, 0, ascii.IsLower) == len(token) && ascii.ContainsAny(token, "key", "secret", "token") ||
		len(plain) >= shortest && value.Span(plain, 0, ascii.IsLetter) == len(plain)
}

// isNeverIssued recognises, in any file, what no provider or key generator gives out.
func (s *search) isNeverIssued(m *match) bool {
	if m.rule != privateKey {
		return m.rule == providerToken && !m.named && walksKeyboard(s.slice(m.Span))
	}
	// A damaged key can still give its secret away, so the body must be something else.
	_, err := x509.ParseCertificate(armoured(s.slice(m.Span), "PRIVATE KEY-----"))
	return err == nil || s.isOfMadeUpAccount(m.Span)
}

// walksKeyboard reports whether the text has eight neighbouring letters of a keyboard, in either direction.
func walksKeyboard(text string) bool {
	const rows, shortest = "qwertyuiopasdfghjklzxcvbnm mnbvcxzlkjhgfdsapoiuytrewq", 8
	text = strings.ToLower(text)
	for i := 0; i+shortest <= len(text); i++ {
		if strings.Contains(rows, text[i:i+shortest]) {
			return true
		}
	}
	return false
}

// isOfMadeUpAccount recognises a Google service account whose key id and address are too short to be Google's.
// An address that was only blanked out is no evidence: the key beside it may have been overlooked.
func (s *search) isOfMadeUpAccount(key scan.Span) bool {
	const idLength, shortestProjectNumber = 40, 9
	member := func(name string) string {
		_, rest, _ := strings.Cut(s.before(key.Start, objectReach)+s.after(key.End, objectReach), `"`+name+`":`)
		text, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(rest), `"`), `"`)
		return text
	}
	id, address := member("private_key_id"), member("client_email")
	number, isOlderForm := strings.CutSuffix(address, "@developer.gserviceaccount.com")
	digits := value.Span(number, 0, ascii.IsDigit)
	return id != "" && len(id) < idLength && isOlderForm && 0 < digits && digits < shortestProjectNumber
}

// isPhrase reports whether a token's prefix is followed by three words or more in small letters.
func isPhrase(token string) bool {
	_, rest, _ := strings.Cut(token, "-")
	return strings.Count(rest, "-") >= 2 && strings.Trim(rest, "abcdefghijklmnopqrstuvwxyz-") == "" && !value.Random(rest)
}

// isTestInput reports whether a test sends the token nowhere: it only compares or parses it, or has replaced the network.
// In a fixture, a value that only a setting's name ties to a service says no more than any random value does.
func (s *search) isTestInput(m *match, place purpose.Set) bool {
	const longestLead = 120
	lead := strings.ToLower(s.lineBefore(m.Start, longestLead))
	if mentions(lead, "getenv", "environ", "process.env", "env[", "env.fetch") {
		return false // The test is written to run against the real service.
	}
	return isExpectedValue(lead) || mentions(s.file.Name(), "pars", "detect") ||
		m.named && place.Has(purpose.Fixture) && s.kind.Label == "" && !s.realHostNear(m.Span, true) ||
		s.fileMentions("httptest.", "httpmock", "nock(", "webmock", "stub_request", "requests_mock", "responses.add", "respx", "wiremock", "mockwebserver",
			"mockhandler", "mockhttp", "http::fake", "fetchmock", "fetch-mock", "msw/")
}

// isExpectedValue reports whether what follows the start of a line is an operand of a comparison, and not an argument of a call within one.
func isExpectedValue(lead string) bool {
	return slices.ContainsFunc([]string{"equal", "_eq", " eq ", " eq(", "==", "tobe(", "assertsame", "want", "expected"}, func(mark string) bool {
		at := strings.LastIndex(lead, mark)
		if at < 0 {
			return false
		}
		operands := strings.TrimLeft(lead[at+len(mark):], "s!(")
		return strings.Count(operands, "(") == strings.Count(operands, ")")
	})
}

// isCostly reports whether the token spends money or opens a cloud account. Such tokens are the ones
// that are left in a test after a live run, so weaker evidence does not count for them.
func (m *match) isCostly() bool {
	return mentions(m.what, "aws", "azure", "gcp", "google", "alibaba", "digitalocean", "cloudflare", "heroku",
		"openai", "anthropic", "openrouter", "groq", "xai", "hugging", "deepseek", "gemini", "bedrock", "perplexity", "replicate", "cohere",
		"stripe", "square", "braintree", "twilio", "sendgrid")
}

// isOtherStoresKey recognises the key of a storage server that uses the settings of AWS, but has an address and key ids of its own.
func (s *search) isOtherStoresKey(m *match) bool {
	near := s.around(m.Span)
	return m.what == awsSecret && !ascii.ContainsAny(near, "AKIA", "ASIA") && !s.realHostNear(m.Span, true) &&
		(mentions(near, "minio") || mentions(near, "endpoint") && mentions(near, "://localhost", "://127.0.0.1", "://192.168."))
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
