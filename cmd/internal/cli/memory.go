package cli

import "os"

// relaxCollector lets about 30 MB of garbage gather between collections, where Go would allow 4.
// A scan keeps little, so it would otherwise collect hundreds of times. The user's own setting wins.
func relaxCollector() {
	const floor = 28 << 20
	if os.Getenv("GOGC") == "" && ballast == nil {
		ballast = make([]byte, floor)
	}
}

// ballast counts as live heap, and is never touched, so it takes no memory.
var ballast []byte
