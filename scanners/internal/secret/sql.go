package secret

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// sqlWord returns, in lower case, the word after any white space at the offset, and its end.
func (s *search) sqlWord(at int) (word string, end int) {
	const longest = 100
	text := s.text[:min(len(s.text), at+longest)]
	start := value.Span(text, at, ascii.IsSpace)
	end = value.Span(text, start, func(c byte) bool { return isHostByte(c) || c == '\'' && start < len(text) && text[start] == '\'' })
	return strings.ToLower(text[start:end]), end
}

// checkIdentified reads IDENTIFIED BY, with or without a plugin's name between the two words.
func (s *search) checkIdentified(hit scan.Hit) {
	word, at := s.sqlWord(hit.End)
	if word == "with" || word == "via" {
		_, at = s.sqlWord(at)
		word, at = s.sqlWord(at)
	}
	if word != "by" && word != "as" && word != "using" {
		return
	}
	password, quoted := s.sqlString(at)
	if (!quoted || word != "by") && !s.inAccountStatement(hit.Start) || !quoted && word != "by" {
		return
	}
	if !quoted { // Oracle needs no quotes.
		password = s.shellWord(at)
		password.End = password.Start + len(strings.TrimRight(s.slice(password), "),"))
	}
	s.addSQLPassword(password)
}

// checkAddLogin reads the second argument of SQL Server's sp_addlogin.
func (s *search) checkAddLogin(hit scan.Hit) {
	if login, quoted := s.sqlString(hit.End); quoted && s.after(login.End, 2) == "'," {
		if password, quoted := s.sqlString(login.End + 2); quoted {
			s.addSQLPassword(password)
		}
	}
}

// checkSQLPassword reads the string after PASSWORD or SECRET in a statement that sets one. It reports whether there is one.
func (s *search) checkSQLPassword(name scan.Span) bool {
	isName := func(known string) bool {
		return len(known) == name.End-name.Start && strings.EqualFold(known, s.slice(name))
	}
	if !slices.ContainsFunc([]string{"password", "old_password", "master_password", "source_password", "rmtpassword", "secret"}, isName) {
		return false
	}
	at := name.End
	if word, end := s.sqlWord(at); word == "for" { // SET PASSWORD FOR user = 'password'
		const longestUser = 100
		at = end + strings.IndexByte(s.after(end, longestUser), '=') + 1
	}
	password, quoted := s.sqlString(at)
	if !quoted || !s.inAccountStatement(name.End) {
		return false
	}
	s.addSQLPassword(password)
	return true
}

// sqlString returns the literal after any equals sign or bracket at the offset. A quote within it is doubled.
func (s *search) sqlString(at int) (scan.Span, bool) {
	const longestGap = 40
	at += value.Span(s.after(at, longestGap), 0, func(c byte) bool { return ascii.IsSpace(c) || c == '=' || c == '(' })
	if prefix := s.after(at, 2); prefix == "N'" || prefix == "n'" || prefix == "E'" {
		at++
	}
	if text, ok := strings.CutPrefix(s.after(at, maxCommand), "$$"); ok {
		text, _, ok = strings.Cut(text, "$$")
		return scan.Span{Start: at + len("$$"), End: at + len("$$") + len(text)}, ok
	}
	if s.after(at, 2) == "''" { // a literal within a literal
		at++
	}
	span := s.shellWord(at)
	if span.Start == at || s.after(at, 1) == " " || s.after(at, 1) == "=" {
		return span, false
	}
	for s.after(span.End, 2) == "''" && s.before(span.Start, 2) != "''" && span.End-span.Start < maxCommand {
		span.End = s.shellWord(span.End + 1).End
	}
	return span, true
}

// inAccountStatement reports whether the SQL statement that goes on at the offset creates or changes a login.
func (s *search) inAccountStatement(offset int) bool {
	const reach = 200
	statement := s.before(offset, reach)
	statement = strings.ToLower(statement[strings.LastIndexByte(statement, ';')+1:])
	words := strings.FieldsFunc(statement, func(r rune) bool { return r != '_' && (r < 'a' || r > 'z') })
	for i := 1; i < len(words); i++ {
		switch words[i-1] + " " + words[i] {
		case "create user", "alter user", "create role", "alter role", "create login", "alter login", "replace user", "set password", "master to",
			"source to", "by password", "scoped credential", "create credential", "alter credential", "database link", "grant all", "grant connect",
			"mysql user":
			// A program's comment may say as much, above an assignment.
			return !s.isCode() || !strings.Contains(statement[strings.LastIndex(statement, words[i-1]):], "\n") || s.isShouted(offset)
		}
	}
	return slices.Contains(words, "sp_addlinkedsrvlogin")
}

// isShouted reports whether the keyword at or before the offset is in capitals.
func (s *search) isShouted(offset int) bool {
	return strings.HasSuffix(s.before(offset, len(" PASSWORD")), " PASSWORD") || strings.HasPrefix(s.text[offset:], "IDENTIFIED")
}

func (s *search) addSQLPassword(span scan.Span) {
	password := s.slice(span)
	m := match{Span: span, rule: authHeader, severity: s.judgeCommand("", password, ""), what: "password in an SQL statement"}
	if m.severity == 0 || strings.ContainsAny(password[:1], "+.,") && strings.ContainsAny(password[len(password)-1:], "+.,") {
		return
	}
	if strings.HasPrefix(password, "SCRAM-SHA-") || value.Hex(strings.TrimPrefix(password, "md5")) && password[0] == 'm' || password[0] == '*' && value.Hex(password[1:]) {
		m.severity, m.what = finding.Warning, "password hash in an SQL statement"
	}
	s.add(m)
}
