package deps

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

var unmarked = strings.NewReplacer("«", "", "»", "").Replace

func TestOriginalInPlaceOfAFork(t *testing.T) {
	tree := func(own, alias, entry string) files {
		return hashed(files{"package-lock.json": `{"lockfileVersion": 3, "packages": {"": {"dependencies": {"a": "1"` + own + `}},
			"node_modules/a": {"version": "1.0.0", "integrity": "%%sha512:a%%", "dependencies": {"x": "npm:` + alias + `"}},
			«"node_modules/x"»: {` + entry + `"version": "1.3.0", "integrity": "%%sha512:x%%"}}}`})
	}
	healthy := files{"package-lock.json": unmarked(tree("", "@fork/x@1.3.0", `"name": "@fork/x", `)["package-lock.json"])}
	scantest.Run(t, Scanners, []scantest.Case{
		{Name: "the original", Files: tree("", "@fork/x@1.3.0", ""), Severity: finding.Warning},
		{Name: "swapped in by the change", Files: tree("", "@fork/x@1.3.0", ""), Base: healthy, Severity: finding.Error},
		{Name: "the project's own alias", Files: tree(`, "x": "npm:@fork/x@1.3.0"`, "@fork/x@1.3.0", ""), Severity: finding.Error},
		{Name: "a name that is only an alias", Files: tree("", "y@1.3.0", ""), Severity: finding.Error},
		{Name: "another version", Files: tree("", "@fork/x@2", ""), Severity: finding.Error},
		{Name: "a third package", Files: tree("", "@fork/x@1.3.0", `"name": "z", `), Severity: finding.Error},
	})
}

func TestTransitiveAliasOfPnpm(t *testing.T) {
	tree := func(head, version, peers, edge, target string) files {
		return hashed(files{"pnpm-lock.yaml": "lockfileVersion: '9.0'\n" + head +
			"importers:\n  .:\n    dependencies:\n      a: {specifier: '1', version: " + version + "}\npackages:\n" +
			"  a@" + version + ": {resolution: {integrity: %%sha512:a%%}" + peers + "}\n  " + target + ": {resolution: {integrity: %%sha512:b%%}}\n" +
			"snapshots:\n  a@" + version + ":\n    dependencies:\n      " + edge + "\n  " + target + ": {}\n"})
	}
	const peers = ", peerDependencies: {b: '*'}"
	base := tree("", "1.0.0", "", "b: 1.0.0", "b@1.0.0")
	scantest.Run(t, Scanners, []scantest.Case{
		{Name: "swapped", Base: base, Files: tree("", "1.0.0", "", "«b: c@1.0.0»", "c@1.0.0"), Rule: swappedPackage.ID, Severity: finding.Error},
		{Name: "an upgrade brings it", Base: base, Files: tree("", "1.1.0", "", "b: c@1.0.0", "c@1.0.0")},
		{Name: "an override asks for it", Base: base, Files: tree("overrides: {b: 'npm:c@1'}\n", "1.0.0", "", "b: c@1.0.0", "c@1.0.0")},
		{Name: "a peer", Base: tree("", "1.0.0", peers, "b: 1.0.0", "b@1.0.0"), Files: tree("", "1.0.0", peers, "b: c@1.0.0", "c@1.0.0")},
		{Name: "a newer version of the alias", Base: tree("", "1.0.0", "", "b: c@1.0.0", "c@1.0.0"), Files: tree("", "1.0.0", "", "b: c@1.1.0", "c@1.1.0")},
	})
}

func TestRetargetedLink(t *testing.T) {
	tree := func(manifest, key, folder string) files {
		return files{"package.json": manifest, "p/a/package.json": `{"name": "a"}`, "p/b/package.json": `{"name": "b"}`,
			"package-lock.json": `{"lockfileVersion": 3, "packages": {"": ` + manifest + `, "p/a": {}, "p/b": {}, ` + key + `: {"link": true, "resolved": "` + folder + `"}}}`}
	}
	const byPath, members = `{"dependencies": {"a": "file:./p/a"}}`, `{"workspaces": ["p/*"]}`
	scantest.Run(t, Scanners, []scantest.Case{
		{Name: "as declared", Files: tree(byPath, `"node_modules/a"`, "p/a")},
		{Name: "another folder", Files: tree(byPath, `«"node_modules/a"»`, "p/b"), Rule: swappedPackage.ID},
		{Name: "by way of the parent folder", Files: tree(`{"dependencies": {"a": "file:../shop/p/a"}}`, `"node_modules/a"`, "p/a")},
		{Name: "a member", Files: tree(members, `"node_modules/a"`, "p/a")},
		{Name: "another member", Files: tree(members, `«"node_modules/a"»`, "p/b"), Rule: swappedPackage.ID},
		{Name: "a member under a second name", Files: tree(`{"workspaces": ["p/*"], "dependencies": {"c": "file:p/b"}}`, `"node_modules/c"`, "p/b")},
		{Name: "a member for a registry's package", Files: tree(`{"workspaces": ["p/*"], "dependencies": {"c": "*"}}`, `«"node_modules/c"»`, "p/b"), Rule: swappedPackage.ID},
	})
}

func TestRepositoryOfACargoPatch(t *testing.T) {
	for _, direct := range []string{"a", "b"} {
		tree := func(name, repository string) files {
			locked := "[[package]]\nname = \"shop\"\nversion = \"0.0.0\"\ndependencies = [\"" + direct + "\"]\n" +
				"[[package]]\n" + name + "\nversion = \"1.0.0\"\nsource = \"git+https://git.example.com/" + repository + "#<hex:40>\"\n"
			if direct == "a" {
				locked += "[[package]]\nname = \"a\"\nversion = \"1.0.0\"\nsource = \"sparse+https://index.crates.io/\"\nchecksum = \"<hex:64>\"\ndependencies = [\"b\"]\n"
			}
			return files{"Cargo.lock": locked, "Cargo.toml": "[package]\nname = \"shop\"\n[dependencies]\n" + direct +
				" = \"1\"\n[patch.crates-io]\nb = {git = \"https://git.example.com/Us/b.git\"}\n"}
		}
		scantest.Run(t, Scanners, []scantest.Case{
			{Name: "as declared", Files: tree(`name = "b"`, "us/b")},
			{Name: "another", Files: tree(`«name = "b"»`, "them/b"), Rule: swappedPackage.ID, Severity: finding.Error},
		})
	}
}

func TestOneHostIsOneFinding(t *testing.T) {
	const usual = "registry.example.org"
	found := scantest.Scan(t, Scanners, scantest.Case{Files: onHosts("package-lock.json", usual, usual, usual, "a.invalid", "a.invalid", "b.invalid")})
	if len(found) != 3 || found[0].Value == 0 || found[0].Value != found[1].Value || found[0].Value == found[2].Value {
		t.Errorf("want the two on one host to merge, and the third apart, got %+v", found)
	}
}

func TestMirrorThatMostEntriesUse(t *testing.T) {
	const mirror, public = "mirror.invalid", "registry.example.org"
	tree := func(firstMirror, firstPublic string) files {
		return onHosts("package-lock.json", strings.Fields(fmt.Sprint(firstPublic, strings.Repeat(" "+public, manyEntries), " ", firstMirror, strings.Repeat(" "+mirror, 20)))...)
	}
	scantest.Run(t, Scanners, []scantest.Case{
		{Name: "at the mirror", Files: tree("«"+mirror+"»", public), Severity: finding.Error},
		{Name: "unless it is configured", Files: edited(t, tree(mirror, "«"+public+"»"), ".npmrc", "", "registry=https://"+mirror+"\n"), Severity: finding.Error},
		{Name: "or the other is new", Files: tree(mirror, "«"+public+"»"), Base: onHosts("package-lock.json", mirror), Severity: finding.Error},
	})
}
