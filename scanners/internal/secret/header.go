package secret

import (
	_ "embed"
	"strings"

	"github.com/pawl/pawl/internal/finding"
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

// maxCommand is how far a command's name and its password may be apart.
const maxCommand = 400

// checkUserOption reads curl's -u user:password.
func (s *search) checkUserOption(hit scan.Hit) {
	if !strings.Contains(s.before(hit.Start, maxCommand), "curl") {
		return
	}
	span := s.shellWord(hit.End)
	user, password, _ := strings.Cut(s.slice(span), ":")
	if password == "" {
		span.End, user, password = span.Start+len(user), "", user
		if len(password) < 20 {
			return
		}
	}
	span.Start = span.End - len(password)
	if severity := s.judgeCommand(user, strings.Trim(password, `"'`)); severity != 0 {
		s.add(match{Span: span, rule: authHeader, severity: severity, what: "password in a curl command", id: idUserOption})
	}
}

// checkPasswordOption reads the -p of the commands where that is a password.
func (s *search) checkPasswordOption(hit scan.Hit) {
	line, _, _ := strings.Cut(s.after(hit.End-1, maxCommand), "\n")
	i := strings.Index(line, " -p")
	if i < 0 || hit.End+i <= s.done.command || strings.Contains(line[:i], "&&") || strings.Contains(line[:i], "; ") || strings.Contains(line[:i], " | ") {
		return
	}
	s.done.command = hit.End + i
	start := hit.End - 1 + i + len(" -p")
	// mysql asks for the password when a space follows the option.
	if s.text[hit.Start]|0x20 != 'm' || s.after(start, 1) != " " {
		s.addCommandPassword(s.shellWord(start))
	}
}

// checkRedisOption reads the -a of redis-cli.
func (s *search) checkRedisOption(hit scan.Hit) {
	line, _, _ := strings.Cut(s.after(hit.End-1, maxCommand), "\n")
	if options, _, found := strings.Cut(line, " -a "); found && !strings.ContainsAny(options, ";|&") {
		s.addCommandPassword(s.shellWord(hit.End - 1 + len(options) + len(" -a")))
	}
}

// checkPipedPassword reads what echo hands to chpasswd, or to a command with --password-stdin.
func (s *search) checkPipedPassword(hit scan.Hit) {
	line := s.before(hit.Start, maxCommand)
	line = line[strings.LastIndexByte(line, '\n')+1:]
	echo := strings.LastIndex(line, "echo ")
	if echo < 0 {
		return
	}
	start := hit.Start - len(line) + echo + len("echo")
	if s.after(start, len(" -n ")) == " -n " {
		start += len(" -n")
	}
	span := s.shellWord(start)
	if span.End > hit.Start || !strings.HasPrefix(strings.TrimLeft(s.text[span.End:hit.Start], `"' `), "|") {
		return
	}
	if s.text[hit.Start] != '-' {
		span.Start += strings.IndexByte(s.slice(span), ':') + 1 // chpasswd takes user:password
	}
	s.addCommandPassword(span)
}

// checkSecureString reads the plain text that PowerShell is to turn into a password.
func (s *search) checkSecureString(hit scan.Hit) {
	line, _, _ := strings.Cut(s.after(hit.End, maxCommand), "\n")
	if i := strings.IndexAny(line, `"'|;)`); i >= 0 && strings.ContainsAny(line[i:i+1], `"'`) && strings.Contains(strings.ToLower(line), "-asplaintext") {
		s.addCommandPassword(s.shellWord(hit.End + i))
	}
}

// checkIdentifiedBy reads the password in SQL's CREATE USER.
func (s *search) checkIdentifiedBy(hit scan.Hit) { s.addCommandPassword(s.shellWord(hit.End)) }

func (s *search) addCommandPassword(span scan.Span) {
	if severity := s.judgeCommand("", s.slice(span)); severity != 0 {
		s.add(match{Span: span, rule: authHeader, severity: severity, what: "password in a command"})
	}
}

// judgeCommand counts any password in a shell's profile or history, where commands are real.
func (s *search) judgeCommand(user, password string) finding.Severity {
	if s.kind.Label != "" && !s.isTest() && !value.Placeholder(password) && strings.IndexAny(password, "-$`") != 0 {
		return finding.Error
	}
	return s.judgeLogin(user, password, "")
}

// shellWord returns the argument at or just after the offset, without its quotes.
func (s *search) shellWord(start int) scan.Span {
	text := s.text[:min(len(s.text), start+maxCommand)]
	if start < len(text) && (text[start] == ' ' || text[start] == '=') {
		start++
	}
	if start < len(text) && (text[start] == '"' || text[start] == '\'') {
		quote := text[start]
		return scan.Span{Start: start + 1, End: value.Span(text, start+1, func(c byte) bool { return c != quote && c != '\n' })}
	}
	return scan.Span{Start: start, End: value.Span(text, start, func(c byte) bool { return isURLByte(c) && c != ';' })}
}
