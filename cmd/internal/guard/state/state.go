// Package state keeps the guards' files private to the user, versioned, safe to share between processes,
// and whole after a crash. It imports safejson and atomicfile, and nothing of either guard.
package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pawl/pawl/cmd/internal/atomicfile"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
	"github.com/pawl/pawl/internal/text/charset"
)

const (
	// FilePerm keeps a file private to the user.
	FilePerm fs.FileMode = 0o600
	// FolderPerm keeps a folder private to the user.
	FolderPerm fs.FileMode = 0o700

	maxFileSize = 256 << 20
)

// A File stores one T, a struct, as a JSON object that also has a "version" key.
// If T has a method Validate() error, what is loaded must pass it.
type File[T any] struct {
	Path string
	// Version is the format that this build writes, and the newest that it reads.
	Version int
}

// Load returns the stored value, or the zero value if the file does not exist.
func (f File[T]) Load() (T, error) {
	var value T
	raw, err := os.ReadFile(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return value, nil
	}
	if err != nil {
		return value, err
	}
	doc, err := safejson.Parse(f.Path, []byte(charset.Read(raw)), maxFileSize)
	if err != nil {
		return value, err
	}
	var header struct {
		Version int `json:"version"`
	}
	if doc.Kind() != safejson.Object || doc.Decode(&header) != nil {
		return value, fmt.Errorf("%s: not a state file of pawl's", f.Path)
	}
	if header.Version > f.Version {
		return value, fmt.Errorf("%s: format version %d needs a newer pawl", f.Path, header.Version)
	}
	err = doc.Decode(&value)
	if checked, ok := any(value).(interface{ Validate() error }); ok && err == nil {
		err = checked.Validate()
	}
	if err != nil {
		return value, fmt.Errorf("%s: %w", f.Path, err)
	}
	return value, nil
}

// Update loads the value, and stores it again if change returns true. No other
// Update, in any process, comes between the two.
func (f File[T]) Update(change func(value *T) (changed bool)) error {
	// The lock is on a file of its own, since storing replaces f.Path.
	lock, err := OpenPrivate(f.Path+".lock", os.O_RDWR)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := Lock(lock); err != nil {
		return err
	}
	defer Unlock(lock)
	value, err := f.Load()
	if err != nil || !change(&value) {
		return err
	}
	return f.store(value)
}

func (f File[T]) store(value T) error {
	var compact, indented bytes.Buffer
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	versioned := safejson.Value(bytes.TrimSpace(compact.Bytes())).With("version", fmt.Append(nil, f.Version))
	if err := json.Indent(&indented, append(versioned, '\n'), "", "  "); err != nil {
		return err
	}
	// Wrapping a deeply nested value must not make a file that Load refuses.
	if _, err := safejson.Parse(f.Path, indented.Bytes(), maxFileSize); err != nil {
		return err
	}
	return atomicfile.Write(f.Path, indented.Bytes(), FilePerm)
}

// OpenPrivate opens a file, creating it and its folder for the user alone.
func OpenPrivate(path string, flag int) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), FolderPerm); err != nil {
		return nil, err
	}
	return os.OpenFile(path, flag|os.O_CREATE, FilePerm)
}
