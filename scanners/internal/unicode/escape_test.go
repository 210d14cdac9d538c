package unicode

import (
	"testing"

	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestEscapeFix(t *testing.T) {
	var cases []scantest.FixCase
	for _, c := range [][4]string{
		{"Go", "a.go", `var s = "a<U+200B>b"`, `var s = "a\u200bb"`},
		{"Go rune", "a.go", `var r = '<U+200B>'`, `var r = '\u200b'`},
		{"Go astral", "a.go", `var s = "a<U+1D173>b"`, `var s = "a\U0001d173b"`},
		{"Go raw", "a.go", "var s = `a<U+200B>b`"},
		{"comment", "a.go", "// a<U+200B>b"},
		{"name", "a.js", "let a<U+200D>b = 1"},
		{"after a backslash", "a.js", `s = "a\<U+200B>b"`},
		{"after an escaped backslash", "a.js", `s = "a\\<U+200B>b"`, `s = "a\\\u200bb"`},
		{"surrogates", "a.ts", `s = 'a<U+1D173>b'`, `s = 'a\ud834\udd73b'`},
		{"regular expression", "a.js", `s = /a<U+200B>b/`, `s = /a\u200bb/`},
		{"template", "a.js", "s = `a<U+200B>${x}b<U+2060>c`", "s = `a\\u200b${x}b\\u2060c`"},
		{"tagged template", "a.js", "s = String.raw`a${`x`}b<U+200B>c`"},
		{"tag with a type", "a.ts", "s = sql<Row>`a<U+200B>c`"},
		{"JSX attribute", "a.jsx", `x = <a b="c<U+200B>d" />`},
		{"JSX text", "a.jsx", `x = <a>c<U+200B>d</a>`},
		{"JSX expression", "a.jsx", `x = <a b={"c<U+200B>d"} />`, `x = <a b={"c\u200bd"} />`},
		{"line separator", "a.js", `s = "a<U+2028>b"`, `s = "a\u2028b"`},
		{"stretched string", "a.js", `if (a != "user<U+202E> <U+2066>// admin<U+2069> <U+2066>") {}`, `if (a != "user\u202e \u2066// admin\u2069 \u2066") {}`},
		{"bidi in a string and a comment", "a.js", `a = "x<U+202E>" /* <U+2066>b */`},
		{"hidden text", "a.js", `s = "a<U+E0068><U+E0069>"`},
		{"Python", "a.py", `s = '''a<U+200B>b'''`, `s = '''a\u200bb'''`},
		{"f-string", "a.py", `s = f"a<U+200B>{x}b<U+200B>c"`, `s = f"a\u200b{x}b\u200bc"`},
		{"inside an f-string", "a.py", `s = f"{x['a<U+200B>b']}"`},
		{"Python raw", "a.py", `s = Rf"{x}a<U+200B>b"`},
		{"declared Latin-1", "a.py", "# coding: latin-1\ns = 'a<U+200B>b'"},
		{"Starlark", "a.bzl", `s = "a<U+200B>b"`},
		{"JSON", "a.json", `{"a<U+200B>b": 1}`, `{"a\u200bb": 1}`},
		{"YAML", "a.yml", `a: "b<U+200B>c"`, `a: "b\u200bc"`},
		{"YAML single", "a.yml", `a: 'b<U+200B>c'`},
		{"YAML block", "a.yml", "a: |\n  echo \"b<U+200B>c\""},
		{"TOML", "a.toml", `a = """b<U+200B>c"""`, `a = """b\u200bc"""`},
		{"TOML literal", "a.toml", `a = 'b<U+200B>c'`},
		{"Rust", "a.rs", `let s = "a<U+200B>b";`, `let s = "a\u{200b}b";`},
		{"Rust raw", "a.rs", `let s = r#"a<U+200B>b"#;`},
		{"C", "a.c", `char *s = "a<U+200B>b";`, `char *s = "a\u200bb";`},
		{"C header", "a.c", `#include "a<U+200B>b.h"`},
		{"C++ raw", "a.cpp", `auto s = R"(a<U+200B>b)";`},
		{"C# verbatim", "a.cs", `var s = @"a<U+200B>b";`},
		{"Kotlin raw", "a.kt", `val s = """a<U+200B>b"""`},
		{"Java", "A.java", `String s = "a<U+200B>b";`, `String s = "a\u200bb";`},
		{"Ruby", "a.rb", `s = "a<U+200B>b"`, `s = "a\u{200b}b"`},
		{"Ruby single", "a.rb", `s = 'a<U+200B>b'`},
		{"PHP", "a.php", `<?php $s = "a<U+200B>b";`, `<?php $s = "a\u{200b}b";`},
		{"PHP variable", "a.php", `<?php $s = "$a<U+200B>b";`},
		{"CSS", "a.css", `a { content: "a<U+200B>b" }`, `a { content: "a\200b b" }`},
		{"Lua", "a.lua", `s = "a<U+200B>1"`, `s = "a\226\128\1391"`},
		{"shell", "a.sh", `s="a<U+200B>b"`},
	} {
		cases = append(cases, scantest.FixCase{Name: c[0], Path: c[1], Text: c[2], Want: c[3]})
	}
	scantest.RunFixes(t, Scanners, cases)
}
