package document

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
)

type parser func(string) (*Node, error)

// render writes a tree compactly, with a letter for each scalar's kind.
func render(n *Node) string {
	var parts []string
	for _, entry := range n.Entries() {
		parts = append(parts, entry.Name()+"="+render(entry.Value))
	}
	for _, item := range n.Items() {
		parts = append(parts, render(item))
	}
	switch n.Kind() {
	case Mapping:
		return "{" + strings.Join(parts, " ") + "}"
	case Sequence:
		return "[" + strings.Join(parts, " ") + "]"
	default:
		return string("-0bnsd"[n.Kind()]) + n.Text()
	}
}

func TestTrees(t *testing.T) {
	for _, test := range []struct {
		parse      parser
		text, want string
	}{
		{ParseJSON, `{"a": [1, -2.5e3, true, null, "x\u0041",], /* c */ "a": {}, } // d`, "{a=[n1 n-2.5e3 btrue 0 sxA] a={}}"},
		{ParseJSON, " // nothing\n", "-"},
		{ParseTOML, "a.b = 1\nd = 2030-01-31\n[t.u]\nx = 'y'\n[t]\n[[p]]\nq = [{r = false}]\n[[p]]\n[p.s]\n",
			"{a={b=n1} d=d2030-01-31 t={u={x=sy}} p=[{q=[{r=bfalse}]} {s={}}]}"},
		{ParseYAML, "a: &x {b: 1, c: no}\nd:\n  <<: *x\n  b: ~\ne: [*x]\ne: 2030-01-31\n",
			"{a={b=n1 c=sno} d={b=0 c=sno} e=[{b=n1 c=sno}] e=d2030-01-31}"},
		{ParseYAML, "- &a {k: 1}\n- &b {k: 2, l: 3}\n- <<: [*a, *b]\n", "[{k=n1} {k=n2 l=n3} {k=n1 l=n3}]"},
		{ParseYAML, "# nothing\n", "-"},
		{ParseFrontMatter, "---\nname: x\n---\n: not [yaml\n", "{name=sx}"},
		{ParseFrontMatter, "# Title\n---\na: b\n---\n", "-"},
		{ParseFrontMatter, "---\nnever: closed\n", "-"},
	} {
		root, err := test.parse(test.text)
		if got := render(root); err != nil || got != test.want {
			t.Errorf("%q: got %s, %v; want %s", test.text, got, err, test.want)
		}
	}
}

// unmark removes «», and returns the span that they enclosed.
func unmark(marked string) (string, Span) {
	before, rest, _ := strings.Cut(marked, "«")
	inside, after, _ := strings.Cut(rest, "»")
	return before + inside + after, Span{Start: len(before), End: len(before) + len(inside)}
}

func TestSpanOfKeyK(t *testing.T) {
	for _, test := range []struct {
		parse  parser
		marked string
	}{
		{ParseJSON, `{"é": 1, "k": «[1, {"a": "]"}]» }`},
		{ParseTOML, "k = «[ # ]\n [1], [], {a = ']'}, # ]\n]» # ]\n"},
		{ParseTOML, "k = «\"\"\"\na\"\"\"»\n"},
		{ParseTOML, "«[ k ]»\na = 1\n"},
		{ParseTOML, "«[[k]]»\n"},
		{ParseYAML, "{é: 😀, k: «'it''s'» }"},
		{ParseYAML, "a: \"\u2028\"\nk: &x !!str «\"a\\\"b\"» # c\n"},
		{ParseYAML, "k: «| # c\n  one\n\n    two»\n\nl: 1\n"},
		{ParseYAML, "k: «one\n  two» # c\n"},
		{ParseYAML, "k: «[a, {b: }, [], # ]\n ]»\n"},
		{ParseYAML, "k:\n  «- a\n  - b: c»\nl: 1\n"},
		{ParseFrontMatter, "---\nk: «v»\n---\n"},
	} {
		text, want := unmark(test.marked)
		root, err := test.parse(text)
		if got := root.Get("k").Span(); err != nil || got != want {
			t.Errorf("%q: got %q, %v", test.marked, text[got.Start:got.End], err)
		}
	}
}

func TestLocateFindsTheWordCurl(t *testing.T) {
	for _, test := range []struct {
		parse  parser
		marked string
	}{
		{ParseJSON, `{"k": "a\n\"\ud83d\ude00 «c\u0075rl» x"}`},
		{ParseTOML, "k = \"\"\"\na \\\n   «curl» x\"\"\""},
		{ParseTOML, `k = 'a\b «curl»'`},
		{ParseYAML, "k: >-\n  a\n  b\n  «curl» x\n"},
		{ParseYAML, "k: |\n  a\n    «curl» x\n"},
		{ParseYAML, "k: 'a''b «curl»'"},
	} {
		text, want := unmark(test.marked)
		root, err := test.parse(text)
		if err != nil {
			t.Fatal(err)
		}
		at := strings.Index(root.Get("k").Text(), "curl")
		if got := root.Get("k").Locate(text, at, at+len("curl")); got != want {
			t.Errorf("%q: got %q", test.marked, text[got.Start:got.End])
		}
	}
}

func TestErrors(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 16 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for _, test := range []struct {
		parse         parser
		marked, cause string
	}{
		{ParseJSON, `{"a": «private}`, "expected a value"},
		{ParseJSON, `{"a": "private«`, "truncated"},
		{ParseJSON, `[1 «2]`, "expected a comma"},
		{ParseJSON, `[«,]`, "expected a value"},
		{ParseJSON, `{} «{}`, "more text"},
		{ParseJSON, "{\n«<<<<<<< private\n}", "merge-conflict"},
		{ParseJSON, strings.Repeat("[", MaxDepth) + "«[", "nesting"},
		{ParseTOML, "private = 1\n«private = 2\n", "twice"},
		{ParseTOML, "[private]\n[«private]\n", "twice"},
		{ParseTOML, "a = {}\n[«a.b]\n", "twice"},
		{ParseTOML, "a = «2030-02-31\n", "date"},
		{ParseTOML, "a = «private\n", "not valid TOML"},
		{ParseTOML, strings.Repeat("a.", MaxDepth) + "«a = 1", "nesting"},
		{ParseYAML, "a: 1\nb: «*private\n", "no anchor"},
		{ParseYAML, "a: 1\n«b: 'private\nc: 2\n", "end of stream"},
		{ParseYAML, "a: 1\n«private\n\nc: 2\n", "expected ':'"},
		{ParseYAML, "«" + strings.Repeat("[", 20_000), "nesting"},
		{ParseYAML, "a: &a [«*a]\n", "holds it"},
		{ParseYAML, "a: 1\n«b: private: c\n", "not valid YAML"},
		{ParseYAML, strings.Replace(bomb, "*a14]", "«*a14]", 1), "behind aliases"},
	} {
		text, want := unmark(test.marked)
		_, err := test.parse(text)
		if err == nil {
			t.Errorf("%q: no error", text)
			continue
		}
		offset, cause := Explain(err)
		if offset != want.Start || !strings.Contains(cause, test.cause) || strings.Contains(cause, "private") {
			t.Errorf("%.60q: got %q at %d; want %q at %d", text, cause, offset, test.cause, want.Start)
		}
	}
}

func TestAccessors(t *testing.T) {
	root, err := ParseJSON(`{"n": 1, "n": 2, "yes": true, "list": ["a", 1, "b"], "one": "c"}`)
	if err != nil {
		t.Fatal(err)
	}
	if n, ok := root.Get("n").Int(); n != 2 || !ok {
		t.Errorf("the last duplicate should win, got %d", n)
	}
	if got := append(root.Get("list").Strings(), root.Get("one").Strings()...); !slices.Equal(got, []string{"a", "b", "c"}) {
		t.Errorf("Strings: got %q", got)
	}
	absent := root.Get("list", "no", "such")
	if !root.Get("yes").IsTrue() || absent.IsTrue() || absent.IsFalse() || absent.Kind() != Absent || absent.Items() != nil {
		t.Error("an absent node should be neither true nor false, and empty")
	}
}

func TestYAMLAsPeopleTypeIt(t *testing.T) {
	for _, marked := range []string{
		"a: 1\n\t\nk: «v»\n",
		"a: 'x'\n \t \nk: «v»\n",
		"a:\n  b: 1\n\t# note\nk: «v»\n",
		"a:\n\t# note\n  - b\nk: «v»\t# note\n",
		"a:\n-\tb\nk:\t«v»\n",
		"a: |\n  \tb\nk: «v»\n",
		"{k: «https://example.com/?a=b», l: [a?b, :c]}\n",
		`k: «"a\/b"»`,
		"# note\n%YAML 1.2\n---\nk: «1.2»\n",
		"a: 1\rk: «v»\r",
	} {
		text, want := unmark(marked)
		if root, err := ParseYAML(text); err != nil || root.Get("k").Span() != want {
			t.Errorf("%q: got %v, %v", marked, root.Get("k").Span(), err)
		}
	}
}

func TestYAMLStream(t *testing.T) {
	documents, err := ParseYAMLStream("---\na: 1\n---\nb: 2\n")
	if err != nil || len(documents) != 2 || documents[1].Get("b").Span() != (Span{Start: 16, End: 17}) {
		t.Errorf("got %d documents, %v", len(documents), err)
	}
}

// checkSpans parses the text and fails if any place that it reports is outside it.
func checkSpans(t *testing.T, parse parser, text string) error {
	t.Helper()
	if !utf8.ValidString(text) {
		t.Skip()
	}
	root, err := parse(text)
	if err != nil {
		if offset, _ := Explain(err); offset < 0 || offset > len(text) {
			t.Errorf("error at %d", offset)
		}
	}
	for entry := range root.All() {
		value := entry.Value
		for _, span := range []Span{entry.Key.Span(), value.Span(), value.Locate(text, 0, len(value.Text()))} {
			if span.Start < 0 || span.Start > span.End || span.End > len(text) {
				t.Errorf("span %v", span)
			}
		}
	}
	return err
}

func FuzzJSON(f *testing.F) {
	f.Add(`{"a": [1, true, null, "x\u0041\ud83d"], "b": {}} // c`)
	f.Fuzz(func(t *testing.T, text string) {
		if err := checkSpans(t, ParseJSON, text); err != nil && len(text) < MaxDepth && json.Valid([]byte(text)) {
			t.Errorf("valid JSON refused: %v", err)
		}
	})
}

func FuzzTOML(f *testing.F) {
	f.Add("a.b = 1\n[t.u]\nx = '''y'''\n[[p]]\nq = [{r = \"\\t\"}, 07:00:00]\n")
	f.Fuzz(func(t *testing.T, text string) {
		err := checkSpans(t, ParseTOML, text)
		var decoded map[string]any
		if toml.Unmarshal([]byte(text), &decoded) == nil && err != nil && len(text) < MaxDepth {
			t.Errorf("valid TOML refused: %v", err)
		}
	})
}

func FuzzYAML(f *testing.F) {
	f.Add("a: &x {b: 'c', d: [e: f]}\ng:\n  <<: *x\n  h: |\n    i\n? j\n---\n- !!str \"k\\n\"\n")
	f.Fuzz(func(t *testing.T, text string) { _ = checkSpans(t, ParseYAML, text) })
}

func BenchmarkJSON(b *testing.B) {
	const entry = `  "node_modules/name": {` + "\n" + `    "version": "1.2.3", "dev": true, "dependencies": {"other": "^1.0.0"},
    "resolved": "https://registry.example.com/name/-/name-1.2.3.tgz"},` + "\n"
	text := "{" + strings.Repeat(entry, 30_000) + "}"
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := ParseJSON(text); err != nil {
			b.Fatal(err)
		}
	}
}
