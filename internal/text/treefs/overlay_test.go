package treefs

import (
	"errors"
	"io/fs"
	"slices"
	"testing"
)

func TestOverlay(t *testing.T) {
	under := Overlay(nil, map[string]*File{"a/kept": Text("1"), "a/gone": Text("2"), "a.txt": Text("3"), "was-file": Text("4")})
	tree := New(Overlay(under, map[string]*File{
		"a/gone": nil, "a.txt": Text("new"), "b/c/caf\xe9": Text("5"), "was-file": nil, "was-file/now-folder": Text("6"),
	}))
	want := []string{"a.txt", "a/kept", "b/c/caf\xe9", "was-file/now-folder"}
	if listed, err := tree.Paths(); err != nil || !slices.Equal(listed, want) {
		t.Errorf("Paths = %q, %v", listed, err)
	}
	var walked []string
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			walked = append(walked, name)
		}
		return err
	})
	if slices.Sort(walked); err != nil || !slices.Equal(walked, want) {
		t.Errorf("walked %q, %v", walked, err)
	}
	if text, err := fs.ReadFile(tree, "a.txt"); string(text) != "new" {
		t.Errorf("a.txt = %q, %v", text, err)
	}
	for name, want := range map[string]error{"a/gone": fs.ErrNotExist, "../a.txt": fs.ErrInvalid, "/a.txt": fs.ErrInvalid} {
		if _, err := tree.Lstat(name); !errors.Is(err, want) {
			t.Errorf("Lstat(%q) = %v, want %v", name, err, want)
		}
	}
}
