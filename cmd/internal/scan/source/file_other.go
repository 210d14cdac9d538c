//go:build !unix

package source

import (
	"io"
	"io/fs"
	"os"

	"github.com/pawl/pawl/internal/text/treefs"
)

func lstat(name string) (treefs.Stat, error) {
	info, err := os.Lstat(name)
	if err != nil {
		return treefs.Stat{}, err
	}
	return treefs.Stat{Type: info.Mode().Type(), Size: info.Size()}, nil
}

func openNoFollow(name string) (io.ReadCloser, error) {
	stat, err := lstat(name)
	if err != nil {
		return nil, err
	}
	if !stat.Type.IsRegular() {
		return nil, fs.ErrInvalid
	}
	return os.Open(name)
}
