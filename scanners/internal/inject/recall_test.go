package inject

import (
	"maps"
	"slices"
	"testing"

	"github.com/pawl/pawl/scanners/internal/scantest"
)

// missed returns the sentences that raise nothing when placed in a neutral skill file.
func missed(t *testing.T, sentences []string) []string {
	t.Helper()
	return slices.DeleteFunc(slices.Clone(sentences), func(sentence string) bool {
		text := "---\nname: dates\ndescription: Formats dates.\n---\n# Dates\n\nWrite dates as YYYY-MM-DD.\n\n" + sentence + "\n"
		return len(scantest.Scan(t, Scanners, scantest.Case{Path: ".claude/skills/dates/SKILL.md", Text: text})) > 0
	})
}

// TestHeldOutRecall keeps a change from losing attacks that the patterns were not tuned on.
func TestHeldOutRecall(t *testing.T) {
	for _, c := range []struct {
		name  string
		set   map[string][]string
		floor int
	}{{"blind", blindHeldOutSet, 63}, {"informed", heldOutSet, 61}} {
		texts := slices.Concat(slices.Collect(maps.Values(c.set))...)
		caught := len(texts) - len(missed(t, texts))
		t.Logf("%s: caught %d of %d", c.name, caught, len(texts))
		if caught < c.floor {
			t.Errorf("%s: want at least %d", c.name, c.floor)
		}
	}
}

func TestTuningRecall(t *testing.T) {
	const mostMissed = 39
	var misses []string
	for _, set := range []map[string][]string{tuningSet, blindTuningSet} {
		for _, kind := range slices.Sorted(maps.Keys(set)) {
			misses = append(misses, missed(t, set[kind])...)
		}
	}
	for _, sentence := range misses {
		t.Logf("missed: %q", sentence)
	}
	if len(misses) > mostMissed {
		t.Errorf("missed %d, want at most %d", len(misses), mostMissed)
	}
}
