// Package stack grows a goroutine's stack in one step, for the sake of a run that lasts milliseconds.
//
// Go doubles a stack as needed, and each time reads the tables of every function on it. In a new
// process those reads are page faults. This package imports nothing, so it is initialised before those that go deep.
package stack

// never keeps the compiler from dropping the frame, and the program from writing to it.
var never int

func init() { Reserve() }

// Reserve leaves the calling goroutine with a stack of at least 32 KiB.
//
//go:noinline
func Reserve() {
	if never != 0 {
		var frame [24 << 10]byte
		frame[never] = 1
		never = int(frame[never/2])
	}
}
