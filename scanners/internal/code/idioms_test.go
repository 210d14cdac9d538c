package code

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/scanners/internal/scantest"
)

// In these cases the input is "a". One without a mark must be quiet, and one with a mark must be an error.

func pythonRoute(name string, body ...string) scantest.Case {
	return fails(name, "a.py", "import base64, datetime, enum, jwt, os, re\nfrom pathlib import Path\nfrom flask import request\n"+
		"def f():\n    a = request.args['a']\n    "+strings.Join(body, "\n    ")+"\n", pythonProgram)
}

func nodeRoute(name, body string) scantest.Case {
	return fails(name, "a.js", nodeHandler(body), nodeApp)
}

func goRoute(name, body string) scantest.Case {
	return fails(name, "a.go", `package a
import ("encoding/base64"; "net/http"; "net/url"; "os"; "os/exec"; "path/filepath"; "strings"; "unicode"; "github.com/golang-jwt/jwt/v5")
func f(w http.ResponseWriter, r *http.Request) { a := r.FormValue("a"); `+body+" }\n", goModule)
}

const (
	pythonOpen, pythonOpenFails = "open('/srv/' + a)", "open(«'/srv/' + a»)"
	nodeRead, nodeReadFails     = "fs.readFileSync('/srv/' + a)", "fs.readFileSync(«'/srv/' + a»)"
	goOpen, goOpenFails         = `os.Open("/srv/" + a)`, `os.Open(«"/srv/" + a»)`
)

func TestFormsOfChecks(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		pythonRoute("bool of a match", `if not bool(re.match(r'^\w+$', a)): return`, pythonOpen),
		pythonRoute("bool of the text", "if not bool(a): return", pythonOpenFails),
		nodeRoute("Boolean of a test", `if (Boolean(/^\w+$/.test(a))) `+nodeRead),
		nodeRoute("search", `if (a.search(/[^\w]/) !== -1) return; `+nodeRead),
		nodeRoute("search for something else", `if (a.search(/x/) !== -1) return; `+nodeReadFails),
		nodeRoute("a positive number", "if (Number(a) > 0) "+nodeRead),
		nodeRoute("no negative number", "if (Number(a) < 0) return; "+nodeReadFails),
		goRoute("IndexAny", `if strings.IndexAny(a, "/\\") >= 0 { return }; `+goOpen),
		goRoute("IndexAny that finds it", `if strings.IndexAny(a, "/\\") < 0 { return }; `+goOpenFails),
		goRoute("IndexFunc", `if strings.IndexFunc(a, func(c rune) bool { return !unicode.IsLetter(c) }) != -1 { return }; `+goOpen),
		goRoute("no slash counted", `if strings.Count(a, "/") > 0 { return }; `+goOpen),
		goRoute("few slashes counted", `if strings.Count(a, "/") > 3 { return }; `+goOpenFails),
		goRoute("fields between slashes", `for _, s := range strings.FieldsFunc(a, func(c rune) bool { return c == '/' }) { if s == ".." { return } }; `+goOpen),
		goRoute("fields between commas", `for _, s := range strings.FieldsFunc(a, func(c rune) bool { return c == ',' }) { if s == ".." { return } }; `+goOpenFails),
		pythonRoute("a date", "datetime.datetime.strptime(a, '%Y-%m')", pythonOpen),
		pythonRoute("an enumeration", "class Kind(enum.Enum): A = 'a'", "Kind(a)", pythonOpen),
		pythonRoute("parents", "p = (Path('/srv') / a).resolve()", "if Path('/srv') not in p.parents: return", "p.read_text()"),
		pythonRoute("parents, unresolved", "p = «root / a»", "if root not in p.parents: return", "p.read_text()"),
	})
}

func TestPatternsWithSlashes(t *testing.T) {
	match := func(pattern string) string { return "if not re.fullmatch(r'" + pattern + "', a): return" }
	const verbose = `if not re.compile(r'^ [a-z#]+ $ # a name'%s).match(a): return`
	scantest.Run(t, Scanners, []scantest.Case{
		pythonRoute("dots or slashes", match(`\d+\.\d+|[a-z]+/\d+`), pythonOpen),
		pythonRoute("no element starts with a dot", match(`(\w[\w.]*/)*\w+`), pythonOpen),
		pythonRoute("a last element of dots", match(`\w+/[\w.]+`), pythonOpenFails),
		pythonRoute("anything below a folder", match(`docs/.*\.md`), pythonOpenFails),
		pythonRoute("backslashes", match(`\w+/\w[\w.\\]+`), pythonOpenFails),
		pythonRoute("verbose", strings.Replace(verbose, "%s", ", re.VERBOSE", 1), pythonOpen),
		pythonRoute("verbose and open", `if not re.compile(r'^ [a-z]+ # ends in $', re.X).match(a): return`, pythonOpenFails),
	})
}

func TestPiecesOfInput(t *testing.T) {
	const named = `m = re.fullmatch(r'(?P<id>\w+)/(?P<rest>.*)', a)`
	scantest.Run(t, Scanners, []scantest.Case{
		pythonRoute("a named group", named, "a = m.group('id') + m['id']", pythonOpen),
		pythonRoute("a wide named group", named, "a = m.group('rest')", pythonOpenFails),
		pythonRoute("unpacked groups", named, "a, _ = m.groups()", pythonOpen),
		pythonRoute("a wide unpacked group", named, "_, a = m.groups()", pythonOpenFails),
		pythonRoute("all words", `a = re.findall(r'\w+', a)[0]`, pythonOpen),
		pythonRoute("all of anything", `a = re.findall(r'\S+', a)[0]`, pythonOpenFails),
		nodeRoute("a group in JavaScript", `fs.readFileSync('/srv/' + a.match(/(?<id>\w+):(?<rest>.*)/).groups.id)`),
		nodeRoute("a wide one", `fs.readFileSync(«'/srv/' + a.match(/(?<id>\w+):(?<rest>.*)/).groups.rest»)`),
		nodeRoute("the last piece", `fs.readFileSync('/srv/' + a.split(/[\\/]/).pop())`),
		goRoute("the last by its place", `all := strings.Split(a, "/"); a = all[len(all)-1]; `+goOpen),
		goRoute("the last of other pieces", `all := strings.Split(a, ","); a = all[len(all)-1]; `+goOpenFails),
		goRoute("a host", `u, _ := url.Parse(a); a = u.Hostname(); `+goOpen),
		goRoute("an address's path", `u, _ := url.Parse(a); a = u.Path; `+goOpenFails),
		pythonRoute("a checked start is used", "a = a[:8]", "if not a.isalnum(): return", pythonOpen),
		pythonRoute("only the start is checked", "if a[:3] not in ('abc', 'def'): return", pythonOpenFails),
		pythonRoute("checked without its dashes", "if not a.replace('-', '').isalnum(): return", pythonOpen),
		pythonRoute("checked without its slashes", "if not a.replace('/', '').replace('.', '').isalnum(): return", pythonOpenFails),
		goRoute("all slashes replaced", `a = strings.Replace(a, "/", "", -1); `+goOpen),
		goRoute("one slash replaced", `a = strings.Replace(a, "/", "", 1); `+goOpenFails),
		nodeRoute("slashes turned round", `fs.readFileSync(«'/srv/' + a.replace(/\//g, '\\')»)`),
	})
}

func TestEncodedInput(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		nodeRoute("hex", "fs.readFileSync('/srv/' + Buffer.from(a).toString('hex'))"),
		pythonRoute("hex in Python", "a = a.encode().hex()", "os.system('ls ' + a)", pythonOpen),
		nodeRoute("base64 in a command", "exec('echo ' + Buffer.from(a).toString('base64'))"),
		nodeRoute("UTF-8", "«exec('echo ' + Buffer.from(a).toString('utf8'))»"),
		nodeRoute("decoded after a check", `if (/^\w+$/.test(a)) «exec('ls ' + Buffer.from(a, 'base64').toString())»`),
		goRoute("decoded in Go", `if strings.Contains(a, "/") { return }; b, _ := base64.URLEncoding.DecodeString(a); a = string(b); `+goOpenFails),
		goRoute("a signed token", `token, err := jwt.Parse(a, key); if err != nil { return }; a = token.Claims.Subject; `+goOpen),
		goRoute("a valid one", `token, _ := jwt.Parse(a, key); if !token.Valid { return }; a = token.Claims.Subject; `+goOpen),
		goRoute("its error is dropped", `token, _ := jwt.Parse(a, key); a = token.Claims.Subject; `+goOpenFails),
		goRoute("its header names the key", `jwt.Parse(a, func(token *jwt.Token) (any, error) { a = token.Header["kid"].(string); return `+goOpenFails+` })`),
		pythonRoute("verification is asked for", "a = jwt.decode(a, key, options={'verify_signature': True})['file']", pythonOpen),
		pythonRoute("it is turned off by position", "a = jwt.decode(a, '', None, {'verify_signature': False})['file']", pythonOpenFails),
		pythonRoute("a verified token", "a = jwt.decode(a, key, algorithms=['HS256'])['file']", pythonOpen),
		pythonRoute("an unverified one", "a = jwt.decode(a, options={'verify_signature': False})['file']", pythonOpenFails),
	})
}

func TestStoredValuesAreNoInput(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		nodeRoute("a statement's row", "fs.readFileSync(db.prepare(sql).get(user, a).file)"),
		pythonRoute("a path's text is replaced", "return str(Path(a)).replace('-', '_')"),
		pythonRoute("a file is replaced", "«Path('/srv/a').replace(a)»"),
		pythonRoute("a search's hits", "for hit in index.search(a, limit=3): open(hit['file'])"),
		pythonRoute("a pattern's match", "«open(unseen.search(a)[1])»"),
	})
}

func TestHelpersThatRefuse(t *testing.T) {
	helper := func(c scantest.Case, body string) scantest.Case {
		c.Files = map[string]string{"errors.py": "def stop(why):\n    " + body + "\n"}
		c.Text = "from errors import stop\n" + c.Text
		return c
	}
	scantest.Run(t, Scanners, []scantest.Case{
		helper(pythonRoute("raises", "if '/' in a: stop('no')", pythonOpen), "raise ValueError(why)"),
		helper(pythonRoute("prints", "if '/' in a: stop('no')", pythonOpenFails), "print(why)"),
		helper(pythonRoute("may raise", "if '/' in a: stop('no')", pythonOpenFails), "if strict(): raise ValueError(why)"),
	})
}

func TestListsCleanedInPlace(t *testing.T) {
	loop := func(cleaned string) string {
		return nodeHandler("for (let i = 0; i < a.length; i++) a[i] = " + cleaned + "; for (const name of a) fs.readFileSync(«'/srv/' + name»)")
	}
	const fields = `type file struct{ Name string }; var all []file; all = append(all, file{Name: a}); ` +
		`for i, f := range all { all[i].Name = filepath.Base(f.Name) }; for _, f := range all { os.Open("/srv/" + f.Name) }`
	scantest.Run(t, Scanners, []scantest.Case{
		warns("base names", "a.js", loop("path.basename(a[i])"), nodeApp),
		fails("trimmed", "a.js", loop("a[i].trim()"), nodeApp),
		fails("other input", "a.js", loop("path.basename(req.query.b)"), nodeApp),
		goRoute("fields", fields),
	})
}

func TestGitCommandsThatOnlyAsk(t *testing.T) {
	git := func(args string) string { return nodeHandler("«execFile('git', [" + args + "])»") }
	scantest.Run(t, Scanners, []scantest.Case{
		warns("rev-parse", "a.js", git("'-C', dir, 'rev-parse', '--verify', a"), nodeApp),
		fails("rev-parse that prints it back", "a.js", git("'rev-parse', a"), nodeApp),
		fails("not always verified", "a.js", git("'rev-parse', strict ? '--verify' : '-q', a"), nodeApp),
		fails("log", "a.js", git("'log', a"), nodeApp),
		fails("before the command", "a.js", git("a, 'rev-parse'"), nodeApp),
		fails("either command", "a.js", git("short ? 'rev-parse' : 'log', a"), nodeApp),
	})
}

func TestListedShells(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		nodeRoute("given to a runner", "«runner(['/bin/sh', '-c', 'ls ' + a])»"),
		nodeRoute("a positional parameter", `runner(['sh', '-c', 'ls "$1"', 'sh', a])`),
		nodeRoute("no shell", "runner(['wc', '-c', a])"),
	})
}

// A large function that led to no sink is put off from its second call on.
func TestLargeCleaners(t *testing.T) {
	routes := func(result, use string) string {
		return expressApp + "function tidy(a) { " + strings.Repeat("count(a, 1);\n", 300) + "return " + result + " }\n" +
			"app.get('/a', (req, res) => res.send(tidy(req.query.a)))\napp.get('/b', (req, res) => { const a = tidy(req.query.a); " + use + " })"
	}
	scantest.Run(t, Scanners, []scantest.Case{
		fails("cleans", "a.js", routes("path.basename(a)", nodeRead), nodeApp),
		fails("trims", "a.js", routes("a.trim()", nodeReadFails), nodeApp),
	})
}
