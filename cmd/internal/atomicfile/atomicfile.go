// Package atomicfile replaces files so that a reader sees the old content or the new, never a part.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path with data. An existing file keeps its permissions,
// and a new one gets perm, less the umask. A symlink at path is replaced, not followed.
func Write(path string, data []byte, perm fs.FileMode) error {
	info, err := os.Lstat(path)
	existed := err == nil && info.Mode().IsRegular()
	if existed {
		perm = info.Mode().Perm()
	}
	temp, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".pawl-"+rand.Text()+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err == nil {
		err = fill(temp, data)
		if err == nil && existed {
			err = os.Chmod(temp.Name(), perm)
		}
		if err == nil {
			err = os.Rename(temp.Name(), path)
		}
		if err != nil {
			os.Remove(temp.Name())
		}
	}
	if err == nil {
		return nil
	}
	// The temporary name would only confuse.
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

func fill(file *os.File, data []byte) error {
	defer file.Close()
	if _, err := file.Write(data); err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return err
	}
	return file.Close()
}
