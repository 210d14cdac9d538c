package ratchet

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/fixture"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/scanners"
)

func judgeTexts(t *testing.T, files map[string]string) *Verdict {
	t.Helper()
	tree := treefs.Texts(files)
	policy, err := Load(tree, Options{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := scanners.ScanFS(t.Context(), tree, scanners.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return policy.Judge(result, Scope{Tree: tree})
}

// withoutStale returns a file after each fix of its exceptions, one at a time.
func withoutStale(t *testing.T, files map[string]string, path string) string {
	t.Helper()
	files = maps.Clone(files)
	for first := true; ; first = false {
		own := slices.DeleteFunc(judgeTexts(t, files).Findings, func(f finding.Finding) bool { return f.Rule.ID.Family() != finding.Ratchet })
		if first && len(own) == 0 {
			t.Fatal("no exception is stale")
		}
		i := slices.IndexFunc(own, func(f finding.Finding) bool { return f.Fix != nil })
		if i < 0 {
			return files[path]
		}
		if own[i].Path != path || own[i].Fix.Checksum != finding.ChecksumOf(files[path]) {
			t.Fatalf("the fix is for another text, in %s", own[i].Path)
		}
		files[path] = finding.Apply(files[path], own[i].Fix.Edits)
	}
}

func TestStaleExceptionsAreRemoved(t *testing.T) {
	const kept = "(kept)"
	expand := strings.NewReplacer("ALLOW", "pawl:"+"allow unicode/invisible-character: why", "LIVE", `"a`+fixture.Expand("<U+200B>")+`b"`,
		"GONE", "[[ignore]]\npath = \"b.js\"\nrule = \"secret\"\nreason = \"\"\"\nwhy\n\"\"\" # old\n").Replace
	for _, c := range [][4]string{
		{"own line", "a.py", "if a:\n    # ALLOW\n    b()\n", "if a:\n    b()\n"},
		{"trailing", "a.go", "package a\n\nvar é = 1  // ALLOW\n", "package a\n\nvar é = 1\n"},
		{"last line", "a.py", "b()\n# ALLOW", "b()"},
		{"after another", "a.py", "b()  # noqa # ALLOW\n", "b()  # noqa\n"},
		{"two in one", "a.py", "b()  # ALLOW # ALLOW\n", "b()\n"},
		{"line of a block", "a.js", "/*\n * Why.\n * ALLOW\n */\nb()\n", "/*\n * Why.\n */\nb()\n"},
		{"end of a block", "a.js", "/* Why.\n * ALLOW */\nb()\n", "/* Why.\n * */\nb()\n"},
		{"whole block", "a.js", "/*\n * ALLOW\n */\nb()\n", "b()\n"},
		{"in mid-line", "a.js", "b(1, /* ALLOW */ 2)\n", "b(1, 2)\n"},
		{"between words", "a.js", "typeof/* ALLOW */b\n", kept},
		{"JSX", "a.jsx", "x = <a>\n  {/* ALLOW */}\n  <b/>\n</a>\n", "x = <a>\n  <b/>\n</a>\n"},
		{"empty body", "a.js", "if (a) {/* ALLOW */}\nb()\n", kept},
		{"markup", "a.md", "a\n<!-- ALLOW -->\nb\n", "a\nb\n"},
		{"ends a command", "a.sh", "echo \\\n# ALLOW\nrm x\n", kept},
		{"in a Dockerfile's command", "Dockerfile", "RUN a \\\n# ALLOW\n  && b\n", "RUN a \\\n  && b\n"},
		{"after a value of make's", "Makefile", "A = b # ALLOW\n", "A = b \n"},
		{"on the wrong line", "a.js", "// ALLOW\n\nx = LIVE\n", kept},
		{"last ignore", ".pawl.toml", "version = 1\n\nGONE", "version = 1\n"},
		{"ignores in between", ".pawl.toml", "version = 1\n\nGONE\nGONE\n# Levels\n[rules]\n", "version = 1\n\n# Levels\n[rules]\n"},
		{
			"some of an ignore's rules", ".pawl.toml",
			"version = 1\n[[ignore]]\npath = \"live.js\"\nrule = [\"secret\", \"unicode\", \"inject\"]\nreason = \"why\"\n",
			"version = 1\n[[ignore]]\npath = \"live.js\"\nrule = [\"unicode\"]\nreason = \"why\"\n",
		},
		{"inline ignore", ".pawl.toml", "version = 1\nignore = [\n  {path = \"b.js\", rule = \"secret\", reason = \"why\"},\n]\n", "version = 1\nignore = [\n]\n"},
		{"ignore of a renamed file", ".pawl.toml", "version = 1\n[[ignore]]\npath = \"old.js\"\nrule = \"unicode\"\nreason = \"why\"\n", kept},
	} {
		t.Run(c[0], func(t *testing.T) {
			text, want := expand(c[2]), expand(c[3])
			if want == kept {
				want = text
			}
			if got := withoutStale(t, map[string]string{c[1]: text, "live.js": expand("x = LIVE\n")}, c[1]); got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}

func TestFixingTheBaselineEqualsPruningIt(t *testing.T) {
	line := fixture.Expand("x = \"a<U+200B>b\"\n")
	for left := range 8 {
		files := map[string]string{"a.js": line + line, "b.js": line, "c.js": line}
		baseline, _ := judgeTexts(t, files).NewBaseline()
		files[BaselineName] = string(baseline)
		for i, name := range []string{"a.js", "b.js", "c.js"} {
			files[name] = strings.Repeat(line, left>>i&1)
		}
		want, _ := judgeTexts(t, files).PrunedBaseline()
		got := withoutStale(t, files, BaselineName)
		if strings.Count(got, `"count": 1}`) != strings.Count(string(want), `"count": 1}`) || len(got) != len(want) {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
		if files[BaselineName] = got; len(judgeTexts(t, files).Findings) > 0 {
			t.Errorf("findings stand under:\n%s", got)
		}
	}
}
