package code

import (
	"fmt"
	"testing"

	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestJumps(t *testing.T) {
	const isBad = `strings.Contains(a, "..")`
	scantest.Run(t, Scanners, []scantest.Case{
		goRoute("goto past a return", `if a != "" { goto use }; return; use: `+goOpenFails),
		goRoute("goto past the use", "if "+isBad+" { goto bad }; "+goOpen+"; return; bad: w.WriteHeader(400)"),
		goRoute("goto past the check", "if quick() { goto use }; if "+isBad+" { return }; use: "+goOpenFails),
		goRoute("a fallthrough", `b := "x"; switch r.Method { case "A": b = a; fallthrough; case "B": «os.Open(b)» }`),
		goRoute("a run of them", `switch { case `+isBad+`: fallthrough; case a == "b": fallthrough; case a == "": return }; `+goOpen),
		goRoute("no fallthrough", `b := "x"; switch r.Method { case "A": b = a; case "B": os.Open(b) }`),
		goRoute("out of two levels", "all: for { switch { case "+isBad+": break all }; "+goOpen+" }"),
		goRoute("on with the outer loop", `all: for range 3 { for _, bad := range []string{"..", "/"} { if strings.Contains(a, bad) { continue all } }; `+goOpen+" }"),
		nodeRoute("out of two loops", "all: for (;;) { for (;;) { if (a.includes('..')) break all; return } return } "+nodeReadFails),
		nodeRoute("on with the outer loop", "all: for (const _ of b) { for (const bad of ['..', '/']) { if (a.includes(bad)) continue all } "+nodeRead+" }"),
		nodeRoute("a plain break in a labelled block", "for (;;) { block: { if (a.includes('..')) break } "+nodeRead+" }"),
	})
}

func TestGoPointersAndCopies(t *testing.T) {
	with := func(name, helpers, body string) scantest.Case {
		c := goRoute(name, body)
		c.Text += "type form struct{ name string }\n" + helpers + "\n"
		return c
	}
	const read, usesField = `func read(r *http.Request, to *string) { *to = r.FormValue("b") }`, "; «os.Open(v.name)»"
	scantest.Run(t, Scanners, []scantest.Case{
		with("written through", read, "var b string; read(r, &b); «os.Open(b)»"),
		with("passed on", read+"\nfunc both(r *http.Request, to *string) { read(r, to) }", "var b string; both(r, &b); «os.Open(b)»"),
		with("a field's", read, "var v form; read(r, &v.name)"+usesField),
		with("a whole struct's", "func set(a string, to *form) { *to = form{name: a} }", "var v form; set(a, &v)"+usesField),
		with("a list's", "func add(to *[]string, a string) { *to = append(*to, a) }", `args := []string{"log"}; add(&args, a); «exec.Command("git", args...)»`),
		with("cleaned through", "func clean(p *string) { *p = filepath.Base(*p) }", "clean(&a); "+goOpen),
		with("cleaned at times", "func clean(p *string) { if strict() { *p = filepath.Base(*p) } }", "clean(&a); "+goOpenFails),
		with("only the pointer is changed", `func clean(p *string) { b := "x"; p = &b }`, "clean(&a); "+goOpenFails),
		with("a parameter's copy is cleaned", "func clean(v form) { v.name = filepath.Base(v.name) }", "v := form{name: a}; clean(v)"+usesField),
		with("a receiver's copy is cleaned", "func (v form) clean() { v.name = filepath.Base(v.name) }", "v := form{name: a}; v.clean()"+usesField),
		with("the receiver is cleaned", "func (v *form) clean() { v.name = filepath.Base(v.name) }", "v := form{name: a}; v.clean(); os.Open(v.name)"),
		with("a copy is cleaned", "", `v := &form{name: a}; c := *v; c.name = "x"`+usesField),
		with("an unknown binder", "", "var v form; binding.Bind(r, &v)"+usesField),
		with("an unknown decoder of forms", "", "var v form; forms.Decode(&v, r.URL.Query())"+usesField),
		asWarning(with("an unknown decoder of a text", "", `var v form; cookies.Decode("s", a, &v)`+usesField)),
		with("an unknown decoder after a field is set", "", `v := form{name: a}; yaml.Parse(a, &v)`+usesField),
		with("a number", "", `var n int; fmt.Sscanf(a, "%d", &n); os.Open(fmt.Sprint(n))`),
		with("a database's row", "", `var b string; db.QueryRow("select 1", a).Scan(&b); os.Open(b)`),
	})
}

func TestMethodsThatRunUnseen(t *testing.T) {
	const property = "class A:\n        @property\n        def name(self): return self._name\n        @name.setter\n        def name(self, v): self._name = "
	scantest.Run(t, Scanners, []scantest.Case{
		nodeRoute("a setter", "class A { set name(v) { this.kept = v } }; const b = new A(); b.name = a; «fs.rmSync(b.kept)»"),
		nodeRoute("a setter that stores it elsewhere", "class A { set name(v) { this.store('name', v) } }; const b = new A(); b.name = a; «fs.rmSync(b.name)»"),
		nodeRoute("the first after a reversal", "const all = ['x', a]; all.reverse(); «fs.rmSync(all.shift())»"),
		pythonRoute("a setter", property+"v", "b = A()", "b.name = a", "«open(b._name)»"),
		pythonRoute("a setter that cleans", property+"os.path.basename(v)", "b = A()", "b.name = a", "open(b.name)"),
		pythonRoute("a thread's run", "class A(Thread):", "    def __init__(self, n): self.n = n", "    def run(self): open(«'/srv/' + self.n»)", "A(a).start()"),
		pythonRoute("a thread's keywords", "import threading", "def work(n): open(«'/srv/' + n»)", "threading.Thread(target=work, kwargs={'n': a})"),
		pythonRoute("a context manager", "class A:", "    def __init__(self, n): self.n = n", "    def __enter__(self): return self.n", "with A(a) as b: «open(b)»"),
		nodeRoute("the first of a list", "const all = ['echo', a]; execFile(all.shift(), all)"),
		nodeRoute("the rest of a list", "const all = ['git', 'log', a]; «execFile(all.shift(), all)»"),
	})
}

func TestTextThatIsUnpacked(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		pythonRoute("base64", "if not a.isalnum(): return", "a = base64.b64decode(a).decode()", pythonOpenFails),
		pythonRoute("hex", "a = bytes.fromhex(a).decode()", pythonOpenFails),
		pythonRoute("checked afterwards", "a = base64.b64decode(a).decode()", "if not a.isalnum(): return", pythonOpen),
		pythonRoute("no room for an escape", "from urllib.parse import unquote", "if not a.isalnum(): return", "a = unquote(a)", pythonOpen),
		nodeRoute("only letters lose their high bytes", `if (!/^[\w.]+$/.test(a)) return; a = Buffer.from(a, 'latin1').toString(); `+nodeRead),
		goImporting("hex", `"encoding/hex"`, "b, err := hex.DecodeString(a); if err != nil { return }; a = string(b); "+goOpenFails),
		goImporting("a digest", `digest "github.com/opencontainers/go-digest"`, "a = digest.FromString(a).Encoded(); "+goOpen),
		goImporting("hex as a check", `"encoding/hex"`, "if _, err := hex.DecodeString(a); err != nil { return }; "+goOpen),
	})
}

func TestFurtherWaysToACall(t *testing.T) {
	const drop = "def drop(%s): open(«'/srv/' + n»)"
	scantest.Run(t, Scanners, []scantest.Case{
		goImporting("a timer", `"time"`, "time.AfterFunc(time.Second, func() { "+goOpenFails+" })"),
		goRoute("a copied list", `args := make([]string, 2); copy(args, []string{"log", a}); «exec.Command("git", args...)»`),
		goRoute("an iterator", "all := func() func(func(string) bool) { return func(yield func(string) bool) { yield(a) } }; for a := range all() { "+goOpenFails+" }"),
		goRoute("its first of two", "all := func(yield func(string, error) bool) { yield(a, nil) }; for a, _ := range all { "+goOpenFails+" }"),
		goRoute("its second", `all := func(yield func(string, string) bool) { yield(a, "x") }; for _, a := range all { `+goOpen+" }"),
		goRoute("a map's key", "for a := range map[string]bool{a: true} { "+goOpenFails+" }"),
		goRoute("the value beside it", `for _, a := range map[string]string{a: "x"} { `+goOpen+" }"),
		goRoute("a channel as an argument", "ch := make(chan string, 1); ch <- a; func(in <-chan string) { for a := range in { "+goOpenFails+" } }(ch)"),
		nodeRoute("an injected spawn", "«needs.spawn('git', ['checkout', a])»"),
		nodeRoute("one with an end of options", "needs.spawn('git', ['checkout', '--', a])"),
		nodeRoute("an injected exec", "«this.execAsync(`git log ${a}`)»"),
		nodeRoute("an error's message", "throw new ExecError(`git log ${a} failed`)"),
		nodeRoute("a method from a list", "class A { drop(n) { fs.rmSync('/srv/' + n) } }; const b = req.query.b; if (['list'].includes(b)) new A()[b](a)"),
		nodeRoute("a database's exec", "this.execSql(`vacuum ${a}`)"),
		nodeRoute("a method that the client names", "class A { drop(n) { fs.rmSync(«'/srv/' + n») } }; new A()[req.query.b](a)"),
		nodeRoute("what splice takes out", "«execFile('git', ['log', a].splice(0))»"),
		pythonRoute("a method that the client names", "class A:", "    "+fmt.Sprintf(drop, "self, n"), "getattr(A(), 'dr' + request.args['b'])(a)"),
		pythonRoute("one with another start", "class A:", "    def drop(self, n): open('/srv/' + n)", "getattr(A(), 'do_' + request.args['b'])(a)"),
		pythonRoute("a task's signature", fmt.Sprintf(drop, "n"), "drop.s(a).apply_async()"),
		pythonRoute("a task's arguments", fmt.Sprintf(drop, "m, n"), "drop.apply_async(args=[1], kwargs={'n': a}, countdown=3)"),
		pythonRoute("a signature in a chain", fmt.Sprintf(drop, "earlier, n"), "(first.s() | drop.s(a)).delay()"),
		pythonRoute("a bound task", "@app.task(bind=True)", fmt.Sprintf(drop, "self, n"), "drop.delay(a)"),
		pythonRoute("a dictionary's key", "for a in {a: 1}.items(): open(«'/srv/' + a[0]»)"),
	})
}
