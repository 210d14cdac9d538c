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

//go:embed doc/generic.md
var genericDoc string

var generic = &finding.Rule{
	ID:       "secret/generic",
	Severity: finding.Warning,
	Message:  "random value under a secret's name; if it is real, change it and read it from the environment or a secret store",
	Doc:      genericDoc,
	CWE:      798,
}

// shortestGuess is the shortest value that can be told to be random.
const shortestGuess = 8

// assignment is a literal under a name that speaks of secrets.
type assignment struct {
	name scan.Span
	assign.Value
	meaning assign.Meaning
}

func (s *search) checkAssignment(hit scan.Hit) {
	if hit.Start < s.done.name {
		return
	}
	a := assignment{name: assign.NameAround(s.text, hit.Start, hit.End)}
	s.done.name = a.name.End
	s.checkTable(a.name)
	if s.checkSQLPassword(a.name) || s.checkCurlOption(a.name) {
		return
	}
	var ok bool
	if a.Value, ok = assign.ValueOf(s.text, a.name); !ok || !a.Listed && !s.mayCount(a.Span) {
		return
	}
	if a.Listed {
		s.checkList(a)
		return
	}
	if a.meaning = assign.MeaningOf(s.slice(a.name)); a.meaning < assign.Hint || s.isWorkingDirectory(a.name) {
		return
	}
	if s.isFirebaseWebKey(a.Span) {
		return // The rule for its format reports it, and a credential file makes it no graver.
	}
	if s.checkAWSSecretName(a) || s.checkWireGuard(a) || s.checkAuthorization(a) || s.checkStoredLogin(a) || s.checkBracedPassword(a) ||
		s.checkRegistryPassword(a) || s.checkSetting(a) || s.checkConnectionString(a) {
		return
	}
	if s.isExpression(a) || s.cutShort(a.Span) {
		return
	}
	s.checkEncoded(a.Span)
	if (s.looksSecret(a) || s.isPlainPassword(a)) && !s.isInHarmlessTable(a) && !s.isSiteSearchKey(a) && !s.isMarkedFalse(a) {
		s.add(s.matchOf(a, generic, "possible secret"+s.underName(a)))
	}
}

// checkAPIName reads a setting that is named for its service alone, as in weather_api = "key".
func (s *search) checkAPIName(hit scan.Hit) {
	a := assignment{name: assign.NameAround(s.text, hit.Start, hit.Start), meaning: assign.Token}
	var ok bool
	if a.Value, ok = assign.ValueOf(s.text, a.name); ok && a.End-a.Start >= shortestHinted && !strings.ContainsAny(s.slice(a.Span), "./:") &&
		!value.Hex(s.slice(a.Span)) && !s.isExpression(a) && s.looksSecret(a) {
		s.add(s.matchOf(a, generic, "possible secret"+s.underName(a)))
	}
}

// mayCount spares the checks a short value, unless the file or its form can make a secret of one.
func (s *search) mayCount(v scan.Span) bool {
	return v.End-v.Start >= value.ShortestPersonal || s.kind.Label != "" || s.kind.Likely || s.after(v.Start, 1) == "{" || s.isWorkflow()
}

// checkList judges each item under a name such as api_keys as it would under the singular.
// Lists of plain "keys" and "tokens" hold much else.
func (s *search) checkList(a assignment) {
	name := s.slice(a.name)
	if a.meaning = assign.MeaningOf(name[:len(name)-1]); a.meaning < assign.Secret {
		return
	}
	for more := true; more; a.Value, more = assign.NextItem(s.text, a.Value) {
		s.done.name = a.End
		if a.End-a.Start >= shortestToken && value.Random(s.slice(a.Span)) && s.looksSecret(a) && !s.isMarkedFalse(a) {
			s.add(s.matchOf(a, generic, "possible secret"+s.underName(a)))
		}
	}
}

// isMarkedFalse recognises a test's value whose name says that it does not work.
func (s *search) isMarkedFalse(a assignment) bool {
	name := s.slice(a.name)
	if !ascii.IsLetter(name[0]) {
		return false
	}
	switch strings.ToLower(name[:value.WordEnd(name, 0)]) {
	case "invalid", "wrong", "fake", "bogus", "dummy", "mock", "malformed", "expired":
		return s.isTest()
	default:
		return false
	}
}

// isWorkingDirectory tells the shell's PWD from the one in a connection string or in odbc.ini.
func (s *search) isWorkingDirectory(name scan.Span) bool {
	return strings.TrimPrefix(s.slice(name), "OLD") == "PWD" && s.before(name.Start, 1) != ";" && s.file.Ext() != ".ini"
}

// underName names the setting for a message, unless its name could be a secret too.
func (s *search) underName(a assignment) string {
	name := strings.TrimLeft(s.slice(a.name), "-.")
	if value.Random(name) {
		return ""
	}
	return " under the name " + scan.Quote(name)
}

func (s *search) matchOf(a assignment, rule *finding.Rule, what string) match {
	m := match{Span: a.Span, rule: rule, what: what, context: scan.Span{Start: min(a.Start, a.name.Start), End: min(len(s.text), a.End+1)}}
	if s.coverPassphrase(&m, a.Form); rule == generic && a.meaning == assign.Password {
		m.passwordName = a.name
	}
	switch ext := s.file.Ext(); {
	case rule == generic && a.meaning == assign.Password && (ext == ".tf" || ext == ".hcl"):
		m.id = idTerraform
	case rule == generic:
		m.id = idGeneric
	case strings.EqualFold(s.file.Name(), "nuget.config"):
		m.id = idNuGet
	}
	return m
}

// coverPassphrase extends a bare value over the words after it, so that reports mask all of a passphrase.
func (s *search) coverPassphrase(m *match, form assign.Form) {
	const longestLead = 100
	if form != assign.Setting || s.isCode() || s.kind.Shell {
		return
	}
	// In a script, a command follows NAME=value.
	if lead := s.lineBefore(m.Start, longestLead); strings.HasSuffix(lead, "=") && !s.isSettingsFile() && !strings.HasPrefix(strings.TrimSpace(lead), "- ") {
		return
	}
	if end := assign.EndOfLine(s.text, m.End); strings.Trim(s.text[m.End:end], ",; \\") != "" {
		m.v1, m.End = m.Span, end
		m.context.End = max(m.context.End, end)
	}
}

// checkAuthorization reads a header's value, whatever its scheme.
func (s *search) checkAuthorization(a assignment) bool {
	if !strings.HasSuffix(strings.ToLower(s.slice(a.name)), "authorization") {
		return false
	}
	start := a.Start
	if end := value.Span(s.text, start, isHostByte); end-start < 16 && s.after(end, 1) == " " {
		start = end + 1
	}
	if !strings.EqualFold(s.text[a.Start:start], "basic ") && (a.Form == assign.Quoted || !s.isCode()) {
		s.checkSchemeToken("credential in an Authorization header", a.name.Start, start)
	}
	return true
}

func (s *search) checkConnectionString(a assignment) bool {
	if a.Form != assign.Inline || a.meaning < assign.Secret {
		return false
	}
	host, ok := s.connectionHost(a.name)
	if ok {
		m := s.matchOf(a, urlCredentials, "password in a connection string")
		m.host = host
		if m.severity = s.judgeLogin("", s.slice(a.Span), host); m.severity != 0 {
			s.add(m)
		}
	}
	return ok
}

// isExpression reports whether a bare value is code or prose, and not a literal.
func (s *search) isExpression(a assignment) bool {
	text := s.slice(a.Span)
	switch {
	case a.Form == assign.Quoted:
		// In "name=" + variable + "&more", the quote that seems to open a value closes a string.
		return strings.ContainsAny(text[:min(1, len(text))], "+.,") && strings.ContainsAny(text[len(text)-1:], "+.,(")
	case a.Form == assign.Spaced:
		return a.meaning < assign.Token || s.isCode() && !strings.ContainsAny(s.before(a.Start, 1), `"'`)
	case s.isCode():
		return strings.ContainsAny(text, "()[]{}.*&!<>:?|") || !strings.ContainsAny(text, "0123456789") || strings.HasPrefix(text, "0x") || len(text) < 16
	}
	call := strings.IndexAny(text, "([")
	return call > 0 && value.Span(text, 0, isHostByte) == call && !value.Random(text[:call]) && (call > 5 || a.Form == assign.Inline || strings.ContainsAny(text[len(text)-1:], ")]"))
}
