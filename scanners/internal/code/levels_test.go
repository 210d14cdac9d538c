package code

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

const (
	nodeImports = "import { exec, execFile } from 'child_process'; import fs from 'fs'; import path from 'path';\n"
	builtShell  = nodeImports + "«exec('ls ' + a)»;\n"
	goPredicate = "package a\nimport \"strings\"\nfunc In(file, dir string) bool { return «strings.HasPrefix(file, dir+\"/\")» }\n"
	goProgram   = "package main\nimport (\"os\"; \"os/exec\")\nfunc main() { «exec.Command(\"sh\", \"-c\", \"git tag \"+os.Args[1])».Run() }\n"
)

func TestLevelOfOthersCode(t *testing.T) {
	pythonShell := "import os\n«os.system('ls ' + a)»\n"
	handler := nodeImports + "function f(req, res) { res.sendFile(«path.join(root, req.query.a)») }\n"
	loader := "\nvar __commonJS = (cb) => cb;\n"
	scantest.Run(t, Scanners, []scantest.Case{
		{Name: "a list of modules", Path: "vendor/x.org/a/a.go", Text: goPredicate, Files: map[string]string{"vendor/modules.txt": "# x.org/a v1.0.0\n"}, Severity: finding.Warning},
		{Name: "only the name", Path: "vendor/a/a.go", Text: goPredicate, Files: map[string]string{"LICENSE": "MIT"}, Severity: finding.Error},
		{Name: "a licence", Path: "app/_vendor/a/b/c.py", Text: pythonShell, Files: map[string]string{"app/_vendor/a/LICENSE.txt": "MIT"}, Severity: finding.Warning},
		{Name: "a notice", Path: "third_party/a.py", Text: "# Copyright 2020 A\n" + pythonShell, Severity: finding.Warning},
		{Name: "a notice in a common folder", Path: "external/a.py", Text: "# Copyright 2020 A\n" + pythonShell, Severity: finding.Error},
		{Name: "installed", Path: "node_modules/a/a.js", Text: builtShell, Files: map[string]string{"package.json": "{}"}, Severity: finding.Warning},
		{Name: "own packages", Path: "packages/node_modules/a/a.js", Text: nodeImports + "export function f(a) { «exec('ls ' + a)» }", Files: map[string]string{"package.json": "{}"}, Severity: finding.Error},
		{Name: "a package manager", Path: ".yarn/releases/yarn.cjs", Text: handler, Severity: finding.Warning},
		{Name: "minified", Path: "a.js", Text: nodeImports + strings.Repeat("b(c,d);", 400) + "«exec('ls ' + a)»", Severity: finding.Warning},
		{Name: "a long line elsewhere", Path: "a.js", Text: builtShell + strings.Repeat("b(c,d);", 400), Severity: finding.Error},
		{Name: "bundled", Path: "a.js", Text: builtShell + loader, Severity: finding.Warning},
		{Name: "a request in a bundle", Path: "a.js", Text: handler + loader, Severity: finding.Error},
		{
			Name: "given the project's request", Path: "third_party/a.py", Severity: finding.Error,
			Text:  "# Copyright 2020 A\nimport os\ndef show(a):\n    «os.system('ls ' + a)»\n",
			Files: map[string]string{"app.py": "from flask import request\nfrom third_party.a import show\nshow(request.args['a'])\n"},
		},
	})
}

func TestLevelOfShells(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		{Name: "a build's helper", Path: "helpers/release/main.go", Text: goProgram, Severity: finding.Warning},
		{Name: "a generator", Path: "a/gen.go", Text: "//go:build ignore\n\n" + goProgram, Severity: finding.Warning},
		{Name: "a program's command", Path: "cmd/build/gen.go", Text: goProgram, Severity: finding.Error},
		{Name: "a viewer", Path: "a.js", Text: nodeImports + "export const open = (url) => «execFile('cmd', ['/c', 'start', '', url])»", Severity: finding.Warning},
		{Name: "no viewer", Path: "a.js", Text: nodeImports + "export const list = (dir) => «execFile('cmd', ['/c', 'dir', dir])»", Severity: finding.Error},
		{Name: "a request to a viewer", Path: "a.js", Text: nodeImports + "function f(req, res) { «execFile('cmd', ['/c', 'start', req.query.a])» }", Severity: finding.Error},
		{Name: "a setting", Path: "a.js", Text: nodeImports + "import nconf from 'nconf';\n«exec(nconf.get('launch'))»", Severity: finding.Warning},
	})
}

func TestLevelOfContainmentTests(t *testing.T) {
	const inside = "«p.startsWith(root + path.sep)»"
	library := map[string]string{"package.json": `{"name": "a", "main": "a.js"}`}
	scantest.Run(t, Scanners, []scantest.Case{
		{Name: "a matcher", Path: "a.js", Text: nodeImports + "export const isIgnored = (root, p) => " + inside, Severity: finding.Warning},
		{Name: "a matcher of what is allowed", Path: "a.js", Text: nodeImports + "export const matchesAllowed = (root, p) => " + inside, Severity: finding.Error},
		{
			Name: "a matcher that guards a file", Path: "a.js", Severity: finding.Error,
			Text: nodeImports + "const matches = (root, p) => " + inside + "\nexport function f(root, p) { if (matches(root, p)) fs.unlinkSync(p) }",
		},
		{
			Name: "exported, and seen to pick a message", Path: "a.js", Files: library, Severity: finding.Warning,
			Text: nodeImports + "export const under = (root, p) => " + inside + "\nexport function f(root, p) { if (under(root, p)) console.log('own') }",
		},
		{Name: "exported and unused", Path: "a.js", Files: library, Text: nodeImports + "export const under = (root, p) => " + inside, Severity: finding.Error},
		{Name: "a message is sent", Path: "a.js", Text: nodeImports + "export function f(root, p) { if (" + inside + ") socket.send({ changed: p }) }", Severity: finding.Warning},
		{
			Name: "the path is returned either way", Path: "a.js", Severity: finding.Warning,
			Text: nodeImports + "function short(root, p) { return " + inside + " ? p.slice(root.length) : p }\n" +
				"export function f(root, p) { const s = short(root, p); if (/^\\w+$/.test(p)) fs.unlinkSync(p); return s }",
		},
		{Name: "the root is returned instead", Path: "a.js", Text: nodeImports + "export function f(root, p) { fs.readdirSync(" + inside + " ? p : root); return p }", Severity: finding.Error},
	})
}

func TestLevelOfPaths(t *testing.T) {
	handler := func(body string) string { return nodeImports + "async function f(req, res) { " + body + " }" }
	unpack := func(check string) string {
		return "import os, tarfile\ndef put(m: tarfile.TarInfo, dest):\n    os.mkdir(«os.path.join(dest, m.name)»)\n" +
			"def unpack(f, dest):\n    for m in tarfile.open(f).getmembers():\n        " + check + "\n        put(m, dest)\n"
	}
	const remove = "fs.unlinkSync(«path.join(root, req.query.id)»)"
	scantest.Run(t, Scanners, []scantest.Case{
		{Name: "a record's id", Path: "a.js", Text: handler("if (!await db.findByPk(req.query.id)) return; " + remove), Severity: finding.Warning},
		{Name: "another record's id", Path: "a.js", Text: handler("if (!await db.findByPk(req.query.userId)) return; " + remove), Severity: finding.Error},
		{Name: "sought on one branch", Path: "a.js", Text: handler("if (a) b = await db.findByPk(req.query.id); " + remove), Severity: finding.Error},
		{
			Name: "a name that must be free", Path: "a.js", Severity: finding.Error,
			Text: handler("if (await db.findOne({ name: req.query.name })) return; fs.mkdirSync(«path.join(root, req.query.name)»)"),
		},
		{
			Name: "an id in Python", Path: "a.py", Severity: finding.Warning,
			Text: "import os\nfrom flask import request\ndef f():\n    doc_id = request.args['d']\n    doc = Doc.query.get_or_404(doc_id)\n    os.remove(«os.path.join(root, doc_id)»)\n",
		},
		{Name: "an entry that the caller checks", Path: "a.py", Text: unpack("if '..' in m.name or m.name.startswith('/'): continue"), Severity: finding.Warning},
		{Name: "an entry that the caller does not check", Path: "a.py", Text: unpack("print(m)"), Severity: finding.Error},
		{Name: "root and name from one request", Path: "a.js", Text: handler("fs.unlinkSync(«path.join(req.query.dir, req.query.name)»)"), Severity: finding.Error},
	})
}
