package state

import (
	"io/fs"
	"os"
)

// A Stamp tells one state of a file from the next. The zero value is that of a missing file.
type Stamp struct{ info fs.FileInfo }

// Stamp returns the file's present stamp.
func (f File[T]) Stamp() Stamp {
	info, _ := os.Stat(f.Path) // A file that cannot be reached counts as missing.
	return Stamp{info}
}

// Equal compares more than the time, since two writes can fall within one tick of the file system's clock.
func (s Stamp) Equal(other Stamp) bool {
	if s.info == nil || other.info == nil {
		return s.info == other.info
	}
	return s.info.ModTime().Equal(other.info.ModTime()) && s.info.Size() == other.info.Size() && os.SameFile(s.info, other.info)
}
