// Package secret finds credentials: providers' tokens, private keys, passwords in URLs, commands and credential files,
// and random values under names that promise a secret. It imports the shared parts of the scanners, and no other family.
package secret

import (
	"slices"
	"sync"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/gitleaks"
	"github.com/pawl/pawl/scanners/internal/literal"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/assign"
	"github.com/pawl/pawl/scanners/internal/secret/credfile"
)

// Scanners is the family's one scanner, which lets overlapping rules give one finding.
var Scanners = []*scan.Scanner{{
	Name:       "secret",
	Rules:      []*finding.Rule{providerToken, privateKey, urlCredentials, authHeader, credentialFile, generic, custom},
	Wants:      wants,
	Literals:   literals,
	Dependents: dependents,
	Run:        run,
}}

func wants(file *scan.File, settings *scan.Settings) scan.Interest {
	if settings.Gitleaks != "" || isKeyStore(file) || credfile.Of(file.Path).Find != nil {
		return scan.Always
	}
	return scan.OnHit
}

// trigger is what to do where a literal occurs.
type trigger struct {
	check func(*search, scan.Hit)
	// binary is set when the check applies to binary files too.
	binary bool
}

// index pairs each built-in literal with its trigger. A literal may be listed more than once.
type index struct {
	literals []string
	triggers []trigger
	matcher  func() *literal.Matcher
}

// find does for decoded text what the engine does for a file.
func (x *index) find(text string) []scan.Hit {
	hits := x.matcher().Append(nil, text)
	literal.SortByStart(hits)
	return hits
}

func (x *index) add(t trigger, literals ...string) {
	x.literals = append(x.literals, literals...)
	for range literals {
		x.triggers = append(x.triggers, t)
	}
}

// builtIn is set in a function because the checks that decode base64 use the index themselves.
func builtIn() *index {
	builtInOnce.Do(func() { builtInIndex = newIndex(newProviders(gitleaks.Pack())) })
	return builtInIndex
}

var (
	builtInOnce  sync.Once
	builtInIndex *index
)

func newIndex(providers []*provider) *index {
	const room = 1024
	x := &index{literals: make([]string, 0, room), triggers: make([]trigger, 0, room)}
	x.matcher = sync.OnceValue(func() *literal.Matcher { return literal.New(x.literals) })
	for _, p := range providers {
		for i, anchor := range p.anchors {
			x.add(trigger{check: func(s *search, hit scan.Hit) { s.noteAnchor(p, i, hit.Start) }, binary: true}, anchor)
		}
	}
	x.add(trigger{check: (*search).checkArmour, binary: true}, "private key--", "private key --", "private key block--")
	x.add(trigger{check: (*search).checkPuTTY, binary: true}, "private-lines: ")
	x.add(trigger{check: (*search).checkStaticKey}, "openvpn static key")
	x.add(trigger{check: (*search).checkXMLKey}, "<rsakeyvalue>")
	x.add(trigger{check: (*search).checkWebKey}, `"kty"`)
	x.add(trigger{check: (*search).checkURL}, "://", `:\/\/`)
	x.add(trigger{check: (*search).checkSignedURL}, "&sig=", "?sig=", ";sig=")
	x.add(trigger{check: (*search).checkTelegram, binary: true}, ":aa")
	x.add(trigger{check: (*search).checkDSN}, "@tcp(")
	x.add(trigger{check: (*search).checkOracle}, "jdbc:oracle:")
	x.add(trigger{check: (*search).checkUserOption}, " -u ", " -su ", " -ku ", " -sku ", " --user", " --proxy-user")
	x.add(trigger{check: (*search).checkClient}, clientLiterals()...)
	x.add(trigger{check: (*search).checkLoginCommand}, " login ")
	x.add(trigger{check: (*search).checkOracleConnect}, "connect ")
	x.add(trigger{check: (*search).checkPasswordVariable}, "pgpassword=", "mysql_pwd=", "rediscli_auth=", "sqlcmdpassword=", "sshpass=")
	x.add(trigger{check: (*search).checkPipedPassword}, "-password-stdin", "chpasswd", "sudo -s ")
	x.add(trigger{check: (*search).checkSecureString}, "-securestring ")
	x.add(trigger{check: (*search).checkSigningCall}, "jwt.sign(", "jwt.verify(", "jwt.encode(", "jwt.decode(")
	x.add(trigger{check: (*search).checkWalletCall}, "wallet(", "privatekeytoaccount(", ".from_key(", "accounts: [", "accounts:[")
	x.add(trigger{check: (*search).checkBearer}, "bearer ")
	x.add(trigger{check: (*search).checkProxyHeader}, "proxy_set_header", "grpc_set_header", "requestheader set", "header_up", "http-request set-header")
	x.add(trigger{check: (*search).checkBasic}, "basic ")
	x.add(trigger{check: (*search).checkHash}, credfile.HashPrefixes()...)
	x.add(trigger{check: (*search).checkManifest}, "kind: secret", `kind: "secret`, "kind: 'secret", `"kind": "secret`, `"kind":"secret`)
	x.add(trigger{check: (*search).checkAssignment}, assign.Literals()...)
	x.add(trigger{check: (*search).checkLoginCall}, "login(", "auth(", "auth=(", "credential(", "credentials(", "new pdo(", "mysql_connect(", "getconnection(")
	x.add(trigger{check: (*search).checkConnectCall}, connectCalls()...)
	x.add(trigger{check: (*search).checkIdentified}, "identified ")
	x.add(trigger{check: (*search).checkAddLogin}, "sp_addlogin ")
	x.add(trigger{check: (*search).checkGeneratedPassword}, `"random_password"`, `"random_string"`)
	x.add(trigger{check: (*search).checkSensitiveOutput}, `"sensitive": true`, `"sensitive":true`, `"type": "securestring"`, `"type":"securestring"`)
	x.add(trigger{check: (*search).checkUsage}, usageLiterals()...)
	x.add(trigger{check: (*search).noteEscape}, escapeLiterals()...)
	x.add(trigger{check: (*search).noteInvisible}, invisibleLiterals()...)
	x.add(trigger{check: (*search).checkAPIName}, "api =", "api=", `api":`, "api: ")
	for _, mark := range bareKeyMarks {
		x.add(trigger{check: func(s *search, hit scan.Hit) { s.checkBareKey(mark, hit) }}, mark.literal)
	}
	for _, w := range wrappings() {
		x.add(trigger{check: func(s *search, hit scan.Hit) { s.checkWrapped(w, hit) }}, w.literal)
	}
	return x
}

func literals(settings *scan.Settings) []string {
	return slices.Concat(builtIn().literals, projectOf(settings).keywords)
}

func run(pass *scan.Pass) error {
	s := search{file: pass.File, text: pass.File.Text, tree: pass.Tree, exhaustive: pass.Exhaustive}
	s.run(pass.Hits)
	project := projectOf(pass.Settings)
	s.checkCustomRules(project, pass.Hits)
	found, masked := s.conclude(pass)
	for _, m := range found {
		pass.Emit(s.diagnostic(m))
	}
	for _, span := range masked {
		pass.Mask(span)
	}
	followed := map[string]bool{}
	for _, u := range s.usages {
		if !followed[u.target] {
			followed[u.target] = true
			reportUsed(pass, u)
		}
	}
	if project.err != nil {
		return scan.Unparsable(0, "the gitleaks configuration is not valid: "+project.err.Error())
	}
	return s.err
}

// conclude returns one match for each secret, and the spans to mask besides: secrets that
// the project allows, and those that stick out from under another's finding.
func (s *search) conclude(pass *scan.Pass) (found []match, masked []scan.Span) {
	if len(s.matches) == 0 {
		return nil, nil
	}
	all := slices.Clone(s.matches)
	s.matches = slices.DeleteFunc(s.matches, func(m match) bool { return !pass.Enabled(m.rule) })
	s.dropAllowed(projectOf(pass.Settings).config)
	found = distinct(s.matches)
	keepV1Spans(found, all)
	var covered coverage
	for i := range found {
		s.weigh(&found[i])
		covered.add(found[i].Span)
	}
	for _, m := range all {
		if !covered.holds(m.Span) {
			masked = append(masked, m.Span)
		}
	}
	return found, masked
}
