package atomicfile

import (
	"bytes"
	"errors"
	"os"
)

// ErrChanged is Replace's error for a file that no longer holds what was expected.
var ErrChanged = errors.New("it changed meanwhile")

// Replace is Write for a file that someone else may be editing. It keeps the file's whole mode,
// and its owner if it may. The last thing that it does before the swap is to see that the file still holds old.
func Replace(path string, old, data []byte) error {
	return write(path, data, 0o600, func(temp string) error {
		info, err := os.Lstat(path)
		if err != nil || !info.Mode().IsRegular() {
			return ErrChanged
		}
		copyOwner(temp, info)
		if err := os.Chmod(temp, info.Mode()); err != nil {
			return err
		}
		if now, err := os.ReadFile(path); err != nil || !bytes.Equal(now, old) {
			return ErrChanged
		}
		return nil
	})
}
