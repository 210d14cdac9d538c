package code

import (
	"testing"

	"github.com/pawl/pawl/scanners/internal/scantest"
)

// These checks look at only some of the input. The helpers and their conventions are those of idioms_test.go.

func TestChecksOfOneElement(t *testing.T) {
	const word = `/^\w+$/.test(p)`
	const search = "def has(text):\n        for c in text:\n            if "
	scantest.Run(t, Scanners, []scantest.Case{
		pythonRoute("any", "if not any(c.isalpha() for c in a): return", pythonOpenFails),
		pythonRoute("any word", "if not any(w in ('a', 'b') for w in a.split()): return", pythonOpenFails),
		pythonRoute("all", "if not all(c.isalpha() for c in a): return", pythonOpen),
		pythonRoute("none fails", "if any(not c.isalpha() for c in a): return", pythonOpen),
		pythonRoute("any of the program's own", "if not any(a == own for own in ('a', 'b')): return", pythonOpen),
		pythonRoute("all are in any", "if not all(any(c in own for own in ('ab', 'cd')) for c in a): return", pythonOpen),
		pythonRoute("a loop that finds one", search+"c.isalpha(): return True\n        return False", "if has(a): "+pythonOpenFails),
		pythonRoute("a loop that finds none", search+"not c.isalpha(): return True\n        return False", "if not has(a): "+pythonOpen),
		pythonRoute("the one that it found", search+"c.isalpha(): return c", "a = has(a)", pythonOpen),
		nodeRoute("some", "if (a.split('/').some((p) => "+word+")) "+nodeReadFails),
		nodeRoute("every", "if (a.split('/').every((p) => "+word+")) "+nodeRead),
		nodeRoute("find", "if (a.split('/').find((p) => "+word+")) "+nodeReadFails),
		nodeRoute("nothing found", "if (!a.split('/').find((p) => p === '..')) "+nodeRead),
		nodeRoute("a field of what was found", `const p = a.find((p) => /^\w+$/.test(p.name)); if (p) fs.readFileSync('/srv/' + p.name)`),
		nodeRoute("a field of some", `if (a.some((p) => /^\w+$/.test(p.name))) for (const p of a) fs.readFileSync(«'/srv/' + p.name»)`),
		nodeRoute("a flag", "let ok = false; for (const p of a.split('/')) if ("+word+") ok = true; if (ok) "+nodeReadFails),
		nodeRoute("a flag for the whole", "let ok = false; for (const p of ['a', 'b']) if (a === p) ok = true; if (ok) "+nodeRead),
		goRoute("ContainsFunc", "if !strings.ContainsFunc(a, unicode.IsLetter) { return }; "+goOpenFails),
		goRoute("IndexFunc", "if strings.IndexFunc(a, unicode.IsLetter) < 0 { return }; "+goOpenFails),
	})
}

func TestChecksOfEveryPiece(t *testing.T) {
	every := func(test string) string { return "if (a.split('/').every((p) => " + test + ")) " }
	characters := func(refused string) string { return "for _, c := range a { if " + refused + " { return } }; " }
	scantest.Run(t, Scanners, []scantest.Case{
		nodeRoute("elements may be dots", every(`/^[\w.-]+$/.test(p)`)+nodeReadFails),
		nodeRoute("they start with a letter", every(`/^\w[\w.-]*$/.test(p)`)+nodeRead),
		nodeRoute("dots are refused apart", every(`/^[\w.-]+$/.test(p) && p !== '..'`)+nodeRead),
		nodeRoute("one element is used", `const p = a.split('/')[1]; if (/^[\w.-]+$/.test(p)) fs.readFileSync('/srv/' + p)`),
		nodeRoute("cut at semicolons", `if (a.split(';').every((p) => /^[\w ]+$/.test(p))) «exec('ls ' + a)»`),
		nodeRoute("a callback cannot leave", "a.split('/').forEach((p) => { if (p === '..') return res.end() }); "+nodeReadFails),
		pythonRoute("dots are only logged", "for p in a.split('/'):", "    if p in ('.', '..'): print(p)", pythonOpenFails),
		pythonRoute("dots and slashes", "if not all(c.isalnum() or c in './' for c in a): return", pythonOpenFails),
		pythonRoute("dots and dashes", "if not all(c.isalnum() or c in '.-' for c in a): return", pythonOpen),
		pythonRoute("a wide set", "if not set(a) <= set('ab./'): return", pythonOpenFails),
		goRoute("dots and slashes in Go", characters("!unicode.IsLetter(c) && c != '.' && c != '/'")+goOpenFails),
		goRoute("only dots", characters("!unicode.IsLetter(c) && c != '.'")+goOpen),
		goRoute("only slashes", characters("!unicode.IsLetter(c) && c != '/'")+goOpen),
		goRoute("control characters", characters("c < ' '")+goOpenFails),
		goRoute("a range", characters("c < 'a' || c > 'z'")+goOpen),
	})
}

func TestChecksOfOneEnd(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		nodeRoute("the first element", "if (a.split('/')[0] === '..') return; "+nodeReadFails),
		nodeRoute("the first, normalised", "if (path.normalize(a).split('/')[0] === '..') return; "+nodeRead),
		nodeRoute("the first word", "if (a.split(' ').shift() === 'a') «exec('ls ' + a)»"),
		pythonRoute("all but the extension", "if not a.rsplit('.', 1)[0].isalnum(): return", pythonOpenFails),
		nodeRoute("the extension", "if (a.slice(a.lastIndexOf('.') + 1) !== 'png') return; "+nodeReadFails),
		nodeRoute("the last element", "if (a.slice(a.lastIndexOf('/') + 1) !== 'a.png') return; "+nodeReadFails),
	})
}

func TestChecksOfOneLine(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		nodeRoute("a literal's flag", `if (/^\w+$/m.test(a)) `+nodeReadFails),
		nodeRoute("another flag", `if (/^\w+$/i.test(a)) `+nodeRead),
		nodeRoute("RegExp", `if (new RegExp('^[a-z]+$', 'im').test(a)) `+nodeReadFails),
		pythonRoute("given to match", `if not re.match(r'^\w+$', a, re.M): return`, pythonOpenFails),
		pythonRoute("given to compile", `if not re.compile(r'^\w+$', flags=re.I | re.MULTILINE).match(a): return`, pythonOpenFails),
		pythonRoute("in the pattern", `if not re.search(r'(?m)^\w+$', a): return`, pythonOpenFails),
		pythonRoute("fullmatch", `if not re.fullmatch(r'^\w+$', a, re.M): return`, pythonOpen),
		pythonRoute("the ends of the text", `if not re.search(r'(?m)\A\w+\Z', a): return`, pythonOpen),
	})
}

func TestNewLinesStartCommands(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		nodeRoute("allowed as space", `if (/^[\w\s]+$/.test(a)) «exec('ls ' + a)»`),
		nodeRoute("only blanks are", `if (/^[\w ]+$/.test(a)) exec('ls ' + a)`),
		nodeRoute("within quotes", `if (/^[\w\s]+$/.test(a)) exec('ls "' + a + '"')`),
		nodeRoute("not refused", "if (!/[;&|$`]/.test(a)) «exec('ls ' + a)»"),
		nodeRoute("refused", "if (!/[;&|$`\\n]/.test(a)) exec('ls ' + a)"),
		nodeRoute("removed by itself", "exec('ls ' + a.replace(/[;&|$`]/g, '').replace(/\\n/g, ''))"),
	})
}

func TestSchemasThatConvert(t *testing.T) {
	original := func(schema string) string {
		return "import { z } from 'zod'\n" + nodeHandler("const S = z.object({ a: "+schema+" }); if (S.safeParse(req.query).success) "+nodeReadFails)
	}
	scantest.Run(t, Scanners, []scantest.Case{
		fails("transform", "a.js", original("z.string().transform((s) => path.basename(s))"), nodeApp),
		fails("catch", "a.js", original("z.enum(['a']).catch('a')"), nodeApp),
		fails("preprocess", "a.js", original("z.preprocess((s) => parseInt(s), z.number())"), nodeApp),
		warns("checked, then trimmed", "a.js", original(`z.string().regex(/^\w+$/).transform((s) => s.trim())`), nodeApp),
	})
}

func TestGuardsThatSeekAnotherRecord(t *testing.T) {
	guarded := func(sought string) string {
		return nodeImports + "import { Param, UseGuards } from '@nestjs/common'\n" +
			"class Guard { async canActivate(c) { const r = requestOf(c); const id = r.params.fileId; const found = await db.findOne(" + sought + "); if (!found) throw new Error(); return true } }\n" +
			"class Files {\n@UseGuards(Guard)\nget(@Param('fileId') fileId: string) { «fs.rmSync(fileId)» } }"
	}
	scantest.Run(t, Scanners, []scantest.Case{
		fails("the user's", "a.ts", guarded("{ id: r.user.id }"), nodeApp),
		warns("the parameter's", "a.ts", guarded("{ where: { id } }"), nodeApp),
	})
}

func TestRootsThatAToolMustChooseFromAList(t *testing.T) {
	tool := func(check string) string {
		return mcpServer + "server.tool('a', { root: z.string(), a: z.string() }, ({ root, a }) => { " + check +
			"const p = path.resolve(root, a); if (!«p.startsWith(root)») throw new Error(); fs.rmSync(p) })"
	}
	scantest.Run(t, Scanners, []scantest.Case{
		fails("listed", "a.js", tool("if (!['/a', '/b'].includes(root)) throw new Error(); "), nodeApp),
		warns("any", "a.js", tool(""), nodeApp),
	})
}

func TestCommandsCutByAPattern(t *testing.T) {
	git := func(command string) string {
		return "const word = /'[^']+'|[^\\s]+/g; " + command
	}
	scantest.Run(t, Scanners, []scantest.Case{
		nodeRoute("an operand", git("«execFile('git', `clone ${a} b`.match(word))»")),
		nodeRoute("after the options", git("execFile('git', `clone -- ${a} b`.match(word))")),
	})
}

func TestSchemasThatAreExtended(t *testing.T) {
	parsed := func(schema, use string) string {
		return nodeImports + "import { z } from 'zod'\nconst base = z.object({ a: z.string() }), narrow = z.object({ a: z.enum(['a']) })\n" +
			"const extended = base.extend({ a: z.number() }), mergedSchema = z.object({ b: z.string() }).merge(narrow)\n" +
			"function f(req, res) { const { a } = " + schema + ".parse(req.query); " + use + " }"
	}
	scantest.Run(t, Scanners, []scantest.Case{
		fails("the base stays as it was", "a.js", parsed("base", nodeReadFails), nodeApp),
		fails("extended", "a.js", parsed("extended", nodeRead), nodeApp),
		fails("merged", "a.js", parsed("mergedSchema", nodeRead), nodeApp),
	})
}

func TestLookupsNamedForTheirKey(t *testing.T) {
	route := func(call string) string {
		return nodeImports + "function f(req, res) { const id = req.query.id; if (!" + call + "(id)) return; fs.rmSync(«'/srv/' + id») }"
	}
	scantest.Run(t, Scanners, []scantest.Case{
		warns("by an identifier", "a.js", route("Asset.fromId"), nodeApp),
		fails("a conversion", "a.js", route("Asset.fromText"), nodeApp),
	})
}

func TestDashesAmongCharacters(t *testing.T) {
	clone := func(refused string) string {
		return goRoute("", "for i, c := range a { if "+refused+` { return } }; «exec.Command("git", "clone", a)»`).Text
	}
	scantest.Run(t, Scanners, []scantest.Case{
		fails("anywhere", "a.go", clone("!unicode.IsLetter(c) && c != '-'"), goModule),
		warns("not first", "a.go", clone("!unicode.IsLetter(c) && (c != '-' || i == 0)"), goModule),
	})
}
