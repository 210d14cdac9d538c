package code

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/scanners/internal/scantest"
)

// runFixes puts each statement, and what it must become if anything, in place of CODE in a file.
func runFixes(t *testing.T, path, file string, statements [][2]string) {
	t.Helper()
	var cases []scantest.FixCase
	for _, s := range statements {
		c := scantest.FixCase{Name: s[0], Path: path, Text: strings.Replace(file, "CODE", s[0], 1)}
		if s[1] != "" {
			c.Want = strings.Replace(file, "CODE", s[1], 1)
		}
		cases = append(cases, c)
	}
	scantest.RunFixes(t, Scanners, cases)
}

func TestAutofixInGo(t *testing.T) {
	runFixes(t, "a.go", `package a

import (
	"fmt"
	"net/http"
	"os/exec"
)

func serve(w http.ResponseWriter, r *http.Request) {
	v, n, flags := r.FormValue("v"), len(r.Host), r.FormValue("f")
	name := r.FormValue("name")
	CODE.Run()
	fmt.Println()
}
`, [][2]string{
		{`exec.Command("sh", "-c", "ping -c 1 "+v)`, `exec.Command("ping", "-c", "1", v)`},
		{`exec.CommandContext(ctx, "/bin/bash", "-c", "cat 'a b/"+v+"' \"\" x")`, `exec.CommandContext(ctx, "cat", "a b/" + v, "", "x")`},
		{`exec.Command("sh", "-c", fmt.Sprintf("head -n %d %s", n, name))`, `exec.Command("head", "-n", fmt.Sprintf("%d", n), name)`},
		{`exec.Command("sh", "-c", "git log --oneline "+v)`, `exec.Command("git", "log", "--oneline", "--end-of-options", v)`},
		{`exec.Command("sh", "-c", "git commit -m '"+v+"'")`, `exec.Command("git", "commit", "-m", v)`},
		{`exec.Command("sh", "-c", "cat "+v+" | wc")`}, {`exec.Command("sh", "-c", "ls *."+v)`}, {`exec.Command("sh", "-c", "cat $HOME/"+v)`},
		{`exec.Command("sh", "-c", "cd "+v)`}, {`exec.Command("sh", "-c", "A=b cat "+v)`}, {`exec.Command("sh", "-c", v)`},
		{`exec.Command("sh", "-c", "ls "+flags)`}, {`exec.Command("sh", "-c", "docker "+v)`}, {`exec.Command("sh", "-c", "sudo rm "+v)`},
		{`exec.Command("sh", "-c", "python3 -c '"+v+"'")`}, {`exec.Command("sh", "-c", "ssh host cat "+v)`}, {`exec.Command("sh", "-c", "cat '"+v)`},
		{`exec.Command("sh", "-c", fmt.Sprintf("cat %q", v))`}, {`exec.Command("sh", "-c", "cat "+v, "sh", "a")`},
		{`exec.Command("sh", "-c", "git checkout "+v)`}, {"exec.Command(\"sh\", \"-c\", \"cat \"+ // why\nv)"},

		{`exec.Command("git", "-C", "dir", "clone", "--depth", "1", v, "to")`, `exec.Command("git", "-C", "dir", "clone", "--depth", "1", "--", v, "to")`},
		{`exec.Command("git", "diff", v, "--", "a")`, `exec.Command("git", "diff", "--end-of-options", v, "--", "a")`},
		{"exec.Command(\"curl\", \"-fsSL\",\n\t\tv,\n\t)", "exec.Command(\"curl\", \"-fsSL\",\n\t\t\"--\",\n\t\tv,\n\t)"},
		{`exec.Command("tar", "czf", "a.tgz", v)`, `exec.Command("tar", "czf", "a.tgz", "--", v)`},
		{`exec.Command("git", "clone", v, "--bare")`}, {`exec.Command("curl", "--retry", v)`}, {`exec.Command("git", v)`},
		{`exec.Command("git", "log", flags)`}, {`exec.Command("find", v)`},
	})
	const calls = "func a(r *http.Request) {\n\texec.Command(ONE).Run()\n\texec.Command(TWO).Run()\n}\n"
	spell := func(imports, one, two string) string {
		return "package a\n\nimport (\n" + imports + "\t\"net/http\"\n\t\"os/exec\"\n)\n\n" + strings.NewReplacer("ONE", one, "TWO", two).Replace(calls)
	}
	scantest.RunFixes(t, Scanners, []scantest.FixCase{{
		Name: "the import goes with its last use", Path: "a.go",
		Text: spell("\t\"fmt\"\n", `"sh", "-c", fmt.Sprintf("cat %s", r.FormValue("a"))`, `"sh", "-c", fmt.Sprintf("wc %s", r.FormValue("a"))`),
		Want: spell("", `"cat", r.FormValue("a")`, `"wc", r.FormValue("a")`),
	}})
}

func TestAutofixInPython(t *testing.T) {
	runFixes(t, "a.py", `import asyncio, shlex, shutil, tarfile
import os
import subprocess
from flask import Flask, request
app = Flask("a")

@app.route("/")
def serve():
    v = request.args["v"]
    safe = shlex.quote(v)
    tar = tarfile.open(fileobj=request.stream)
    CODE
`, [][2]string{
		{`subprocess.run(f"convert {v} out/{v}.png", shell=True, check=True)`, `subprocess.run(["convert", str(v), f"out/{v}.png"], check=True)`},
		{`subprocess.check_output("cat " + v, text=True, shell=True)`, `subprocess.check_output(["cat", v], text=True)`},
		{`subprocess.call("cp %s '%s'" % (v, v), shell=True)`, `subprocess.call(["cp", str(v), str(v)])`},
		{`subprocess.Popen("git clone {}".format(v), shell=True)`, `subprocess.Popen(["git", "clone", "--", str(v)])`},
		{`subprocess.run(["bash", "-c", "cat " + v])`, `subprocess.run(["cat", v])`},
		{`subprocess.run("cat a/" + request.args["v"], shell=True)`, `subprocess.run(["cat", "a/" + request.args["v"]])`},
		{`asyncio.create_subprocess_shell("cat " + v, cwd="a")`, `asyncio.create_subprocess_exec("cat", v, cwd="a")`},
		{`os.system("ping " + v)`, `subprocess.call(["ping", v])`},
		{`return os.system("ping " + v)`}, {`subprocess.run(f"cp {safe} {v}", shell=True)`}, {`subprocess.run(f"cat {v!r}", shell=True)`},
		{`subprocess.run(f"cat {v:>9}", shell=True)`}, {`subprocess.run(f"cat {v} > a", shell=True)`}, {`subprocess.run(f"npm view {v}", shell=True)`},
		{`subprocess.run(f"cat {v}", shell=True, executable="zsh")`}, {`subprocess.run(f"cat {v}", shell=True, **more)`},
		{`subprocess.run("cat " + " ".join(v), shell=True)`}, {`subprocess.run(("cat " + v), shell=True)`},
		{`subprocess.run(f"ls {'-l' if v else ''} {v}", shell=True)`},

		{`subprocess.run(["git", "fetch", v])`, `subprocess.run(["git", "fetch", "--", v])`},
		{`subprocess.run(["git", "fetch", v, *more])`},

		{`tar.extractall()`, `tar.extractall(filter="data")`},
		{`tar.extractall("out",)`, `tar.extractall("out", filter="data",)`},
		{`tar.extractall("out", filter="fully_trusted")`}, {`shutil.unpack_archive(v)`},
	})
	const call = "\n\ndef f():\n    %s\n"
	scantest.RunFixes(t, Scanners, []scantest.FixCase{{
		Name: "subprocess is imported", Path: "a.py",
		Text: "import os  # why" + strings.Replace(call, "%s", "os.system('ping ' + os.environ['A'])", 1),
		Want: "import os  # why\nimport subprocess" + strings.Replace(call, "%s", "subprocess.call(['ping', os.environ['A']])", 1),
	}})
}

func TestAutofixInJavaScript(t *testing.T) {
	runFixes(t, "a.ts", `import * as cp from "node:child_process";
import express from "express";
import { promisify } from "util";
const exec = promisify(cp.exec);

express().get("/", (req, res) => {
  const v = req.query.v;
  const pattern = "*.txt";
  const head = cp.execSync("git rev-parse HEAD").toString();
  CODE;
});
`, [][2]string{
		{"cp.exec(`convert ${v} out/${v}.png`, () => {})", "cp.execFile(\"convert\", [String(v), `out/${v}.png`], () => {})"},
		{`cp.execSync("git log " + v, { cwd: "a" })`, `cp.execFileSync("git", ["log", "--end-of-options", String(v)], { cwd: "a" })`},
		{`cp.spawn("ls", ["-l", v], { shell: true })`, `cp.spawn("ls", ["-l", v])`},
		{"cp.spawn(`ls ${v}`, { shell: true, cwd: \"a\" })", `cp.spawn("ls", [String(v)], { cwd: "a" })`},
		{`cp.spawnSync("ls", [v], { cwd: "a", shell: true })`, `cp.spawnSync("ls", [v], { cwd: "a" })`},
		{`cp.spawn("sh", ["-c", "cat " + v])`, `cp.spawn("cat", [String(v)])`},
		{"exec(`cat ${v}`)"}, {"cp.exec(`cat ${v}`, options)"}, {"cp.exec(`cat ${v}`, { ...options })"}, {"cp.exec(`cat ${v}`, { shell: \"bash\" })"},
		{"cp.exec(`cat ${JSON.stringify(v)}`)"}, {"cp.exec(`cp ${pattern} ${v}`)"}, {"cp.exec(`cp ${head} ${v}`)"},
		{"cp.exec(`cat %TEMP%/${v}`)"}, {"cp.exec(`npm view ${v}`)"},
		{`cp.spawn("ls", [v, ...more], { shell: true })`}, {`cp.spawn("ls", v, { shell: true })`},

		{`cp.execFile("git", ["clone", v])`, `cp.execFile("git", ["clone", "--", v])`},
		{`cp.execFile("git", ["clone", ...v])`}, {`cp.execFile("scp", ["a", v])`},
	})
	const one, other = "\nexec(`cat ${process.env.A}`)\n", "exec('ls | wc')\n"
	const fixed = "\nexecFile('cat', [String(process.env.A)])\n"
	scantest.RunFixes(t, Scanners, []scantest.FixCase{
		{Name: "only use", Path: "a.js", Text: "import { exec } from 'child_process'" + one, Want: "import { execFile } from 'child_process'" + fixed},
		{Name: "two uses", Path: "a.js", Text: "import { exec } from 'child_process'" + one + one, Want: "import { execFile } from 'child_process'" + fixed + fixed},
		{
			Name: "another use", Path: "a.js", Text: "const { exec } = require('child_process')" + one + other,
			Want: "const { exec, execFile } = require('child_process')" + fixed + other,
		},
		{Name: "renamed", Path: "a.js", Text: "import { execSync as exec } from 'child_process'" + one},
		{Name: "name in use", Path: "a.js", Text: "import { exec } from 'child_process'\nfunction execFile() {}" + one},
	})
}

// FuzzFixes checks that no text crashes the making of a fix, and that its edits are in order.
func FuzzFixes(f *testing.F) {
	f.Add(uint8(0), `exec.Command("sh", "-c", fmt.Sprintf("git log %s", r.FormValue("a")) + " b")`)
	f.Add(uint8(1), `subprocess.run(f"git log {v} " "a" + "%s" % (v,) + "{}".format(v), cwd=v, shell=True); os.system("a " + v); tarfile.open(v).extractall(x for x in v)`)
	f.Add(uint8(2), "exec(`git log ${v}`, {a: 1}, () => {}); cp.spawn('git', ['log', v], {shell: true, b}); cp.execFile('git', ['log', v])")
	files := [][3]string{
		{"a.go", "package a\nimport \"fmt\"\nimport \"os/exec\"\nimport \"net/http\"\nfunc f(r *http.Request) {\n", "\n}\n"},
		{"a.py", "import os\nimport subprocess, tarfile\nfrom flask import request\ndef f():\n  v = request.args['a']\n  ", "\n"},
		{"a.js", "const {exec} = require('child_process'), cp = require('child_process')\nrequire('http').createServer(r => { const v = r.url\n", "\n})"},
	}
	f.Fuzz(func(t *testing.T, language uint8, code string) {
		file := files[int(language)%len(files)]
		for _, found := range scantest.Scan(t, Scanners, scantest.Case{Path: file[0], Text: file[1] + code + file[2]}) {
			for i := 1; found.Fix != nil && i < len(found.Fix.Edits); i++ {
				if edits := found.Fix.Edits; edits[i].Start.Compare(edits[i-1].End) < 0 {
					t.Errorf("the edits overlap: %v", edits)
				}
			}
		}
	})
}
