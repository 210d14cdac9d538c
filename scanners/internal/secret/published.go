package secret

import (
	"strings"

	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// Some keys are handed to every visitor of a site. They have the form of secret ones, so only their setting tells.

// objectReach is how far apart the members of a small object lie.
const objectReach = 300

// around returns the text near a span.
func (s *search) around(span scan.Span) string {
	return s.text[max(span.Start-objectReach, 0):min(span.End+objectReach, len(s.text))]
}

// object narrows that text to the braces that hold the span, where there are any.
func (s *search) object(span scan.Span) string {
	left, right := s.before(span.Start, objectReach), s.after(span.End, objectReach)
	start, end := len(left), 0
	for depth := 0; start > 0 && depth >= 0; start-- {
		depth -= braceStep(left[start-1])
	}
	for depth := 0; end < len(right) && depth >= 0; end++ {
		depth += braceStep(right[end])
	}
	return s.text[span.Start-len(left)+start : span.End+end]
}

func braceStep(c byte) int {
	switch c {
	case '{':
		return 1
	case '}':
		return -1
	default:
		return 0
	}
}

// isFirebaseWebKey recognises the key in a web app's Firebase configuration. It is public,
// but harmless only while it is restricted to Firebase.
func (s *search) isFirebaseWebKey(key scan.Span) bool {
	const lead, length = 16, 39
	if key.End-key.Start != length || !strings.HasPrefix(s.slice(key), "AIza") {
		return false
	}
	near := s.object(key)
	return strings.Contains(s.before(key.Start, lead), "apiKey") && (strings.Contains(near, "authDomain") || strings.Contains(near, "messagingSenderId"))
}

// isClientKey recognises a Google key in the settings that ship inside a mobile app, and in the address of a map on a page.
func (s *search) isClientKey(key scan.Span) bool {
	const longestAddress = 120
	name := s.file.Name()
	return name == "google-services.json" || strings.HasPrefix(name, "GoogleService-Info") || name == "firebase_options.dart" ||
		mentions(s.lineBefore(key.Start, longestAddress), "maps.googleapis.com/maps/api/js", "google.com/maps/embed")
}

// isInSignedLink recognises the parameters in which links to AWS and Amazon carry a key's id, but never its secret.
func (s *search) isInSignedLink(id scan.Span) bool {
	for _, name := range [...]string{"X-Amz-Credential=", "AWSAccessKeyId=", "SubscriptionId="} {
		if lead, ok := strings.CutSuffix(s.before(id.Start, len(name)+len("&amp;")), name); ok {
			return strings.HasSuffix(lead, "?") || strings.HasSuffix(lead, "&") || lead == "&amp;"
		}
	}
	return false
}

// isSiteSearchKey recognises the search-only Algolia key that a documentation site gives to browsers.
func (s *search) isSiteSearchKey(a assignment) bool {
	if s.slice(a.name) != "apiKey" || !value.Hex(s.slice(a.Span)) {
		return false
	}
	setting := strings.ToLower(s.file.Path + s.around(a.Span))
	return strings.Contains(s.object(a.Span), "indexName") &&
		(strings.Contains(setting, "docsearch") || strings.Contains(setting, "docusaurus") || strings.Contains(setting, "vitepress") || strings.Contains(setting, "vuepress"))
}
