package secret

import (
	_ "embed"
	"strings"
	"unicode"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/purpose"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/assign"
	"github.com/pawl/pawl/scanners/internal/secret/credfile"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

//go:embed doc/credential-file.md
var credentialFileDoc string

var credentialFile = &finding.Rule{
	ID:       "secret/credential-file",
	Severity: finding.Error,
	Message:  "password in a file of credentials; change it, and take it or the whole file out of the repository",
	Doc:      credentialFileDoc,
	CWE:      260,
}

// checkCredentialFile reads the formats whose secrets have no names.
func (s *search) checkCredentialFile() {
	if s.kind.Find == nil {
		return
	}
	for _, secret := range s.kind.Find(s.text) {
		s.addStored(match{Span: secret.Span, rule: credentialFile, what: secret.What + " in " + s.kind.Label, hash: secret.What == credfile.Hash})
	}
}

// checkSetting reports any literal under a secret's name in a credential file, however weak.
func (s *search) checkSetting(a assignment) bool {
	if s.kind.Likely {
		return s.checkLikelySetting(a)
	}
	if s.kind.Label == "" || s.kind.Find != nil {
		return s.kind.Find != nil && a.meaning == assign.Password
	}
	if a.Form == assign.Setting && s.before(a.Start, 1) == " " {
		a.End = assign.EndOfLine(s.text, a.End)
	}
	text, name := s.slice(a.Span), s.slice(a.name)
	if a.Form == assign.Spaced && !s.kind.Directives && name[0] != '-' && name != strings.ToUpper(name) || a.Form != assign.Quoted && s.isCode() {
		return false
	}
	if value.Placeholder(text) || value.Location(text) || value.Public(text) || isSwitch(name, text) || s.isCommand(a) {
		return false
	}
	what := "password"
	if a.meaning != assign.Password {
		what = "secret"
		sure := a.meaning >= assign.Token && !s.isCommented(a.name.Start) && !strings.Contains(strings.ToLower(name), "cred") &&
			!strings.HasSuffix(strings.ToLower(name), "auth")
		// WordPress's keys and salts may hold spaces.
		if !sure && !s.looksSecret(a) && (len(text) < 60 || !value.Random(strings.ReplaceAll(text, " ", ""))) || text == "put your unique phrase here" ||
			strings.EqualFold(text, "changeme") {
			return false
		}
	} else if s.isCommented(a.name.Start) && (value.Stock(text) || strings.Contains(text, " ") || s.isProse(a) && !value.Random(text)) {
		return false
	}
	s.addStored(s.matchOf(a, credentialFile, what+" in "+s.kind.Label))
	return true
}

// isProse reports whether a value in a comment may be the next word of a sentence.
func (s *search) isProse(a assignment) bool {
	return a.Form == assign.Spaced || a.Form == assign.Inline && s.before(a.Start, 1) == " "
}

// checkLikelySetting reports what is plainly a secret in a file whose name only suggests credentials.
func (s *search) checkLikelySetting(a assignment) bool {
	text := s.slice(a.Span)
	if a.meaning < assign.Secret || s.isTest() || s.isExpression(a) || s.cutShort(a.Span) || s.isCommented(a.name.Start) || s.isInHarmlessTable(a) {
		return false
	}
	// Frameworks expect the defaults for development to be committed.
	weak := a.meaning == assign.Password && a.Form != assign.Spaced && !strings.Contains(s.file.Name(), "dev") &&
		isWeakPassword(text) && !isSwitch(s.slice(a.name), text)
	if _, encoded := decodeText(text); encoded && len(text) >= shortestGuess || !weak && !s.looksSecret(a) {
		return false
	}
	s.add(s.matchOf(a, credentialFile, "secret in a file of credentials"))
	return true
}

// isWeakPassword asks for a digit, which labels and the names of secrets seldom have.
func isWeakPassword(text string) bool {
	return strings.ContainsAny(text, "0123456789") && strings.ContainsFunc(text, unicode.IsLetter) &&
		!strings.ContainsFunc(text, func(r rune) bool { return r == ' ' || r == '/' || r > unicode.MaxASCII }) &&
		!value.Stock(text) && !value.Placeholder(text) && !value.Public(text)
}

// isCommand recognises an alias, and a value that a command in backquotes gives.
func (s *search) isCommand(a assignment) bool {
	return s.kind.Shell && (s.before(a.name.Start, len("alias ")) == "alias " || s.before(a.Start, 1) == "`")
}

// addStored reports what a credential file holds. A weak password among a test's data is likely made up.
func (s *search) addStored(m match) {
	if s.isTest() && !value.Random(s.slice(m.Span)) {
		m.severity = finding.Warning
	}
	s.add(m)
}

// checkRegistryPassword reports any literal with which a workflow logs in to a container registry.
func (s *search) checkRegistryPassword(a assignment) bool {
	if !s.isWorkflow() || s.slice(a.name) != "password" || value.Placeholder(s.slice(a.Span)) || s.isCommented(a.name.Start) {
		return false
	}
	const longestLead, stepReach = 100, 200
	parent := s.parentOf(a.name.Start)
	step := s.before(a.name.Start, stepReach)
	if !strings.HasPrefix(parent, "credentials:") && !strings.Contains(s.lineBefore(a.name.Start, longestLead), "credentials:") &&
		(parent != "with:" || !strings.Contains(step[strings.LastIndex(step, "- ")+1:], "docker/login-action")) {
		return false
	}
	m := s.matchOf(a, credentialFile, "password of a container registry")
	if value.Default(s.slice(a.Span)) {
		m.severity = finding.Warning
	}
	s.add(m)
	return true
}

// isSwitch recognises settings about passwords, such as "savePassword": 1, and the start of a nested value.
func isSwitch(name, text string) bool {
	name = strings.ToLower(strings.TrimLeft(name, "-"))
	for _, verb := range [...]string{"save", "use", "ask", "prompt", "remember", "require_", "allow", "enable", "show", "store_", "max_", "min_", "num_"} {
		if strings.HasPrefix(name, verb) && !strings.HasPrefix(name, "user") {
			return true
		}
	}
	return len(text) == 1 || strings.IndexByte("{[<`", text[0]) >= 0 && !value.Random(text)
}

func (s *search) isCommented(offset int) bool {
	const longestLead = 100
	lead := strings.TrimSpace(s.lineBefore(offset, longestLead))
	return lead != "" && (strings.IndexByte("#;*", lead[0]) >= 0 || strings.HasPrefix(lead, "// "))
}

// checkStoredLogin reports the base64 of user:password as Docker and npm store it, in a file of any name.
func (s *search) checkStoredLogin(a assignment) bool {
	if name := s.slice(a.name); name != "auth" && name != "_auth" && name != "npmAuthIdent" {
		return false
	}
	user, password, ok := decodeLogin(s.slice(a.Span))
	if !ok {
		return false
	}
	m := s.matchOf(a, credentialFile, "registry login")
	const reach = 1 << 10
	switch {
	case value.Placeholder(password):
	case s.purposes().Has(purpose.Fixture) && value.Default(strings.TrimSpace(password)):
		m.severity = finding.Warning
		s.add(m)
	case s.kind.Label != "":
		s.add(m)
	case !s.isManual() && !s.isStockInProgram(password) && strings.Contains(s.before(a.name.Start, reach), `"auths"`):
		s.addStored(m)
	default:
		if m.severity = s.judgeLogin(user, password, ""); m.severity != 0 {
			s.add(m)
		}
	}
	return true
}

// isStockInProgram recognises the login that a program's own tests give its parser.
func (s *search) isStockInProgram(password string) bool {
	// Outside a test, digits or punctuation show that a person chose it.
	return s.isCode() && s.file.Ext() != ".json" && !value.Random(password) && value.Stock(password) &&
		(s.isTest() || value.Span(password, 0, ascii.IsLetter) == len(password))
}

// checkHash reports a line of a password file under any name, and the hashes in a database's dump.
func (s *search) checkHash(hit scan.Hit) {
	const longestUser = 64
	length := credfile.HashLength(s.text[hit.Start:])
	if length == 0 {
		return
	}
	m := match{Span: scan.Span{Start: hit.Start, End: hit.Start + length}, rule: credentialFile, what: credfile.Hash, hash: true}
	user, isEntry := strings.CutSuffix(strings.TrimLeft(s.lineBefore(hit.Start, longestUser), " "), ":")
	switch {
	case s.kind.Label != "":
		m.what += " in " + s.kind.Label
	case s.isDump(m.Span) && !s.isTest():
		m.what += " in a database's dump"
	case isEntry && user != "" && value.Span(user, 0, isHostByte) == len(user), s.file.Ext() == ".sql", s.file.Ext() == ".ldif",
		s.isSystemHash(hit) && !s.isCode() && !s.isTest() && !s.isManual():
		m.severity = finding.Warning
	default:
		return
	}
	s.add(m)
}

// isSystemHash recognises the schemes of a machine's accounts, as cloud-init and kickstart files set them.
func (s *search) isSystemHash(hit scan.Hit) bool {
	mark := s.text[hit.Start:hit.End]
	return mark == "$1$" || mark == "$5$" || mark == "$6$" || mark == "$y$"
}

// isDump tells a copy of a database from a script that fills a new one.
func (s *search) isDump(hash scan.Span) bool {
	const header = 200
	if s.file.Ext() != ".sql" {
		return false
	}
	sign := strings.ToLower(s.file.Path + s.after(0, header))
	return (strings.Contains(sign, "dump") || strings.Contains(sign, "backup")) && !s.isFirstAccount(hash)
}

// isFirstAccount recognises the one account that a new installation starts with, in a dump of the project's schema.
func (s *search) isFirstAccount(hash scan.Span) bool {
	return mentions(s.file.Dir(), "schema", "migrat", "install") && !mentions(s.file.Path, "dump", "backup") && !s.purposes().Has(purpose.Production) &&
		s.hasOneHash() && !s.namesDeployment(hash)
}

func (s *search) hasOneHash() bool {
	count := 0
	for _, prefix := range credfile.HashPrefixes() {
		// Stopping at the second keeps a dump with many from being read once for each.
		for rest, found := s.text, true; found && count < 2; {
			if _, rest, found = strings.Cut(rest, prefix); found {
				count++
			}
		}
	}
	return count == 1
}
