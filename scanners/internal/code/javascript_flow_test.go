package code

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

const jsImports = `import fs from "fs"; import path from "path"; import { exec, execFile, spawn } from "child_process"; import express from "express"` + "\n"

// runSnippets scans each text after the usual imports. Findings must have the level.
func runSnippets(t *testing.T, level finding.Severity, snippets map[string]string) {
	t.Helper()
	for name, text := range snippets {
		scantest.Run(t, jsScanners, []scantest.Case{{Name: name, Path: "a.ts", Text: jsImports + text, Severity: level}})
	}
}

// runInHandler scans each text as the body of a route, in which name is from the request.
func runInHandler(t *testing.T, snippets map[string]string) {
	t.Helper()
	wrapped := map[string]string{}
	for title, text := range snippets {
		before, body, hasPreamble := strings.Cut(text, "\n--\n")
		if !hasPreamble {
			before, body = "", text
		}
		wrapped[title] = before + "\nexpress().get('/', async (q, out) => { let name = q.query.name\n" + body + "\n})"
	}
	runSnippets(t, finding.Error, wrapped)
}

func TestJavaScriptCarriesValues(t *testing.T) {
	runInHandler(t, map[string]string{
		"patterns":        "const { a: [b, ...c], d = name, ...e } = { a: ['x', name], f: name }; fs.rm(b); «fs.rm(c[0])»; «fs.rm(d)»; «fs.rm(e.f)»",
		"spread":          "const o = { ...q.body, b: 'x' }; «fs.rm(o.a)»; fs.rm(o.b); «fs.rm(...[name])»",
		"closure":         "const later = () => name; «fs.rm(later())»",
		"hoisting":        "«fs.rm(get())»; function get() { if (a) { var v = name } return v }",
		"block scope":     "{ const name = 'x'; fs.rm(name) } «fs.rm(name)»",
		"promise":         "«fs.rm(await new Promise((done) => done(name)))»; Promise.resolve(name).then((n) => «fs.rm(n)»)",
		"callback":        "fs.mkdir('x', () => «fs.rm(name)»); setTimeout((n) => «fs.rm(n)», 1, name)",
		"loops":           "for (const n of q.body.all) «fs.rm(n)»; for (const k in q.body) «fs.rm(k)»; Object.keys(q.body).forEach((k) => «fs.rm(k)»)",
		"switch":          "switch (name) { case 'a': case 'b': fs.rm(name); break; default: «fs.rm(name)» }",
		"fall through":    "let p = 'x'; switch (a) { case 1: p = name; case 2: «fs.rm(p)» }",
		"catch":           "try { f() } catch (name) { fs.rm(name) } finally { «fs.rm(name)» }",
		"generator":       "function* each() { yield name } for (const n of each()) «fs.rm(n)»",
		"arguments":       "function first() { return arguments[1] }\n--\n«fs.rm(first(1, name))»; fs.rm(first(name, 'x'))",
		"call and apply":  "const id = (a) => a\n--\n«fs.rm(id.call(null, name))»; «fs.rm(id.apply(null, [name]))»; «fs.rm(id.bind(null, name)())»",
		"class":           "class A { constructor(private n) {} get file() { return this.n } } class B extends A { v = () => this.file }\n--\n«fs.rm(new B(name).v())»; fs.rm(new B('x').v())",
		"prototype":       "function A(n) { this.n = n } A.prototype.get = function () { return this.n }\n--\n«fs.rm(new A(name).get())»; fs.rm(new A('x').get())",
		"whole prototype": "function A() {} A.prototype = { id(n) { return n }, no(n) { return 'x' } }\n--\n«fs.rm(new A().id(name))»; fs.rm(new A().no(name))",
		"namespace":       "namespace N { export const no = (n) => 'x' }\n--\nfs.rm(N.no(name))",
		"map":             "const m = new Map(); m.set('k', name); «fs.rm(m.get('k'))»; fs.rm(new Map([['a', 'x']]).get(name))",
		"promisify":       "import { promisify } from 'node:util'\n--\n«promisify(fs.rm)(name)»",
		"compiled async":  "__awaiter(this, void 0, void 0, function* () { «fs.rm(yield name)» })",
		"declared types":  "enum E { A = 'a' } interface I { n: number; s: string; e: E; u?: 'a' | 'b' }\n--\nconst i: I = q.body; fs.rm(i.n); fs.rm(i.e); fs.rm(i.u); «fs.rm(i.s)»",
		"syntax error":    "const a = b |> c(%)\n«fs.rm(name)»",
	})
}

func TestJavaScriptChecks(t *testing.T) {
	runInHandler(t, map[string]string{
		"dots":               "if (name.includes('..')) return; fs.rm(path.join(root, name)); fs.rm(«path.resolve(root, name)»)",
		"a check that logs":  "if (name.includes('..')) console.log('odd'); fs.rm(«path.join(root, name)»)",
		"pattern":            "if (!/^[\\w-]+$/.test(name)) throw new Error(); fs.rm(name); exec('ls ' + name)",
		"loose pattern":      "if (!name.match(/[\\w-]+/)) return; «fs.rm(name)»",
		"allow list":         "const known = new Set(['a'])\n--\nif (known.has(name)) fs.rm(name)",
		"number":             "if (typeof name !== 'number') return; exec('kill ' + name)",
		"removed":            "fs.rm(name.replace(/[^a-z0-9]/gi, '_')); «fs.rm(name.replace(/[^a-z0-9]/, '_'))»; «fs.rm(name.replace(/\\.\\./g, ''))»",
		"leading dots":       "fs.rm(path.join(root, path.normalize(name).replace(/^(\\.\\.(\\/|\\\\|$))+/, '')))",
		"normalised at root": "fs.rm(path.join(root, path.normalize('/' + name))); fs.rm(path.join(root, path.join('/', name)))",
		"parsed address":     "const { pathname } = new URL(q.url, base); fs.rm(path.join(root, pathname)); fs.rm(«path.join(root, decodeURIComponent(pathname))»)",
		"root option":        "out.sendFile(name, { root }); «out.sendFile(name)»; «out.download(name)»",
		"sanitizer":          "import clean from 'sanitize-filename'\n--\nfs.rm(path.join(root, clean(name)))",
		"schema":             "import { z } from 'zod'; const S = z.object({ a: z.string().uuid(), b: z.string().optional() })\n--\nconst v = S.parse(q.body); fs.rm(v.a); «fs.rm(v.b)»",
		"safe parse":         "import { z } from 'zod'; const S = z.object({ a: z.enum(['x']), b: z.string() })\n--\nconst r = S.safeParse(q.body); fs.rm(r.data.a); «fs.rm(r.data.b)»",
		"quoted":             "import { quote } from 'shell-quote'\n--\nexec('ls -- ' + quote([name])); exec(`ls -- '${name.replace(/'/g, \"'\\\\''\")}'`)",
		"double quotes":      "«exec(`ls \"${name}\"`)»; «exec('ls ' + JSON.stringify(name))»",
		"option":             "«execFile('git', ['log', name])»; execFile('git', ['log', '--', name]); execFile('git', ['log', `--author=${name}`])",
		"dash":               "if (name.startsWith('-')) throw new Error(); execFile('git', ['log', name])",
		"first character":    "if (name[0] === '-' || q.query.b.charAt(0) === '-') return; execFile('git', ['log', name, q.query.b])",
	})
}

func TestJavaScriptSinks(t *testing.T) {
	runInHandler(t, map[string]string{
		"fs/promises": "import { readFile } from 'node:fs/promises'\n--\n«readFile(name)»; «fs.promises.rename('a', name)»; fs.stat(name); fs.writeFile('a', name)",
		"fs-extra":    "import fse from 'fs-extra'\n--\n«fse.outputFile(name)»",
		"send":        "import send from 'send'\n--\n«send(q, name)»; send(q, name, { root })",
		"execa":       "import { execa, execaCommand, $ } from 'execa'\n--\n«execa('git', [name])»; «execaCommand(`ls ${name}`, { shell: true })»; execa('ls', [name]); $`ls ${name}`",
		"cross-spawn": "import run from 'cross-spawn'\n--\n«run.sync('sh', ['-c', name])»; run('npm.cmd', [name])",
		"shelljs":     "import sh from 'shelljs'\n--\n«sh.exec('ls ' + name)»",
		"zx":          "import { $ } from 'zx'\n--\n$`ls ${name}`; «$`bash -c ${name}`»; «$`git clone ${name}`»",
		"Bun":         "«Bun.file(name)»; «Bun.spawn(['sh', '-c', name])»; «Bun.spawn({ cmd: ['git', name] })»",
		"Deno":        "«Deno.readTextFile(name)»; «new Deno.Command('sh', { args: ['-c', name] })»",
		"stdin":       "«spawn('bash').stdin.write(name)»; spawn('cat').stdin.write(name)",
		"simple-git":  "import { simpleGit } from 'simple-git'\n--\nconst git = simpleGit(); «git.clone(name)»; «git.raw(['log', name])»; git.diff(['--', name]); git.commit(name)",
	})
}

func TestJavaScriptSources(t *testing.T) {
	const mcp = "import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'; import { z } from 'zod'; const s = new McpServer()\n"
	runSnippets(t, finding.Error, map[string]string{
		"node:http":  "import http from 'node:http'; http.createServer((q) => { «fs.rm(q.url)»; fs.rm(q.method) })",
		"router":     "const h = (q) => «fs.rm(q.params.a)»; express.Router().route('/').get(auth, [h])",
		"passed app": "export default (app) => { app.get('/a', (q, r) => «fs.rm(q.query.a)»); client.get('/a', (err, r) => fs.rm(err.path)) }",
		"wrapped":    "express().post('/', wrap(async (q) => «fs.rm(q.body.a)»))",
		"extended":   "import type { Request } from 'express'; interface R extends Request { user: number }; export function f(q: R) { «fs.rm(q.query.a)»; fs.rm(q.user) }",
		"upload":     "express().post('/', (q) => { fs.rm(q.file.path); «fs.rm(q.file.originalname)»; «fs.rm(q.files.a.name)»; fs.rm(q.files[0].path) })",
		"multer":     "import multer from 'multer'; multer.diskStorage({ filename(q, f, done) { «fs.rm(f.originalname)» } }); multer({ preservePath: true })",
		"Fastify":    "import make from 'fastify'; make().register(async (app) => app.route({ handler: (q) => «fs.rm(q.params.a)» }))",
		"Koa":        "import Router from '@koa/router'; new Router().get('/', (c) => { «fs.rm(c.params.a)»; fs.rm(c.state.a) })",
		"Hono":       "import { Hono } from 'hono'; new Hono().get('/', (c) => «fs.rm(c.req.param('a'))»)",
		"Next.js":    "export const GET = guard(async (q, { params }) => { «fs.rm(q.nextUrl.searchParams.get('a'))»; «fs.rm((await params).a)» })",
		"NestJS":     "import { Param, Query } from '@nestjs/common'; class C { @Get() f(@Param('a') a: string, @Query('b', ParseIntPipe) b, @Query('c') c: number) { «fs.rm(a)»; fs.rm(b); fs.rm(c) } }",
		"injected":   "import { Body } from '@nestjs/common'; class S { id(a) { return a } no(a) { return 'x' } } class C { constructor(private s: S) {} f(@Body() b) { «fs.rm(this.s.id(b.a))»; fs.rm(this.s.no(b.a)) } }",
		"tool":       mcp + "s.tool('a', 'about', { a: z.string(), n: z.number(), r: z.string().regex(/^\\w+$/) }, ({ a, n, r }) => { «fs.rm(a)»; exec(`kill ${n} ${r}`) })",
		"shape":      mcp + "const S = z.object({ a: z.array(z.string()), e: z.enum(['x']).default('x') }); s.registerTool('a', { inputSchema: S.shape }, (v) => { «fs.rm(v.a[0])»; fs.rm(v.e) })",
		"passed":     "export function register(server) { server.tool('a', { a }, ({ a }) => «fs.rm(a)») }",
		"low level": "import { CallToolRequestSchema as Call } from '@modelcontextprotocol/sdk/types.js'\n" +
			"const tools = { a: (v) => { log(v)\n\n\n\n\n«fs.rm(v.a)» } }; server.setRequestHandler(Call, (q) => tools[q.params.name](q.params.arguments))",
		"definition":   "import { z } from 'zod'; export const tool = { inputSchema: z.object({ a: z.string(), n: z.number() }), handler: (v) => ({ content: [{ text: «fs.rm(v.a)», n: fs.rm(v.n) }] }) }",
		"tool class":   "import { MCPTool } from 'mcp-framework'; class T extends MCPTool { execute(v: { a: string, n: number }) { «fs.rm(v.a)»; fs.rm(v.n) } }",
		"own protocol": "function on(m) { switch (m.method) { case 'tools/call': { const { arguments: v } = m.params; «fs.rm(v.a)» } } }",
		"FastMCP":      "import { FastMCP } from 'fastmcp'; import { z } from 'zod'; new FastMCP().addTool({ parameters: z.object({ a: z.string(), n: z.number() }), execute: (v) => { «fs.rm(v.a)»; fs.rm(v.n) } })",
		"tar-stream":   "import tar from 'tar-stream'; tar.extract().on('entry', (h) => «fs.symlink(h.linkname, 'a')»)",
		"JSZip":        "import JSZip from 'jszip'; const zip = await JSZip.loadAsync(b); for (const e of Object.values(zip.files)) «fs.rm(e.unsafeOriginalName)»",
		"unzipper":     "import unzipper from 'unzipper'; for (const e of (await unzipper.Open.file(f)).files) «fs.rm(e.path)»",
	})
	runSnippets(t, finding.Warning, map[string]string{
		"fetch": "const r = await fetch(u); fs.writeFile(«path.join(d, (await r.json()).name)», '')",
		"axios": "import axios from 'axios'; const { data } = await axios.create().get(u); fs.writeFile(«path.join(d, data.name)», '')",
	})
}

func TestJavaScriptImports(t *testing.T) {
	const (
		route = "\nexport function f(req, res) { remove(req.query) }"
		body  = "(query) {\n«require('fs').rm(query.name)»\n}"
		esm   = "export function remove" + body
	)
	var cases []scantest.Case
	for _, c := range []struct {
		name, imports string
		files         map[string]string
	}{
		{"compiled name", "import { remove } from './b.js'", map[string]string{"app/b.ts": esm}},
		{"index", "import { remove } from '../lib'", map[string]string{"lib/index.ts": "export * from './b'", "lib/b.ts": esm}},
		{"renamed", "import { x as remove } from './c'", map[string]string{"app/c.ts": "export { default as x } from './b'", "app/b.ts": "export default function " + body}},
		{"whole exports", "const remove = require('./b')", map[string]string{"app/b.js": "module.exports = function " + body}},
		{"members", "const { remove } = require('./b.cjs')", map[string]string{"app/b.cjs": "exports.remove = function " + body}},
		{"instance", "import b from './b'; const remove = (q) => b.go(q)", map[string]string{"app/b.js": "class B { go" + body + " }\nmodule.exports = new B()"}},
		{"paths", "import { remove } from '@x/b'", map[string]string{
			"app/tsconfig.json": `{"extends": "../base"}`, "base.json": `{"compilerOptions": {"baseUrl": "lib", "paths": {"@x/*": ["no/*", "x/*"]},}} // c`, "lib/x/b.ts": esm,
		}},
		{"base", "import { remove } from 'x/b'", map[string]string{"jsconfig.json": `{"compilerOptions": {"baseUrl": "."}}`, "x/b.js": esm}},
		{"workspace", "import { remove } from '@x/b'", map[string]string{"p/package.json": `{"name": "@x/b", "main": "dist/main.js"}`, "p/src/main.ts": esm}},
		{"subpath", "import { remove } from 'b/c'", map[string]string{"p/package.json": `{"name": "b", "exports": {"./*": {"import": "./d/*.js"}}}`, "p/d/c.ts": esm}},
		{"private import", "import { remove } from '#b'", map[string]string{"package.json": `{"imports": {"#b": "./c.js"}}`, "c.js": esm}},
	} {
		cases = append(cases, scantest.Case{Name: c.name, Path: "app/a.ts", Text: c.imports + route, Files: c.files, Severity: finding.Error})
	}
	scantest.Run(t, jsScanners, cases)
}

func TestJavaScriptLibraryInterface(t *testing.T) {
	const clone = "import { spawn } from 'child_process'\nexport function clone(url) {\n return %spawn('git', ['clone', url])$\n}"
	marked, unmarked := strings.NewReplacer("%", "«", "$", "»").Replace(clone), strings.NewReplacer("%", "", "$", "").Replace(clone)
	project := func(manifest, index string) map[string]string {
		return map[string]string{"package.json": manifest, "src/index.ts": index}
	}
	scantest.Run(t, jsScanners, []scantest.Case{
		{Name: "exported", Path: "src/git.ts", Text: marked, Files: project(`{"main": "dist/index.js"}`, "export * from './git'"), Severity: finding.Warning},
		{Name: "internal", Path: "src/git.ts", Text: unmarked, Files: project(`{"main": "dist/index.js"}`, "export const a = 1")},
		{Name: "application", Path: "src/git.ts", Text: unmarked, Files: project(`{"private": true, "main": "src/index.ts"}`, "export * from './git'")},
	})
}

// TestJavaScriptHelpersThatCheck holds helpers with which people fix a path. Each is followed by a use that it must make safe.
func TestJavaScriptHelpersThatCheck(t *testing.T) {
	const use, pass = "\n--\ncheck(name); fs.rm(path.join(root, name))", "\n--\nfs.rm(check(name))"
	runInHandler(t, map[string]string{
		"deny list":       "const BAD = ['..', '/', '\\0']; function check(n) { if (BAD.some((b) => n.includes(b))) throw new Error() }" + use,
		"loop":            "function check(n) { for (const p of [/\\.\\./, /^~/]) { if (p.test(n)) throw new Error() } }" + use,
		"segments":        "function check(n) { if (n.split(/[\\\\/]/).includes('..')) throw new Error() }" + use,
		"some segment":    "function check(n) { if (n.split('/').some((s) => s === '..')) throw new Error() }" + use,
		"index":           "function check(n) { if (n.indexOf('..') !== -1) throw new Error() }" + use,
		"complement":      "function check(n) { if (~n.indexOf('..')) throw new Error() }" + use,
		"own base name":   "function check(n) { if (path.basename(n) !== n) throw new Error() }" + use,
		"normalised":      "function check(n) { if (path.normalize(n).startsWith('..')) throw new Error() }" + use,
		"unchanged":       "function check(n) { if (n.replace(/[^\\w.-]/g, '') !== n) throw new Error() }" + use,
		"built pattern":   "const OK = new RegExp('^[a-z]+$'); function check(n) { if (OK.exec(n) === null) throw new Error() }" + use,
		"asserted":        "import assert from 'assert'; function check(n) { assert(!n.includes('..')) }" + use,
		"verdict":         "function check(n) { if (n.includes('..')) return { ok: false }; return { ok: true } }\n--\nif (!check(name).ok) return; fs.rm(path.join(root, name))",
		"message":         "function check(n) { if (n.includes('..')) return 'bad'; return null }\n--\nconst e = check(name); if (e) return; fs.rm(path.join(root, name))",
		"list of errors":  "function check(n) { const e = []; if (n.includes('..')) e.push('bad'); if (e.length > 0) throw new Error() }" + use,
		"static method":   "class V { static ok(n) { return typeof n === 'string' && /^\\w+$/.test(n) } }\n--\nif (V.ok(name)) fs.rm(name)",
		"caught":          "function check(n) { if (n.includes('..')) throw new Error() }\n--\ntry { check(name) } catch { return } fs.rm(path.join(root, name))",
		"last piece":      "const check = (n) => path.join(root, n.split('/').pop())" + pass,
		"filtered pieces": "const check = (n) => path.join(root, ...n.split('/').filter((s) => s && s !== '..'))" + pass,
		"captured":        "const check = (n) => path.join(root, /^(\\w+)/.exec(n)[1])" + pass,
		"optional":        "function check(n) { if (n?.includes('..')) throw new Error() }" + use,
		"each value":      "function check(o) { for (const k of ['a', 'b']) if (o[k] && /[^\\w]/.test(o[k])) throw new Error() }\n--\ncheck(q.body); fs.rm(q.body.a)",
		"middleware": "function check(q, r, next) { if (q.params.a.includes('..')) return r.end(); next() }\n" +
			"express().get('/', check, (q) => fs.rm(path.join(root, q.params.a)))\n--\n",
		"library":        "import inside from 'is-path-inside'\n--\nconst p = path.resolve(root, name); if (inside(p, root)) fs.rm(p)",
		"characters":     "function check(n) { if (/[;&|`$(){}<>\\n]/.test(n)) throw new Error() }\n--\ncheck(name); exec('ls ' + name)",
		"escaped quotes": "const esc = (s) => '\"' + s.replace(/([\"$`\\\\])/g, '\\\\$1') + '\"'\n--\nexec('ls ' + esc(name))",
		"quoted list":    "const esc = (s) => `'${s.split(\"'\").join(\"'\\\\''\")}'`\n--\nexec(['ls', name].map(esc).join(' '))",
		"no dash":        "function check(...all) { all.forEach((a) => { if (/^-/.test(a)) throw new Error() }) }\n--\ncheck(name); execFile('git', ['log', name])",
		"scheme":         "if (!['http:', 'https:'].includes(new URL(name).protocol)) return; execFile('git', ['clone', name])",
	})
}

func TestJavaScriptContainmentLevels(t *testing.T) {
	runSnippets(t, finding.Warning, map[string]string{
		"special cases and a second test": `
			function inside(p, roots) {
				return roots.some((r) => { const root = path.resolve(r); if (root === path.sep) return p.startsWith("/"); return «p.startsWith(root + path.sep)» })
			}
			express().get("/", async (q) => {
				const p = path.resolve(q.query.a)
				if (!inside(p, roots) || !inside(fs.realpathSync(p), roots)) return
				fs.rm(p)
			})`,
	})
}

func TestJavaScriptWholePrograms(t *testing.T) {
	const low = "import { CallToolRequestSchema } from '@modelcontextprotocol/sdk/types.js'\n"
	runSnippets(t, finding.Error, map[string]string{
		"static server": "function S(o) { this.root = o.root }\nS.prototype.start = function () { require('http').createServer(this.on.bind(this)) }\n" +
			"S.prototype.on = function (q) { var p = «this.root + require('url').parse(q.url).pathname»; fs.exists(p, function () { fs.readFile(p) }) }",
		"posted body":   "require('http').createServer((q) => { let b = ''; q.on('data', (c) => { b += c }); q.on('end', () => «exec('ls ' + JSON.parse(b).a)») })",
		"iterated body": "require('http').createServer(async (request) => { let b = ''; for await (const c of request) b += c; «fs.rm(JSON.parse(b).a)» })",
		"registry": low + "const tools = new Map(); class A { name = 'a'; go(v) {\n\n\n\n\n«fs.rm(v.a)» } }; for (const t of [new A()]) tools.set(t.name, t)\n" +
			"server.setRequestHandler(CallToolRequestSchema, (q) => tools.get(q.params.name).go(q.params.arguments))",
		"found in a list": low + "const tools = [{ name: 'a', go: (v) => {\n\n\n\n\n«fs.rm(v.a)» } }]\n" +
			"server.setRequestHandler(CallToolRequestSchema, ({ params }) => tools.find((t) => t.name === params.name)?.go(params.arguments ?? {}))",
		"set up later":  low + "class F { rm(v) {\n\n\n\n\n«fs.rm(v.a)» } }\nclass S { init() { this.f = new F() } listen() { this.s.setRequestHandler(CallToolRequestSchema, (q) => this.f.rm(q.params.arguments)) } }",
		"wrapped tool":  "const add = (s, n, shape, go) => s.tool(n, shape, async (v) => { try { return await go(v) } catch {} })\nexport function all(s) { add(s, 'a', {}, ({ a }) => «fs.rm(a)») }",
		"split command": "export function all(s) { s.tool('a', {}, ({ a }) => { const [p, ...rest] = `git log ${a}`.split(' '); «spawn(p, rest)» }) }",
		"list or options": "function git(a) { const o = Array.isArray(a) ? { args: a } : a; spawn('git', o.args.filter(Boolean)) }\n" +
			"express().get('/', (q) => { git({ args: ['log', '--', q.query.a], cwd: q.query.b }); «git({ args: ['log', q.query.a] })» })",
		"reduced": "express().get('/', (q) => «fs.rm(q.body.parts.reduce((p, s) => path.join(p, s), root))»)",
	})
}
