package deps

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestLockfileThatNothingInstallsFrom(t *testing.T) {
	const (
		stale = `{"lockfileVersion": 3, "packages": {"": {}, "node_modules/a": {"version": "1.0.0", "integrity": "sha512-<base64:86>=="}}}`
		ci    = ".github/workflows/ci.yml"
		pnpm  = "run: npm install -g pnpm\nrun: pnpm install --frozen-lockfile\n# run: npm ci\n"
	)
	beside := files{"package.json": "{}", "package-lock.json": stale, "pnpm-lock.yaml": "lockfileVersion: '9.0'\nimporters:\n  .: {}\n", ci: pnpm}
	member := files{"package.json": `{"workspaces": ["web"]}`, "web/package.json": "{}", "web/package-lock.json": stale}
	ignored := files{"package.json": "{}", "package-lock.json": stale, ".npmrc": "package-lock=false\n"}
	python := files{"pyproject.toml": "[project]\nname = \"a\"\n", ci: "run: uv run pytest\n", "uv.lock": "version = 1\n",
		"poetry.lock": "[[package]]\nname = \"b\"\nversion = \"1\"\nfiles = [{file = \"b-1.tar.gz\", hash = \"sha256:<hex:64>\"}]\n\n[metadata]\nlock-version = \"2.0\"\n"}
	for _, each := range []struct {
		name     string
		tree     files
		evidence string
	}{
		{"CI uses another tool", beside, "installs with pnpm"},
		{"but an image uses this one", edited(t, beside, "Dockerfile", "", "RUN npm ci\n"), ""},
		{"but a script does", edited(t, beside, "deploy.sh", "", "npm install --omit=dev\n"), ""},
		{"but it is declared", edited(t, beside, "package.json", "", `{"packageManager": "npm@11.0.0"}`), ""},
		{"but that has no lockfile here", edited(t, beside, "pnpm-lock.yaml", "", ""), ""},
		{"but only for a tool", edited(t, beside, ci, "", "run: pnpm install -g a\n"), ""},
		{"CI uses uv", python, "installs with uv"},
		{"and an image Poetry", edited(t, python, "Dockerfile", "", "RUN poetry export\n"), ""},
		{"a member, which a deployment may copy out of its workspace", member, ""},
		{"CI installs another folder", files{"api/package.json": "{}", "api/package-lock.json": stale, "api/pnpm-lock.yaml": beside["pnpm-lock.yaml"], ci: pnpm}, ""},
		{"an image lists its arguments", edited(t, beside, "Dockerfile", "", `RUN ["npm", "install"]`), ""},
		{"a script has no extension", edited(t, beside, "bin/deploy", "", "npm ci\n"), ""},
		{"turned off", ignored, "package-lock=false"},
		{"which npm ci does not heed", edited(t, ignored, ci, "", "run: npm ci\n"), ""},
		{"which an option overrides", edited(t, ignored, ci, "", "run: npm install --package-lock\n"), ""},
		{"and on again", edited(t, ignored, ".npmrc", "\n", "\npackage-lock=true\n"), ""},
	} {
		seen := false
		for _, f := range scantest.Scan(t, Scanners, scantest.Case{Files: each.tree}) {
			if f.Rule == extraneous {
				if seen = true; (f.Severity == finding.Error) != (each.evidence == "") || !strings.Contains(f.Message, each.evidence) {
					t.Errorf("%s: want the evidence %q, got %v: %s", each.name, each.evidence, f.Severity, f.Message)
				}
			}
		}
		if !seen {
			t.Errorf("%s: nothing is extraneous", each.name)
		}
	}
	scantest.Run(t, Scanners, []scantest.Case{{Name: "tampering is still an error", Severity: finding.Error, Rule: swappedPackage.ID,
		Files: edited(t, ignored, "package.json", "", `{"dependencies": {"a": "1"}}`, "package-lock.json", `"node_modules/a": {`, `«"node_modules/a"»: {"name": "b", `)}})
}
