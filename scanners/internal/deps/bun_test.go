package deps

import "testing"

func TestBun(t *testing.T) {
	const lockfile, time, marked = "bun.lock", `"time": ["time@2.1.3"`, `«"time"»: ["time@2.1.3"`
	const entry, hash = `"time@2.1.3", ""`, `"%%sha512:time%%"`
	from := func(address string) []string { return []string{lockfile, entry, `"time@2.1.3", «"` + address + `"»`} }
	const cloned = `"fork@git+ssh://git@github.com/example/fork.git#%%hex40:a%%"`
	clone := func(resolution, commit string) []string {
		return []string{lockfile, `"fork@github:example/fork#0123abc"`, resolution, lockfile, "example-fork-0123abc", commit}
	}
	runChanges(t, "bun", []change{
		{name: "no manifests", edits: []string{"package.json", "", "", "packages/api/package.json", "", "",
			lockfile, `"log": "^4.0.0",`, `"log": "4", "@corp/ui": "1", "num": "npm:digits@7", "tool": "file:tools/tool", "fork": "example/fork", "chart": "https://cdn.example.com/chart-latest.tgz"`}},
		{name: "a range that still holds", edits: []string{"package.json", "^4.0.0", "^4.2.0"}},
		{name: "range moved", rule: drift.ID, edits: []string{"package.json", "^4.0.0", "^5.0.0", lockfile, `"log": [`, `«"log"»: [`}},
		{name: "transitive range", rule: drift.ID, edits: []string{lockfile, "^2.1.0", "^3.0.0", lockfile, time, marked}},
		{name: "catalog changed", rule: drift.ID, edits: []string{"package.json", `"time": "^1.0.0"`, `"time": "1"`, lockfile, `"time": "^1.0.0"`, `«"time": "^1.0.0"»`}},
		{name: "catalog at the top", edits: []string{"package.json", `, "catalog": {"time": "^1.0.0"}}`, `}, "catalog": {"time": "^1.0.0"}`}},
		{name: "override changed", rule: drift.ID, edits: []string{"package.json", `"2.0.0"`, `"2.0.1"`, lockfile, `"pad": "2.0.0"`, `«"pad": "2.0.0"»`}},
		{name: "override added", rule: drift.ID, edits: []string{"package.json", `{"pad"`, `{"unused": "1", "time": "3", "pad"`, lockfile, time, marked}},
		{name: "override that nobody declared", rule: drift.ID, edits: []string{lockfile, `{"pad": "2`, `{«"other": "1"», "pad": "2`}},
		{name: "override not followed", rule: drift.ID, edits: []string{lockfile, `"pad": ["pad@2`, `«"pad"»: ["pad@1`}},
		{name: "resolutions", edits: []string{"package.json", `"overrides": {"pad": "2.0.0", "log": {"color": "3.0.0"}}`, `"resolutions": {"**/pad": "2.0.0", "log/color": "3.0.0"}`}},
		{name: "dependency added", rule: missing.ID, edits: []string{"packages/api/package.json", `{"time"`, `{"new": "1", "time"`, lockfile, `"packages/api"`, `«"packages/api"»`}},
		{name: "new member", rule: missing.ID, edits: []string{"packages/web/package.json", "", `{"name": "web"}`, lockfile, `"": {`, `«""»: {`}},
		{name: "transitive entry dropped", rule: missing.ID, edits: []string{lockfile, `{"font"`, `{«"gone": "1"», "font"`}},
		{name: "dependency removed", rule: extraneous.ID, edits: []string{"package.json", `"num": "npm:digits@^7.0.0",`, "", lockfile, `"num"`, `«"num"»`}},
		{name: "no hash", rule: weakIntegrity.ID, edits: []string{lockfile, hash, `""`, lockfile, time, marked}},
		{name: "hash replaced", withBase: true, rule: integrityChanged.ID, edits: []string{lockfile, hash, `«"%%sha512:other%%"»`}},
		{name: "foreign host", rule: untrustedSource.ID, edits: from("https://cdn.invalid/time/-/time-2.1.3.tgz")},
		{name: "plain http", rule: untrustedSource.ID, edits: from("http://corp.example.com/time/-/time-2.1.3.tgz")},
		{name: "other archive", rule: swappedPackage.ID, edits: from("https://corp.example.com/other/-/other-2.1.3.tgz")},
		{name: "other package", rule: swappedPackage.ID, edits: []string{lockfile, time, `«"time"»: ["other@2.1.3"`}},
		{name: "other repository", rule: swappedPackage.ID, edits: []string{lockfile, `"fork": ["fork@github:example`, `«"fork"»: ["fork@github:other`}},
		{name: "an archive for a range", rule: untrustedSource.ID, edits: []string{lockfile, entry, `«"time@https://cdn.invalid/time.tgz"»`}},
		{name: "a folder for a range", rule: untrustedSource.ID, edits: []string{lockfile, time + `, ""`, `«"time"»: ["time@workspace:elsewhere"`}},
		{name: "git with no commit", rule: untrustedSource.ID, edits: []string{lockfile, `"fork@github:example/fork#0123abc"`, `«"fork@github:example/fork#main"»`}},
		{name: "a clone", edits: clone(cloned, "%%hex40:a%%")},
		{name: "a clone that checks out a branch", rule: untrustedSource.ID, edits: clone("«"+cloned+"»", "main")},
		{name: "the pinned commit, abbreviated", edits: []string{"package.json", "#main", "#0123abc000000000000000000000000000000000"}},
		{name: "another commit", rule: drift.ID, edits: []string{"package.json", "#main", "#%%hex40:other%%", lockfile, `"fork":`, `«"fork"»:`}},
		{name: "a new registry", withBase: true, rule: untrustedSource.ID, edits: []string{"bunfig.toml", "[install", "install.registry = «'https://cdn.invalid'»\n[install"}},
		{name: "truncated", incomplete: "truncated", edits: []string{lockfile, "  }\n}\n", ""}},
		{name: "empty entry", incomplete: "resolution", edits: []string{lockfile, `["@shop/api@workspace:packages/api"]`, "[]"}},
		{name: "future format", incomplete: "format version", edits: []string{lockfile, `Version": 1`, `Version": 4`}},
	})
}

func TestYarnLockThatBunPrints(t *testing.T) {
	const lockfile, address = "yarn.lock", `"https://registry.example.com/peer/-/peer-1.0.0.tgz"`
	runChanges(t, "bunyarn", []change{
		{name: "foreign host", rule: untrustedSource.ID, edits: []string{lockfile, address, `«"https://cdn.invalid/peer/-/peer-1.0.0.tgz"»`}},
		{name: "a host in bunfig.toml", edits: []string{lockfile, "registry.example.com/peer", "corp.example.com/peer", "bunfig.toml", "", "install.registry = 'https://corp.example.com'\n"}},
		{name: "other archive", rule: swappedPackage.ID, edits: []string{lockfile, address, `«"https://registry.example.com/other/-/other-1.0.0.tgz"»`}},
		{name: "range moved", rule: drift.ID, edits: []string{"package.json", "digits@^7", "digits@^8", lockfile, `"digits@catalog:"`, `«"digits@catalog:"»`}},
	})
}
