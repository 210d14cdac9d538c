package deps

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

func lookUp(_, name, version string) ([]scan.Advisory, error) {
	switch {
	case name == "acme-texd":
		return []scan.Advisory{{ID: "MAL-2030-1", Malicious: true}}, nil
	case strings.HasSuffix(name, "acme-text") && strings.Contains(version, "2.0.0"), name == "stdlib":
		return []scan.Advisory{{ID: "TEST-1", Aliases: []string{"CVE-2030-1", "not an id"}, Fixed: "2.1.0"}}, nil
	case name == "abandoned":
		return []scan.Advisory{{ID: "TEST-2", Notice: "unmaintained"}}, nil
	case name == "unreadable":
		return nil, errors.New("the database is corrupt")
	default:
		return nil, nil
	}
}

// modules returns a node_modules from pairs of a folder and "name@version".
func modules(pairs ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for ; len(pairs) > 0; pairs = pairs[2:] {
		at := strings.LastIndexByte(pairs[1], '@')
		fsys[pairs[0]+"/package.json"] = &fstest.MapFile{Data: fmt.Appendf(nil, `{"name": %q, "version": %q}`, pairs[1][:at], pairs[1][at+1:])}
	}
	return fsys
}

func TestPages(t *testing.T) {
	scantest.Pages(t, Scanners, scan.Settings{Packages: judgePackages, Advisories: lookUp, Installed: modules("node_modules/acme-text", "acme-text@2.0.0")})
}

func TestAdvisories(t *testing.T) {
	cases := []scantest.Case{
		{Name: "pinned", Path: "requirements.txt", Text: "«Acme_Text==2.0.0»\n", Rule: vulnerable.ID, Severity: finding.Error},
		{Name: "range", Path: "requirements.txt", Text: "acme-text>=2.0.0\n"},
		{Name: "malicious", Path: "requirements/dev.txt", Text: "«acme-texd==1»\n", Rule: malicious.ID},
		{Name: "notice", Path: "requirements.txt", Text: "«abandoned==1»\n", Rule: vulnerable.ID, Severity: finding.Warning},
		{Name: "bun.lock", Files: hashed(files{"bun.lock": `{"lockfileVersion": 1, "packages": {«"a"»: ["acme-texd@1.0.0", "", {}, "%%sha512:a%%"]}}`}), Rule: malicious.ID},
		{Name: "named registry", Rule: vulnerable.ID, Files: hashed(files{"pnpm-lock.yaml": "lockfileVersion: '9.0'\n" +
			"importers: {.: {dependencies: {acme-text: {specifier: 'npmjs:2', version: 'npmjs:2.0.0'}}}}\n" +
			"packages:\n  «acme-text@npmjs:2.0.0»: {resolution: {integrity: %%sha512:a%%}}\nsnapshots:\n  acme-text@npmjs:2.0.0: {}\n"})},
		{Name: "pylock.toml", Path: "pylock.toml", Text: "lock-version = '1.0'\n[[packages]]\n«name = 'acme-text'»\nversion = '2.0.0'\n"},
		{Name: "deno.lock", Path: "deno.lock", Text: `{"version": "5", "npm": {«"@a/acme-text@2.0.0_b@1.0.0"»: {}, "b@1.0.0_acme-text@2.0.0": {}}}`},
		{Name: "older deno.lock", Path: "deno.lock", Text: `{"version": "3", "packages": {"npm": {«"acme-text@2.0.0"»: {}}}}`},
		{Name: "Gemfile.lock", Path: "Gemfile.lock", Text: "GEM\n  specs:\n    a (1.0)\n      acme-text (>= 1)\n    «acme-text» (2.0.0)\n"},
		{Name: "composer.lock", Path: "composer.lock", Text: `{"packages": [{"name": "«acme/acme-text»", "version": "v2.0.0"}]}`},
		{Name: "gradle.lockfile", Path: "gradle.lockfile", Text: "com.example:«acme-text»:2.0.0=compileClasspath\n"},
		{Name: "pom.xml", Path: "pom.xml", Text: `<?xml version="1.0" encoding="ISO-8859-1"?><project>
			<properties><major>2</major><text>${major}.0.0</text><loop>${loop}</loop></properties>
			<dependencyManagement><dependencies><dependency><groupId>a</groupId><artifactId>«acme-text»</artifactId><version>${text}</version></dependency></dependencies></dependencyManagement>
			<dependencies><dependency><groupId>a</groupId><artifactId>acme-text</artifactId></dependency>
			<dependency><groupId>b</groupId><artifactId>x.acme-text</artifactId><version>2.0.0${inherited}</version></dependency>
			<dependency><groupId>c</groupId><artifactId>y.acme-text</artifactId><version>2.0.0${loop}</version></dependency></dependencies></project>`},
		{Name: "mix.lock", Path: "mix.lock", Text: "%{\n  \"a\": {:hex, :a, \"1.0.0\", \"00\", [:mix], [], \"hexpm\"},\n}\n"},
		{Name: "short entry in mix.lock", Path: "mix.lock", Text: "%{\n  \"a\": {:hex, :a,\n", Incomplete: "malformed"},
		{Name: "broken composer.lock", Path: "composer.lock", Text: `{"packages": [`, Incomplete: "malformed"},
		{Name: "failed look-up", Path: "requirements.txt", Text: "unreadable==1\n", Incomplete: "corrupt"},
		{Name: "selected module", Path: "vendor/a/go.mod", Text: "module a\n«require example.com/acme-text v2.0.0+incompatible»\n"},
		{Name: "module only in go.sum", Files: hashed(files{"go.mod": "module a\n", "go.sum": "example.com/acme-text v2.0.0 %%h1:a%%\n"})},
		{Name: "Go release", Path: "go.mod", Text: "module a\ngo 1.22\n«toolchain go1.22.3»\n", Severity: finding.Warning},
		{Name: "Go language version", Path: "go.mod", Text: "module a\ngo 1.22\n"},
		{Name: "alias, but not a fork", Files: hashed(files{"package-lock.json": `{"lockfileVersion": 3, "packages": {
			«"node_modules/a"»: {"name": "acme-text", "version": "2.0.0", "integrity": "%%sha512:a%%"},
			"node_modules/acme-texd": {"version": "2.0.0", "resolved": "github:a/b#%%hex40:b%%"}}}`})},
	}
	for i := range cases {
		cases[i].Settings.Advisories = lookUp
	}
	scantest.Run(t, Scanners, append(cases, scantest.Case{Name: "no database", Path: "composer.lock", Text: "{"}))

	const want = `"acme-text@2.0.0" is affected by TEST-1 (CVE-2030-1); upgrade to "2.1.0" or later`
	if got := scantest.Scan(t, Scanners, cases[0])[0].Message; got != want {
		t.Errorf("got %s", got)
	}
}

func TestWhatIsNotCheckedIsNamed(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		{Name: "no reader", Path: "ios/Podfile.lock", Text: "PODS:\n", Gaps: []string{"CocoaPods, SwiftPM and Carthage lockfiles"}},
		{Name: "binary", Path: "bun.lockb", Text: "#!/usr/bin/env bun\nbun-lockfile-format-v0\n\x02" + strings.Repeat("\x00\x00\x00\xff\x01", 500), Gaps: []string{"Bun's binary lockfiles"}},
		{Name: "advisories only", Path: "Gemfile.lock", Text: "GEM\n", Gaps: []string{"lockfile integrity"}},
		{Name: "not a lockfile", Path: "requirements.txt", Text: "a==1\n", Gaps: []string{}},
		{Name: "installed", Path: "node_modules/a/flake.lock", Text: "{}", Gaps: []string{}},
	})
}

func TestLoneCarriageReturns(t *testing.T) {
	for _, c := range []struct {
		project, lockfile string
		refused           bool
	}{{"npm3", "package-lock.json", false}, {"pnpm9", "pnpm-lock.yaml", false}, {"bun", "bun.lock", false},
		{"yarn1", "yarn.lock", true}, {"berry", "yarn.lock", true}, {"go", "go.sum", true}, {"cargo", "Cargo.lock", true}} {
		tree := hashed(project(t, c.project))
		tree[c.lockfile] = strings.ReplaceAll(tree[c.lockfile], "\n", "\r")
		findings := scantest.Scan(t, Scanners, scantest.Case{Files: tree})
		if c.refused != (len(findings) > 0) || slices.ContainsFunc(findings, func(f finding.Finding) bool { return !strings.Contains(f.Message, "carriage return") }) {
			t.Errorf("%s: got %v", c.project, findings)
		}
	}
}

func TestInstalled(t *testing.T) {
	const lockfile = `{"lockfileVersion": 3, "packages": {
		"": {"dependencies": {"a": "1"}, "devDependencies": {"@s/d": "1", "e": "1"}, "optionalDependencies": {"o": "1"}},
		"node_modules/a": {"version": "1.0.0", "integrity": "%%sha512:a%%"},
		"node_modules/@s/d": {"version": "1.0.0", "integrity": "%%sha512:d%%"},
		"node_modules/e": {"version": "1.0.0", "integrity": "%%sha512:e%%"},
		"node_modules/o": {"version": "1.0.0", "integrity": "%%sha512:o%%"}}}`
	npm := func(name, mark string, pairs ...string) scantest.Case {
		text := lockfile
		if mark != "" {
			text = strings.Replace(text, mark, "«"+mark+"»", 1)
		}
		return scantest.Case{Name: name, Rule: installedDrift.ID, Files: hashed(files{"package-lock.json": text}), Settings: scan.Settings{Installed: modules(pairs...)}}
	}
	const a, d = "node_modules/a", "node_modules/@s/d"
	pnpm := func(name, linked, mark string) scantest.Case {
		store := modules("node_modules/.pnpm/a@1.0.0/"+a, "a@1.0.0", "node_modules/.pnpm/a@0.9.0/"+a, "a@0.9.0")
		store[a] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(".pnpm/a@" + linked + "/" + a)}
		return scantest.Case{Name: name, Rule: installedDrift.ID, Settings: scan.Settings{Installed: store}, Files: hashed(files{
			"pnpm-lock.yaml": "lockfileVersion: '6.0'\ndependencies: {a: {specifier: '1', version: 1.0.0}}\npackages:\n  " + mark + ": {resolution: {integrity: %%sha512:a%%}}\n",
		})}
	}
	scantest.Run(t, Scanners, []scantest.Case{
		npm("all but the optional", "", a, "a@1.0.0", d, "@s/d@1.0.0", "node_modules/e", "e@1.0.0", "node_modules/.cache", "c@1"),
		npm("production only", "", a, "a@1.0.0"),
		npm("missing", `"node_modules/e"`, a, "a@1.0.0", d, "@s/d@1.0.0"),
		npm("invalid", `"node_modules/a"`, a, "a@1.0.1"),
		npm("extraneous", `""`, a, "a@1.0.0", a+"/node_modules/x", "x@1.0.0"),
		npm("nothing installed", `""`),
		pnpm("an old version lingers in the store", "1.0.0", "/a@1.0.0"),
		pnpm("the link leads to the old version", "0.9.0", "«/a@1.0.0»"),
	})
}

func TestSecondRegistryIsOneFinding(t *testing.T) {
	lockfile := func(strays int) files {
		var text strings.Builder
		for i := range 3 * manyEntries {
			host := registry
			if i < strays {
				host = "https://mirror.example.com"
			}
			fmt.Fprintf(&text, "p%d@1:\n  version \"1.0.0\"\n  resolved \"%s/p%[1]d/-/p%[1]d-1.0.0.tgz\"\n  integrity %[3]s\n", i, host, digest("sha512", ""))
		}
		return files{"yarn.lock": text.String()}
	}
	for _, test := range []struct {
		tree, base files
		want       finding.Severity
	}{{lockfile(manyEntries), nil, finding.Error}, {lockfile(3 * manyEntries), lockfile(0), finding.Error}} {
		findings := scantest.Scan(t, Scanners, scantest.Case{Files: test.tree, Base: test.base})
		if len(findings) != 1 || findings[0].Severity != test.want {
			t.Errorf("got %v, want one %s", findings, test.want)
		}
	}
}

func TestLimitsAndInstalledCopies(t *testing.T) {
	const tooMany = lock.MaxSameName + 1
	scantest.Run(t, Scanners, []scantest.Case{
		{Name: "one crate", Path: "Cargo.lock", Text: strings.Repeat("[[package]]\nname = 'a'\nversion = '1'\n", tooMany), Incomplete: "for one name"},
		{Name: "one Yarn key", Path: "yarn.lock", Text: strings.Repeat("a@1:\n  version 1\n", tooMany), Incomplete: "for one name"},
		{Name: "one override", Path: "package-lock.json", Text: "{}", Incomplete: "for one name",
			Files: files{"package.json": `{"overrides": {` + strings.Repeat(`"a": "1",`, tooMany) + "}}"}},
		{Name: "deep folder", Path: "package-lock.json", Text: `{"packages": {"` + strings.Repeat("node_modules/a/", 500) + `": {}}}`, Incomplete: "folder's path"},
		{Name: "a published package's lockfile", Path: "node_modules/a/yarn.lock", Text: "a@1:\n  version 1\n"},
	})
}

func TestDependents(t *testing.T) {
	tree := scan.NewTree(treefs.Texts(files{"yarn.lock": "", "a/package-lock.json": "", "a/Cargo.lock": "", "b/go.mod": "", "b/uv.lock": "", "c/bun.lock": "", "c/d/pylock.ci.toml": ""}))
	for changed, want := range map[string][]string{
		"packages/x/package.json": {"yarn.lock"},
		"a/deep/package.json":     {"a/package-lock.json", "yarn.lock"},
		".npmrc":                  {"a/package-lock.json", "c/bun.lock", "yarn.lock"},
		"c/bunfig.toml":           {"c/bun.lock", "yarn.lock"},
		"c/uv.toml":               {"c/d/pylock.ci.toml"},
		".cargo/config.toml":      {"a/Cargo.lock"},
		"b/go.sum":                {"b/go.mod"},
		"go.work":                 {"b/go.mod"},
		"b/libs/x/pyproject.toml": {"b/uv.lock"},
		"a/config.toml":           nil,
	} {
		got := slices.DeleteFunc(dependents(tree, []string{changed}), func(name string) bool { return !tree.IsFile(name) })
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v", changed, got)
		}
	}
}

// FuzzProjects replaces one file of a healthy project. It calls the scanner itself,
// since the engine would turn a panic into a finding.
func FuzzProjects(f *testing.F) {
	var projects []files
	for i, name := range []string{"npm3", "npm1", "pnpm9", "pnpm6", "yarn1", "berry", "go", "cargo", "uv", "poetry", "bun", "bunyarn", "pylock"} {
		projects = append(projects, hashed(project(f, name)))
		for path, text := range projects[i] {
			f.Add(uint8(i), path, text)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, name, text string) {
		healthy := projects[int(which)%len(projects)]
		if _, ok := healthy[name]; !ok {
			t.Skip()
		}
		changed := maps.Clone(healthy)
		changed[name] = text
		tree, settings := scan.NewTree(treefs.Texts(changed)), &scan.Settings{Advisories: lookUp, Installed: modules("node_modules/log", "log@1.0.0")}
		for name := range changed {
			file, err := tree.Open(name)
			if err != nil || wants(file, settings) == scan.Never {
				continue
			}
			_ = run(&scan.Pass{
				File: file, Tree: tree, Base: scan.NewTree(treefs.Texts(healthy)), Settings: settings, Enabled: func(*finding.Rule) bool { return true },
				Emit: func(d scan.Diagnostic) {
					if d.File == nil {
						d.File = file
					}
					if d.Start < 0 || d.Start > d.End || d.End > len(d.File.Text) {
						t.Errorf("%s at %v", d.Rule.ID, d.Span)
					}
				},
			})
		}
	})
}
