package state

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

type counter struct {
	N int `json:"n"`
}

func increment(c *counter) bool {
	c.N++
	return true
}

func TestUpdatesExcludeEachOther(t *testing.T) {
	file := File[counter]{Path: filepath.Join(t.TempDir(), "home", "counter.json"), Version: 1}
	var updaters sync.WaitGroup
	for range 20 {
		updaters.Go(func() {
			if err := file.Update(increment); err != nil {
				t.Error(err)
			}
		})
	}
	updaters.Wait()
	if data, _ := os.ReadFile(file.Path); string(data) != "{\n  \"n\": 20,\n  \"version\": 1\n}\n" {
		t.Errorf("stored %s", data)
	}
	for path, want := range map[string]os.FileMode{file.Path: FilePerm, filepath.Dir(file.Path): FolderPerm} {
		if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != want {
			t.Errorf("%s: %v, %v; want mode %v", path, info, err, want)
		}
	}
}

func TestAFileThatCannotBeReadIsNeverOverwritten(t *testing.T) {
	file := File[counter]{Path: filepath.Join(t.TempDir(), "counter.json"), Version: 1}
	for text, want := range map[string]string{
		"":              "empty",
		"null":          "not a state file",
		`{"n":1`:        "not valid JSON",
		`{"n":"1"}`:     "n cannot be a JSON string",
		`{"version":2}`: "needs a newer pawl",
	} {
		if err := os.WriteFile(file.Path, []byte(text), FilePerm); err != nil {
			t.Fatal(err)
		}
		err := file.Update(increment)
		if data, _ := os.ReadFile(file.Path); err == nil || !strings.Contains(err.Error(), want) || string(data) != text {
			t.Errorf("%q: error %v, and the file holds %q", text, err, data)
		}
	}
}
