package engine

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/scanners/internal/scan"
)

func TestMaskingCoversCopiesAndTheRestOfAValue(t *testing.T) {
	for _, c := range []struct{ path, text, want string }{
		{".env", "A=«horse» battery, staple # why", "A=* # why"},
		{"a.properties", "a: «horse» # battery", "a: *"},
		{"a.yml", `a: "«horse» battery" # why`, `a: "*" # why`},
		{"a.sh", `A=«horse»\ battery run it`, "A=* run it"},
		{"a.yml", "url: x://u:«horse»@host", "url: x://u:*@host"},
		{"a.py", `f("«horse»", "-phorse", "horse", "horses")`, `f("*", "-p*", "*", "horses")`},
		{"a.py", `f("«horse123»", "xhorse123x")`, `f("*", "x*x")`},
		{"a.py", `f("x://u:«horse%21x»@h", "horse!x")`, `f("x://u:*@h", "*")`},
		{"a.py", `f("«horse!x»", "?p=horse%21x")`, `f("*", "?p=*")`},
		{"a.yml", "a: «aG9yc2U=» # horse", "a: * # *"},
		{"a.py", `f("«dTpob3JzZTEyMw==»", "horse123")`, `f("*", "*")`},
		{"a.py", `f("«horse123»", "aG9yc2UxMjM=")`, `f("*", "*=")`},
		{"a.py", `f("«horse123 and more»", "horse123", "more")`, `f("*", "*", "more")`},
	} {
		start, end := strings.Index(c.text, "«"), strings.Index(c.text, "»")-len("«")
		file := &scan.File{Path: c.path, Text: strings.NewReplacer("«", "", "»", "").Replace(c.text)}
		text := newMasked(file, []scan.Diagnostic{{Rule: unreported, Span: scan.Span{Start: start, End: end}}})
		if got := strings.ReplaceAll(text.slice(0, len(file.Text)), maskText, "*"); got != c.want {
			t.Errorf("%s: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestNoKnownValueSurvives(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(length int) (text string) {
		for range length {
			text += "ab"[random.IntN(2):][:1]
		}
		return text
	}
	for range 500 {
		list, text := []string{word(8), word(9), word(10), word(12)}, word(200)
		shown := newValues(list).mask(text)
		for _, value := range list {
			if strings.Contains(shown, value) {
				t.Fatalf("%q is in %q", value, shown)
			}
		}
	}
}

func TestIncompleteTakesTheLevelOfWhatDidNotRun(t *testing.T) {
	mild := &finding.Rule{ID: "code/mild", Severity: finding.Warning}
	cause := scan.Unparsable(0, "it is broken")
	for name, c := range map[string]struct {
		err  error
		off  finding.Selector
		want finding.Severity
	}{
		"every rule":        {cause, "", finding.Error},
		"the error is off":  {cause, "code/a", finding.Warning},
		"only a warning":    {scan.Skipping(cause, mild), "", finding.Warning},
		"one of two causes": {errors.Join(scan.Skipping(cause, mild), cause), "", finding.Error},
		"nothing that runs": {scan.Skipping(cause, mild), "code/mild", 0},
	} {
		broken := reporter("code/a", "word")
		broken.Rules, broken.Run = append(broken.Rules, mild), func(*scan.Pass) error { return c.err }
		var got finding.Severity
		for _, f := range run(t, one("word"), c.off, broken).Findings {
			got = f.Severity
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestTheOfferedCommentFitsItsPlace(t *testing.T) {
	for _, c := range []struct{ path, text, want string }{
		{"a.py", "word", "# x"},
		{"a.py", "'''\nword\n'''", "x"},
		{"a.sh", "a \\\n  word", "x"},
		{"a.sh", "#!/bin/word", "x"},
		{"a.go", "\tword", "// x"},
		{"a.sql", "word", "-- x"},
		{"a.css", "word", "/* x */"},
		{"a.yml", "run: |\n  word", "# x"},
		{"a.md", "word", "<!-- x -->"},
		{"a.vue", "<script>\nword\n</script>", "// x"},
		{"a.json", `["word"]`, "x"},
	} {
		findings := run(t, map[string]*treefs.File{c.path: treefs.Text(c.text)}, "", reporter("code/a", "word")).Findings
		if got := findings[0].CommentSyntax.Around("x"); got != c.want {
			t.Errorf("%s, %q: got %q, want %q", c.path, c.text, got, c.want)
		}
	}
}

func TestAFlowCrossesFilesAndLeaksNothingFromThem(t *testing.T) {
	follower := reporter("code/a", "sink")
	follower.Run = func(pass *scan.Pass) error {
		source, err := pass.Tree.Open("source")
		pass.Emit(scan.Diagnostic{Rule: follower.Rules[0], Span: scan.Span{End: 4}, Flow: []scan.Step{
			{File: source, Span: scan.Span{Start: 1, End: 2}, Message: "it reads swordfish1"}, {Span: scan.Span{End: 4}, Message: "it ends"},
		}})
		return err
	}
	scanners := []*scan.Scanner{follower, reporter("secret/a", "swordfish1")}
	tree := scan.NewTree(treefs.Texts(map[string]string{"sink": "sink", "source": "\nswordfish1"}))
	result, err := Run(t.Context(), Job{Scanners: scanners, Tree: tree, Paths: []string{"sink"}, Enabled: func(*finding.Rule) bool { return true }})
	if err != nil {
		t.Fatal(err)
	}
	// Without the secret rule, only what the scan learnt can mask the message.
	flow := NewRedactor(nil, result.Secrets).Finding(result.Findings[0]).Flow
	if flow[0].Path != "source" || flow[0].Start.Line != 2 || flow[0].Message != "it reads "+maskText || flow[1].Path != "sink" {
		t.Errorf("got %+v", flow)
	}
}
