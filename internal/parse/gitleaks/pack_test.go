package gitleaks

import (
	"slices"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"
)

func TestPackEqualsAFullParse(t *testing.T) {
	var full config.ViperConfig
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &full); err != nil {
		t.Fatal(err)
	}
	if len(Pack()) != len(full.Rules) || len(full.Rules) < 200 {
		t.Fatalf("read %d rules of %d", len(Pack()), len(full.Rules))
	}
	for i, want := range full.Rules {
		got := Pack()[i]
		if got.ID != want.ID || got.Regex != want.Regex || got.Path != want.Path || got.SecretGroup != want.SecretGroup ||
			got.Entropy != want.Entropy || !slices.Equal(got.Keywords, want.Keywords) {
			t.Errorf("got %+v, want %+v", got, want)
		}
		if want.AllowList != nil || len(want.Required) > 0 || want.SkipReport {
			t.Errorf("%s uses a feature that PackRule lacks", want.ID)
		}
		lists, err := got.Allowlists()
		if err != nil || len(lists) != len(want.Allowlists) {
			t.Fatalf("%s: %d allowlists, want %d; error %v", want.ID, len(lists), len(want.Allowlists), err)
		}
		for j, list := range want.Allowlists {
			if len(lists[j].Regexes) != len(list.Regexes) || len(lists[j].Paths) != len(list.Paths) || len(lists[j].Stopwords) != len(list.StopWords) {
				t.Errorf("%s: allowlist %d differs", want.ID, j)
			}
		}
	}
}

// Projects often start from a copy of the pack.
func TestThePackIsAValidConfiguration(t *testing.T) {
	if c := mustParse(t, config.DefaultConfig); len(c.Rules) != 0 || len(c.Allowlists) == 0 {
		t.Errorf("a copy of the pack adds %d rules and %d allowlists", len(c.Rules), len(c.Allowlists))
	}
}

func BenchmarkReadPack(b *testing.B) {
	for b.Loop() {
		readPack(config.DefaultConfig)
	}
}
