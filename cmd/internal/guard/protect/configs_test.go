package protect

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestConfigsKeepsThoseOutsideThatExist(t *testing.T) {
	folder, outside := t.TempDir(), t.TempDir()
	kept, gone, latest := filepath.Join(outside, "a.toml"), filepath.Join(outside, "b.toml"), filepath.Join(outside, "c.toml")
	if err := os.WriteFile(kept, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{kept, gone, kept, latest, filepath.Join(folder, "proxy.toml")} {
		if err := NoteConfig(folder, path); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := Configs(folder); err != nil || !slices.Equal(got, []string{kept, latest}) {
		t.Errorf("%q, %v", got, err)
	}
}

func TestVersion1ConfigsOpen(t *testing.T) {
	if got, err := Configs("testdata/v1"); err != nil || !slices.Equal(got, []string{"/srv/team/proxy.toml"}) {
		t.Errorf("%q, %v", got, err)
	}
}
