package taint

import (
	"fmt"
	"hash/maphash"
	"testing"
)

func TestWordSetMissesNoWord(t *testing.T) {
	const text = "def run_all(a1):\n\treturn $run.é(a1) # x-y"
	a, absent := &analysis{seed: maphash.MakeSeed()}, 0
	for i := range 200 {
		for _, word := range []string{"def", "run_all", "a1", "run", "$run", "é", "x-y", "y"} {
			if !a.mayMention("a", text, word) {
				t.Fatalf("%q is said to be absent", word)
			}
		}
		if !a.mayMention("a", text, fmt.Sprint("other", i)) {
			absent++
		}
	}
	if absent == 0 {
		t.Error("no word is ruled out")
	}
}
