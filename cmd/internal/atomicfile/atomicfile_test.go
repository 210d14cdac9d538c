package atomicfile

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"testing"
)

func TestReplacesAndLeavesNothingBehind(t *testing.T) {
	dir := t.TempDir()
	name := filepath.Join(dir, "file")
	for _, content := range []string{"a long first text", "second"} {
		if err := Write(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(name); string(got) != content {
			t.Fatalf("got %q, want %q", got, content)
		}
	}
	occupied := filepath.Join(dir, "folder")
	if err := os.MkdirAll(filepath.Join(occupied, "child"), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := Write(occupied, []byte("x"), 0o600); err == nil {
		t.Fatal("replaced a folder")
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 2 {
		t.Fatalf("the folder holds %v", entries)
	}
}

func TestRemovesOnlyWhatAKilledRunLeft(t *testing.T) {
	dir := t.TempDir()
	stays := map[string]bool{".pawl-" + rand.Text() + ".tmp": false, ".pawl-notes.tmp": true}
	inUse := ".pawl-" + rand.Text() + ".tmp"
	stays[inUse] = true
	for name := range stays {
		file, err := os.Create(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		if name != inUse {
			file.Close()
			continue
		}
		release, _ := claim(file.Name())
		t.Cleanup(func() { release(); file.Close() })
	}
	if err := Write(filepath.Join(dir, "file"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for name, want := range stays {
		if _, err := os.Stat(filepath.Join(dir, name)); (err == nil) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
}
