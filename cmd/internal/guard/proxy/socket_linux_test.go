package proxy_test

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// Polling such an input would make a write that is larger than the socket's buffer fail.
func TestOneSocketCanBeInputAndOutput(t *testing.T) {
	t.Parallel()
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	must(t, err)
	ours, theirs := os.NewFile(uintptr(ends[0]), "client"), os.NewFile(uintptr(ends[1]), "proxy")
	defer ours.Close()
	cmd := newHome(t, raw("a")).command("serve")
	cmd.Stdin, cmd.Stdout = theirs, theirs
	must(t, cmd.Start())
	theirs.Close()
	defer func() {
		must(t, unix.Shutdown(ends[0], unix.SHUT_WR))
		must(t, cmd.Wait())
	}()
	expectResult(t, newWire(t, ours, ours).call("a__do", `{"pad":2000000}`))
}
