package code

import (
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

func nodeHandler(body string) string {
	return nodeImports + "function f(req, res) { const a = req.query.a; " + body + " }"
}

func TestCheckOfOptionalArgument(t *testing.T) {
	tool := func(check, call string) string {
		return "import subprocess\nfrom mcp.server import Server\nserver = Server('a')\n" +
			"def log(ref):\n    if " + check + ":\n        raise ValueError(ref)\n    " + call + "\n" +
			"@server.call_tool()\nasync def call(name, arguments):\n    log(arguments.get('ref', None))\n"
	}
	const run = "subprocess.run(['git', 'log', ref])"
	scantest.Run(t, Scanners, []scantest.Case{
		{Name: "checked if given", Path: "a.py", Text: tool("ref and ref.startswith('-')", run)},
		{Name: "checked for something else", Path: "a.py", Text: tool("ref and ref.startswith('x')", "«"+run+"»"), Severity: finding.Error},
		{Name: "only required", Path: "a.py", Text: tool("not ref", "«"+run+"»"), Severity: finding.Error},
	})
}

func TestGroupsOfPatterns(t *testing.T) {
	const quiet, reported = "fs.unlinkSync(path.join(root, m[1]))", "fs.unlinkSync(«path.join(root, m[1])»)"
	match := func(pattern, use string) string {
		return nodeHandler("const m = a.match(" + pattern + "); if (!m) return; " + use)
	}
	python := func(use string) string {
		return "import os, re\nfrom flask import request\ndef f():\n    m = re.match(r'/f/(\\w+)/(.*)', request.args['a'])\n    os.remove(" + use + ")\n"
	}
	scantest.Run(t, Scanners, []scantest.Case{
		{Name: "a narrow group", Path: "a.js", Text: match(`/^\/f\/([\w-]+)(\..*)?$/`, quiet)},
		{Name: "a wide group", Path: "a.js", Text: match(`/^\/f\/(.+)\/(\w+)$/`, reported), Severity: finding.Error},
		{Name: "a group that may be the parent", Path: "a.js", Text: match(`/^\/f\/([^/]+)\/.*$/`, reported), Severity: finding.Error},
		{Name: "a group in a look-ahead", Path: "a.js", Text: match(`/^(?=(.*))\/f\/(\w+).*/`, reported), Severity: finding.Error},
		{Name: "all matches", Path: "a.js", Text: match(`/(\w+)=[^&]*/g`, reported), Severity: finding.Error},
		{Name: "a narrow group in Python", Path: "a.py", Text: python("os.path.join(root, m.group(1))")},
		{Name: "a wide group in Python", Path: "a.py", Text: python("«os.path.join(root, m.group(2))»"), Severity: finding.Error},
	})
}

func TestChecksForNumbers(t *testing.T) {
	for _, check := range []string{"isNaN(a)", "!isFinite(a)", "isNaN(Number(a))", "Number.isNaN(Number(a))", "!Number.isInteger(a)", "!Number.isInteger(Number(a))"} {
		scantest.Run(t, Scanners, []scantest.Case{{Name: check, Path: "a.js", Text: nodeHandler("if (" + check + ") return; exec('kill ' + a)")}})
	}
	for _, check := range []string{"!isNaN(a)", "Number.isNaN(a)", "isNaN(parseInt(a))", "!Number.isInteger(parseFloat(a))", "Number.isInteger(Number(a))"} {
		scantest.Run(t, Scanners, []scantest.Case{{Name: check, Path: "a.js", Text: nodeHandler("if (" + check + ") return; «exec('kill ' + a)»"), Severity: finding.Error}})
	}
}

func TestLevelOfUsersCommands(t *testing.T) {
	run := func(script string) string {
		return "import os, shlex\nfrom flask import request\ndef f(conf, name):\n    «os.system(" + script + ")»\n"
	}
	scantest.Run(t, Scanners, []scantest.Case{
		{Name: "a hook with a quoted path", Path: "a.py", Text: run("conf.hook % {'path': shlex.quote(name)}"), Severity: finding.Warning},
		{Name: "an editor with a quoted path", Path: "a.py", Text: run("os.environ['EDITOR'] + ' ' + shlex.quote(name)"), Severity: finding.Warning},
		{Name: "an unquoted path", Path: "a.py", Text: run("conf.editor + ' ' + name"), Severity: finding.Error},
		{Name: "a hook as an argument", Path: "a.py", Text: run("'chmod +x ' + conf.hook"), Severity: finding.Error},
		{Name: "a request's editor", Path: "a.py", Text: run("request.args['editor'] + ' ' + shlex.quote(name)"), Severity: finding.Error},
	})
}

func TestCommandFromTable(t *testing.T) {
	install := func(call string) string {
		return nodeImports + "import { tools } from './tools.js';\nfunction f() { const tool = tools.find((t) => t.test()); if (!tool) return; " + call + " }"
	}
	table := func(name string) map[string]string {
		return map[string]string{"tools.js": "export const tools = [{ test: () => a, name: 'a' }, { test: () => b, name: " + name + " }]"}
	}
	const call = "exec('npm install ' + tool.name)"
	scantest.Run(t, Scanners, []scantest.Case{
		{Name: "constants", Path: "a.js", Text: install(call), Files: table("'b'")},
		{Name: "an unknown value", Path: "a.js", Text: install("«" + call + "»"), Files: table("ask()"), Severity: finding.Error},
	})
}

func TestUnpackingOfAnyFormat(t *testing.T) {
	unpack := func(call string) string {
		return "import shutil\nfrom flask import request\ndef f(archive, dest):\n    " + call + "\n"
	}
	scantest.Run(t, Scanners, []scantest.Case{
		warns("any archive", "a.py", unpack("«shutil.unpack_archive(archive, dest)»"), nil),
		fails("the client's", "a.py", unpack("«shutil.unpack_archive(request.args['a'], dest)»"), nil),
		{Name: "a zip by its format", Path: "a.py", Text: unpack("shutil.unpack_archive(archive, dest, 'zip')")},
		{Name: "a zip by its name", Path: "a.py", Text: unpack("shutil.unpack_archive(archive + '.zip', dest)")},
		{Name: "filtered", Path: "a.py", Text: unpack("shutil.unpack_archive(archive, dest, filter='data')")},
	})
}

func TestLinkTargetsOfZips(t *testing.T) {
	python := func(use string) string {
		return "import os, zipfile\ndef f(name, link):\n    z = zipfile.ZipFile(name)\n    for entry in z.infolist():\n        " + use + "\n"
	}
	node := func(use string) string {
		return nodeImports + "import AdmZip from 'adm-zip';\nfor (const entry of new AdmZip(name).getEntries()) " + use
	}
	scantest.Run(t, Scanners, []scantest.Case{
		fails("a link in Python", "a.py", python("«os.symlink(z.read(entry).decode(), link)»"), nil),
		{Name: "content in Python", Path: "a.py", Text: python("open(z.read(entry).decode())")},
		fails("a link in JavaScript", "a.js", node("«fs.symlinkSync(entry.getData().toString(), link)»"), nil),
		{Name: "content in JavaScript", Path: "a.js", Text: node("fs.readFileSync(entry.getData().toString())")},
	})
}

func TestWrapperThatIsReturned(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		warns("by a method", "git.js", nodeImports+"export function blame(file) { «execFile('git', ['blame', file])» }", map[string]string{
			"package.json": `{"name": "a", "main": "index.js"}`,
			"index.js":     "import { blame } from './git.js';\nexport class A { of(file) { return this.pick()(file) }\n pick() { return blame } }",
		}),
	})
}
