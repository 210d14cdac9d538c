package origin

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/scanners/internal/scan"
)

func of(name, text string) Project {
	return Of(scan.NewTree(treefs.Texts(map[string]string{name: text})))
}

func TestOwns(t *testing.T) {
	for _, c := range [][2]string{
		{"go.mod", "module github.com/Acme/tool/v2\r\nrequire github.com/other/lib v1.0.0\r\n"},
		{"package.json", `{"repository":"acme/tool","funding":{"url":"https://github.com/other/x"}}`},
		{"package.json", `{"repository":{"url":"git@github.com:acme/tool.git"}}`},
		{"Cargo.toml", "repository = \"https://github.com/acme/tool\"\nlib = { git = \"https://github.com/other/lib\" }\n"},
		{"pyproject.toml", "[project.urls]\n\"Source Code\" = 'https://github.com/acme/tool'\n"},
		{"CITATION.cff", "repository-code: https://github.com/acme/tool\nreferences:\n  repository-code: https://github.com/other/lib\n"},
		{".github/CODEOWNERS", "# @other/team\n@other/path @acme/core @other\n"},
	} {
		if p := of(c[0], c[1]); !p.Owns("acme") || p.Owns("other") || p.Owns("") {
			t.Errorf("%s %q: got %v", c[0], c[1], p.accounts)
		}
	}
}

func TestControls(t *testing.T) {
	p := of("package.json", `{"repository":"acme/tool","homepage":"https://www.example.com/"}`)
	for url, want := range map[string]bool{
		"https://get.example.com/i.sh":                                                true,
		"https://github.com/Acme/tool/releases/latest/download/i.sh":                  true,
		"https://acme.github.io/i.sh":                                                 true,
		"https://raw.githubusercontent.com/other/x/" + strings.Repeat("a", 40) + "/i": true,
		"https://raw.githubusercontent.com/other/x/main/i.sh":                         false,
		"https://github.com/acme/../other/x/i.sh":                                     false,
		"http://example.com/i.sh":                                                     false,
		"https://example.com.invalid/i.sh":                                            false,
		"https://example.com@other.invalid/i.sh":                                      false,
		"":                                                                            false,
	} {
		if p.Controls(url) != want {
			t.Errorf("%q: want %v", url, want)
		}
	}
	if of("Cargo.toml", `homepage = "https://example.com/tool"`).Controls("https://example.com/other/i.sh") {
		t.Error("a page on a shared host claims the host")
	}
}
