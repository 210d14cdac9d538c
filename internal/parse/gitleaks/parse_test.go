package gitleaks

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

const sample = `title = "sample"
[extend]
useDefault = true
disabledRules = [
  "jwt",
]

[[rules]]
id = "ticket"
regex = '''T-(\d+)'''
keywords = ["T-"]
entropy = 2
  [rules.allowlist]
  description = "old tickets"
  regexes = ['''^0''']

[[allowlists]]
description = "manuals"
paths = [
  '''^docs/''',
  '''\.md$''',
]
stopWords = "Demo"
commits = ["ABC"]

[[allowlists]]
targetRules = ["ticket", "github-pat"]
condition = "and"
regexTarget = "line"
paths = ['''^ci/''']
regexes = ['''fine''']
`

func mustParse(t *testing.T, text string) *Config {
	t.Helper()
	c, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestExceptions(t *testing.T) {
	want := []string{
		`5 disabled rule "jwt" ()`,
		`15 allowlisted regex on the secret for rule "ticket" (old tickets)`,
		`20 allowlisted path "^docs/" (manuals)`,
		`21 allowlisted path "\\.md$" (manuals)`,
		`23 allowlisted stopword (manuals)`,
		`24 allowlisted commit "abc" (manuals)`,
		`26 allowlist with the condition AND for rule "ticket" ()`,
		`26 allowlist with the condition AND for rule "github-pat" ()`,
	}
	for _, text := range []string{sample, "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n")} {
		var got []string
		for _, e := range mustParse(t, text).Exceptions() {
			got = append(got, fmt.Sprintf("%d %s (%s)", e.Line, e.What, e.Description))
		}
		if !slices.Equal(got, want) {
			t.Errorf("got\n%s", strings.Join(got, "\n"))
		}
	}
}

func keys(c *Config) (all []string) {
	for _, e := range c.Exceptions() {
		all = append(all, e.Key)
	}
	for _, rule := range c.Rules {
		all = append(all, rule.Key())
	}
	slices.Sort(all)
	return all
}

func TestKeysFollowMeaning(t *testing.T) {
	for _, edit := range []struct {
		from, to string
		same     bool
	}{
		{"title", "\n\n# moved\ntitle", true},
		{"manuals", "guides", true},
		{"[rules.allowlist]", "[[rules.allowlists]]", true},
		{`stopWords = "Demo"`, `stopwords = ["demo"]`, true},
		{`"ticket", "github-pat"`, `"github-pat", "ticket"`, true},
		{`condition = "and"`, "", false},
		{"regexes = ['''fine''']", "", false},
		{`regexTarget = "line"`, "", false},
		{`targetRules = ["ticket", "github-pat"]`, "", false},
		{"^0", "^.", false},
		{"Demo", "e", false},
		{"entropy = 2", "entropy = 9", false},
		{`["T-"]`, `["never"]`, false},
		{"entropy = 2", "entropy = 2\nskipReport = true", false},
		{"entropy = 2", "entropy = 2\npath = 'x'", false},
		{"entropy = 2", "entropy = 2\nrequired = [{id = 'jwt'}]", false},
	} {
		if same := slices.Equal(keys(mustParse(t, sample)), keys(mustParse(t, strings.Replace(sample, edit.from, edit.to, 1)))); same != edit.same {
			t.Errorf("%q to %q: same keys = %v", edit.from, edit.to, same)
		}
	}
}

func TestAllows(t *testing.T) {
	c := mustParse(t, sample)
	for m, want := range map[Match]bool{
		{Rule: "jwt"}:                                            true,
		{Path: "a.go", Secret: "x"}:                              false,
		{Path: "docs/a.go"}:                                      true,
		{Secret: "myDEMOkey"}:                                    true,
		{Commit: "abc"}:                                          true,
		{Rule: "ticket", Secret: "01"}:                           true,
		{Rule: "other", Secret: "01"}:                            false,
		{Rule: "ticket", Path: "ci/a", Line: "fine"}:             true,
		{Rule: "ticket", Path: "ci/a", Secret: "fine", Line: ""}: false,
		{Rule: "ticket", Path: "cd/a", Line: "fine"}:             false,
	} {
		if got := c.Allows(m); got != want {
			t.Errorf("Allows(%+v) = %v", m, got)
		}
	}
	if !c.AllowsCommit("abc", "a.go") || c.AllowsCommit("abd", "a.go") {
		t.Error("AllowsCommit does not go by the commit")
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"a = 1\nb =\u00a02\n":                                      "line 2: not valid TOML: unexpected character (there is a no-break space",
		"a = 1\nb = ":                                              "line 2: not valid TOML",
		"[extend]\n\npath = 'base.toml'":                           `line 3: extend.path names "base.toml"`,
		"[[rules]]\nregex = 'a'":                                   "line 1: the rule has no id",
		"\n[[rules]]\nid = 'a'":                                    `line 2: rule "a" has neither`,
		"[[rules]]\nid = 'a'\nregex = '(?=hidden)'":                `line 3: the regex of rule "a" is not a valid regular expression: invalid or unsupported Perl syntax`,
		"[[rules]]\nid='a'\nregex='a'\nsecretGroup=1":              "line 1: the regex of rule \"a\" has no group 1",
		"[[rules]]\nid='a'\nregex='a'\nentropy='high'":             "line 4: entropy must be a number",
		"[[rules]]\nid=['a','b']":                                  "line 2: id must be a single value",
		"[[rules]]\nid='a'\nregex='a'\n[[rules.required]]\nid='b'": `line 5: no rule has the id "b"`,
		"[allowlist]\nregexes = [\n'a',\n'hidden(',\n]":            "line 4: entry 2 of regexes is not a valid regular expression: missing closing )",
		"[allowlist]\ncondition = 'XOR'":                           `line 2: condition is "XOR"`,
		"[allowlist]\nregexTarget = 'file'":                        `line 2: regexTarget is "file"`,
		"[allowlist]\npaths = [['a']]":                             "line 2: paths must hold plain values",
		"[[allowlists]]\ntargetRules = ['b']":                      `line 2: no rule has the id "b"`,
		"rules = 3":                                                "line 1: rules must be a table",
		"a = " + strings.Repeat("[", 1<<20):                        "line 1: the file has more than 100000 brackets",
	} {
		_, err := Parse(text)
		if _, ok := errors.AsType[*Error](err); !ok || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "hidden") {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

func TestKeysThatDifferInCaseAreRefused(t *testing.T) {
	// gitleaks would take one of the two by chance.
	if _, err := Parse("[allowlist]\npaths = ['a']\nPATHS = ['b']"); err == nil || !strings.HasPrefix(err.Error(), "line 3") {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("rules = [{id = 'jwt', entropy = 1, required = [{id = 'jwt'}], allowlist.paths = 'a'}]")
	f.Add("A = [1]\n[a.b]\n[[A.c]]")
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Parse(text)
		if err != nil {
			if fault, ok := errors.AsType[*Error](err); !ok || fault.Line < 1 {
				t.Fatalf("error without a line: %v", err)
			}
			return
		}
		for _, e := range c.Exceptions() {
			if e.Line < 1 || e.Line > strings.Count(text, "\n")+1 || e.Key == "" {
				t.Fatalf("bad exception %+v", e)
			}
		}
		for _, rule := range c.Rules {
			for _, need := range rule.Required {
				if c.Rule(need.ID) == nil {
					t.Fatalf("rule %q requires a missing one", rule.ID)
				}
			}
		}
	})
}
