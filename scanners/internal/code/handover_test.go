package code

import (
	"maps"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

// beside returns a case with further files.
func beside(c scantest.Case, pathsAndTexts ...string) scantest.Case {
	c.Files = maps.Clone(c.Files)
	for i := 0; i < len(pathsAndTexts); i += 2 {
		c.Files[pathsAndTexts[i]] = pathsAndTexts[i+1]
	}
	return c
}

func asWarning(c scantest.Case) scantest.Case {
	c.Severity = finding.Warning
	return c
}

const goHeader = "package a\nimport (\"context\"; \"encoding/json\"; \"net/http\"; \"os\"; \"path/filepath\"; \"strings\"; \"github.com/gin-gonic/gin\")\n"

func TestValuesInAGoContext(t *testing.T) {
	taken := func(name, middleware, taker string) scantest.Case {
		return beside(fails(name, "a.go", goHeader+"func h(r *http.Request) { "+taker+" }\n", goModule), "b.go",
			goHeader+"type state struct{ name, b, c, d, e, f, g, h, i string }\nfunc m(r *http.Request) { a := r.FormValue(\"a\"); "+middleware+" }\n")
	}
	const (
		leaves = "next(context.WithValue(r.Context(), nameKey, a))"
		takes  = "a := r.Context().Value(nameKey).(string); "
	)
	scantest.Run(t, Scanners, []scantest.Case{
		taken("by a constant", leaves, takes+goOpenFails),
		taken("by an empty struct", "next(context.WithValue(r.Context(), key{}, a))", "a, _ := r.Context().Value(key{}).(string); "+goOpenFails),
		taken("by a converted text", `next(context.WithValue(r.Context(), key("a"), a))`, `a := r.Context().Value(key("a")).(string); `+goOpenFails),
		taken("by another text", `next(context.WithValue(r.Context(), key("a"), a))`, `a := r.Context().Value(key("b")).(string); `+goOpen),
		taken("through a getter", leaves+" }\nfunc nameIn(ctx context.Context) string { return ctx.Value(nameKey).(string)", "a := nameIn(r.Context()); "+goOpenFails),
		asWarning(taken("checked by later middleware", leaves+" }\nfunc check(r *http.Request) { if filepath.IsLocal(r.Context().Value(nameKey).(string)) { then(r) }", takes+goOpenFails)),
		taken("checked only by another handler", leaves+" }\nfunc other(r *http.Request) { "+takes+"if filepath.IsLocal(a) { "+goOpen+" }", takes+goOpenFails),
		taken("by another key", leaves, "a := r.Context().Value(userKey).(string); "+goOpen),
		taken("checked first", `if strings.Contains(a, "..") { return }; `+leaves, takes+goOpen),
		taken("checked by the taker", leaves, takes+"a = filepath.Base(a); "+goOpen),
		asWarning(taken("checked after it is left", `ctx := context.WithValue(r.Context(), nameKey, a); if strings.Contains(a, "..") { return }; next(ctx)`, takes+goOpenFails)),
		asWarning(taken("among a request's whole state", `next(context.WithValue(r.Context(), nameKey, &state{name: a, b: "", c: "", d: "", e: "", f: "", g: "", h: "", i: ""}))`,
			"a := r.Context().Value(nameKey).(*state).name; "+goOpenFails)),
		beside(fails("gin's", "a.go", goHeader+`func h(c *gin.Context) { a := c.GetString("name"); `+goOpenFails+" }\n", goModule),
			"b.go", goHeader+`func m(c *gin.Context) { c.Set("name", c.Query("a")) }`),
		beside(fails("left by a test", "a.go", goHeader+"func h(r *http.Request) { "+takes+goOpen+" }\n", goModule),
			"b_test.go", goHeader+`func m(r *http.Request) { a := filepath.Join(r.FormValue("a")); `+leaves+" }\n"),
	})
}

func TestValuesOnAChannel(t *testing.T) {
	const job = "type job struct{ name string; size int }\n"
	worker := func(name, sends, works string) scantest.Case {
		return beside(fails(name, "a.go", goHeader+job+works+"\n", goModule), "b.go", goHeader+"func (s *S) h(r *http.Request) { a := r.FormValue(\"a\"); "+sends+" }\n")
	}
	scantest.Run(t, Scanners, []scantest.Case{
		worker("a field", "s.jobs <- job{name: a}", "func (s *S) work() { for j := range s.jobs { a := j.name; "+goOpenFails+" } }"),
		worker("another field", "s.jobs <- job{name: a}", "func (s *S) work() { for j := range s.done { a := j.name; "+goOpen+" } }"),
		worker("a field that was checked", `var j job; json.NewDecoder(r.Body).Decode(&j); if !filepath.IsLocal(j.name) { return }; s.jobs <- j`,
			"func (s *S) work() { for j := range s.jobs { a := j.name; "+goOpen+" } }"),
		worker("one that was not", `var j job; json.NewDecoder(r.Body).Decode(&j); s.jobs <- j`, "func (s *S) work() { for j := range s.jobs { a := j.name; "+goOpenFails+" } }"),
		worker("after many safe senders", strings.Repeat("s.jobs <- filepath.Base(a); ", 20)+"s.jobs <- a", "func (s *S) work() { a := <-s.jobs; "+goOpenFails+" }"),
		asWarning(worker("another type's field", "s.jobs <- a", "func (t *T) work() { a := <-t.jobs; "+goOpenFails+" }")),
		worker("a global", "queue <- a", "func work() { select { case a := <-queue: "+goOpenFails+" } }"),
		worker("a method of the job", "s.jobs <- &job{name: a}", "func (j *job) run() { a := j.name; "+goOpenFails+" }\nfunc (s *S) work() { (<-s.jobs).run() }"),
		worker("through a second one", "s.jobs <- a", "func (s *S) sort() { s.next <- <-s.jobs }\nfunc (s *S) work() { a := <-s.next; "+goOpenFails+" }"),
		worker("another function's variable", "ch := make(chan string); ch <- a", "func work(ch chan string) { a := <-ch; "+goOpen+" }"),
		goRoute("to a goroutine that was started before", "ch := make(chan string); go func() { for a := range ch { "+goOpenFails+" } }(); ch <- a"),
	})
}

func TestValuesLeftInJavaScript(t *testing.T) {
	taken := func(name, leaves, takes string) scantest.Case {
		return beside(fails(name, "a.js", expressApp+takes, nodeApp), "b.js", nodeImports+"export function m(req, res, next) { const a = req.query.a; "+leaves+" }")
	}
	scantest.Run(t, Scanners, []scantest.Case{
		taken("on the request", "req.target = a; next()", "app.get('/', (req, res) => «fs.rmSync(req.target)»)"),
		taken("taken apart", "req.target = a; next()", "app.get('/', (req, res) => { const { target } = req; «fs.rmSync(target)» })"),
		asWarning(taken("which other middleware also sets", "req.target = a; next()", "export const fresh = (req) => { req.target = uuid() }\napp.get('/', (req, res) => «fs.rmSync(req.target)»)")),
		taken("which every route sets for itself", strings.Repeat("req.target = a\n", 9), "app.get('/', (req, res) => fs.rmSync(req.target))"),
		taken("cleaned", "req.target = path.basename(a); next()", "app.get('/', (req, res) => fs.rmSync(req.target))"),
		taken("with an event", "bus.emit('remove', 1, { name: a })", "bus.on('remove', (id, job) => «fs.rmSync(job.name)»)"),
		taken("as its other argument", "bus.emit('remove', 1, a)", "bus.on('remove', (id) => fs.rmSync(id))"),
		taken("a member that was replaced", "req.body.name = path.basename(req.body.name); bus.emit('remove', req.body)", "bus.on('remove', (job) => fs.rmSync(job.name))"),
		asWarning(taken("on another emitter", "bus.emit('remove', a)", "watcher.on('remove', (name) => «fs.rmSync(name)»)")),
		asWarning(taken("by one of a factory's", "}\nexport const check = (schema) => (req, res, next) => { req.valid = schema.parse(req.query)", "app.get('/', (req, res) => «fs.rmSync(req.valid.a)»)")),
		taken("with another event", "bus.emit('remove', a)", "bus.on('removed', (name) => fs.rmSync(name))"),
		taken("named by a constant", "bus.emit(Events.Remove, a)", "function start() { bus.once(Events.Remove, (name) => «fs.rmSync(name)») }"),
		taken("sent to a client", "socket.emit('remove', a)", "bus.on('remove', (name) => fs.rmSync(name))"),
	})
}

func TestValuesLeftInPython(t *testing.T) {
	taken := func(name, leaves, takes string) scantest.Case {
		const imports = "import os\nfrom flask import g, request\n"
		return beside(fails(name, "a.py", imports+"def work(request):\n    a = "+takes+"\n", pythonProgram), "b.py", imports+"def m():\n    a = request.args['a']\n    "+leaves+"\n")
	}
	scantest.Run(t, pythonOnly, []scantest.Case{
		taken("on g", "g.name = a", "g.name\n    "+pythonOpenFails),
		taken("on the request", "request.state.name = a", "request.state.name\n    "+pythonOpenFails),
		taken("checked first", "if not a.isalnum(): return\n    g.name = a", "g.name\n    "+pythonOpen),
		taken("in a queue", "jobs.put((1, a))", "jobs.get()[1]\n    "+pythonOpenFails),
		taken("beside it", "jobs.put((1, a))", "jobs.get()[0]\n    "+pythonOpen),
		taken("in another queue", "jobs.put(a)", "done.get()\n    "+pythonOpen),
	})
}
