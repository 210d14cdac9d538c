package taint

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"github.com/pawl/pawl/internal/flow/ir"
)

func TestMentionsAreTheWholeWords(t *testing.T) {
	random, words := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(`\w+`)
	textOf := func(alphabet string, length int) string {
		text := make([]byte, length)
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(text)
	}
	for range 5000 {
		text, name := textOf("eK_ .", random.IntN(40)), textOf("eK_", 1+random.IntN(4))
		var want []ir.Span
		for _, at := range words.FindAllStringIndex(text, -1) {
			if text[at[0]:at[1]] == name {
				want = append(want, ir.At(at[0], at[1]))
			}
		}
		if got := Mentions(text, name); !slices.Equal(got, want) {
			t.Fatalf("Mentions(%q, %q) = %v, want %v", text, name, got, want)
		}
	}
}
