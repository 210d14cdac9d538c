package secret

import (
	_ "embed"
	"net/url"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/purpose"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/assign"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

//go:embed doc/url-credentials.md
var urlCredentialsDoc string

var urlCredentials = &finding.Rule{
	ID:       "secret/url-credentials",
	Severity: finding.Error,
	Message:  "password in a URL or connection string; change it, and fill it in from the environment or a secret store",
	Doc:      urlCredentialsDoc,
	CWE:      798,
}

// maxAuthority is the most bytes of user, password and host that are read.
const maxAuthority = 2 << 10

func isURLByte(c byte) bool { return c > ' ' && c != '"' && c != '\'' && c != '`' && c != '\\' }

// checkURL reads a password even if its punctuation was left unescaped, as people do.
func (s *search) checkURL(hit scan.Hit) {
	rest := s.after(hit.End, maxAuthority)
	user := rest[:value.Span(rest, 0, func(c byte) bool { return isURLByte(c) && c != ':' && c != '/' && c != '?' && c != '#' })]
	if !strings.HasPrefix(rest[len(user):], ":") {
		s.checkURLToken(hit.End, user)
		return
	}
	rest = rest[len(user)+1:]
	port := value.Span(rest, 0, ascii.IsDigit)
	if strings.HasPrefix(user, "[") || strings.Contains(user, "[^") || port > 0 && port <= 5 && port < len(rest) && strings.IndexByte("/?,;)", rest[port]) >= 0 {
		return
	}
	at := -1
	for i := 0; i < len(rest) && isURLByte(rest[i]) && !strings.HasPrefix(rest[i:], "://"); i++ {
		if rest[i] == '@' {
			at = i
		} else if at >= 0 && (rest[i] == '/' || rest[i] == '?' && strings.Contains(rest[at:i], ".") || rest[i] == ',') {
			break
		}
	}
	if at < 0 {
		return
	}
	password, host := rest[:at], rest[at+1:value.Span(rest, at+1, isHostByte)]
	if password == "" || password == "x-oauth-basic" {
		s.checkURLToken(hit.End, user+"@"+host)
	} else if !strings.Contains(password, "/") || !strings.Contains(user, ".") && value.Random(password) {
		s.checkLogin("password in a URL", user, hit.End+len(user)+1, password, host)
	}
}

// checkURLToken reports a token that stands in the place of the user. Sentry's is public.
func (s *search) checkURLToken(start int, authority string) {
	const shortest = 20
	token, host, ok := strings.Cut(authority, "@")
	if !ok || len(token) < shortest || !value.Random(token) || value.Sample(token) || value.Placeholder(token) || value.UUID(token) {
		return
	}
	if sentry := len(token) == 32 && value.Hex(token); !sentry && !strings.Contains(host, "sentry") && !strings.ContainsAny(token, ".=") && strings.Count(token, "%") < len(token)/8 {
		s.add(match{Span: scan.Span{Start: start, End: start + len(token)}, rule: urlCredentials, what: "token in a URL", host: leadingHost(host)})
	}
}

// checkDSN reads the Go MySQL driver's user:password@tcp(host).
func (s *search) checkDSN(hit scan.Hit) {
	const longest = 200
	login := s.before(hit.Start, longest)
	login = login[strings.LastIndexAny(login, " \t\n\"'`(")+1:]
	if user, password, ok := strings.Cut(login, ":"); ok && !strings.HasPrefix(password, "//") {
		host := s.text[hit.End:value.Span(s.text, hit.End, isHostByte)]
		s.checkLogin("password in a connection string", user, hit.Start-len(password), password, host)
	}
}

// checkOracle reads jdbc:oracle:thin:user/password@host.
func (s *search) checkOracle(hit scan.Hit) {
	const longest = 200
	rest := s.after(hit.End, longest)
	login, host, hasHost := strings.Cut(rest[:value.Span(rest, 0, isURLByte)], "@")
	if user, password, ok := strings.Cut(login, "/"); ok && hasHost {
		host = strings.TrimLeft(host, "/")
		s.checkLogin("password in a connection string", user, hit.End+len(user)+1, password, leadingHost(host))
	}
}

func (s *search) checkLogin(what, user string, start int, password, host string) {
	m := match{Span: scan.Span{Start: start, End: start + len(password)}, rule: urlCredentials, what: what, host: host}
	if plain, err := url.PathUnescape(password); err == nil {
		password = plain
	}
	if s.kind.Label != "" && !value.Placeholder(password) && (!isLocal(host) || password != user && !value.Stock(password)) {
		m.rule, m.what = credentialFile, "password in "+s.kind.Label
		s.addStored(m)
	} else if m.severity = s.judgeLogin(user, password, host); m.severity != 0 {
		s.add(m)
	}
}

// judgeLogin returns 0 for a placeholder, and for a weak password in a test or to a host that is local or made up.
func (s *search) judgeLogin(user, password, host string) finding.Severity {
	const shortest = 6
	switch {
	case value.Placeholder(password), value.Sample(password), strings.HasPrefix(password, "{}@"):
		return 0
	case value.Random(password) && !value.Stock(password) && (password != user || len(user) >= shortestToken || isRealHost(host)):
		return finding.Error
	case s.isTest() || len(password) < shortest || password == user || value.Stock(password) || strings.ContainsAny(password, "${}<>[]()"):
		return 0
	case !isLocal(host) && !isMadeUp(host) && !s.isManual() && strings.ContainsAny(password, "0123456789") && !strings.Contains(password, "123"),
		isHostedDatabase(host) && !s.isManual() && !s.purposes().Has(purpose.Template):
		return finding.Error
	case !isLocal(host) && !isMadeUp(host), value.Chosen(password):
		return finding.Warning
	}
	return 0
}

// connectionHost returns the server that is named near a password in a connection string.
func (s *search) connectionHost(name scan.Span) (host string, ok bool) {
	const reach = 200
	head, tail := s.before(name.Start, reach), s.after(name.End, reach)
	// Keyword arguments in code have commas between them.
	if !strings.HasPrefix(tail, "=") || strings.HasSuffix(head, ", ") || strings.HasSuffix(head, "(") {
		return "", false
	}
	tail, _, _ = strings.Cut(tail, "\n")
	line := strings.ToLower(head[strings.LastIndexByte(head, '\n')+1:] + tail)
	for _, mark := range [...]string{"server=tcp:", "server=", "host=", "data source=", "endpoint=sb://", "accountname=", "://"} {
		if _, after, found := strings.Cut(line, mark); found && (mark != "://" || strings.Contains(line, "jdbc:") || strings.Contains(line, "endpoint")) {
			return leadingHost(after), true
		}
	}
	return "", strings.Contains(line, "dsn=") || strings.Contains(line, "driver={")
}

// checkBracedPassword reads Pwd={a;b}, as ODBC and JDBC quote a value. A brace within it is doubled.
// It reports whether the value is a password, and not a slot in a template.
func (s *search) checkBracedPassword(a assignment) bool {
	const longest = 200
	rest := s.after(a.Start, longest)
	if a.meaning != assign.Password || s.before(a.Start, 1) != "=" || !strings.HasPrefix(rest, "{") {
		return false
	}
	if strings.HasPrefix(rest, "{{") { // in a format string
		rest, a.Start = rest[1:], a.Start+1
	}
	end := strings.IndexAny(strings.ReplaceAll(rest, "}}", "..")+"}", "}\n")
	if a.Start > 0 && s.text[a.Start-1] == '{' {
		end = strings.Index(rest, "}}")
	}
	host, ok := s.connectionHost(a.name)
	if !ok && a.Form != assign.Setting || end < 1 || end == len(rest) || rest[end] != '}' {
		return false
	}
	password := rest[1:end]
	isExpression := value.Span(password, 0, func(c byte) bool { return isHostByte(c) || strings.IndexByte(`()[]'" `, c) >= 0 }) == len(password) &&
		(!value.Random(password) || strings.ContainsAny(password, "(["))
	m := match{Span: scan.Span{Start: a.Start + 1, End: a.Start + end}, rule: urlCredentials, what: "password in a connection string", host: host, v1: a.Span}
	if isExpression || strings.Contains(password, "{") && !value.Random(password) {
		return false
	}
	if m.severity = s.judgeLogin("", strings.ReplaceAll(password, " ", ""), host); m.severity != 0 {
		s.add(m)
	}
	return m.severity != 0 || ok
}
