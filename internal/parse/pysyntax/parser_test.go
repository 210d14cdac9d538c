package pysyntax

import (
	"strconv"
	"strings"
	"testing"
)

var kindNames = strings.Fields(`bad name number string format template field attribute index slice call keyword star tuple list set
	dict pair comprehension iteration unary binary conditional walrus lambda await yield as classpattern param block assign augassign
	return raise assert delete pass break continue global nonlocal import from alias if clause while for try with match def class`)

// dump writes a node as (kind Text X [List] Y Z), without the parts that are empty.
func dump(n *Node) string {
	switch n.Kind {
	case Name, Number:
		return n.Text
	case String:
		return strconv.Quote(n.Text)
	case Block:
		return "{" + dumpAll(n.List, "; ") + "}"
	}
	parts := []string{kindNames[n.Kind]}
	if n.Text != "" {
		parts = append(parts, n.Text)
	}
	for i, child := range []*Node{n.X, n.Y, n.Z} {
		if child != nil {
			parts = append(parts, dump(child))
		}
		if i == 0 && len(n.List) > 0 {
			parts = append(parts, "["+dumpAll(n.List, " ")+"]")
		}
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func dumpAll(nodes []*Node, separator string) string {
	var parts []string
	for _, n := range nodes {
		parts = append(parts, dump(n))
	}
	return strings.Join(parts, separator)
}

var valid = map[string]string{
	"a + b + c * d - e":                                     "(binary - [(binary + [a b (binary * [c d])]) e])",
	"not a in b or c is not d":                              "(binary or [(unary not (binary in [a b])) (binary is not [c d])])",
	"-a ** -b":                                              "(unary - (binary ** [a (unary - b)]))",
	"await a.b(c, *d, e=1, **f)[g:, h]":                     "(await await (index (call (attribute b a) [c (star * d) (keyword e 1) (star ** f)]) (tuple [(slice g) h])))",
	"a if (b := c) else lambda d=1: e":                      "(conditional (walrus b c) a (lambda [(param d 1)] e))",
	"1if a else 2":                                          "(conditional a 1 2)",
	"(), (a,), [b], {c}, {d: e, **f}":                       "(tuple [(tuple) (tuple [a]) (list [b]) (set [c]) (dict [(pair d e) (star ** f)])])",
	"f(a async for a, b in c if d)":                         "(call f [(comprehension ( a [(iteration (tuple [a b]) c) d])])",
	`'a\n' r'\n' b"\x41\101\d" '''c'''`:                     `"a\n\\nAA\\dc"`,
	`f"{{a}}{b!r:>{w}d}/{c=}" "d"`:                          `(format ["{a}" (field > b [(field w)]) "" "/" (field c) "" "d"])`,
	`f"{a:d}{f"{b["c"]}"}"`:                                 `(format ["" (field d a) "" (field (format ["" (field (index b "c")) ""])) ""])`,
	`t"a{b}"`:                                               `(template ["a" (field b) ""])`,
	"a = b, *c = d; e: f = g; h //= i":                      "(assign d [a (tuple [b (star * c)])]); (assign g [e] f); (augassign // h i)",
	"import a.b as c, d":                                    "(import [(alias a.b c) (alias d)])",
	"from .. import (a as b, c,)":                           "(from .. [(alias a b) (alias c)])",
	"lazy from .a.b import *":                               "(from .a.b [(alias *)])",
	"type A[T] = B; type = match(a)":                        "(assign B [A]); (assign (call match [a]) [type])",
	"if a: b\nelif c:\n\td\nelse:\n  if e: f\ng":            "(if [(clause a {b}) (clause c {d}) (clause {(if [(clause e {f})])})]); g",
	"for a in b, c: break\nelse: pass":                      "(for (iteration a (tuple [b c])) {(break)} {(pass)})",
	"try: a\nexcept* B as c: d\nexcept E, F: g\nfinally: h": "(try {a} [(clause (as B c) {d}) (clause (tuple [E F]) {g})] {h})",
	"async with (a as b, c): d":                             "(with [(as a b) c] {d})",
	"match a:\n case B(c=d) | [*e] as f if g: h":            "(match a [(clause (as (binary | [(classpattern B [(keyword c d)]) (list [(star * e)])]) f) {h} g)])",
	"@a\n@b(c)\nasync def f[T](d: e = 1, /, *, g, **h) -> i:\n yield from j": "(def f i [(param d e 1) (star *) (param g) (star ** (param h))] {(yield from j)} (tuple [a (call b [c])]))",
	"class A(B, metaclass=C): ...":                                           "(class A [B (keyword metaclass C)] {...})",
	"print 'a', `b`\nexec c in d\ne <> f":                                    "(call print [\"a\" (unary ` b)]); (call exec [(binary in [c d])]); (binary != [e f])",
	"[a for a in b, c]":                                                      "(comprehension [ a [(iteration a b) c])",
	"if\u00a0a:\n\u00a0b":                                                    "(if [(clause a {b})])",
	"f(async=await)":                                                         "(call f [(keyword async await)])",
}

func TestValidSource(t *testing.T) {
	for source, want := range valid {
		for _, saved := range []string{source, strings.ReplaceAll(source+" # c\n", "\n", "\r\n")} {
			file := Parse(saved)
			if got := dumpAll(file.Body.List, "; "); got != want || len(file.Errors) > 0 {
				t.Errorf("%q\n got %s, errors %v\nwant %s", saved, got, file.Errors, want)
			}
		}
	}
}

var broken = map[string]string{
	"f(a $ b)\ng(c)":               "(call f [a]); b; (call g [c])",
	"def f(a b):\n  g(a)\nh()":     "(def f [(param a)] {b; (call g [a])}); (call h)",
	"if a\n  b()\nelse:\n  c()":    "(if [(clause a {(call b)}) (clause {(call c)})])",
	"a = f(b,\ndef g():\n  c()":    "(assign (call f [b (bad)]) [a]); (def g {(call c)})",
	"a\n    b()\nc":                "a; (call b); c",
	"a = 'b\nf()":                  `(assign "b" [a]); (call f)`,
	"defer f(a)":                   "defer; (call f [a])",
	"def f():\ng()":                "(def f {}); (call g)",
	"@a(b)\nc = 1":                 "(tuple [(call a [b])]); (assign 1 [c])",
	"f'{g(a) ? b}'\nh()":           `(format ["" (field (call g [a]))]); b; (call h)`,
	"<<<<<<< ours\nf()\n=======\n": "ours; (call f)",
}

func TestSyntaxErrorKeepsTheRest(t *testing.T) {
	for source, want := range broken {
		file := Parse(source)
		if got := dumpAll(file.Body.List, "; "); got != want || len(file.Errors) == 0 {
			t.Errorf("%q\n got %s, errors %v\nwant %s", source, got, file.Errors, want)
		}
	}
}

func TestSpans(t *testing.T) {
	const source = "if (a / b).c(d,\n  e=f'{g}'):  # h\n  return i"
	var got []string
	Walk(Parse(source).Body.List[0].List[0], func(n *Node) bool {
		if n.Kind != Name && n.Kind != String && n.Kind != Block && n.Kind != Clause {
			got = append(got, source[n.Start:n.End])
		}
		return true
	})
	if want := "(a / b).c(d,\n  e=f'{g}')|(a / b).c|a / b|e=f'{g}'|f'{g}'|g|return i"; strings.Join(got, "|") != want {
		t.Errorf("the spans are %q", got)
	}
}

func depth(n *Node) int {
	deepest := 0
	Walk(n, func(child *Node) bool {
		if child != n {
			deepest = max(deepest, depth(child))
		}
		return child == n
	})
	return deepest + 1
}

func TestDepthIsBounded(t *testing.T) {
	for _, unit := range []string{"(", "[", "{", "f(", "a[", "-", "not ", "*", "await ", "lambda:", "lambda a=", "lambda (", "a if b else ",
		"a.", "a()", "a+b-", "a**-", "f'{", "if a:", "def f(", "yield ", "`", "a:=", "[a for a in ", "(a as "} {
		file := Parse(strings.Repeat(unit, 5*MaxDepth) + "z\ndef last(): pass")
		found := false
		Walk(file.Body, func(n *Node) bool {
			found = found || n.Text == "last"
			return true
		})
		if got := depth(file.Body); got > 4*MaxDepth || len(file.Errors) == 0 || !found {
			t.Errorf("%q: depth %d, errors %v, last function found: %v", unit, got, file.Errors, found)
		}
	}
}

func TestLongIsNotDeep(t *testing.T) {
	for _, source := range []string{strings.Repeat("a + ", 5*MaxDepth) + "a", "if a: b\n" + strings.Repeat("elif a: b\n", 5*MaxDepth)} {
		if file := Parse(source); len(file.Errors) > 0 || depth(file.Body) > 5 {
			t.Errorf("%.20q: depth %d, errors %v", source, depth(file.Body), file.Errors)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, sources := range []map[string]string{valid, broken} {
		for source := range sources {
			f.Add(source)
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		file := Parse(source)
		for _, err := range file.Errors {
			if err.LineStart > err.LineEnd || err.LineEnd > len(source) {
				t.Fatalf("%+v is no line", err)
			}
		}
		Walk(file.Body, func(n *Node) bool {
			if n.Start < 0 || n.Start > n.End || int(n.End) > len(source) {
				t.Fatalf("%s has the span %d to %d", dump(n), n.Start, n.End)
			}
			return true
		})
	})
}

func BenchmarkParse(b *testing.B) {
	source := strings.Repeat("def read(self, name: str = None):\n    \"\"\"Return the file's text.\"\"\"\n"+
		"    with open(os.path.join(self.root, f'{name}.txt')) as file:\n        return file.read()\n\n", 200)
	b.SetBytes(int64(len(source)))
	for b.Loop() {
		Parse(source)
	}
}
