package code

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/scanners/internal/scantest"
)

// goHandler puts statements in a handler, after some declarations.
func goHandler(declarations, body string) string {
	return `package main
import ("io/fs"; "net"; "net/http"; "net/url"; "os"; "os/exec"; "path/filepath"; "github.com/go-chi/chi/v5"; "github.com/gorilla/mux")
` + declarations + "\nfunc handle(w http.ResponseWriter, r *http.Request) {\n" + body + "\n}\n"
}

func TestRoutersThatCleanPaths(t *testing.T) {
	joins := func(value string) string { return goHandler("", "os.Open(«filepath.Join(root, "+value+")»)") }
	router := func(path, statement string) map[string]string {
		return map[string]string{"go.mod": goModule["go.mod"], path: "package routes\nfunc setUp() { " + statement + " }\n"}
	}
	variable := joins(`mux.Vars(r)["path"]`)
	decoded := goHandler("", "name, _ := url.PathUnescape(mux.Vars(r)[\"path\"])\nos.Open(«filepath.Join(root, name)»)")
	scantest.Run(t, Scanners, []scantest.Case{
		warns("joined", "a.go", variable, goModule),
		warns("pasted below a folder", "a.go", goHandler("", "vars := mux.Vars(r)\nos.Open(«root + \"/\" + vars[\"filename\"]»)"), goModule),
		warns("in a helper", "a.go", goHandler("func name(r *http.Request) string { return mux.Vars(r)[\"file\"] }", "os.Open(«filepath.Join(root, name(r))»)"), goModule),
		warns("cleaning is left on", "a.go", variable, router("routes/a.go", "r.SkipClean(false)")),
		warns("only a test sets variables", "a.go", variable, router("routes/a_test.go", "mux.SetURLVars(r, vars)")),
		fails("cleaning is off", "a.go", variable, router("routes/a.go", "r.SkipClean(true)")),
		fails("cleaning may be off", "a.go", variable, router("routes/a.go", "mux.NewRouter().\nSkipClean(raw)")),
		fails("the program sets variables", "a.go", variable, router("routes/a.go", "mux.SetURLVars(r, vars)")),
		fails("decoded", "a.go", decoded, router("routes/a.go", "r.UseEncodedPath()")),
		fails("a whole path", "a.go", goHandler("", `«os.Open(mux.Vars(r)["path"])»`), goModule),
		fails("a command", "a.go", goHandler("", `«exec.Command("sh", "-c", "cat " + mux.Vars(r)["path"])».Run()`), goModule),
		fails("an option", "a.go", goHandler("", `«exec.Command("git", "fetch", mux.Vars(r)["path"])».Run()`), goModule),
		fails("beside a query", "a.go", joins(`mux.Vars(r)["path"], r.FormValue("name")`), goModule),
		fails("ServeMux's variable", "a.go", joins(`r.PathValue("name")`), goModule),
		fails("ServeMux's path", "a.go", joins("r.URL.Path"), goModule),
		fails("chi's wildcard", "a.go", joins(`chi.URLParam(r, "*")`), goModule),
	})
}

func TestGoCallsKnownByType(t *testing.T) {
	const (
		disk  = "type disk struct{}\nfunc (disk) Open(name string) (fs.File, error) { return os.Open(name) }\n"
		serve = "func serve(files fs.FS, name string) {\nname = name + \".html\"\nfiles.Open(name)\n}\n"
	)
	parsed := func(parser string) string {
		return goHandler("", "a := r.FormValue(\"a\")\nif _, err := "+parser+"(a); err != nil { return }\nos.Open(«filepath.Join(root, a)»)")
	}
	unmarked := strings.NewReplacer("«", "", "»", "").Replace
	scantest.Run(t, Scanners, []scantest.Case{
		fails("one that may be the program's", "a.go",
			goHandler(strings.Replace(disk, "os.Open(name)", "«os.Open(name + \"x\")»", 1)+serve, `serve(assets, r.FormValue("a"))`), goModule),
		fails("the program's own", "a.go", goHandler(strings.Replace(disk, "os.Open(name)", "«os.Open(name + \"x\")»", 1)+serve, `serve(disk{}, r.FormValue("a"))`), goModule),
		fails("a hardware address", "a.go", unmarked(parsed("net.ParseMAC")), goModule),
		fails("a URL", "a.go", parsed("url.Parse"), goModule),
	})
}

func TestDatabaseRows(t *testing.T) {
	route := func(setUp, body string) string {
		return expressApp + setUp + "\napp.get('/', async (req, res) => {\nconst sql = req.query.sql;\n" + body + "\n})"
	}
	const (
		sqlite   = "import sqlite3 from 'sqlite3'; const store = new sqlite3.Database('a');"
		postgres = "import { Pool } from 'pg'; const pool = new Pool();"
		open     = "fs.readFileSync(path.join(root, row))"
		reported = "fs.readFileSync(«path.join(root, req.query.a)»)"
	)
	scantest.Run(t, Scanners, []scantest.Case{
		fails("sqlite3", "a.js", route(sqlite, "store.all(sql, (err, [row]) => "+open+")"), nodeApp),
		fails("better-sqlite3", "a.js", route("import Store from 'better-sqlite3'; const store = new Store('a');", "const [row] = store.prepare(sql).all(req.query.b);"+open), nodeApp),
		fails("pg", "a.js", route(postgres, "const client = await pool.connect(); const row = (await client.query(sql)).rows[0].a;"+open), nodeApp),
		fails("mysql2", "a.js", route("import mysql from 'mysql2/promise'; const pool = mysql.createPool({});", "const [[row]] = await pool.execute(sql);"+open), nodeApp),
		fails("input in a query's callback", "a.js", route(sqlite, "store.all(sql, () => "+reported+")"), nodeApp),
		fails("input after a query", "a.js", route(postgres, "pool.query(sql).then(() => "+reported+")"), nodeApp),
		fails("another library's result", "a.js", route("import engine from 'engine';", "const row = engine.all(sql); fs.readFileSync(«path.join(root, row)»)"), nodeApp),
	})
}

func TestVariablesThatAreSetLater(t *testing.T) {
	route := func(declarations, body string) string {
		return expressApp + declarations + "\napp.get('/', (req, res) => { " + body + " })"
	}
	const (
		store = "import type { Database } from 'sqlite3'; let store: Database | null = null; export function connect(a) { store = a }"
		git   = "import type { SimpleGit } from 'simple-git'; let repo: SimpleGit; export function connect(a) { repo = a }"
	)
	scantest.Run(t, Scanners, []scantest.Case{
		fails("a database", "a.ts", route(store, "store.all(req.query.a, (err, rows) => fs.readFileSync(path.join(root, rows[0])))"), nodeApp),
		fails("a repository", "a.ts", route(git, "«repo.raw(['fetch', req.query.a])»"), nodeApp),
		fails("input is stored in it", "a.ts", route("let job: Job | undefined;", "job = req.body; fs.readFileSync(«path.join(root, job.name)»)"), nodeApp),
		fails("while it is unset", "a.ts", route(store, "if (!store) fs.readFileSync(«path.join(root, req.query.a)»)"), nodeApp),
		fails("once it is set", "a.ts", route(store, "if (store) fs.readFileSync(«path.join(root, req.query.a)»)"), nodeApp),
	})
}

func TestPackagesInHyphenatedFolders(t *testing.T) {
	calls := func(name, folder, pkg, otherImport, statement string) scantest.Case {
		return fails(name, "a.go", "package main\nimport (\"net/http\"; \"os\"; "+otherImport+"\"example.com/a/"+folder+"\")\n"+
			"func handle(w http.ResponseWriter, r *http.Request) { "+statement+" }\n", map[string]string{
			"go.mod":         goModule["go.mod"],
			folder + "/a.go": "package " + pkg + "\nfunc Pick(a string) string { return \"fixed\" }\nfunc Keep(a string) string { return a }\n",
		})
	}
	picks := func(pkg string) string { return "os.Open(" + pkg + `.Pick(r.FormValue("a")))` }
	scantest.Run(t, Scanners, []scantest.Case{
		calls("with an underscore", "file-store", "file_store", "", picks("file_store")),
		calls("run together", "file-store", "filestore", "", picks("filestore")),
		calls("the last word", "file-store", "store", "", picks("store")),
		calls("the first word", "store-v2x", "store", "", picks("store")),
		calls("a last hyphen", "store-", "store", "", picks("store")),
		calls("another import has the last word", "file-store", "file", `"example.org/store"; `, "store.Start(); "+picks("file")),
		calls("that import keeps its name", "file-store", "file", `"example.org/store"; `, "file.Pick(\"\"); «"+picks("store")+"»"),
		calls("input comes back", "file-store", "store", "", `«os.Open(store.Keep(r.FormValue("a")))»`),
	})
}
