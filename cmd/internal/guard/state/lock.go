package state

import (
	"fmt"
	"os"
	"time"
)

// lockPatience bounds the wait for a holder that is stopped, as after Ctrl-Z.
const lockPatience = 10 * time.Second

// Lock waits until it holds the file's exclusive advisory lock. The system releases
// the lock when the process ends, however it ends.
func Lock(file *os.File) error {
	start := time.Now()
	for pause := 20 * time.Microsecond; ; pause = min(2*pause, 2*time.Millisecond) {
		locked, err := tryLock(file)
		switch {
		case err != nil:
			return fmt.Errorf("locking %s: %w", file.Name(), err)
		case locked:
			return nil
		case time.Since(start) > lockPatience:
			return fmt.Errorf("another process has held the lock on %s for %s", file.Name(), lockPatience)
		}
		time.Sleep(pause)
	}
}

// Unlock releases the lock. If that fails, closing the file still does.
func Unlock(file *os.File) { _ = unlock(file) }
