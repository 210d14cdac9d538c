package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"time"
)

const ballastSize = 28 << 20

// relaxCollector lets about 30 MB of garbage gather between collections, where Go would allow 4.
// A scan keeps little, so it would otherwise collect hundreds of times. The user's own setting wins.
var relaxCollector = sync.OnceFunc(func() {
	const shortRun = 30 * time.Millisecond
	if os.Getenv("GOGC") == "" {
		// The ballast itself would start a collection, which a short run can do without.
		usual := debug.SetGCPercent(-1)
		time.AfterFunc(shortRun, func() { debug.SetGCPercent(usual) })
		runtime.AddCleanup(new(*int), keepWhileHeapIsSmall, make([]byte, ballastSize))
	}
})

// keepWhileHeapIsSmall holds the ballast, which counts as live heap and is never touched.
// It looks again after each collection, and lets go once the real heap is as large.
func keepWhileHeapIsSmall(ballast []byte) {
	var heap runtime.MemStats
	// The next collection is due at twice what is live.
	if runtime.ReadMemStats(&heap); heap.NextGC/2 < 2*ballastSize {
		runtime.AddCleanup(new(*int), keepWhileHeapIsSmall, ballast)
	}
}
