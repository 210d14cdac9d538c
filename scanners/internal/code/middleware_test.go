package code

import (
	"testing"

	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestValuesStoredOnARequest(t *testing.T) {
	use := func(stores, uses string) string {
		return expressApp + "app.use('/a', (req, res, next) => { " + stores + "; next() })\napp.get('/a/b', (x, y) => " + uses + ")"
	}
	flask := func(check, uses string) string {
		return "from flask import Flask, request, g\napp = Flask('a')\n@app.before_request\ndef load():\n    g.a = request.args['a']\n    " + check +
			"\n@app.route('/')\ndef get():\n    " + uses + "\n"
	}
	hook := func(event, body, uses string) string {
		return nodeImports + "import Fastify from 'fastify'; const app = Fastify()\n" +
			"app.addHook('" + event + "', async (x, reply) => { x.a = x.query.a; " + body + " })\napp.get('/', (x) => " + uses + ")"
	}
	elsewhere := fails("in another file", "a.js", expressApp+"import { pick } from './pick.js'\napp.use(pick)\napp.get('/', (x, y) => «fs.rmSync(x.a)»)", nodeApp)
	elsewhere.Files = map[string]string{"package.json": `{"private": true}`, "pick.js": "export function pick(req, res, next) { req.a = req.query.a; next() }"}
	scantest.Run(t, Scanners, []scantest.Case{
		fails("on the request", "a.js", use("req.a = req.query.a", "«fs.rmSync(x.a)»"), nodeApp),
		fails("in locals", "a.js", use("res.locals.a = req.query.a", "«fs.rmSync(y.locals.a)»"), nodeApp),
		fails("under another name", "a.js", use("req.a = req.query.a", "fs.rmSync(x.b)"), nodeApp),
		fails("cleaned", "a.js", use("req.a = path.basename(req.query.a)", "fs.rmSync(x.a)"), nodeApp),
		fails("checked later", "a.js", use(`req.a = req.query.a; if (!/^\w+$/.test(req.a)) return next(new Error())`, "fs.rmSync(x.a)"), nodeApp),
		fails("a record that was found", "a.js", use("req.a = db.find(req.query.a)", "fs.rmSync(x.a.file)"), nodeApp),
		fails("for other routes", "a.js", use("req.a = req.query.a", "1")+"\napp.get('/b', (x, y) => fs.rmSync(x.a))", nodeApp),
		elsewhere,
		fails("Koa", "a.js", nodeImports+"import Koa from 'koa'; const app = new Koa()\n"+
			"app.use((x, next) => { x.state.a = x.query.a; return next() })\napp.use((x) => «fs.rmSync(x.state.a)»)", nodeApp),
		fails("Hono", "a.js", nodeImports+"import { Hono } from 'hono'; const app = new Hono()\n"+
			"app.use((x, next) => { x.set('a', x.req.query('a')); return next() })\napp.get('/', (x) => «fs.rmSync(x.get('a'))»)", nodeApp),
		fails("Fastify", "a.js", hook("preHandler", "", "«fs.rmSync(x.a)»"), nodeApp),
		fails("Fastify, checked", "a.js", hook("preHandler", `if (!/^\w+$/.test(x.a)) return reply.send()`, "fs.rmSync(x.a)"), nodeApp),
		fails("Fastify, checked too late", "a.js", hook("onResponse", `if (!/^\w+$/.test(x.a)) throw new Error()`, "«fs.rmSync(x.query.a)»"), nodeApp),
		fails("Flask", "a.py", flask("if not g.a: return 'no', 400", "«open(g.a)»"), pythonProgram),
		fails("Flask, checked", "a.py", flask("if not g.a.isalnum(): return 'no', 400", "open(g.a)"), pythonProgram),
	})
}

func TestCallbacksOfParameters(t *testing.T) {
	param := func(body, uses string) string {
		return expressApp + "app.param('a', (req, res, next, a) => { " + body + " })\napp.get('/:a', (x, y) => " + uses + ")"
	}
	scantest.Run(t, Scanners, []scantest.Case{
		fails("uses it", "a.js", param("«fs.rmSync(a)»; next()", "1"), nodeApp),
		fails("stores it", "a.js", param("req.name = a; next()", "«fs.rmSync(x.name)»"), nodeApp),
		fails("checks it", "a.js", param(`if (!/^\w+$/.test(a)) return res.end(); req.name = a; next()`, "fs.rmSync(x.name + x.params.a)"), nodeApp),
		fails("refuses nothing", "a.js", param("console.log(a); next()", "«fs.rmSync(x.params.a)»"), nodeApp),
		warns("may refuse it", "a.js", param("db.load(a, (err) => next(err))", "«fs.rmSync(x.params.a)»"), nodeApp),
	})
}

func TestProcedures(t *testing.T) {
	procedure := func(body string) string {
		return nodeImports + "import { z } from 'zod'; import { open } from './trpc'\n" +
			"export const a = open.input(z.object({ a: z.string(), id: z.string().uuid() })).use(timed).mutation(({ input, ctx }) => " + body + ")"
	}
	scantest.Run(t, Scanners, []scantest.Case{
		fails("a text", "a.ts", procedure("«fs.rmSync(input.a)»"), nodeApp),
		fails("an identifier and the context", "a.ts", procedure("fs.rmSync(input.id + ctx.home)"), nodeApp),
		fails("a database's query", "a.ts", nodeImports+"pool.request().input('a', 1).query((row) => fs.rmSync(row.input))", nodeApp),
	})
}

func TestServerActions(t *testing.T) {
	const server = "'use server';\n" + nodeImports
	scantest.Run(t, Scanners, []scantest.Case{
		fails("exported", "a.ts", server+"export async function a(form: FormData) { «fs.rmSync(form.get('a'))» }", nodeApp),
		fails("its types are not enforced", "a.ts", server+"export const a = async (id: number) => «exec('ls ' + id)»", nodeApp),
		fails("listed", "a.ts", server+"async function a(name) { «fs.rmSync(name)» }\nexport { a }", nodeApp),
		fails("not exported", "a.ts", server+"async function a(name) { fs.rmSync(name) }", nodeApp),
		fails("within a page", "a.tsx", nodeImports+"export function Page(props) { async function a(name) { 'use server'; fs.rmSync(props.a); «fs.rmSync(name)» } }", nodeApp),
		fails("only mentioned", "a.ts", nodeImports+"export function a(name) { log('use server'); fs.rmSync(name) }", nodeApp),
		fails("behind a schema", "a.ts", server+"import { z } from 'zod'\n"+
			"export const a = client.schema(z.string()).action(({ parsedInput, ctx }) => { fs.rmSync(ctx.a); «fs.rmSync(parsedInput)» })", nodeApp),
	})
}

func TestToolsBehindWrappers(t *testing.T) {
	method := func(module, parameter, use string) string {
		return "from " + module + " import Context\nfrom pydantic import Field\nclass Tools:\n    def get(self, ctx: Context, " + parameter + "):\n        " + use + "\n"
	}
	const described = "a: str = Field(description='A name')"
	scantest.Run(t, Scanners, []scantest.Case{
		fails("described", "a.py", method("fastmcp", described, pythonOpenFails), pythonProgram),
		fails("a helper", "a.py", method("fastmcp", "a: str", pythonOpen), pythonProgram),
		fails("another context", "a.py", method("click", described, pythonOpen), pythonProgram),
	})
}
