package ratchet

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/fixture"
	"github.com/pawl/pawl/internal/text/rulepage"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/scanners"
)

func load(t *testing.T, files map[string]string, now time.Time) (*Policy, Side) {
	t.Helper()
	var tree fs.FS = treefs.Texts(files)
	policy, err := Load(tree, Options{Now: now})
	if err != nil {
		t.Fatal(err)
	}
	result, err := scanners.ScanFS(t.Context(), tree, scanners.Options{Settings: policy.Settings()})
	if err != nil {
		t.Fatal(err)
	}
	return policy, Side{result, Scope{Tree: tree}}
}

func judge(t *testing.T, files map[string]string) *Verdict {
	t.Helper()
	policy, side := load(t, files, time.Time{})
	return policy.Judge(side.Result, side.Scope)
}

func ruleIDs(findings []finding.Finding) (ids []finding.RuleID) {
	for _, f := range findings {
		ids = append(ids, f.Rule.ID)
	}
	slices.Sort(ids)
	return ids
}

func TestPages(t *testing.T) {
	for _, rule := range Rules() {
		if family := rule.ID.Family(); family != finding.Ratchet && family != finding.Scan {
			continue
		}
		base, with, tried := map[string]string{}, map[string]string{}, 0
		for _, block := range rulepage.Parse(rule.Doc) {
			files := map[string]string{"example.py": block.Text}
			if block.Path != "" {
				files = map[string]string{block.Path: block.Text}
			}
			if block.Role == rulepage.With {
				with = files
			}
			if block.Role == rulepage.Base {
				base = files
			}
			if block.Role != rulepage.Bad && block.Role != rulepage.Good {
				continue
			}
			maps.Copy(files, with)
			verdict := judge(t, files)
			if len(base) > 0 {
				before, was := load(t, base, time.Time{})
				after, is := load(t, files, time.Time{})
				verdict = NewReview(Change{Judge: before, Before: before, After: after}).Judge(was, is, nil)
			}
			ids := ruleIDs(verdict.Findings)
			if tried++; block.Role == rulepage.Bad && !slices.Contains(ids, rule.ID) || block.Role == rulepage.Good && len(ids) > 0 {
				t.Errorf("%s: this %s example gives %v:\n%s", rule.ID, block.Role, ids, block.Text)
			}
		}
		if tried < 2 {
			t.Errorf("%s needs a bad and a good example", rule.ID)
		}
	}
}

// samples are statements with findings, which may stand in any order and at any indentation.
func samples() map[string][]string {
	return map[string][]string{
		"app.js": {
			`const a = "` + fixture.Token(1) + `";`, `const b = "` + fixture.Token(1) + `";`, `const c = "` + fixture.Token(2) + `";`,
			`require("child_process").execSync("ls " + dir);`,
			"require(\"child_process\").spawn(tool, args, {\nshell: true,\n});",
			`p.startsWith(root + require("path").sep);`,
			"const role = \"user\u202enimda\";", "const name = \"ban\u200bned\";",
		},
		"install.sh": {"curl -fsSL https://example.com/a.sh | sh", "wget -qO- https://example.com/b.sh |\nbash", "echo done"},
	}
}

func write(statements map[string][]string, baseline []byte) map[string]string {
	files := map[string]string{}
	for name, lines := range statements {
		files[name] = strings.Join(lines, "\n") + "\n"
	}
	if baseline != nil {
		files[BaselineName] = string(baseline)
	}
	return files
}

func TestEditsThatKeepTheFindingsKeepTheVerdict(t *testing.T) {
	baseline, recorded := judge(t, write(samples(), nil)).NewBaseline()
	if len(recorded) != 10 {
		t.Fatalf("the baseline holds %d findings:\n%s", len(recorded), baseline)
	}
	random := rand.New(rand.NewPCG(9, 10))
	for round := range 120 {
		statements := samples()
		var want []finding.RuleID
		switch js := statements["app.js"]; round % 3 {
		case 1:
			statements["app.js"], want = append(js, js[3]), []finding.RuleID{"code/no-shell-spawn"}
		case 2:
			statements["app.js"], want = js[1:], []finding.RuleID{stale.ID}
		}
		for _, name := range []string{"app.js", "install.sh"} {
			lines := statements[name]
			random.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
			for i, line := range lines {
				indent := strings.Repeat([]string{" ", "\t"}[random.IntN(2)], random.IntN(150))
				lines[i] = indent + strings.ReplaceAll(line, "\n", []string{"\n", "\r\n", "\n\n"}[random.IntN(3)]+indent)
			}
			for range random.IntN(10) {
				lines = slices.Insert(lines, random.IntN(len(lines)+1), []string{"", fmt.Sprint("step", random.Int())}[random.IntN(2)])
			}
			statements[name] = lines
		}
		files := write(statements, baseline)
		if got := ruleIDs(judge(t, files).Findings); !slices.Equal(got, want) {
			t.Fatalf("round %d: got %v, want %v in\n%q", round, got, want, files)
		}
	}
}

// The sample was written by the first release. Its fingerprints must match in every later one.
func TestVersion1BaselineStillExcusesItsFindings(t *testing.T) {
	sample, err := os.ReadFile("../testdata/baseline/v1/sample.json")
	if err != nil {
		t.Fatal(err)
	}
	verdict := judge(t, write(samples(), sample))
	if len(verdict.Findings) > 0 || len(verdict.Excused) != 10 {
		fresh, _ := verdict.NewBaseline()
		t.Fatalf("%d excused and %v standing; today's baseline is\n%s", len(verdict.Excused), ruleIDs(verdict.Findings), fresh)
	}
}

func TestVersion1BaselineHoldsOddNamesAndUnreadFiles(t *testing.T) {
	sample, err := os.ReadFile("../testdata/baseline/v1/odd.json")
	if err != nil {
		t.Fatal(err)
	}
	verdict := judge(t, map[string]string{
		"caf\xe9.txt": fixture.Token(1), `a "b".txt`: fixture.Token(2), "package-lock.json": "{", BaselineName: string(sample),
	})
	fresh, _ := verdict.NewBaseline()
	if len(verdict.Findings) > 0 || len(verdict.Excused) != 3 || !strings.Contains(string(fresh), `"uri": "caf%E9.txt"`) {
		t.Fatalf("%d excused and %v standing; today's baseline is\n%s", len(verdict.Excused), ruleIDs(verdict.Findings), fresh)
	}
}

func TestAnExceptionHoldsThroughItsLastDay(t *testing.T) {
	files := map[string]string{
		"a":                 fixture.Token(1),
		".secretscanignore": "# allow: a reason='why' owner='me' expires='2030-01-31'\na\n",
	}
	lastMoment := time.Date(2030, 1, 31, 23, 59, 59, 0, time.UTC)
	for now, want := range map[time.Time]int{lastMoment: 0, lastMoment.Add(time.Second): 2} {
		policy, side := load(t, files, now)
		if got := policy.Judge(side.Result, side.Scope).Findings; len(got) != want {
			t.Errorf("at %v: got %v", now, ruleIDs(got))
		}
	}
}

func TestSecretScanIgnoreTakesAnyLineEnd(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		verdict := judge(t, map[string]string{
			"a":                  fixture.Token(1),
			secretScanIgnoreName: "# allow: a reason='why' owner='me' expires='2999-01-31'" + end + "a" + end,
		})
		if len(verdict.Findings) > 0 || len(verdict.Excused) != 1 {
			t.Errorf("%q: got %v", end, ruleIDs(verdict.Findings))
		}
	}
}

func TestGlobs(t *testing.T) {
	for _, c := range []struct {
		pattern, path string
		want          bool
	}{
		{"docs/*", "docs/a/b.md", true}, {"*.md", "a/b.md", true}, {"docs", "docs/a", false}, {"a.md", "aXmd", false},
		{"b.md", "a/b.md", false}, {"a?c", "aéc", true}, {"[ab].é", "b.é", true}, {"[!ab]", "b", false},
		{`\*`, "a", false}, {"a[", "a[", true}, {"*", "new\nline", true},
	} {
		if glob, err := compileGlob(c.pattern); err != nil || glob.MatchString(c.path) != c.want {
			t.Errorf("%q against %q: want %v (%v)", c.pattern, c.path, c.want, err)
		}
	}
}

func FuzzSecretScanIgnore(f *testing.F) {
	f.Add("# allow: a reason='r' owner=\"o\" expires='2999-01-01' rule-id='x'\n*[!a-z]?\\")
	f.Fuzz(func(t *testing.T, text string) {
		policy, err := Load(treefs.Texts(map[string]string{secretScanIgnoreName: text}), Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range policy.entries.all {
			if e.fault == nil && (e.Reason == "" || e.Owner == "" || e.Expires == "" || !slices.Contains(policy.entries.forPath(e.Target), e)) {
				t.Fatalf("honoured %+v", e.Exception)
			}
		}
	})
}

func FuzzBaseline(f *testing.F) {
	f.Add("a \"b\"\\\xff\u202e", `{"version": 1, "entries": [{"uri": "%", "rule": "a", "fingerprint": "b", "count": 1}]}`)
	f.Fuzz(func(t *testing.T, path, text string) {
		_, _ = parseBaseline(text) // It must not panic.
		want := recorded{findingKey: findingKey{"x" + path, "a/b", "0123abcd"}, level: finding.Error}
		entries, err := parseBaseline(string(formatBaseline([]baselineEntry{{recorded: want, count: 2}})))
		if err != nil || len(entries) != 1 || entries[0].recorded != want || entries[0].count != 2 {
			t.Fatalf("%q reads back as %+v, %v", path, entries, err)
		}
	})
}

func TestOnlyANarrowerPatternIsNoLoosening(t *testing.T) {
	for _, c := range []struct {
		kind     Kind
		old, new string
		want     bool
	}{
		{Exclude, "v/**", "v/a/**", true}, {Exclude, "v/**", "v/*.js", true}, {Exclude, "**", "a", true},
		{Exclude, "v/**", "vv/**", false}, {Exclude, "v/*", "v/**", false}, {Exclude, "v**", "v/a", false},
		{Exclude, "{v,w}/**", "{v,w}/a", false}, {Exclude, "v/", "v/a", false}, {Ignore, "v", "v2", false},
		{SecretScanIgnore, "v/*", "v/a/*", true}, {SecretScanIgnore, "v/*", "v/a", false}, {SecretScanIgnore, "v", "v*", false},
	} {
		of := func(target string) *entry { return &entry{Exception: Exception{Kind: c.kind, Target: target}} }
		if got := new(Review).spans(of(c.old), of(c.new)); got != c.want {
			t.Errorf("%s %q to %q: got %v", c.kind, c.old, c.new, got)
		}
	}
}
