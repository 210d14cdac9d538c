//go:build unix

package source

import (
	"io"
	"io/fs"
	"syscall"

	"github.com/pawl/pawl/internal/text/treefs"
)

func lstat(name string) (treefs.Stat, error) {
	var info syscall.Stat_t
	err := syscall.Lstat(name, &info)
	for err == syscall.EINTR {
		err = syscall.Lstat(name, &info)
	}
	stat := treefs.Stat{Size: info.Size}
	switch info.Mode & syscall.S_IFMT {
	case syscall.S_IFREG:
	case syscall.S_IFDIR:
		stat.Type = fs.ModeDir
	case syscall.S_IFLNK:
		stat.Type = fs.ModeSymlink
	default:
		stat.Type = fs.ModeIrregular
	}
	return stat, err
}

// descriptor is an open file without os.File's poller, which doubles the calls for a small one.
type descriptor int

// openNoFollow does not block even if the file has just become a FIFO.
func openNoFollow(name string) (io.ReadCloser, error) {
	for {
		fd, err := syscall.Open(name, syscall.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
		if err == nil {
			return descriptor(fd), nil
		}
		if err != syscall.EINTR {
			return nil, err
		}
	}
}

func (d descriptor) Read(p []byte) (int, error) {
	for {
		switch n, err := syscall.Read(int(d), p); {
		case err == syscall.EINTR:
		case err != nil:
			return 0, err
		case n == 0 && len(p) > 0:
			return 0, io.EOF
		default:
			return n, nil
		}
	}
}

func (d descriptor) Close() error { return syscall.Close(int(d)) }
