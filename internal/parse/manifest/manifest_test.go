package manifest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

var samples = []struct {
	path, text string
	// want holds "name pinned index <the span's text>" for each dependency.
	want []string
}{
	{"web/package.json", `{
		"devDependencies": {"b": "=1.2.3", "tag": "latest"},
		"dependencies": {"//": "a note", "a": "1.2.x", "alias": "npm:@s/real@2.0.0-rc.1", "whole": "npm:other",
			"g": "user/repo#main", "h": "https://example.com/h.tgz", "w": "workspace:*", "f": "../f", "c": "catalog:"}}`,
		[]string{
			`b 1.2.3  <"b": "=1.2.3">`, `tag   <"tag": "latest">`, `a   <"a": "1.2.x">`,
			`@s/real 2.0.0-rc.1  <"alias": "npm:@s/real@2.0.0-rc.1">`, `other   <"whole": "npm:other">`,
		}},
	{"Cargo.toml", `
[dependencies]
a = "1.2.3"
b = { package = "real", version = "=0.1.0", registry = "corp" }
c = { path = "../c", version = "1" }
d.workspace = true
[target.'cfg(unix)'.dev-dependencies.e]
version = "=1.2"
[workspace.dependencies]
d = "2"
`, []string{`a   <a = "1.2.3">`, `real 0.1.0 corp <b = { package = "real", version = "=0.1.0", registry = "corp" }>`, `e   <e]>`, `d   <d = "2">`}},
	{"pyproject.toml", `
[project]
name = "Shop"
dependencies = ["A_b[x] (==1.0) ; os_name == 'nt'", "local", "g @ git+https://example.com/g", "shop[all]", "torch==2.*"]
[dependency-groups]
dev = [{include-group = "x"}, "t>=1"]
[tool.uv.sources]
local = { workspace = true }
torch = [{ index = "gpu" }]
[tool.poetry.group.docs.dependencies]
python = "^3.11"
p = "3.1"
q = { path = "q" }
`, []string{`a-b 1.0  <"A_b[x] (==1.0) ; os_name == 'nt'">`, `torch  gpu <"torch==2.*">`, `t   <"t>=1">`, `p 3.1  <p = "3.1">`}},
	{"requirements/base.txt", "# c\n-r other.txt\n  Flask==2.0.1 \\\n --hash=sha256:00\nplain # why\n./dir\nx-1.0.whl\nhttps://example.com/x\n-e .\nthis is prose\n",
		[]string{"flask 2.0.1  <Flask==2.0.1>", "plain   <plain>"}},
	{"dev-requirements.in", "a\n--index-url=https://example.com/simple\n", []string{"a  https://example.com/simple <a>"}},
	{"notes.txt", "a\n", nil},
}

func TestDirect(t *testing.T) {
	for _, sample := range samples {
		dependencies, err := Direct(sample.path, sample.text)
		var got []string
		for _, d := range dependencies {
			got = append(got, fmt.Sprintf("%s %s %s <%s>", d.Name, d.Pinned(), d.Index, sample.text[d.Span.Start:d.Span.End]))
		}
		if err != nil || !slices.Equal(got, sample.want) {
			t.Errorf("%s: got %v and\n%s", sample.path, err, strings.Join(got, "\n"))
		}
		if Recognizes(sample.path) != (sample.want != nil) {
			t.Errorf("Recognizes(%q) is wrong", sample.path)
		}
	}
}

func TestBrokenManifestsAreErrors(t *testing.T) {
	for name, text := range map[string]string{
		"package.json": "[]", "Cargo.toml": "[a", "pyproject.toml": "a =", "requirements.txt": "a\n<<<<<<< ours\n",
	} {
		if _, err := Direct(name, text); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func FuzzDirect(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample.path, sample.text)
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		if !utf8.ValidString(text) {
			t.Skip()
		}
		dependencies, _ := Direct(name, text)
		for _, d := range dependencies {
			if d.Span.Start > d.Span.End || d.Span.End > len(text) || !strings.Contains(d.Range, d.Pinned()) {
				t.Errorf("%+v", d)
			}
		}
	})
}
