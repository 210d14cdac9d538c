package secret

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/assign"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// maxCommand is how far a command's name and its password may be apart.
const maxCommand = 400

// checkClient reads the command line of a program that takes a password.
func (s *search) checkClient(hit scan.Hit) {
	if hit.Start > 0 && isHostByte(s.text[hit.Start-1]) && !strings.HasPrefix(s.before(hit.Start, 2), `\`) || s.before(hit.Start, len("--name ")) == "--name " {
		return
	}
	end := assign.NameAround(s.text, hit.Start, hit.Start).End
	if c, ok := clientNamed(strings.TrimSuffix(strings.ToLower(s.text[hit.Start:end]), ".exe")); ok && (c != s.lastClient || hit.Start >= s.done.command) {
		words := s.commandWords(end)
		s.checkArguments(c, words)
		// The same name again among the first of those words would only read them again.
		if len(words) > 0 && !c.runsCommand {
			s.lastClient, s.done.command = c, min(words[len(words)-1].Start, end+maxCommand/2)
		}
	}
}

// checkLoginCommand reads "docker login" and its like.
func (s *search) checkLoginCommand(hit scan.Hit) {
	if logsIn(s.slice(assign.NameAround(s.text, hit.Start, hit.Start))) {
		s.checkArguments(client{options: "-p"}, s.commandWords(hit.End-1))
	}
}

func (s *search) checkArguments(c client, words []scan.Span) {
	host := s.hostOption(words)
	for i, word := range words {
		var password scan.Span
		switch text := s.slice(word); {
		case text == "":
		case c.verb != "" && slices.Contains(strings.Fields(c.verb), text) && i+c.distance < len(words):
			if target := words[i+c.distance]; target.End > 0 && s.text[target.Start] != '-' && !strings.Contains(s.slice(target), "=") {
				password = s.argument(target, target.Start)
			}
		case c.bare:
			if (i > 1 || i == 1 && s.slice(words[0]) != "user") && text[0] != '/' && !strings.Contains(text, `\`) {
				password = s.argument(word, word.Start)
			}
		case c.oracle && text[0] != '-':
			s.checkOracleLogin(s.argument(word, word.Start))
		default:
			password = s.optionValue(c, words[i:])
		}
		if password.End > password.Start {
			s.addCommandPassword(password, host)
			if c.runsCommand {
				return
			}
		}
	}
}

// optionValue returns the password that the first of the words gives or announces.
func (s *search) optionValue(c client, words []scan.Span) scan.Span {
	text := s.slice(words[0])
	name, _, joined := strings.Cut(text, "=")
	options, general := strings.Fields(c.options), isPasswordOption(name)
	var span scan.Span
	switch {
	case joined && (general || len(name) > len("-p") && slices.Contains(options, name)):
		span = s.argument(words[0], words[0].Start+len(name)+1)
	case general || slices.Contains(options, text):
		if c.prompts || len(words) == 1 || words[1].End == 0 || s.text[words[1].Start] == '-' {
			return scan.Span{}
		}
		span = s.argument(words[1], words[1].Start)
	case len(text) > len("-p") && slices.Contains(options, text[:len("-p")]):
		span = s.argument(words[0], words[0].Start+len("-p"))
	case strings.HasSuffix(c.options, ":") && strings.HasPrefix(text, c.options):
		span = s.argument(words[0], words[0].Start+len(c.options))
	}
	if c.separator == "" || general {
		return span
	}
	_, password, _ := strings.Cut(s.slice(span), c.separator)
	return scan.Span{Start: span.End - len(password), End: span.End}
}

// hostOption returns the server that the words name, or "".
func (s *search) hostOption(words []scan.Span) string {
	for i, word := range words {
		name, host, joined := strings.Cut(s.slice(word), "=")
		if !slices.Contains([]string{"-h", "-H", "-S", "--host", "--server", "-ServerInstance"}, name) {
			continue
		}
		if !joined && i+1 < len(words) {
			host = s.slice(words[i+1])
		}
		host = strings.TrimPrefix(strings.Trim(host, `"'`), "tcp:")
		if _, after, isURL := strings.Cut(host, "://"); isURL {
			host = after
		}
		return leadingHost(host)
	}
	return ""
}

// checkOracleLogin reads user/password@service.
func (s *search) checkOracleLogin(word scan.Span) {
	login, host, _ := strings.Cut(s.slice(word), "@")
	user, password, _ := strings.Cut(login, "/")
	name, _, _ := strings.Cut(strings.ToLower(user), "=")
	if user == "" || user[0] == '.' || strings.Contains(password, "/") || len(name) < len(user) && name != "userid" || strings.HasSuffix(password, ".sql") {
		return
	}
	start := min(word.End, word.Start+len(user)+1)
	if s.after(start, 1) == `"` && strings.HasPrefix(login[len(user):], "/") {
		s.addCommandPassword(s.shellWord(start), "")
	} else if password != "" {
		s.addCommandPassword(scan.Span{Start: start, End: start + len(password)}, leadingHost(strings.TrimLeft(host, "/")))
	}
}

// checkOracleConnect reads the CONNECT of an SQL*Plus script.
func (s *search) checkOracleConnect(hit scan.Hit) {
	if lead := s.before(hit.Start, 1); lead == "" || lead == "\n" {
		if word := s.shellWord(hit.End); s.file.Ext() == ".sql" || strings.Contains(s.slice(word), "@") {
			s.checkOracleLogin(word)
		}
	}
}

// checkPasswordVariable reads PGPASSWORD=password in front of a command.
func (s *search) checkPasswordVariable(hit scan.Hit) {
	password := s.shellWord(hit.End)
	if words := s.commandWords(password.End); len(words) > 0 && ascii.IsLetter(s.text[words[0].Start]) && s.after(hit.End, 1) != " " {
		s.addCommandPassword(password, s.hostOption(words))
	}
}

// checkPipedPassword reads what echo hands to chpasswd, to sudo -S, or to a command with --password-stdin.
func (s *search) checkPipedPassword(hit scan.Hit) {
	line := s.lineBefore(hit.Start, maxCommand)
	echo := strings.LastIndex(line, "echo ")
	if echo < 0 || strings.HasPrefix(s.text[hit.Start:], "sudo -s") {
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
	if s.text[hit.Start] == 'c' {
		span.Start += strings.IndexByte(s.slice(span), ':') + 1 // chpasswd takes user:password
	}
	s.addCommandPassword(span, "")
}

// checkSecureString reads the plain text that PowerShell is to turn into a password.
func (s *search) checkSecureString(hit scan.Hit) {
	line, _, _ := strings.Cut(s.after(hit.End, maxCommand), "\n")
	if i := strings.IndexAny(line, `"'|;)`); i >= 0 && strings.ContainsAny(line[i:i+1], `"'`) && strings.Contains(strings.ToLower(line), "-asplaintext") {
		s.addCommandPassword(s.shellWord(hit.End+i), "")
	}
}

func (s *search) addCommandPassword(span scan.Span, host string) {
	if severity := s.judgeCommand("", s.slice(span), host); severity != 0 {
		s.add(match{Span: span, rule: authHeader, severity: severity, what: "password in a command", host: host})
	}
}

// judgeCommand counts any password in a credential file, such as a shell's profile or history, where commands are real.
func (s *search) judgeCommand(user, password, host string) finding.Severity {
	switch {
	case value.Location(password) && !value.Random(password), strings.HasPrefix(password, "`"):
		return 0
	case s.kind.Label != "" && !s.kind.Directives && !s.isTest() && !value.Placeholder(password) && strings.IndexAny(password, "-$") != 0:
		return finding.Error
	}
	severity := s.judgeLogin(user, password, host)
	if severity == 0 && value.Personal(password) && !s.isTest() && !s.isManual() {
		return finding.Warning
	}
	return severity
}
