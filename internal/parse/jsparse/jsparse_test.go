package jsparse_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/parse/jsparse"
)

var kindNames = strings.Fields(`_ list name constant number string regexp text template tagged array object property function
	param class member index call new unary binary assign conditional sequence spread cast element block expression declaration
	if loop forin forof switch case try labeled break continue return throw import export specifier star default exported
	exportdefault namespace enum alias type union intersection arraytype objecttype othertype`)

// outline writes a tree as nested lists, with the source of its leaves.
func outline(n jsparse.Node) string {
	switch kind := n.Kind(); {
	case kind == jsparse.Expression:
		return outline(n.Child(0))
	case kind >= jsparse.Name && kind <= jsparse.Text:
		return n.Source()
	}
	parts := []string{kindNames[n.Kind()]}
	for child := range n.Children() {
		parts = append(parts, outline(child))
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return "(" + strings.Join(parts, " ") + ")"
}

var trees = []struct {
	dialect      jsparse.Dialect
	source, want string
}{
	{jsparse.JavaScript, "a + b + c * d", "(binary a b (binary c d))"},
	{jsparse.JavaScript, "a / b / c; x = /=[/]/g", "(binary a b c) (assign x /=[/]/g)"},
	{jsparse.JavaScript, "if (a) /b/.test(c)", "(if a (call (member /b/ test) c))"},
	{jsparse.JavaScript, "a < b > (c)", "(binary (binary a b) c)"},
	{jsparse.TypeScript, "a<b>(c); a < b || c > d", "(call a c) (binary (binary a b) (binary c d))"},
	{jsparse.TypeScript, "x >>>= f<A<B<C>>>() >> 1", "(assign x (binary (call f) 1))"},
	{jsparse.JavaScript, "a?.b?.[c]?.(d); a?.5:1", "(call (index (member a b) c) d) (conditional a .5 1)"},
	{jsparse.JavaScript, "t`a${b}c${`${d}`}`", "(tagged t (template a b c (template  d ) ))"},
	{jsparse.JavaScript, "new a.b(c).d; new e", "(member (new (member a b) c) d) (new e)"},
	{jsparse.JavaScript, "f = () => {}\n[a]", "(assign f (function _ list _ block)) (array a)"},
	{jsparse.JavaScript, "a\n++b\nreturn\nc", "a (unary b) return c"},
	{jsparse.JavaScript, "async(a); async ({a = 1}, ...b) => c", "(call async a) (function _ (list (param (object (property a (assign a 1)))) (param b)) _ c)"},
	{jsparse.TypeScript, "(a?: A, b = 1): a is B => c", "(function _ (list (param a (type A)) (param b _ 1)) othertype c)"},
	{jsparse.TypeScript, "a ? (b) : c => d", "(conditional a b (function _ (list (param c)) _ d))"},
	{jsparse.TypeScript, "a ? (b): c => d : e", "(conditional a (function _ (list (param b)) (type c) d) e)"},
	{jsparse.TypeScript, "<T>(a: T) => <T>a!", "(function _ (list (param a (type T))) _ a)"},
	{jsparse.TSX, "<T,>(a) => <b c-d='\\' {...e}>it's {f}<g/>//</b>", "(function _ (list (param a)) _ (element e f element))"},
	{jsparse.TypeScript, "let a: 'b' | 1[] = c as D.E<F>", "(declaration (param a (union 'b' (arraytype 1)) (cast c (type (member D E) (type F)))))"},
	{jsparse.TypeScript, "type A<T> = T extends (infer U)[] ? { [K in U]-?: 1 } : never; type\nb", "(alias A othertype) type b"},
	{jsparse.TypeScript, "interface A extends B { c?: number; d(): void }", "(alias A (intersection (type B) (objecttype (property c _ (type number)))))"},
	{
		jsparse.TypeScript, "@a() class B extends C<D> { static; get\nx() {} constructor(@e private f) {} }",
		"(class B C (list (property static) (property x (function _ list _ block)) " +
			"(property constructor (function _ (list (param f _ _ (list e))) _ block))) (list (call a)))",
	},
	{jsparse.TypeScript, "import a, { type b as c } from 'd' with { e: 'f' }", "(import 'd' (specifier default a) (specifier b c))"},
	{jsparse.TypeScript, "export * as a from 'b'; export = c", "(export 'b' (specifier star a)) (exportdefault c)"},
	{jsparse.JavaScript, "for await (using a of b) c; for (a in b);", "(forof (declaration (param a)) b c) (forin a b)"},
	{jsparse.JavaScript, "#!/bin/node\n\ufeff\u00e9\u2028b /* \n */ c", "\u00e9 b c"},
}

func TestTrees(t *testing.T) {
	for _, c := range trees {
		tree := jsparse.Parse(c.source, 0, c.dialect)
		if got := outline(tree.Root()); got != "(block "+c.want+")" || len(tree.Errors) > 0 {
			t.Errorf("%s\n got %s, errors at %v\nwant (block %s)", c.source, got, tree.Errors, c.want)
		}
	}
}

func TestSpansAndValues(t *testing.T) {
	const before = "<script>"
	call := jsparse.Parse(before+` (a).b( 'c\x2f\/\'' , <d/> ) ;`, len(before), jsparse.JavaScript).Root().Child(0).Child(0)
	got := fmt.Sprint(call.Source(), "|", call.Child(0).Source(), "|", call.Child(1).Value(), "|", call.Child(2).Source())
	if want := `(a).b( 'c\x2f\/\'' , <d/> )|(a).b|c//'|<d/>`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestParsingResumesInTheSameFunction(t *testing.T) {
	for _, broken := range []string{"x = { a: 1 b }", "x |> y(%)", "g(1,\nconst z = 2", "x = 'open", ") ]", "class { ? }", "x = /[/"} {
		tree := jsparse.Parse("function f(a) {\n"+broken+"\nrun(a)\n}\nlast()", 0, jsparse.JavaScript)
		if got := outline(tree.Root()); !strings.HasSuffix(got, "(call run a))) (call last))") || len(tree.Errors) == 0 {
			t.Errorf("%s: got %s, errors at %v", broken, got, tree.Errors)
		}
	}
}

func TestLimits(t *testing.T) {
	for _, unit := range []string{"(", "[", "{", "!", "a=>", "a?b:", "a.", "a+b-", "`${", "if(a);else ", "new ", "@", "class extends ", "a:"} {
		if tree := jsparse.Parse(strings.Repeat(unit, 50_000), 0, jsparse.TypeScript); !strings.Contains(tree.Limit, "nesting") {
			t.Errorf("%s: the limit is %q", unit, tree.Limit)
		}
	}
	for _, unit := range []string{"a<", "/[", "a?(b):c=>{"} {
		if tree := jsparse.Parse(strings.Repeat(unit, 50_000), 0, jsparse.TypeScript); tree.Limit == "" {
			t.Errorf("%s: no limit was reached", unit)
		}
	}
	if tree := jsparse.Parse(strings.Repeat("a+", 50_000)+"a", 0, jsparse.JavaScript); tree.Limit != "" {
		t.Errorf("a long sum has %s", tree.Limit)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range trees {
		f.Add(c.source, uint8(c.dialect))
	}
	f.Fuzz(func(t *testing.T, source string, dialect uint8) {
		var walk func(jsparse.Node)
		walk = func(n jsparse.Node) {
			if n.Start() > n.End() || n.End() > len(source) {
				t.Fatalf("%s spans %d to %d", kindNames[n.Kind()], n.Start(), n.End())
			}
			n.Value()
			for child := range n.Children() {
				walk(child)
			}
		}
		walk(jsparse.Parse(source, 0, jsparse.Dialect(dialect%3)).Root())
	})
}

func BenchmarkParse(b *testing.B) {
	source := strings.Repeat("export async function f(a: A<B>, { c = 1 }): Promise<void> {\n  if (a.b < c) await g(`x${a}`, (d) => d + 1)\n}\n", 1000)
	b.SetBytes(int64(len(source)))
	for b.Loop() {
		jsparse.Parse(source, 0, jsparse.TypeScript)
	}
}
