package deps

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestHashesThatNpmLeftOut(t *testing.T) {
	lockfile := func(count int, entry string) string {
		var needs, entries []string
		for i := range count {
			needs, entries = append(needs, fmt.Sprintf(`"p%d": "1.0.0"`, i)), append(entries, fmt.Sprintf(entry, i))
		}
		return `{"lockfileVersion": 3, "packages": {"": {"dependencies": {` + strings.Join(needs, ",") + "}},\n" + strings.Join(entries, ",\n") + "}}\n"
	}
	const bare, hashed = `«"node_modules/p%d"»: {"version": "1.0.0"}`, `"node_modules/p%d": {"version": "1.0.0", "integrity": "sha512-<base64:86>=="}`
	scantest.Run(t, Scanners, []scantest.Case{
		{Name: "in bulk", Path: "package-lock.json", Text: lockfile(10, bare), Severity: finding.Warning},
		{Name: "a few", Path: "package-lock.json", Text: lockfile(9, bare), Severity: finding.Error},
		{Name: "a few in a fixture", Path: "test/fixtures/a/package-lock.json", Text: lockfile(2, bare), Severity: finding.Warning},
		{Name: "a few in a project of tests", Path: "tests/package-lock.json", Text: lockfile(2, bare), Severity: finding.Error},
		{Name: "in a linked folder outside the project", Path: "package-lock.json", Text: `{"lockfileVersion": 3, "packages": {"": {"dependencies": {"a": "file:../a"}},
			"node_modules/a": {"link": true, "resolved": "../a"}, "../a": {"dependencies": {"b": "1.0.0"}}, "../a/node_modules/b": {"version": "1.0.0"}}}`},
		{Name: "in a linked folder within it", Path: "package-lock.json", Severity: finding.Error, Text: `{"lockfileVersion": 3, "packages": {"": {"dependencies": {"a": "file:a"}},
			"node_modules/a": {"link": true, "resolved": "a"}, "a": {"dependencies": {"b": "1.0.0"}}, «"a/node_modules/b"»: {"version": "1.0.0"}}}`},
		{Name: "as in the base", Path: "package-lock.json", Text: lockfile(10, bare), Base: files{"package-lock.json": lockfile(10, bare)}, Severity: finding.Warning},
		{Name: "taken out in an upgrade", Path: "package-lock.json", Text: lockfile(10, bare), Severity: finding.Error,
			Base: files{"package-lock.json": strings.ReplaceAll(lockfile(10, hashed), "1.0.0", "0.9.0")}},
		{Name: "taken out", Path: "package-lock.json", Text: lockfile(10, bare), Base: files{"package-lock.json": lockfile(10, hashed)}, Severity: finding.Error},
	})
}

func TestStaleLockfileOfASideProject(t *testing.T) {
	for folder, want := range map[string]finding.Severity{"examples/a": finding.Warning, "benchmarks": finding.Warning, "apps/demo-store": finding.Error, "e2e": finding.Error,
		"integration-tests/a": finding.Warning, "contests": finding.Error} {
		scantest.Run(t, Scanners, []scantest.Case{{Name: folder, Severity: want, Files: files{
			folder + "/package.json":   `{"dependencies": {"a": "link:../b"}}`,
			folder + "/pnpm-lock.yaml": "lockfileVersion: '9.0'\nimporters:\n  .:\n    dependencies:\n      «a»: {specifier: 'link:../a', version: 'link:../a'}\n",
		}}})
	}
}

func TestLockfileLeftInAPnpmMember(t *testing.T) {
	tree := func(importers, specifier string) files {
		return files{
			"pnpm-workspace.yaml": "packages: [docs]\n",
			"pnpm-lock.yaml":      "lockfileVersion: '9.0'\nimporters:\n  .: {}\n" + importers,
			"docs/package.json":   `{"dependencies": {"a": "link:../b"}}`,
			"docs/pnpm-lock.yaml": "lockfileVersion: '9.0'\nimporters:\n  .:\n    dependencies:\n      " + specifier + ": {specifier: 'link:../a', version: 'link:../a'}\n",
		}
	}
	scantest.Run(t, Scanners, []scantest.Case{
		{Name: "superseded", Files: tree("  docs:\n    dependencies:\n      a: {specifier: 'link:../b', version: 'link:../b'}\n", "a")},
		{Name: "its own", Files: tree("", "«a»"), Rule: drift.ID},
	})
}

func TestFindingsThatOneRelockFixesAreOne(t *testing.T) {
	for entry, wantOne := range map[string]bool{
		`"integrity": "sha1-<base64:27>="`:                     true,
		`"dev": false`:                                         true,
		`"resolved": "git+https://example.com/a.git#<hex:40>"`: false,
	} {
		found := scantest.Scan(t, Scanners, scantest.Case{Path: "package-lock.json", Text: `{"lockfileVersion": 3, "packages": {"": {"dependencies": {"a": "1", "b": "1"}},
			"node_modules/a": {"version": "1.0.0", ` + entry + `},
			"node_modules/b": {"version": "1.0.0", ` + entry + `}}}`})
		if len(found) != 2 || (found[0].Value != 0 && found[0].Value == found[1].Value) != wantOne {
			t.Errorf("%s: want two findings that merge (%v), got %+v", entry, wantOne, found)
		}
	}
}

func TestBadHashIsNotListedAmongMissingOnes(t *testing.T) {
	found := scantest.Scan(t, Scanners, scantest.Case{Path: "package-lock.json", Text: `{"lockfileVersion": 3, "packages": {"": {"dependencies": {"a": "1", "b": "1"}},
		"node_modules/a": {"version": "1.0.0"}, "node_modules/b": {"version": "1.0.0", "integrity": "sha512-AAAA"}}}`})
	if len(found) != 2 || found[0].Value == found[1].Value {
		t.Errorf("want two findings that stay apart, got %+v", found)
	}
}

func TestLockfileOfAnotherPackageManager(t *testing.T) {
	const stale = `{"lockfileVersion": 3, "packages": {"": {}, «"node_modules/a"»: {"version": "1.0.0", "integrity": "sha512-<base64:86>=="}}}`
	const pnpm, importers = `{"packageManager": "pnpm@10.0.0"}`, "lockfileVersion: '9.0'\nimporters:\n  .: {}\n"
	scantest.Run(t, Scanners, []scantest.Case{
		{Name: "beside it", Severity: finding.Warning, Files: files{"package.json": pnpm, "pnpm-lock.yaml": importers, "package-lock.json": stale}},
		{Name: "as in the base", Severity: finding.Warning, Files: files{"package.json": pnpm, "pnpm-lock.yaml": importers, "package-lock.json": stale},
			Base: files{"package-lock.json": strings.NewReplacer("«", "", "»", "", "1.0.0", "0.9.0").Replace(stale)}},
		{Name: "added by the change", Severity: finding.Error, Files: files{"package.json": pnpm, "pnpm-lock.yaml": importers, "package-lock.json": stale},
			Base: files{"package-lock.json": `{"lockfileVersion": 3, "packages": {"": {}}}`}},
		{Name: "none is declared", Severity: finding.Error, Files: files{"package.json": "{}", "pnpm-lock.yaml": importers, "package-lock.json": stale}},
		{Name: "the only lockfile", Severity: finding.Error, Files: files{"package.json": pnpm, "package-lock.json": stale}},
		{Name: "its own is declared", Severity: finding.Error, Files: files{"package.json": `{"packageManager": "npm@11.0.0"}`, "package-lock.json": stale}},
		{Name: "in a member", Severity: finding.Warning, Files: files{"package.json": pnpm, "pnpm-workspace.yaml": "packages: [web]\n",
			"pnpm-lock.yaml": importers + "  web: {}\n", "web/package.json": "{}", "web/package-lock.json": stale}},
		{Name: "in a project of its own", Severity: finding.Error, Files: files{"package.json": pnpm, "pnpm-lock.yaml": importers,
			"web/package.json": "{}", "web/package-lock.json": stale}},
	})
}

func TestStubOfAnOptionalPackage(t *testing.T) {
	const head = `{"lockfileVersion": 3, "packages": {"": {"optionalDependencies": {"a": "1.0.0"}}, `
	scantest.Run(t, Scanners, []scantest.Case{
		{Name: "stub", Path: "package-lock.json", Text: head + `"node_modules/a": {"optional": true}}}`},
		{Name: "with another name", Path: "package-lock.json", Rule: untrustedSource.ID, Text: head + `«"node_modules/a"»: {"optional": true, "name": "b"}}}`},
		{Name: "with dependencies", Path: "package-lock.json", Rule: untrustedSource.ID, Text: head + `«"node_modules/a"»: {"optional": true, "dependencies": {"b": "1"}},
			"node_modules/b": {"version": "1.0.0", "integrity": "sha512-<base64:86>=="}}}`},
		{Name: "link", Path: "package-lock.json", Rule: untrustedSource.ID,
			Text: head + `"node_modules/a": {"optional": true, "link": true, "resolved": "x"}, «"x"»: {"version": "1.0.0"}}}`},
	})
}

func TestHashesLeftOutOfAYarnLockfile(t *testing.T) {
	for count, want := range map[int]finding.Severity{9: finding.Error, 10: finding.Warning} {
		text := "# yarn lockfile v1\n"
		for i := range count {
			text += fmt.Sprintf("\n«p%d@1»:\n  version \"1.0.0\"\n", i)
		}
		scantest.Run(t, Scanners, []scantest.Case{{Name: fmt.Sprint(count), Path: "yarn.lock", Text: text, Severity: want}})
	}
}
