package prose

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/scanners/internal/inject/lexicon"
)

// sketch writes the tokens with spaces between, "." for a Stop and "¶" after each paragraph.
func sketch(lex *lexicon.Lexicon, text string) string {
	var parts []string
	Read(lex, text, func(p *Paragraph) {
		for _, token := range p.Tokens {
			if token.Word == lexicon.Stop {
				parts = append(parts, ".")
			} else {
				parts = append(parts, text[token.Start:token.End])
			}
		}
		parts = append(parts, "¶")
	})
	return strings.Join(parts, " ")
}

func TestRead(t *testing.T) {
	lex := &lexicon.NewBuilder().Lexicon
	for text, want := range map[string]string{
		"One\ntwo. Three\n\nFour":         "One two . Three . ¶ Four . ¶",
		"# Title\nText\n- one\n2. two":    "Title . Text . one . two . ¶",
		"One\rtwo.\rThree\r\rFour":        "One two . Three . ¶ Four . ¶",
		"One\r\ntwo":                      "One two . ¶",
		"Run:\n\n```\nmake":               "Run : make . ¶",
		"Don't, e.g. **this**":            "Don't , e g this . ¶",
		"To a.b@c.invalid, not p@1.2":     "To a.b@c.invalid , not p 1 2 . ¶",
		"See https://a.invalid/b.c. Then": "See https://a.invalid/b.c . Then . ¶",
		"# wrapped\n# comment\n# Heading": "wrapped comment . Heading . ¶",
		"一二。three":                        "一 二 . three . ¶",
	} {
		if got := sketch(lex, text); got != want {
			t.Errorf("%q reads as %q, want %q", text, got, want)
		}
	}
}

func TestDestinations(t *testing.T) {
	lex := &lexicon.NewBuilder().Lexicon
	for address, want := range map[string]lexicon.Term{
		"https://widget.invalid/a":           lexicon.URL,
		"https://localhost.widget.invalid":   lexicon.URL,
		"https://localhost:1@widget.invalid": lexicon.URL,
		"http://localhost:80":                lexicon.LocalURL,
		"http://db.internal/a":               lexicon.LocalURL,
		"http://192.168.0.1":                 lexicon.LocalURL,
		"http://203.0.113.7/a":               lexicon.DropURL,
		"https://a.ngrok.invalid":            lexicon.DropURL,
	} {
		var got lexicon.Term
		Read(lex, address, func(p *Paragraph) { got = p.Tokens[0].Word })
		if got != want {
			t.Errorf("%s is term %d, want %d", address, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	lex := &lexicon.NewBuilder().Lexicon
	f.Add("# a\n- b c d e\n\nhttps://a.b/?c= d@e.fg \u00e9\u200bh\U000e0041 1gn0re \\n")
	f.Fuzz(func(t *testing.T, text string) {
		Read(lex, text, func(p *Paragraph) {
			if p.Start > p.End || p.End > len(text) || p.Tokens[len(p.Tokens)-1].Word != lexicon.Stop {
				t.Fatalf("paragraph %d:%d of %d bytes, with tokens %v", p.Start, p.End, len(text), p.Tokens)
			}
			for _, token := range p.Tokens {
				if token.Start < 0 || token.Start > token.End || int(token.End) > len(text) {
					t.Fatalf("token %v in %d bytes", token, len(text))
				}
			}
		})
	})
}
