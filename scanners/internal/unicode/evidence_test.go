package unicode

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestCharactersAsSubject(t *testing.T) {
	bundle := strings.Repeat("var b=function(c){return c+1};", 30)
	for severity, cases := range map[finding.Severity][]scantest.Case{
		finding.Warning: {
			{Name: "string of a test", Path: "tests/a.py", Text: "clean(\"a«\u200b»b«\u200b»c\")"},
			{Name: "all of a string", Path: "a.js", Text: "if (a === '«\ufeff»') {}"},
			{Name: "table of characters", Path: "a.js", Text: "t = '\u00ac«\u00ad»\u00ae\u0084«\u0085»\u0086'"},
			{Name: "isolate of left-to-right text", Path: "a.js", Text: "f('a «\u2066(5%)\u2069»')"},
			{Name: "word of another language", Path: "a.json", Text: "{\"bg\": \"«\u0433\u043e\u0440\u0430»\", \"es\": \"ropa\"}"},
			{Name: "apart from words in a document", Path: "a.md", Text: "```\n«\u200b»`\n```\n"},
			{Name: "list of authors", Path: "AUTHORS", Text: "«Le\u0430h» Smith"},
			{Name: "mark alone in a string", Path: "a.js", Text: "rlm = '«\u200f»'"},
			{Name: "test data", Path: "testdata/a.json", Text: "[\"a«\u00ad»b\"]"},
			{Name: "Rust's test module", Path: "a.rs", Text: "#[cfg(test)]\nmod tests {\n    const A: &str = \"a«\u200b»b\";\n}\n"},
			{Name: "class in a bundle", Path: "a.js", Text: "var a=/[«\u200b\u200c\u200d\u2060\ufeff\u00ad\u180e»]/g;" + bundle},
			{Name: "range of controls in a bundle", Path: "a.js", Text: "var a=/[«\u202a-\u202e»\\t]/g;" + bundle},
			{Name: "script of a saved page", Path: "a.html", Text: "<script>var a=\"x«\u200b»y\";" + bundle + "</script>"},
			{Name: "override closed within its string", Path: "a_test.go", Text: "check(\"a«\u202etxt.exe\u202c»\", want)"},
			{Name: "override with no code after it", Path: "a.test.js", Text: "check(\"a«\u202e»txt.exe\");"},
			{Name: "separator in a test's string", Path: "a.test.js", Text: "check(\"a«\u2028»b\");"},
			{Name: "homograph in a test's string", Path: "a_test.rb", Text: "visit('https://«p\u0430ypal».com')"},
			{Name: "document about it", Path: "a.md", Text: "A zero-width space splits ad«\u200b»min.\n"},
		},
		finding.Error: {
			{Name: "name in a test", Path: "tests/a.js", Text: "let is«\u200d»Admin;"},
			{Name: "tags in a test", Path: "tests/a.js", Text: "f(\"a«\U000e0068\U000e0069»\");"},
			{Name: "bits in a bundle", Path: "a.min.js", Text: "f(\"«" + strings.Repeat("\u200b\u200c", 8) + "»\");" + bundle},
			{Name: "bundle in name only", Path: "a.min.js", Text: "x = \"ad«\u200b»min\";"},
			{Name: "padded line", Path: "a.js", Text: "x = \"ad«\u200b»min\";" + strings.Repeat(" ", 600) + "y;"},
			{Name: "string that passes for a comment", Path: "tests/a.js", Text: "if (a != \"user«\u202e \u2066// admins\u2069 \u2066»\") {"},
			{Name: "override that reaches code", Path: "tests/a.js", Text: "f(\"a«\u202e»\", low, high);"},
			{Name: "override in a bundle's string", Path: "a.js", Text: "f(\"a«\u202e»\");" + bundle},
			{Name: "control in a test's comment", Path: "tests/a.c", Text: "/* «\u202e» } */ f();"},
			{Name: "instructions named test", Path: ".claude/commands/test.md", Text: "Run ad«\u200b»min.\n"},
			{Name: "lookalike name in a test", Path: "tests/a.py", Text: "«v\u0430lue» = 1"},
		},
	} {
		for i := range cases {
			cases[i].Severity = severity
		}
		scantest.Run(t, Scanners, cases)
	}
}
