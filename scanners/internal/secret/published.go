package secret

import (
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/purpose"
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

// isPublicByDesign recognises the credentials that are meant to reach every user of a site or a program.
func (s *search) isPublicByDesign(m *match, place purpose.Set) bool {
	switch {
	case s.kind.Label != "":
		// Its owner keeps it with the secrets.
		return false
	case m.id == idKeyStore:
		return s.file.Name() == "debug.keystore"
	case m.rule == urlCredentials:
		// Sentry's older addresses have a second part, which it no longer checks.
		const keyLength = 32
		_, key, _ := strings.Cut(s.before(m.Start, len("://:")+keyLength), "://")
		return len(key) == keyLength+1 && value.Hex(key[:keyLength]) && value.Hex(s.slice(m.Span)) && (strings.Contains(m.host, "sentry") ||
			s.leadsToProjectNumber(m.Span) && (isLocal(m.host) || s.fileMentions("sentry", "raven", "dsn")))
	case m.id == idGoogle:
		return s.isDeclaredPublic(m.Span) || s.isForPublicData(m.Span, place)
	case m.id == idAlgolia:
		// That host only searches. What fills the index needs a key that can write.
		return s.isDeclaredPublic(m.Span) || s.fileMentions("-dsn.algolia.net", "docsearch") && !mentions(s.around(m.Span), "admin", "write", "scraper", "crawler")
	case m.id == idJWT, m.id == idHeader, strings.HasPrefix(s.slice(m.Span), "GOCSPX-"):
		return s.isDeclaredPublic(m.Span)
	}
	return false
}

// isVendorsDemo knows, by their starts, the key of MinIO's public server and the token on secretlint's page.
func isVendorsDemo(secret string) bool {
	return ascii.HasAnyPrefix(secret, "zuf+tfteSlsw", "zuf%2BtfteSlsw", "ghp_wWPw5k4aXcaT")
}

// isNodeKeyForBrowsers reports whether the key of a blockchain node may be one that a page sends.
// No page reads a deployment tool's settings, or a variable whose name does not tell the bundler to publish it.
func (s *search) isNodeKeyForBrowsers(m *match, place purpose.Set) bool {
	const longestLead = 120
	if m.what != nodeKey {
		return false
	}
	if s.kind.Label != "" {
		return ascii.ContainsAny(s.lineBefore(m.Start, longestLead), "PUBLIC_", "VITE_", "REACT_APP_", "VUE_APP_", "GATSBY_")
	}
	return place.Has(purpose.Document) || !mentions(s.file.Name(), "hardhat", "truffle", "foundry", "brownie")
}

// isSealedForCosign wants a sign of a password too, since cosign also encrypts with an empty one.
func (s *search) isSealedForCosign(m *match) bool {
	if s.tree == nil || !ascii.HasAnyPrefix(strings.TrimLeft(s.slice(m.Span), "-"), "BEGIN ENCRYPTED COSIGN ", "BEGIN ENCRYPTED SIGSTORE ") {
		return false
	}
	type hasCosignPassword struct{}
	return scan.Shared(s.tree, hasCosignPassword{}, func() bool {
		for _, name := range filesIn(s.tree, ".github/workflows") {
			file, err := s.tree.Open(name)
			if err != nil {
				continue
			}
			if ascii.ContainsAny(strings.ReplaceAll(file.Text, " ", ""), "\nCOSIGN_PASSWORD:${{secrets.", "\nCOSIGN_PWD:${{secrets.") {
				return true
			}
		}
		return false
	})
}

// leadsToProjectNumber reports whether a password is in a web address whose whole path is a number, as that of a Sentry of one's own is.
func (s *search) leadsToProjectNumber(password scan.Span) bool {
	rest := s.after(password.End, objectReach)
	_, project, _ := strings.Cut(rest[:value.Span(rest, 0, isURLByte)], "/")
	lead := s.before(password.Start, len("https://:")+password.End-password.Start)
	return project != "" && strings.Trim(project, "0123456789") == "" && ascii.ContainsAny(lead, "http://", "https://")
}

// isVendoredForBrowsers recognises another project's script among the files that a site serves.
func (s *search) isVendoredForBrowsers() bool {
	return (s.file.Ext() == ".js" || s.file.Ext() == ".map") && purpose.IsVendored(s.file.Path) &&
		ascii.ContainsAny("/"+s.file.Path, "/static/", "/public/", "/assets/", "/wwwroot/")
}

// isDeclaredPublic reads the comment above a credential of a kind that can be public.
func (s *search) isDeclaredPublic(span scan.Span) bool {
	return mentions(s.commentAbove(span.Start), "not a secret", "not secret", "not treated as a secret", "key is public", "token is public", "keys are public",
		"public api key", "public client", "installed app", "safe to commit", "safe to embed", "safe to expose")
}

// isForPublicData reports whether a Google key is in a web page, another project's script or a test's saved data, or is one that YouTube's player or
// Firebase's login gives to every client. With Gemini, the same key spends money.
func (s *search) isForPublicData(key scan.Span, place purpose.Set) bool {
	saved := s.file.Ext() == ".html" || s.file.Ext() == ".htm" || place.Has(purpose.Fixture) || s.isVendoredForBrowsers()
	return (saved || s.fileMentions("youtubei/v1", "identitytoolkit", "securetoken.googleapis")) && !s.fileMentions("generativelanguage", "genai", "generative-ai", "gemini-") &&
		!mentions(s.around(key), "gemini")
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

// isInSignedLink recognises the parameters in which links and signed requests to AWS and Amazon carry a key's id, but never its secret.
func (s *search) isInSignedLink(id scan.Span) bool {
	const longestScope = 64
	if scope := s.after(id.End, longestScope); strings.HasPrefix(scope, "/20") && strings.Contains(scope, "/aws4_request") {
		return true
	}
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
