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

func TestBodiesThatAreStreamed(t *testing.T) {
	const server = nodeImports + "import http from 'http'\n"
	const read = "function read(stream) { return new Promise((done) => { const all = []; stream.on('data', (b) => all.push(b)).on('end', () => done(Buffer.concat(all))) }) }\n"
	listen := func(parameter, use string) string {
		return server + "export function f(" + parameter + ": http.IncomingMessage) { let text = ''; " +
			parameter + ".on('data', (b) => { text += b }); " + parameter + ".on('end', () => " + use + ") }\nhttp.createServer()"
	}
	scantest.Run(t, Scanners, []scantest.Case{
		fails("in listeners", "a.ts", listen("message", "«fs.rmSync(JSON.parse(text).a)»"), nodeApp),
		fails("a reply", "a.ts", listen("response", "fs.rmSync(JSON.parse(text).a)"), nodeApp),
		fails("in a loop", "a.js", server+"http.createServer(async (x) => { let text = ''; for await (const b of x) text += b; «fs.rmSync(text)» })", nodeApp),
		fails("in a promise", "a.js", server+read+"http.createServer(async (x) => «fs.rmSync(JSON.parse(await read(x)).a)»)", nodeApp),
	})
}

func TestLessCommonEnds(t *testing.T) {
	goFile := func(module, text string) string {
		return "package a\nimport (\"net/http\"; \"os\"; \"" + module + "\")\n" + text
	}
	scantest.Run(t, Scanners, []scantest.Case{
		fails("a handler among Fastify's options", "a.js", nodeImports+"import Fastify from 'fastify'\nFastify().get('/', { handler: (x) => «fs.rmSync(x.query.a)» })", nodeApp),
		fails("a namespace", "a.js", nodeImports+"import { Server } from 'socket.io'\nnew Server().of('/a').on('connection', (s) => s.on('a', (a) => «fs.rmSync(a)»))", nodeApp),
		fails("a file that is packed", "a.js", "import archiver from 'archiver'\n"+nodeHandler("«archiver('zip').file(a)»"), nodeApp),
		fails("the name that it is packed as", "a.js", "import archiver from 'archiver'\n"+nodeHandler("archiver('zip').file('a', { name: a })"), nodeApp),
		fails("gin's form", "a.go", goFile("github.com/gin-gonic/gin", `func f(c *gin.Context) { form, _ := c.MultipartForm(); «os.Remove(form.Value["a"][0])» }`), goModule),
		fails("a decoded form", "a.go", goFile("github.com/gorilla/schema",
			"func f(r *http.Request) { var form struct{ A string }; schema.NewDecoder().Decode(&form, r.PostForm); «os.Remove(form.A)» }"), goModule),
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

func TestImportedAliasesOfDependencies(t *testing.T) {
	alias := func(marker string) map[string]string {
		return map[string]string{"deps.py": "from typing import Annotated\nfrom fastapi import Body, Depends\nclass Site:\n    root: str\nSiteArg = Annotated[Site, " + marker + "]\n"}
	}
	const route = "from fastapi import FastAPI\nfrom deps import SiteArg\napp = FastAPI()\n@app.post('/')\ndef f(site: SiteArg):\n    "
	scantest.Run(t, Scanners, []scantest.Case{
		fails("a dependency", "a.py", route+"open(site.root)\n", alias("Depends(load)")),
		fails("a body", "a.py", route+"«open(site.root)»\n", alias("Body()")),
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

func TestSchemasFromOtherFiles(t *testing.T) {
	schemas := map[string]string{
		"package.json": "{}", "schemas.js": "import { z } from 'zod'\nexport const Id = z.string().regex(/^\\w+$/), Page = z.object({ id: Id, title: z.string() })",
		"names.py": "from typing import Annotated\nfrom pydantic import Field\nName = Annotated[str, Field(pattern=r'^\\w+$')]\nTitle = Annotated[str, Field(pattern='^.+$')]\n",
	}
	const head = "import { Id, Page } from './schemas.js'\n"
	tool := func(typ, use string) string {
		return "from mcp.server.fastmcp import FastMCP\nfrom names import Name, Title\napp = FastMCP('a')\n@app.tool()\ndef f(a: " + typ + "):\n    " + use + "\n"
	}
	scantest.Run(t, Scanners, []scantest.Case{
		fails("spread", "a.js", head+mcpServer+"server.tool('a', { ...Page.shape }, (a) => { fs.rmSync(a.id); «fs.rmSync(a.title)» })", schemas),
		warns("asserted", "a.js", head+nodeHandler("Page.parse(req.body); «fs.rmSync(req.body.id)»"), schemas),
		fails("a field that it leaves open", "a.js", head+nodeHandler("Page.parse(req.body); «fs.rmSync(req.body.title)»"), schemas),
		warns("asked", "a.js", head+nodeHandler("if (Id.safeParse(a).success) «fs.rmSync(a)»"), schemas),
		fails("the answer is ignored", "a.js", head+nodeHandler("Id.safeParse(a); «fs.rmSync(a)»"), schemas),
		fails("a narrow alias", "a.py", tool("Name", "open(a)"), schemas),
		fails("a wide alias", "a.py", tool("Title", "«open(a)»"), schemas),
	})
}
