package secret

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/gitleaks"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/purpose"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/assign"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// The rules of the pack that are written as code here. A project's allowlists for them apply to that code.
const (
	idGeneric    = "generic-api-key"
	idPrivateKey = "private-key"
	idKeyStore   = "pkcs12-file"
	idHeader     = "curl-auth-header"
	idUserOption = "curl-auth-user"
	idManifest   = "kubernetes-secret-yaml"
	idTerraform  = "hashicorp-tf-password"
	idNuGet      = "nuget-config-password"
)

const (
	idAlgolia = "algolia-api-key"
	idAWS     = "aws-access-token"
	idGoogle  = "gcp-api-key"
	idJWT     = "jwt"
)

func replaced(id string) bool {
	switch id {
	case idGeneric, idPrivateKey, idKeyStore, idHeader, idUserOption, idManifest, idTerraform, idNuGet:
		return true
	}
	return false
}

// isPublicID reports whether a rule of the pack finds something that is meant to be seen.
func isPublicID(id string) bool {
	switch id {
	case "flutterwave-public-key", "lob-pub-api-key", "mailgun-pub-key", "mapbox-api-token", "new-relic-browser-api-token", "sendbird-access-id":
		return true
	}
	return strings.HasSuffix(id, "-client-id")
}

// anchorsOf returns the rule's keywords, or rarer literals of which each match must hold one.
func anchorsOf(rule *gitleaks.PackRule) []string {
	switch rule.ID {
	case idJWT:
		return []string{".ey"}
	case "twilio-api-key":
		return strings.Fields("sk0 sk1 sk2 sk3 sk4 sk5 sk6 sk7 sk8 sk9 ska skb skc skd ske skf")
	case "lob-api-key":
		return []string{"lob"}
	case "gocardless-api-token":
		return []string{"gocardless"}
	case "intra42-client-secret":
		return []string{"s-s4t2"}
	case "cloudflare-origin-ca-key":
		return []string{"v1.0-"}
	case "slack-app-token":
		return []string{"xapp-"}
	case "sourcegraph-access-token":
		return []string{"sgp_"} // The rule's other form is any commit id.
	}
	return rule.Keywords
}

// edges are what may stand just before and just after a token.
var edges = sync.OnceValues(func() (before, after *syntax.Regexp) {
	return mustParse(`\b|\\[nrt]|%(?:20|22|3D)`), mustParse(`[^0-9A-Za-z_+=-]`)
})

// widened lets a token follow an escape, and end at any punctuation. The pack's expressions
// would miss one that comes before a comma, a bracket, an ampersand or an XML tag.
// It also drops an optional start, which moves no secret and slows the search tenfold.
func widened(re *syntax.Regexp) *syntax.Regexp {
	before, after := edges()
	switch re.Op {
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			widened(sub)
		}
	case syntax.OpConcat:
		for first := re.Sub[0]; first.Op == syntax.OpRepeat && first.Min == 0; first = re.Sub[0] {
			re.Sub = re.Sub[1:]
		}
		if re.Sub[0].Op == syntax.OpWordBoundary && re.Sub[1].Op == syntax.OpCapture {
			re.Sub[0] = before
		}
		last := re.Sub[len(re.Sub)-1]
		if last.Op == syntax.OpAlternate && slices.ContainsFunc(last.Sub, func(sub *syntax.Regexp) bool { return sub.Op == syntax.OpEndText }) {
			last.Sub = append(last.Sub, after)
		}
	}
	return re
}

func packSecret(rule *gitleaks.PackRule, groups []int) scan.Span {
	switch rule.ID {
	case "jwt-base64", "microsoft-teams-webhook": // Their groups hold only parts of the secret.
		return scan.Span{Start: groups[0], End: groups[1]}
	}
	return secretOf(groups, rule.SecretGroup)
}

// vetPackMatch applies the rule's own conditions, but for its allowlisted paths, and then pawl's.
func (s *search) vetPackMatch(p *provider, m *match) bool {
	rule, secret := p.pack, s.slice(m.Span)
	if value.Entropy(secret) <= rule.Entropy || rule.Path != "" && !pathMatches(rule.Path, s.file.Path) {
		return false
	}
	p.listsOnce.Do(func() { p.allowlists, s.err = rule.Allowlists() })
	found := gitleaks.Match{Secret: secret, Text: s.slice(m.context)}
	if slices.ContainsFunc(p.allowlists, func(list *gitleaks.Allowlist) bool { return list.Allows(found) }) {
		return false
	}
	switch rule.ID {
	case idJWT:
		return s.vetJWT(m)
	case "jwt-base64":
		return false // The token is judged once it is decoded.
	case "sourcegraph-access-token":
		return !value.Hex(secret)
	case "square-access-token": // Base64 of small numbers often starts as these do.
		return strings.HasPrefix(secret, "sq0") || len(secret) == 64 && !strings.Contains(secret[4:], "AAA")
	case "sidekiq-secret", "sidekiq-sensitive-url": // Their context is proof enough.
		return true
	case "twilio-api-key":
		return s.standsAlone(m.Span)
	case idGoogle:
		if s.isFirebaseWebKey(m.Span) || s.isClientKey(m.Span) {
			m.severity = finding.Warning
		}
	case idAWS:
		// A temporary key's id is of no use alone, and its secret is a finding of its own.
		if s.isInSignedLink(m.Span) || strings.HasPrefix(secret, "ASIA") && s.purposes().Has(samples|purpose.Document) {
			m.severity = finding.Warning
		}
		// Every capital word of twenty letters that starts with "ASIA" fits.
		return !value.Wordy(secret[4:]) || strings.ContainsAny(secret, "234567")
	}
	if m.Start-m.context.Start > len("%3D") && ascii.IsLetter(s.text[m.context.Start]) {
		m.context.Start = assign.NameAround(s.text, m.context.Start, m.context.Start).Start
		m.named = true
		return vetNamed(s.text[m.context.Start:m.Start], secret, m)
	}
	return !value.Wordy(secret[len(secret)/3:])
}

func (s *search) standsAlone(span scan.Span) bool {
	return (span.Start == 0 || !ascii.IsAlnum(s.text[span.Start-1])) && (span.End == len(s.text) || !ascii.IsAlnum(s.text[span.End]))
}

// vetNamed judges a token that has no prefix, and is known by the provider's name in front of it.
func vetNamed(lead, secret string, m *match) bool {
	if end := strings.IndexAny(lead, "=:,>|?"); end >= 0 {
		lead = lead[:end]
	}
	meaning := assign.MeaningOf(lead)
	if meaning == assign.Plain {
		m.severity = finding.Warning
	}
	return (meaning != assign.Public || strings.HasSuffix(m.id, "-id")) && value.Random(secret)
}

var pathPatterns sync.Map

func pathMatches(expr, path string) bool {
	re, ok := pathPatterns.Load(expr)
	if !ok {
		re, _ = pathPatterns.LoadOrStore(expr, regexp.MustCompile(expr))
	}
	return re.(*regexp.Regexp).MatchString(path)
}

// titleOf turns an id such as "github-fine-grained-pat" into words for a message.
func titleOf(id string) string {
	words := strings.Split(id, "-")
	for i, word := range words {
		switch word {
		case "api", "aws", "gcp", "ad", "ca", "id", "url", "jwt":
			words[i] = strings.ToUpper(word)
		case "pat":
			words[i] = "personal access token"
		case "oauth":
			words[i] = "OAuth"
		case "github":
			words[i] = "GitHub"
		case "gitlab":
			words[i] = "GitLab"
		case "openai":
			words[i] = "OpenAI"
		case "pypi":
			words[i] = "PyPI"
		case "npm":
		default:
			if i == 0 {
				words[i] = strings.ToUpper(word[:1]) + word[1:]
			}
		}
	}
	return strings.Join(words, " ")
}
