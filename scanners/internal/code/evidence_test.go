package code

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

// warns and fails are cases in a project, of which files are the manifest and any other parts.
func warns(name, path, text string, files map[string]string) scantest.Case {
	return scantest.Case{Name: name, Path: path, Text: text, Files: files, Severity: finding.Warning}
}

func fails(name, path, text string, files map[string]string) scantest.Case {
	return scantest.Case{Name: name, Path: path, Text: text, Files: files, Severity: finding.Error}
}

var (
	nodeApp       = map[string]string{"package.json": `{"private": true}`}
	goModule      = map[string]string{"go.mod": "module example.com/a\n"}
	pythonLibrary = map[string]string{"pyproject.toml": "[build-system]\n[project]\nname = 'a'\n"}
	pythonProgram = map[string]string{"pyproject.toml": "[build-system]\n[project]\nname = 'a'\n[project.scripts]\na = 'a:main'\n"}
)

const expressApp = nodeImports + "import express from 'express'; const app = express();\n"

func TestShellsWithoutInput(t *testing.T) {
	const (
		pack     = "import os\ndef pack(name):\n    «os.system('tar cf x ' + name)»\n"
		called   = pack + "def main():\n    pack(ask())\nif __name__ == '__main__':\n    main()\n"
		goRun    = "package a\nimport \"os/exec\"\n// Run runs a command.\nfunc Run(line string) { «exec.Command(\"sh\", \"-c\", line)».Run() }\n"
		exported = nodeImports + "export function list(a) { «exec('ls ' + a)» }"
	)
	browser := func(manifest string) map[string]string {
		return map[string]string{"ui/package.json": manifest, "ui/playwright.config.ts": ""}
	}
	scantest.Run(t, Scanners, []scantest.Case{
		warns("a program's own value", "a.js", builtShell, nodeApp),
		fails("a loose file's", "a.js", builtShell, nil),
		warns("a Go program's argument", "main.go", goProgram, goModule),
		warns("a callback", "a.js", nodeImports+"function list(o) { «exec('ls ' + o.dir)» }\nprogram.action(list)", nodeApp),
		warns("a command's action", "a.js", nodeImports+"program.action(async (dir) => «exec('ls ' + dir)»)", nodeApp),
		fails("an unknown library's callback", "a.js", nodeImports+"bot.hears('ls', async (message) => «exec('ls ' + message.text)»)", nodeApp),
		fails("a listener", "a.js", nodeImports+"function list(m) { «exec('ls ' + m.dir)» }\nqueue.consume('jobs', list)", nodeApp),
		fails("a method that nothing calls", "a.js", nodeImports+"export class A { list(a) { «exec('ls ' + a)» } }", nodeApp),
		fails("only exported", "a.js", nodeImports+"// Usage: list(a).\nfunction list(a) { «exec('ls ' + a)» }\nmodule.exports = {\n  list,\n}", nodeApp),
		warns("a program's function", "a.py", called, pythonProgram),
		fails("a library's function", "a.py", called, pythonLibrary),
		fails("a program's function that nothing calls", "a.py", pack+"__all__ = ['pack']\n", pythonProgram),
		warns("a program's runner that nothing calls", "a.py", "import os\ndef run(line):\n    «os.system(line)»\n", pythonProgram),
		warns("a browser suite's helper", "ui/utils.js", exported, browser(`{"name": "a"}`)),
		fails("an application with browser tests", "ui/utils.js", exported, browser(`{"name": "a", "scripts": {"start": "node ."}}`)),
		warns("a command", "a.py", "import click, os\n@click.command()\ndef pack(name):\n    «os.system('tar cf x ' + name)»\n", pythonProgram),
		fails("a library's runner that nothing calls", "a.go", goRun, goModule),
		warns("a library's runner of constants", "a.go", goRun+"func Sync() { Run(\"sync\") }\n", goModule),
		fails("a library's runner of built text", "a.go", goRun+"func List(dir string) { Run(\"ls \" + dir) }\n", goModule),
		warns("a script's listing", "scripts/a.js", nodeImports+"for (const a of fs.readdirSync('src')) «exec('tsc ' + a)»", nodeApp),
		fails("a program's listing", "a.js", nodeImports+"for (const a of fs.readdirSync(dir)) «exec('wc ' + a)»", nodeApp),
	})
}

func TestShellsThatAreMeantToRunInput(t *testing.T) {
	tool := func(name, script string) string {
		return "import os\nfrom mcp.server.fastmcp import FastMCP\napp = FastMCP('a')\n@app.tool()\ndef run(" + name + ": str):\n    «os.system(" + script + ")»\n"
	}
	script := func(value string) string {
		return nodeHandler("«execFile('osascript', ['-e', `say \"${" + value + "}\"`])»")
	}
	scantest.Run(t, Scanners, []scantest.Case{
		warns("a tool's command", "a.py", tool("command", "command"), pythonProgram),
		fails("a tool's other argument", "a.py", tool("branch", "branch"), pythonProgram),
		fails("a pasted command", "a.py", tool("command", "'adb shell ' + command"), pythonProgram),
		warns("an administrator's console", "a.js", expressApp+"app.post('/', requireAdmin, (req, res) => «exec(req.body.line)»)", nodeApp),
		fails("an administrator's pasted value", "a.js", expressApp+"app.post('/', requireAdmin, (req, res) => «exec('ls ' + req.body.a)»)", nodeApp),
		fails("anyone's console", "a.js", expressApp+"app.post('/', (req, res) => «exec(req.body.command)»)", nodeApp),
		fails("a tool with options after its function", "a.js", nodeImports+"server.tool('a', shape, (args) => fs.rmSync(«path.join(root, args.a)»), { title: 'a' })", nodeApp),
		warns("escaped for an interpreter", "a.js", script(`a.replace(/"/g, '\\"')`), nil),
		fails("not escaped", "a.js", script("a"), nil),
		{Name: "a setting of git", Path: "a.js", Text: nodeHandler("execFile('git', ['config', '--global', 'user.name', a])")},
		fails("a key after a file's name", "a.js", nodeHandler("«execFile('git', ['config', '--file', '.gitmodules', a])»"), nil),
		fails("a key of git", "a.js", nodeHandler("«execFile('git', ['config', '--global', a, 'b'])»"), nil),
	})
}

func TestContainmentTestsInUse(t *testing.T) {
	route := func(test string) string {
		return expressApp + "app.get('/', (req, res) => { const p = path.resolve(root, req.query.a); if (!«" + test + "») return; fs.readFileSync(p) })"
	}
	own := func(test, otherwise string) string {
		return nodeImports + "const root = path.resolve(dir);\nfunction drop(a) { const p = path.resolve(a); if (!«" + test + "») " + otherwise + "; fs.unlinkSync(p) }\n"
	}
	const correct, wrong = "p.startsWith(root + path.sep)", "p.startsWith(root)"
	scantest.Run(t, Scanners, []scantest.Case{
		warns("correct, on a request", "a.js", route(correct), nodeApp),
		fails("wrong, on a request", "a.js", route(wrong), nodeApp),
		warns("correct, on own paths", "a.js", own(correct, "throw new Error()")+"drop(ask())", nodeApp),
		fails("correct, with no caller", "a.js", own(correct, "throw new Error()"), nodeApp),
		fails("wrong, and refuses", "a.js", own(wrong, "throw new Error()")+"drop(ask())", nodeApp),
		warns("wrong, and skips own paths", "a.js", own(wrong, "return")+"drop(ask())", nodeApp),
		fails("correct, in a helper of a function with no caller", "a.js", nodeImports+"const within = (p) => «"+correct+"»\n"+
			"export function drop(a) { const p = path.resolve(a); if (!within(p)) throw new Error(); fs.unlinkSync(p) }", nodeApp),
		fails("a use in another arm", "a.js", expressApp+"app.get('/', (req, res) => { const p = «path.resolve(root, req.query.a)»; "+
			"if (req.query.b) { if (!«"+wrong+"») throw new Error(); fs.readFileSync(p) } else fs.unlinkSync(p) })", nodeApp),
		fails("not normalised, on a request", "a.js", expressApp+
			"app.get('/', (req, res) => { const p = req.query.a; if (!«p.startsWith(root + path.sep)») return; fs.readFileSync(p) })", nodeApp),
		fails("an archive makes links", "a.js", nodeImports+"zip.on('entry', (e) => { const p = path.resolve(root, e.name); if (!«"+correct+"») return; "+
			"«fs.symlinkSync(e.linkname, p)» })", nodeApp),
	})
}

func TestPathsThatAreMeantToBeAnywhere(t *testing.T) {
	const read = "fs.readFileSync(«path.join(root, req.query.a)»)"
	tools := func(others int) string {
		return "from mcp.server.fastmcp import FastMCP\napp = FastMCP('a')\n@app.tool()\ndef show(filename: str):\n    «open(filename)»\n" +
			strings.Repeat("@app.tool()\ndef other(filename: str): pass\n", others)
	}
	relayed := func(first string) map[string]string {
		return map[string]string{
			"server.js": "import { " + first + " } from './" + first + ".js';\nfunction f(req, res) { " + first + "(req.query.a) }",
			"c.js":      "import { b } from './b.js';\nexport function c(name) { b(name) }",
			"b.js":      "import { a } from './a.js';\nexport function b(name) { a(name) }",
		}
	}
	const store = nodeImports + "export function a(name) {\n\n\n\n\nfs.unlinkSync(«path.join(root, name)») }"
	scantest.Run(t, Scanners, []scantest.Case{
		warns("a folder picker", "a.js", nodeHandler("«fs.readdirSync(a)»"), nil),
		fails("a listing below a root", "a.js", nodeHandler("fs.readdirSync(«path.join(root, a)»)"), nil),
		warns("the project to work on", "a.js", nodeHandler("«fs.readFileSync(path.join(req.query.projectRoot, 'a.json'))»"), nil),
		fails("a file of the project", "a.js", nodeHandler("«fs.readFileSync(req.query.projectFilePath)»"), nil),
		fails("a request's must be absolute", "a.js", nodeHandler("if (!path.isAbsolute(a)) return; «fs.readFileSync(a)»"), nodeApp),
		fails("must not be absolute", "a.js", nodeHandler("if (path.isAbsolute(a)) return; «fs.readFileSync(a)»"), nodeApp),
		warns("an administrator's", "a.py", "from flask import request\n@app.route('/')\n@admin_required\ndef f():\n    «open(request.args['a'])»\n", nil),
		fails("an administrator's, below a root", "a.js", expressApp+"app.get('/', requireAdmin, (req, res) => "+read+")", nodeApp),
		fails("a user's", "a.py", "from flask import request\n@app.route('/')\n@login_required\ndef f():\n    «open(request.args['a'])»\n", nil),
		fails("one of many tools for files", "a.py", tools(5), pythonProgram),
		fails("through four files", "a.js", store, relayed("c")),
		fails("a path that only names administrators", "a.js", expressApp+"app.get('/admin/log', (req, res) => «fs.readFileSync(req.query.a)»)", nodeApp),
		fails("a blueprint that only names them", "a.py", "from flask import request\n@admin.route('/admin')\ndef f():\n    «open(request.args['a'])»\n", nil),
		warns("a test's server", "test/a.js", nodeHandler(read), nodeApp),
		fails("an example", "examples/a.js", nodeHandler(read), nodeApp),
		fails("a script's archive", "scripts/a.js", nodeImports+"zip.on('entry', (e) => fs.writeFileSync(«path.join(root, e.name)», ''))", nodeApp),
		fails("the server", "src/a.js", nodeHandler(read), nodeApp),
	})
}

func TestChecksThatAreNotUnderstood(t *testing.T) {
	const use = "fs.unlinkSync(«path.join(root, a)»)"
	validator := func(body, call string) string {
		return nodeHandler(call+"; "+use) + "\nfunction isValidName(a) { " + body + " }"
	}
	const leaves = "if (!isValidName(a)) return"
	option := func(options string) string {
		return nodeImports + "function run(a, o) { if (o.clean) «fs.unlinkSync(a)»\n\n\n\n\n}\nfunction f(req, res) { run(req.query.a, " + options + ") }"
	}
	scantest.Run(t, Scanners, []scantest.Case{
		warns("a validator that asks a library", "a.js", validator("return codec.decode(a).length === 16", leaves), nil),
		fails("a validator that asks for a type", "a.js", validator("return mime.getType(a) === png", leaves), nil),
		fails("a check of rights", "a.js", nodeHandler("acl.checkAccess(req.user, a); "+use), nil),
		fails("its answer only logs", "a.js", validator("return codec.decode(a).length === 16", "if (!isValidName(a)) console.log(a)"), nil),
		fails("a validator that is understood", "a.js", validator("return a.endsWith('.md')", leaves), nil),
		warns("under the same condition", "a.js", nodeHandler("if (mode.strict) { if (a.includes('..')) return } if (mode.strict) "+use), nil),
		fails("under another condition", "a.js", nodeHandler("if (mode.strict) { if (a.includes('..')) return } if (mode.loose) "+use), nil),
		fails("for dots, where it may be absolute", "a.js",
			nodeHandler("if (mode.strict) { if (a.includes('..')) return } if (mode.strict) fs.unlinkSync(«path.resolve(root, a)»)"), nil),
		warns("in a closure after a check", "a.js", nodeHandler("if (b) { if (a.includes('..')) return } later.run = function () { "+use+" }"), nil),
		fails("in a closure", "a.js", nodeHandler("later.run = function () { "+use+" }"), nil),
		warns("a library sorts the path", "a.js", nodeHandler("if (!cache.isCachedFile(a)) return; "+use), nil),
		fails("a library tests its type", "a.js", nodeHandler("if (!media.isImageFile(a)) return; "+use), nil),
		{Name: "the temporary paths of uploads", Path: "a.js", Text: nodeImports + "function f(req, res) { for (const f of req.files.map((f) => " +
			"({ name: f.originalname, temporary: f.path }))) fs.renameSync(f.temporary, «path.join(root, f.name)») }", Severity: finding.Error},
		warns("behind an option that is not given", "a.js", option("{ quiet: true }"), nil),
		fails("behind an option that is given", "a.js", option("{ clean: true }"), nil),
		warns("a stored record's id", "a.js", nodeHandler("const id = a; if (!await store.chat(id)) return; "+use), nil),
		fails("a record that may be missing", "a.js", nodeHandler("const id = a; log(await db.findById(id)); "+use), nil),
		fails("its absence only logs", "a.js", nodeHandler("const id = a; if (!await db.findById(id)) log(); "+use), nil),
		fails("a record that must be missing", "a.js", nodeHandler("const id = a; if (await db.findById(id)) return; "+use), nil),
		warns("a query that throws", "a.js", nodeHandler("const id = a; await db.findUniqueOrThrow({ where: { id } }); "+use), nil),
		warns("a query in steps", "a.js", nodeHandler("const id = a; if (!await db.where({ id }).first()) return; "+use), nil),
		fails("a library tests another type", "a.js", nodeHandler("if (!media.isMarkdownFile(a)) return; "+use), nil),
		fails("parsed twice", "a.js", nodeHandler("a = JSON.parse(JSON.parse(a).meta).name; "+use), nil),
		fails("a cache's key", "a.js", nodeHandler("const id = a; if (cache.get(id)) return; "+use), nil),
		{Name: "a group of an unanchored pattern", Path: "a.js", Text: nodeHandler(`fs.unlinkSync(path.join(root, /v=([\w-]+)/.exec(a)[1]))`)},
	})
}

func TestChecksBeforeHandlers(t *testing.T) {
	const handler = "(req, res) => { fs.unlinkSync(«path.join(root, req.query.name)») })"
	route := func(before string) string { return expressApp + "app.get('/files/a', " + before + ", " + handler }
	fastify := func(name string) string {
		return nodeImports + "import Fastify from 'fastify'; const app = Fastify();\nconst schema = { querystring: { properties: { name: " + name +
			", page: { type: 'integer' } } } }\n\napp.get('/', { schema }, " + handler
	}
	mounted := func(prefix string) string {
		return expressApp + "app.use(" + prefix + "(req, res, next) => { if (req.query.name.includes('..')) return res.end(); next() })\napp.get('/files/a', "
	}
	decorated := func(decorator string) string {
		return "import os\nfrom flask import request\n@app.route('/')\n" + decorator + "\ndef f():\n    os.remove(«os.path.join(root, request.args['name'])»)\n"
	}
	const quiet = "(req, res) => { fs.unlinkSync(path.join(root, req.query.name)) })"
	scantest.Run(t, Scanners, []scantest.Case{
		warns("express-validator", "a.js", route("query('name').trim().isUUID()"), nil),
		fails("for any text", "a.js", route("query('name').isString(), query('page').isInt()"), nil),
		warns("Joi", "a.js", route("celebrate({ query: { name: Joi.string().alphanum() } })"), nil),
		fails("Joi for any text", "a.js", route("celebrate({ query: { name: Joi.string(), page: Joi.number() } })"), nil),
		warns("a narrow pattern", "a.js", route(`query('name').matches(/^[\w-]+$/)`), nil),
		fails("a pattern with dots and slashes", "a.js", route(`query('name').matches(/^[\w./-]+$/)`), nil),
		fails("a pattern of the ending", "a.js", fastify(`{ type: 'string', pattern: '\\.pdf$' }`), nil),
		fails("a message", "a.js", route("query('name').notEmpty().withMessage('must be a valid name')"), nil),
		warns("zod", "a.js", route("validate(z.object({ name: z.string().uuid() }))"), nil),
		warns("JSON Schema", "a.js", fastify("{ type: 'string', pattern: '^[a-z]+$' }"), nil),
		fails("JSON Schema for any text", "a.js", fastify("{ type: 'string' }"), nil),
		warns("a parameter's callback", "a.js", expressApp+"app.param('name', load); app.get('/:name', (req, res) => fs.unlinkSync(«path.join(root, req.params.name)»))", nil),
		{Name: "mounted", Path: "a.js", Text: mounted("") + quiet},
		{Name: "mounted above the route", Path: "a.js", Text: mounted("'/files', ") + quiet},
		fails("mounted elsewhere", "a.js", mounted("'/file', ")+handler, nil),
		warns("a decorator for paths", "a.py", decorated("@validate_path"), nil),
		warns("a decorator for the field", "a.py", decorated("@validate('name')"), nil),
		fails("a decorator for another field", "a.py", decorated("@require_user_id"), nil),
		fails("a decorator that checks nothing", "a.py", "def validate_path(f):\n    return f\n"+decorated("@validate_path"), nil),
		fails("a decorator for something else", "a.py", decorated("@check_login"), nil),
	})
}

func TestToolsThatRestrictTheirCallers(t *testing.T) {
	tool := func(parameters string, body ...string) string {
		return "import os, shutil\nfrom mcp.server.fastmcp import FastMCP\napp = FastMCP('a')\n@app.tool()\ndef f(" + parameters + "):\n    " +
			strings.Join(body, "\n    ") + "\n"
	}
	const write, run = "«open(os.path.join(repo_path, 'a'), 'w')»", "«os.system(command)»"
	scantest.Run(t, Scanners, []scantest.Case{
		warns("any repository", "a.py", tool("repo_path", write), pythonProgram),
		warns("in the home folder", "a.py", tool("repo_path", "if repo_path.startswith('~'): log()", write), pythonProgram),
		fails("tested for dots", "a.py", tool("repo_path", "if '..' in repo_path: return", write), pythonProgram),
		fails("tested for a root", "a.py", tool("repo_path", "if not repo_path.startswith('/srv'): return", write), pythonProgram),
		fails("with dots removed", "a.py", tool("repo_path", "repo_path = repo_path.replace('..', '')", write), pythonProgram),
		fails("tested by its parts", "a.py", tool("repo_path", "if os.path.commonpath([repo_path, ROOT]) != ROOT: return", write), pythonProgram),
		fails("the folder of a file", "a.js", nodeImports+"server.tool('a', shape, (args) => «fs.writeFileSync(path.parse(args.a).dir + '/b', '')»)", nodeApp),
		fails("below a root", "a.py", tool("directory", "open(«os.path.join('/srv', directory, 'a')»)"), pythonProgram),
		fails("a name below the repository", "a.py", tool("repo_path, name", "open(«os.path.join(repo_path, name)»)"), pythonProgram),
		fails("a folder that is removed", "a.py", tool("directory", "«shutil.rmtree(directory)»"), pythonProgram),
		fails("a listing that is confined", "a.py", tool("name", "if '..' in name: return", "«os.listdir(name)»"), pythonProgram),
		warns("must be absolute", "a.py", tool("name", "if not os.path.isabs(name): return", "«open(name)»"), pythonProgram),
		fails("absolute, below a root", "a.py", tool("name", "if not os.path.isabs(name): return", "open(«'/srv' + name»)"), pythonProgram),
		fails("a command from a list", "a.py", tool("command", "if command.split()[0] not in ('ls', 'cat'): return", run), pythonProgram),
		fails("a command with a prefix", "a.py", tool("command", "if not command.startswith('aws '): return", run), pythonProgram),
		fails("a command without a word", "a.py", tool("command", "if 'sudo' in command: return", run), pythonProgram),
		fails("a script's name", "a.py", tool("script_name", "«os.system(script_name + ' -v')»"), pythonProgram),
	})
}

func TestPatternsOfRoutesInOtherFiles(t *testing.T) {
	const handler = "import os, tornado.web\nclass Job(tornado.web.RequestHandler):\n    def get(self, job_id):\n        open(«os.path.join('/srv', job_id)»)\n"
	routes := func(pattern string) map[string]string {
		return map[string]string{"server.py": "from jobs import Job\nROUTES = [(r'/job/(?P<job_id>" + pattern + ")', Job)]\n"}
	}
	scantest.Run(t, Scanners, []scantest.Case{
		warns("digits", "jobs.py", handler, routes(`\d+`)),
		fails("anything", "jobs.py", handler, routes(".+")),
		fails("not seen", "jobs.py", handler, nil),
	})
}

func TestFirstNameOfArchive(t *testing.T) {
	first := func(use string) string {
		return "import os, zipfile\ndef f(a, dest):\n    p = «os.path.join(dest, zipfile.ZipFile(a).namelist()[0])»\n    " + use + "\n"
	}
	scantest.Run(t, Scanners, []scantest.Case{
		warns("as the top folder", "a.py", first("os.listdir(p)"), nil),
		fails("written", "a.py", first("open(p, 'wb')"), nil),
	})
}

func TestArchivesThatAProgramFetches(t *testing.T) {
	const unpacks = "import tarfile\nfrom flask import request\ndef unpack(name): «tarfile.open(name).extractall('/opt')»\n"
	const release = "ADDRESS = 'https://github.com/a/b/releases/download/1/b'\n"
	scantest.Run(t, pythonOnly, []scantest.Case{
		warns("a fixed project's release", "a.py", unpacks+release, pythonProgram),
		warns("an updater", "a/updater.py", unpacks, pythonProgram),
		fails("any project's release", "a.py", unpacks+"ADDRESS = f'https://github.com/{owner}/{name}/releases/latest'\n", pythonProgram),
		fails("a link in a comment", "a.py", unpacks+"# https://github.com/a/b/releases\n", pythonProgram),
		fails("a client's archive too", "a.py", unpacks+release+"def f(): unpack('/up/' + str(request.view_args.get('a')).replace('/', ''))\n", pythonProgram),
		fails("an upload in the same file", "a.py", unpacks+release+"def f(): request.files['a'].save('/up/a.tar')\n", pythonProgram),
		fails("a library's", "a/a.py", unpacks+release, map[string]string{"pyproject.toml": pythonLibrary["pyproject.toml"], "a/__init__.py": ""}),
		fails("in no project", "a.py", unpacks+release, nil),
	})
}

func TestFoldersThatAreCleared(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		asWarning(goRoute("a base name", `os.RemoveAll(«filepath.Join("/srv", filepath.Base(a))»)`)),
		goRoute("a file", `os.Remove(filepath.Join("/srv", filepath.Base(a)))`),
		goRoute("with a suffix", `os.RemoveAll(filepath.Join("/srv", filepath.Base(a)+".d"))`),
		goRoute("not the parent", `if a = filepath.Base(a); a == ".." { return }; os.RemoveAll(filepath.Join("/srv", a))`),
		asWarning(nodeRoute("recursively", "fs.rmSync(«path.join('/srv', path.basename(a))», { recursive: true })")),
		nodeRoute("not recursively", "fs.rmSync(path.join('/srv', path.basename(a)))"),
	})
}

func TestArmsThatDoNotRun(t *testing.T) {
	const checked = `b := r.FormValue("b"); if b != "1" { if strings.Contains(a, "..") { return } }; `
	scantest.Run(t, Scanners, []scantest.Case{
		nodeRoute("a setting that other code may change", "const store = { kind: 'none', use(a) { if (this.kind === 'file') "+nodeReadFails+" } }; store.use(a)"),
		asWarning(goRoute("checked unless it leaves", checked+`if b == "1" { return }; `+goOpenFails)),
		goRoute("checked if it leaves", checked+`if b != "1" { return }; `+goOpenFails),
		asWarning(nodeRoute("not among a folder's names", "if (!fs.readdirSync('/srv').find((n) => n.toLowerCase() === a.toLowerCase())) return; "+nodeReadFails)),
		asWarning(goRoute("a validator's rule", `if err := rules.Var(a, "required,alphanum"); err != nil { return }; `+goOpenFails)),
	})
}

func TestFurtherGoServers(t *testing.T) {
	const method = "func (s *S) Drop(a string, reply *int) error { %s; return nil }\n"
	scantest.Run(t, Scanners, []scantest.Case{
		fails("net/rpc", "a.go", "package a\nimport (\"net/rpc\"; \"os\")\n"+fmt.Sprintf(method, goOpenFails), goModule),
		fails("its form elsewhere", "a.go", "package a\nimport \"os\"\n"+fmt.Sprintf(method, goOpen), goModule),
		fails("an SSH request", "a.go", "package a\nimport (\"golang.org/x/crypto/ssh\"; \"os\")\nfunc f(all <-chan *ssh.Request) { for req := range all { a := string(req.Payload); "+
			goOpenFails+" } }\n", goModule),
	})
}

func TestNamesOfUploads(t *testing.T) {
	const use = "fs.rmSync(«'/srv/' + req.file.originalname»)"
	scantest.Run(t, Scanners, []scantest.Case{
		asWarning(nodeRoute("as multer leaves it", use)),
		asWarning(nodeRoute("as express-fileupload leaves it", "fs.rmSync(«'/srv/' + req.files.a.name»)")),
		nodeRoute("as formidable leaves it", "fs.rmSync(«'/srv/' + req.files.a.originalFilename»)"),
		beside(nodeRoute("with its folders", use), "b.js", "multer({ preservePath: true })"),
		nodeRoute("decoded", "fs.rmSync(«'/srv/' + decodeURIComponent(req.file.originalname)»)"),
		nodeRoute("with its high bytes dropped", "fs.rmSync(«'/srv/' + Buffer.from(req.file.originalname, 'latin1').toString()»)"),
		nodeRoute("in a command", "«exec('ls ' + req.file.originalname)»"),
	})
}

func TestGoPackagesForTests(t *testing.T) {
	const server = "package x\nimport (\"net/http\"; \"os\")\nfunc Serve(r *http.Request) { a := r.FormValue(\"a\"); " + goOpenFails + " }\n"
	scantest.Run(t, Scanners, []scantest.Case{
		warns("imported by no program", "internal/webtest/a.go", server, goModule),
		beside(fails("imported by one", "internal/webtest/a.go", server, goModule), "main.go", "package main\nimport \"example.com/a/internal/webtest\"\nvar _ = webtest.Serve\n"),
		fails("a word that ends so", "internal/latest/a.go", server, goModule),
		fails("one that others may import", "backtest/a.go", server, goModule),
	})
}

func TestDjangoViewsOfOtherFiles(t *testing.T) {
	view := func(name, pattern, use string) scantest.Case {
		return beside(fails(name, "views.py", "class Drop(View):\n    def delete(self, request, a): "+use+"\n", pythonProgram),
			"urls.py", "from django.urls import re_path\nfrom views import Drop\nurlpatterns = [re_path(r'"+pattern+"', Drop.as_view())]\n")
	}
	scantest.Run(t, pythonOnly, []scantest.Case{
		view("a wildcard", "^(?P<a>.*)", pythonOpenFails),
		view("a segment before an extension", "<str:a>.png", pythonOpen),
		view("a word", `^(?P<a>\w+)`, pythonOpen),
	})
}
