package deps

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

func judgePackages(_ string, added []scan.NewPackage) ([]scan.PackageVerdict, error) {
	verdicts := make([]scan.PackageVerdict, len(added))
	for i, p := range added {
		switch {
		case p.Index != "":
			verdicts[i] = scan.PackageVerdict{Why: "it was not asked", Withheld: true}
		case p.Name == "acme-invented":
			verdicts[i] = scan.PackageVerdict{Why: "it does not exist", Slop: true}
		case p.Name == "acme-fresh":
			verdicts[i] = scan.PackageVerdict{Why: "it is new"}
		case p.Name == "acme-error":
			return nil, errors.New("no registry")
		}
	}
	return verdicts, nil
}

func TestNewPackages(t *testing.T) {
	const (
		invented = `{"dependencies": {"acme-invented": "1"}}`
		marked   = `{"dependencies": {«"acme-invented": "1"»}}`
		member   = `{"name": "acme-invented"}`
	)
	type files = map[string]string
	var many strings.Builder
	for i := range maxNewPackages + 1 {
		fmt.Fprintf(&many, "acme-%d\n", i)
	}
	cases := []scantest.Case{
		{Name: "npm", Path: "package.json", Text: marked, Rule: slopPackage.ID, Severity: finding.Error},
		{Name: "suspicious", Path: "requirements.txt", Text: "acme-text\n«Acme_Fresh>=1»\n", Rule: suspiciousPackage.ID, Severity: finding.Warning},
		{Name: "withheld", Path: "requirements.txt", Text: "-i https://example.com/simple\n«acme-text»\n", Rule: suspiciousPackage.ID, Severity: finding.Error},
		{Name: "crate", Path: "Cargo.toml", Text: "[dependencies]\n«acme-invented = \"1\"»\n"},
		{Name: "catalog", Path: pnpmWorkspace, Text: "catalogs:\n  next:\n    «acme-invented: ^1.0.0»\n"},
		{Name: "alias of a known key", Path: "package.json", Text: `{"dependencies": {«"a": "npm:acme-invented@1"»}}`, Base: files{"package.json": `{"dependencies": {"a": "1"}}`}},
		{Name: "path turned into a name", Path: "package.json", Text: marked, Base: files{"package.json": `{"dependencies": {"acme-invented": "file:a"}}`}},
		{Name: "broken base", Path: "package.json", Text: marked, Base: files{"package.json": "{"}},
		{Name: "namesake outside the workspace", Path: "package.json", Text: marked, Files: files{"other/package.json": member}},
		{Name: "excluded member", Path: "package.json", Text: marked, Files: files{"p/a/package.json": member, pnpmWorkspace: "packages: ['p/*', '!p/a']\n"}},
		{Name: "member among fixtures", Path: "fixtures/a/package.json", Text: marked, Files: files{"package.json": `{"workspaces": ["fixtures/*"]}`}},

		{Name: "there before", Path: "package.json", Text: invented, Base: files{"package.json": `{"devDependencies": {"acme-invented": "0.9"}}`}},
		{Name: "respelled", Path: "requirements.txt", Text: "acme-invented\n", Base: files{"requirements.txt": "Acme_Invented\n"}},
		{Name: "alias to a real one", Path: "package.json", Text: `{"dependencies": {"acme-invented": "npm:acme-text@2"}}`},
		{Name: "no registry", Path: "package.json", Text: `{"dependencies": {"acme-invented": "workspace:*", "acme-fresh": "github:acme/fresh"}}`},
		{Name: "member", Path: "js/p/b/package.json", Text: invented, Files: files{"js/package.json": `{"workspaces": ["./p/*"]}`, "js/p/a/package.json": member}},
		{Name: "fixture", Path: "test/fixtures/package.json", Text: invented},
		{Name: "patched crate", Path: "a/Cargo.toml", Text: "[dependencies]\nacme-invented = \"1\"\n", Files: files{"Cargo.toml": "[patch.crates-io]\nacme-invented = { path = \"b\" }\n"}},
		{
			Name: "uv member", Path: "a/pyproject.toml", Text: "[project]\ndependencies = [\"acme-invented\"]\n",
			Files: files{"pyproject.toml": "[tool.uv.workspace]\nmembers = [\"*\"]\n[tool.uv.sources]\nacme_invented = { workspace = true }\n"},
		},

		{Name: "broken", Path: "package.json", Text: `{"dependencies": {`, Incomplete: "package scanner"},
		{Name: "look-up fails", Path: "requirements.txt", Text: "acme-error\n", Incomplete: "no registry"},
		{Name: "too many", Path: "requirements.txt", Text: many.String(), Incomplete: "1000 new dependencies"},
	}
	for i := range cases {
		if cases[i].Settings.Packages = judgePackages; cases[i].Base == nil {
			cases[i].Base = files{}
		}
	}
	cases = append(cases, scantest.Case{Name: "plain scan", Path: "package.json", Text: invented, Settings: scan.Settings{Packages: judgePackages}})
	scantest.Run(t, []*scan.Scanner{packageScanner}, cases)
}

func TestVersionsAskedFor(t *testing.T) {
	var got []string
	note := func(manifest string, added []scan.NewPackage) ([]scan.PackageVerdict, error) {
		for _, p := range added {
			got = append(got, p.Name+"@"+p.Version)
		}
		return judgePackages(manifest, added)
	}
	scantest.Scan(t, []*scan.Scanner{packageScanner}, scantest.Case{
		Path: "package.json", Base: map[string]string{}, Settings: scan.Settings{Packages: note},
		Text: `{"dependencies": {"a": "=1.2.3", "b": "^2"}, "devDependencies": {"b": "^2"}, "peerDependencies": {"c": "^99"}}`,
	})
	if want := []string{"a@1.2.3", "b@^2", "c@"}; !slices.Equal(got, want) {
		t.Errorf("asked for %v, want %v", got, want)
	}
}
