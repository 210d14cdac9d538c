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

var pythonOnly = []*scan.Scanner{pythonScanner}

var pythonContainment = []scantest.Case{
	{Name: "sum", Text: `if not «p.startswith(root + os.sep)» or «f(p).startswith(root + os.path.sep)»: fail()`},
	{Name: "find", Text: `if «p.find(root + os.sep) != 0» or p.find(root + os.sep) >= 0 or s.find("a") == 0: fail()`},
	{Name: "f-string", Text: `ok = «p.startswith(f"{root}{os.sep}")» and «p.startswith(f"{base_dir}/")»`},
	{Name: "formats", Text: `«p.startswith("%s/" % root_dir)»; «p.startswith("{}{}".format(root, os.sep))»`},
	{Name: "imported", Text: "from os.path import sep as S\n«p.startswith(root + S)»"},
	{Name: "constant", Text: "SEP = os.sep\ndef f(p):\n    return «p.startswith(root + SEP)»"},
	{Name: "no separator", Text: "def f(root, n):\n    p = os.path.realpath(n)\n    return «p.startswith(root)»"},
	{Name: "not normalised", Text: "def f(root, n):\n    return «os.path.join(root, n).startswith(root)»"},
	{Name: "home", Text: `«p.startswith(os.path.expanduser("~") + os.sep)»`},
	{Name: "refuses what is inside", Text: "def f(a, b):\n    if «a.startswith(b + os.sep)»:\n        raise ValueError", Severity: finding.Warning},
	{Name: "refuses what is outside", Text: "def f(a, b):\n    if not «a.startswith(b + os.sep)»:\n        raise ValueError", Severity: finding.Error},
	{Name: "pathlib", Text: "p = (root / n).resolve()\n«str(p).startswith(str(root))»"},
	{Name: "common prefix", Text: "def f(a, b):\n    prefix = «os.path.commonprefix([a, b])»\n    return prefix == a"},
	{Name: "common prefix on the right", Text: `if root != «os.path.commonprefix((root, p))»: fail()`},
	{Name: "relative", Text: "rel = os.path.relpath(p, root)\na = «rel.startswith(\"..\")»\nb = «rel.startswith(os.pardir)»"},
	{Name: "remainder", Text: `«p[len(root):].startswith(os.sep)»`},
	{Name: "discarded", Text: "«p.is_relative_to(root)»\nif a: «tryWithinRoot(a, b)»"},
	{Name: "assigned to nothing", Text: `_ = «p.is_relative_to(root)»`},
	{Name: "first part", Text: `«os.path.relpath(p).split(os.sep)[0] == ".."»`},
	{Name: "consumed", Text: "ok = p.is_relative_to(root)\nassert p.is_relative_to(root)\nx = (\n    p.is_relative_to(root)\n)\nf = lambda p: p.is_relative_to(root)"},
	{Name: "sound", Text: "p.relative_to(root)\nos.path.commonpath([root, p]) == root"},
	{Name: "prefix of words", Text: "stem = os.path.commonprefix([a, b])\nif stem == \"\": pass"},
	{Name: "no evidence", Text: `url.startswith(base + "/"); p.startswith(prefix); os.path.abspath(p).startswith(("/a", "/b"))`},
	{Name: "docstring", Text: `"""p.startswith(root + os.sep)""" # p.startswith(root + os.sep)`},
	{Name: "expected to raise", Text: "with pytest.raises(ValueError):\n    assertWithinRoot(a, b)"},
}

func TestPythonContainment(t *testing.T) {
	runPython(t, rules.UnconfinedPathJoin, "import os\nfrom pathlib import Path\n", pythonContainment)
}

var pythonShells = []scantest.Case{
	{Name: "keyword", Text: "«sp.run(f\"tar {a}\", check=True,\n    shell=True)»; «sp.Popen(args=\"ls %s\" % a, shell=os.name == \"nt\")»"},
	{Name: "always a shell", Text: `«os.system("rm " + a)»; «os.popen("ls {}".format(a))»; «sp.getoutput(a)»`},
	{Name: "asyncio", Text: "async def f(a):\n    await «asyncio.create_subprocess_shell(\" \".join([\"ls\", a]))»"},
	{Name: "renamed", Text: "from os import (path, system as sh)\n«sh(a)»"},
	{Name: "wildcard", Text: "from subprocess import *\n«call(a, shell=True)»"},
	{Name: "inline", Text: `«__import__("os").system(a)»`},
	{Name: "options", Text: "options = dict(shell=True)\n«sp.run(a, **options)»"},
	{Name: "option set later", Text: "options = {}\noptions[\"shell\"] = True\n«sp.run(a, **options)»"},
	{Name: "one branch", Text: "def f(a):\n    c = a\n    if b:\n        c = \"ls\"\n    «os.system(c)»"},
	{Name: "global", Text: "c = \"ls\"\ndef f(a):\n    global c\n    c = a if a else c\ndef g():\n    «os.system(c)»"},
	{Name: "method of the same name", Text: "from os import system\nclass A:\n    def system(self, a):\n        «system(a)»"},
	{Name: "explicit shell", Text: `«sp.run(["bash", "-c", f"ls {a}"])»; «asyncio.create_subprocess_exec("sh", "-c", a)»`},
	{Name: "built list", Text: "cmd = [\"sh\", \"-c\"]\ncmd.append(a)\n«sp.run(cmd)»; «sp.run([\"cmd.exe\", \"/c\"] + rest)»"},
	{Name: "in an f-string", Text: `print(f"{«os.system(a)»}")`},
	{Name: "replaces the process", Text: `«os.execl("/bin/sh", "sh", "-c", a)»`},
	{Name: "fixed", Text: "DIR = \"src\"\nos.system(\"ls \" \"-l \" + DIR); sp.run(\"a | b\", shell=True); os.system(\"cls\" if a else \"clear\")"},
	{Name: "quoted", Text: `os.system(f"ls {shlex.quote(a)} {int(b)}"); os.system(" ".join(shlex.quote(x) for x in a))`},
	{Name: "argument list", Text: `sp.run(["ls", a]); sp.run(a, shell=False); sp.run(["sh", "-c", 'ls "$1"', "sh", a])`},
	{Name: "other functions", Text: "from platform import system\nsystem(a); describe(\"a\" + b, shell=True); asyncio.run(a)"},
	{Name: "shadowed", Text: "def f(os, a):\n    os.system(a)\ng = lambda sp: sp.getoutput(a)"},
	{Name: "reassigned", Text: "c = a\nc = \"ls\"\nos.system(c)"},
}

func TestPythonShells(t *testing.T) {
	runPython(t, rules.ShellSpawn, "import asyncio, os, shlex, subprocess as sp\n", pythonShells)
}

var pythonJoins = []scantest.Case{
	{Name: "Flask", Text: "def f():\n    name = request.args.get(\"name\")\n    return send_file(«os.path.join(root, name)»)"},
	{Name: "route", Text: "@app.route(\"/f/<path:name>\")\ndef f(name):\n    return open(«f\"{root}/{name}\"»)"},
	{Name: "upload", Text: "def f():\n    file = request.files[\"f\"]\n    file.save(«os.path.join(root, file.filename)»)"},
	{Name: "Django", Text: "def f(request):\n    open(os.path.normpath(«os.path.join(root, request.GET[\"name\"])»))"},
	{Name: "FastAPI", Text: "@app.get(\"/f\")\nasync def f(name: str):\n    return («ROOT / name»).read_text()"},
	{Name: "zip", Text: "for name in archive.namelist():\n    with open(«os.path.join(dest, name)», \"wb\") as out: pass"},
	{Name: "tar", Text: "import tarfile\nwith tarfile.open(a) as tar:\n    for m in tar:\n        os.makedirs(«os.path.join(dest, m.name)»)"},
	{Name: "one segment", Text: "@app.get(\"/f/{name}\")\ndef f(name: str):\n    return open(os.path.join(root, name))"},
	{Name: "cleaned", Text: "def f():\n    open(os.path.join(root, secure_filename(request.args[\"name\"])))"},
	{Name: "contained", Text: "def f():\n    p = (ROOT / request.args[\"name\"]).resolve()\n    if p.is_relative_to(ROOT):\n        p.unlink()"},
	{Name: "among the parents", Text: "def f():\n    p = (ROOT / request.args[\"name\"]).resolve()\n    if ROOT in p.parents:\n        p.unlink()"},
	{Name: "listed", Text: "def f():\n    name = request.args[\"name\"]\n    if name not in NAMES: return\n    open(os.path.join(root, name))"},
}

func TestPythonJoins(t *testing.T) {
	runPython(t, rules.UntrustedPathJoin, "import os\nfrom flask import request, send_file\n", pythonJoins)
}

func TestPythonThatDoesNotParse(t *testing.T) {
	const preamble = "from subprocess import run\nimport os\n"
	var nested strings.Builder
	for depth := range 40 {
		nested.WriteString("def f(a):\n" + strings.Repeat(" ", depth+1))
	}
	scantest.Run(t, pythonOnly, []scantest.Case{
		{Name: "nested functions", Path: "a.py", Text: preamble + nested.String() + "os.system('ls ' + a.b)\n", Incomplete: "levels of functions"},
		{Name: "elsewhere", Path: "a.py", Text: preamble + "def f(a b): ?\ndef g(a):\n    «os.system('ls ' + a)»\n"},
		{Name: "in a process", Path: "a.py", Text: preamble + "run(a ? b, shell=True)\n", Incomplete: "syntax error"},
		{Name: "unclosed string", Path: "a.py", Text: preamble + "a = '''\nos.system(a + b)\n", Incomplete: "syntax error"},
		{Name: "too deep", Path: "a.py", Text: preamble + strings.Repeat("(", 5000) + "\n", Incomplete: "limit"},
	})
}

// runPython puts the preamble before each case that has no path of its own.
func runPython(t *testing.T, rule *finding.Rule, preamble string, cases []scantest.Case) {
	t.Helper()
	for _, c := range cases {
		if c.Rule = rule.ID; c.Path == "" {
			c.Path, c.Text = "a.py", preamble+c.Text
		}
		scantest.Run(t, pythonOnly, []scantest.Case{c})
	}
}

func FuzzPython(f *testing.F) {
	const preamble = "import os, subprocess as sp\nfrom flask import request\n"
	for _, c := range slices.Concat(pythonContainment, pythonShells, pythonJoins) {
		f.Add(c.Text)
	}
	for _, archive := range projects(f, "python") {
		for _, file := range archive.Files {
			f.Add(string(file.Data))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.NewReplacer("«", "", "»", "", "<", "< ").Replace(text)
		for _, found := range scantest.Scan(t, pythonOnly, scantest.Case{Path: "a.py", Text: preamble + text}) {
			if strings.Contains(found.Message, "crashed") {
				t.Error(found.Message)
			}
		}
	})
}
