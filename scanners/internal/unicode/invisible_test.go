package unicode

import (
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestInvisibleCharacter(t *testing.T) {
	runCases(t, invisibleCharacter, []scantest.Case{
		{Name: "splits a string", Path: "a.js", Text: "x = \"ban«\u200b»ned\";\n", Severity: finding.Error},
		{Name: "splits a name", Path: "a.js", Text: "function is«\u200d»Owner() {}\n", Severity: finding.Error},
		{Name: "filler as a name", Path: "a.js", Text: "const { a,«\u3164» } = q;\n", Severity: finding.Error},
		{Name: "byte order mark in mid-file", Path: "a.cs", Text: "int a;\n«\ufeff»int b;\n", Severity: finding.Error},
		{Name: "run of tags", Path: "a.md", Text: "Be brief.«\U000e0073\U000e006b\U000e0069\U000e0070\U000e0020\U000e0072\U000e0065\U000e0076\U000e0069\U000e0065\U000e0077»\n", Severity: finding.Error},
		{Name: "tags behind a flag", Path: "a.md", Text: "\U0001f3f4«\U000e0069\U000e0067\U000e006e\U000e006f\U000e0072\U000e0065\U000e007f»\n", Severity: finding.Error},
		{Name: "selectors behind an emoji", Path: "a.js", Text: "d(\"\U0001f600«\U000e0158\U000e0155\ufe01»\");\n", Severity: finding.Error},
		{Name: "selector after a letter", Path: "a.py", Text: "x = \"a«\ufe0f»\"\n", Severity: finding.Error},
		{Name: "long run amid Persian", Path: "fa.json", Text: "\"\u0645«\u200c\u200d\u200c\u200c\u200d»\u0647\"\n", Severity: finding.Error},
		{Name: "soft hyphen in a short word", Path: "a.js", Text: "x = \"ad«\u00ad»min\";\n", Severity: finding.Error},
		{Name: "direction mark with no such text", Path: "a.py", Text: "x = \"a«\u200f»\" + b\n", Severity: finding.Error},
		{Name: "direction mark in code", Path: "a.js", Text: "f(\"\u05d0\", a«\u200e» - b);\n", Severity: finding.Error},
		{Name: "false end of a comment", Path: "a.c", Text: "/* a *«\u200b»/ check(); /* b */\n", Severity: finding.Error},
		{Name: "ASCII word in a translation", Path: "locales/de.json", Text: "\"pay«\u200b»pal\"\n", Severity: finding.Error},
		{Name: "pasted beside a word", Path: "a.md", Text: "See «\u200b»this.\n", Severity: finding.Warning},
		{Name: "emoji", Path: "a.js", Text: "x = \"\U0001f469\U0001f3fd\u200d\U0001f4bb \u2764\ufe0f\u200d\U0001f525 1\ufe0f\u20e3 \u2194\ufe0e\";\n"},
		{Name: "flag of Wales", Path: "a.ts", Text: "x = \"\U0001f3f4\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f\";\n"},
		{Name: "link to a heading with an emoji", Path: "a.md", Text: "[a](#\ufe0f-setup)\n"},
		{Name: "Persian and Sinhala", Path: "a.go", Text: "const a = \"\u0645\u06cc\u200c\u0634 API\u200c\u0647\u0627 \u0dc1\u0dca\u200d\u0dbb\"\n"},
		{Name: "Persian name", Path: "a.js", Text: "let \u0645\u06cc\u200c\u0634 = 1;\n"},
		{Name: "Thai and Khmer breaks", Path: "a.json", Text: "\"\u0e01\u200b\u0e02 %s\u200b\u1780\"\n"},
		{Name: "marks beside Hebrew", Path: "a.js", Text: "x = \"\u200f%s \u05d0 C++\u200e\";\n"},
		{Name: "variant of an ideograph", Path: "a.txt", Text: "\u845b\U000e0100 \u2229\ufe00 \u1820\u180b\n"},
		{Name: "hyphenation", Path: "a.js", Text: "x = \"Datenschutz\u00adbeauftragter\"; // Sil\u00adbe\n"},
		{Name: "glob in a block comment", Path: "a.js", Text: "/** Matches src/**\u200b/*.js */\n"},
		{Name: "leading byte order mark", Path: "a.cs", Text: "\ufeffint a;\n"},
		{Name: "nested fence and mention", Path: "a.md", Text: "```\n\u200b```\n```\n@\u200bname\n"},
		{Name: "anchor with no text", Path: "a.md", Text: "# [\u200b](#usage) Usage\n[«\u200b\u200c»](#a)\n"},
		{Name: "quoted end of a comment", Path: "a.js", Text: "/** Strips (/* *\u200b/) */\n"},
		{Name: "quoted bytes", Path: "a.go", Text: "s := \"\\x81\\xdb\u034fC\"\n"},
		{Name: "escaped emoji", Path: "a.yml", Text: "a: \"\\U0001F32A\ufe0f 1\ufe0f\"\n"},
		{Name: "between words of data", Path: "a.json", Text: "\"Monday. «\u200b». Tuesday\"\n", Severity: finding.Warning},
		{Name: "blank Braille cell", Path: "a.rb", Text: "x«\u2800» = '\u2801\u2800\u2803'\n"},
		{Name: "legacy bytes", Path: "a.txt", Text: "\xe9\xe9\u034f\xe9 text\n"},
		{Name: "selector before an emoji", Path: "a.toml", Text: "icon = '\ufe0f\U0001f4e6'\nb = 'ok«\ufe0f»\U0001f4e6'\n"},
		{Name: "pasted binary data", Path: "a.txt", Text: "\ufffdq\ufffd7\ufe02\ufffd\ufffd\n"},
		{Name: "word amid binary data", Path: "a.md", Text: "\ufffd\ufffd de«\u200b»lete \ufffd\ufffd\n"},
		{Name: "link with no text", Path: "a.md", Text: "See [«\u200b»](https://example.com/a) #1\n"},
		{Name: "tags amid binary data", Path: "a.txt", Text: "\ufffd\ufffd«\U000e0072\U000e006d»\ufffd\ufffd\n"},
		{Name: "binary data in a program", Path: "a.js", Text: "x = '\ufffd\ufffda«\u200b»b\ufffd\ufffd'\n"},
		{Name: "binary padding", Path: "a.sh", Text: "exit\n\xe9\x01\xe9\x02\xe9\u200b\xe9\x03\xe9\x04\xe9\n"},
	})
}
