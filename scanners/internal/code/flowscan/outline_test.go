package flowscan

import (
	"slices"
	"testing"

	"github.com/pawl/pawl/internal/flow"
)

func TestTheIndexOfWordsFindsWhatASearchFinds(t *testing.T) {
	const text = "run(runs, re_run, x.run) $get a-b café écafé #own\nrun"
	names := []string{"run", "runs", "$get", "get", "a", "a-b", "café", "caf", "#own", "absent", ""}
	var all outlines
	file := all.of(&flow.Language{}, "a.js", text)
	searched := file.appendMentions(nil, names)
	for file.words == nil {
		if got := file.appendMentions(nil, names); len(got) != 10 || !slices.Equal(got, searched) {
			t.Fatalf("got %v, want the 10 of %v", got, searched)
		}
	}
	if edited := all.of(&flow.Language{}, "a.js", "other"); edited.appendMentions(nil, names) != nil {
		t.Error("an edited file has its old words")
	}
}
