package display

import (
	"bytes"
	"html"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	htmlrenderer "github.com/yuin/goldmark/v2/renderer/html"
)

func TestEscapes(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Line("a\x1b[31m\n\u202e\u009b\xff\ufe0f é\ufffd"), "a<U+001B>[31m<U+000A><U+202E><U+009B><0xFF><U+FE0F> é\ufffd"},
		{Line("x ##[error]"), "x ##<U+005B>error]"},
		{Lines("a\n\tb"), "a\n<U+0009>b"},
		{CommandData("50%0A\n"), "50%250A<U+000A>"},
		{CommandProperty("a:b,c"), "a%3Ab%2Cc"},
		{URI("c:/a b/é#?.txt"), "c%3A/a%20b/%C3%A9%23%3F.txt"},
		{Code("a`b|c"), "`` a`b<U+007C>c ``"},
		{Markdown("@team #1"), `\@<!---->team \#<!---->1`},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
	if got := Width("a\u0301日本"); got != 5 {
		t.Errorf("Width = %d, want 5", got)
	}
}

var tag = regexp.MustCompile(`<[^>]*>`)

// FuzzEscapers renders Markdown with a real parser, and requires the same text back with no markup.
func FuzzEscapers(f *testing.F) {
	for _, seed := range []string{"[a](https://example.com) ![b](c)", "<img src=x> &amp; `a` | *b* _c_ ~d~", "www.example.com a@example.com", "1. x", "- x", "\\", "\x1b\xff##["} {
		f.Add(seed)
	}
	reader := parser.New(parser.WithExtensions(extension.NewGFMParser()))
	renderer := htmlrenderer.New(htmlrenderer.WithExtensions(extension.NewGFMHTMLRenderer()), htmlrenderer.WithUnsafe())
	f.Fuzz(func(t *testing.T, text string) {
		line := Line(text)
		if !utf8.ValidString(line) || strings.ContainsFunc(line, IsHidden) || strings.Contains(line, "##[") {
			t.Fatalf("Line(%q) = %q", text, line)
		}
		if back, err := url.PathUnescape(URI(text)); err != nil || back != text {
			t.Fatalf("URI(%q) reads back as %q, %v", text, back, err)
		}
		for source, want := range map[string]string{Markdown(text): line, Code(text): strings.ReplaceAll(line, "|", "<U+007C>")} {
			var page bytes.Buffer
			table := []byte("| h |\n| - |\n| " + source + " |\n")
			if err := renderer.Render(&page, table, reader.Parse(table)); err != nil {
				t.Fatal(err)
			}
			_, cell, _ := strings.Cut(page.String(), "<td>")
			cell, _, _ = strings.Cut(cell, "</td>")
			cell = strings.NewReplacer("<!---->", "", "<code>", "", "</code>", "").Replace(cell)
			if tag.MatchString(cell) || strings.TrimSpace(html.UnescapeString(cell)) != strings.TrimSpace(want) {
				t.Fatalf("%q, written as %q, renders as %q", text, source, cell)
			}
		}
	})
}
