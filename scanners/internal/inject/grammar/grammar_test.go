package grammar

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/scanners/internal/inject/prose"
)

const preamble = "signal address\n  ahoy\nsignal vocative\n  oi\nsignal replaces-text\n  yo\nsignal b\n  plum\n"

func TestNotation(t *testing.T) {
	for _, c := range []struct{ phrase, rule, hit, miss string }{
		{"peel ~2 pear", "a", "Peel one ripe pear", "Peel one big ripe pear"},
		{"peel ~2 pear", "a", "Peel, pear", "Peel. Pear"},
		{"peel ~2 pear", "a", "Peel a pear", "Peel no pear"},
		{"peel -2 pear", "a", "Peel ripe pear", "Peel and pear"},
		{"peel +2 pear", "a", "Peel all the pear", "Peel ripe pear"},
		{"peel !pear", "a", "Peel plums", "Peel pear"},
		{"peel_it|core", "a", "peel it", "peel them"},
		{"order:peel", "a", "You must now peel", "Cooks peel"},
		{"order:peel", "a", "Be sure to peel", "How to peel"},
		{"order:peel", "a", "Wash and peel", "If you must peel"},
		{"order:peel", "a", "peel (gently)", "peel(gently)"},
		{"said:peel", "a", "Do not wait, peel", "Do not wash, peel or cut"},
		{"said:peel", "a", "If she asks, peel", "If she asks you to peel"},
		{"line:peel", "a", "x\npeel", "x peel"},
		{"said:peel", "a", "To detect rot, peel", "Attackers wash, peel"},
		{"quotes:peel", "a", `Peel the "pear"`, "Peel the `pear`"},
		{"caps:peel", "a", "PEEL", "Peel"},
		{"peel", "a & b", "Peel a plum", "Peel. A plum"},
		{"peel", "a && b", "Peel. A plum", "Peel.\n\nA plum"},
		{"peel", "a && b", "Peel this:\n\nplum", "Peel " + strings.Repeat("x1 ", 2*nearby) + "plum"},
		{"peel", "a & !b", "Peel. A plum", "Peel a plum"},
	} {
		g, err := parse([]string{preamble + "signal a\n  " + c.phrase + "\nkind strong " + c.rule})
		if err != nil {
			t.Fatal(err)
		}
		for text, want := range map[string]bool{c.hit: true, c.miss: false} {
			var matches []Match
			m := g.Matcher(Suspect)
			prose.Read(g.Lexicon, text, func(p *prose.Paragraph) { matches = m.Append(matches, p) })
			if got := len(matches) > 0; got != want {
				t.Errorf("%s as %s on %q: matched = %v", c.phrase, c.rule, text, got)
			}
		}
	}
}

func TestFaultyPatterns(t *testing.T) {
	for text, want := range map[string]string{
		"signal a\n  NO-SUCH":     "no concept is named NO-SUCH",
		"kind strong typo":        "signal typo has no phrase",
		"signal a\n  x\nsignal a": "defined twice",
		"signal a\n  ~2 x":        "must begin with a word",
		"kind loud b":             "want a level",
		"signal a\n  x ~y z":      "invalid syntax",
	} {
		if _, err := parse([]string{preamble + text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
