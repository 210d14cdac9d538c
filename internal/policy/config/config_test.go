package config

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
)

var known = []*finding.Rule{
	{ID: "code/download-to-shell"}, {ID: "code/no-unconfined-path-join"}, {ID: "unicode/bidi"}, {ID: "secret/token"},
	{ID: "scan/incomplete"}, {ID: "ratchet/loosened"}, {ID: "ratchet/stale"},
}

func TestVersion1OpensWhole(t *testing.T) {
	text, err := os.ReadFile("../../../testdata/config/v1/sample.toml")
	if err != nil {
		t.Fatal(err)
	}
	c, err := Parse("sample.toml", strings.ReplaceAll(string(text), "\r\n", "\n"), known)
	if err != nil {
		t.Fatal(err)
	}
	ignore, exclude := c.Ignores[1], c.Excludes[0]
	var strictness []int
	for _, dial := range c.Dials() {
		strictness = append(strictness, dial.Strictness)
	}
	for name, pair := range map[string][2]any{
		"rules":   {c.Rules, map[finding.Selector]Level{"code/download-to-shell": Error, "unicode": Warning}},
		"first":   {[]string{c.Ignores[0].Path, string(c.Ignores[0].Rule), c.Ignores[0].Commit}, []string{"migrations/0004_move.ts", "code/no-unconfined-path-join", ""}},
		"ignore":  {[]string{ignore.Path, string(ignore.Rule), ignore.Reason, ignore.Commit, ignore.LastDay()}, []string{"deploy/old.env", "secret", "rotated", "0123abc", ""}},
		"exclude": {[]string{exclude.Glob, string(exclude.Rule), exclude.Owner, exclude.LastDay()}, []string{"third_party/**", "code", "@platform", "2027-06-30"}},
		"lines":   {[]int{c.Ignores[0].At.Start.Line, ignore.At.Start.Line, exclude.At.Start.Line}, []int{8, 13, 19}},
		"lists":   {[][]string{c.Code.Predicates, c.Inject.AgentFiles, c.Deps.RegistryHosts}, [][]string{{"isInside"}, {"bots/**/*.txt"}, {"packages.example.com"}}},
		"dials":   {strictness, []int{0, 60, 500, 0, 1, 1, 1, 1}},
	} {
		if !reflect.DeepEqual(pair[0], pair[1]) {
			t.Errorf("%s = %v, want %v", name, pair[0], pair[1])
		}
	}
}

func TestErrorsNameLineAndCause(t *testing.T) {
	const ignore = "[[ignore]]\nrule = 'code'\nreason = 'why'\n"
	const exclude = "[[exclude]]\nglob = 'a/**'\nreason = 'why'\n"
	for text, want := range map[string]string{
		"version = 2\nfuture = 1":                 "c:1: this pawl reads version 1, not 2",
		"version = 'one'":                         `c:1: "version" cannot be of type string`,
		"\n[rule]\na = 1":                         `c:2: unknown key "rule"; the nearest valid key is "rules"`,
		"[hooks]\nworkflowguard = true":           `c:2: unknown key "hooks.workflowguard"; the nearest valid key is "workflow_guard"`,
		"[[Ignore]]\npath = 'a'":                  `c:1: unknown key "Ignore"; the nearest valid key is "ignore"`,
		"[rules]\nsecrets = 'off'":                `c:2: unknown rule or family "secrets"; the nearest is "secret"`,
		"[rules]\nSECRET = 'off'":                 `c:2: unknown rule or family "SECRET"; the nearest is "secret"`,
		"[rules]\ncode = 'warn'":                  `c:2: this is not a level`,
		"[rules]\ncode = false":                   `c:2: "rules.code" cannot be of type boolean`,
		"[rules]\nscan = 'off'":                   "c:2: scan cannot be turned off",
		"[rules]\nratchet = 'warning'":            "c:2: ratchet/loosened cannot be turned down",
		"[rules]\ncode = 'off'\ncode = 'error'":   "c:3: ",
		"version = 1\n<<<<<<< HEAD\n":             "c:2: ",
		"[ignore]\npath = 'a'":                    "c:1: ",
		ignore:                                    "c:1: an [[ignore]] needs a path",
		ignore + "path = 'src/*.go'":              `c:4: "src/*.go" is a glob or a folder`,
		ignore + "path = 'src/'":                  "is a glob or a folder",
		ignore + "path = '../a'":                  "must be relative",
		ignore + "path = '/etc/a'":                "must be relative",
		ignore + `path = 'a\b'`:                   "forward slashes",
		ignore + "path = 'a'\ncommit = 'HEAD'":    "c:5: commit must be a commit id",
		ignore + "path = 'a'\ncommit = ''":        "c:5: commit must be a commit id",
		"[[ignore]]\npath = 'a'\nreason = 'why'":  "needs a rule or a family",
		"[[ignore]]\npath = 'a'\nrule = 'code'":   "c:1: every exception needs a reason",
		"[[exclude]]\nglob = 'a'\nreason = ' - '": "c:3: every exception needs a reason",
		"[[exclude]]\nglob = 'a['\nreason = 'y'":  "c:2: an [[exclude]] needs a valid glob",
		exclude + "rule = ''":                     "c:4: rule is a rule, a family or a list",
		exclude + "rule = []":                     "c:4: rule is a rule, a family or a list",
		exclude + "rule = [['code']]":             "c:4: rule is a rule, a family or a list",
		exclude + "rule = 7":                      "c:4: ",
		exclude + "rule = [\n'code',\n'secrets']": `c:6: unknown rule or family "secrets"`,
		exclude + "expires = 2027-02-30":          "c:4: ",
		exclude + "expires = 'soon'":              "c:4: ",
		exclude + "expires = 2027-02-03T10:00:00": "c:4: ",
		"[ratchet]\nnew_exceptions = 'warning'":   `c:2: new_exceptions is "error" or "warn"`,
		"[deps]\nregistry_hosts = ['https://a/']": "is not a host",
		"[packages]\nmin_age_days = -1":           "c:2: min_age_days cannot be negative",
	} {
		if _, err := Parse("c", text, known); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q) = %v, want %q", text, err, want)
		}
	}
}

func TestOtherSpellings(t *testing.T) {
	c, err := Parse("c", "exclude = [{glob = './vendor/', reason = 'why', expires = '2030-01-02'}]\n"+
		"[[ignore]]\npath = './a/../b.go'\nrule = 'code'\nreason = 'why'", known)
	if err != nil {
		t.Fatal(err)
	}
	if got := []string{c.Excludes[0].Glob, c.Excludes[0].LastDay(), c.Ignores[0].Path}; !reflect.DeepEqual(got, []string{"vendor/**", "2030-01-02", "b.go"}) {
		t.Errorf("got %q", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("version = 1\n[[ignore]]\npath = 'a'\nrule = 'code'\nreason = 'r'\n[[exclude]]\nglob = 'a/**'\nreason = 'r'\nexpires = 2030-01-01")
	f.Add("[[Ignore]]\nPath = 'a'\n[Rules]\nscan = 'off'")
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Parse("c", text, known)
		if err != nil {
			return
		}
		for _, ignore := range c.Ignores {
			if ignore.Reason == "" || ignore.At.Start.Line < 1 {
				t.Fatalf("accepted %+v", ignore)
			}
		}
		if c.Rules["scan"] == Off {
			t.Fatal("accepted scan = off")
		}
	})
}

func TestAListOfRulesIsAnExceptionForEach(t *testing.T) {
	c, err := Parse("c", "[[ignore]]\npath = 'a'\nrule = ['code', 'secret', 'code']\nreason = 'why'\n"+
		"[[exclude]]\nglob = 'v/**'\nrule = ['unicode', 'code']\nreason = 'why'", known)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, ignore := range c.Ignores {
		got = append(got, ignore.Path+" "+string(ignore.Rule))
	}
	for _, exclude := range c.Excludes {
		got = append(got, exclude.Glob+" "+string(exclude.Rule))
	}
	if want := []string{"a code", "a secret", "v/** unicode", "v/** code"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
