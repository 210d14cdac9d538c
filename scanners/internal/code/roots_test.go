package code

import (
	"testing"

	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestRootsThatInputCanMove(t *testing.T) {
	const (
		below  = "p = (root / request.args['b']).resolve()"
		inside = "if not p.is_relative_to(root): return"
	)
	scantest.Run(t, Scanners, []scantest.Case{
		pythonRoute("a folder for each user", "root = («Path('/srv') / a»).resolve()", below, inside, "p.unlink()"),
		pythonRoute("whose name is checked", "if not a.isalnum(): return", "root = (Path('/srv') / a).resolve()", below, inside, "p.unlink()"),
		pythonRoute("of a safe join", "from werkzeug.utils import safe_join", "open(safe_join(«'/srv/' + a», 'x'))"),
		pythonRoute("of a safe join that gets the input", "from werkzeug.utils import safe_join", "open(safe_join('/srv', a))"),
		pythonRoute("of a pattern", "import glob", "for p in glob.glob(«f'/srv/{a}/*'»): os.remove(p)"),
		pythonRoute("of a pattern that is only counted", "import glob", "print(len(glob.glob(f'/srv/{a}/*')))"),
	})
}

func TestPrefixesThatAdmitNothing(t *testing.T) {
	const goFile = "package a\nimport (\"errors\"; \"os\"; \"path/filepath\"; \"strings\")\nfunc main() { remove(os.Args[1], os.Args[2]) }\nfunc remove(root, name string) error {\n"
	const goTest = "p := filepath.Join(root, name)\nif !«strings.HasPrefix(p, filepath.Clean(root))» { return errors.New(\"no\") }\nreturn os.Remove(p) }\n"
	route := func(body string) string {
		return expressApp + "app.get('/', (req, res) => { const p = path.resolve(req.query.a), root = path.resolve(home); " + body + " })"
	}
	scantest.Run(t, Scanners, []scantest.Case{
		fails("the only check", "a.go", goFile+goTest, goModule),
		warns("after the name was checked", "a.go", goFile+"if strings.Contains(name, \"..\") { return errors.New(\"no\") }\n"+goTest, goModule),
		fails("after another check", "a.go", goFile+"if strings.Contains(name, \" \") { return errors.New(\"no\") }\n"+goTest, goModule),
		fails("one that refuses the outside", "a.js", route("if (!«p.startsWith(root)») throw new Error()"), nodeApp),
		warns("one that refuses the inside", "a.js", route("if («p.startsWith(root)») throw new Error()"), nodeApp),
		warns("a walk up to the root", "a.js", route("let at = p; while («at.startsWith(root)») { fs.existsSync(at); at = path.dirname(at) }"), nodeApp),
		warns("the next character is read", "a.js", route("if (!«p.startsWith(root)») throw new Error(); if (p[root.length] !== '/') throw new Error()"), nodeApp),
	})
}

func TestMethodsThatFitAnInterface(t *testing.T) {
	method := func(name, results, joined string) scantest.Case {
		return fails(name, "a.go", `package a
import ("net/http"; "os")
type Store interface {
	Get(ID string) (*Node, error)
}
type disk struct{}
func (disk) Get(key string) (`+results+`, error) {
	os.Open(`+joined+`)
	return nil, nil
}
var store Store
func f(w http.ResponseWriter, r *http.Request) { store.Get(r.FormValue("a")) }
`, goModule)
	}
	scantest.Run(t, Scanners, []scantest.Case{
		method("the same types", "*Node", `«"/srv/" + key»`),
		method("another result", "[]byte", `"/srv/" + key`),
	})
}

func TestFilesThatAreServed(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		goRoute("the address's whole path", `«http.ServeFile(w, r, r.URL.Path)»`),
		goRoute("without its slash", `http.ServeFile(w, r, r.URL.Path[1:])`),
		fails("from a root that input moves", "a.js", expressApp+"app.get('/', (x, y) => y.sendFile('a', { root: «'/srv/' + x.query.a» }))", nodeApp),
		fails("from a fixed root", "a.js", expressApp+"app.get('/', (x, y) => y.sendFile(x.query.a, { root: '/srv' }))", nodeApp),
	})
}

func TestChecksOfAFolder(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		nodeRoute("count for the path", "const p = path.resolve('/srv', a); if (path.dirname(p) !== '/srv') return; fs.rmSync(p)"),
		nodeRoute("not for a command", "if (path.dirname(a) !== 'x') return; «exec('ls ' + a)»"),
		pythonRoute("that there is none", "if os.path.dirname(a): return", pythonOpen),
	})
}

func TestNamesInRoutes(t *testing.T) {
	const chi = "package a\nimport (\"net/http\"; \"os\"; \"github.com/go-chi/chi/v5\")\nfunc f(w http.ResponseWriter, r *http.Request) { "
	scantest.Run(t, Scanners, []scantest.Case{
		warns("one that is called a file", "a.go", chi+`os.Open(«"/srv/" + chi.URLParam(r, "file")») }`, goModule),
		fails("the rest", "a.go", chi+`os.Open(«"/srv/" + chi.URLParam(r, "*")») }`, goModule),
	})
}
