package deps

import (
	"testing"

	"github.com/pawl/pawl/internal/finding"
)

const registry = "https://registry.example.com"

func TestNPM(t *testing.T) {
	const (
		lockfile = "package-lock.json"
		address  = `"` + registry + `/time/-/time-2.1.3.tgz"`
		hash     = `"%%sha512:time%%"`
		key      = `"node_modules/time"`
		marked   = `«"node_modules/time"»`
	)
	at := func(url string) []string { return []string{lockfile, address, `«"` + url + `"»`} }
	patched := func(declared, recorded string) []string {
		return []string{lockfile, `Version": 3`, `Version": 4`, "package.json", "{", "{" + declared, lockfile, `/pad": {`, `/pad": {` + recorded}
	}
	runChanges(t, "npm3", []change{
		{name: "range moved", rule: drift.ID, edits: []string{"package.json", "^4.0.0", "^5.0.0", lockfile, `"node_modules/log"`, `«"node_modules/log"»`}},
		{name: "range widened", edits: []string{"package.json", "^4.0.0", ">=3 <5"}},
		{name: "override dropped", rule: drift.ID, edits: []string{"package.json", `"pad"`, `"other"`, lockfile, `"node_modules/pad"`, `«"node_modules/pad"»`}},
		{name: "commit moved", rule: drift.ID, edits: []string{"package.json", "#main", "#%%hex40:other%%", lockfile, `"node_modules/fork"`, `«"node_modules/fork"»`}},
		{name: "member gains a dependency", rule: missing.ID, edits: []string{"packages/api/package.json", `{"time"`, `{"new": "1", "time"`, lockfile, `"packages/api": {`, `«"packages/api"»: {`}},
		{name: "optional dependency added", rule: missing.ID, edits: []string{"package.json", `"overrides"`, `"optionalDependencies": {"new": "1"}, "overrides"`, lockfile, `"": {`, `«""»: {`}},
		{name: "new member", rule: missing.ID, edits: []string{"packages/web/package.json", "", `{"name": "web"}`, lockfile, `"": {`, `«""»: {`}},
		{name: "former member", edits: []string{lockfile, key, `"packages/old": {"extraneous": true, "dependencies": {"gone": "1", "time": "9"}}, ` + key}},
		{name: "needed only by a former member", rule: extraneous.ID, edits: []string{lockfile, key,
			`"packages/old": {"extraneous": true, "dependencies": {"z": "1"}}, «"node_modules/z"»: {"version": "1.0.0", "integrity": "%%sha512:z%%"}, ` + key}},
		{name: "a member that claims to have left", rule: missing.ID, edits: []string{"packages/api/package.json", `{"time"`, `{"new": "1", "time"`,
			lockfile, `"packages/api": {`, `«"packages/api"»: {"extraneous": true, `}},
		{name: "transitive entry dropped", rule: missing.ID, edits: []string{lockfile, `"time": "^2.1.0"`, `"time": "^2.1.0", «"gone": "1"»`}},
		{name: "required peer dropped", rule: missing.ID, edits: []string{lockfile, `"color": "*"`, `"color": "*", «"host": "1"»`}},
		{name: "peers ignored", edits: []string{lockfile, `"color": "*"`, `"host": "1"`, ".npmrc", "@corp", "legacy-peer-deps = true\n@corp"}},
		{name: "no version", rule: drift.ID, edits: []string{lockfile, `"version": "2.1.3", `, "", lockfile, key, marked}},
		{name: "a private scope from the usual registry", rule: untrustedSource.ID, edits: []string{lockfile,
			`"https://corp.example.com/npm/@corp/ui/-/@corp/ui-1.0.0.tgz"`, `«"` + registry + `/@corp/ui/-/ui-1.0.0.tgz"»`}},
		{name: "a scope's registry from the environment", edits: []string{".npmrc", "corp.example.com", "${HOST}", lockfile, "https://corp.example.com", registry}},
		{name: "dependency removed", rule: extraneous.ID, edits: []string{"package.json", `"log": "^4.0.0",`, "", lockfile, `"node_modules/log"`, `«"node_modules/log"»`}},
		{name: "unneeded cycle", rule: extraneous.ID, edits: []string{lockfile, key, `«"node_modules/z"»: {"version": "1.0.0", "integrity": "%%sha512:z%%", "dependencies": {"z": "1"}}, ` + key}},
		{name: "no hash", rule: weakIntegrity.ID, severity: finding.Error, edits: []string{lockfile, `, "integrity": ` + hash, "", lockfile, key, marked}},
		{name: "a false claim to be bundled", rule: weakIntegrity.ID, edits: []string{lockfile, `"resolved": ` + address + `, "integrity": ` + hash, `"inBundle": true`, lockfile, key, marked}},
		{name: "SHA-1", rule: weakIntegrity.ID, severity: finding.Warning, edits: []string{lockfile, hash, `«"%%sha1:time%%"»`}},
		{name: "short hash", rule: weakIntegrity.ID, severity: finding.Error, edits: []string{lockfile, hash, `«"sha512-AAAA"»`}},
		{name: "a second hash", rule: weakIntegrity.ID, edits: []string{lockfile, hash, `«"%%sha512:time%% %%sha512:other%%"»`}},
		{name: "address omitted", edits: []string{lockfile, `"resolved": ` + address + ",", ""}},
		{name: "http", rule: untrustedSource.ID, edits: at("http://registry.example.com/time/-/time-2.1.3.tgz")},
		{name: "longer host", rule: untrustedSource.ID, severity: finding.Error, edits: at(registry + ".cdn.invalid/time/-/time-2.1.3.tgz")},
		{name: "host as user name", rule: untrustedSource.ID, edits: at(registry + "@cdn.invalid/time/-/time-2.1.3.tgz")},
		{name: "host after a backslash", rule: untrustedSource.ID, edits: at(`https://cdn.invalid\\@registry.example.com/npm/time/-/time-2.1.3.tgz`)},
		{name: "another ecosystem's host", rule: untrustedSource.ID, edits: at("https://files.pythonhosted.org/packages/time-2.1.3.tar.gz")},
		{name: "other port", rule: untrustedSource.ID, edits: at(registry + ":8443/time/-/time-2.1.3.tgz")},
		{name: "same host, spelled otherwise", edits: []string{lockfile, address, `"https://Registry.example.com:443/time/-/time-2.1.3.tgz?x=1"`}},
		{name: "configured host", hosts: []string{"cdn.invalid"}, edits: []string{lockfile, address, `"https://cdn.invalid/time/-/time-2.1.3.tgz"`}},
		{name: "git for a range", rule: untrustedSource.ID, edits: at("git+https://git.example.com/time.git#%%hex40:x%%")},
		{name: "file for a range", rule: untrustedSource.ID, edits: at("file:vendor/time.tgz")},
		{name: "git without a commit", rule: untrustedSource.ID, edits: []string{lockfile, `"git+ssh://git@github.com/example/fork.git#%%hex40:fork%%"`, `«"git+ssh://git@github.com/example/fork.git#main"»`}},
		{name: "other package", rule: swappedPackage.ID, edits: at(registry + "/tame/-/tame-2.1.3.tgz")},
		{name: "other version", rule: swappedPackage.ID, edits: at(registry + "/time/-/time-2.1.2.tgz")},
		{name: "other scope", rule: swappedPackage.ID, edits: at(registry + "/@other/time/-/time-2.1.3.tgz")},
		{name: "name in the fragment", rule: swappedPackage.ID, edits: at(registry + "/x/-/x-1.0.0.tgz#/time/-/time-2.1.3.tgz")},
		{name: "dot segments", rule: swappedPackage.ID, edits: at(registry + "/time/-/%2e%2e/../x/-/time-2.1.3.tgz")},
		{name: "alias that nobody asked for", rule: swappedPackage.ID, edits: []string{lockfile, address, `"` + registry + `/x/-/x-2.1.3.tgz", "name": "x"`, lockfile, key, marked}},
		{name: "other repository", rule: swappedPackage.ID, edits: []string{lockfile, "example/fork.git", "other/fork.git", lockfile, `"node_modules/fork"`, `«"node_modules/fork"»`}},
		{name: "other archive", rule: swappedPackage.ID, edits: []string{lockfile, "cdn.example.com", "cdn.invalid", lockfile, `"node_modules/chart"`, `«"node_modules/chart"»`}},
		{name: "npm 6's copy tampered with", rule: untrustedSource.ID, edits: []string{lockfile, `"packages": {`,
			`"dependencies": {"time": {"version": "2.1.3", "resolved": «"https://cdn.invalid/time/-/time-2.1.3.tgz"», "integrity": ` + hash + `}}, "packages": {`}},
		{name: "hash replaced", withBase: true, rule: integrityChanged.ID, edits: []string{lockfile, hash, `«"%%sha512:other%%"»`}},
		{name: "hash replaced, with no base", edits: []string{lockfile, hash, `"%%sha512:other%%"`}},
		{name: "hash downgraded", withBase: true, edits: []string{lockfile, hash, `««"%%sha1:other%%"»»`}},
		{name: "upgrade", withBase: true, edits: []string{lockfile, `"2.1.3"`, `"2.2.0"`, lockfile, "time-2.1.3", "time-2.2.0", lockfile, hash, `"%%sha512:other%%"`}},
		{name: "a change cannot configure its own host", withBase: true, rule: untrustedSource.ID,
			edits: append(at("https://cdn.invalid/time/-/time-2.1.3.tgz"), ".npmrc", "@corp:", "registry=https://cdn.invalid\n@corp:")},
		{name: "new archive host", withBase: true, rule: untrustedSource.ID, edits: []string{"package.json", "cdn.example.com", "cdn.invalid",
			lockfile, `"https://cdn.example.com/chart-latest.tgz"`, `«"https://cdn.invalid/chart-latest.tgz"»`}},
		{name: "conflict", incomplete: "merge-conflict", edits: []string{lockfile, `  "packages": {`, "<<<<<<< ours\n"}},
		{name: "truncated", incomplete: "truncated", edits: []string{lockfile, "  }\n}\n", ""}},
		{name: "empty", incomplete: "empty", edits: []string{lockfile, "", "\n"}},
		{name: "future format", incomplete: "format version", edits: []string{lockfile, `Version": 3`, `Version": 5`}},
		{name: "patched", edits: patched(`"patchedDependencies": {"pad@2": "./pad.patch"},`, `"patched": {"path": "pad.patch"},`)},
		{name: "patch no longer declared", rule: drift.ID, edits: patched("", `"patched": {"path": «"pad.patch"»},`)},
		{name: "patch not recorded", rule: drift.ID, edits: append(patched(`"patchedDependencies": {"pad@2.0.0": "pad.patch"},`, ""),
			lockfile, `"node_modules/pad"`, `«"node_modules/pad"»`)},
		{name: "extensions no longer declared", rule: drift.ID, edits: append(patched("", ""), lockfile, `"": {`, `"": {"packageExtensionsHash": «"x"», `)},
		{name: "broken member", incomplete: "packages/api/package.json", edits: []string{"packages/api/package.json", "}}", ""}},
	})
}

func TestNPMFirstFormat(t *testing.T) {
	const lockfile = "npm-shrinkwrap.json"
	runChanges(t, "npm1", []change{
		{name: "nested SHA-1", rule: weakIntegrity.ID, severity: finding.Warning, edits: []string{lockfile, `"%%sha512:time1%%"`, `«"%%sha1:time1%%"»`}},
		{name: "nested drift", rule: drift.ID, edits: []string{lockfile, `"time": "1.0.0"`, `"time": "1.1.0"`, lockfile, `"time": {`, `«"time"»: {`}},
		{name: "alias retargeted", rule: swappedPackage.ID, edits: []string{"package.json", "npm:digits", "npm:other", lockfile, `"num"`, `«"num"»`}},
		{name: "bundled but not declared", edits: []string{"package.json", `"log": "4.4.0", `, "", "package.json", `{"dep`, `{"bundleDependencies": ["log"], "dep`}},
		{name: "no manifest", edits: []string{"package.json", "", ""}},
	})
}

func TestPNPM(t *testing.T) {
	const lockfile, hash = "pnpm-lock.yaml", "{integrity: %%sha512:time%%}"
	runChanges(t, "pnpm9", []change{
		{name: "specifier changed", rule: drift.ID, edits: []string{"package.json", "digits@^7.0.0", "digits@7", lockfile, "num:", "«num»:"}},
		{name: "dependency removed", rule: drift.ID, edits: []string{"package.json", `"num": "npm:digits@^7.0.0",`, "", lockfile, "num:", "«num»:"}},
		{name: "catalog changed", rule: drift.ID, edits: []string{"pnpm-workspace.yaml", "^4.0.0", "^4.1.0", lockfile, "log: {", "«log»: {"}},
		{name: "override changed", rule: drift.ID, edits: []string{"pnpm-workspace.yaml", "2.1.3", "2.1.4", lockfile, "time@<2", "«time@<2»"}},
		{name: "a hook rewrites manifests", edits: []string{"package.json", "digits@^7.0.0", "digits@7", ".pnpmfile.cjs", "", "//"}},
		{name: "dependency added", rule: missing.ID, edits: []string{"packages/api/package.json", `{"time"`, `{"new": "1", "time"`, lockfile, "  packages/api:", "  «packages/api»:"}},
		{name: "entry dropped", rule: missing.ID, edits: []string{lockfile, "  '@base/pad@1.0.0':\n    resolution: {integrity: %%sha512:pad%%}\n", "", lockfile, "'@base/pad': 1.0.0", "«'@base/pad': 1.0.0»"}},
		{name: "entry orphaned", rule: extraneous.ID, edits: []string{lockfile, "      '@base/pad': 1.0.0\n", "", lockfile, "'@base/pad@1.0.0'", "«'@base/pad@1.0.0'»"}},
		{name: "foreign archive with no hash", edits: []string{lockfile, "time@2.1.3:\n    resolution: " + hash, "«time@2.1.3»:\n    resolution: {tarball: «https://cdn.invalid/time-2.1.3.tgz»}"}},
		{name: "first document", rule: weakIntegrity.ID, edits: []string{lockfile, "%%sha512:pnpm%%", "«%%sha1:pnpm%%»"}},
		{name: "registry changed", withBase: true, rule: untrustedSource.ID, edits: []string{".npmrc", "", "registry = «https://cdn.invalid/»\n"}},
		{name: "registry over http", rule: untrustedSource.ID, edits: []string{".npmrc", "", "registry=«http://cdn.invalid/»\n"}},
		{name: "registry configured", edits: []string{".npmrc", "", "; registry=http://old.invalid\nregistry=https://cdn.invalid/\n"}},
		{name: "conflict", incomplete: "merge-conflict", edits: []string{lockfile, "catalogs:", "<<<<<<< ours\ncatalogs:"}},
		{name: "broken workspace", incomplete: "pnpm-workspace.yaml", edits: []string{"pnpm-workspace.yaml", "catalog:", "catalog: ["}},
		{name: "future format", incomplete: "format version", edits: []string{lockfile, "'9.0'", "'10.0'"}},
	})
	runChanges(t, "pnpm6", []change{
		{name: "alias that nobody asked for", rule: swappedPackage.ID, edits: []string{"package.json", "npm:digits@", "", lockfile, "npm:digits@", "", lockfile, "  /digits@7.0.0:", "  «/digits@7.0.0»:"}},
		{name: "format 5", rule: drift.ID, edits: []string{"old/package.json", "^4", "^5", "old/pnpm-lock.yaml", "{'@base/log': 4", "{«'@base/log'»: 4"}},
	})
}

func TestPNPMSettings(t *testing.T) {
	const lockfile, workspace = "pnpm-lock.yaml", "pnpm-workspace.yaml"
	setting := func(text string) []string { return []string{workspace, "catalog:", text + "\ncatalog:"} }
	named := func(specifier, key, settings string) []string {
		return append(setting(settings), "package.json", "npm:digits@^7.0.0", specifier, lockfile, "npm:digits@^7.0.0", specifier,
			lockfile, "version: digits@7", "version: digits@work:7", lockfile, "digits@7.0.0: {}", "digits@work:7.0.0: {}", lockfile, "digits@7.0.0:", key+":")
	}
	const specifier, key = "work:digits@^7.0.0", "digits@work:7.0.0"
	ignoring := func(declared, recorded string) []string {
		return append(setting("ignoredOptionalDependencies: "+declared), "package.json", "{", `{"optionalDependencies": {"@os/mac": "1"}, `,
			lockfile, "catalogs:", recorded+"\ncatalogs:")
	}
	fork := func(specifier string) []string { return []string{"package.json", "github:example/fork", specifier} }
	runChanges(t, "pnpm9", []change{
		{name: "named registry", edits: named(specifier, key, "namedRegistries: {work: 'https://corp.example.com/'}")},
		{name: "named in the user's settings", edits: named(specifier, key, "")},
		{name: "outside the range", rule: drift.ID, edits: named("work:digits@^8.0.0", "«"+key+"»", "")},
		{name: "a registry that nobody asked for", rule: swappedPackage.ID, edits: named("npm:digits@^7.0.0", "«"+key+"»", "")},
		{name: "a new named registry", withBase: true, rule: untrustedSource.ID, edits: named(specifier, key, "namedRegistries: {work: «'https://cdn.invalid/'»}")},
		{name: "a new prefix", withBase: true, rule: untrustedSource.ID, edits: named(specifier, key, "registries: {«'https://cdn.invalid/'»: {prefix: work}}")},
		{name: "a new default after a carriage return", withBase: true, rule: untrustedSource.ID, edits: []string{".npmrc", "", "fund=false\rregistry=«https://cdn.invalid/»\n"}},
		{name: "an unused prefix", withBase: true, edits: setting("registries: {'https://cdn.invalid/': {prefix: work}}")},
		{name: "a new default by URL", withBase: true, rule: untrustedSource.ID, edits: setting("registries: {«'https://cdn.invalid/'»: {scopes: ['@']}}")},
		{name: "a new scope by URL", withBase: true, rule: untrustedSource.ID, edits: setting("registries: {«'https://cdn.invalid/'»: {scopes: ['@base']}}")},
		{name: "ignored optional", edits: ignoring("['@os*']", "ignoredOptionalDependencies: ['@os*']")},
		{name: "all but another", edits: ignoring("['!a']", "ignoredOptionalDependencies: ['!a']")},
		{name: "taken out again", rule: missing.ID, edits: append(ignoring("['*', '!@os/mac']", "ignoredOptionalDependencies: ['!@os/mac', '*']"),
			lockfile, "  .:\n    dependencies", "  «.»:\n    dependencies")},
		{name: "other patterns recorded", rule: drift.ID, edits: ignoring("['@os/*']", "«ignoredOptionalDependencies»: ['*']")},
		{name: "repository in full", edits: fork("git+https://GitHub.com/example/fork.git")},
		{name: "repository in short", edits: fork("example/fork")},
		{name: "repository over ssh", rule: drift.ID, edits: append(fork("git+ssh://git@github.com/example/fork.git"), lockfile, "fork: {", "«fork»: {")},
		{name: "another branch", rule: drift.ID, edits: append(fork("example/fork#next"), lockfile, "fork: {", "«fork»: {")},
	})
}

func TestYarnClassic(t *testing.T) {
	const lockfile, heading = "yarn.lock", `"@base/log@^4.0.0"`
	runChanges(t, "yarn1", []change{
		{name: "range changed", rule: drift.ID, edits: []string{"package.json", "^4.0.0", "^4.1.0", lockfile, heading, "«" + heading + "»"}},
		{name: "version outside its heading", rule: drift.ID, edits: []string{lockfile, `"4.4.0"`, `"3.0.0"`, lockfile, "log-4.4.0", "log-3.0.0", lockfile, heading, "«" + heading + "»"}},
		{name: "transitive entry dropped", rule: missing.ID, edits: []string{lockfile, `time "^2.1.0"`, `«time "^3.0.0"»`}},
		{name: "only the fragment's SHA-1", rule: weakIntegrity.ID, severity: finding.Warning, edits: []string{lockfile,
			`"` + registry + "/time/-/time-2.1.3.tgz#%%hex40:time%%\"\n  integrity %%sha512:time%%", `«"` + registry + `/time/-/time-2.1.3.tgz#%%hex40:time%%"»`}},
		{name: "foreign host in a quoted field", rule: untrustedSource.ID, edits: []string{lockfile, `"` + registry + `/digits/-/digits-7.0.0.tgz"`, `«"https://cdn.invalid/digits/-/digits-7.0.0.tgz"»`}},
		{name: "host in .yarnrc", edits: []string{lockfile, registry + "/digits", "https://cdn.invalid/digits", ".yarnrc", "", `registry "https://cdn.invalid"`}},
		{name: "cut in a string", incomplete: "truncated", edits: []string{lockfile, "file:tool\":\n  version \"0.1.0\"\n", "file:to"}},
		{name: "cut after a heading", incomplete: "truncated", edits: []string{lockfile, "file:tool\":\n  version \"0.1.0\"\n", "file:tool\":\n"}},
		{name: "conflict", incomplete: "merge-conflict", edits: []string{lockfile, "fork@", "<<<<<<< ours\nfork@"}},
		{name: "future format", incomplete: "format version", edits: []string{lockfile, "v1", "v2"}},
	})
}

func TestYarnBerry(t *testing.T) {
	const lockfile, heading, resolution = "yarn.lock", `"time@npm:^2.1.0"`, `"time@npm:2.1.3"`
	const marked = "«" + heading + "»"
	runChanges(t, "berry", []change{
		{name: "range changed", rule: drift.ID, edits: []string{"package.json", "^4.0.0", "^4.1.0", lockfile, `log: "npm:^4.0.0"`, `«log: "npm:^4.0.0"»`}},
		{name: "dependency added", rule: missing.ID, edits: []string{"api/package.json", `{"time"`, `{"new": "1", "time"`, lockfile, `"api@workspace:api"`, `«"api@workspace:api"»`}},
		{name: "extension removed", rule: extraneous.ID, edits: []string{".yarnrc.yml", "log@*", "other@*", lockfile, `"color@npm:^1.0.0"`, `«"color@npm:^1.0.0"»`}},
		{name: "other package", rule: swappedPackage.ID, edits: []string{lockfile, resolution, `"other@npm:2.1.3"`, lockfile, heading, marked}},
		{name: "other version", rule: swappedPackage.ID, edits: []string{lockfile, resolution, `«"time@npm:2.1.2"»`}},
		{name: "address for a range", rule: untrustedSource.ID, edits: []string{lockfile, resolution, `«"time@https://cdn.invalid/time-2.1.3.tgz"»`}},
		{name: "archive parameter", rule: untrustedSource.ID, edits: []string{lockfile, resolution, `«"time@npm:2.1.3::__archiveUrl=https%3A%2F%2Fcdn.invalid%2Ftime-2.1.3.tgz"»`}},
		{name: "no checksum", rule: weakIntegrity.ID, edits: []string{lockfile, "  checksum: 10c0/%%hex128:time%%\n", "", lockfile, heading, marked}},
		{name: "checksum replaced", withBase: true, rule: integrityChanged.ID, edits: []string{lockfile, "10c0/%%hex128:time%%", "«10/%%hex128:other%%»"}},
		{name: "new cache key", withBase: true, edits: []string{lockfile, "cacheKey: 10c0", "cacheKey: 11", lockfile, "hex128:time", "hex128:other"}},
		{name: "future format", incomplete: "format version", edits: []string{lockfile, "version: 8", "version: 99"}},
	})
}
