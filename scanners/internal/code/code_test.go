package code

import (
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestPages(t *testing.T) { scantest.Pages(t, Scanners, scan.Settings{}) }

func TestFindingsInTests(t *testing.T) {
	const (
		js     = "import { exec } from 'child_process'; import path from 'path';\n"
		python = "import os\n"
		golang = "package a\nimport \"os/exec\"\nfunc f(s string) { «exec.Command(\"sh\", \"-c\", s)» }\n"
		inside = "p.startsWith(root + path.sep)"
	)
	scantest.Run(t, Scanners, []scantest.Case{
		{Name: "by name", Path: "src/a.spec.ts", Text: js + "«exec(a)»; if («" + inside + "») f()", Severity: finding.Warning},
		{Name: "by folder", Path: "pkg/tests/util.py", Text: python + "«os.system(a)»", Severity: finding.Warning},
		{Name: "Go", Path: "a_test.go", Text: golang, Severity: finding.Warning},
		{Name: "Go that is built", Path: "test/a.go", Text: golang, Severity: finding.Error},
		{Name: "a name like a test's", Path: "latest/contest.js", Text: js + "«exec('ls ' + a)»", Severity: finding.Error},
		{
			Name: "a request's name", Path: "test/server.js", Severity: finding.Error,
			Text: js + "function f(req, res) { res.sendFile(«path.join(root, req.query.a)») }",
		},
		{Name: "a served folder", Path: "app/api/test/route.ts", Text: js + "«exec('ls ' + a)»", Severity: finding.Error},
		{
			Name: "a request's text", Path: "views/test_link.py", Severity: finding.Error,
			Text: python + "from flask import request\n«os.system('ping ' + request.args['host'])»\n",
		},
		{Name: "asserted", Path: "a.test.js", Text: js + "assert.ok(!" + inside + " && b); expect(all.some((p) => " + inside + ")).toBe(true)"},
		{Name: "in the code under test", Path: "a.test.js", Text: js + "assert.throws(() => { if («" + inside + "») f() })"},
		{Name: "a guard", Path: "a.js", Text: js + "assert(«" + inside + "»)", Severity: finding.Error},
		{
			Name: "asserted in Python", Path: "test_a.py",
			Text: python + "self.assertTrue(p.startswith(r + os.sep))\nassert not p.startswith(r + os.sep)\nok = «p.startswith(r + os.sep)»\n",
		},
		{Name: "a guard in Python", Path: "a.py", Text: python + "assert «p.startswith(r + os.sep)»\n", Severity: finding.Error},
		{
			Name: "asserted in Go", Path: "a_test.go",
			Text: `package a; import ("strings"; "testing"); func f(t *testing.T, file, dir string) { if !strings.HasPrefix(file, dir+"/") { t.Fatal(file) } }`,
		},
	})
}
