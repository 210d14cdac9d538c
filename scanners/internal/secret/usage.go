package secret

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/scanners/internal/literal"
	"github.com/pawl/pawl/scanners/internal/purpose"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// A key among the tests is real if the product loads it. To spare every scan a second reading of the tree,
// it is the file that names the key that reports it again, as an error. The engine keeps the graver of the two.

// usageLiterals returns parts of the paths by which a file can name a test's credential.
func usageLiterals() []string {
	return []string{
		"test/", "tests/", "testdata/", "testing/", "fixtures/", "spec/", "e2e/", "examples/", "example/", "samples/", "demo/", "seeds/",
		".pem", `.key"`, ".key'", ".p12", ".pfx", ".jks",
	}
}

var usageMatcher = sync.OnceValue(func() *literal.Matcher { return literal.New(usageLiterals()) })

// usage is a place outside the tests that names a file among them.
type usage struct {
	scan.Span
	target string
}

func isPathByte(c byte) bool { return isHostByte(c) || c == '/' }

func (s *search) checkUsage(hit scan.Hit) {
	if hit.Start < s.done.usage || s.tree == nil || !canUseCredentials(s.file.Path, s.purposes()) {
		return
	}
	name, span := s.pathAround(hit)
	s.done.usage = span.End
	if !mayHoldCredentials(name) || !purpose.Of(name).Has(samples) || !s.isUse(span) {
		return
	}
	for _, target := range s.resolve(name) {
		if purpose.Of(target).Has(samples) && mayHoldCredentials(target) {
			s.usages = append(s.usages, usage{span, target})
		}
	}
}

// pathAround returns the path that holds the hit, put together if it is written as join("test", "key.pem").
func (s *search) pathAround(hit scan.Hit) (string, scan.Span) {
	const longest = 200
	head := s.before(hit.Start, longest)
	span := scan.Span{Start: hit.Start, End: hit.Start + value.Span(s.after(hit.Start, longest), 0, isPathByte)}
	for name := s.slice(span); ; {
		rest := strings.TrimRightFunc(head, func(r rune) bool { return r < 0x80 && isPathByte(byte(r)) })
		name, span.Start = head[len(rest):]+name, span.Start-len(head)+len(rest)
		head = strings.TrimRight(rest, `"', /`)
		if glue := rest[len(head):]; strings.Count(glue, `"`)+strings.Count(glue, "'") != 2 || head == "" || !isPathByte(head[len(head)-1]) {
			return name, span
		}
		name, span.Start = "/"+name, span.Start-len(rest)+len(head)
	}
}

// canUseCredentials leaves out tests, documents, and the files that only list paths.
func canUseCredentials(name string, purposes purpose.Set) bool {
	base := strings.ToLower(path.Base(name))
	return !purposes.Has(samples|purpose.Document) && !strings.HasSuffix(base, "ignore") && !strings.HasSuffix(base, ".txt") &&
		!strings.HasSuffix(name, ".dist-info/RECORD") &&
		!mentions(base, "pawl", "gitleaks", "baseline", "gitattributes", "gitguardian", "secret_scanning", "pre-commit", "manifest.in", "codeowners", ".sarif", "lock")
}

// mayHoldCredentials goes by the name, for files and folders alike.
func mayHoldCredentials(name string) bool {
	base := strings.ToLower(path.Base(name))
	switch path.Ext(base) {
	case ".pem", ".key", ".p12", ".pfx", ".p8", ".jks", ".keystore", ".der", ".ppk", ".asc", ".jwt", ".jwk", ".sql":
		return true
	case ".go", ".py", ".rb", ".java", ".rs", ".sh", ".md", ".crt", ".pub":
		return false
	}
	return !strings.Contains(base, "test.") && !strings.Contains(base, "spec.") &&
		mentions(base, "key", "id_", "_rsa", "cert", "ssl", "tls", "pki", "ssh", "secret", "token", "jwt", "jwk", "passwd", "shadow", "cred", "account", "users")
}

// isUse leaves out comments, the commands that make keys, and the builds that only hand them to tests.
func (s *search) isUse(span scan.Span) bool {
	line := s.lineBefore(span.Start, maxCommand)
	if s.isCommented(span.Start) || s.purposeAt(span.Start).Has(purpose.Test) || mentions(line, "openssl ", "keygen", "keytool", "mkcert", "chmod ", "rm ", "exclude") {
		return false
	}
	name := strings.ToLower(s.file.Path)
	builds := mentions(name, ".github/", "-ci.", ".ci.", "ci/", "travis", "appveyor", "azure-pipelines", "makefile", "justfile", "taskfile", "package.json", "build", "cmake", ".toml", "pom.xml",
		".csproj", ".mk", "tox.ini", "jenkinsfile", "scripts/", "hack/", "tools/", ".dev.", "-dev.", ".local.", "devcontainer", ".vscode/", "config/dev.exs")
	return !builds || mentions(name+line, "deploy", "release", "publish", "prod", "ssh ", "scp ", "rsync ")
}

// resolve returns the files that a path may mean. It may be relative to any folder above the
// user's, start with a mount point or a variable, name a folder, or lack a module's extension.
func (s *search) resolve(name string) []string {
	const mostDropped = 4
	for range mostDropped {
		for dir := s.file.Dir(); ; dir = path.Dir(dir) {
			target := path.Join(dir, name)
			for _, extension := range [...]string{"", ".js", ".ts", ".json"} {
				if s.tree.IsFile(target + extension) {
					return []string{target + extension}
				}
			}
			if files := filesIn(s.tree, target); len(files) > 0 {
				return files
			}
			if dir == path.Dir(dir) {
				break
			}
		}
		if _, name, _ = strings.Cut(name, "/"); !purpose.Of(name).Has(samples) {
			break
		}
	}
	return nil
}

// reportUsed reports as errors the secrets of a file that were warnings only because of its place.
func reportUsed(pass *scan.Pass, u usage) {
	file, err := pass.Tree.Open(u.target)
	if err != nil {
		return // Its own pass says so.
	}
	s := &search{file: file, text: file.Text, tree: pass.Tree}
	s.run(builtIn().find(file.Text))
	found, _ := s.conclude(pass)
	for _, m := range found {
		d := s.diagnostic(m)
		if d.File = file; m.ifUnused {
			d.Severity, d.Flow = 0, []scan.Step{{Span: u.Span, Message: "used here, outside the tests"}}
			pass.Emit(d)
		}
	}
}

// targetsOf returns the files among the tests that the named file uses.
func targetsOf(tree *scan.Tree, name string) (targets []string) {
	if !canUseCredentials(name, purpose.Of(name)) {
		return nil
	}
	file, err := tree.Open(name)
	if err != nil || file.Binary {
		return nil
	}
	s := search{file: file, text: file.Text, tree: tree}
	hits := usageMatcher().Append(nil, file.Text)
	literal.SortByStart(hits)
	for _, hit := range hits {
		s.checkUsage(hit)
	}
	for _, u := range s.usages {
		targets = append(targets, u.target)
	}
	return targets
}

// dependents returns the keys beside a changed certificate, those that a changed file uses, and all the users of such keys.
func dependents(tree *scan.Tree, changed []string) []string {
	var files []string
	for _, name := range changed {
		switch {
		case isCertificateName(name):
			files = append(files, filesIn(tree, path.Dir(name))...)
		case purpose.Of(name).Has(samples) && mayHoldCredentials(name):
			files = append(files, name)
		default:
			files = append(files, targetsOf(tree, name)...)
		}
	}
	slices.Sort(files)
	files = slices.DeleteFunc(slices.Compact(files), func(name string) bool { return !holdsSecret(tree, name) })
	if len(files) == 0 {
		return nil
	}
	paths, _ := tree.Paths() // A tree that cannot be listed fails the scan itself.
	users := slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		return !slices.ContainsFunc(targetsOf(tree, name), func(target string) bool { return slices.Contains(files, target) })
	})
	return append(files, users...)
}

func holdsSecret(tree *scan.Tree, name string) bool {
	file, err := tree.Open(name)
	if err != nil {
		return false
	}
	s := search{file: file, text: file.Text}
	s.run(builtIn().find(file.Text))
	return slices.ContainsFunc(s.matches, func(m match) bool { return m.rule != generic })
}
