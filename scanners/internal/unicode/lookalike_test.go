package unicode

import (
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestLookalikeIdentifier(t *testing.T) {
	runCases(t, lookalikeIdentifier, []scantest.Case{
		{Name: "Cyrillic letter", Path: "a.go", Text: "func validate() {}\nfunc «v\u0430lidate»() {}\n"},
		{Name: "Greek letter", Path: "a.py", Text: "def «check_t\u03bfken»(): pass\n"},
		{Name: "first letter", Path: "a.rs", Text: "fn «\u0405end»() {}\n"},
		{Name: "after an underscore", Path: "a.py", Text: "«user_\u0441» = 1\n"},
		{Name: "alpha inside a word", Path: "a.js", Text: "let «p\u03b1yment»;\n"},
		{Name: "click that passes for an operator", Path: "a.js", Text: "if («mode\u01c3»=PROD) {}\n"},
		{Name: "mathematical letters", Path: "a.py", Text: "«\U0001d41e\U0001d42f\U0001d41a\U0001d425»(x)\n"},
		{Name: "click by itself", Path: "a.js", Text: "if (a, «\u01c3»= b) {}\n"},
		{Name: "whole script", Path: "a.js", Text: "let scope, «\u0455\u0441\u043e\u0440\u0435»;\n"},
		{Name: "one letter", Path: "a.go", Text: "var c, «\u0441» int\n"},
		{Name: "dotless i", Path: "a.js", Text: "let admin, «adm\u0131n»;\n"},
		{Name: "composed and decomposed", Path: "a.js", Text: "let caf\u00e9, «cafe\u0301»;\n"},
		{Name: "Latin letter in a Cyrillic name", Path: "a.py", Text: "«\u043fa\u0440\u043e\u043b\u044c» = 1\n"},
		{Name: "Python normalises", Path: "a.py", Text: "caf\u00e9 = cafe\u0301\n"},
		{Name: "twin only in a comment", Path: "a.py", Text: "\u0441\u043e\u0440 = 1 # cop\n"},
		{Name: "formulas", Path: "a.py", Text: "a = \u03b1 * \u03c1 / p + \u0394t + \u03c3x + d\u03c1 + \u03b1max\n"},
		{Name: "names in other languages", Path: "a.py", Text: "get\u0418\u043c\u044f = gr\u00f6\u00dfe + say\u0131 + \u540d\u524dID\n"},
		{Name: "table of the alphabet", Path: "a.js", Text: "a = { \u0430: 1, \u0431: 2 };\n"},
		{Name: "word after echo", Path: "a.sh", Text: "c=1; echo \u0441\n"},
	})
}

func TestLookalikeWord(t *testing.T) {
	runCases(t, lookalikeWord, []scantest.Case{
		{Name: "in a string", Path: "a.js", Text: "x = \"«\u0430dmin»\";\n", Severity: finding.Error},
		{Name: "last letter", Path: "a.js", Text: "x = \"«rol\u0435»\";\n", Severity: finding.Error},
		{Name: "in configuration", Path: "a.yml", Text: "uses: «\u0430ctions»/checkout\n", Severity: finding.Error},
		{Name: "in a command", Path: "a.md", Text: "Run `pip install «requ\u0435sts»`.\n", Severity: finding.Error},
		{Name: "host in a translation", Path: "locales/ru.json", Text: "\"https://«ex\u0430mple».com\"\n", Severity: finding.Error},
		{Name: "whole host", Path: "a.md", Text: "https://«\u0430\u0440\u0440\u04cf\u0435».example.com\n", Severity: finding.Error},
		{Name: "whole word with a twin", Path: "a.json", Text: "{\"scope\": 1, \"«\u0455\u0441\u043e\u0440\u0435»\": 2}\n", Severity: finding.Error},
		{Name: "slip in a comment", Path: "a.go", Text: "// «\u0441heck» it\n", Severity: finding.Warning},
		{Name: "slip in Russian", Path: "a.md", Text: "«\u043fa\u0440\u043e\u043b\u044c»\n", Severity: finding.Warning},
		{Name: "after an escape or a verb", Path: "a.go", Text: "s := \"\\n\u0430 %d\u0441\"\n"},
		{Name: "character class", Path: "a.js", Text: "x = /[a-z\u0430-\u044fA-Z\u0410-\u042f]/;\n"},
		{Name: "case ending", Path: "a.md", Text: "\u0434\u043b\u044f Python\u0430\n"},
		{Name: "Latin terms in other scripts", Path: "a.md", Text: "API\u30ad\u30fc \u05d5Google HTTP-\u0441\u0435\u0440\u0432\u0435\u0440\n"},
		{Name: "units and science", Path: "a.md", Text: "5 \u03bcs, 3 k\u03a9, TNF\u03b1\n"},
		{Name: "Kelvin sign in a key", Path: "a.go", Text: "ok := strings.EqualFold(s, \"«to\u212aen»\")\n", Severity: finding.Error},
		{Name: "Kelvin sign in a test of folding", Path: "a_test.go", Text: "ok := strings.EqualFold(\"abkk\", \"ab\u212a\u212a\")\n"},
		{Name: "Kelvin sign in a folder like a test's", Path: "latest/inspect.go", Text: "ok := strings.EqualFold(s, \"«to\u212aen»\")\n"},
		{Name: "host amid binary data", Path: "a.md", Text: "\ufffd\ufffd https://«sh\u043ep».com \ufffd\ufffd\n"},
		{Name: "millikelvin", Path: "a.py", Text: "unit = \"m\u212a\"\n"},
		{Name: "quoted bytes", Path: "a.go", Text: "s := \"\\x98\u042co\"\n"},
		{Name: "visible ending", Path: "a.py", Text: "s = \"PRO\u0441\u0442\u043e\"\n"},
		{Name: "Turkish and Uzbek", Path: "a.md", Text: "kap\u0131s\u0131 o\u02bbzbek\n"},
		{Name: "Cyrillic domain", Path: "a.md", Text: "https://\u0441\u043e\u0440.\u0440\u0444\n"},
	})
}
