// Package atomicfile replaces files so that a reader sees the old content or the new, never a part.
// It imports nothing else of pawl.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Write replaces the file at path with data. An existing file keeps its permissions,
// and a new one gets perm, less the umask. A symlink at path is replaced, not followed.
func Write(path string, data []byte, perm fs.FileMode) error {
	return write(path, data, perm, nil)
}

// write lets finish, if not nil, see to the filled temporary file in place of copying the permissions.
func write(path string, data []byte, perm fs.FileMode, finish func(temp string) error) error {
	info, err := os.Lstat(path)
	if err == nil && info.Mode().IsRegular() && finish == nil {
		finish = func(temp string) error { return os.Chmod(temp, perm) }
		perm = info.Mode().Perm()
	}
	dir := filepath.Dir(path)
	removeAbandoned(dir)
	// Another run may take the temporary file for abandoned in the instant before it is locked.
	for range 3 {
		if err = writeThrough(filepath.Join(dir, tempPrefix+rand.Text()+tempSuffix), path, data, perm, finish); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	if err == nil || errors.Is(err, ErrChanged) {
		return err
	}
	// The temporary name would only confuse.
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

const tempPrefix, tempSuffix = ".pawl-", ".tmp"

func writeThrough(temp, path string, data []byte, perm fs.FileMode, finish func(string) error) error {
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	release, _ := claim(temp)
	defer release()
	err = fill(file, data)
	if err == nil && finish != nil {
		err = finish(temp)
	}
	if err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		os.Remove(temp)
	}
	return err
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

// removeAbandoned deletes the temporary files of runs that were killed while they wrote in dir.
func removeAbandoned(dir string) {
	entries, _ := os.ReadDir(dir) // A folder that cannot be listed may still be written to.
	for _, entry := range entries {
		if name := filepath.Join(dir, entry.Name()); entry.Type().IsRegular() && isTemporary(entry.Name()) {
			release, free := claim(name)
			if free {
				os.Remove(name)
			}
			release()
		}
	}
}

func isTemporary(name string) bool {
	const base32, randomLength = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 26
	random, hasPrefix := strings.CutPrefix(name, tempPrefix)
	random, hasSuffix := strings.CutSuffix(random, tempSuffix)
	return hasPrefix && hasSuffix && len(random) >= randomLength && strings.Trim(random, base32) == ""
}
