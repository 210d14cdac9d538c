// Package secret finds credentials: providers' tokens, private keys, passwords in URLs,
// headers and credential files, and random values under names that promise a secret.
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
	Name:     "secret",
	Rules:    []*finding.Rule{providerToken, privateKey, urlCredentials, authHeader, credentialFile, generic, custom},
	Wants:    wants,
	Literals: literals,
	Run:      run,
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
	const room = 640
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
	x.add(trigger{check: (*search).checkUserOption}, " -u ", " --user")
	x.add(trigger{check: (*search).checkPasswordOption}, "mysql ", "mysqldump ", "sshpass ", "docker login ")
	x.add(trigger{check: (*search).checkRedisOption}, "redis-cli ")
	x.add(trigger{check: (*search).checkPipedPassword}, "-password-stdin", "chpasswd")
	x.add(trigger{check: (*search).checkSecureString}, "-securestring ")
	x.add(trigger{check: (*search).checkSigningCall}, "jwt.sign(", "jwt.verify(", "jwt.encode(", "jwt.decode(")
	x.add(trigger{check: (*search).checkBearer}, "bearer ")
	x.add(trigger{check: (*search).checkBasic}, "basic ")
	x.add(trigger{check: (*search).checkHash}, credfile.HashPrefixes()...)
	x.add(trigger{check: (*search).checkManifest}, "kind: secret", `kind: "secret`, "kind: 'secret", `"kind": "secret`, `"kind":"secret`)
	x.add(trigger{check: (*search).checkAssignment}, assign.Literals()...)
	x.add(trigger{check: (*search).checkLoginCall}, "login(", "auth(", "auth=(", "credential(", "credentials(", "new pdo(", "mysql_connect(", "getconnection(")
	x.add(trigger{check: (*search).checkIdentifiedBy}, "identified by ")
	for _, w := range wrappings() {
		x.add(trigger{check: func(s *search, hit scan.Hit) { s.checkWrapped(w, hit) }}, w.literal)
	}
	return x
}

func literals(settings *scan.Settings) []string {
	return slices.Concat(builtIn().literals, projectOf(settings).keywords)
}

func run(pass *scan.Pass) error {
	s := search{file: pass.File, text: pass.File.Text, exhaustive: pass.Exhaustive}
	s.run(pass.Hits)
	project := projectOf(pass.Settings)
	s.checkCustomRules(project, pass.Hits)
	s.matches = slices.DeleteFunc(s.matches, func(m match) bool { return !pass.Enabled(m.rule) })
	s.dropAllowed(project.config)
	for _, m := range distinct(s.matches) {
		pass.Emit(scan.Diagnostic{Rule: m.rule, Span: m.Span, Severity: m.severity, Message: m.message()})
	}
	if project.err != nil {
		return scan.Unparsable(0, "the gitleaks configuration is not valid: "+project.err.Error())
	}
	return s.err
}
