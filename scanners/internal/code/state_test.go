package code

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestChecksThatAHandlerUndoes(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		nodeRoute("assigned before the check", "let p; try { p = a; if (p.includes('..')) throw new Error() } catch { log() }; fs.rmSync(«'/srv/' + p»)"),
		nodeRoute("replaced later in the body", "let p = 'x'; try { p = a; work(); p = 'y' } catch { «fs.rmSync(p)» }"),
		nodeRoute("cleaned in the body", "let p; try { p = a; p = path.basename(p); work() } catch { fs.rmSync(p) }"),
		nodeRoute("made in an inner body", "let p; try { if (a.includes('..')) return; try { p = '/srv/' + a } finally { done() } } finally { fs.rmSync(p) }"),
		pythonRoute("a swallowed conversion", "try:", "    b = a", "    int(b)", "except ValueError: pass", "open(«'/srv/' + b»)"),
		nodeRoute("final blocks within one another",
			strings.Repeat("try { if (a.includes('..')) return } finally { ", 60)+nodeReadFails+strings.Repeat(" }", 60)),
	})
}

func TestValuesThatAreStored(t *testing.T) {
	const types = "type inner struct{ name string }\ntype outer struct{ inner; kept inner }\n"
	golang := func(name, body string) scantest.Case {
		c := goRoute(name, body)
		c.Text += types
		return c
	}
	scantest.Run(t, Scanners, []scantest.Case{
		golang("in an embedded struct", "o := outer{inner: inner{name: a}}; «os.Open(o.name)»"),
		golang("in a named one", "o := outer{kept: inner{name: a}}; os.Open(o.name)"),
		golang("in a field's field", "var o outer; o.kept.name = a; «os.Open(o.kept.name)»"),
		nodeRoute("at a list's place", "const all = ['sh', '-c', '']; all[2] = a; «execFile(all[0], all.slice(1))»"),
		nodeRoute("for the next round", "let last = null; for (const name of a) { if (last) «fs.rmSync(last)»; last = name }"),
		nodeRoute("by Array.from", "Array.from(a, (name) => «fs.rmSync(name)»)"),
		nodeRoute("by a replacement that keeps it", `a = a.replace(/[^a-z]/g, (c) => wanted(c) ? c : '_'); `+nodeReadFails),
		nodeRoute("by one that keeps or pastes", `«exec(template.replace(/<(\w+)>/g, (all, key) => key === 'a' ? a : all))»`),
		nodeRoute("by Array.from, in order", "execFile('git', Array.from(['log', '--', a]))"),
		pythonRoute("in a default list", "all = {}", "all.setdefault('x', []).append(a)", "«open(all['x'][0])»"),
		pythonRoute("in a buffer", "import io", "text = io.StringIO()", "text.write(a)", "«os.system('ls ' + text.getvalue())»"),
		goRoute("as one of several results", `two := func() (string, string) { return "x", a }; func(_, name string) { «os.Open(name)» }(two())`),
		pythonRoute("in a copy of the request", "copy = dict(request.json)", "copy['a'] = 'x'", "«open(request.json['a'])»"),
		pythonRoute("in a copy of a variable", "d = request.json", "masked = d.copy()", "masked['a'] = 'x'", "«open(d['a'])»"),
		pythonRoute("by a dataclass", "class Place:", "    name: str", "    def __post_init__(self): self.path = self.name", "«open(Place(a).path)»"),
		pythonRoute("as an argument, and no complaint", "args = []", "if a: args.append(a)", "if not args: return", "«os.system('ls ' + a)»"),
	})
}

func TestPiecesThatAreToldApart(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		pythonRoute("cut at different texts", "if not a.split('/')[0].isalnum(): return", "a = a.split('?')[0]", pythonOpenFails),
		goRoute("before and after a cut", `first, rest, _ := strings.Cut(a, ":"); if first != "x" { return }; «os.Open(rest)»`),
		nodeRoute("the first place and a counter's", "if (a[0].includes('..')) return; for (let i = 0; i < a.length; i++) fs.rmSync(«'/srv/' + a[i]»)"),
		nodeRoute("dots at the start and after a slash", `a = a.replace(/\/\.+/g, '/_'); `+nodeReadFails),
		pythonRoute("a text and its characters", "if not '0' <= a <= '9': return", pythonOpenFails),
		pythonRoute("all but digits taken out", `a = re.sub(r'\D', '', a)`, pythonOpen),
		goRoute("an upload's name in a command", `_, h, _ := r.FormFile("f"); «exec.Command("sh", "-c", "ls "+h.Filename)»`),
		goRoute("an upload's name in a path", `_, h, _ := r.FormFile("f"); a = h.Filename; `+goOpen),
	})
}
