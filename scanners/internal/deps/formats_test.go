package deps

import (
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestGo(t *testing.T) {
	const code, mod = "example.com/log v1.4.0 %%h1:log%%", "example.com/log v1.4.0/go.mod %%h1:logmod%%"
	runChanges(t, "go", []change{
		{name: "version moved", rule: missing.ID, edits: []string{"go.mod", "log v1.4.0", "log v1.5.0", "go.sum", code, "«" + code + "»"}},
		{name: "an older requirement too", edits: []string{"go.mod", "require (", "require (\nexample.com/log v1.0.0"}},
		{name: "no go.sum", rule: missing.ID, edits: []string{"go.sum", "", "", "go.mod", "example.com/log v1.4.0", "«example.com/log v1.4.0»"}},
		{name: "outside the workspace", rule: missing.ID, edits: []string{"work/go.work", "./a", "", "work/a/go.mod", "require example.com/b v0.0.0", "«require example.com/b v0.0.0»"}},
		{name: "code's hash dropped", rule: weakIntegrity.ID, edits: []string{"go.sum", code + "\n" + mod, "«" + mod + "»"}},
		{name: "malformed hash", rule: weakIntegrity.ID, edits: []string{"go.sum", code, "«example.com/log v1.4.0 h1:AAAA»"}},
		{name: "a second hash", rule: weakIntegrity.ID, edits: []string{"go.sum", code, code + "\n«example.com/log v1.4.0 %%h1:other%%»"}},
		{name: "hash replaced", withBase: true, rule: integrityChanged.ID, edits: []string{"go.sum", code, "«example.com/log v1.4.0 %%h1:other%%»"}},
		{name: "conflict", incomplete: "merge-conflict", edits: []string{"go.sum", code, "<<<<<<< ours"}},
		{name: "truncated", incomplete: "truncated", edits: []string{"go.sum", " %%h1:timemod%%\n", ""}},
		{name: "cut in a hash", incomplete: "middle of a line", edits: []string{"go.sum", "example.com/time v1.2.0/go.mod %%h1:timemod%%\n", "«example.com/time v1.2.0/go.mod h1:AAAA»"}},
		{name: "no final line break", edits: []string{"go.sum", "timemod%%\n", "timemod%%"}},
		{name: "among test inputs", rule: missing.ID, severity: finding.Warning, edits: []string{"testdata/go.mod", "", "«require example.com/log v1.4.0»\n"}},
		{name: "a made-up hash among test inputs", rule: weakIntegrity.ID, severity: finding.Warning, edits: []string{
			"testdata/go.mod", "", "module a\n", "testdata/go.sum", "", "«example.com/log v1.4.0 h1:AAAA»\n",
		}},
		{name: "a folder that wildcards pass over", rule: missing.ID, severity: finding.Error, edits: []string{"_tools/go.mod", "", "«require example.com/log v1.4.0»\n"}},
		{name: "broken among test inputs", incomplete: "directive", edits: []string{"testdata/go.mod", "", "require (\n"}},
		{name: "broken go.mod", incomplete: "directive", edits: []string{"go.mod", "\n)", ""}},
	})
}

func TestCargo(t *testing.T) {
	const lockfile, text, marked = "Cargo.lock", `name = "text"`, `«name = "text"»`
	const source = `"registry+https://github.com/rust-lang/crates.io-index"` + "\nchecksum = \"%%hex64:core0%%\""
	branch := func(name, pad string) []string {
		return []string{"Cargo.toml", "[patch.crates-io]\n", "", "Cargo.toml", `/pad" }`, `/pad", branch = "` + name + `" }`,
			"model/Cargo.toml", "[dependencies]", "[dependencies]\npad.workspace = true", lockfile, `, "pad"]`, "]",
			lockfile, `"core 1.0.1"`, `"core 1.0.1", "pad"`, lockfile, "/pad#", "/pad?branch=a%2Fb#", lockfile, `name = "pad"`, pad}
	}
	runChanges(t, "cargo", []change{
		{name: "inherited range moved", rule: drift.ID, edits: []string{"Cargo.toml", `"1.1"`, `"2"`, lockfile, text, marked}},
		{name: "member's version moved", rule: drift.ID, severity: finding.Warning, edits: []string{"Cargo.toml", "0.2.0", "0.3.0", lockfile, `name = "cli"`, `«name = "cli"»`}},
		{name: "dependency removed", rule: drift.ID, edits: []string{"model/Cargo.toml", `core = "0.3"`, "", lockfile, `"core 0.3.4"`, `«"core 0.3.4"»`}},
		{name: "dependency added", rule: missing.ID, edits: []string{"model/Cargo.toml", "[dependencies]", "[dependencies]\nnew = \"1\"", lockfile, `name = "model"`, `«name = "model"»`}},
		{name: "new member", rule: missing.ID, edits: []string{"Cargo.toml", "crates/old", "crates/older", lockfile, "version = 4", "«version = 4»"}},
		{name: "entry orphaned", rule: extraneous.ID, edits: []string{lockfile, `, "pad"]`, "]", lockfile, `name = "pad"`, `«name = "pad"»`}},
		{name: "no checksum", rule: weakIntegrity.ID, edits: []string{lockfile, `checksum = "%%hex64:text%%"`, "", lockfile, text, marked}},
		{name: "checksum in the first format's table", edits: []string{lockfile, `checksum = "%%hex64:text%%"`, "", lockfile, "version = 4",
			"[metadata]\n\"checksum text 1.2.0 (registry+https://github.com/rust-lang/crates.io-index)\" = \"%%hex64:text%%\""}},
		{name: "another index on the same host", edits: []string{lockfile, `name = "core"`, `«name = "core"»`,
			lockfile, source, "«\"registry+https://github.com/other/index\"»\nchecksum = \"%%hex64:core0%%\""}},
		{name: "a registry that only the user configures", edits: []string{".cargo/config.toml", "", ""}},
		{name: "not the configured registry", rule: untrustedSource.ID, edits: []string{lockfile, `"sparse+https://corp.example.com/index/"`, `«"sparse+https://cdn.invalid/"»`}},
		{name: "a private crate from crates.io", rule: drift.ID, edits: []string{lockfile, "https://corp.example.com/index/", "https://index.crates.io/", lockfile, `name = "ui"`, `«name = "ui"»`}},
		{name: "a new mirror", withBase: true, rule: untrustedSource.ID, edits: []string{".cargo/config.toml", "[reg",
			"[source.crates-io]\nreplace-with = 'm'\n[source.m]\nregistry = «'sparse+https://cdn.invalid/'»\n[reg"}},
		{name: "the same branch", edits: branch("a/b", `name = "pad"`)},
		{name: "another branch", rule: drift.ID, edits: branch("main", `«name = "pad"»`)},
		{name: "git for a range", rule: untrustedSource.ID, edits: []string{lockfile, source, `«"git+https://git.example.com/core#%%hex40:x%%"»`}},
		{name: "git without a commit", rule: untrustedSource.ID, edits: []string{lockfile, `"git+https://git.example.com/pad#%%hex40:pad%%"`, `«"git+https://git.example.com/pad?branch=main"»`}},
		{name: "a member's leftover lockfile", edits: []string{"crates/cli/Cargo.lock", "", "version = 3\n"}},
		{name: "truncated", incomplete: "not valid TOML", edits: []string{lockfile, "%%hex64:ui%%\"\n", ""}},
		{name: "future format", incomplete: "format version", edits: []string{lockfile, "version = 4", "version = 5"}},
	})
}

func TestUV(t *testing.T) {
	const lockfile, wheel = "uv.lock", `"https://files.pythonhosted.org/packages/acme_text-1.2.0-py3-none-any.whl"`
	const recorded = `{ name = "acme-text", specifier = "<2,>=1.1" }`
	// scoped moves acme-text out of its declared range, with an override for one package.
	scoped := func(declared, owner, name string) []string {
		return []string{"pyproject.toml", ">=1.1", ">=1.3", lockfile, ">=1.1", ">=1.3",
			"pyproject.toml", "[tool.uv.w", "[tool.uv]\noverride-dependencies = [{ package = " + owner + ", dependencies = ['" + declared + "'] }]\n[tool.uv.w",
			lockfile, `name = "acme-text"`, name,
			lockfile, "[manifest]\n", "[manifest]\noverrides = [{ package = " + owner + ", dependencies = [{ name = 'acme-text', specifier = '==1.2' }] }]\n"}
	}
	const text = `name = "acme-text"`
	runChanges(t, "uv", []change{
		{name: "own version moved", rule: drift.ID, severity: finding.Warning, edits: []string{"pyproject.toml", `"0.1"`, `"0.2.dev0"`, lockfile, `name = "shop"`, `«name = "shop"»`}},
		{name: "specifier changed", rule: drift.ID, severity: finding.Error, edits: []string{"pyproject.toml", ">=1.1", ">=1.2", lockfile, recorded, "«" + recorded + "»"}},
		{name: "version outside the specifier", rule: drift.ID, edits: []string{"pyproject.toml", ">=1.1", ">=1.3", lockfile, ">=1.1", ">=1.3", lockfile, `name = "acme-text"`, `«name = "acme-text"»`}},
		{name: "dependency added", rule: missing.ID, edits: []string{"pyproject.toml", `dev = [`, `dev = ["new", `, lockfile, `name = "shop"`, `«name = "shop"»`}},
		{name: "new member", rule: missing.ID, edits: []string{"libs/web/pyproject.toml", "", "[project]\nname = 'web'\n", lockfile, "version = 1\n", "«version = 1»\n"}},
		{name: "wheel on a foreign host", rule: untrustedSource.ID, edits: []string{lockfile, wheel, `«"https://cdn.invalid/acme_text-1.2.0-py3-none-any.whl"»`}},
		{name: "index not configured", rule: untrustedSource.ID, edits: []string{"pyproject.toml", "gpu.example.com", "other.example.com", lockfile, `registry = "https://gpu.example.com/simple"`, `registry = «"https://gpu.example.com/simple"»`}},
		{name: "a foreign index that serves its own files", rule: untrustedSource.ID, edits: []string{lockfile, `registry = "https://pypi.org/simple"`, `registry = «"https://cdn.invalid/simple"»`,
			lockfile, wheel, `"https://cdn.invalid/acme_text-1.2.0-py3-none-any.whl"`, lockfile, "files.pythonhosted.org", "cdn.invalid"}},
		{name: "extra added", rule: drift.ID, edits: []string{"pyproject.toml", "Acme_Text", "Acme_Text[fast]", lockfile, recorded, "«" + recorded + "»"}},
		{name: "extras respelt", edits: []string{"pyproject.toml", "Acme_Text", "Acme_Text[No_C, a]", lockfile, `specifier = "<2`, `extras = ["a", "no-c"], specifier = "<2`}},
		{name: "override that nobody declared", rule: drift.ID, edits: []string{lockfile, "[manifest]\n", "[manifest]\noverrides = [«{ name = \"core\" }»]\n"}},
		{name: "scoped override", edits: scoped("acme-text==1.2", "{ name = 'shop' }", text)},
		{name: "scoped to this version", edits: scoped("acme-text==1.2", "{ name = 'shop', version = '0.1.0' }", text)},
		{name: "scoped to another version", rule: drift.ID, edits: scoped("acme-text==1.2", "{ name = 'shop', version = '9' }", "«"+text+"»")},
		{name: "scoped to another package", rule: drift.ID, edits: scoped("acme-text==1.2", "{ name = 'api' }", "«"+text+"»")},
		{name: "scoped override changed", rule: drift.ID, edits: append(scoped("acme-text==1.1", "{ name = 'shop' }", text),
			lockfile, "{ name = 'acme-text', specifier = '==1.2' }", "«{ name = 'acme-text', specifier = '==1.2' }»")},
		{name: "constraint added", rule: drift.ID, edits: []string{"pyproject.toml", "[tool.uv.w", "[tool.uv]\nconstraint-dependencies = ['torch>3']\n[tool.uv.w",
			lockfile, "\nname = \"torch\"", "\n«name = \"torch\"»"}},
		{name: "constraints in step", edits: []string{"pyproject.toml", "[tool.uv.w", "[tool.uv]\nconstraint-dependencies = ['Torch >2', 'unused']\n[tool.uv.w",
			lockfile, "[manifest]\n", "[manifest]\nconstraints = [{ name = 'torch', specifier = '>2' }]\n"}},
		{name: "tag moved", rule: drift.ID, edits: []string{"pyproject.toml", `"v1"`, `"v2"`, lockfile, `{ name = "fork", git`, `«{ name = "fork", git`, lockfile, `?tag=v1" }`, `?tag=v1" }»`}},
		{name: "a source for each platform", edits: []string{"pyproject.toml", `{ git = "https://git.example.com/fork", tag = "v1" }`,
			`[{ git = "https://git.example.com/fork", tag = "v1", marker = "os_name == 'posix'" }, { git = "https://git.example.com/port", marker = "os_name == 'nt'" }]`}},
		{name: "none of the platforms' sources", rule: swappedPackage.ID, edits: []string{"pyproject.toml", `{ git = "https://git.example.com/fork", tag = "v1" }`,
			`[{ git = "https://git.example.com/one" }, { git = "https://git.example.com/two" }]`, lockfile, `name = "fork"`, `«name = "fork"»`}},
		{name: "other wheel", rule: swappedPackage.ID, edits: []string{lockfile, wheel, `«"https://files.pythonhosted.org/packages/other-1.2.0-py3-none-any.whl"»`}},
		{name: "hash replaced", withBase: true, rule: integrityChanged.ID, edits: []string{lockfile, `"sha256:%%hex64:wheel%%"`, `«"sha256:%%hex64:other%%"»`}},
		{name: "a new wheel", withBase: true, edits: []string{lockfile, "1.2.0-py3-none", "1.2.0-py4-none", lockfile, "hex64:wheel", "hex64:other"}},
		{name: "future format", incomplete: "format version", edits: []string{lockfile, "version = 1", "version = 2"}},
	})
}

func TestPoetry(t *testing.T) {
	const lockfile, file = "poetry.lock", `{file = "core-0.3.4.tar.gz", hash = "sha256:%%hex64:core%%"}`
	runChanges(t, "poetry", []change{
		{name: "range widened", rule: drift.ID, edits: []string{"pyproject.toml", "^1.1", "^1.0", lockfile, "content-hash", "«content-hash", lockfile, "ce107244\"", "ce107244\"»"}},
		{name: "description added", edits: []string{"pyproject.toml", "[tool.poetry.dep", "[tool.poetry]\ndescription = 'x'\n[tool.poetry.dep"}},
		{name: "transitive range", rule: drift.ID, edits: []string{lockfile, ">=0.3,<0.4 || ", "", lockfile, `name = "core"`, `«name = "core"»`}},
		{name: "transitive entry dropped", rule: missing.ID, edits: []string{lockfile, "extra = ", "«gone = \"*\"»\nextra = "}},
		{name: "no files", rule: weakIntegrity.ID, edits: []string{lockfile, file, "", lockfile, `name = "core"`, `«name = "core"»`}},
		{name: "other archive", rule: swappedPackage.ID, edits: []string{lockfile, file, `«{file = "core-utils-0.3.4.tar.gz", hash = "sha256:%%hex64:core%%"}»`}},
		{name: "foreign index", rule: untrustedSource.ID, edits: []string{lockfile, "[metadata]", "[package.source]\ntype = 'legacy'\nurl = «'https://cdn.invalid/simple'»\n[metadata]"}},
		{name: "truncated", incomplete: "truncated", edits: []string{lockfile, "[metadata]", ""}},
		{name: "future format", incomplete: "format version", edits: []string{lockfile, `"2.1"`, `"3.0"`}},
	})
}

func TestPylock(t *testing.T) {
	const lockfile, wheel = "pylock.dev.toml", `"https://files.pythonhosted.org/p/core-1.0-py3-none-any.whl"`
	runChanges(t, "pylock", []change{
		{name: "foreign host", rule: untrustedSource.ID, edits: []string{lockfile, wheel, `«"https://cdn.invalid/core-1.0-py3-none-any.whl"»`}},
		{name: "other wheel", rule: swappedPackage.ID, edits: []string{lockfile, wheel, `«"https://files.pythonhosted.org/p/other-1.0-py3-none-any.whl"»`}},
		{name: "no hash", rule: weakIntegrity.ID, edits: []string{lockfile, `sha256 = "%%hex64:core%%"`, "", lockfile, "[[packages.wheels]]", "«[[packages.wheels]]»"}},
		{name: "hash replaced", withBase: true, rule: integrityChanged.ID, edits: []string{lockfile, `"%%hex64:core%%"`, `«"%%hex64:other%%"»`}},
		{name: "git with no commit", rule: untrustedSource.ID, edits: []string{lockfile, "%%hex40:fork%%", "main", lockfile, `"https://git.example.com/fork"`, `«"https://git.example.com/fork"»`}},
		{name: "future format", incomplete: "format version", edits: []string{lockfile, `"1.0"`, `"2.0"`}},
	})
}

func TestHighlightedLockfiles(t *testing.T) {
	const mod, sum = "\x1b[31mmodule\x1b[0m a\n", "\x1b[31mexample.com/a\x1b[0m v1.0.0 h1:AAAA\n"
	for _, c := range []struct {
		path, text string
		want       finding.Severity
	}{
		{"tests/highlighted/go.mod", mod, finding.Warning},
		{"tests/highlighted/go.sum", sum, finding.Warning},
		{"tests/html/Cargo.lock", "<pre>version = 4</pre>\n", finding.Warning},
		{"tools/go.mod", mod, finding.Error},
		{"tools/go.sum", sum, finding.Error},
		{"tests/e2e/go.mod", "<<<<<<< HEAD\nmodule a\n=======\nmodule b\n>>>>>>> main\n", finding.Error},
		{"tests/e2e/go.mod", "module a\nrequire (\n", finding.Error},
		{"tests/e2e/go.sum", "example.com/a v1.0.0 h1:AAAA\n", finding.Error},
	} {
		found := scantest.Scan(t, Scanners, scantest.Case{Path: c.path, Text: c.text})
		if len(found) != 1 || found[0].Severity != c.want {
			t.Errorf("%s, %q: got %v, want one %v", c.path, c.text, found, c.want)
		}
	}
}
