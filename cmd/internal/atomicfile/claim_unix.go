//go:build unix

package atomicfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// claim locks a file until release is called or the process ends, and reports whether no other run held it.
func claim(name string) (release func(), free bool) {
	file, err := os.OpenFile(name, os.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return func() {}, false
	}
	return func() { file.Close() }, unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil
}
