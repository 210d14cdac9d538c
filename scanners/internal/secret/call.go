package secret

import (
	"strings"

	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/assign"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// positional is an argument that means what a name would say.
func positional(call scan.Hit, argument assign.Argument, meaning assign.Meaning) assignment {
	return assignment{name: scan.Span{Start: call.Start, End: call.End}, Value: argument.Value, meaning: meaning}
}

// checkLoginCall reads the last of several arguments, as in login(user, "password").
func (s *search) checkLoginCall(hit scan.Hit) {
	const mostArguments = 4
	arguments, complete := assign.Arguments(s.text, hit.End)
	if !complete || len(arguments) < 2 || len(arguments) > mostArguments || !arguments[len(arguments)-1].IsString {
		return
	}
	switch a := positional(hit, arguments[len(arguments)-1], assign.Password); {
	case s.kind.Label != "" && !value.Placeholder(s.slice(a.Span)):
		s.addStored(s.matchOf(a, credentialFile, "password in "+s.kind.Label))
	case s.looksSecret(a):
		s.add(s.matchOf(a, generic, "possible password in a call that logs in"))
	}
}

// connectCalls returns the ends of the calls that take a server or a user first, and a password later.
func connectCalls() []string {
	return []string{
		"connect(", "_connect (", "connection(", "mysql.new(", "new mysqli(", "new pdo(", "new sequelize(", "ldap_bind(", "simple_bind_s(", "simple_bind(", "ftp(", "ftp_tls(",
		"imap_open(", "ssh2_auth_password(", "opendsobject(", "new directoryentry(", "sql.newinstance(", "drivermanagerdatasource(",
		"pqsetdblogin(", "plainauth(",
	}
}

// checkConnectCall reads every argument, since drivers differ on the password's place. Only Oracle's take it in the first.
func (s *search) checkConnectCall(hit scan.Hit) {
	arguments, _ := assign.Arguments(s.text, hit.End)
	for i, argument := range arguments {
		if text := s.slice(argument.Span); i == 0 && argument.IsString && isOracleLogin(text) {
			s.checkOracleLogin(argument.Span)
		}
		if i == 0 || !argument.IsString {
			continue
		}
		a, text, host := positional(hit, argument, assign.Password), s.slice(argument.Span), s.slice(arguments[0].Span)
		// After a real server and a user, even a weak one is a password.
		chosen := i == 2 && arguments[1].IsString && isPublicHost(host) && isWeakPassword(text) && !s.isTest()
		if chosen || s.looksSecret(a) && !value.UUID(text) && !isAddress(text) {
			s.add(s.matchOf(a, generic, "possible password in a call that connects"))
		}
	}
}

// isOracleLogin tells user/password@service from a URL, a path and Go's user:password@tcp(host)/name.
func isOracleLogin(text string) bool {
	login, _, hasService := strings.Cut(text, "@")
	user, password, _ := strings.Cut(login, "/")
	return hasService && password != "" && !strings.ContainsAny(user, ":. ")
}

// isAddress recognises a host's name, host:port and Qt's signatures.
func isAddress(text string) bool {
	host := leadingHost(text)
	return strings.Count(host, ".") > 1 || strings.HasPrefix(text[len(host):], ":") && strings.Contains(host, ".") || strings.HasSuffix(text, "()")
}

// checkSigningCall reads the key in jwt.sign(claims, "key") and jwt.encode(claims, "key", ...).
func (s *search) checkSigningCall(hit scan.Hit) {
	if arguments, _ := assign.Arguments(s.text, hit.End); len(arguments) > 1 && arguments[1].IsString {
		if a := positional(hit, arguments[1], assign.Secret); s.looksSecret(a) {
			s.add(s.matchOf(a, generic, "possible key that signs tokens"))
		}
	}
}

// checkWalletCall reads the key with which a program opens an Ethereum account. Development chains publish theirs, so it is a guess.
func (s *search) checkWalletCall(hit scan.Hit) {
	const length = 64
	v, ok := assign.StringAt(s.text, hit.End)
	if key := strings.TrimPrefix(s.slice(v.Span), "0x"); ok && len(key) == length && value.Hex(key) && value.Random(key) && !value.Sample(key) && !s.isTest() {
		s.add(s.matchOf(positional(hit, assign.Argument{Value: v}, assign.Secret), generic, "possible key of a wallet"))
	}
}

// checkCurlOption reads the options of libcurl and its bindings that take a credential. It reports whether the name is one.
func (s *search) checkCurlOption(name scan.Span) bool {
	option := s.slice(name)
	if !strings.Contains(option, "CURLOPT_") && !strings.Contains(option, "url.") && !strings.HasSuffix(option, "USERPWD") {
		return false
	}
	pair := strings.HasSuffix(option, "USERPWD")
	if !pair && !strings.HasSuffix(option, "PASSWORD") && !strings.HasSuffix(option, "PASSWD") && !strings.HasSuffix(option, "XOAUTH2_BEARER") {
		return false
	}
	const longestOperator = 8
	v, ok := assign.StringAt(s.text, name.End+value.Span(s.after(name.End, longestOperator), 0, func(c byte) bool { return strings.IndexByte(" ,=>]", c) >= 0 }))
	if !ok {
		return false
	}
	user, password := "", s.slice(v.Span)
	if pair {
		user, password = s.splitLogin(&v.Span)
	}
	if severity := s.judgeLogin(user, password, ""); severity != 0 {
		s.add(match{Span: v.Span, rule: authHeader, severity: severity, what: "credential in an option of libcurl", newer: true})
	}
	return true
}
