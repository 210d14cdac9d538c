package gocode

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

const (
	header = "package a\n\nimport \"os/exec\"\n\n"
	spawn  = `exec.Command("sh", "-c", x)`
	marked = "«" + spawn + "»"
)

var scanners = []*scan.Scanner{Scanner}

func function(body string) string { return "func f(x string) {\n\t" + body + "\n}\n" }

func TestCodeThatDoesNotBuild(t *testing.T) {
	scantest.Run(t, scanners, []scantest.Case{
		{Name: "unknown types and imports", Path: "a.go", Text: header + "import \"example.com/gone\"\n" +
			"func (t *T[K]) f(x gone.Text) Missing { return gone.Wrap(Unknown{Cmd: " + marked + "}) }\n"},
		{Name: "declared twice", Path: "a.go", Text: header + function(marked) + function(marked)},
		{Name: "undeclared script", Path: "a.go", Text: header + "func f() { " + marked + " }\n"},
		{Name: "cgo", Path: "a.go", Text: header + "// #include <a.h>\nimport \"C\"\n" + function("C.use("+marked+")")},
		{Name: "other platform", Path: "a_plan9.go", Text: "//go:build ignore\n\n" + header + function(marked)},
		{Name: "test data", Path: "vendor/x/testdata/_a_test.go", Text: header + function(marked)},
		{Name: "line directive", Path: "a.go", Text: header + "//line other.go:900\n" + function("/*line b.go:1:1*/"+marked)},
		{Name: "one line", Path: "a.go", Text: `package a;import e "os/exec";var v=1;func f(x string){«e.Command("sh","-c",x)»}`},
		{Name: "spread out", Path: "a.go", Text: header + function("«exec.\n\t\tCommand (\n\"sh\", /* ) */\n`-c`, x,\n)»")},
		{Name: "wide characters", Path: "a.go", Text: header + "var é = \"世\"\n" + function(`_ = "界"; `+marked)},
		{Name: "function value below its name", Path: "a.go", Text: header + "var g = // why\nfunc(x string) { " + marked + " }\n"},
		{Name: "list of functions", Path: "a.go", Text: header + "var g = []func(string){func(x string) { " + marked + " }}\n"},
		{Name: "after a quoted function", Path: "a.go", Text: header +
			function("name := \"sh\"\n_ = `\nfunc g(name string) {\n`\n«exec.Command(name, \"-c\", x)»")},
		{Name: "long call", Path: "a.go", Text: header + function(`«exec.Command("sh", "-c", "`+strings.Repeat("a", 10000)+`"+x)»`)},
		{Name: "not Go", Path: "a.go.txt", Text: header + function(spawn)},
		{Name: "another package's Command", Path: "a.go", Text: "package a\n\nimport \"example.com/exec\" // not os/exec\n" + function(spawn)},
	})
}

func TestUnparsable(t *testing.T) {
	const syntax = "syntax error"
	doubling := "const c0 = \"ab\"\n"
	for i := range 40 {
		doubling += fmt.Sprintf("const c%d = c%d + c%d\n", i+1, i, i)
	}
	scantest.Run(t, scanners, []scantest.Case{
		{Name: "in the function", Path: "a.go", Text: header + function("if := "+spawn), Incomplete: syntax},
		{Name: "never closed", Path: "a.go", Text: header + "func f(x string) {\n" + marked, Incomplete: syntax},
		{Name: "cut off in the call", Path: "a.go", Text: header + "func f(x string) {\nexec.Command(\"sh\", ", Incomplete: syntax},
		{Name: "open string above", Path: "a.go", Text: header + "var s = `\n" + function(spawn), Incomplete: syntax},
		{Name: "no package clause", Path: "a.go", Text: "import \"os/exec\"\n" + function(marked), Incomplete: syntax},
		{Name: "in another function", Path: "a.go", Text: header + "func g() { if := }\n" + function(marked)},
		{Name: "no finding is possible", Path: "a.go", Text: header + "func f( {\nexec.Command(\"ls\", x)\n"},
		{Name: "deep", Path: "a.go", Text: header + function(strings.Repeat("(", flow.MaxDepth)+spawn+strings.Repeat(")", flow.MaxDepth)), Incomplete: "nesting"},
		{Name: "doubling constant", Path: "a.go", Text: header + function(doubling+"_ = len(c40)\n"+marked)},
	})
}

func TestConstantsFromOtherFiles(t *testing.T) {
	const use = "func f() { exec.Command(\"sh\", \"-c\", x) }\n"
	reported := strings.Replace(use, spawn, marked, 1)
	scantest.Run(t, scanners, []scantest.Case{
		{Name: "own file", Path: "a.go", Text: header + use + "const (\n\ty = 1\n\tw, x = 2, \"ls\"\n)\n"},
		{Name: "sibling", Path: "d/a.go", Text: header + use, Files: map[string]string{"d/b.go": "package a\nconst x = `ls`"}},
		{Name: "variable", Path: "a.go", Text: header + reported, Files: map[string]string{"b.go": "package a\nvar x = `ls`"}},
		{Name: "other folder", Path: "a.go", Text: header + reported, Files: map[string]string{"d/b.go": "package a\nconst x = `ls`"}},
		{Name: "test file", Path: "a.go", Text: header + reported, Files: map[string]string{"b_test.go": "package a\nconst x = `ls`"}},
		{Name: "broken sibling", Path: "a.go", Text: header + reported, Files: map[string]string{"b.go": "package a\nconst x = ("}},
		{Name: "constant on one platform only", Path: "a.go", Text: header + reported, Files: map[string]string{
			"b_linux.go": "package a\nconst x = `ls`", "b_windows.go": "package a\nvar x = dir()",
		}},
		{Name: "own platform", Path: "a_linux.go", Text: header + use, Files: map[string]string{
			"b_darwin.go": "package a\nvar x = dir()", "b_linux.go": "package a\nconst x = `ls`",
		}},
		{Name: "shell on one platform only", Path: "a.go", Text: header + function("«exec.Command(tool, flag, x)»"), Files: map[string]string{
			"b_linux.go": "package a\nconst tool, flag = `xdg-open`, `--`", "b_windows.go": "package a\nconst tool, flag = `cmd`, `/c`",
		}},
		{Name: "cycle", Path: "a.go", Text: header + function("exec.Command(p, `-c`, x)") + "const p = q\nconst q = p\n"},
	})
}

func TestFlow(t *testing.T) {
	found := scantest.Scan(t, scanners, scantest.Case{Path: "a.go", Text: `package a
import ("net/http"; "os")
func unrelated() {}
func f(r *http.Request) {
	name := r.FormValue("name")
	full := "/srv/" + name
	os.Remove(full)
}`})
	if len(found) != 1 || len(found[0].Flow) != 3 || found[0].Flow[0].Start.Line != 5 || found[0].Start.Line != 6 || found[0].Flow[2].Start.Line != 7 {
		t.Errorf("got %+v, want a flow from line 5 through 6 to 7", found)
	}
}

func addSuite(f *testing.F) {
	for _, file := range suite(f).Files {
		f.Add(string(file.Data))
	}
}

// FuzzScan looks for panics, which the engine reports as scan/incomplete.
func FuzzScan(f *testing.F) {
	addSuite(f)
	f.Fuzz(func(t *testing.T, text string) {
		for _, exhaustive := range []bool{false, true} {
			for _, found := range findingsIn(t, treefs.Texts(map[string]string{"a.go": text}), Scanner, exhaustive) {
				if strings.Contains(found, "scan/incomplete") && !strings.Contains(found, "syntax error") && !strings.Contains(found, "the limit") {
					t.Fatal(found)
				}
			}
		}
	})
}

func BenchmarkWorstShapes(b *testing.B) {
	const n = 20000
	for name, text := range map[string]string{
		"many functions":   header + strings.Repeat(function("exec.Command(x, x)"), n),
		"many findings":    header + function(strings.Repeat(spawn+"\n", n)),
		"many assignments": header + function(strings.Repeat("x += x\n", n)+spawn),
		"open calls":       header + function(strings.Repeat("exec.Command(x,", n)),
		"a keyword":        "package a\n// " + strings.Repeat("HasPrefix(", 10*n),
		"a chain":          header + function("a0 := x\n"+numbered("a%d := a%d + x\nexec.Command(`sh`, `-c`, a%[1]d)\n", n)),
		"many constants":   header + numbered("const c%d = `%d`\nfunc f%[1]d() { exec.Command(`sh`, `-c`, c%[1]d) }\n", n/10),
		"many joins": "package a\nimport (\"net/http\"; \"os\")\nfunc f(r *http.Request) {\n" +
			strings.Repeat("if valid(r.URL.Path) { os.Open(`/srv` + r.URL.Path) }\n", n) + "}\n",
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				findingsIn(b, treefs.Texts(map[string]string{"a.go": text}), Scanner, false)
			}
		})
	}
}

// numbered repeats a format with each number and the one before it.
func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i+1, i)
	}
	return text.String()
}
