package code

import (
	"slices"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/code/rules"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

var jsScanners = []*scan.Scanner{javaScriptScanner}

var jsContainmentCases = []scantest.Case{
	{Name: "sum", Text: `if (p !== root && !«p.startsWith(root + path.sep)») fail()`},
	{Name: "template", Text: "const ok = «a.b(c).startsWith(`${root}${path.sep}`)»"},
	{Name: "any sep property", Text: `«p?.startsWith(root + deps.pathModule.sep)»`},
	{Name: "renamed import", Text: `import { sep as S } from "path"; «p.startsWith(root + S)»`},
	{Name: "destructured", Path: "a.cjs", Text: `const { sep } = require("path"); «p.startsWith(root + sep)»`},
	{Name: "constant separator", Text: `const S = path.sep; function f() { return «p!.startsWith(root + S)» }`},
	{Name: "prefix in a constant", Text: `const prefix = root.endsWith(path.sep) ? root : root + path.sep; «p.startsWith(prefix)»`},
	{Name: "slash between folders", Text: "«file.startsWith(baseDir + \"/\")» || «p.startsWith(`${rootDir}\\\\`)»"},
	{Name: "slash by origin", Text: `const a = path.resolve(x); «a.startsWith(b + '/')»`},
	{Name: "no separator", Text: `function f(root) { const p = path.resolve(root, n); return «p.toLowerCase().startsWith(root)» }`},
	{Name: "index", Text: `if («p.indexOf(root + path.sep) === 0» || «0 !== p.indexOf(root + path.sep)») f()`},
	{Name: "index in either of two", Text: `const p = a ? path.dirname(b) : path.resolve(c); if («p.indexOf(root + path.sep) !== 0») f()`},
	{Name: "remainder", Text: `«p.slice(root.length).startsWith(path.sep)»`},
	{Name: "relative", Text: `const rel = path.relative(a, b); rel === ".." || «rel.startsWith("..")» || rel.startsWith("../"); «/^\.\./.test(rel)»`},
	{Name: "after a condition", Text: `if (a) «(b as string).startsWith(root + path.sep)»`},
	{Name: "discarded", Text: "function f() {\n «tryWithinRoot(a, b)»\n await «paths.assertWithinRoot(a,\n b)»; if (a) «isContainedIn(a, b)» }"},
	{Name: "discarded under another name", Text: `import { requireSafePath as safe } from "./p"; switch (a) { case 1: «safe(a)»; }`},
	{Name: "component", Path: "a.vue", Text: `<p>it's p.startsWith(a + path.sep)</p><script setup lang="ts">«p.startsWith(<string>a + path.sep)»</script>`},
	{Name: "first part", Text: `«path.relative(a, b).split(path.sep)[0] === ".."»; a.split("/")[0] === ".."`},
	{Name: "named as paths", Text: `«fullPath.startsWith(base + "/")»; to.fullPath.startsWith(base + "/")`},
	{Name: "no evidence", Text: `p.startsWith(prefix); p.startsWith(y + "-"); p.startsWith(y + z); p.startsWith("..")`},
	{Name: "two arguments", Text: `p.startsWith(root + path.sep, 1); p.indexOf(root + path.sep) > 0`},
	{Name: "separator inside", Text: "p.startsWith(`${root}${path.sep}x`); p.startsWith(\".\" + path.sep)"},
	{Name: "aliases", Text: `let a = path.sep; const b = path.sep, c = b; «p.startsWith(r + a)»; «p.startsWith(r + c)»`},
	{Name: "shadowed", Text: `const S = path.sep; const f = (S) => p.startsWith(r + S); { const S = "-"; p.startsWith(r + S) }`},
	{Name: "routes and refs", Text: "url.startsWith(base + \"/\"); req.path.startsWith(root + \"/\"); ref.startsWith(`refs/${remote}/`)"},
	{Name: "roots of other trees", Text: `id.startsWith(root + "/"); node.slug.startsWith(rootSlug + "/"); «id.startsWith(rootDir + "/")»; «p.startsWith(root + "/")»`},
	{Name: "literal prefix", Text: `const dot = "."; path.resolve(a).startsWith("/tmp"); path.resolve(a).startsWith(dot)`},
	{Name: "literal subfolder", Text: `const r = path.relative(a, b); r.startsWith("guides" + path.sep); «r.startsWith(".." + path.sep)»; «p.startsWith("/srv" + path.sep)»`},
	{Name: "import specifier", Text: `const s = path.relative(a, b); if (!s.startsWith("./") && !s.startsWith("../")) f()`},
	{Name: "other functions", Text: `function f() { const p = path.resolve(a) } function g(p) { return p.startsWith(root) }`},
	{Name: "comment and string", Text: "// p.startsWith(r + path.sep)\nx = \"p.startsWith(r + path.sep)\""},
	{Name: "consumed", Text: "x =\n tryWithinRoot(a); f(isContainedIn(a)); y = () => isContainedIn(a); a ? b : isContainedIn(a); isContainedIn(a) && f()"},
	{Name: "defined", Text: `function tryWithinRoot(a) {} class A { isContainedIn(a) {} } interface B { isPathConfined(a: string); }`},
	{Name: "expected to throw", Path: "a.test.js", Text: `assert.throws(() => { assertWithinRoot(a, b) })`},
	{Name: "in an element", Path: "a.tsx", Text: `x = <a b={tryWithinRoot(a)}>{isContainedIn(a)}{isContainedIn(b)}</a>`},
}

func TestJavaScriptUnconfinedPathJoin(t *testing.T) {
	runJavaScript(t, rules.UnconfinedPathJoin, "import path from \"node:path\";\n", jsContainmentCases)
}

var jsShellCases = []scantest.Case{
	{Name: "option", Text: `«spawn("make", [a], { shell: true })»; spawn("make", { shell: true }); «cp.execFileSync(a, { "shell": "/bin/sh" })»`},
	{Name: "option by platform", Text: `«spawn("npm", args, { shell: process.platform === "win32" })»`},
	{Name: "local options", Text: `const base = { shell: true }, opts: Options = { ...base, cwd }; «spawn(a, b, opts)»`},
	{Name: "option set later", Text: `const opts = {}; if (win) opts.shell = true; «spawn(a, b, opts)»`},
	{Name: "shorthand", Text: `const shell = true; «spawn(a, b, { shell })»`},
	{Name: "built", Text: "«exec(\"ls \" + dir, done)»; «run(`ls ${dir}`)»; function f(command: string): void { «cp.exec(command)» }"},
	{Name: "appended", Text: `let c = "ls"; if (a) c += dir; «exec(c)»`},
	{Name: "joined", Text: `const parts = ["ls"]; parts.push(dir); «exec(parts.join(" "))»`},
	{Name: "namespace", Path: "a.mts", Text: `import * as child from "child_process"; «child["exec"](a)»`},
	{Name: "inline", Path: "a.js", Text: `«require("child_process").execSync(a)»; «(await import("node:child_process")).exec(a)»`},
	{Name: "destructured", Path: "a.cjs", Text: `const { exec: sh } = require("child_process"); const run = util.promisify(sh); «run(a)»`},
	{Name: "compiled", Path: "a.js", Text: `const child_1 = require("child_process"); «(0, child_1.execSync)(a)»`},
	{Name: "callback of an import", Path: "a.js", Text: `import("child_process").then(({ exec }) => «exec(a)»)`},
	{Name: "TypeScript import", Path: "a.cts", Text: `import cp = require("child_process"); «cp.exec(a)»`},
	{Name: "assigned later", Path: "a.js", Text: `let cp; function f() { «cp.exec(a)» } try { cp = require("child_process") } catch {}`},
	{Name: "default of a parameter", Text: `function f({ sh = run } = {}) { «sh(a)» }`},
	{Name: "execa", Path: "a.js", Text: "import { execa, $ } from \"execa\"; «execa(a, { shell: true })»; «$({ shell: true })`ls ${a}`»; execa(\"ls\", [a])"},
	{Name: "explicit shell", Text: "«spawn(\"/bin/bash\", [\"-lc\", `ls ${a}`])»; «spawn(\"env\", [\"A=1\", \"sh\", \"-o\", \"pipefail\", \"-c\", a])»"},
	{Name: "Windows", Text: `const args = ["/d", "/c", "dir", a]; «spawn(process.env.ComSpec || "x", args)»; «spawn("npm.cmd", [a])»`},
	{Name: "computed key", Text: `«spawn(a, { ["shell"]: true })»`},
	{Name: "in a local object", Text: `const tools = { exec }; «tools.exec(a)»`},
	{Name: "renamed in a local object", Text: `const t = { go: cp.exec, wait: util.promisify(exec) }; t.now = cp.execSync; «t.go(a)»; «t.wait(a)»; «t.now(a)»; db.go(a)`},
	{Name: "option turned off", Text: `const o = { shell: true }; o.shell = false; spawn(a, o)`},
	{Name: "raw string", Text: "exec(String.raw`dir a`)"},
	{Name: "false", Text: `spawn(a, b, { shell: false }); const shell = false; spawn(a, { shell }); spawn(a, { ...{ shell: true }, shell: false })`},
	{Name: "nested key", Text: `spawn(a, b, { env: { shell: true } }); other(a, { shell: true })`},
	{Name: "fixed", Text: "const dir = \"src\", cmds = { a: \"ls\" }; exec(\"ls \" + dir); exec(a ? cmds.a : `kill ${Number(b)}`); for (const c of [\"a\"]) run(c)"},
	{Name: "reassigned", Text: `let c = a; c = "ls"; exec(c); let r = exec; r = other; r(a)`},
	{Name: "other execs", Text: "/a/.exec(a + b); db.exec(`drop ${a}`)"},
	{Name: "shadowed", Text: `function f(exec) { exec(a) } const g = async (cp: Db): Promise<{ a: 1 }> => cp.exec(a); { const run = f; run(a) }`},
	{Name: "method", Text: `class A { exec(a) {} run(a): void {} }`},
	{Name: "positional parameters", Text: `spawn("sh", ["-c", 'ls "$1"', "sh", a]); spawn("git", ["-c", a]); spawn("bash", [script, "-c", a])`},
	{Name: "batch file with options only", Text: `spawn("build.cmd", { cwd })`},
	{Name: "text", Path: "a.jsx", Text: `import { exec } from "child_process"; x = <p>don't exec(a)</p> // exec(a)`},
}

func TestJavaScriptShellSpawn(t *testing.T) {
	runJavaScript(t, rules.ShellSpawn, "import cp, { exec, execSync as run, spawn } from \"node:child_process\";\n", jsShellCases)
}

var jsJoinCases = []scantest.Case{
	{Name: "query", Text: `app.get("/", (req, res) => fs.readFile(«path.join(root, req.query.name)»))`},
	{Name: "destructured", Text: `function f(req, res) { const { name } = req.params; const p = «path.resolve(root, name)»; res.sendFile(p) }`},
	{Name: "normalised", Text: `function f(req) { fs.rm(«root + "/" + path.normalize(decodeURIComponent(req.url))») }`},
	{Name: "upload", Text: `function f(req) { fs.rename(req.file.path, «path.join(root, req.file.originalname)») }`},
	{Name: "zip entry", Text: `for (const e of zip.getEntries()) fs.writeFile(«path.join(dest, e.entryName)», e.getData())`},
	{Name: "streamed entry", Text: `zip.on("entry", (entry) => fs.mkdir(«path.join(dest, entry.fileName)»))`},
	{Name: "another name is checked", Text: `function f(req) { if (isValid(req.query.a)) fs.readFile(«path.join(root, req.query.b)») }`},
	{Name: "base name", Text: `function f(req) { fs.readFile(path.join(root, path.basename(req.query.name))) }`},
	{Name: "checked", Text: `function f(req) { const p = path.join(root, req.body.a); if (isPathConfined(p)) fs.readFile(p) }`},
	{Name: "listed", Text: `function f(req) { const n = req.query.n; if (names.includes(n)) fs.readFile(path.join(root, n)) }`},
	{Name: "never opened", Text: `function f(req) { log(path.join(root, req.query.name)) }`},
	{Name: "folder listing", Text: `entries.forEach((entry) => fs.readFile(path.join(dir, entry.name)))`},
}

func TestJavaScriptUntrustedPathJoin(t *testing.T) {
	runJavaScript(t, rules.UntrustedPathJoin, "import fs from \"fs/promises\"; import path from \"path\";\n", jsJoinCases)
}

// runJavaScript puts the preamble before each case that has no path of its own.
func runJavaScript(t *testing.T, rule *finding.Rule, preamble string, cases []scantest.Case) {
	t.Helper()
	for _, c := range cases {
		if c.Rule = rule.ID; c.Path == "" {
			c.Path, c.Text = "a.ts", preamble+c.Text
		}
		scantest.Run(t, jsScanners, []scantest.Case{c})
	}
}

const jsTriggers = "import { exec, spawn } from 'child_process'; import fs from 'fs'; // req.query tryWithinRoot\n"

func TestJavaScriptSettingsAndLimits(t *testing.T) {
	scantest.Run(t, jsScanners, []scantest.Case{
		{Name: "own predicate", Path: "a.js", Text: "«inJail(a)»", Settings: scan.Settings{Predicates: []string{"inJail"}}},
		{Name: "often reassigned", Path: "a.js", Text: jsTriggers + "let s = 'a';" +
			strings.Repeat("if (a) s = s.replace('b', s);", 40) + "fs.rm(s); s.startsWith(s); spawn(s, { ...s })"},
		{Name: "deep brackets", Path: "a.js", Text: jsTriggers + strings.Repeat("(", 3000), Incomplete: "levels of nesting"},
		{Name: "endless chain", Path: "a.js", Text: jsTriggers + "a" + strings.Repeat(".exec(b)", 3000), Incomplete: "levels of nesting"},
	})
}

func FuzzJavaScript(f *testing.F) {
	for _, c := range slices.Concat(jsContainmentCases, jsShellCases, jsJoinCases) {
		f.Add(c.Text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.NewReplacer("«", "", "»", "").Replace(text)
		for _, found := range scantest.Scan(t, jsScanners, scantest.Case{Path: "a.ts", Text: jsTriggers + text}) {
			if strings.Contains(found.Message, "bug in pawl") {
				t.Error(found.Message)
			}
		}
	})
}
