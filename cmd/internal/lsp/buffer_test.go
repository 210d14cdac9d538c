package lsp

import (
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/finding"
)

// FuzzPosition puts the cursor between two texts, and counts UTF-16 units as an editor does.
func FuzzPosition(f *testing.F) {
	f.Add("\ufeffa\U0001f600", "b\r\nc", 0, 0)
	f.Add("a\r\n\u00e9", "", 7, -1)
	f.Fuzz(func(t *testing.T, before, after string, line, column int) {
		text := lines(strings.Split(before+after, "\n"))
		if at := text.position(finding.Position{Line: line, Column: column}); at.Line < 0 || at.Line >= len(text) || at.Character > len(text[at.Line]) {
			t.Errorf("%v is outside the text", at)
		}
		if !utf8.ValidString(before) || before == "" || strings.HasSuffix(before, "\r") {
			return
		}
		head := strings.Split(before, "\n")
		want := Position{len(head) - 1, len(utf16.Encode([]rune(head[len(head)-1])))}
		head[0] = strings.TrimPrefix(head[0], "\ufeff")
		if got := text.position(finding.Position{Line: len(head), Column: utf8.RuneCountInString(head[len(head)-1]) + 1}); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func FuzzURI(f *testing.F) {
	f.Add("a b/%41#?\u00e9.go")
	f.Fuzz(func(t *testing.T, name string) {
		file, err := filepath.Abs(name)
		if back := uriOf(file).path(); err == nil && back != file {
			t.Errorf("%q comes back as %q", file, back)
		}
	})
}
