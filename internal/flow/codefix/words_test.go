package codefix

import (
	"math/rand/v2"
	"slices"
	"testing"

	"mvdan.cc/sh/v3/shell"
)

func TestSplitGivesTheWordsThatAShellWould(t *testing.T) {
	random, accepted := rand.New(rand.NewPCG(18, 3)), 0
	parts := []string{" ", " ", " ", "a", "-b=", "./c", "'", `"`, "' '", `""`, "@", "%", ",", "$", "*", ";", `\`, "~", "#", "{", "\n", "", "", ""}
	for range 20_000 {
		script, pasted := []piece{{text: "tool "}}, "tool "
		for range random.IntN(8) {
			p := piece{text: parts[random.IntN(len(parts))]}
			if p.text == "" {
				p.value = "v"
			}
			script, pasted = append(script, p), pasted+p.text+p.value
		}
		words, ok := new(file).split(script)
		if !ok {
			continue
		}
		accepted++
		got := make([]string, len(words))
		for i, w := range words {
			for _, p := range w.pieces {
				got[i] += p.text + p.value
			}
		}
		if want, err := shell.Fields(pasted, func(string) string { return "expanded" }); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q (%v)", pasted, got, want, err)
		}
	}
	if accepted < 2000 {
		t.Errorf("only %d scripts were accepted", accepted)
	}
}
