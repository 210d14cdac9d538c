package code

import (
	"testing"

	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestChainedRoutes(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		fails("Hono", "a.js", nodeImports+"import { Hono } from 'hono'\nnew Hono().get('/', (x) => 1).post('/', (x) => «exec('ls ' + x.req.query('a'))»)", nodeApp),
		fails("Express", "a.js", expressApp+"app.route('/').get((x, y) => 1).post((x, y) => «exec('ls ' + x.query.a)»)", nodeApp),
		fails("Elysia", "a.js", nodeImports+"import { Elysia } from 'elysia'\n"+
			"new Elysia().use(auth).get('/', () => 1).post('/', ({ body, user }) => { fs.rmSync(user.home); fs.rmSync(«'/srv/' + body.a») })", nodeApp),
	})
}

const mcpServer = nodeImports + "import { z } from 'zod'; import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'; const server = new McpServer()\n"

func TestToolsInRegistries(t *testing.T) {
	const (
		dispatch = "\nserver.setRequestHandler('tools/call', (call) => tools.get(call.params.name)(call.params.arguments))"
		module   = "import fs from 'fs'; import { z } from 'zod'\nexport const schema = { a: z.string(), n: z.number() }\n"
	)
	scantest.Run(t, Scanners, []scantest.Case{
		fails("a map that is filled", "a.js", mcpServer+"const tools = new Map(); tools.set('a', ({ a }) => «fs.rmSync(a)»)"+dispatch, nodeApp),
		fails("a map of pairs", "a.js", mcpServer+"const tools = new Map([['a', ({ a }) => «fs.rmSync(a)»]])"+dispatch, nodeApp),
		fails("a map of paths", "a.js", nodeHandler("fs.rmSync(new Map([['a', '/srv/a']]).get(a))"), nodeApp),
		fails("a module", "src/mcp/tools/a.js", module+"export const handler = ({ a, n }) => { fs.rmSync('/srv/' + n); «fs.rmSync(a)» }", nodeApp),
		fails("a module elsewhere", "src/jobs/a.js", module+"export const handler = ({ a }) => fs.rmSync(a)", nodeApp),
	})
}

func TestArgumentsOfTools(t *testing.T) {
	tool := func(schema, body string) string {
		return mcpServer + "server.tool('a', { a: " + schema + " }, ({ a, root, cwd }) => { " + body + " })"
	}
	const below = "const p = path.resolve(a); if (!«p.startsWith(base)») throw 1; fs.rmSync(p)"
	scantest.Run(t, Scanners, []scantest.Case{
		fails("a prefix in a command", "a.js", tool("z.string().startsWith('https://')", "«exec('curl ' + a)»"), nodeApp),
		fails("a prefix is no option", "a.js", tool("z.string().startsWith('https://')", "execFile('curl', [a])"), nodeApp),
		warns("a root that the caller chooses", "a.js", tool("z.string()", "const base = path.resolve(root); "+below), nodeApp),
		fails("a root below the server's", "a.js", tool("z.string()", "const base = path.resolve('/srv', path.basename(root)); "+below), nodeApp),
		warns("a tilde", "a.js", "import os from 'os'\n"+tool("z.string()", "«fs.readdirSync(path.join(os.homedir(), cwd.slice(1)))»"), nodeApp),
		fails("below the home folder", "a.js", "import os from 'os'\n"+tool("z.string()", "fs.readdirSync(«path.join(os.homedir(), cwd)»)"), nodeApp),
	})
}

func TestGuardsOfNest(t *testing.T) {
	controller := func(parameter string) string {
		return nodeImports + "import { Param, UseGuards } from '@nestjs/common'; import { Owner } from './owner'\n" +
			"class Files {\n  @UseGuards(Owner)\n  get(@Param('" + parameter + "') " + parameter + ": string) { fs.readFileSync(«'/srv/' + " + parameter + "») }\n}"
	}
	guard := func(then string) map[string]string {
		return map[string]string{"package.json": "{}", "owner.ts": "export class Owner { async canActivate(context) { const id = context.request.params.boxId\n" +
			"const box = await this.db.box.findUnique({ where: { id } })\n" + then + "\nreturn true } }"}
	}
	scantest.Run(t, Scanners, []scantest.Case{
		warns("a record must have it", "a.ts", controller("boxId"), guard("if (!box) throw new NotFound()")),
		fails("none need have it", "a.ts", controller("boxId"), guard("if (!box) return true")),
		fails("another parameter", "a.ts", controller("fileId"), guard("if (!box) throw new NotFound()")),
	})
}

func TestParametersOfPythonRoutes(t *testing.T) {
	view := func(parameter, body string) string {
		return "from flask import Flask\napp = Flask('a')\n@app.route('/')\n@supply\ndef f(" + parameter + "):\n    " + body + "\n"
	}
	upload := func(check string) string {
		return "from fastapi import FastAPI, UploadFile\napp = FastAPI()\ndef save(file: UploadFile):\n    open(«'/srv/' + file.filename», 'wb')\n" +
			"@app.post('/')\ndef f(file: UploadFile):\n    if " + check + ": return\n    save(file)\n"
	}
	scantest.Run(t, Scanners, []scantest.Case{
		fails("a service", "a.py", view("site: SiteContext", "open(site.root)"), pythonProgram),
		fails("a model", "a.py", view("body: Page", "«open(body.root)»"), pythonProgram),
		warns("an upload that the caller checks", "a.py", upload("'/' in file.filename"), pythonProgram),
		fails("one that it does not", "a.py", upload("not file.filename"), pythonProgram),
	})
}

func TestWalkersOfArchives(t *testing.T) {
	walker := func(name string) map[string]string {
		return map[string]string{"go.mod": goModule["go.mod"], "walk/walk.go": `package walk
import "archive/zip"
func each(r *zip.Reader, visit func(*zip.File)) { for _, f := range r.File { visit(f) } }
func Names(file string, visit func(string)) { r, _ := zip.NewReader(nil, 0); each(r, func(f *zip.File) { visit(` + name + ") }) }\n"}
	}
	unpack := func(path string) string {
		return "package a\nimport (\"os\"; \"example.com/a/walk\")\nfunc f() { walk.Names(\"a.zip\", func(name string) { os.Create(" + path + ") }) }\n"
	}
	scantest.Run(t, Scanners, []scantest.Case{
		fails("an entry's name", "a.go", unpack(`«"/srv/" + name»`), walker("f.Name")),
		fails("a constant", "a.go", unpack(`"/srv/" + name`), walker(`"a"`)),
	})
}

func TestClassThatNamesItself(t *testing.T) {
	file := func(check string) map[string]string {
		return map[string]string{"package.json": "{}", "file.js": "module.exports = class File { constructor(name) { " + check +
			"; this.path = name } static of(name) { return new File(name) } }"}
	}
	const head = "const File = require('./file')\n"
	scantest.Run(t, Scanners, []scantest.Case{
		fails("checks", "a.js", head+nodeHandler("exec('ls ' + File.of(a).path)"), file(`if (!/^\w+$/.test(name)) throw 1`)),
		fails("does not check", "a.js", head+nodeHandler("«exec('ls ' + File.of(a).path)»"), file("")),
	})
}
