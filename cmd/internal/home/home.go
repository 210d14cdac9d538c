// Package home locates the folder that holds a user's pawl settings and state. It imports nothing else
// of pawl.
package home

import (
	"fmt"
	"os"
	"path/filepath"
)

// Dir returns $PAWL_HOME, or else ~/.pawl, as an absolute path. It may not exist yet.
func Dir() (string, error) {
	if dir := os.Getenv("PAWL_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("set PAWL_HOME, since there is no home folder: %w", err)
	}
	return filepath.Join(user, ".pawl"), nil
}
