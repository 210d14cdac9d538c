package cli

import (
	"os"
	"runtime/debug"
	"time"
)

// relaxCollector lets about 30 MB of garbage gather between collections, where Go would allow 4.
// A scan keeps little, so it would otherwise collect hundreds of times. The user's own setting wins.
func relaxCollector() {
	const floor, shortRun = 28 << 20, 30 * time.Millisecond
	if os.Getenv("GOGC") == "" && ballast == nil {
		// The ballast itself would start a collection, which a short run can do without.
		usual := debug.SetGCPercent(-1)
		time.AfterFunc(shortRun, func() { debug.SetGCPercent(usual) })
		ballast = make([]byte, floor)
	}
}

// ballast counts as live heap, and is never touched, so it takes no memory.
var ballast []byte
