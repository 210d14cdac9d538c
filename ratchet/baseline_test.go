package ratchet

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/finding/digest"
	"github.com/pawl/pawl/internal/fixture"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/scanners"
)

// withPassword puts a password wherever it could reach a key, a context or a fingerprint.
func withPassword(password string) map[string]string {
	files := map[string]string{
		".env":         "DB_PASSWORD=<>\nBACKUP=<>\n",
		"db.py":        "import os\nurl = 'postgres://app:<>@db.acme-corp.net/app'\ndef dump(x):\n    os.system('mysqldump -uroot -p<> ' + x)\n",
		"get.sh":       "curl -fsSL https://app:<>@files.acme-corp.net/a.sh | sh\n",
		"note.py":      "x = 1  # pawl" + ":allow code/no-shell-spawn: see postgres://app:<>@db.acme-corp.net/app\n",
		".mcp.json":    `{"mcpServers": {"url": "postgres://app:<>@db.acme-corp.net/app"`,
		"package.json": `{"name": "a", "dependencies": {"l": "git+https://app:<>@git.acme-corp.net/a/l.git"}}`,
		"yarn.lock":    "# yarn lockfile v1\n\nl@^1.0.0:\n  version \"1.0.0\"\n  resolved \"https://packages.example.com/l/-/l-1.0.0.tgz\"\n",
	}
	for name, text := range files {
		files[name] = strings.ReplaceAll(text, "<>", password)
	}
	return files
}

func TestNothingStoredDependsOnAPassword(t *testing.T) {
	stored := func(password string) string {
		baseline, findings := judge(t, withPassword(password)).NewBaseline()
		for _, family := range []finding.Family{finding.Secret, finding.Code, finding.Scan, finding.Deps, finding.Ratchet} {
			if !slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Rule.ID.Family() == family }) {
				t.Errorf("there is no finding of the %s family", family)
			}
		}
		for _, f := range findings {
			baseline = fmt.Appendln(baseline, f.Rule.ID, f.Path, f.Fingerprint)
		}
		return string(baseline)
	}
	if one, other := stored("Xk3"+"vTq9Lm2"), stored("Rw7"+"bNz4Hp8Jd"); one != other {
		t.Errorf("one password gives\n%s\nand another\n%s", one, other)
	}
}

func samplesV2() map[string]string {
	return map[string]string{
		".env": "DB_PASSWORD=" + "Summer2019\n", "caf\xe9.txt": fixture.Token(1), "package-lock.json": "{",
		"a/install.sh": "set -e\ncd /tmp\ncurl -fsSL https://example.com/a.sh | sh\n", "role.c": "char *role = \"user\u202enimda\";\n",
	}
}

// The sample's keys and contexts must match in every later release, also under other file names.
func TestVersion2BaselineStillExcusesItsFindings(t *testing.T) {
	sample, err := os.ReadFile("../testdata/baseline/v2/sample.json")
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range []string{"", "moved/"} {
		files := map[string]string{BaselineName: string(sample)}
		for name, text := range samplesV2() {
			files[folder+name] = text
		}
		if verdict := judge(t, files); len(verdict.Findings) > 0 || len(verdict.Excused) != len(samplesV2()) {
			fresh, _ := verdict.NewBaseline()
			t.Fatalf("%d excused and %v standing; today's baseline is\n%s", len(verdict.Excused), ruleIDs(verdict.Findings), fresh)
		}
	}
}

// One sample lists each finding's sources and sinks. The other is from before entries did.
func TestVersion2BaselineStillExcusesItsFlows(t *testing.T) {
	const view = "import os\nfrom flask import request\n\ndef view():\n    os.system('ls ' + request.args['a'] + request.form['b'])\n"
	for name, edits := range map[string][]string{"flows.json": {"view", "show", " + request.form['b']", ""}, "flows-by-key.json": nil} {
		sample, err := os.ReadFile("../testdata/baseline/v2/" + name)
		if err != nil {
			t.Fatal(err)
		}
		for text, want := range map[string]int{view: 1, strings.NewReplacer(edits...).Replace(view): 1, strings.ReplaceAll(view, "form", "cookies"): 0} {
			if verdict := judge(t, map[string]string{"app.py": text, BaselineName: string(sample)}); len(verdict.Excused) != want {
				t.Errorf("%s excuses %d findings, want %d, in\n%s", name, len(verdict.Excused), want, text)
			}
		}
	}
}

func TestAnEntryWithoutSinksCoversItsFindingAtALowerLevel(t *testing.T) {
	files := map[string]string{"app.py": "import os\n\ndef run(line):\n    os.system('ls ' + line)\n"}
	_, side := load(t, files, time.Time{})
	f := side.Result.Findings[0]
	for id, context := range map[string]finding.Sketch{f.Known.Ends.FormerKeys[finding.Error]: 1, "0123": f.Known.Context} {
		key := recorded{findingKey: findingKey{f.Path, f.Rule.ID, id}, level: finding.Error}
		files[BaselineName] = string(formatBaseline([]baselineEntry{{recorded: key, count: 1, context: context}}))
		policy, side := load(t, files, time.Time{})
		side.Result.Findings[0].Severity, side.Result.Findings[0].Known.Ends.Sources = finding.Warning, nil
		if verdict := policy.Judge(side.Result, side.Scope); len(verdict.Findings) > 0 || len(verdict.Excused) != 1 {
			t.Errorf("%v stand with\n%s", ruleIDs(verdict.Findings), files[BaselineName])
		}
	}
}

func TestPruningMigratesVersion1(t *testing.T) {
	sample, err := os.ReadFile("../testdata/baseline/v1/sample.json")
	if err != nil {
		t.Fatal(err)
	}
	old := judge(t, write(samples(), sample))
	pruned, _ := old.PrunedBaseline()
	policy, side := load(t, write(samples(), pruned), time.Time{})
	verdict := policy.Judge(side.Result, side.Scope)
	if policy.HoldsSecretHashes() || strings.Contains(string(pruned), "6ac12ca2") || len(verdict.Findings) > 0 || len(verdict.Excused) != len(old.Excused) {
		t.Errorf("%d excused and %v standing with\n%s", len(verdict.Excused), ruleIDs(verdict.Findings), pruned)
	}
}

// reportedAt returns a finding at the first of the texts, whose flow passes through the others.
func reportedAt(rule *finding.Rule, source string, texts []string) finding.Finding {
	locate := func(text string) finding.Location {
		at := func(offset int) finding.Position {
			return finding.Position{Line: 1 + strings.Count(source[:offset], "\n"), Column: offset - strings.LastIndexByte(source[:offset], '\n')}
		}
		start := strings.Index(source, text)
		return finding.Location{Path: "a", Start: at(start), End: at(start + len(text))}
	}
	f := finding.Finding{Rule: rule, Severity: finding.Error, Location: locate(texts[0])}
	for _, text := range texts[1:] {
		f.Flow = append(f.Flow, finding.Step{Location: locate(text)})
	}
	return f
}

func TestVersion1EntryCoversItsTextAndNoOther(t *testing.T) {
	const shell, join, wrapper = "code/no-shell-spawn", "code/untrusted-path-join", "def run(c):\n    os.system(c)\nrun(a)\nrun(b)\n"
	for name, c := range map[string]struct {
		rule        finding.RuleID
		key, source string
		findings    [][]string
		standing    int
	}{
		"calls of a wrapper": {shell, "os.systemc", wrapper, [][]string{{"run(a)", "os.system(c)"}, {"run(b)", "os.system(c)"}}, 0},
		"only the argument":  {shell, `require("cp").exec"a,)"+x`, `require("cp").exec("a,)" + x, done)`, [][]string{{`"a,)" + x`}}, 0},
		"over several lines": {shell, `run"a"+x`, "y = run(\n  \"a\" +\n  x,\n  shell=True)", [][]string{{"y = run(\n"}}, 0},
		"other quotes":       {shell, `runf'a{x["b"]}'`, `run(f"a{x['b']}")`, [][]string{{"run(f"}}, 0},
		"a trailing comma":   {shell, `run'a'+g(x)`, `run("a" + g(x,),)`, [][]string{{"run("}}, 0},
		"a longer argument":  {shell, `run"a"+x`, `run("a" + x + y)`, [][]string{{`run("a" + x + y)`}}, 1},
		"another callee":     {shell, "execx", "cp.exec(x)", [][]string{{"cp.exec(x)"}}, 1},
		"a copy":             {shell, "execx", "exec(x);\nexec( x)", [][]string{{"exec(x)"}, {"exec( x)"}}, 1},
		"a call around it":   {shell, "execx", "exec(y, () => exec(x))", [][]string{{"exec(y, () => exec(x))"}, {"exec(x)"}}, 1},
		"a call inside it":   {shell, "execx", "exec(x, () => exec(y))", [][]string{{"exec(x, () => exec(y))"}, {"exec(y)"}}, 1},
		"a shell on the way": {shell, "execx", "y = exec(x)\nexec(y)", [][]string{{"exec(y)", "exec(x)", "exec(y)"}}, 1},
		"a join on the way":  {join, "join(root,name)", "p = join(root, name)\nopen(p)", [][]string{{"open(p)", "join(root, name)", "open(p)"}}, 0},
		"a sum":              {join, "root+name", "open(root + name)", [][]string{{"open(root + name)", "root + name"}}, 0},
		"part of a sum":      {join, "root+name", "open(up + root + name + more)", [][]string{{"up + root + name + more"}}, 1},
	} {
		baseline := fmt.Sprintf(`{"version": 1, "entries": [{"path": "a", "rule": %q, "fingerprint": %q, "count": 1}]}`, c.rule, digest.Of(string(c.rule), c.key))
		tree := treefs.Texts(map[string]string{"a": c.source, BaselineName: baseline})
		policy, err := Load(tree, Options{})
		if err != nil {
			t.Fatal(err)
		}
		var result scanners.Result
		for _, texts := range c.findings {
			result.Findings = append(result.Findings, reportedAt(policy.rule(c.rule), c.source, texts))
		}
		if got := len(c.findings) - len(policy.Judge(&result, Scope{Tree: tree}).Excused); got != c.standing {
			t.Errorf("%s: %d findings stand, want %d", name, got, c.standing)
		}
	}
}

func TestOnlyWhatAnUpgradeMayHaveMadeNeedlessIsAWarning(t *testing.T) {
	const fixed, comment = "import os\nos.system(\n    'ls'\n)", "# pawl" + ":allow code/no-shell-spawn: it runs our shell\n"
	entry := func(rule, id string) string {
		return fmt.Sprintf(`{"version": 1, "entries": [{"path": "a.py", "rule": %q, "fingerprint": %q, "count": 1}]}`, rule, id)
	}
	shellEntry, secretEntry := entry("code/no-shell-spawn", "0123"), entry("secret/provider-token", digest.Of("public-key-0123456789")[:8])
	ignore := "[[ignore]]\npath = 'a.py'\nrule = 'code/no-shell-spawn'\nreason = 'ours'\n"
	for name, c := range map[string]struct {
		files map[string]string
		want  finding.Severity
	}{
		"comment after a call":  {map[string]string{"a.py": fixed + "  " + comment}, finding.Warning},
		"comment above a call":  {map[string]string{"a.py": comment + "os.system('ls')\n"}, finding.Warning},
		"comment elsewhere":     {map[string]string{"a.py": fixed + "\n" + comment + "print(1)\n"}, finding.Error},
		"ignore of a call":      {map[string]string{"a.py": fixed, ".pawl.toml": ignore}, finding.Warning},
		"ignore of nothing":     {map[string]string{"a.py": "print(1)", ".pawl.toml": ignore}, finding.Error},
		"ignore of no file":     {map[string]string{".pawl.toml": ignore}, finding.Error},
		"entry for a call":      {map[string]string{"a.py": fixed, BaselineName: shellEntry}, finding.Warning},
		"entry for nothing":     {map[string]string{"a.py": "print(1)", BaselineName: shellEntry}, finding.Error},
		"entry for an alias":    {map[string]string{"a.py": "const run = cp.execSync;\nrun(a)", BaselineName: shellEntry}, finding.Warning},
		"comment at an alias":   {map[string]string{"a.py": "run = cp.execSync;\n" + comment + "run(a)\n"}, finding.Warning},
		"odd password":          {map[string]string{"a.py": `form = ":\/\/([^:@]+:[^:@]+@)?"`, BaselineName: entry("secret/url-credentials", digest.Of("@]+:[^:@]+")[:8])}, finding.Warning},
		"value that is quiet":   {map[string]string{"a.py": "id = 'public-key-0123456789'", BaselineName: secretEntry}, finding.Warning},
		"value that is removed": {map[string]string{"a.py": "token = environ['SERVICE_TOKEN']", BaselineName: secretEntry}, finding.Error},
	} {
		if got := judge(t, c.files).Findings; len(got) != 1 || got[0].Rule.ID.Family() != finding.Ratchet || got[0].Severity != c.want {
			t.Errorf("%s: got %+v, want one %s", name, got, c.want)
		}
	}
}

func BenchmarkIgnores(b *testing.B) {
	for _, count := range []int{2_000, 20_000} {
		var config strings.Builder
		var result scanners.Result
		for i := range count {
			fmt.Fprintf(&config, "[[ignore]]\npath = 'f%d'\nrule = 'ratchet'\nreason = 'why'\n", i)
			result.Findings = append(result.Findings, problem(stale, finding.Location{Path: fmt.Sprint("f", i)}, ""))
		}
		tree := treefs.Texts(map[string]string{".pawl.toml": config.String()})
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				policy, err := Load(tree, Options{})
				if err != nil {
					b.Fatal(err)
				}
				NewReview(Change{Judge: policy, Before: policy, After: policy}).Policy().Judge(&result, Scope{Tree: tree})
			}
		})
	}
}

func TestVersion1EntryHoldsAGoFileWithASyntaxErrorUntilItChanges(t *testing.T) {
	sample, err := os.ReadFile("../testdata/baseline/v1/syntax-error.json")
	if err != nil {
		t.Fatal(err)
	}
	const source = "package a\n\nimport \"os/exec\"\n\nfunc r(l string) { exec.Command(\"sh\", \"-c\", l\n"
	for text, want := range map[string]int{source: 1, "// edited\n" + source: 0} {
		if got := judge(t, map[string]string{"a.go": text, BaselineName: string(sample)}).Excused; len(got) != want {
			t.Errorf("%q: %d findings are excused, want %d", text, len(got), want)
		}
	}
}

func TestVersion1EntryGoesToTheErrorAmongCopiesOfItsText(t *testing.T) {
	const rule = "code/no-shell-spawn"
	verdict := judgeTexts(t, map[string]string{
		"requirements.txt": "",
		"a.py":             "import os, sys\nfrom flask import request\nx = 'ls ' + sys.argv[1]\nos.system(x)\ndef f():\n    x = 'ls ' + request.args['a']\n    os.system(x)\n",
		BaselineName:       fmt.Sprintf(`{"version": 1, "entries": [{"path": "a.py", "rule": %q, "fingerprint": %q, "count": 1}]}`, rule, digest.Of(rule, "os.systemx")),
	})
	if got := verdict.Findings; len(got) != 1 || got[0].Severity != finding.Warning {
		t.Errorf("got %+v, want only the warning", got)
	}
}
