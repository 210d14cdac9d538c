package code

import (
	"testing"

	"github.com/pawl/pawl/scanners/internal/scantest"
)

// nodeFile is a file that has imported fs and path.
func nodeFile(name, path, text string) scantest.Case {
	return fails(name, path, "import fs from 'fs'; import path from 'path'\n"+text+"\n", nodeApp)
}

// nodeInput is a handler in which a is input.
func nodeInput(name, body string) scantest.Case {
	return nodeFile(name, "a.js", "app.post('/', async (req, res) => { let a = req.body.a; "+body+" })")
}

func TestPathsOfAddresses(t *testing.T) {
	const parsed = "const url = new URL(a, base); "
	scantest.Run(t, Scanners, []scantest.Case{
		nodeInput("the whole path", "«fs.readFileSync(new URL(a).pathname)»"),
		nodeInput("in a variable", parsed+"«fs.readFileSync(url.pathname)»"),
		nodeInput("below a folder", parsed+"fs.readFileSync(path.join(root, url.pathname))"),
		nodeInput("pasted below it", parsed+"fs.readFileSync(root + url.pathname)"),
		nodeInput("without its slash", parsed+"fs.readFileSync(path.join(root, url.pathname.slice(1)))"),
		nodeInput("without a prefix", parsed+"fs.readFileSync(path.join(root, url.pathname.replace('/files/', '')))"),
		nodeInput("with backslashes replaced", parsed+`fs.readFileSync(path.join(root, url.pathname.replace(/\\/g, '/')))`),
		nodeInput("made relative", parsed+`fs.readFileSync(path.resolve(root, url.pathname.replace(/^\/+/, '')))`),
		nodeInput("its elements", parsed+"fs.readFileSync(path.resolve(root, ...url.pathname.split('/').filter(Boolean)))"),
		nodeInput("after a dot", parsed+"fs.readFileSync(path.resolve(root, '.' + url.pathname))"),
		nodeInput("resolved", parsed+"fs.readFileSync(«path.resolve(root, url.pathname)»)"),
		nodeInput("decoded", parsed+"fs.readFileSync(«path.join(root, decodeURIComponent(url.pathname))»)"),
	})
}

func TestNodeFileCallsOfLibraries(t *testing.T) {
	const joined = "«path.join(root, a)»"
	scantest.Run(t, Scanners, []scantest.Case{
		nodeInput("an image by name", "require('sharp')("+joined+")"),
		nodeInput("an image's bytes", "require('sharp')(Buffer.from(a, 'base64'))"),
		nodeInput("a workbook", "«require('xlsx').readFile(a)»"),
		nodeInput("a screenshot", "page.screenshot({ path: "+joined+" })"),
		nodeInput("a module", "await import("+joined+")"),
		nodeInput("a bundled module", "await import(`./locales/${a}.json`)"),
		nodeInput("a zip's destination", "new (require('adm-zip'))(bytes).extractAllTo("+joined+")"),
		nodeInput("a tar's destination", "require('tar').x({ file: 'a.tar', cwd: "+joined+" })"),
		nodeInput("streamed entries", "for await (const e of req.pipe(require('unzipper').Parse())) «fs.rmSync(e.path)»"),
		nodeInput("markup removed", "«fs.rmSync(require('dompurify').sanitize(a))»"),
	})
}

func TestNodeUploads(t *testing.T) {
	storage := func(name, member, value string) scantest.Case {
		return nodeFile(name, "a.js", "import multer from 'multer'\nmulter.diskStorage({ "+member+": (req, file, cb) => "+value+" })")
	}
	const parsed = "const form = require('formidable')(); const [fields, files] = await form.parse(req); "
	scantest.Run(t, Scanners, []scantest.Case{
		storage("a folder from the query", "destination", "cb(null, «path.join(root, req.query.dir)»)"),
		storage("a name from the body", "filename", "«cb(null, req.body.name)»"),
		storage("the client's base name", "filename", "cb(null, file.originalname)"),
		storage("that name, decoded", "filename", "«cb(null, decodeURIComponent(file.originalname))»"),
		storage("that name with its folder", "filename", "«cb(null, file.originalname)» }); multer({ preservePath: true"),
		storage("an error", "filename", "cb(req.body.name)"),
		nodeInput("a form's file name", parsed+"«fs.rmSync(files.f[0].originalFilename)»"),
		nodeInput("its field", parsed+"«fs.rmSync(fields.name[0])»"),
		nodeInput("its temporary file", parsed+"fs.rmSync(files.f[0].filepath)"),
	})
}

func TestNodeHandlersKnownByShape(t *testing.T) {
	const base = "const base = t.procedure.input(z.object({ name: z.string(), count: z.number() }))\n"
	procedure := func(name, chain, use string) scantest.Case {
		return nodeFile(name, "a.ts", "import { z } from 'zod'\n"+base+"export const router = t.router({ f: "+chain+".query(({ input }) => "+use+") })")
	}
	scantest.Run(t, Scanners, []scantest.Case{
		nodeFile("a page's query", "app/f/page.tsx", "export default async function Page({ searchParams }) { «fs.readFileSync((await searchParams).f)» }"),
		nodeFile("its encoded segment", "app/f/page.tsx", "export default function Page({ params, searchParams }) { fs.readFileSync(params.f) }"),
		nodeFile("no page", "app/f/list.tsx", "export default function List({ searchParams }) { fs.readFileSync(searchParams.f) }"),
		nodeFile("props from the server", "pages/f.js", "export async function getServerSideProps({ query }) { «fs.readFileSync(query.f)» }"),
		nodeFile("a socket", "a.js", "export default io => io.on('connection', s => s.on('rm', a => «fs.rmSync(a)»))"),
		nodeFile("another connection", "a.js", "export default pool => pool.on('connection', s => s.on('rm', a => fs.rmSync(a)))"),
		nodeFile("a resolver", "a.js", "export const all = { Query: {\nfile: (_, { name }) => «fs.readFileSync(name)» } }"),
		nodeFile("its context", "a.js", "export const all = { Query: {\nfile: (parent, args, context) => fs.readFileSync(context.home + parent.name) } }"),
		procedure("a base's input", "base", "«fs.rmSync(input.name)»"),
		procedure("its number", "base", "fs.rmSync(input.count)"),
		procedure("its number beside further input", "base.input(z.object({ b: z.string() }))", "fs.rmSync(input.count)"),
		procedure("that input", "base.input(z.object({ b: z.string() }))", "«fs.rmSync(input.b)»"),
		procedure("another base", "other", "fs.rmSync(input.name)"),
	})
}
