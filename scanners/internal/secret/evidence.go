package secret

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/purpose"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/credfile"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// samples are the purposes of files whose credentials are usually made for them.
const samples = purpose.Test | purpose.Example | purpose.Demo

// weigh makes an error a warning where there is evidence that the secret guards nothing, and says what that is.
func (s *search) weigh(m *match) {
	if s.raiseLogin(m); m.severity == finding.Warning || m.rule == generic && m.severity == 0 || m.rule == custom || m.proof == genuine && !isVendorsDemo(s.slice(m.Span)) {
		return
	}
	place := s.purposeAt(m.Start)
	shown := place.Has(samples | purpose.Document)
	switch {
	case isVendorsDemo(s.slice(m.Span)):
		m.doubt = "that its vendor publishes for demonstrations"
	case shown && (m.proof == forged || s.isTyped(m)), s.isNeverIssued(m):
		m.doubt = "that its own form shows to be made up"
	case s.isNodeKeyForBrowsers(m, place):
		m.doubt = "that a page may use if an allowlist restricts it"
	case place.Has(purpose.Production):
	case (shown || place.Has(purpose.Recording)) && s.isShortLived(m):
		m.doubt = "that lasts a day at most"
	case s.isPublicByDesign(m, place):
		m.doubt = "that is public by design"
	case s.isSealedForCosign(m):
		m.doubt = "that cosign encrypted, and whose password a workflow takes from its secrets"
	case m.rule == credentialFile && s.isCommented(m.Start) && m.host != "" && isLocal(m.host) && !value.Random(s.slice(m.Span)):
		m.doubt = "that is commented out, and for a local host"
	case m.rule == providerToken && s.isBesideItsPattern(m):
		m.doubt = "that is a sample for the pattern beside it"
	case m.rule == privateKey && s.isKeyOfLocalhost():
		m.doubt = "for localhost"
	case place.Has(samples) && s.isMadeForSample(m, place):
		m.doubt, m.ifUnused = "among tests or samples", true
	case place.Has(purpose.Document) && s.isMadeForManual(m), s.isGeneratorOutput(m):
		m.doubt = "in a manual's example"
	case m.rule == privateKey && s.hostsOfFile() == forTests:
		m.doubt = "whose certificate says that it is for tests"
	case s.isMarkedForTesting(m), m.rule == credentialFile && s.isForDevelopment(m):
		m.doubt = "for development"
	case m.rule == credentialFile && s.isDefault(m):
		m.doubt = "that is a well-known default"
	case m.rule == credentialFile && s.isMessage(m):
		m.doubt = "that reads as a message"
	}
	if m.doubt != "" {
		m.severity = finding.Warning
	}
}

// isKey reports whether anyone can make such a secret, with no provider to issue it.
func (m *match) isKey() bool { return m.rule == privateKey || m.id == "age-secret-key" }

// purposeAt adds to the file's purposes those of a part of it: Rust's test module, and a documentation comment.
func (s *search) purposeAt(offset int) purpose.Set {
	const longestLead = 200
	place := s.purposes()
	if s.testModules == nil {
		s.testModules = append(purpose.TestModules{}, purpose.TestModulesOf(s.file.Path, s.text)...)
	}
	if s.testModules.Hold(offset) {
		place |= purpose.Test
	}
	lead := strings.TrimLeft(s.lineBefore(offset, longestLead), " \t")
	if s.isCode() && (strings.HasPrefix(lead, "* ") || strings.HasPrefix(lead, "/// ") || strings.HasPrefix(lead, "//! ") || strings.HasPrefix(lead, ">>> ")) {
		place |= purpose.Document
	}
	return place
}

func (s *search) isMadeForSample(m *match, place purpose.Set) bool {
	switch {
	case m.isKey():
		return !s.isKeyOfRealHost(m.Span)
	case m.id == idJWT:
		return m.host == ""
	case m.hash:
		return !s.realHostNear(m.Span, false)
	case m.rule == providerToken:
		return s.isStandInToken(m, place)
	case place.Has(purpose.Recording), s.kind.Label == credfile.Environment && !place.Has(purpose.Fixture) && value.Random(s.slice(m.Span)):
		// Recordings and the settings of live tests are where real credentials leak.
		return false
	}
	return !s.isForRealHost(m)
}

func (s *search) isMadeForManual(m *match) bool {
	switch {
	case s.isShownForItsForm(m), s.isExampleOfVendoredAPI(m):
		return true
	case m.isKey():
		return s.isInListing(m.Span) && !s.isKeyOfRealHost(m.Span)
	case m.id == idJWT:
		return m.host == ""
	case m.rule == providerToken:
		return isTestMode(s.slice(m.Span)) || s.isOtherStoresKey(m)
	}
	return s.kind.Label == "" && !s.isForRealHost(m)
}

func (s *search) isForRealHost(m *match) bool {
	if m.host != "" {
		return isRealHost(m.host)
	}
	if host := s.requestedHost(m.Span); host != "" {
		return isRealHost(host) || s.realHostNear(m.Span, false)
	}
	// A request names its own address. A link in the prose around it does not count then.
	if request := s.paragraph(m.Span); strings.Contains(request, "://") {
		return namesRealHost(request, true) || s.realHostNear(m.Span, false)
	}
	return s.realHostNear(m.Span, true)
}

// isStandInToken looks for a sign that a token with no checksum was not issued, or opens only a sandbox.
func (s *search) isStandInToken(m *match, place purpose.Set) bool {
	const longestLead = 80
	if isTestMode(s.slice(m.Span)) || s.isOtherStoresKey(m) {
		return true
	}
	if !place.Has(purpose.Test) || place.Has(purpose.Recording) {
		return false
	}
	return mentions(s.lineBefore(m.Start, longestLead), "fake", "dummy", "mock", "bogus", "invalid") ||
		mentions(s.file.Name()+s.around(m.Span), "redact", "scrub", "sanitiz", "sanitis", "mask", "obfuscat") ||
		mentions(s.commentAbove(m.Start), "revoked token", "revoked key", "is revoked", "was revoked", "been revoked", "not real", "not a real") ||
		s.fileMentions("@secretlint/", "gitleaks/v", "trufflehog/v", "from detect_secrets") ||
		!m.isCostly() && s.isTestInput(m, place)
}

func isTestMode(token string) bool {
	const longestPrefix = 16
	return mentions(token[:min(len(token), longestPrefix)], "_test_", "_test-", "sandbox")
}

// isInListing reports whether a document shows the span as part of code or configuration, after its certificate, or as an example.
// A key that is only pasted into a page may be kept there.
func (s *search) isInListing(span scan.Span) bool {
	const reach = 16 << 10
	if s.isCode() || mentions(s.before(span.Start, objectReach), "example", "sample", "-----end certificate") {
		return true
	}
	head := s.before(span.Start, reach)
	fence := strings.LastIndex(head, "```")
	if fence < 0 {
		return false
	}
	label := head[fence+len("```"):]
	language := label[:value.Span(label, 0, ascii.IsLetter)]
	return !slices.Contains([]string{"", "text", "txt", "pem", "sh", "bash", "shell", "console"}, language)
}

// commentAbove returns the comment that introduces the statement at the offset, with no other statement between them.
func (s *search) commentAbove(offset int) string {
	const reach = 600
	lines := strings.Split(s.before(offset, reach), "\n")
	end := len(lines) - 1
	// A value may be on the line after its name.
	if end > 0 && !isComment(lines[end-1]) && strings.TrimRight(strings.TrimSpace(lines[end-1]), "=:|(`") != strings.TrimSpace(lines[end-1]) {
		end--
	}
	start := end
	for start > 0 && isComment(lines[start-1]) {
		start--
	}
	return strings.Join(lines[start:end], "\n")
}

func isComment(line string) bool {
	return ascii.HasAnyPrefix(strings.TrimSpace(line), "#", "//", "/*", "*", ";")
}

// mentions reports whether the text holds one of the words, which are in lower case, in any case.
func mentions(text string, words ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
