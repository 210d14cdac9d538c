package unicode

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestWhatACharacterCanDo(t *testing.T) {
	const persian, gear = "\u0647\u0627", "\u2699«\u200b\u200b\ufe0f»"
	code, picture := "\n"+strings.Repeat("a=f(b);", 8000), "\nb='"+strings.Repeat("QUJD", 14000)+"'"
	padding := strings.Repeat("0,", 5000) + "0]"
	for severity, cases := range map[finding.Severity][]scantest.Case{
		finding.Warning: {
			{Name: "after an emoji", Path: "a.json", Text: `{"a": "on ` + gear + `"}`},
			{Name: "after an escape", Path: "a.js", Text: "a = \"\\t\\u2029«\ufeff»\";"},
			{Name: "marks in a translation", Path: "a.json", Text: `{"a": "` + persian + " Tor «\u200c\u200d\u200e\u200f»</b>\"}"},
			{Name: "quoted signs in a comment", Path: "a.kt", Text: "/** Skips `/«\u200b»*` too. */"},
			{Name: "quoted signs in a document", Path: "a.md", Text: "| `'?«\u2060»s'` | Debug |\n"},
			{Name: "open embedding", Path: "a.js", Text: "a = '" + persian + " «\u202b»" + persian + "' +\n'b'"},
			{Name: "stray end of an embedding", Path: "a.js", Text: "f('" + persian + "«\u202c»', a, b)"},
			{Name: "override of a closing tag", Path: "locale/fa.json", Text: `{"a": "<b>` + persian + "«\u202e»</b>:\u202d<img />\"}"},
			{Name: "short line of a bundle", Path: "a.js", Text: "a={N:\"«\u0085»\",b:1};" + code},
			{Name: "wrapped line of a bundle", Path: "a.js", Text: strings.Repeat("a=f(b);", 40) + "a='ad«\u200b»min';" + code},
			{Name: "pattern that starts a bundle's statement", Path: "a.js", Text: code + "/«\u200b»/.test(a)&&b()"},
			{Name: "packed coordinates", Path: "a.json", Text: "[\"p\u0096\u0110X\u0080O«\u00ad»Qg\"," + padding},
		},
		finding.Error: {
			{Name: "agent's settings", Path: ".claude/settings.json", Text: `{"a": "on ` + gear + `"}`},
			{Name: "agent's instructions", Path: "AGENTS.md", Text: "Use `'?«\u2060»s'`.\n"},
			{Name: "after a word", Path: "a.js", Text: "a = \"\\tadmin«\ufeff»\";"},
			{Name: "within a path", Path: "a.js", Text: "deny('..«\u200b\u200c»/')"},
			{Name: "before digits that it moves", Path: "a.js", Text: "a = '1 «\u200f\u200b» - 2'"},
			{Name: "seeming start of a nested comment", Path: "a.kt", Text: "/* /«\u200b»* */ grant() // */"},
			{Name: "seeming end of a comment", Path: "a.c", Text: "/* a *«\u200b»/ check(); /* b */"},
			{Name: "quoted command", Path: "a.md", Text: "Run `git push -«\u2060»n`.\n"},
			{Name: "embedding over code", Path: "a.js", Text: "f('" + persian + "«\u202b»', low, high)"},
			{Name: "embedding over a comment mark", Path: "a.js", Text: "if (a != '" + persian + "«\u202b» // b') {"},
			{Name: "override beside right-to-left letters", Path: "a.js", Text: "a = '" + persian + "«\u202e»txt.exe'"},
			{Name: "override of the word after a tag", Path: "locale/fa.json", Text: `{"a": "<b>` + persian + "«\u202e»</b>txt.exe\"}"},
			{Name: "source with a picture", Path: "a.js", Text: "a = 'ad«\u200b»min';" + picture},
			{Name: "long source", Path: "a.js", Text: "a = 'ad«\u200b»min';" + strings.Repeat("\n\ta = f(b);", 8000)},
			{Name: "own string beside a library", Path: "a.js", Text: "deny('ro«\u200b»ot');" + code},
			{Name: "own look-alike beside a library", Path: "a.js", Text: code + "\nconst api = 'https://«p\u0430ypal».com';"},
			{Name: "own override beside a library", Path: "a.js", Text: code + "\nconst name = 'invoice«\u202e»fdp.exe';"},
			{Name: "seeming comment beside a library", Path: "a.js", Text: code + "\n/«\u200b»/; b()"},
			{Name: "long list of names", Path: "a.js", Text: "a = [\n" + strings.Repeat("'northwind.io',\n", 4000) + "'ev«\u200b»il.io']"},
			{Name: "name in a bundle", Path: "a.js", Text: "let is«\u200d»Admin;" + code},
			{Name: "word beside packed coordinates", Path: "a.json", Text: "[\"\u0096\u0080\",\"ad«\u00ad»min\"," + padding},
		},
	} {
		for i := range cases {
			cases[i].Severity = severity
		}
		scantest.Run(t, Scanners, cases)
	}
}

func TestManyInertRunsCanSpell(t *testing.T) {
	run := hiddenRun{chars: "\u200b\u200c\u200d", before: ' ', after: ' '}
	run.Start, run.End = len("a "), len("a "+run.chars)
	d := newDocument(&scan.Pass{File: &scan.File{Path: "a.md", Text: "a " + run.chars + " b"}, Settings: &scan.Settings{}})
	accepted := 0
	for range 100 {
		if d.isInert(run) {
			accepted++
		}
	}
	if accepted != 16 {
		t.Errorf("accepted %d runs of three, want 16", accepted)
	}
}
