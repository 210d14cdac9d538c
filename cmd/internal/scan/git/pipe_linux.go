package git

import (
	"io"
	"syscall"

	"golang.org/x/sys/unix"
)

// widen lets git write a whole file before it has to wait for the reader.
func widen(pipe io.Reader) {
	const size = 512 << 10
	if conn, ok := pipe.(syscall.Conn); ok {
		if raw, err := conn.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, size) }) // The usual size works too.
		}
	}
}
