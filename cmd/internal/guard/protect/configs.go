package protect

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/pawl/pawl/cmd/internal/guard/state"
)

// configList is configs.json.
type configList struct {
	Paths []string `json:"paths"`
}

func configsFile(folder string) state.File[configList] {
	return state.File[configList]{Path: filepath.Join(folder, "configs.json"), Version: 1}
}

// NoteConfig tells the hooks that a proxy runs with a configuration, if that is outside the state folder.
// A path is forgotten only once its file is gone, so new ones cannot push it out.
func NoteConfig(folder, path string) error {
	path, err := filepath.Abs(path)
	if err != nil || filepath.Dir(path) == filepath.Clean(folder) {
		return err
	}
	return configsFile(folder).Update(func(list *configList) bool {
		if slices.Contains(list.Paths, path) {
			return false
		}
		list.Paths = append(slices.DeleteFunc(list.Paths, func(known string) bool {
			_, err := os.Stat(known)
			return errors.Is(err, fs.ErrNotExist)
		}), path)
		return true
	})
}

// Configs returns the paths that NoteConfig was given.
func Configs(folder string) ([]string, error) {
	list, err := configsFile(folder).Load()
	return list.Paths, err
}
