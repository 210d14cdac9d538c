package scan

import (
	"sync"

	"github.com/pawl/pawl/internal/text/sorted"
)

// Change is what the scans of one change's two sides share.
type Change struct {
	// Paths differ between the sides, and Reviewed are the files whose exceptions do. Both are sorted.
	Paths, Reviewed []string
	// HasExceptions is set if the policy may excuse a code finding, so that fixing one can leave an exception stale.
	HasExceptions bool

	recalled sync.Map
}

// Recall returns what read makes of a file, and reads it once if both sides have the same. Read also says
// which file a link led it to, if any. The change may be nil.
func (c *Change) Recall(name string, read func() (result, target string)) string {
	if c != nil {
		if known, ok := c.recalled.Load(name); ok {
			return known.(string)
		}
	}
	result, target := read()
	if c != nil && target == "" && !sorted.Has(c.Paths, name) {
		c.recalled.Store(name, result)
	}
	return result
}
