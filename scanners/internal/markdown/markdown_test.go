package markdown

import (
	"slices"
	"strings"
	"testing"
)

func TestBlockAt(t *testing.T) {
	filler := strings.Repeat("Some words.\n\n```\ncode\n\nmore\n```\n\n", pieceSize/10)
	for _, c := range []struct {
		text, lead string
		kind       Kind
		headings   []string
	}{
		{"Lead\n\nHERE", "Lead", Paragraph, nil},
		{"# A\n## B\n## C\nLead\n```\nx\n```\n~~~\nHERE\n~~~", "Lead", Fence, []string{"C", "A"}},
		{"Lead\n\n> - HERE", "Lead", Quotation, nil},
		{"Lead\n\n- one\n- HERE", "Lead", Item, nil},
		{"Lead\n\n- one\n  - HERE", "one", Item, nil},
		{"Lead\n\n| a |\n| - |\n| HERE |", "Lead", Table, nil},
		{"# A\n" + filler + "Lead\n\n```\nHERE\n```", "Lead", Fence, []string{"A"}},
	} {
		d := Parse(c.text)
		block := d.BlockAt(strings.Index(c.text, "HERE"))
		var headings []string
		for _, span := range d.Headings(block) {
			headings = append(headings, c.text[span.Start:span.End])
		}
		if lead := c.text[block.Lead.Start:block.Lead.End]; block.Kind != c.kind || lead != c.lead || !slices.Equal(headings, c.headings) {
			t.Errorf("%.60q: kind %d, lead %q, headings %q", c.text, block.Kind, lead, headings)
		}
	}
}

func TestHidden(t *testing.T) {
	for text, want := range map[string]bool{
		"a <!-- HERE --> b":                       true,
		"<!-- never closed\n\nHERE":               true,
		"<SPAN Style='color: #FFF'>HERE</span>":   true,
		"<p style=\"opacity:0 !important\">HERE":  true,
		"<div hidden><div></div>HERE</div>":       true,
		"![HERE](a.png)":                          true,
		"a\n\n[x]: <> \"HERE\"":                   true,
		"<!-- a --> HERE":                         false,
		"<!--> HERE":                              false,
		"`<!--` HERE":                             false,
		"```\n<!-- HERE -->\n```":                 false,
		"<p style=\"opacity:0.9\">HERE</p>":       false,
		"<p class=\"overflow hidden\">HERE</p>":   false,
		"<input type=\"hidden\" value=\"a\">HERE": false,
		"[^1]: HERE":                              false,
		"[Note]: read HERE first":                 false,
	} {
		if got := Parse(text).Hidden(strings.Index(text, "HERE")); got != want {
			t.Errorf("%q: hidden = %v", text, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("# a\n> - `b`\n```\nc\n```\n<p hidden>d</p>\n[e]: f\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, block := range Parse(text).blocks {
			if block.Start < 0 || block.Start > block.End || block.End > len(text) {
				t.Errorf("block %v in %d bytes", block.Span, len(text))
			}
		}
	})
}
