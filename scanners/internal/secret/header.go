package secret

import (
	_ "embed"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/assign"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

//go:embed doc/authorization.md
var authHeaderDoc string

var authHeader = &finding.Rule{
	ID:       "secret/authorization",
	Severity: finding.Error,
	Message:  "credential in a request or a command; change it, and fill it in from the environment or a secret store",
	Doc:      authHeaderDoc,
	CWE:      798,
}

func isTokenByte(c byte) bool { return value.IsBase64(c) || strings.IndexByte("-._~=%|:", c) >= 0 }

// credentialAt returns the word that starts at the offset.
func (s *search) credentialAt(start int) scan.Span {
	rest := s.after(start, assign.MaxValue)
	return scan.Span{Start: start, End: start + len(strings.TrimRight(rest[:value.Span(rest, 0, isTokenByte)], ".:|"))}
}

func (s *search) checkBearer(hit scan.Hit) { s.checkSchemeToken("bearer token", hit.Start, hit.End) }

func (s *search) checkSchemeToken(what string, scheme, start int) {
	const shortest = 16
	span := s.credentialAt(start)
	token := s.slice(span)
	if len(token) < shortest || !value.Random(token) || value.Sample(token) || value.Location(token) || isJWT(token) || s.cutShort(span) {
		return
	}
	if plain, encoded := decodeText(token); !encoded || !value.Stock(plain) {
		s.add(match{Span: span, rule: authHeader, what: what, id: idHeader, context: scan.Span{Start: scheme, End: span.End}})
	}
}

// checkProxyHeader reads the key that nginx, Apache, Caddy or HAProxy adds to each request that it passes on.
func (s *search) checkProxyHeader(hit scan.Hit) {
	const longest = 200
	rest := s.after(hit.End, longest)
	start := value.Span(rest, 0, ascii.IsBlank)
	end := value.Span(rest, start, isHostByte)
	if start > 0 && assign.MeaningOf(rest[start:end]) >= assign.Secret {
		end = value.Span(rest, end, func(c byte) bool { return ascii.IsBlank(c) || c == '"' || c == '\'' })
		s.checkSchemeToken("key in a proxy's header", hit.Start, hit.End+end)
	}
}

// isJWT lets other checks leave a JSON Web Token, or a stump of one, to the rule that reads its claims.
func isJWT(s string) bool {
	return strings.HasPrefix(s, "eyJ") && (strings.Contains(s, ".") || strings.HasPrefix(s, "eyJhbGci") || strings.HasPrefix(s, "eyJ0eXAi"))
}

// cutShort reports whether dots or stars follow the span, as they do a token that a manual abridges.
func (s *search) cutShort(span scan.Span) bool {
	next := s.text[span.End:]
	return strings.HasPrefix(next, "...") || strings.HasPrefix(next, "\u2026") || strings.HasPrefix(next, "***")
}

func (s *search) checkBasic(hit scan.Hit) {
	span := s.credentialAt(hit.End)
	user, password, ok := decodeLogin(s.slice(span))
	if !ok {
		return
	}
	if password == "" {
		user, password = "", user
	}
	if severity := s.judgeLogin(user, password, ""); severity != 0 {
		s.add(match{Span: span, rule: authHeader, severity: severity, what: "password for basic authentication", id: idHeader})
	}
}

// decodeLogin reads the base64 of user:password.
func decodeLogin(encoded string) (user, password string, ok bool) {
	plain, ok := decodeText(encoded)
	if !ok || strings.Contains(strings.TrimSpace(plain), "\n") {
		return "", "", false
	}
	return strings.Cut(strings.TrimSpace(plain), ":")
}

// checkUserOption reads curl's -u user:password.
func (s *search) checkUserOption(hit scan.Hit) {
	if !strings.Contains(s.before(hit.Start, maxCommand), "curl") {
		return
	}
	span := s.shellWord(hit.End)
	user, password := s.splitLogin(&span)
	if severity := s.judgeCommand(user, strings.Trim(password, `"'`), ""); severity != 0 {
		s.add(match{Span: span, rule: authHeader, severity: severity, what: "password in a curl command", id: idUserOption})
	}
}

// splitLogin narrows user:password to the password. Some services take a long key as the user, and no password.
func (s *search) splitLogin(span *scan.Span) (user, password string) {
	const shortestKey = 20
	user, password, _ = strings.Cut(s.slice(*span), ":")
	if password == "" && len(user) >= shortestKey {
		span.End, user, password = span.Start+len(user), "", user
	}
	span.Start = span.End - len(password)
	return user, password
}
