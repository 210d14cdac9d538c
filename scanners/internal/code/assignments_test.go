package code

import (
	"testing"

	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestInputThatIsReplacedOnOnePath(t *testing.T) {
	post := func(name, body string) scantest.Case {
		return fails(name, "a.js", expressApp+"app.post('/', (req, res) => { "+body+" })", nodeApp)
	}
	decoded := func(name, body string) scantest.Case {
		return fails(name, "a.go", "package a\nimport (\"encoding/json\"; \"net/http\"; \"os\")\ntype form struct{ A string }\n"+
			"func f(w http.ResponseWriter, r *http.Request) { var o form; json.NewDecoder(r.Body).Decode(&o); "+body+" }\n", goModule)
	}
	scantest.Run(t, Scanners, []scantest.Case{
		decoded("a struct's default", `if o.A == "" { o.A = "x" }; «os.Remove(o.A)»`),
		decoded("a struct's field, always", `o.A = "x"; os.Remove(o.A)`),
		decoded("a struct's field, on both paths", `if o.A == "" { o.A = "x" } else { o.A = "y" }; os.Remove(o.A)`),
		post("a parsed object's default", "const o = JSON.parse(req.body); if (!o.a) o.a = 'x'; «fs.rmSync(o.a)»"),
		post("a copy's default", "const o = { ...req.body }; if (!o.a) o.a = 'x'; «fs.rmSync(o.a)»"),
		post("the body's default", "if (!req.body.a) req.body.a = 'x'; «fs.rmSync(req.body.a)»"),
		post("through another name", "const o = req.body; if (other()) o.a = 'x'; «fs.rmSync(o.a)»"),
		post("the body's field, always", "req.body.a = path.basename(req.body.a); fs.rmSync(req.body.a)"),
		post("if it is there", "const o = req.body; if (Object.hasOwn(o, 'a')) o.a = path.basename(o.a); fs.rmSync(o.a)"),
		post("an earlier copy", "const a = req.body.a; req.body.a = path.basename(a); «fs.rmSync(a)»"),
		pythonRoute("a dictionary's default", "d = request.get_json()", "if 'a' not in d: d['a'] = 'x'", "«open(d['a'])»"),
	})
}

func TestInputThatMiddlewareReplaces(t *testing.T) {
	route := func(name, middleware, uses string) scantest.Case {
		return fails(name, "a.js", expressApp+"const tidy = (key) => (req, res, next) => { "+middleware+" }\napp.get('/', tidy('a'), (x, y) => "+uses+")", nodeApp)
	}
	const replaces = "req.query[key] = path.basename(req.query[key]); "
	scantest.Run(t, Scanners, []scantest.Case{
		route("always", replaces+"next()", "fs.rmSync(x.query.a)"),
		route("in a copy", "const { secret, ...copy } = req.query; copy.a = 'x'; next()", "«fs.rmSync(x.query.a)»"),
		route("another field", replaces+"next()", "«fs.rmSync(x.query.b)»"),
		route("unless it is missing", "if (!req.query.a) return next(); "+replaces+"next()", "fs.rmSync(x.query.a)"),
		route("not for everyone", "if (req.user) return next(); "+replaces+"next()", "«fs.rmSync(x.query.a)»"),
	})
}

func TestComplaintsThatAreGathered(t *testing.T) {
	const (
		gathers = "type all struct{ n int }\nfunc (a *all) Add(string) { a.n++ }\nfunc (a *all) Any() bool { return a.n > 0 }\n"
		checks  = `bad := &all{}; if strings.Contains(a, "..") { bad.Add("a") }; `
	)
	lowered := func(c scantest.Case, more string) scantest.Case { return warns(c.Name, c.Path, c.Text+more, c.Files) }
	scantest.Run(t, Scanners, []scantest.Case{
		lowered(goRoute("in an object", checks+"if bad.Any() { return }; "+goOpenFails), gathers),
		goRoute("and not acted on", checks+"if bad.Any() { println() }; "+goOpenFails),
		goRoute("and something else ends it", checks+"if other.Any() { return }; "+goOpenFails),
		lowered(pythonRoute("in a dictionary", "bad = {}", "if not a.isalnum(): bad['a'] = 1", "if bad: return", pythonOpenFails), ""),
		pythonRoute("of something harmless", "bad = {}", "if not a: bad['a'] = 1", "if bad: return", pythonOpenFails),
		pythonRoute("as a text", "def why(n):", "    if '..' in n: return f'bad {n}'", "if why(a): return", pythonOpen),
	})
}

func TestMembersThatInputChooses(t *testing.T) {
	const copies = "const o = { a: 'x', b: 'y' }; for (const key in req.body) "
	post := func(name, body string) scantest.Case {
		return fails(name, "a.js", expressApp+"app.post('/', (req, res) => { "+body+" })", nodeApp)
	}
	scantest.Run(t, Scanners, []scantest.Case{
		post("any", copies+"o[key] = req.body[key]; «fs.rmSync(o.a)»"),
		post("from a list", copies+"if (['b'].includes(key)) o[key] = req.body[key]; fs.rmSync(o.a)"),
		post("in a template", `«exec('ls {a}'.replace(/\{(\w+)\}/g, (_, key) => req.body[key]))»`),
	})
}

func TestWhatRunsAfterAFailedCheck(t *testing.T) {
	const check = "if (a.includes('..')) return; "
	scantest.Run(t, Scanners, []scantest.Case{
		nodeRoute("the final block", "try { "+check+"work() } finally { "+nodeReadFails+" }"),
		nodeRoute("on what was made after it", "let p; try { "+check+"p = '/srv/' + a } finally { if (p) fs.rmSync(p) }"),
		nodeRoute("the handler, likewise", "let p; try { "+check+"p = '/srv/' + a; work() } catch { fs.rmSync(p) }"),
		nodeRoute("the code after both", "try { "+check+"work() } finally { done() }; "+nodeRead),
	})
}

func TestObjectsThatAreCalledOrIndexed(t *testing.T) {
	store := func(name, method, use string) scantest.Case {
		return fails(name, "a.py", "from flask import request\nclass Store:\n    def "+method+"(self, a):\n        open(«'/srv/' + a»)\ndef f():\n    "+use+"\n", pythonProgram)
	}
	scantest.Run(t, Scanners, []scantest.Case{
		store("called", "__call__", "Store()(request.args['a'])"),
		store("indexed", "__getitem__", "Store()[request.args['a']]"),
		fails("options of a constructor", "a.go", `package a
import ("net/http"; "os")
type store struct{ name string }
func named(name string) func(*store) { return func(s *store) { s.name = name } }
func open(options ...func(*store)) *store { s := &store{name: "x"}; for _, apply := range options { apply(s) }; return s }
func f(w http.ResponseWriter, r *http.Request) { «os.Remove(open(named(r.FormValue("a"))).name)» }
`, goModule),
	})
}
