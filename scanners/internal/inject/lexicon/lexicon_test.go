package lexicon

import (
	"strings"
	"testing"
	"unicode"
)

func keyOf(word string) Key {
	key := Empty
	for _, r := range word {
		key = key.Add(r)
	}
	return key
}

func TestNotation(t *testing.T) {
	lex := NewBuilder()
	lex.read("FRUIT: quince/s blood_orange .pip *.rind\n# medlar\nTREE: quince")
	fruit, blood := lex.Concept("FRUIT"), lex.Find(keyOf("blood"))
	run := lex.Find(keyOf("orange").After(blood))
	for name, c := range map[string]struct{ got, want bool }{
		"stem":              {lex.Is(lex.Find(keyOf("quince")), fruit), true},
		"ending":            {lex.Is(lex.Find(keyOf("quinces")), fruit), true},
		"second concept":    {lex.Is(lex.Find(keyOf("quince")), lex.Concept("TREE")), true},
		"only for its word": {lex.Is(lex.Find(keyOf("quinces")), lex.Concept("TREE")), false},
		"run":               {lex.Is(run, fruit) && lex.Shorter(run) == blood, true},
		"start of a run":    {lex.Is(blood, fruit), false},
		"leading dot":       {lex.Is(lex.Find(keyOf("pip").After(LeadingDot)), fruit), true},
		"inner dot":         {lex.Is(lex.Find(keyOf("rind").After(InnerDot)), fruit), true},
		"without its dot":   {lex.Is(lex.Find(keyOf("pip")), fruit), false},
		"comment":           {lex.Find(keyOf("medlar")) != 0, false},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %v", name, c.got)
		}
	}
}

// A word with a capital, a hyphen or a Latin accent would never match, as text is folded first.
func TestVocabularyIsFolded(t *testing.T) {
	for _, text := range Files(vocabulary, "words") {
		for line := range strings.Lines(text) {
			for word := range strings.FieldsSeq(line) {
				if line[0] == '#' || len(word) == 1 || strings.HasSuffix(word, ":") {
					continue
				}
				if strings.ContainsFunc(word, func(r rune) bool {
					return unicode.IsUpper(r) || r == '-' || r == '\'' || r > unicode.MaxASCII && r != 'ı' && unicode.Is(unicode.Latin, r)
				}) {
					t.Errorf("%q is not folded", word)
				}
			}
		}
	}
}
