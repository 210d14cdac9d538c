package code

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestListsThatStayEmpty(t *testing.T) {
	const all = "all = request.json['all']"
	scantest.Run(t, Scanners, []scantest.Case{
		pythonRoute("a helper's", "def why(n):", "    bad = []", "    if not n.isalnum(): bad.append(1)", "    return bad", "if why(a): return", pythonOpen),
		pythonRoute("of the bad elements", all, "if [n for n in all if not n.isalnum()]: return", "for a in all: "+pythonOpen),
		pythonRoute("of some other elements", all, "if [n for n in all if n.isalnum()]: return", "for a in all: "+pythonOpenFails),
		nodeRoute("only if all are bad", "const bad = []; for (const n of a) if (n.includes('..')) bad.push(n); if (bad.length === a.length) return; "+nodeReadFails),
	})
}

func TestVerdictsThatHelpersActOn(t *testing.T) {
	with := func(c scantest.Case, answer string) scantest.Case {
		c.Text += "func check(s string) error { if strings.Contains(s, \"..\") { return &refusal{} }; return nil }\n" +
			"func failed(err error) bool { if err == nil { return false }; return " + answer + " }\n"
		return c
	}
	scantest.Run(t, Scanners, []scantest.Case{
		with(goRoute("that says so", "if failed(check(a)) { return }; "+goOpen), "true"),
		with(goRoute("that goes on", "if failed(check(a)) { return }; "+goOpenFails), "false"),
	})
}

func TestLoopsThatCheck(t *testing.T) {
	roots := func(onFailure string) []string {
		return []string{
			"p, ok = Path(a).resolve(), False", "for root in roots():", "    try:", "        p.relative_to(root)", "        ok = True", "        break",
			"    except ValueError:", "        " + onFailure, "if not ok: return",
		}
	}
	scantest.Run(t, Scanners, []scantest.Case{
		goRoute("over constants", `for _, c := range []string{"/", ".."} { a = strings.ReplaceAll(a, c, "_") }; `+goOpen),
		goRoute("over what may be nothing", `for range others() { a = strings.ReplaceAll(a, "/", "_") }; `+goOpenFails),
		nodeRoute("over what a filter has left", "for (const name of ['x', 'y'].filter(wanted)) a = name; "+nodeReadFails),
		pythonRoute("for a root", append(roots("continue"), "open(p)")...),
		pythonRoute("that also accepts failure", append(roots("ok = True"), "«open(p)»")...),
	})
}

func TestQuestionsOfShape(t *testing.T) {
	const shell, shellFails = "os.system(f'tail -n {a} x')", "«os.system(f'tail -n {a} x')»"
	scantest.Run(t, Scanners, []scantest.Case{
		pythonRoute("a number", "if not isinstance(a, (int, float)): return", shell),
		pythonRoute("a text", "if not isinstance(a, str): return", shellFails),
		pythonRoute("a list of arguments", "import subprocess", "def run(c):", "    if isinstance(c, str): os.system(c)", "    else: subprocess.run(c)", "run(['echo', a])"),
		pythonRoute("a key that may be missing", "d = request.json", "if 'a' in d and not d['a'].isalnum(): return", "open(d.get('a', 'x'))"),
		pythonRoute("another key", "d = request.json", "if 'b' in d and not d['a'].isalnum(): return", "«open(d.get('a', 'x'))»"),
		nodeRoute("one piece", "if (a.split('/').length > 1) return; "+nodeRead),
		nodeRoute("two pieces", "if (a.split('/').length > 2) return; "+nodeReadFails),
		goRoute("the first character", `if a[0] < 'a' || a[0] > 'z' { return }; exec.Command("git", "checkout", a)`),
		goRoute("only the first", `if a[0] < 'a' || a[0] > 'z' { return }; `+goOpenFails),
		goRoute("base64 for addresses", `if _, err := base64.URLEncoding.DecodeString(a); err != nil { return }; `+goOpen),
		goRoute("what that spells", `b, err := base64.URLEncoding.DecodeString(a); if err != nil { return }; a = string(b); `+goOpenFails),
		nodeRoute("runs of dots", `a = a.replace(/\.{2,}/g, '.'); `+nodeRead),
		nodeRoute("pairs of dots", `a = a.replace(/\.\./g, '.'); `+nodeReadFails),
	})
}

func TestTypesThatNothingEnforces(t *testing.T) {
	route := func(body string) string { return expressApp + "app.post('/', (req, res) => { " + body + " })" }
	scantest.Run(t, Scanners, []scantest.Case{
		warns("a cast", "a.ts", route("const { pid } = req.body as { pid: number }; «exec('kill ' + pid)»"), nodeApp),
		fails("a conversion", "a.ts", route("const pid: number = Number(req.body.pid); exec('kill ' + pid)"), nodeApp),
	})
}

func TestPiecesAndPrograms(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		nodeRoute("two pieces", "const [x, y] = a.split('/'); fs.rmSync(«path.join('/srv', x, y)»)"),
		warns("two in one name", "a.js", nodeHandler("const [x, y] = a.split('/'); fs.rmSync(«`/srv/${x}-${y}`»)"), nodeApp),
		pythonRoute("all of them, checked", "parts = a.split('/')", "if '..' in parts: return", "open(os.path.join('/srv', *parts))"),
		nodeRoute("a program's path", "execFile('rm', ['-rf', «path.join('/srv', a)»])"),
		nodeRoute("a program's address", "execFile('ping', ['https://example.com/' + a])"),
		nodeRoute("what a pattern finds", `a.replace(/<(.*)>/g, (_, name) => fs.readFileSync(«'/srv/' + name»))`),
	})
}

func TestLibrariesThatMakeValuesSafe(t *testing.T) {
	node := func(name, imports, body string) scantest.Case {
		return fails(name, "a.js", imports+";"+nodeHandler(body), nodeApp)
	}
	golang := func(name, library, body string) scantest.Case {
		c := goRoute(name, body)
		c.Text = strings.Replace(c.Text, `import (`, `import ("`+library+`"; `, 1)
		return c
	}
	scantest.Run(t, Scanners, []scantest.Case{
		node("a date", "import dayjs from 'dayjs'", "a = dayjs(a).format('YYYY'); "+nodeRead),
		node("a date's format", "import dayjs from 'dayjs'", "a = dayjs().format(a); "+nodeReadFails),
		node("an object's id", "import { ObjectId } from 'mongodb'", "a = new ObjectId(a).toString(); "+nodeRead),
		nodeRoute("a stored field", "a = store.hget('names', a); "+nodeRead),
		nodeRoute("a narrow group", `a.replace(/<(\w+)>/g, (_, name) => fs.readFileSync('/srv/' + name))`),
		golang("a list", "github.com/samber/lo", `if !lo.Contains([]string{"x"}, a) { return }; `+goOpen),
		golang("a hash", "github.com/cespare/xxhash/v2", "a = show(xxhash.Sum64String(a)); "+goOpen),
		pythonRoute("a slug", "from django.core.validators import validate_slug", "validate_slug(a)", pythonOpen),
		pythonRoute("names that match", "import fnmatch", "for a in fnmatch.filter(os.listdir('/srv'), a): "+pythonOpen),
		nodeRoute("a downloader's option", "«execFile('yt-dlp', ['-x', a])»"),
		nodeRoute("its format, and its address after the options", "execFile('yt-dlp', ['-f', a, '--', a])"),
	})
}

func TestSchemasWithChoices(t *testing.T) {
	parsed := func(name, schema, use string) scantest.Case {
		return fails(name, "a.js", "import { z } from 'zod'; const word = z.string().regex(/^\\w+$/);"+nodeHandler("a = "+schema+".parse(a); "+use), nodeApp)
	}
	scantest.Run(t, Scanners, []scantest.Case{
		parsed("a union with any text", "z.union([word, z.string()])", nodeReadFails),
		parsed("or any text", "word.or(z.string())", nodeReadFails),
		parsed("or a number", "word.or(z.number())", nodeRead),
	})
}

func TestSetsOfInput(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		pythonRoute("unknown keys are refused", "d = request.get_json()", "if set(d) - {'a', 'b'}: return", "«open(d['a'])»"),
		pythonRoute("as a subset", "if not set(request.args) <= {'a', 'b'}: return", pythonOpenFails),
		pythonRoute("unknown names are refused", "all = request.json['all']", "if set(all) - {'x.txt', 'y.txt'}: return", "for a in all: "+pythonOpen),
		pythonRoute("what two have in common", "for a in set(request.json['a']).intersection(request.json['b']): "+pythonOpenFails),
	})
}

func TestUploadsInCommands(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		goRoute("the content", `file, _, _ := r.FormFile("f"); «exec.Command("sh", "-c", "echo "+textOf(file))»`),
		goRoute("a header", `_, h, _ := r.FormFile("f"); «exec.Command("sh", "-c", "echo "+h.Header.Get("Content-Type"))»`),
	})
}
