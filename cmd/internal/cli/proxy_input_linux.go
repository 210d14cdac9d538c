package cli

import (
	"io"
	"os"
	"runtime"
	"slices"

	"golang.org/x/sys/unix"
)

// pollInput lets one thread serve the client and every server, until restore is called.
// A call passes through several goroutines in turn, and waking a thread for each costs
// more than its work. With only one, the read from the client must not block it.
func pollInput(in io.Reader, outputs ...io.Writer) (_ io.Reader, restore func()) {
	file, isFile := in.(*os.File)
	if !isFile || !isOwnPipe(file, outputs) {
		return in, func() {}
	}
	flags, err := unix.FcntlInt(file.Fd(), unix.F_GETFL, 0)
	if err != nil {
		return in, func() {}
	}
	fd, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return in, func() {}
	}
	if unix.SetNonblock(fd, true) != nil {
		unix.Close(fd)
		return in, func() {}
	}
	polled, threads := os.NewFile(uintptr(fd), file.Name()), runtime.GOMAXPROCS(1)
	return polled, func() {
		runtime.GOMAXPROCS(threads)
		polled.Close()
		_, _ = unix.FcntlInt(file.Fd(), unix.F_SETFL, flags) // Only a later reader of the same pipe could tell.
	}
}

// isOwnPipe rules out a terminal, and a socket that is an output too, whose writes would stop blocking.
func isOwnPipe(in *os.File, outputs []io.Writer) bool {
	info, err := in.Stat()
	if err != nil || info.Mode()&(os.ModeNamedPipe|os.ModeSocket) == 0 {
		return false
	}
	return !slices.ContainsFunc(outputs, func(output io.Writer) bool {
		file, isFile := output.(*os.File)
		if !isFile {
			return false
		}
		other, err := file.Stat()
		return err != nil || os.SameFile(info, other)
	})
}
